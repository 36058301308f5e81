//! The fixed list of tools. Their wording, which every conversation pays for, is in `tools.json`.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Error;
use crate::json::abridge;
use crate::schema::type_of;

/// One of the tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// Searches, or shows one routine.
    Library,
    /// Runs a routine.
    Run,
    /// Runs unsaved source.
    Try,
    /// Pages through a large result.
    Result,
    /// Creates or updates a routine.
    Save,
    /// Pauses, resumes, undoes or redoes.
    Manage,
    /// Gives the workbench's link.
    Workbench,
}

/// What a tool needs its caller to be allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// Looking at routines and results.
    Read,
    /// Running code.
    Run,
    /// Changing the library.
    Write,
}

impl Tool {
    /// Every tool, in the order of [`Tool::definitions`].
    pub const ALL: [Self; 7] = [
        Self::Library,
        Self::Run,
        Self::Try,
        Self::Result,
        Self::Save,
        Self::Manage,
        Self::Workbench,
    ];

    /// Its published name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Library => "clearings_library",
            Self::Run => "clearings_run",
            Self::Try => "clearings_try",
            Self::Result => "clearings_result",
            Self::Save => "clearings_save",
            Self::Manage => "clearings_manage",
            Self::Workbench => "clearings_workbench",
        }
    }

    /// The scope that it needs. Whoever has the workbench's link can change the library.
    pub fn scope(self) -> Scope {
        match self {
            Self::Library | Self::Result => Scope::Read,
            Self::Run | Self::Try => Scope::Run,
            Self::Save | Self::Manage | Self::Workbench => Scope::Write,
        }
    }

    /// The tools as MCP's `tools/list` gives them.
    pub fn definitions() -> Vec<Value> {
        let mut tools: Vec<Value> =
            serde_json::from_str(include_str!("tools.json")).expect("a test reads the file");
        for tool in &mut tools {
            tool["inputSchema"]["properties"]["project"] =
                json!({"type": "string", "description": "Only to name another worktree"});
        }
        tools
    }

    /// How to call it, in one line.
    pub fn signature(self) -> String {
        format!("{}({})", self.name(), type_of(&Self::definitions()[self as usize]["inputSchema"]))
    }
}

impl FromStr for Tool {
    type Err = Error;

    /// Takes a name with or without `clearings_`.
    fn from_str(name: &str) -> Result<Self, Error> {
        let is_named = |tool: &Self| {
            tool.name() == name || tool.name().strip_prefix("clearings_") == Some(name)
        };
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            Error::with_hint(
                format!("There is no tool `{}`.", abridge(name, 80)),
                format!("The tools are {}.", Self::ALL.map(Self::name).join(", ")),
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definitions_are_small_and_in_order() {
        let definitions = Tool::definitions();
        let names: Vec<_> = definitions.iter().map(|tool| tool["name"].as_str().unwrap()).collect();
        assert_eq!(names, Tool::ALL.map(Tool::name));
        assert!(Value::from(definitions).to_string().len() < 4900);
    }

    #[test]
    fn only_tools_that_write_say_that_they_do() {
        for (tool, definition) in Tool::ALL.into_iter().zip(Tool::definitions()) {
            assert_eq!(definition["annotations"]["readOnlyHint"], tool.scope() != Scope::Write);
        }
    }
}
