//! `propose`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use clearings_core::{Error, ExampleName, Examples, Language, authoring};

use super::{answer, read_json, watched};
use crate::context::Context;
use crate::report::Status;

#[derive(Debug, Args)]
pub(crate) struct Propose {
    /// The routine
    name: String,
    /// A new example, named after its file; may be repeated
    #[arg(long, value_name = "FILE", required_unless_present = "source")]
    example: Vec<PathBuf>,
    /// The change, in ordinary language
    #[arg(long, value_name = "TEXT", required_unless_present = "source")]
    change: Option<String>,
    /// Stage this source, and ask no model
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// An edited input schema
    #[arg(long, value_name = "FILE")]
    input_schema: Option<PathBuf>,
    /// An edited output schema
    #[arg(long, value_name = "FILE")]
    output_schema: Option<PathBuf>,
    /// Leave a stored example behind; may be repeated
    #[arg(long, value_name = "NAME")]
    drop_example: Vec<ExampleName>,
    /// Refuse if another version than this one is active
    #[arg(long, value_name = "N")]
    base_version: Option<u32>,
    /// Send fixtures even though they look like secrets
    #[arg(long)]
    send_secrets: bool,
    /// Your id for this request; repeated under it, the request is charged and staged once
    #[arg(long, value_name = "ID")]
    operation: Option<String>,
}

impl Propose {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let request = authoring::Propose {
            name: self.name,
            change: self.change.unwrap_or_default(),
            examples: examples(&self.example)?,
            input: self.input_schema.as_deref().map(read_json).transpose()?,
            output: self.output_schema.as_deref().map(read_json).transpose()?,
            drop_examples: self.drop_example,
            source: self.source.as_deref().map(clearings_store::read_text).transpose()?,
            language: self.source.as_deref().and_then(language),
            base_version: self.base_version,
            send_secrets: self.send_secrets,
            operation: self.operation,
        };
        answer(context, watched(context.json, |watch| library.propose(&project, &request, watch)))
    }
}

fn examples(files: &[PathBuf]) -> Result<Examples, Error> {
    let mut examples = Examples::new();
    for file in files {
        let example = read_json(file)?;
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        if examples.insert(name.parse()?, example).is_some() {
            return Err(Error::bad_request(format!("Two example files are named `{name}`.")));
        }
    }
    Ok(examples)
}

fn language(source: &Path) -> Option<Language> {
    Language::ALL.into_iter().find(|it| Path::new(it.file_name()).extension() == source.extension())
}
