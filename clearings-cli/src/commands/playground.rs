//! `playground`: one tool call as an agent would make it.

use anyhow::Result;
use clap::Args;
use clearings_core::agent::{Play, PlayStatus, Playground, Scope, Tool, Transcript};
use clearings_core::json::{to_file_text, to_word};
use clearings_core::{Error, Receipt};
use serde_json::{Map, Value, json};

use super::run::input::document;
use super::workbench;
use crate::context::{Context, working_folder};
use crate::report::Status;
use crate::terminal::{Screen, Tone, counted};

#[derive(Debug, Args)]
pub(crate) struct Call {
    /// The tool, such as clearings_run or run; without one, list the tools as an agent gets them
    tool: Option<String>,
    /// Its arguments: a JSON object, or @FILE
    arguments: Option<String>,
    /// Who calls. It is a label, and grants nothing
    #[arg(long, value_name = "NAME")]
    principal: Option<String>,
    /// Any of read, run and write [default: read,run]. With write, a call really changes the library
    #[arg(long, value_name = "SCOPES", value_delimiter = ',', value_parser = scope)]
    scopes: Option<Vec<Scope>>,
}

fn scope(word: &str) -> Result<Scope, serde_json::Error> {
    serde_json::from_value(word.trim().into())
}

impl Call {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let Some(tool) = self.tool else {
            return Ok(overview(context, &library.instructions(Some(&project))));
        };
        let arguments = match self.arguments.map(|it| document("The argument", &it)).transpose()? {
            Some(Value::Object(arguments)) => arguments,
            Some(_) => {
                return Err(Error::bad_request("The arguments must be a JSON object.").into());
            }
            None => Map::new(),
        };
        let denied = clearings_store::clients::denied_reads(&project, &working_folder()?)?;
        let scopes = self.scopes.map(|scopes| scopes.into_iter().collect());
        let play = Play { tool, arguments, principal: self.principal, scopes };
        let playground =
            Playground { denied, workbench: Some(&workbench::link), ..Playground::default() };
        let transcript = library.play(&project, &playground, play);
        context.answer(&transcript, |screen| view(screen, &transcript));
        Ok(match transcript.status {
            PlayStatus::Succeeded if transcript.result["status"] == "needs_agent" => {
                Status::NeedsAgent
            }
            status => Status::verdict(status == PlayStatus::Succeeded),
        })
    }
}

fn overview(context: &Context, instructions: &str) -> Status {
    let tools = Tool::definitions();
    context.answer(&json!({"instructions": instructions, "tools": tools}), |screen| {
        screen.heading("Instructions");
        screen.line(instructions);
        screen.heading("Tools");
        let row = |tool: Tool| [to_word(&tool.scope()), tool.signature()];
        screen.table(&["SCOPE", "CALL"], Tool::ALL.map(row));
    });
    Status::Passed
}

fn view(screen: &mut Screen, transcript: &Transcript) {
    let Transcript { tool, principal, status, result, result_bytes, elapsed_ms, .. } = transcript;
    let tone = if *status == PlayStatus::Succeeded { Tone::Good } else { Tone::Bad };
    let scopes = transcript.scopes.iter().map(to_word).collect::<Vec<_>>().join(", ");
    let call = format_args!("{tool} as {principal} ({scopes}), in {elapsed_ms} ms");
    screen.labelled(tone, to_word(status), call);
    screen.heading(format_args!("What the agent sees ({})", counted(result_bytes, "byte")));
    screen.line(result.as_str().map_or_else(|| to_file_text(result), str::to_owned).trim_end());
    if let Some(receipt) = &transcript.trace {
        trace(screen, receipt);
    }
}

fn trace(screen: &mut Screen, Receipt { root, files, bytes, paths, problems, .. }: &Receipt) {
    let (sources, size) = (counted(files, "source"), counted(bytes, "byte"));
    screen.heading(format_args!("Reads in {root} ({sources}, {size})"));
    for path in paths {
        screen.labelled(Tone::Good, "read", path);
    }
    if let unnamed @ 1.. = files.saturating_sub(paths.len() as u64) {
        screen.toned(Tone::Quiet, format_args!("and {unnamed} more"));
    }
    for problem in problems {
        screen.labelled(Tone::Warn, to_word(&problem.kind), &problem.message);
    }
}
