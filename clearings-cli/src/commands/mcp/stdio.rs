//! Standard input and output as a transport, which ends the process soon after its input ends.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;
use std::time::Duration;

use rmcp::RoleServer;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::UnixStream;

use crate::report::Status;

/// How long calls may go on once the client has gone. Workers end with this process.
const GRACE: Duration = Duration::from_millis(600);

type Reader = Box<dyn AsyncRead + Send + Unpin>;
type Writer = Box<dyn AsyncWrite + Send + Unpin>;

pub(super) struct Stdio(AsyncRwTransport<RoleServer, Reader, Writer>);

/// Pipes and sockets are read without a thread in between. Node.js and Bun give their children sockets.
pub(super) fn transport() -> io::Result<Stdio> {
    let sockets = socket(io::stdin().as_fd()).zip(socket(io::stdout().as_fd()));
    let (reader, writer): (Reader, Writer) = match sockets {
        Some((input, output)) => (Box::new(stream(input)?), Box::new(stream(output)?)),
        None => {
            let (input, output) = rmcp::transport::stdio_pipes();
            (Box::new(input), Box::new(output))
        }
    };
    Ok(Stdio(AsyncRwTransport::new(reader, writer)))
}

fn socket(descriptor: BorrowedFd<'_>) -> Option<OwnedFd> {
    let file = File::from(descriptor.try_clone_to_owned().ok()?);
    file.metadata().ok()?.file_type().is_socket().then(|| file.into())
}

fn stream(socket: OwnedFd) -> io::Result<UnixStream> {
    let socket = std::os::unix::net::UnixStream::from(socket);
    socket.set_nonblocking(true)?;
    UnixStream::from_std(socket)
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.0.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        let message = self.0.receive().await;
        if message.is_none() {
            std::thread::spawn(|| {
                std::thread::sleep(GRACE);
                Status::Passed.exit()
            });
        }
        message
    }

    async fn close(&mut self) -> io::Result<()> {
        self.0.close().await
    }
}
