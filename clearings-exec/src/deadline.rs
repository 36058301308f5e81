//! When a call must be over.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use clearings_core::{Cancel, Failure, FailureCode};

/// How long a wait may go without looking for cancellation.
const CANCEL_CHECK: Duration = Duration::from_millis(25);

/// The end of a call's time. It covers the host's work for the call as well as the worker's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline<'a> {
    end: Instant,
    wall_ms: u32,
    cancel: &'a Cancel,
}

impl<'a> Deadline<'a> {
    pub(crate) fn after(wall_ms: u32, cancel: &'a Cancel) -> Self {
        Self { end: Instant::now() + Duration::from_millis(wall_ms.into()), wall_ms, cancel }
    }

    /// The time left; none once it has run out or the call is cancelled.
    pub(crate) fn remaining(&self) -> Option<Duration> {
        self.end.checked_duration_since(Instant::now()).filter(|_| !self.cancel.is_cancelled())
    }

    /// How long to block before asking again, which is always under a second.
    pub(crate) fn next_wait(&self) -> Option<Duration> {
        self.remaining().map(|remaining| remaining.min(CANCEL_CHECK))
    }

    pub(crate) fn check(&self) -> Result<(), Failure> {
        self.remaining().map(drop).ok_or_else(|| self.failure())
    }

    /// Waits for work that cannot be interrupted, but only until the deadline.
    pub(crate) fn wait_for<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let (sender, receiver) = mpsc::channel();
        // If no thread can be had, the sender is dropped.
        let _detached = thread::Builder::new().spawn(move || drop(sender.send(work())));
        loop {
            match receiver.recv_timeout(self.next_wait().ok_or_else(|| self.failure())?) {
                Ok(done) => return self.check().map(|()| done),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::new(FailureCode::ReadFailed, "The request was lost."));
                }
            }
        }
    }

    pub(crate) fn failure(&self) -> Failure {
        if self.cancel.is_cancelled() {
            return Failure::new(FailureCode::Timeout, "The call was cancelled.");
        }
        let message = format!("The routine did not finish within {} ms.", self.wall_ms);
        Failure::new(FailureCode::Timeout, message).with_hint(
            "Look for an endless loop or a regular expression that backtracks, or raise `limits.wall_ms`.",
        )
    }
}
