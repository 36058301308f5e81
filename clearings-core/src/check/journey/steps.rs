//! Journeys as they are written: data, and no code.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::draft::parse;
use crate::{Error, ExampleName};

const MAX_BYTES: usize = 1 << 20;
const MAX_JOURNEYS: usize = 50;
const MAX_STEPS: usize = 100;
const MAX_WAIT_MS: u64 = 60_000;
const MAX_SIDE: u32 = 4096;

/// Steps through one page, from a fresh browser profile.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Journey {
    pub(super) name: String,
    #[serde(default, rename = "description")]
    _description: String,
    pub(super) start: Option<String>,
    #[serde(default)]
    pub(super) viewport: Viewport,
    pub(super) steps: Vec<Step>,
}

/// The size of the page, in pixels.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Viewport {
    /// Its width.
    pub width: u32,
    /// Its height.
    pub height: u32,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 1280, height: 800 }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Step {
    Visit(String),
    Input { target: Target, value: Entry },
    Activate(Target),
    Expect(Expectation),
    Wait(Expectation),
    Inspect(serde::de::IgnoredAny),
    Screenshot(ExampleName),
}

/// One control of a page.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Value")]
pub enum Target {
    /// The element with this `id` or `data-testid`.
    Id(String),
    /// The one control that has this role and label in the accessibility tree.
    Labelled {
        /// Its role, such as `button`.
        role: String,
        /// Its accessible name.
        label: String,
    },
}

impl TryFrom<Value> for Target {
    type Error = serde_json::Error;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "an id, or a role and a label")]
        struct Labelled {
            role: String,
            label: String,
        }
        match value {
            Value::String(id) => Ok(Self::Id(id)),
            other => Labelled::deserialize(other)
                .map(|Labelled { role, label }| Self::Labelled { role, label }),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "`{id}`"),
            Self::Labelled { role, label } => write!(f, "{role} `{label}`"),
        }
    }
}

/// What is put into a control.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub(super) enum Entry {
    Plain(String),
    /// The value of this environment variable, which is a secret.
    Secret(String),
}

impl TryFrom<Value> for Entry {
    type Error = serde_json::Error;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields, expecting = "text, a number, a boolean or an `env`")]
        struct Secret {
            env: String,
        }
        match value {
            Value::String(text) => Ok(Self::Plain(text)),
            Value::Number(_) | Value::Bool(_) => Ok(Self::Plain(value.to_string())),
            other => Secret::deserialize(other).map(|secret| Self::Secret(secret.env)),
        }
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Expectation {
    pub(super) text: Option<String>,
    pub(super) url: Option<String>,
    pub(super) target: Option<Target>,
    pub(super) state: Option<Control>,
    pub(super) timeout_ms: Option<u64>,
}

/// A control as assistive technology sees it. In an expectation, what is left out is free.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Control {
    /// Its role.
    pub role: Option<String>,
    /// Its accessible name.
    pub label: Option<String>,
    /// Whether it is checked or pressed.
    pub checked: Option<bool>,
    /// Whether it is expanded.
    pub expanded: Option<bool>,
    /// Whether it is disabled.
    pub disabled: Option<bool>,
    /// Whether it is read-only.
    pub readonly: Option<bool>,
    /// Whether its value is marked as invalid.
    pub invalid: Option<bool>,
    /// Whether it has the focus.
    pub focused: Option<bool>,
    /// Its value, which no report shows.
    #[serde(skip_serializing)]
    pub value: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Suite {
    journeys: Vec<Journey>,
}

impl Journey {
    /// Reads one journey, a list of them or `{"journeys": [..]}`. Errors call the file `name`.
    pub fn all_in(name: &str, text: &str) -> Result<Vec<Self>, Error> {
        let refuse = |fault: &str| Error::bad_request(format!("{name}: {fault}."));
        if text.len() > MAX_BYTES {
            return Err(refuse("it is larger than 1 MiB"));
        }
        let journeys: Vec<Self> = match parse::<Value>(name, text)? {
            Value::Array(_) => parse(name, text)?,
            suite if suite.get("journeys").is_some() => parse::<Suite>(name, text)?.journeys,
            _ => vec![parse(name, text)?],
        };
        if !(1..=MAX_JOURNEYS).contains(&journeys.len()) {
            return Err(refuse(&format!("it must have from 1 to {MAX_JOURNEYS} journeys")));
        }
        match journeys.iter().find_map(|journey| Some((&journey.name, journey.fault()?))) {
            Some((journey, fault)) => Err(refuse(&format!("in `{journey}`, {fault}"))),
            None => Ok(journeys),
        }
    }

    fn fault(&self) -> Option<String> {
        if !(1..=MAX_STEPS).contains(&self.steps.len()) {
            return Some(format!("there must be from 1 to {MAX_STEPS} steps"));
        }
        if ![self.viewport.width, self.viewport.height].iter().all(|it| (1..=MAX_SIDE).contains(it))
        {
            return Some(format!("a side of the viewport must be from 1 to {MAX_SIDE}"));
        }
        (1..).zip(&self.steps).find_map(|(number, step)| {
            let (Step::Expect(it) | Step::Wait(it)) = step else { return None };
            let fault = match () {
                () if it.state.is_some() && it.target.is_none() => "has a `state` and no `target`",
                () if it.text.is_none() && it.url.is_none() && it.target.is_none() => {
                    "expects nothing"
                }
                () if it.timeout_ms > Some(MAX_WAIT_MS) => "waits for more than 60,000 ms",
                () => return None,
            };
            Some(format!("step {number} {fault}"))
        })
    }
}

impl Step {
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Visit(_) => "visit",
            Self::Input { .. } => "input",
            Self::Activate(_) => "activate",
            Self::Expect(_) => "expect",
            Self::Wait(_) => "wait",
            Self::Inspect(_) => "inspect",
            Self::Screenshot(_) => "screenshot",
        }
    }
}
