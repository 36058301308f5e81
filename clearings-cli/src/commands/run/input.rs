//! A call's input, as it is given on a command line.

use std::path::{Component, Path, PathBuf};

use clap::Args;
use clearings_core::{Error, Project, schema};
use serde_json::Value;

#[derive(Debug, Args)]
pub(crate) struct Input {
    /// Fields of the input, typed by its schema; repeat a key to fill a list
    #[arg(value_name = "KEY=VALUE", conflicts_with = "input")]
    pairs: Vec<String>,
    /// The whole input: JSON, or @FILE
    #[arg(long, value_name = "JSON", allow_hyphen_values = true)]
    input: Option<String>,
}

impl Input {
    /// The input, with each path as the project sees it.
    pub(crate) fn value(&self, schema: &Value, project: &Project) -> Result<Value, Error> {
        let mut input = match self.input.as_deref() {
            None => schema::from_pairs(schema, &self.pairs)?,
            Some(given) => document("The input", given)?,
        };
        let here = std::env::current_dir().unwrap_or_else(|_| project.root.clone());
        schema::rewrite_paths(schema, &mut input, &|path| from_project(path, &here, &project.root));
        Ok(input)
    }
}

/// JSON that is given on the command line, or as `@FILE`.
pub(crate) fn document(name: &str, given: &str) -> Result<Value, Error> {
    match given.strip_prefix('@') {
        Some(file) => parse(file, &clearings_store::read_text(Path::new(file))?),
        None => parse(name, given),
    }
}

fn parse(name: &str, text: &str) -> Result<Value, Error> {
    serde_json::from_str(text)
        .map_err(|error| Error::bad_request(format!("{name} is not valid JSON: {error}.")))
}

/// Respells a path that is relative to `here`: from `root` if it is within it, or else in full.
fn from_project(path: &str, here: &Path, root: &Path) -> String {
    let typed = here.join(path);
    // From outside the project, as with `--project`, a name that is not here is the project's.
    if path.is_empty() || (!here.starts_with(root) && !typed.exists()) {
        return path.to_owned();
    }
    let full = without_climbing(&typed).unwrap_or(typed);
    match full.strip_prefix(root).unwrap_or(&full).to_str() {
        Some("") => ".".to_owned(),
        spelt => spelt.unwrap_or(path).to_owned(),
    }
}

/// Follows a path up to its last `..`, which no routine may use, as the shell would.
fn without_climbing(path: &Path) -> Option<PathBuf> {
    let parts: Vec<_> = path.components().collect();
    let last = parts.iter().rposition(|part| *part == Component::ParentDir)?;
    let mut full = parts[..=last].iter().collect::<PathBuf>().canonicalize().ok()?;
    full.extend(&parts[last + 1..]);
    Some(full)
}
