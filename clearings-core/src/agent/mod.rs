//! The tools that a coding agent calls: their definitions, their dispatch and the shape of a reply.
//!
//! The MCP server and the playground both go through a [`Dispatcher`], so they cannot drift apart.

mod infer;
mod inspect;
mod pages;
mod playground;
mod reach;
mod run;
mod save;
mod shape;
mod tools;

use std::fmt;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use self::pages::Memory;
pub use self::playground::{Authorize, Play, PlayStatus, Playground, Transcript};
pub use self::reach::Reach;
pub use self::shape::Reply;
pub use self::tools::{Scope, Tool};
use crate::json::to_value;
use crate::{Cancel, Control, DenyList, Error, Library, Project};

/// Starts or reuses a project's workbench, and gives its link.
pub type Launch<'a> = dyn Fn(&Project) -> Result<String, Error> + 'a;

/// Where one call takes place, and within which bounds.
pub struct Setting<'a> {
    /// The library.
    pub library: &'a Library,
    /// The project, which a [`Reach`] has allowed.
    pub project: &'a Project,
    /// What the agent's client forbids it to read.
    pub denied: DenyList,
    /// Stops the call early.
    pub cancel: Cancel,
    /// What `clearings_workbench` calls. Without it, that tool is refused.
    pub workbench: Option<&'a Launch<'a>>,
}

impl fmt::Debug for Setting<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Setting").field("project", self.project).finish_non_exhaustive()
    }
}

/// Serves one agent, from any number of threads, and holds its large results for paging.
#[derive(Debug, Default)]
pub struct Dispatcher {
    memory: Memory,
    /// Whether every run counts as a test and is shown as history keeps it.
    rehearsal: bool,
}

/// A tool's whole answer, before it is fitted into a reply.
#[derive(Debug)]
struct Answer {
    body: Value,
    is_error: bool,
}

impl From<Value> for Answer {
    fn from(body: Value) -> Self {
        Self { body, is_error: false }
    }
}

impl From<Error> for Answer {
    fn from(error: Error) -> Self {
        Self { body: json!({"error": error.refusal()}), is_error: true }
    }
}

impl Dispatcher {
    /// Calls a tool. A refusal is a reply too, so that the agent can read it.
    pub fn call(&self, setting: &Setting<'_>, tool: Tool, arguments: Map<String, Value>) -> Reply {
        self.reply(setting, self.answer(setting, tool, arguments))
    }

    fn answer(&self, setting: &Setting<'_>, tool: Tool, mut given: Map<String, Value>) -> Answer {
        // The caller has turned it into the setting's project.
        given.shift_remove("project");
        let given = Arguments { tool, given };
        let answer = || match tool {
            Tool::Library => inspect::library(setting, given.parse()?),
            Tool::Run => self.run(setting, given.parse()?),
            Tool::Try => self.attempt(setting, given.parse()?),
            Tool::Result => self.page(setting, given.parse()?),
            Tool::Save => self.save(setting, given.parse()?),
            Tool::Manage => manage(setting, given.parse()?),
            Tool::Workbench => workbench(setting),
        };
        answer().unwrap_or_else(Answer::from)
    }

    /// Fits an answer into a reply, and keeps it whole if anything had to be left out.
    fn reply(&self, setting: &Setting<'_>, answer: Answer) -> Reply {
        if shape::fits(&answer.body) {
            return Reply::whole(answer.body, answer.is_error);
        }
        let run = answer.body.get("run").and_then(Value::as_str);
        let handle = run.map_or_else(|| setting.library.clock.new_id(), str::to_owned);
        self.memory.keep(setting.project, &handle, &answer.body);
        Reply::cut(&answer.body, answer.is_error, &handle)
    }
}

struct Arguments {
    tool: Tool,
    given: Map<String, Value>,
}

impl Arguments {
    fn parse<T: for<'de> Deserialize<'de>>(mut self) -> Result<T, Error> {
        // Some models send every optional argument, as null.
        self.given.retain(|name, value| !value.is_null() || name == "input");
        let refuse = |cause: &dyn fmt::Display| {
            let message =
                format!("The arguments do not fit: {}.", cause.to_string().trim_end_matches('.'));
            Error::with_hint(message, format!("Call {}", self.tool.signature()))
        };
        serde_json::from_value(self.given.into()).map_err(|error| refuse(&error))
    }
}

/// The object or array that `value` spells as JSON text; else `value`. Some clients send them so.
fn decoded(value: Value) -> Value {
    let text = value.as_str().map(|text| text.trim_start_matches('\u{feff}'));
    let parsed = text.and_then(|text| serde_json::from_str::<Value>(text).ok());
    parsed.filter(|parsed| parsed.is_object() || parsed.is_array()).unwrap_or(value)
}

/// Reads a structured argument. It goes through text, which keeps numbers of any size.
fn structured<T: for<'de> Deserialize<'de>>(name: &str, value: Value) -> Result<T, Error> {
    serde_json::from_str(&decoded(value).to_string())
        .map_err(|error| Error::bad_request(format!("`{name}` does not fit: {error}.")))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manage {
    name: String,
    action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Pause,
    Resume,
    Undo,
    Redo,
}

fn manage(setting: &Setting<'_>, Manage { name, action }: Manage) -> Result<Answer, Error> {
    let control = match action {
        Action::Pause => Control::Pause,
        Action::Resume => Control::Resume,
        Action::Undo => Control::Undo,
        Action::Redo => Control::Redo,
    };
    Ok(to_value(&setting.library.control(setting.project, &name, &control, None)?).into())
}

fn workbench(setting: &Setting<'_>) -> Result<Answer, Error> {
    let launch = setting.workbench.ok_or_else(|| {
        Error::with_hint("The workbench cannot be started from here.", "Run `clearings workbench`.")
    })?;
    Ok(json!({"url": launch(setting.project)?}).into())
}
