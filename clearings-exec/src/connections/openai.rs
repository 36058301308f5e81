//! OpenAI's Chat Completions, as hosted and local servers speak it.

use clearings_core::authoring::{ModelReply, TokenUsage};
use serde_json::json;

use super::{Exchange, count, cut_off, declined, endpoint};

pub(super) fn send(exchange: &Exchange<'_>) -> Result<ModelReply, ModelReply> {
    let Exchange { connection, request, key, .. } = exchange;
    let body = json!({
        "model": connection.model,
        "messages": [
            {"role": "system", "content": request.system},
            {"role": "user", "content": request.prompt},
        ],
        "max_completion_tokens": connection.max_output_tokens,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": true, "schema": request.schema},
        },
    });
    let headers = [("authorization", key.as_ref().map(|key| format!("Bearer {key}")))];
    let response = endpoint::post(exchange, "chat/completions", &headers, &body)?;

    let (choice, counters) = (&response["choices"][0], &response["usage"]);
    let message = choice.get("message").ok_or_else(endpoint::foreign)?;
    let refusal = message["refusal"].as_str().filter(|refusal| !refusal.is_empty());
    let answer = match choice["finish_reason"].as_str() {
        Some("length") => Err(cut_off()),
        reason if refusal.is_some() || reason == Some("content_filter") => Err(declined(refusal)),
        _ => Ok(message["content"].as_str().unwrap_or_default().to_owned()),
    };
    let totals = counters["prompt_tokens"].as_u64().zip(counters["completion_tokens"].as_u64());
    let cached = count(&counters["prompt_tokens_details"]["cached_tokens"]);
    let usage = totals.map(|(input, output)| TokenUsage { input, cached, output, usd: None });
    Ok(ModelReply { answer, usage })
}
