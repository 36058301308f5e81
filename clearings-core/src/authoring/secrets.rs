//! Flagging what looks like a secret before it is sent to a model.

use serde_json::Value;

use super::refuse;
use crate::json::to_value;
use crate::{Error, Example, Examples, FileFixture, Redactor, is_secret_path};

/// How the keys of well-known services start.
const TOKEN_STARTS: &[&str] = &[
    "sk-",
    "sk_live_",
    "rk_live_",
    "ghp_",
    "gho_",
    "ghs_",
    "github_pat_",
    "glpat-",
    "gsk_",
    "hf_",
    "npm_",
    "xoxb-",
    "xoxp-",
    "AKIA",
    "ASIA",
    "AIza",
    "eyJ",
];

/// Whether text holds a private key, or a word shaped like a well-known service's key.
pub(crate) fn holds_token(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
    text.contains("PRIVATE KEY-----")
        || words.any(|word| {
            word.len() >= 20
                && word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
                && TOKEN_STARTS.iter().any(|start| word.starts_with(start))
        })
}

fn in_text(text: &str, redactor: &Redactor) -> bool {
    holds_token(text) || redactor.finds_secret(text)
}

fn in_value(value: &Value, redactor: &Redactor) -> bool {
    redactor.value(value) != *value || holds_token(&value.to_string())
}

/// The parts of an example that look like secrets.
fn suspects(example: &Example, redactor: &Redactor) -> Vec<String> {
    let in_file = |path: &str, file: &FileFixture| match file {
        FileFixture::Bytes(bytes) => {
            is_secret_path(path) || in_text(&String::from_utf8_lossy(bytes), redactor)
        }
        FileFixture::Denied | FileFixture::ReadFailed => false,
    };
    let world = &example.fixtures;
    let files = world.files.iter().chain(world.git.values().flatten());
    let files = files.filter(|(path, file)| in_file(path, file));
    let others = [
        ("its input", in_value(&example.input, redactor)),
        ("its expected result", in_value(&to_value(&example.expected), redactor)),
        ("its piped text", world.piped.as_ref().is_some_and(|piped| in_file("", &piped.text))),
        ("its http replies", world.http.values().any(|it| in_value(&to_value(it), redactor))),
    ];
    let others = others.into_iter().filter(|(_, found)| *found).map(|(part, _)| part.to_owned());
    files.map(|(path, _)| format!("file `{path}`")).chain(others).collect()
}

/// Refuses to go on if the examples, or the `texts` that go with them, seem to hold a secret.
/// The refusal says where, and never what.
pub(super) fn refuse_secrets(
    examples: &Examples,
    texts: &[(&str, &str)],
    redactor: &Redactor,
) -> Result<(), Error> {
    let in_examples = examples.iter().flat_map(|(name, example)| {
        suspects(example, redactor).into_iter().map(move |part| format!("example `{name}`, {part}"))
    });
    // Prose and source speak of passwords and tokens without holding any, so only values count.
    let in_texts = (texts.iter())
        .filter(|(_, text)| holds_token(text) || redactor.known_values(text) != *text)
        .map(|(place, _)| (*place).to_owned());
    let places: Vec<_> = in_examples.chain(in_texts).take(10).collect();
    if places.is_empty() {
        return Ok(());
    }
    Err(refuse(
        "looks_secret",
        format!("Something looks like a secret, so it was not sent: {}.", places.join("; ")),
        "Take it out, or if it is made up, allow it with `--send-secrets`.",
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn flagged(mut example: Value) -> Vec<String> {
        example["expected"] = json!({"status": "needs_agent"});
        suspects(&serde_json::from_value(example).unwrap(), &Redactor::default())
    }

    #[test]
    fn secrets_are_found_by_path_by_key_and_by_shape() {
        let token = format!("ghp_{}", "a1".repeat(18));
        assert_eq!(flagged(json!({"files": {".env": "A=1"}})), ["file `.env`"]);
        assert_eq!(flagged(json!({"git": {"HEAD": {"a": "password: abc"}}})), ["file `a`"]);
        assert_eq!(flagged(json!({"piped": {"text": token}})), ["its piped text"]);
        assert_eq!(flagged(json!({"input": {"api_key": "abc"}})), ["its input"]);
    }

    #[test]
    fn their_harmless_neighbours_pass() {
        let files =
            json!({"token.rs": "task-list-of-2024-03-05-final", ".env": {"error": "denied"}});
        assert!(flagged(json!({"input": {"max_tokens": 5}, "files": files})).is_empty());
    }
}
