//! The two ways that a worker comes to be: from a fork server, or straight from a young host.

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Need, serve, unconfined};
use crate::engine::Realm;
use crate::linux::{self, Channel, Confinement, Process};

/// The argument that makes a program a fork server.
pub(crate) const SERVER_ARGUMENT: &str = "--clearings-fork-server";

/// Boa recurses on the native stack, also when it drops a long chain of values.
const STACK_BYTES: usize = 256 << 20;

/// A request comes as a call begins, and forking would slow that call. So the server waits this
/// long first, unless another request shows that workers are running short.
const COURTESY: Timespec = Timespec { tv_sec: 0, tv_nsec: 800_000 };

/// Turns this process into a fork server if it was started as one, and otherwise returns at once.
///
/// [`Workers`](crate::Workers) starts a second copy of the running program, so make this the first
/// line of `main`, before any thread or runtime is started.
pub fn worker_main() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == SERVER_ARGUMENT) {
        with_ready_realm(serve_forks);
        linux::exit();
    }
}

/// Forks one worker straight from this process, which spares a short-lived host the cost of
/// loading the program a second time.
pub(crate) fn fork_directly() -> io::Result<(UnixStream, Process)> {
    linux::share_one_heap();
    fork_worker(|| with_ready_realm(|realm, confinement| serve(realm, confinement, Need::Now)))
}

fn fork_worker(life: impl FnOnce()) -> io::Result<(UnixStream, Process)> {
    let (near, far) = UnixStream::pair()?;
    let process = linux::fork(|| {
        if linux::become_worker(&far).is_ok() {
            life();
        }
    })?;
    Ok((near, process))
}

/// Runs `then` on a large stack with a realm that has served no call, and ends the process.
fn with_ready_realm(then: impl FnOnce(&mut Realm, &Confinement)) {
    // The host reads this as the worker's last words.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        linux::exit();
    }));
    stacker::grow(STACK_BYTES, || {
        let mut realm = Realm::new();
        match Confinement::prepare() {
            Ok(confinement) => then(&mut realm, &confinement),
            Err(error) => eprintln!("{}", unconfined(&error)),
        }
        // Dropping a realm takes longer than most calls.
        linux::exit()
    })
}

/// Forks a worker for each byte that the host sends, until the host closes its socket.
fn serve_forks(realm: &mut Realm, confinement: &Confinement) {
    linux::reap_children();
    let host = Channel::new(linux::standard_socket());
    let requests = linux::standard_socket();
    while rustix::io::read(requests, &mut [0]) == Ok(1) {
        let _ = poll(&mut [PollFd::new(&requests, PollFlags::IN)], Some(&COURTESY));
        let sent = match fork_worker(|| serve(realm, confinement, Need::Later)) {
            Ok((socket, process)) => {
                host.send(&Ok::<(), String>(()), &[], &[socket.as_fd(), process.0.as_fd()], None)
            }
            Err(error) => host.send(&Err::<(), String>(error.to_string()), &[], &[], None),
        };
        if sent.is_err() {
            return;
        }
    }
}
