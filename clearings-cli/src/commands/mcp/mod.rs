//! `mcp`: the tools over stdio. Core decides and shapes everything; this only carries messages.

mod server;
mod stdio;
mod workspaces;

use anyhow::Result;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::server::Server;
use crate::context::Context;
use crate::report::Status;

pub(crate) fn perform(context: &Context) -> Result<Status> {
    let server = Server::new(context)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        match server.serve(stdio::transport()?).await {
            Ok(service) => drop(service.waiting().await?),
            // A client may leave after `server/discover`.
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(Status::Passed)
    });
    // Dropping the runtime would wait for calls that nobody is listening to.
    runtime.shutdown_background();
    served
}
