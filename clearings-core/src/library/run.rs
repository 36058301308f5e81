//! Running a saved routine, or trying unsaved source, on the real machine.

use std::collections::HashMap;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::Value;

use super::Library;
use super::evaluate::{Checker, check_source_size};
use super::resolve::Found;
use crate::{
    Actor, Cancel, Capability, Code, Contract, Digest, Error, Grants, Limits, LiveWorld, Piped,
    Program, Project, Purpose, RunDetail, RunRecord, RunResult, Subject, Terms, World,
};

/// How many versions a long-lived host keeps ready.
const MAX_RUNNABLES: usize = 256;

/// A request to run something.
#[derive(Debug, Default)]
pub struct Call {
    /// The input.
    pub input: Value,
    /// Why. Unsaved source always runs as a test.
    pub purpose: Purpose,
    /// Who asks.
    pub actor: Actor,
    /// What `piped()` reads.
    pub piped: Option<Piped>,
    /// What the caller's own client forbids it to read.
    pub denied: crate::DenyList,
    /// Stops the call early.
    pub cancel: Cancel,
}

impl Call {
    /// A person's call for real work.
    pub fn new(input: Value) -> Self {
        Self { input, ..Self::default() }
    }
}

/// A version with everything that a call needs compiled.
#[derive(Debug)]
pub(crate) struct Runnable {
    checker: Checker,
    program: Program,
}

/// A call whose code and terms are settled.
struct Prepared<'a> {
    subject: Option<Subject>,
    checker: &'a Checker,
    code: Code<'a>,
    grants: &'a Grants,
    started: Duration,
}

impl Library {
    /// Runs a routine's active version under the calling project's grants.
    ///
    /// A call that fails is a result; an error means that nothing ran.
    pub fn run(&self, project: &Project, name: &str, call: Call) -> Result<RunResult, Error> {
        self.run_with(project, name, (call.purpose, call.actor), |_| Ok(call))
    }

    /// Like [`Library::run`], for a caller that needs the terms to make its call, as the command line
    /// does to type its arguments. `make_call` is not reached if the routine is unknown or paused.
    pub fn run_with(
        &self,
        project: &Project,
        name: &str,
        (purpose, actor): (Purpose, Actor),
        make_call: impl FnOnce(&Terms) -> Result<Call, Error>,
    ) -> Result<RunResult, Error> {
        let began = self.clock.uptime();
        let (found, grants) = self.find(project, name)?;
        if found.is_paused() && (purpose, actor) != (Purpose::Test, Actor::Person) {
            let owner = found.other_owner().filter(|_| found.routine.paused_by_owner);
            return Err(Error::Paused { name: found.name().clone(), owner });
        }
        let runnable = self.runnable(&found)?;
        // The caller's own time, such as a wrapped command's, is no part of the run.
        let loading = self.clock.uptime() - began;
        let call = Call { purpose, actor, ..make_call(&runnable.checker.terms)? };
        let routine = found.routine;
        let subject = Subject {
            id: routine.id,
            name: routine.head.name,
            version: routine.head.version,
            contract: routine.contract,
        };
        let prepared = Prepared {
            subject: Some(subject),
            checker: &runnable.checker,
            code: Code::Program(&runnable.program),
            grants: &grants,
            started: self.clock.uptime() - loading,
        };
        Ok(self.call(project, prepared, &call))
    }

    /// Runs unsaved source as a test, with the project's grants. Nothing joins the library.
    pub fn try_source(
        &self,
        project: &Project,
        source: &str,
        limits: Limits,
        call: Call,
    ) -> Result<RunResult, Error> {
        let started = self.clock.uptime();
        check_source_size(source)?;
        let grants = self.grants(project)?;
        let endpoints = grants.http.keys().filter(|_| call.actor == Actor::Person);
        let capabilities = [Capability::Files, Capability::Git, Capability::Piped].into_iter();
        let capabilities = capabilities.chain(endpoints.cloned().map(Capability::Http)).collect();
        let checker =
            Checker::new(Terms { input: true.into(), output: true.into(), capabilities, limits })?;
        let prepared = Prepared {
            subject: None,
            checker: &checker,
            code: Code::Source(source),
            grants: &grants,
            started,
        };
        Ok(self.call(project, prepared, &Call { purpose: Purpose::Test, ..call }))
    }

    fn call(&self, project: &Project, prepared: Prepared<'_>, call: &Call) -> RunResult {
        let Prepared { subject, checker, code, grants, started } = prepared;
        let (at, purpose) = (self.clock.now(), call.purpose);
        let capture = purpose == Purpose::Test;
        let world = World::Live(LiveWorld {
            root: &project.root,
            grants,
            denied: &call.denied,
            piped: call.piped.as_ref(),
            capture,
        });
        let mut execution = self.execute(checker, code, &call.input, (world, at), &call.cancel);
        execution.receipt.root = project.root.display().to_string();
        let elapsed_ms = ((self.clock.uptime() - started).as_secs_f64() * 1e6).round() / 1e3;
        let mut result = RunResult {
            outcome: execution.outcome,
            run: self.clock.new_id(),
            routine: subject.as_ref().map(|subject| subject.name.clone()),
            version: subject.as_ref().map(|subject| subject.version),
            purpose,
            elapsed_ms,
            receipt: execution.receipt,
            console: execution.console,
            recorded: true,
            warnings: execution.warnings,
            capture: execution.capture,
        };

        let mut redactor = self.redactor.clone();
        execution.secrets.iter().for_each(|secret| redactor.learn(secret));
        let source = match code {
            Code::Source(source) => Some(source),
            Code::Program(_) => None,
        };
        let detail =
            RunDetail::redacted(&call.input, &result, source, execution.read_secret, redactor);
        // The caller learns of the capture that history has, which is the one it can use later.
        result.capture.clone_from(&detail.capture);
        let record =
            RunRecord { run: result.run.clone(), at, subject, purpose, elapsed_ms, detail };
        if let Err(error) = self.store.record(&project.id, &record) {
            result.recorded = false;
            result.warnings.push(format!("This call was not recorded. {error}"));
        }
        result
    }

    fn runnables(&self) -> MutexGuard<'_, HashMap<Digest, Arc<Runnable>>> {
        self.runnables.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn runnable(&self, found: &Found) -> Result<Arc<Runnable>, Error> {
        if let Some(runnable) = self.runnables().get(found.digest()) {
            return Ok(runnable.clone());
        }
        let version = self.version_of(found)?;
        let program = match version.build {
            Some(build) if build.revision == self.executor.revision() => build.program,
            _ => self.rebuild(found, &version.terms, &version.source)?,
        };
        let runnable = Arc::new(Runnable { checker: Checker::new(version.terms)?, program });
        let mut runnables = self.runnables();
        if runnables.len() >= MAX_RUNNABLES {
            runnables.clear();
        }
        runnables.insert(version.digest, runnable.clone());
        Ok(runnable)
    }

    /// Compiles a version for this engine, and has it pass its examples again before it is used.
    fn rebuild(&self, found: &Found, terms: &Terms, source: &str) -> Result<Program, Error> {
        let contract = Contract { terms: terms.clone(), examples: self.examples_of(found)? };
        let (evidence, build) = self.evaluate(&contract, source)?;
        let Some(build) = build else {
            // A failure's text may quote fixtures, which stay with their owner.
            let cause = match found.other_owner() {
                Some(owner) => format!("its owner, {owner}, must mend it."),
                None => evidence.first_failure().unwrap_or_default(),
            };
            return Err(Error::NeedsRepair { name: found.name().clone(), cause });
        };
        // A store that cannot keep the build only costs the next process the same check.
        let _ = self.store.keep_build(found.digest(), &build);
        Ok(build.program)
    }
}
