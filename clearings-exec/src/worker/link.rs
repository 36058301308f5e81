//! A worker's side of its socket.

use std::borrow::Cow;
use std::cell::RefCell;
use std::os::fd::BorrowedFd;

use clearings_core::{Failure, FailureCode, Problem, ProblemKind};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::linux::{self, Channel, Frame};
use crate::protocol::{Host, Note, Opened, Origin, Query};
use crate::wire::{OpenReply, Report};

/// A worker whose host has gone has nobody to answer, so any fault here ends the process.
pub(super) struct Link(RefCell<Channel<BorrowedFd<'static>>>);

impl Link {
    pub(super) fn new() -> Self {
        Self(RefCell::new(Channel::new(linux::standard_socket())))
    }

    pub(super) fn report(&self, report: &Report<'_>, body: &str) {
        self.0.borrow().send(report, body.as_bytes(), &[], None).unwrap_or_else(|_| linux::exit());
    }

    pub(super) fn receive<M: DeserializeOwned>(&self) -> Frame<M> {
        self.0.borrow_mut().receive(usize::MAX, None).unwrap_or_else(|_| linux::exit())
    }
}

impl Host for Link {
    fn open(&self, origin: &Origin) -> Result<Opened, Failure> {
        self.report(&Report::Open(Cow::Borrowed(origin)), "");
        let mut reply = self.receive::<Result<OpenReply, Failure>>();
        let OpenReply { size, exit_code } = reply.message?;
        // The kernel drops a passed descriptor that the receiver has no room for.
        let Some(file) = reply.descriptors.pop() else {
            let message = "The routine has too many sources open at once.";
            self.tell(&Note::Problem(Problem::new(ProblemKind::ReadFailed, "", message)));
            return Err(Failure::new(FailureCode::ReadFailed, message));
        };
        Ok(Opened { file: file.into(), size, exit_code })
    }

    fn query(&self, query: &Query) -> Result<Value, Failure> {
        self.report(&Report::Query(Cow::Borrowed(query)), "");
        self.receive().message
    }

    fn tell(&self, note: &Note) {
        self.report(&Report::Note(Cow::Borrowed(note)), "");
    }
}
