//! Where a host gets its workers: a fork server that makes them ahead of need.

use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use clearings_core::{Cancel, Failure};

use crate::deadline::Deadline;
use crate::linux::{Channel, Fault, Frame, Process};
use crate::wire::{Order, Report};
use crate::worker::start::{SERVER_ARGUMENT, fork_directly};
use crate::worker::unconfined;

/// How many workers wait ready. Some are left while others are being forked.
const AHEAD: usize = 3;
/// How long a worker may take to start on a very busy machine.
const START_MS: u32 = 30_000;
const SMALL_FRAME_BYTES: usize = 1 << 16;

/// A worker process, which is killed when this is dropped.
#[derive(Debug)]
pub(super) struct Worker {
    pub(super) channel: Channel<UnixStream>,
    pub(super) landlock: bool,
    process: Process,
}

impl Worker {
    fn new(socket: UnixStream, process: Process) -> Self {
        Self { channel: Channel::new(socket), landlock: false, process }
    }

    /// Sends the order, but only once the worker has confined itself.
    fn start(
        mut self,
        order: &Order<'_>,
        input: &str,
        deadline: &Deadline<'_>,
    ) -> Result<Self, Fault> {
        match self.channel.receive(SMALL_FRAME_BYTES, Some(deadline))?.message {
            Report::Ready { landlock } => self.landlock = landlock,
            Report::Failed(failure) => return Err(Fault::Gone(failure.message)),
            _ => return Err(Fault::Gone("it spoke out of turn".to_owned())),
        }
        self.channel.send(order, input.as_bytes(), &[], Some(deadline))?;
        Ok(self)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.process.kill();
    }
}

#[derive(Debug)]
pub(super) struct Pool {
    program: PathBuf,
    supply: Mutex<Supply>,
}

#[derive(Debug, Default)]
struct Supply {
    first: Option<Worker>,
    server: Option<ForkServer>,
}

impl Pool {
    pub(super) fn new(program: PathBuf) -> Self {
        Self { program, supply: Mutex::default() }
    }

    fn supply(&self) -> MutexGuard<'_, Supply> {
        self.supply.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn fork_first(&self) {
        self.supply().first =
            fork_directly().ok().map(|(socket, process)| Worker::new(socket, process));
    }

    /// Gives an order to a fresh, confined worker.
    pub(super) fn order(
        &self,
        order: &Order<'_>,
        input: &str,
        cancel: &Cancel,
    ) -> Result<Worker, Failure> {
        let deadline = Deadline::after(START_MS, cancel);
        // Workers that were killed as they waited are passed over, and a dead server is replaced.
        let mut attempts_left = AHEAD + 2;
        loop {
            attempts_left -= 1;
            match self.take(&deadline).and_then(|worker| worker.start(order, input, &deadline)) {
                Ok(worker) => return Ok(worker),
                Err(Fault::Gone(_)) if attempts_left > 0 => {}
                Err(Fault::Gone(words)) if !words.is_empty() => {
                    return Err(unconfined(&words.trim()));
                }
                Err(Fault::Late) if cancel.is_cancelled() => return Err(deadline.failure()),
                Err(_) => {
                    let program = self.program.display();
                    return Err(unconfined(&format!(
                        "{program} did not answer. Does its `main` call `worker_main` first?"
                    )));
                }
            }
        }
    }

    fn take(&self, deadline: &Deadline<'_>) -> Result<Worker, Fault> {
        let mut supply = self.supply();
        if let Some(first) = supply.first.take() {
            return Ok(first);
        }
        let server = match &mut supply.server {
            Some(server) => server,
            none => none.insert(
                ForkServer::start(&self.program).map_err(|error| Fault::Gone(error.to_string()))?,
            ),
        };
        match server.take(deadline) {
            Ok(forked) => forked.map_err(Fault::Gone),
            Err(fault) => {
                // Its workers die with it, so one that is only late is left to other callers.
                supply.server.take_if(|_| fault != Fault::Late);
                Err(fault)
            }
        }
    }
}

/// A single-threaded process that holds a ready realm. It ends when its socket closes.
#[derive(Debug)]
struct ForkServer {
    child: Child,
    requests: UnixStream,
    replies: Channel<UnixStream>,
}

impl ForkServer {
    fn start(program: &Path) -> std::io::Result<Self> {
        // Without this, a program that forgot `worker_main` would start copies of itself for ever.
        if std::env::args_os().nth(1).is_some_and(|argument| argument == SERVER_ARGUMENT) {
            return Err(std::io::Error::other("`main` must call `worker_main` first"));
        }
        let (mut requests, far) = UnixStream::pair()?;
        requests.write_all(&[0; AHEAD])?;
        let replies = Channel::new(requests.try_clone()?);
        let child = Command::new(program)
            .arg0("clearings-worker")
            .arg(SERVER_ARGUMENT)
            .env_clear()
            .current_dir("/")
            .stderr(OwnedFd::from(far.try_clone()?))
            .stdin(OwnedFd::from(far))
            .stdout(Stdio::null())
            .spawn()?;
        Ok(Self { child, requests, replies })
    }

    /// Takes a waiting worker and asks for its successor. The inner error is a failed fork.
    fn take(&mut self, deadline: &Deadline<'_>) -> Result<Result<Worker, String>, Fault> {
        let Frame { message, descriptors, .. } =
            self.replies.receive::<Result<(), String>>(SMALL_FRAME_BYTES, Some(deadline))?;
        self.requests.write_all(&[0]).map_err(|_| Fault::Gone(String::new()))?;
        Ok(message.and_then(|()| match <[OwnedFd; 2]>::try_from(descriptors) {
            Ok([socket, process]) => Ok(Worker::new(socket.into(), Process(process))),
            Err(_) => Err("this process has too many open files".to_owned()),
        }))
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
