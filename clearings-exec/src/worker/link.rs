//! A worker's side of its socket.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::ControlFlow;
use std::os::fd::{BorrowedFd, OwnedFd};

use clearings_core::{Failure, FailureCode, Problem, ProblemKind};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::linux::{self, Channel, Frame, MAX_DESCRIPTORS};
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

    fn request(&self, origins: &[Origin]) {
        self.report(&Report::Open(Cow::Borrowed(origins)), "");
    }

    /// The sources that were last requested.
    fn take_opened(&self) -> Result<Vec<Opened>, Failure> {
        let Frame { message, descriptors, .. } = self.receive::<Result<Vec<OpenReply>, Failure>>();
        let replies = message?;
        // The kernel drops a passed descriptor that the receiver has no room for.
        if descriptors.len() != replies.len() {
            let message = "The routine has too many sources open at once.";
            self.tell(&Note::Problem(Problem::new(ProblemKind::ReadFailed, "", message)));
            return Err(Failure::new(FailureCode::ReadFailed, message));
        }
        let opened = |(OpenReply { size, exit_code }, file): (_, OwnedFd)| Opened {
            file: file.into(),
            size,
            exit_code,
        };
        Ok(replies.into_iter().zip(descriptors).map(opened).collect())
    }
}

impl Host for Link {
    fn open(&self, origin: &Origin) -> Result<Opened, Failure> {
        self.request(std::slice::from_ref(origin));
        Ok(self.take_opened()?.remove(0))
    }

    fn open_each(
        &self,
        origins: &[Origin],
        each: &mut dyn FnMut(&Origin, Opened) -> ControlFlow<()>,
    ) -> Result<(), Failure> {
        let mut batches = origins.chunks(MAX_DESCRIPTORS);
        let mut request_next = || batches.next().inspect(|batch| self.request(batch));
        let mut waiting = request_next();
        while let Some(batch) = waiting {
            let mut opened = batch.iter().zip(self.take_opened()?);
            // The host opens the next batch while this one is read.
            waiting = request_next();
            if opened.try_for_each(|(origin, opened)| each(origin, opened)).is_break() {
                return waiting.map_or(Ok(()), |_| self.take_opened().map(drop));
            }
        }
        Ok(())
    }

    fn query(&self, query: &Query) -> Result<Value, Failure> {
        self.report(&Report::Query(Cow::Borrowed(query)), "");
        self.receive().message
    }

    fn tell(&self, note: &Note) {
        self.report(&Report::Note(Cow::Borrowed(note)), "");
    }
}
