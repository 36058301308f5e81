//! Claude Code, headless: no tools, hooks, MCP servers, project files or transcript.

use clearings_core::authoring::{ModelFault, ModelReply, TokenUsage};
use serde_json::Value;
use ureq::http::HeaderMap;

use super::{Exchange, anthropic, client, cut_off, declined, endpoint, failure, unsent};

pub(super) const PROGRAM: &str = "claude";

pub(super) fn send(exchange: &Exchange<'_>) -> Result<ModelReply, ModelReply> {
    let Exchange { connection, request, .. } = exchange;
    let folder = tempfile::tempdir().map_err(unsent)?;
    let mut command = client::command(PROGRAM, folder.path())?;
    // `--bare` would ignore a subscription's login, which `--safe-mode` keeps.
    command
        .args(["-p", "--safe-mode", "--tools", "", "--strict-mcp-config"])
        .args(["--no-session-persistence", "--output-format", "json"])
        .args(["--system-prompt", &request.system, "--json-schema", &request.schema.to_string()])
        .args(connection.model.iter().flat_map(|model| ["--model", model]))
        .env("CLAUDE_CODE_MAX_OUTPUT_TOKENS", connection.max_output_tokens.to_string())
        // Core counts each retry and each repair, so the client makes none of its own.
        .args(["--max-turns", "1"])
        .env("CLAUDE_CODE_MAX_RETRIES", "0")
        // Otherwise `@path` in an example has the client read that file and send it too.
        .env("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")
        .env_remove("CLAUDECODE");
    let finished = client::run(exchange, &mut command, &request.prompt)?;

    let result = match serde_json::from_str(&finished.stdout) {
        // With `verbose` in the user's settings, the result is the last of a list of events.
        Ok(Value::Array(mut events)) => events.pop().unwrap_or_default(),
        Ok(result) => result,
        Err(_) => return Err(ModelReply::failed(ModelFault::Other, finished.last_words())),
    };
    let usd = result["total_cost_usd"].as_f64();
    let usage = anthropic::usage(&result["usage"]).map(|usage| TokenUsage { usd, ..usage });
    let text =
        result["result"].as_str().map_or_else(|| result["errors"].to_string(), str::to_owned);
    let status = result["api_error_status"].as_u64().and_then(|status| status.try_into().ok());
    // `subtype` says "success" for an API error too.
    let succeeded = finished.succeeded && result["is_error"] == false;
    let answer = match (&result["structured_output"], status) {
        (output @ Value::Object(_), _) if succeeded => Ok(output.to_string()),
        (_, Some(status)) => endpoint::rejection(status, &HeaderMap::new(), &text).answer,
        _ if result["stop_reason"] == "refusal" => Err(declined(None)),
        _ if text.contains("output token maximum") => Err(cut_off()),
        _ if succeeded || result["subtype"] == "error_max_turns" => {
            Err(failure(ModelFault::Malformed, "The answer was not the JSON object asked for."))
        }
        _ => Err(failure(ModelFault::Other, text)),
    };
    Ok(ModelReply { answer, usage })
}
