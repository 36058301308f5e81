//! What becomes of stored routines when the engine's revision changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use clearings_core::{
    Call, Error, Execution, Executor, Failure, Isolation, Job, Library, Program, Redactor,
};
use clearings_exec::{SystemClock, Workers};
use clearings_store::SqliteStore;
use clearings_tests::binary;
use serde_json::json;

use crate::host::{Host, output};

/// The real workers as a later release has them, in which `Math.ceil` has come to round down.
struct Later {
    workers: Workers,
    compiled: Arc<AtomicUsize>,
}

impl Executor for Later {
    fn revision(&self) -> u32 {
        self.workers.revision() + 1
    }

    fn compile(&self, source: &str) -> Result<Program, Failure> {
        self.compiled.fetch_add(1, Ordering::Relaxed);
        self.workers.compile(&source.replace("Math.ceil", "Math.floor"))
    }

    fn isolation(&self) -> Result<Isolation, Failure> {
        self.workers.isolation()
    }

    fn run(&self, job: &Job<'_>) -> Execution {
        self.workers.run(job)
    }
}

/// The host's library as the later release opens it, and a count of what that compiles.
fn upgrade(host: &Host) -> (Library, Arc<AtomicUsize>) {
    let (state, compiled) = (&host.sandbox.state, Arc::default());
    let later =
        Later { workers: Workers::from_program(binary(), state), compiled: Arc::clone(&compiled) };
    let store = SqliteStore::new(state);
    (Library::new(store, later, SystemClock::default(), Redactor::default()), compiled)
}

#[test]
fn a_routine_that_still_passes_is_compiled_again_once() {
    let host = Host::new();
    host.save("round", "export default (n) => Math.ceil(n);");
    assert_eq!(output(host.run("round", json!(1.5))), json!(2));
    for compilations in [1, 0] {
        let (library, compiled) = upgrade(&host);
        let result = library.run(&host.project, "round", Call::new(json!(1.5))).unwrap();
        assert_eq!((result.version, output(result)), (Some(1), json!(1)));
        assert_eq!(compiled.load(Ordering::Relaxed), compilations);
    }
}

#[test]
fn a_routine_that_no_longer_passes_says_so_and_can_be_mended() {
    let host = Host::new();
    host.save("round", "export default (n) => Math.ceil(n - 0.5);");
    let (library, _) = upgrade(&host);
    let run = || library.run(&host.project, "round", Call::new(json!(2)));
    let Err(Error::NeedsRepair { cause, .. }) = run() else { panic!("it ran unchecked") };
    assert!(cause.contains("zero"), "{cause}");

    let mended = host.draft("round", "export default (n) => Math.round(n);");
    assert!(library.save(&host.project, mended.into()).unwrap().evidence.ok);
    assert_eq!(output(run().unwrap()), json!(2));
}
