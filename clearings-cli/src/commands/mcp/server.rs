//! MCP's requests as calls of core's dispatcher, each on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use clearings_core::agent::{Dispatcher, Launch, Reach, Reply, Setting, Tool};
use clearings_core::{Cancel, Error, Library, Project};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use tokio::sync::Semaphore;

use super::workspaces::{self, Roots};
use crate::commands::workbench;
use crate::context::{Context, working_folder};

/// Further calls wait their turn, which bounds the workers and their memory.
const MAX_CALLS: usize = 16;

pub(super) struct Server {
    shared: Arc<Shared>,
    turns: Semaphore,
}

struct Shared {
    library: Arc<Library>,
    dispatcher: Dispatcher,
    /// The folder that the client started this server in, and its project.
    folder: PathBuf,
    launch: Option<Project>,
    /// Whether `--project` chose the project, which no report of the client's then overrides.
    is_pinned: bool,
    /// Where Claude Code says that it was started, if that is elsewhere.
    claude_folder: Option<PathBuf>,
}

/// Why a call was not made.
enum Unmade {
    /// Its project is not within what the client has reported so far.
    OutOfReach(Box<Error>, JsonObject),
    Protocol(ErrorData),
}

impl Server {
    pub(super) fn new(context: &Context) -> Result<Self> {
        let is_pinned = context.chosen_project.is_some();
        let launch = if is_pinned { Some(context.project()?) } else { None };
        let folder = launch.as_ref().map_or_else(working_folder, |it| Ok(it.root.clone()))?;
        let library = context.library()?.clone();
        let claude_folder = std::env::var_os("CLAUDE_PROJECT_DIR").map(PathBuf::from);
        let shared = Shared {
            launch: launch.or_else(|| open(&library, &folder).ok()),
            claude_folder: claude_folder.filter(|it| it.is_absolute() && *it != folder),
            dispatcher: Dispatcher::default(),
            library,
            folder,
            is_pinned,
        };
        Ok(Self { shared: Arc::new(shared), turns: Semaphore::new(MAX_CALLS) })
    }

    async fn call(
        &self,
        context: &RequestContext<RoleServer>,
        (tool, arguments): (Tool, JsonObject),
        workspaces: Vec<PathBuf>,
    ) -> Result<Reply, Unmade> {
        let (shared, cancel) = (self.shared.clone(), Cancel::default());
        let stop = cancel.clone();
        let work = async {
            let _turn = self.turns.acquire().await;
            tokio::task::spawn_blocking(move || shared.call(tool, arguments, workspaces, cancel))
                .await
        };
        let fault = |cause: String| Unmade::Protocol(ErrorData::internal_error(cause, None));
        match context.ct.run_until_cancelled(work).await {
            Some(done) => done.map_err(|error| fault(error.to_string()))?,
            None => {
                stop.cancel();
                Err(fault("The call was cancelled.".to_owned()))
            }
        }
    }
}

/// A library that cannot be read must not hide the project: each call will say what is wrong with it.
fn open(library: &Library, folder: &Path) -> Result<Project, Error> {
    clearings_store::find_project(folder, || Ok(library.projects().unwrap_or_default()))
}

impl Shared {
    fn call(
        &self,
        tool: Tool,
        arguments: JsonObject,
        mut workspaces: Vec<PathBuf>,
        cancel: Cancel,
    ) -> Result<Reply, Unmade> {
        workspaces.extend(self.claude_folder.clone());
        let workspaces = if self.is_pinned { &[][..] } else { &workspaces };
        let (library, reach) = (&*self.library, Reach { launch: self.launch.as_ref(), workspaces });
        let chosen = Reach::asked(&arguments)
            .and_then(|asked| reach.choose(library, asked, |folder| open(library, folder)));
        let project = match chosen {
            Ok(project) => project,
            Err(error) => return Err(Unmade::OutOfReach(error.into(), arguments)),
        };
        let denied = match clearings_store::clients::denied_reads(&project, &self.folder) {
            Ok(denied) => denied,
            Err(error) => return Ok(error.into()),
        };
        let workbench = Some(&workbench::link as &Launch<'_>);
        let setting = Setting { library, project: &project, denied, cancel, workbench };
        Ok(self.dispatcher.call(&setting, tool, arguments))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("clearings", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.shared.library.instructions(self.shared.launch.as_ref()))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        serde_json::from_value(Tool::definitions().into())
            .map(ListToolsResult::with_all_items)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = request.name.parse::<Tool>();
        let tool = tool.map_err(|error| ErrorData::invalid_params(error.to_string(), None))?;
        let answers = request.input_responses.as_ref();
        let reported = workspaces::with_call(&context, answers);
        let arguments = request.arguments.unwrap_or_default();
        let made = match self.call(&context, (tool, arguments), reported).await {
            // Asking costs a round trip, so it is done only for a call that would be refused.
            Err(Unmade::OutOfReach(error, arguments)) if answers.is_none() => {
                match workspaces::roots(&context).await {
                    Roots::Ask(question) => return Ok(question.into()),
                    Roots::Known(roots) if roots.is_empty() => Ok((*error).into()),
                    Roots::Known(roots) => self.call(&context, (tool, arguments), roots).await,
                }
            }
            made => made,
        };
        match made {
            Ok(reply) => Ok(result(reply).into()),
            Err(Unmade::OutOfReach(error, _)) => Ok(result((*error).into()).into()),
            Err(Unmade::Protocol(error)) => Err(error),
        }
    }
}

fn result(Reply { text, structured, is_error }: Reply) -> CallToolResult {
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = structured;
    result.is_error = Some(is_error);
    result
}
