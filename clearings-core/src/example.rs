//! An example: an input, a small made-up world and the expected outcome.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::json::{Difference, first_difference};
use crate::{GitHistory, Outcome, Timestamp};

/// One requirement of a contract.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    /// The input.
    #[serde(default = "empty_object")]
    pub input: Value,
    /// The world that the routine sees.
    #[serde(flatten)]
    pub fixtures: Fixtures,
    /// What must come of it.
    pub expected: Expected,
    /// Whether it was captured from a run, and so proves only that the source repeats that run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub captured: bool,
}

fn empty_object() -> Value {
    json!({})
}

/// A world, not a call sequence: any correct source passes, in whatever order it reads.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fixtures {
    /// Files by path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, FileFixture>,
    /// Where the made-up project lies, for a routine that names its files by absolute path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root: Option<PathBuf>,
    /// What the clock shows; [`Fixtures::DEFAULT_NOW`] when left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub now: Option<Timestamp>,
    /// What is piped in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub piped: Option<PipedFixture>,
    /// Files by revision and path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub git: BTreeMap<String, BTreeMap<String, FileFixture>>,
    /// Commits, branches and tags.
    #[serde(default, skip_serializing_if = "GitHistory::is_empty")]
    pub history: GitHistory,
    /// Replies by endpoint name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub http: BTreeMap<String, Vec<HttpFixture>>,
}

impl Fixtures {
    /// The start of 2024.
    pub const DEFAULT_NOW: Timestamp = Timestamp(1_704_067_200_000);
}

/// One made-up file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub enum FileFixture {
    /// Its bytes, written as text where they are UTF-8 and as `{"base64": ..}` otherwise.
    Bytes(Vec<u8>),
    /// A file that may not be read: `{"error": "denied"}`.
    Denied,
    /// A file whose read goes wrong: `{"error": "read_failed"}`.
    ReadFailed,
}

impl TryFrom<Value> for FileFixture {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::String(text) => Ok(Self::Bytes(text.into_bytes())),
            _ if value == Value::from(Self::Denied) => Ok(Self::Denied),
            _ if value == Value::from(Self::ReadFailed) => Ok(Self::ReadFailed),
            Value::Object(object) if object.len() == 1 && object.contains_key("base64") => {
                let text = object["base64"].as_str().ok_or("`base64` must be a string")?;
                let bytes = BASE64_STANDARD.decode(text);
                bytes.map(Self::Bytes).map_err(|error| format!("a file's base64 is bad: {error}"))
            }
            _ => Err(r#"a file is a string, {"base64": ..}, {"error": "denied"} or {"error": "read_failed"}"#.into()),
        }
    }
}

impl From<FileFixture> for Value {
    fn from(fixture: FileFixture) -> Self {
        match fixture {
            FileFixture::Bytes(bytes) => match String::from_utf8(bytes) {
                Ok(text) => Self::String(text),
                Err(error) => json!({"base64": BASE64_STANDARD.encode(error.as_bytes())}),
            },
            FileFixture::Denied => json!({"error": "denied"}),
            FileFixture::ReadFailed => json!({"error": "read_failed"}),
        }
    }
}

/// Made-up piped text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PipedFixture {
    /// The text.
    pub text: FileFixture,
    /// The wrapped command's exit status; unknown when left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
}

/// One made-up reply of an endpoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HttpFixture {
    /// The query that it answers.
    #[serde(default)]
    pub query: Map<String, Value>,
    /// The body: a string stands for itself, and any other value for its JSON text.
    pub body: Value,
}

impl HttpFixture {
    /// The body as the routine reads it.
    pub fn body_text(&self) -> Cow<'_, str> {
        self.body.as_str().map_or_else(|| self.body.to_string().into(), Cow::from)
    }
}

/// The outcome that an example requires.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "snake_case", try_from = "Map<String, Value>")]
pub enum Expected {
    /// This output.
    Completed {
        /// The output, compared as a JSON value.
        output: Value,
    },
    /// A handoff.
    NeedsAgent {
        /// A note for readers. Wording is free, so it is never compared.
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
        /// Compared when given.
        #[serde(skip_serializing_if = "Option::is_none")]
        context: Option<Value>,
    },
}

impl TryFrom<Map<String, Value>> for Expected {
    type Error = String;

    fn try_from(mut fields: Map<String, Value>) -> Result<Self, String> {
        let expected = match fields.remove("status").as_ref().and_then(Value::as_str) {
            Some("completed") => Self::Completed {
                output: fields.remove("output").ok_or("a completed example needs an `output`")?,
            },
            Some("needs_agent") => Self::NeedsAgent {
                reason: fields.remove("reason").and_then(|text| text.as_str().map(str::to_owned)),
                context: fields.remove("context"),
            },
            _ => return Err(r#"`expected.status` is "completed" or "needs_agent""#.into()),
        };
        match fields.keys().next() {
            Some(key) => Err(format!("unknown field `{key}` in `expected`")),
            None => Ok(expected),
        }
    }
}

impl Expected {
    /// The expectation that `outcome` meets exactly; none for a failure.
    pub fn of(outcome: &Outcome) -> Option<Self> {
        match outcome {
            Outcome::Completed { output } => Some(Self::Completed { output: output.clone() }),
            Outcome::NeedsAgent { .. } => Some(Self::NeedsAgent { reason: None, context: None }),
            Outcome::Failed { .. } => None,
        }
    }

    /// Where `actual` first departs from this expectation.
    pub fn difference(&self, actual: &Outcome) -> Option<Difference> {
        let status = |expected: &str| {
            first_difference(&expected.into(), &actual.status().into()).map(|at| at.under("status"))
        };
        match (self, actual) {
            (Self::Completed { output }, Outcome::Completed { output: actual }) => {
                first_difference(output, actual).map(|at| at.under("output"))
            }
            (
                Self::NeedsAgent { context: Some(context), .. },
                Outcome::NeedsAgent { context: actual, .. },
            ) => first_difference(context, actual).map(|at| at.under("context")),
            (Self::Completed { .. }, _) => status("completed"),
            (Self::NeedsAgent { .. }, _) => status("needs_agent"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Example, String> {
        serde_json::from_str(text).map_err(|error| error.to_string())
    }

    #[test]
    fn a_misspelt_key_is_named() {
        let error = parse(r#"{"file": {}, "expected": {"status": "needs_agent"}}"#).unwrap_err();
        assert!(error.contains("unknown field `file`"), "{error}");
        let error = parse(r#"{"expected": {"status": "needs_agent", "output": 1}}"#).unwrap_err();
        assert!(error.contains("unknown field `output`"), "{error}");
    }

    #[test]
    fn every_fixture_form_survives_a_round_trip() {
        let text = r#"{"input":{"n":123456789012345678901234},"files":{"a":"x","b":{"base64":"/w=="},"c":{"error":"denied"}},"now":"2024-03-05T14:07:09.5Z","piped":{"text":"t","exit_code":1},"expected":{"status":"completed","output":null}}"#;
        assert_eq!(crate::json::to_text(&parse(text).unwrap()), text);
    }

    #[test]
    fn a_handoffs_context_is_compared_only_when_given() {
        let actual = Outcome::NeedsAgent { reason: "why".into(), context: json!({"n": 1}) };
        let expect = |context| Expected::NeedsAgent { reason: None, context }.difference(&actual);
        assert_eq!(expect(None), None);
        assert_eq!(expect(Some(json!({"n": 1.0}))), None);
        assert_eq!(expect(Some(json!({"n": 2}))).unwrap().path, "/context/n");
        let completed = Expected::Completed { output: json!(1) };
        assert_eq!(completed.difference(&actual).unwrap().path, "/status");
    }
}
