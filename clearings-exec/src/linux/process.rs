//! Making, stopping and ending worker processes.

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rustix::process::{self, Pid, PidfdFlags, Signal};

/// A handle to a process that is safe against the reuse of its id.
#[derive(Debug)]
pub(crate) struct Process(pub(crate) OwnedFd);

impl Process {
    pub(crate) fn kill(&self) {
        // It may have ended already.
        let _ = process::pidfd_send_signal(&self.0, Signal::KILL);
    }
}

/// Runs `child` in a copy of this process, which dies with the calling thread and never returns.
/// Refuses if the process has other threads, whose locks the copy would inherit for ever.
pub(crate) fn fork(child: impl FnOnce()) -> io::Result<Process> {
    // The folder has a link for itself, one from its parent and one for each thread.
    if std::fs::metadata("/proc/self/task")?.nlink() != 3 {
        return Err(io::Error::other("cannot fork a process that has started threads"));
    }
    let parent = process::getpid();
    // SAFETY: the standard library can only start a new program, not copy this one. The process has
    // one thread, as checked above, so the copy holds no lock and may run any code.
    let id = unsafe { libc::fork() };
    if id == 0 {
        // A parent that died before the signal was set would never send it.
        let tied = process::set_parent_process_death_signal(Some(Signal::KILL)).is_ok();
        if tied && process::getppid() == Some(parent) {
            // Unwinding would run the parent's code in the copy.
            let _ = catch_unwind(AssertUnwindSafe(child));
        }
        exit();
    }
    let id = Pid::from_raw(id.max(0)).ok_or_else(io::Error::last_os_error)?;
    Ok(Process(process::pidfd_open(id, PidfdFlags::empty())?))
}

/// Ends the process at once. A fork must not run exit handlers or flush its parent's buffers.
pub(crate) fn exit() -> ! {
    // SAFETY: `_exit` has no preconditions; the standard library offers only `exit`.
    unsafe { libc::_exit(0) }
}

/// Has the kernel dispose of this process's children as they end.
pub(crate) fn reap_children() {
    // SAFETY: ignoring a signal installs no handler; the standard library cannot set dispositions.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_IGN) };
}

/// Has threads allocate from the main heap. glibc would give each its own and grow that by a system
/// call a page, which costs a short-lived host more than its threads ever contend.
pub(crate) fn share_one_heap() {
    // SAFETY: this only sets a limit, under the allocator's own lock. There is no safe form.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// The socket that a fork server or a worker has as its standard input.
pub(crate) fn standard_socket() -> BorrowedFd<'static> {
    rustix::stdio::stdin()
}

/// Leaves a fresh fork with nothing of its parent's: `socket` as its only descriptor, in all three
/// standard places so that a dying runtime's last words reach the host, and an empty environment.
pub(crate) fn become_worker(socket: &UnixStream) -> io::Result<()> {
    unsafe extern "C" {
        static mut environ: *mut *mut libc::c_char;
    }

    rustix::stdio::dup2_stdin(socket.as_fd())?;
    rustix::stdio::dup2_stdout(socket.as_fd())?;
    rustix::stdio::dup2_stderr(socket.as_fd())?;
    // SAFETY: the values that own these descriptors are the parent's, and a fork never returns to
    // use or drop them. No safe call closes descriptors that it does not own.
    if unsafe { libc::syscall(libc::SYS_close_range, 3, libc::c_uint::MAX, 0) } != 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: a fork has one thread, and `environ` is null or a null-terminated list of writable
    // strings. Removing variables safely would leave their text in memory.
    unsafe {
        let mut entry = environ;
        while !entry.is_null() && !(*entry).is_null() {
            (*entry).write_bytes(0, CStr::from_ptr(*entry).count_bytes());
            entry = entry.add(1);
        }
        libc::clearenv();
    }
    Ok(())
}
