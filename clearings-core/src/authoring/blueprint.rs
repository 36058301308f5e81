//! A blueprint: a new routine's contract and examples, as data alone.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::requirements::require_satisfiable;
use super::{quoted, reply};
use crate::library::check_description;
use crate::{Capability, Contract, Draft, Error, Examples, Language, Limits, RoutineName, Terms};

/// All of a new routine but its source. Its limits are the defaults.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Blueprint {
    /// Its name.
    pub name: RoutineName,
    /// What it is for.
    #[serde(default)]
    pub description: String,
    /// The JSON Schema of its input.
    pub input: Value,
    /// The JSON Schema of its output.
    pub output: Value,
    /// What it asks to read.
    #[serde(default)]
    pub capabilities: BTreeSet<Capability>,
    /// Its examples, by name.
    pub examples: Examples,
    /// What its author had to guess.
    #[serde(default)]
    pub questions: Vec<String>,
}

impl Blueprint {
    /// Reads a model's answer, in which free-form JSON travels as strings.
    pub(super) fn from_answer(text: &str) -> Result<Self, String> {
        let mut answer = reply::object(text)?;
        for key in ["input", "output"] {
            if let Some(schema) = answer.get_mut(key) {
                *schema = unpack(schema.take(), &format!("`{key}`"))?;
            }
        }
        if let Some(Value::Array(listed)) = answer.get_mut("examples") {
            let mut named = Map::new();
            for entry in listed {
                let name = entry["name"].as_str().ok_or("An example has no `name`.")?;
                let example = unpack(entry["example"].clone(), &format!("Example `{name}`"))?;
                if named.insert(name.to_owned(), example).is_some() {
                    return Err(format!("Two examples are named `{name}`."));
                }
            }
            answer["examples"] = named.into();
        }
        let mut blueprint: Self = serde_json::from_value(answer)
            .map_err(|error| format!("The blueprint is not valid: {error}."))?;
        blueprint.examples.values_mut().for_each(|example| example.captured = false);
        Ok(blueprint)
    }

    /// The routine without its source, if some source could meet it within what is `granted`.
    pub(super) fn validate(&self, granted: &BTreeSet<Capability>) -> Result<Draft, Error> {
        let Self { name, description, input, output, capabilities, examples, .. } = self.clone();
        check_description(&description)?;
        if !capabilities.is_subset(granted) {
            let excess = quoted(capabilities.difference(granted));
            return Err(Error::with_hint(
                format!("The blueprint asks for {excess}, which this project has not granted."),
                "Grant an endpoint first, with `clearings grant http NAME URL`.",
            ));
        }
        let terms = Terms { input, output, capabilities, limits: Limits::default() };
        let contract = Contract { terms, examples };
        require_satisfiable(&contract, &Examples::new())?;
        Ok(Draft {
            name,
            description,
            contract,
            source: String::new(),
            language: Language::default(),
        })
    }
}

fn unpack(value: Value, what: &str) -> Result<Value, String> {
    match value {
        Value::String(text) => {
            serde_json::from_str(&text).map_err(|error| format!("{what} is not JSON: {error}."))
        }
        other => Ok(other),
    }
}
