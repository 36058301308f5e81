//! The trusted side: it gets a worker, gives it one order and serves its reads.

mod capture;
mod pool;
mod reads;
#[cfg(test)]
mod tests;
mod world;

use std::borrow::Cow;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use clearings_core::check::ExportUse;
use clearings_core::json::abridge;
use clearings_core::{
    Cancel, Code, Execution, Executor, Failure, FailureCode, Isolation, Job, Limits, Outcome,
    Program,
};
use serde_json::Value;

use self::pool::Pool;
use self::reads::Reads;
use crate::deadline::Deadline;
use crate::engine;
use crate::linux::{Channel, Fault, Frame, MAX_DESCRIPTORS};
use crate::wire::{OpenReply, Order, Report, Task};

/// Room for a message, beside the output that its frame may carry.
const MESSAGE_BYTES: usize = 1 << 20;
/// Room for the compiled form of the largest source.
const PROGRAM_BYTES: usize = 64 << 20;
/// The most of an error's text or a handoff's reason that is passed on.
const MAX_TEXT_CHARS: usize = 4000;

/// The [`Executor`] that runs each call on Boa, in a confined process that serves no other.
#[derive(Debug)]
pub struct Workers {
    pool: Pool,
    home: PathBuf,
}

impl Workers {
    /// Workers that come from a second copy of the running program, whose `main` must begin with
    /// [`worker_main`](crate::worker_main). No routine can read `home`, the library's folder.
    ///
    /// Nothing is started before the first call.
    pub fn new(home: impl Into<PathBuf>) -> Self {
        // This still names the running build after an upgrade has replaced its file.
        Self::from_program("/proc/self/exe", home)
    }

    /// Workers that come from another program of the same release, such as `clearings` itself.
    pub fn from_program(program: impl Into<PathBuf>, home: impl Into<PathBuf>) -> Self {
        Self { pool: Pool::new(program.into()), home: home.into() }
    }

    /// Forks the first worker straight from this process, so that it gets ready while the caller
    /// does. This suits a program that makes one call and exits. The worker starts with a copy of
    /// the caller's memory, less its environment, so ask before reading anything private. It does
    /// nothing once a thread has been started.
    #[must_use]
    pub fn with_first_worker_forked(self) -> Self {
        self.pool.fork_first();
        self
    }

    /// Has a worker carry out a task that reads nothing.
    fn ask(&self, task: Task<'_>) -> Result<(Report<'static>, bool), Failure> {
        let (limits, cancel) = (Limits::default(), Cancel::default());
        let mut worker = self.pool.order(&Order { task, limits, now_ms: 0 }, "", &cancel)?;
        let deadline = Deadline::after(limits.wall_ms, &cancel);
        match worker.channel.receive(PROGRAM_BYTES, Some(&deadline)) {
            Ok(Frame { message: Report::Failed(failure), .. }) => Err(bounded(failure)),
            Ok(frame) => Ok((frame.message, worker.landlock)),
            Err(fault) => Err(explain(fault, limits, &deadline)),
        }
    }
}

impl Executor for Workers {
    fn revision(&self) -> u32 {
        engine::REVISION
    }

    fn compile(&self, source: &str) -> Result<Program, Failure> {
        match self.ask(Task::Compile(source.into()))? {
            (Report::Compiled(program), _) => Ok(program),
            _ => Err(out_of_turn()),
        }
    }

    fn uses(&self, sources: &[&str]) -> Result<Vec<Vec<ExportUse>>, Failure> {
        match self.ask(Task::Uses(sources.iter().map(|&source| source.into()).collect()))? {
            (Report::Uses(uses), _) if uses.len() == sources.len() => Ok(uses),
            _ => Err(out_of_turn()),
        }
    }

    fn isolation(&self) -> Result<Isolation, Failure> {
        match self.ask(Task::Probe)? {
            (Report::Probed(refused), landlock) => {
                Ok(Isolation { landlock, refused: refused.into_iter().collect() })
            }
            _ => Err(out_of_turn()),
        }
    }

    fn run(&self, job: &Job<'_>) -> Execution {
        let task = match job.code {
            Code::Program(program) => Task::Call(Cow::Borrowed(program)),
            Code::Source(source) => Task::Try(source.into()),
        };
        let order = Order { task, limits: job.limits, now_ms: job.now.0 };
        let mut worker = match self.pool.order(&order, job.input, job.cancel) {
            Ok(worker) => worker,
            Err(failure) => return Execution::of(failure.into()),
        };
        let deadline = Deadline::after(job.limits.wall_ms, job.cancel);
        let mut reads = Reads::new(job, &self.home, deadline);
        let outcome = attend(&mut worker.channel, &mut reads, job.limits, &deadline);
        drop(worker);
        reads.finish(outcome.unwrap_or_else(Outcome::from))
    }
}

/// Serves a worker's requests until it answers.
fn attend(
    channel: &mut Channel<UnixStream>,
    reads: &mut Reads<'_>,
    limits: Limits,
    deadline: &Deadline<'_>,
) -> Result<Outcome, Failure> {
    let until = Some(deadline);
    let faulted = |fault| explain(fault, limits, deadline);
    loop {
        let Frame { message, body, .. } =
            channel.receive(MESSAGE_BYTES + limits.output_bytes(), until).map_err(faulted)?;
        let value = || match body.len() > limits.output_bytes() {
            true => Err(faulted(Fault::TooLarge)),
            false => serde_json::from_slice::<Value>(&body).map_err(|error| {
                Failure::new(
                    FailureCode::InvalidOutput,
                    format!("The output is not valid JSON: {error}."),
                )
            }),
        };
        match message {
            Report::Open(origins) if origins.len() > MAX_DESCRIPTORS => return Err(out_of_turn()),
            Report::Open(origins) => {
                let opened: Result<Vec<_>, _> = origins.iter().map(|it| reads.open(it)).collect();
                let files: Vec<_> = opened.iter().flatten().map(|it| it.file.as_fd()).collect();
                let reply =
                    opened.as_ref().map(|all| all.iter().map(OpenReply::of).collect::<Vec<_>>());
                channel.send(&reply, &[], &files, until).map_err(faulted)?;
            }
            Report::Query(query) => {
                channel.send(&reads.query(&query), &[], &[], until).map_err(faulted)?
            }
            Report::Note(note) => reads.note(note.into_owned()),
            Report::Warnings(warnings) => reads.execution.warnings = warnings,
            Report::Output => return Ok(Outcome::Completed { output: value()? }),
            Report::Handoff { reason } => {
                return Ok(Outcome::NeedsAgent {
                    reason: abridge(&reason, MAX_TEXT_CHARS),
                    context: value()?,
                });
            }
            Report::Failed(failure) => return Err(bounded(failure)),
            Report::Ready { .. } | Report::Compiled(_) | Report::Uses(_) | Report::Probed(_) => {
                return Err(out_of_turn());
            }
        }
    }
}

fn bounded(failure: Failure) -> Failure {
    let hint = failure.hint.map(|hint| abridge(&hint, MAX_TEXT_CHARS));
    Failure { code: failure.code, message: abridge(&failure.message, MAX_TEXT_CHARS), hint }
}

fn out_of_turn() -> Failure {
    Failure::new(FailureCode::Crashed, "The worker sent a message out of turn.")
}

/// What it means for the call that its worker stopped answering.
fn explain(fault: Fault, limits: Limits, deadline: &Deadline<'_>) -> Failure {
    match fault {
        Fault::Late => deadline.failure(),
        Fault::TooLarge => {
            Failure::new(FailureCode::OutputTooLarge, format!("The output is larger than {} KB.", limits.output_kb))
                .with_hint("Return a summary, or raise `limits.output_kb`.")
        }
        // Rust's runtime and Boa's strings each have their own words for a failed allocation.
        Fault::Gone(words) if words.contains("alloc") || words.contains("capacity overflow") => {
            Failure::new(FailureCode::Memory, format!("The routine needed more than {} MB of memory.", limits.memory_mb))
                .with_hint("Stream with `lines()` or `Rows` instead of keeping everything, or raise `limits.memory_mb`.")
        }
        Fault::Gone(words) if words.is_empty() => {
            Failure::new(FailureCode::Crashed, "The worker died without a word.")
                .with_hint("Source or data that is nested very deeply overflows its stack.")
        }
        Fault::Gone(words) => {
            Failure::new(FailureCode::Crashed, format!("The worker crashed: {}", abridge(words.trim(), 500)))
        }
    }
}
