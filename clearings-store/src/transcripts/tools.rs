//! Telling the calls of Clearings from the rest, in either client's transcript.

use std::sync::LazyLock;

use clearings_core::usage::{Act, Recorder};
use memchr::memmem::Finder;

use super::json::Text;

/// The name, however it is capitalised.
static NAME: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("learings"));

pub(super) fn mentions_clearings(text: &[u8]) -> bool {
    NAME.find(text).is_some()
}

/// Whether a command is worth decoding.
pub(super) fn is_wanted(command: &[u8], to: &Recorder) -> bool {
    to.keeps_steps() || mentions_clearings(command)
}

/// The call of an MCP tool, if the tool is one of Clearings.
pub(super) fn clearings_tool(name: Text<'_>, arguments: &[u8]) -> Option<Act> {
    let tool = name.decode().strip_prefix("clearings_")?.to_owned();
    Some(Act::Clearings { tool, arguments: serde_json::from_slice(arguments).unwrap_or_default() })
}
