//! Codex, headless. No flag removes all its tools, so it also runs read-only in an empty folder.

use std::fs;
use std::path::Path;

use clearings_core::authoring::{ModelFault, ModelReply, TokenUsage};
use serde::Deserialize;
use serde_json::Value;

use super::client::{self, Finished};
use super::{Exchange, count, cut_off, declined, failure, unsent};

pub(super) const PROGRAM: &str = "codex";

/// Features that let a model act, or that make Codex retry without end.
const UNWANTED_FEATURES: &[&str] = &[
    "apps",
    "browser_use",
    "computer_use",
    "goals",
    "hooks",
    "image_generation",
    "memories",
    "multi_agent",
    "plugins",
    "shell_tool",
    "unbounded_connection_retries",
    "view_image",
];

const SETTINGS: &[&str] =
    &["agents.enabled=false", "web_search=\"disabled\"", "approval_policy=\"never\"", "notify=[]"];

#[derive(Deserialize)]
struct Server {
    name: String,
}

pub(super) fn send(exchange: &Exchange<'_>) -> Result<ModelReply, ModelReply> {
    let Exchange { connection, request, .. } = exchange;
    let scratch = tempfile::tempdir().map_err(unsent)?;
    let [folder, schema, rules] =
        ["empty", "schema.json", "rules.md"].map(|it| scratch.path().join(it));
    fs::create_dir(&folder).map_err(unsent)?;
    fs::write(&schema, request.schema.to_string()).map_err(unsent)?;
    fs::write(&rules, &request.system).map_err(unsent)?;
    // A JSON string is a TOML string too.
    let instructions = format!("model_instructions_file={}", Value::from(rules.to_string_lossy()));

    let mut command = client::command(PROGRAM, &folder)?;
    command
        .args(["exec", "--json", "--ephemeral", "--skip-git-repo-check", "-s", "read-only"])
        .arg("--output-schema")
        .arg(&schema)
        .args(disarming(exchange, &folder).map_err(ModelReply::free)?)
        .args(SETTINGS.iter().chain([&instructions.as_str()]).flat_map(|setting| ["-c", setting]))
        .args(connection.model.iter().flat_map(|model| ["--model", model]))
        .arg("-");
    Ok(reply(&client::run(exchange, &mut command, &request.prompt)?))
}

/// The options that switch off the unwanted features and every MCP server. Naming one that this
/// Codex lacks is fatal, so it is asked what it has.
fn disarming(exchange: &Exchange<'_>, folder: &Path) -> Result<Vec<String>, ModelReply> {
    let ask = |question: &[&str], options: &[String]| {
        let mut command = client::command(PROGRAM, folder)?;
        let finished = client::run(exchange, command.args(question).args(options), "")?;
        if finished.succeeded { Ok(finished.stdout) } else { Err(unsent(finished.last_words())) }
    };
    let features = ask(&["features", "list"], &[])?;
    let known = features.lines().filter_map(|line| line.split_whitespace().next());
    let unwanted = known.filter(|feature| UNWANTED_FEATURES.contains(feature));
    let mut options: Vec<_> = unwanted.map(|feature| format!("--disable={feature}")).collect();

    let servers: Vec<Server> = serde_json::from_str(&ask(&["mcp", "list", "--json"], &options)?)
        .map_err(|error| unsent(format!("Its list of MCP servers cannot be read: {error}.")))?;
    for Server { name } in servers {
        options.extend(["-c".to_owned(), format!("mcp_servers.{name}.enabled=false")]);
    }
    Ok(options)
}

/// Events of type `error` are also warnings, so only the turn's own end counts.
fn reply(finished: &Finished) -> ModelReply {
    let (mut text, mut usage, mut error) = (None, None, None);
    for event in finished.stdout.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok())
    {
        match event["type"].as_str() {
            Some("item.completed") if event["item"]["type"] == "agent_message" => {
                text = event["item"]["text"].as_str().map(str::to_owned);
            }
            Some("turn.completed") => {
                let [input, cached, output] =
                    ["input_tokens", "cached_input_tokens", "output_tokens"]
                        .map(|name| count(&event["usage"][name]));
                usage = Some(TokenUsage { input, cached, output, usd: None });
            }
            Some("turn.failed") => error = event["error"]["message"].as_str().map(str::to_owned),
            _ => {}
        }
    }
    // Codex has already retried what can be retried.
    let answer = match error {
        None if finished.succeeded => Ok(text.unwrap_or_default()),
        None => Err(failure(ModelFault::Other, finished.last_words())),
        Some(error) if error.contains("max_output_tokens") => Err(cut_off()),
        Some(error) if error.contains("content_filter") => Err(declined(None)),
        Some(error) if error.contains("status 401") => {
            Err(failure(ModelFault::Unauthorised, error))
        }
        Some(error) => Err(failure(ModelFault::Other, error)),
    };
    ModelReply { answer, usage }
}
