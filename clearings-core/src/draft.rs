//! A routine as its author writes it, and its form as a folder of files.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json::to_file_text;
use crate::{Capability, Contract, Error, Examples, Limits, RoutineName, Terms};

/// The files of a routine folder: text by `/`-separated relative path.
pub type RoutineFiles = BTreeMap<String, String>;

/// A routine that has yet to pass its examples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// Its name.
    pub name: RoutineName,
    /// What it is for. A label, and no part of the contract.
    pub description: String,
    /// Its requirements.
    pub contract: Contract,
    /// Its source.
    pub source: String,
    /// Which file the source is kept in.
    pub language: Language,
}

/// The language of a routine's source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// `routine.ts`
    #[default]
    TypeScript,
    /// `routine.js`
    JavaScript,
}

impl Language {
    /// Both languages.
    pub const ALL: [Self; 2] = [Self::TypeScript, Self::JavaScript];

    /// The source's name in a routine folder.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::TypeScript => "routine.ts",
            Self::JavaScript => "routine.js",
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ContractFile {
    name: RoutineName,
    #[serde(default)]
    description: String,
    input: Value,
    output: Value,
    #[serde(default)]
    capabilities: BTreeSet<Capability>,
    #[serde(default, skip_serializing_if = "is_default")]
    limits: Limits,
}

fn is_default(limits: &Limits) -> bool {
    *limits == Limits::default()
}

impl Terms {
    /// Reads a `contract.json` by itself, which errors call `path`.
    pub fn from_file(path: &str, text: &str) -> Result<Self, Error> {
        let ContractFile { input, output, capabilities, limits, .. } = parse(path, text)?;
        Ok(Self { input, output, capabilities, limits })
    }
}

impl Draft {
    /// The file that marks a routine folder.
    pub const CONTRACT_FILE: &str = "contract.json";

    /// Reads a routine folder's files. Errors name the file and, for JSON, the line.
    pub fn from_files(files: &RoutineFiles) -> Result<Self, Error> {
        let text = files.get(Self::CONTRACT_FILE);
        let text = text.ok_or_else(|| Error::bad_request("There is no contract.json."))?;
        let ContractFile { name, description, input, output, capabilities, limits } =
            parse(Self::CONTRACT_FILE, text)?;

        let mut sources = Language::ALL.into_iter().filter(|it| files.contains_key(it.file_name()));
        let (Some(language), None) = (sources.next(), sources.next()) else {
            return Err(Error::bad_request("There must be one of routine.ts and routine.js."));
        };

        let mut examples = Examples::new();
        for (path, text) in files {
            let stem = path.strip_circumfix("examples/", ".json");
            if let Some(stem) = stem {
                examples.insert(stem.parse()?, parse(path, text)?);
            }
        }
        let contract = Contract { terms: Terms { input, output, capabilities, limits }, examples };
        // JavaScript reads both line ends alike, so a checkout on Windows is the same version.
        let source = files[language.file_name()].replace("\r\n", "\n");
        Ok(Self { name, description, contract, source, language })
    }

    /// The files of this routine's folder.
    pub fn to_files(&self) -> RoutineFiles {
        let Terms { input, output, capabilities, limits } = self.contract.terms.clone();
        let (name, description) = (self.name.clone(), self.description.clone());
        let contract = ContractFile { name, description, input, output, capabilities, limits };
        let examples = self.contract.examples.iter();
        examples
            .map(|(name, example)| (format!("examples/{name}.json"), to_file_text(example)))
            .chain([
                (Self::CONTRACT_FILE.to_owned(), to_file_text(&contract)),
                (self.language.file_name().to_owned(), self.source.clone()),
            ])
            .collect()
    }
}

/// Reads a JSON file, which errors call `path`.
pub(crate) fn parse<T: DeserializeOwned>(path: &str, text: &str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| Error::bad_request(format!("{path}: {error}")))
}
