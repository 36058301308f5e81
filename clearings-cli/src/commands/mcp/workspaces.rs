//! The folders that a client itself says it works in.

use std::path::PathBuf;
use std::time::Duration;

use clearings_core::json::to_value;
use rmcp::RoleServer;
use rmcp::model::{InputRequest, InputRequiredResult, InputResponses, ProtocolVersion};
use rmcp::service::RequestContext;
use serde_json::Value;
use url::Url;

const ROOTS_WAIT: Duration = Duration::from_secs(5);
/// The key of our request for roots, and of its answer.
const ROOTS: &str = "roots";

/// Those that come with a call: Codex's workspaces, and the roots that an earlier reply asked for.
pub(super) fn with_call(
    context: &RequestContext<RoleServer>,
    answers: Option<&InputResponses>,
) -> Vec<PathBuf> {
    let turn = context.meta.get("x-codex-turn-metadata");
    let workspaces = turn.and_then(|turn| turn["workspaces"].as_object());
    let roots = answers.and_then(|answers| answers.get(ROOTS)).map(folders);
    (workspaces.into_iter().flat_map(|it| it.keys().map(PathBuf::from)))
        .chain(roots.unwrap_or_default())
        .collect()
}

/// What comes of asking a client for its roots.
pub(super) enum Roots {
    Known(Vec<PathBuf>),
    /// From protocol 2026-07-28 a server asks by giving this reply, and the client calls again.
    Ask(InputRequiredResult),
}

#[expect(deprecated, reason = "Claude Code reports added folders only as roots")]
pub(super) async fn roots(context: &RequestContext<RoleServer>) -> Roots {
    if context.client_capabilities().is_none_or(|it| it.roots.is_none()) {
        return Roots::Known(Vec::new());
    }
    let modern = ProtocolVersion::V_2026_07_28;
    if context.protocol_version().is_some_and(|version| version.as_str() >= modern.as_str()) {
        let request = (ROOTS.to_owned(), InputRequest::ListRoots(Default::default()));
        return Roots::Ask(InputRequiredResult::from_input_requests([request].into()));
    }
    match tokio::time::timeout(ROOTS_WAIT, context.peer.list_roots()).await {
        Ok(Ok(answer)) => Roots::Known(folders(&to_value(&answer))),
        _ => Roots::Known(Vec::new()),
    }
}

fn folders(answer: &Value) -> Vec<PathBuf> {
    let folder = |root: &Value| Url::parse(root["uri"].as_str()?).ok()?.to_file_path().ok();
    answer["roots"].as_array().into_iter().flatten().filter_map(folder).collect()
}
