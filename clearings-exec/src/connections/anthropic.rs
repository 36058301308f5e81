//! Anthropic's Messages API.

use clearings_core::authoring::{ModelFault, ModelReply, TokenUsage};
use serde_json::{Value, json};

use super::{Exchange, count, cut_off, declined, endpoint, failure};

const API_VERSION: &str = "2023-06-01";

pub(super) fn send(exchange: &Exchange<'_>) -> Result<ModelReply, ModelReply> {
    let Exchange { connection, request, key, .. } = exchange;
    let body = json!({
        "model": connection.model,
        "max_tokens": connection.max_output_tokens,
        "system": request.system,
        "messages": [{"role": "user", "content": request.prompt}],
        "output_config": {"format": {"type": "json_schema", "schema": request.schema}},
    });
    let headers = [("x-api-key", key.clone()), ("anthropic-version", Some(API_VERSION.to_owned()))];
    let response = endpoint::post(exchange, "messages", &headers, &body)?;

    let blocks = response["content"].as_array().ok_or_else(endpoint::foreign)?;
    let texts = blocks.iter().filter(|block| block["type"] == "text");
    let answer = match response["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded") => Err(cut_off()),
        Some("refusal") => Err(declined(None)),
        Some("schema_enforcement_failed") => {
            Err(failure(ModelFault::Malformed, "The answer did not fit its schema."))
        }
        _ => Ok(texts.filter_map(|block| block["text"].as_str()).collect()),
    };
    Ok(ModelReply { answer, usage: usage(&response["usage"]) })
}

/// Anthropic's `input_tokens` leaves the cache out.
pub(super) fn usage(counters: &Value) -> Option<TokenUsage> {
    let cached = count(&counters["cache_read_input_tokens"]);
    let cache = cached.saturating_add(count(&counters["cache_creation_input_tokens"]));
    let input = counters["input_tokens"].as_u64()?.saturating_add(cache);
    Some(TokenUsage { input, cached, output: counters["output_tokens"].as_u64()?, usd: None })
}
