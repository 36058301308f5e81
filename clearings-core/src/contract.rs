//! A contract: what a routine takes, gives, may read and must do.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Digest, Error, Example, ExampleName, Expected};

/// A contract's examples, by name.
pub type Examples = BTreeMap<ExampleName, Example>;

/// The requirements that a version meets. Immutable, and identified by its digest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contract {
    /// What every call is held to.
    pub terms: Terms,
    /// What the source must do.
    pub examples: Examples,
}

impl Contract {
    /// The contract's identity.
    pub fn digest(&self) -> Digest {
        Digest::of(self)
    }

    /// Refuses a contract that source could meet without ever giving an answer.
    pub(crate) fn require_completed_example(&self) -> Result<(), Error> {
        let completes = |example: &Example| matches!(example.expected, Expected::Completed { .. });
        if self.examples.values().any(completes) {
            return Ok(());
        }
        Err(Error::with_hint(
            "A routine needs at least one example that expects \"completed\".",
            r#"Add examples/NAME.json: {"input": {..}, "files": {..}, "expected": {"status": "completed", "output": ..}}"#,
        ))
    }

    /// Carries the `stored` examples into this contract, but for those that a person has named in
    /// `dropped`. Refuses an example that would silently replace a stored one.
    pub(crate) fn inherit(
        &mut self,
        stored: Examples,
        dropped: &[ExampleName],
    ) -> Result<(), Error> {
        if let Some(unknown) = dropped.iter().find(|name| !stored.contains_key(name)) {
            return Err(Error::bad_request(format!("No stored example is named `{unknown}`.")));
        }
        for (name, example) in stored {
            let differs =
                self.examples.get(&name).is_some_and(|new| Digest::of(new) != Digest::of(&example));
            match (dropped.contains(&name), differs) {
                (true, true) => {}
                (true, false) => drop(self.examples.remove(&name)),
                (false, false) => drop(self.examples.insert(name, example)),
                (false, true) => {
                    return Err(Error::with_hint(
                        format!("Example `{name}` differs from the stored example of that name."),
                        format!(
                            "Give it a new name, or leave the stored one behind with `--drop-example {name}`."
                        ),
                    ));
                }
            }
        }
        Ok(())
    }
}

/// The part of a contract that every call needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The JSON Schema of the input.
    pub input: Value,
    /// The JSON Schema of the output.
    pub output: Value,
    /// What the routine asks to read.
    pub capabilities: BTreeSet<Capability>,
    /// What one call may use.
    pub limits: Limits,
}

/// What a contract asks for. A call gets what is both asked for and granted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Capability {
    /// The project's files, and granted folders.
    Files,
    /// The project's git history.
    Git,
    /// Piped text, or a wrapped command's output.
    Piped,
    /// The granted endpoint of this name.
    Http(String),
}

impl TryFrom<String> for Capability {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match (text.as_str(), text.strip_prefix("http:")) {
            ("files", _) => Ok(Self::Files),
            ("git", _) => Ok(Self::Git),
            ("piped", _) => Ok(Self::Piped),
            (_, Some(name)) if !name.is_empty() => Ok(Self::Http(name.to_owned())),
            _ => Err(format!("unknown capability {text:?}: use files, git, piped or http:NAME")),
        }
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Files => f.write_str("files"),
            Self::Git => f.write_str("git"),
            Self::Piped => f.write_str("piped"),
            Self::Http(name) => write!(f, "http:{name}"),
        }
    }
}

impl From<Capability> for String {
    fn from(capability: Capability) -> Self {
        capability.to_string()
    }
}

/// What one call may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Time from start to answer.
    pub wall_ms: u32,
    /// Memory, beyond what an idle worker holds.
    pub memory_mb: u32,
    /// The size of the output's JSON text.
    pub output_kb: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { wall_ms: 10_000, memory_mb: 512, output_kb: 4096 }
    }
}

impl Limits {
    /// The most that a contract can ask for.
    pub const CEILING: Self = Self { wall_ms: 300_000, memory_mb: 4096, output_kb: 65_536 };

    /// The output limit in bytes.
    pub fn output_bytes(&self) -> usize {
        self.output_kb as usize * 1024
    }

    /// Refuses a limit of zero or above its ceiling.
    pub(crate) fn check(&self) -> Result<(), Error> {
        for (name, value, ceiling) in [
            ("wall_ms", self.wall_ms, Self::CEILING.wall_ms),
            ("memory_mb", self.memory_mb, Self::CEILING.memory_mb),
            ("output_kb", self.output_kb, Self::CEILING.output_kb),
        ] {
            if !(1..=ceiling).contains(&value) {
                let message =
                    format!("The limit `{name}` is {value}; it must be from 1 to {ceiling}.");
                return Err(Error::bad_request(message));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn examples(outputs: &[(&str, i32)]) -> Examples {
        let example = |output| json!({"expected": {"status": "completed", "output": output}});
        let named = outputs.iter().map(|(name, output)| (*name, example(output)));
        serde_json::from_value(Value::from_iter(named)).unwrap()
    }

    fn inherit(new: &[(&str, i32)], dropped: &[&str]) -> Result<Examples, Error> {
        let terms = Terms {
            input: json!(true),
            output: json!(true),
            capabilities: BTreeSet::new(),
            limits: Limits::default(),
        };
        let mut contract = Contract { terms, examples: examples(new) };
        let dropped: Vec<_> = dropped.iter().map(|name| name.parse().unwrap()).collect();
        contract.inherit(examples(&[("old", 1)]), &dropped).map(|()| contract.examples)
    }

    #[test]
    fn stored_examples_carry_over() {
        assert_eq!(inherit(&[("new", 2)], &[]).unwrap(), examples(&[("new", 2), ("old", 1)]));
        assert_eq!(inherit(&[("old", 1)], &[]).unwrap(), examples(&[("old", 1)]));
    }

    #[test]
    fn a_stored_example_changes_or_goes_only_when_named() {
        assert!(inherit(&[("old", 2)], &[]).is_err());
        assert_eq!(inherit(&[("old", 2)], &["old"]).unwrap(), examples(&[("old", 2)]));
        assert_eq!(inherit(&[("new", 2)], &["old"]).unwrap(), examples(&[("new", 2)]));
        assert!(inherit(&[("new", 2)], &["typo"]).is_err());
    }

    #[test]
    fn limits_stay_between_one_and_their_ceilings() {
        assert!(Limits::CEILING.check().is_ok());
        assert!(Limits { wall_ms: 0, ..Limits::default() }.check().is_err());
        assert!(Limits { memory_mb: 4097, ..Limits::default() }.check().is_err());
    }
}
