//! `clearings_run` and `clearings_try`.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Dispatcher, Setting, decoded, structured};
use crate::json::to_value;
use crate::schema::Node;
use crate::{Actor, Call, Capture, Error, FailureCode, Limits, Outcome, Purpose, RunResult};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    name: String,
    #[serde(default)]
    input: Value,
    #[serde(default)]
    test: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Try {
    source: String,
    #[serde(default)]
    input: Value,
    limits: Option<Value>,
}

impl Dispatcher {
    pub(super) fn run(&self, setting: &Setting<'_>, run: Run) -> Result<Answer, Error> {
        let (Setting { library, project, .. }, Run { name, input, test }) = (setting, run);
        let purpose = if test || self.rehearsal { Purpose::Test } else { Purpose::Reuse };
        let result = library.run_with(project, &name, (purpose, Actor::Agent), |terms| {
            Ok(call(setting, as_wanted(input, &terms.input)))
        })?;
        let is_invalid = matches!(&result.outcome,
            Outcome::Failed { error } if error.code == FailureCode::InvalidInput);
        let mut answer = self.account(setting, result, test)?;
        if is_invalid && let Ok(view) = library.show(project, &name) {
            answer.body["signature"] = view.signature.into();
        }
        Ok(answer)
    }

    pub(super) fn attempt(&self, setting: &Setting<'_>, attempt: Try) -> Result<Answer, Error> {
        let limits: Option<Limits> =
            attempt.limits.map(|it| structured("limits", it)).transpose()?;
        let call = call(setting, as_wanted(attempt.input, &json!({"type": "object"})));
        let (project, source) = (setting.project, &attempt.source);
        let result =
            setting.library.try_source(project, source, limits.unwrap_or_default(), call)?;
        if let Some(limits) = limits {
            self.memory.keep_limits(&result.run, limits);
        }
        self.account(setting, result, true)
    }

    /// A result as the agent gets it. A capture stays in history: the agent only learns if there is one.
    fn account(
        &self,
        setting: &Setting<'_>,
        mut result: RunResult,
        may_be_kept: bool,
    ) -> Result<Answer, Error> {
        if self.rehearsal {
            // Only history knows what to withhold of a call that read a secret file.
            let kept = setting.library.run_record(setting.project, &result.run)?.detail;
            (result.outcome, result.receipt, result.console) =
                (kept.outcome, kept.receipt, kept.console);
        }
        let is_error = matches!(result.outcome, Outcome::Failed { .. });
        let capture = result.capture.take().filter(|_| may_be_kept && !is_error);
        let mut body = to_value(&result);
        if let Some(capture) = capture {
            let is_captured = result.recorded && matches!(capture, Capture::Fixtures(_));
            body["captured"] = is_captured.into();
            if let Capture::Unavailable(reason) = capture {
                let advice =
                    "To keep it, give clearings_save `from_run` and one small written example.";
                body["not_captured"] = format!("{reason} {advice}").into();
            }
        }
        Ok(Answer { body, is_error })
    }
}

fn call(setting: &Setting<'_>, input: Value) -> Call {
    let (cancel, denied) = (setting.cancel.clone(), setting.denied.clone());
    Call { actor: Actor::Agent, cancel, denied, ..Call::new(input) }
}

/// No input is an empty object. JSON text is decoded, once, unless the schema takes text.
fn as_wanted(input: Value, schema: &Value) -> Value {
    let root = Node::root(schema);
    let branches = root.branches();
    let takes = |kind| branches.iter().chain([&root]).any(|node| node.types().contains(&kind));
    match input {
        Value::Null if !takes("null") => json!({}),
        Value::String(_) if !takes("string") => decoded(input),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_text_is_decoded_once_and_real_text_never() {
        let (object, text) = (json!({"type": "object"}), json!({"anyOf": [{"type": "string"}]}));
        let spelt = json!(r#"{"path":"{\"a\":1}"}"#);
        assert_eq!(as_wanted(spelt.clone(), &object), json!({"path": "{\"a\":1}"}));
        assert_eq!(as_wanted(spelt.clone(), &text), spelt);
        let twice = Value::from(spelt.to_string());
        assert_eq!(as_wanted(twice.clone(), &object), twice);
        assert_eq!(as_wanted(Value::Null, &object), json!({}));
    }
}
