//! One piece of work with a model. Every request goes through here: reserved, sent, then settled.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use serde_json::Value;

use super::allowance::{admit, cost, start_of_day, worst_cost};
use super::connection::Line;
use super::{
    Charge, ModelFailure, ModelFault, ModelReply, ModelRequest, Settings, Share, Spent, Task,
    refuse,
};
use crate::json::abridge;
use crate::{Cancel, Error, Library, Project, Redactor, RoutineId, StoreError};

/// How often a request is repeated for a busy provider.
const MAX_RETRIES: u32 = 2;
/// A provider that asks for a longer wait than this is not waited for.
const MAX_WAIT: Duration = Duration::from_secs(60);
const MAX_PROMPT_BYTES: usize = 512 << 10;

/// What is happening now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Progress {
    /// The step, for people.
    pub message: String,
    /// How many requests have been started so far.
    pub requests: u32,
}

/// A caller's hold on long work.
#[derive(Clone)]
pub struct Watch<'a> {
    /// Stops the work. Nothing is staged, and requests already sent still count.
    pub cancel: Cancel,
    /// Hears of each step as it starts.
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Default for Watch<'_> {
    fn default() -> Self {
        Self { cancel: Cancel::default(), progress: &drop }
    }
}

impl Watch<'_> {
    pub(crate) fn check(&self) -> Result<(), Error> {
        match self.cancel.is_cancelled() {
            true => Err(refuse("cancelled", "The work was cancelled, and nothing was kept.", "")),
            false => Ok(()),
        }
    }
}

impl fmt::Debug for Watch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").field("cancel", &self.cancel).finish_non_exhaustive()
    }
}

/// A request's words.
pub(super) struct Question {
    pub(super) system: String,
    pub(super) prompt: String,
    pub(super) schema: Value,
}

/// Work in progress, and what it has spent.
pub(super) struct Job<'a> {
    pub(super) library: &'a Library,
    pub(super) watch: &'a Watch<'a>,
    pub(super) line: Line,
    /// Knows the connection's key, beside the library's own secrets.
    pub(super) redactor: Redactor,
    /// What its charges are filed under. A revision keeps that of the work it revises.
    pub(super) account: String,
    pub(super) routine: Option<RoutineId>,
    pub(super) share: Share,
    pub(super) spent: Spent,
    id: String,
    project: &'a Project,
    settings: Settings,
}

impl<'a> Job<'a> {
    /// Refused unless a connection is chosen and ready.
    pub(super) fn start(
        library: &'a Library,
        project: &'a Project,
        id: &str,
        watch: &'a Watch<'a>,
    ) -> Result<Self, Error> {
        let settings = library.authoring_settings()?;
        let line = library.line(&settings)?;
        let mut redactor = library.redactor.clone();
        // A local server's placeholder key, such as `none`, is an ordinary word.
        if let Some(key) = line.connector.key(&line.connection).filter(|key| key.len() >= 8) {
            redactor.learn(&key);
        }
        Ok(Self {
            library,
            watch,
            line,
            redactor,
            account: id.to_owned(),
            routine: None,
            share: Share::Whole,
            spent: Spent::default(),
            id: id.to_owned(),
            project,
            settings,
        })
    }

    pub(super) fn report(&self, message: impl Into<String>) {
        (self.watch.progress)(Progress { message: message.into(), requests: self.spent.requests });
    }

    /// A provider's words, without the key, even a short one, that it may have echoed.
    pub(super) fn scrub(&self, message: &str) -> String {
        let mut redactor = self.redactor.clone();
        self.line.connector.key(&self.line.connection).inspect(|key| redactor.learn(key));
        redactor.known_values(message).into_owned()
    }

    pub(super) fn request(&self, question: Question) -> ModelRequest {
        ModelRequest {
            system: question.system,
            prompt: self.redactor.known_values(&question.prompt).into_owned(),
            schema: question.schema,
            timeout: Duration::from_secs(self.line.connection.timeout_s.into()),
            anonymous: false,
            cancel: self.watch.cancel.clone(),
        }
    }

    /// Asks, and waits out a busy provider. The inner error is a fault that another try may mend.
    pub(super) fn ask(
        &mut self,
        task: Task,
        question: Question,
    ) -> Result<Result<String, String>, Error> {
        let request = self.request(question);
        let mut retries = 0;
        loop {
            self.watch.check()?;
            let reply = self
                .metered(task, &request, |line| line.connector.send(&line.connection, &request))?;
            self.watch.check()?;
            let ModelFailure { fault, message } = match reply.answer {
                Ok(text) => return Ok(Ok(self.redactor.known_values(&text).into_owned())),
                Err(failure) => failure,
            };
            let message = abridge(&self.scrub(&message), 600);
            let wait = match fault {
                ModelFault::CutOff | ModelFault::Malformed => return Ok(Err(message)),
                ModelFault::Busy(wait) => wait.unwrap_or(Duration::from_secs(1 << retries)),
                _ => Duration::MAX,
            };
            if wait > MAX_WAIT || retries == MAX_RETRIES {
                return Err(self.failure(fault, &message));
            }
            self.report(format!("The provider is busy; waiting {:.0} s", wait.as_secs_f64()));
            self.line.connector.wait(wait, &self.watch.cancel);
            retries += 1;
        }
    }

    /// Reserves a request, has `send` make it, and settles it. A crash keeps the reservation.
    pub(super) fn metered(
        &mut self,
        task: Task,
        request: &ModelRequest,
        send: impl FnOnce(&Line) -> ModelReply,
    ) -> Result<ModelReply, Error> {
        if request.prompt.len() > MAX_PROMPT_BYTES {
            let limit = MAX_PROMPT_BYTES >> 10;
            return Err(Error::bad_request(format!("The request is larger than {limit} KiB.")));
        }
        let mut charge = self.reserve(task, request)?;
        let doing = match task {
            Task::Blueprint => "for a contract and examples",
            Task::Source => "for source",
            Task::Repair => "for a repair",
            Task::Check => "a test question",
        };
        let message = format!("Asking {} {doing}", self.line.connection.label());
        (self.watch.progress)(Progress { message, requests: self.spent.requests + 1 });
        let reply = send(&self.line);
        // No answer is free: a server that reports zeros for one has reported nothing.
        let reported = reply.usage.filter(|usage| reply.answer.is_err() || usage.output > 0);
        if let Some(usage) = reported {
            (charge.usage, charge.usd) = (Some(usage), cost(&self.line.connection, &usage));
            // If this fails the reservation stands, which is better than losing a paid answer.
            let _ = self.library.store.settle(&charge.id, &usage, charge.usd);
        }
        self.spent.add(&charge);
        Ok(reply)
    }

    fn reserve(&self, task: Task, request: &ModelRequest) -> Result<Charge, Error> {
        let charge = Charge {
            id: format!("{}-{}", self.id, self.spent.requests + 1),
            project: self.project.id.clone(),
            job: self.account.clone(),
            routine: self.routine.clone(),
            at: self.library.clock.now(),
            task,
            share: self.share,
            usage: None,
            usd: worst_cost(&self.line.connection, request).filter(|_| !request.anonymous),
        };
        let mut verdict = Ok(());
        let reserved = self.library.store.reserve(&charge, start_of_day(charge.at), &mut |today| {
            verdict = admit(&self.settings, today, &charge);
            verdict.is_ok()
        });
        match reserved {
            Ok(()) => verdict.map(|()| charge),
            Err(StoreError::Stale) => Err(refuse(
                "repeated",
                "This operation has been started before, so it was not charged again.",
                "`clearings review` lists what is staged. To try afresh, use a new operation id.",
            )),
            Err(error) => Err(error.into()),
        }
    }

    /// The error for a model that gave nothing to stage.
    pub(super) fn failure(&self, fault: ModelFault, message: &str) -> Error {
        let hint = match fault {
            ModelFault::Busy(Some(wait)) => format!("Try again in {} s.", wait.as_secs().max(1)),
            ModelFault::Busy(None) => "Try again later.".to_owned(),
            ModelFault::Quota => "Add credit, or choose another with `clearings connect`.".into(),
            ModelFault::Unauthorised => match &self.line.connection.key_env {
                Some(name) => format!("Check the key in {name}."),
                None if self.line.connection.is_client() => "Log in to the client.".to_owned(),
                None => "Name the key's variable with `clearings connect --key-env VAR`.".into(),
            },
            ModelFault::TimedOut => "Allow more with `clearings connect --timeout SECONDS`.".into(),
            _ => "`clearings check provider --spend` tests the connection.".to_owned(),
        };
        let (label, requests) = (self.line.connection.label(), self.spent.requests);
        let message =
            format!("No usable answer from {label} (requests made: {requests}). {message}");
        refuse("model_failed", message, hint)
    }
}
