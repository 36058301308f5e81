//! Posting to a model's HTTP API, and what its errors mean.

use std::io::ErrorKind;
use std::time::{Duration, SystemTime};

use clearings_core::Endpoint;
use clearings_core::authoring::{ModelFault, ModelReply};
use serde_json::Value;
use ureq::http::{HeaderMap, Response};

use super::{Exchange, MAX_REPLY_BYTES, unsent};
use crate::net;

/// What marks an error that no wait will clear, whatever its status.
const QUOTA_WORDS: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "enforced_spend_limit_reached",
    "billing_error",
    "credit balance is too low",
];

/// Posts JSON to `path` under the connection's URL, and gives the JSON of a successful response.
pub(super) fn post(
    exchange: &Exchange<'_>,
    path: &str,
    headers: &[(&str, Option<String>)],
    body: &Value,
) -> Result<Value, ModelReply> {
    let base = exchange.connection.url.as_deref().unwrap_or_default().trim_end_matches('/');
    let endpoint = Endpoint::parse(&format!("{base}/{path}")).map_err(unsent)?;
    let agent = net::agent(&endpoint, exchange.request.timeout);
    let mut request = agent.post(endpoint.url().as_str()).content_type("application/json");
    for (name, value) in headers {
        if let Some(value) = value {
            request = request.header(*name, value);
        }
    }
    let body = body.to_string();
    let exchanged = exchange.deadline.wait_for(move || {
        let (head, body) = request.send(body)?.into_parts();
        let bytes = body.into_with_config().limit(MAX_REPLY_BYTES).read_to_vec()?;
        Ok(Response::from_parts(head, String::from_utf8_lossy_owned(bytes)))
    });
    let response: Response<String> = match exchanged {
        Ok(Ok(response)) => response,
        Err(_) | Ok(Err(ureq::Error::Timeout(_))) => return Err(exchange.interrupted()),
        Ok(Err(error)) => return Err(broken(&error)),
    };
    if !response.status().is_success() {
        return Err(rejection(response.status().as_u16(), response.headers(), response.body()));
    }
    serde_json::from_str(response.body()).map_err(|_| foreign())
}

/// The reply for a successful response that the API would never give.
pub(super) fn foreign() -> ModelReply {
    let message =
        "The response is not one of this API's. Check the URL, which usually ends in /v1.";
    ModelReply::failed(ModelFault::Other, message)
}

/// The reply for an exchange that ended without a response.
fn broken(error: &ureq::Error) -> ModelReply {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    match error {
        ureq::Error::Io(cause)
            if matches!(
                cause.kind(),
                BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof
            ) =>
        {
            ModelReply::failed(ModelFault::Busy(None), format!("The connection broke: {cause}."))
        }
        ureq::Error::Io(cause) if cause.kind() == ErrorKind::ConnectionRefused => {
            unsent("Nothing is listening there.")
        }
        ureq::Error::HostNotFound | ureq::Error::ConnectionFailed | ureq::Error::Http(_) => {
            unsent(format!("The request could not be sent: {error}."))
        }
        _ => ModelReply::failed(ModelFault::Other, format!("The request failed: {error}.")),
    }
}

/// The reply for an error status.
pub(super) fn rejection(status: u16, headers: &HeaderMap, body: &str) -> ModelReply {
    let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
    let lower = body.to_lowercase();
    let is_transient = match header("x-should-retry") {
        Some(advice) => advice == "true",
        None => matches!(status, 408 | 409 | 429 | 500..),
    };
    let fault = match status {
        _ if status == 402 || QUOTA_WORDS.iter().any(|word| lower.contains(word)) => {
            ModelFault::Quota
        }
        401 | 403 => ModelFault::Unauthorised,
        _ if is_transient => {
            ModelFault::Busy(wait(header("retry-after-ms"), header("retry-after")))
        }
        _ => ModelFault::Other,
    };
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let cause = json["error"]["message"].as_str().or(json["error"].as_str()).unwrap_or(body);
    let reply = ModelReply::failed(fault, format!("It answered {status}: {}", cause.trim()));
    // After any other server error, the model may have done the work and be paid for it.
    if matches!(status, ..500 | 503 | 529) { reply.free() } else { reply }
}

/// The wait that a provider asks for: in milliseconds, in seconds or until a date.
fn wait(milliseconds: Option<&str>, after: Option<&str>) -> Option<Duration> {
    let span =
        |text: &str, unit: f64| Duration::try_from_secs_f64(text.parse::<f64>().ok()? * unit).ok();
    milliseconds.and_then(|text| span(text, 0.001)).or_else(|| span(after?, 1.0)).or_else(|| {
        let until = httpdate::parse_http_date(after?).ok()?;
        Some(until.duration_since(SystemTime::now()).unwrap_or_default())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_read_in_each_of_its_forms() {
        assert_eq!(wait(Some("250"), Some("9")), Some(Duration::from_millis(250)));
        assert_eq!(wait(None, Some("9")), Some(Duration::from_secs(9)));
        assert_eq!(wait(None, Some("Sun, 06 Nov 1994 08:49:37 GMT")), Some(Duration::ZERO));
        assert!(wait(None, Some("Fri, 31 Dec 9999 23:59:59 GMT")).unwrap().as_secs() > 3600);
        for nonsense in ["-1", "NaN", "1e400", "soon"] {
            assert_eq!(wait(None, Some(nonsense)), None);
        }
    }
}
