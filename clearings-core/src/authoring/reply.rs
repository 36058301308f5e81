//! Reading a model's answer, which no provider can be trusted to have validated.

use serde::Deserialize;
use serde_json::Value;

use crate::json::abridge;

const MAX_QUESTIONS: usize = 20;
const MAX_QUESTION_CHARS: usize = 1000;

/// Source, and what its author had to guess.
#[derive(Debug, Deserialize)]
pub(super) struct Written {
    pub(super) source: String,
    #[serde(default)]
    pub(super) questions: Vec<String>,
}

/// The inside of a Markdown fence that spans whole lines of `text`.
fn fenced(text: &str) -> Option<&str> {
    let opening = text.match_indices("```").find(|(at, _)| *at == 0 || text[..*at].ends_with('\n'));
    let (_, rest) = text[opening?.0..].split_once('\n')?;
    Some(&rest[..=rest.rfind("\n```")?])
}

/// The JSON object of an answer, bare or fenced.
pub(super) fn object(text: &str) -> Result<Value, String> {
    let parse = |text| serde_json::from_str(text).ok().filter(Value::is_object);
    parse(text).or_else(|| parse(fenced(text)?)).ok_or_else(|| {
        format!("The answer was not one JSON object. It began: {:?}", abridge(text.trim(), 80))
    })
}

/// The source in an answer. Source that comes fenced, inside the JSON or in place of it, is taken:
/// it still has to pass every example.
pub(super) fn written(text: &str) -> Result<Written, String> {
    let Written { source, questions } = match object(text) {
        Ok(object) => serde_json::from_value(object)
            .map_err(|error| format!("The answer does not fit its schema: {error}."))?,
        Err(fault) => {
            let code = fenced(text).filter(|code| !code.trim_start().starts_with('{'));
            let code = code.filter(|code| code.contains("export default")).ok_or(fault)?;
            Written { source: code.to_owned(), questions: Vec::new() }
        }
    };
    let bare = Some(source.trim()).filter(|source| source.starts_with("```")).and_then(fenced);
    let source = bare.unwrap_or(&source).replace("\r\n", "\n");
    if source.trim().is_empty() {
        return Err(format!("The answer holds no source. {}", bounded(questions).join(" ")));
    }
    Ok(Written { source, questions: bounded(questions) })
}

/// Questions, cut to what a person can read.
pub(super) fn bounded(questions: Vec<String>) -> Vec<String> {
    let asked = questions.iter().map(|question| question.trim()).filter(|it| !it.is_empty());
    asked.take(MAX_QUESTIONS).map(|question| abridge(question, MAX_QUESTION_CHARS)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const SOURCE: &str = "export default () => `\n```\n`;\n";

    #[test]
    fn fences_are_taken_off_wherever_a_model_puts_them() {
        let bare = json!({"source": SOURCE}).to_string();
        for answer in [
            bare.clone(),
            format!("Here it is:\n```json\n{bare}\n```\nDone."),
            json!({"source": format!("```ts\n{SOURCE}```")}).to_string(),
            format!("```typescript\n{SOURCE}```\n"),
        ] {
            assert_eq!(written(&answer).unwrap().source, SOURCE, "{answer}");
        }
    }

    #[test]
    fn anything_else_is_a_fault() {
        for answer in [
            "",
            "I would use export default here.",
            "```\n```",
            "```ts\nexport default () => {",
            "```json\n{\"source\": \"export default\n```",
            r#"{"source": 1}"#,
            r#"{"source": " "}"#,
            r#"["export default 1"]"#,
        ] {
            assert!(written(answer).is_err(), "{answer}");
        }
    }
}
