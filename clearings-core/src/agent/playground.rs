//! The playground: one tool call as an agent would make it, with a transcript that is safe to show.

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::shape::{Meter, bounded};
use super::{Answer, Dispatcher, Launch, Reach, Reply, Scope, Setting, Tool, decoded};
use crate::json::abridge;
use crate::{Cancel, DenyList, Error, Library, Project, Receipt, Refusal};

/// One call to make.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Play {
    /// The tool, with or without `clearings_`.
    pub tool: String,
    /// Its arguments.
    #[serde(default)]
    pub arguments: Map<String, Value>,
    /// Who calls, for [`Playground::authorize`] and the transcript. It grants nothing.
    pub principal: Option<String>,
    /// The scopes to call with, as far as the playground has them. By default, `read` and `run`.
    pub scopes: Option<BTreeSet<Scope>>,
}

/// Decides whether a call that its scopes allow may go ahead, or says why not.
pub type Authorize<'a> = dyn Fn(Tool, &Play) -> Result<(), String> + 'a;

/// The bounds of the calls that are played.
pub struct Playground<'a> {
    /// The most that a call can have. By default, all three.
    pub scopes: BTreeSet<Scope>,
    /// Asked before each call. It can only refuse.
    pub authorize: Option<&'a Authorize<'a>>,
    /// What the agent's client would forbid it to read.
    pub denied: DenyList,
    /// Stops a call early.
    pub cancel: Cancel,
    /// What `clearings_workbench` calls.
    pub workbench: Option<&'a Launch<'a>>,
}

impl Default for Playground<'_> {
    fn default() -> Self {
        Self {
            scopes: [Scope::Read, Scope::Run, Scope::Write].into(),
            authorize: None,
            denied: DenyList::default(),
            cancel: Cancel::default(),
            workbench: None,
        }
    }
}

impl fmt::Debug for Playground<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playground").field("scopes", &self.scopes).finish_non_exhaustive()
    }
}

/// How a played call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PlayStatus {
    /// The tool answered, perhaps with a handoff.
    Succeeded,
    /// The call, or a read that it needed, was not allowed.
    Denied,
    /// Anything else went wrong.
    Failed,
}

/// What came of a played call. Every part is redacted and bounded, and each cut is marked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Transcript {
    /// The tool.
    pub tool: String,
    /// Who called.
    pub principal: String,
    /// The scopes that the call had.
    pub scopes: BTreeSet<Scope>,
    /// How it ended.
    pub status: PlayStatus,
    /// The arguments, with `truncated` if they are long.
    pub arguments: Value,
    /// What the agent would see: a JSON object, or plain text.
    pub result: Value,
    /// The size of that, as text.
    pub result_bytes: usize,
    /// What the call read and could not read, if it ran anything.
    pub trace: Option<Receipt>,
    /// From the request to the reply.
    pub elapsed_ms: f64,
}

impl Library {
    /// Makes a call through the MCP server's own dispatch. A run counts as a test; a call with the
    /// `write` scope really changes the library.
    pub fn play(&self, project: &Project, playground: &Playground<'_>, play: Play) -> Transcript {
        let began = self.clock.uptime();
        let asked = play.scopes.clone().unwrap_or_else(|| [Scope::Read, Scope::Run].into());
        let scopes = &asked & &playground.scopes;
        let setting = Setting {
            library: self,
            project,
            denied: playground.denied.clone(),
            cancel: playground.cancel.clone(),
            workbench: playground.workbench,
        };
        let dispatcher = Dispatcher { rehearsal: true, ..Dispatcher::default() };
        let tool = play.tool.parse::<Tool>();
        let name =
            tool.as_ref().map_or_else(|_| abridge(&play.tool, 80), |it| it.name().to_owned());
        let answer = match tool.and_then(|tool| self.within(project, &play).map(|()| tool)) {
            Ok(tool) => match playground.permit(tool, &scopes, &play) {
                Ok(()) => dispatcher.answer(&setting, tool, play.arguments.clone()),
                Err(refusal) => Answer { body: json!({"error": refusal}), is_error: true },
            },
            Err(error) => error.into(),
        };
        let status = match (answer.is_error, answer.body["error"]["code"] == "denied") {
            (false, _) => PlayStatus::Succeeded,
            (true, true) => PlayStatus::Denied,
            (true, false) => PlayStatus::Failed,
        };

        // Redaction comes before any cut, which could leave half a secret unrecognised.
        let arguments =
            play.arguments.into_iter().map(|(name, value)| (name, decoded(value))).collect();
        let mut redactor = self.redactor.clone();
        redactor.learn_from(&arguments);
        redactor.learn_from(&answer.body);
        let body = redactor.value(&answer.body);
        let trace = body.get("receipt").and_then(|receipt| Receipt::deserialize(receipt).ok());
        let Reply { text, structured, .. } = dispatcher.reply(&setting, Answer { body, ..answer });
        Transcript {
            tool: name,
            principal: abridge(&redactor.text(play.principal.as_deref().unwrap_or("agent")), 200),
            scopes,
            status,
            arguments: bounded(Meter::Once, &redactor.value(&arguments)),
            result_bytes: text.len(),
            result: structured.or_else(|| serde_json::from_str(&text).ok()).unwrap_or(text.into()),
            trace,
            elapsed_ms: ((self.clock.uptime() - began).as_secs_f64() * 1e6).round() / 1e3,
        }
    }

    /// A played call stays in the playground's own project.
    fn within(&self, project: &Project, play: &Play) -> Result<(), Error> {
        let open = |folder: &std::path::Path| match folder == project.root {
            true => Ok(project.clone()),
            false => Err(Error::bad_request("The playground calls only its own project.")),
        };
        let asked = Reach::asked(&play.arguments)?;
        Reach { launch: Some(project), workspaces: &[] }.choose(self, asked, open).map(drop)
    }
}

impl Playground<'_> {
    fn permit(&self, tool: Tool, scopes: &BTreeSet<Scope>, play: &Play) -> Result<(), Refusal> {
        let denied = |message| Refusal { code: "denied".to_owned(), message, hint: None };
        if !scopes.contains(&tool.scope()) {
            let scope = json!(tool.scope());
            return Err(denied(format!("{} needs the scope {scope}.", tool.name())));
        }
        self.authorize.map_or(Ok(()), |authorize| authorize(tool, play).map_err(denied))
    }
}
