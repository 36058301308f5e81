//! A library in a sandbox.

use clearings_core::{Call, Draft, Library, Outcome, Project, Redactor, RunResult};
use clearings_exec::{SystemClock, Workers};
use clearings_store::{SqliteStore, open_project};
use clearings_tests::{Sandbox, binary, example};
use serde_json::{Value, json};

pub(crate) struct Host {
    pub(crate) library: Library,
    pub(crate) project: Project,
    pub(crate) sandbox: Sandbox,
}

impl Host {
    pub(crate) fn new() -> Self {
        Self::with_store(|store| store)
    }

    pub(crate) fn with_store(adjust: impl FnOnce(SqliteStore) -> SqliteStore) -> Self {
        let sandbox = Sandbox::default();
        let store = adjust(SqliteStore::new(&sandbox.state));
        let workers = Workers::from_program(binary(), &sandbox.state);
        let library = Library::new(store, workers, SystemClock::default(), Redactor::default());
        Self { library, project: open_project(&sandbox.project).unwrap(), sandbox }
    }

    /// A routine whose one example expects 0 for the input 0.
    pub(crate) fn draft(&self, name: &str, source: &str) -> Draft {
        let examples = json!({"zero": example(&json!(0), &json!(0))});
        let folder = self.sandbox.routine(name, &json!({}), source, &examples);
        clearings_store::folder::read(folder.as_ref()).unwrap()
    }

    pub(crate) fn save(&self, name: &str, source: &str) {
        let saved = self.library.save(&self.project, self.draft(name, source).into()).unwrap();
        assert!(saved.evidence.ok, "{saved:?}");
    }

    pub(crate) fn run(&self, name: &str, input: Value) -> RunResult {
        self.library.run(&self.project, name, Call::new(input)).unwrap()
    }

    pub(crate) fn reuse_count(&self, name: &str) -> u64 {
        self.library.show(&self.project, name).unwrap().counts.reuse
    }
}

pub(crate) const ECHO: &str = "export default (input) => input;";

#[track_caller]
pub(crate) fn output(result: RunResult) -> Value {
    match result.outcome {
        Outcome::Completed { output } => output,
        other => panic!("{other:?}"),
    }
}
