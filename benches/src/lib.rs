//! What the benchmarks of the Rust library share.

use anyhow::{Result, ensure};
use clearings_core::{Call, Draft, Library, Project, Redactor, RoutineFiles};
use clearings_exec::{SystemClock, Workers};
use clearings_store::{SqliteStore, open_project};
use serde_json::{Value, json};
use tempfile::TempDir;

/// A real library in temporary folders, with validation, isolation and recording all on.
#[derive(Debug)]
pub struct Rig {
    /// The library, which holds the routine `add`.
    pub library: Library,
    /// The project that owns it.
    pub project: Project,
    _folders: [TempDir; 2],
}

impl Rig {
    /// Workers come from `CLEARINGS_BINARY`, or else from this workspace's release build.
    pub fn new() -> Result<Self> {
        let built = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/release/clearings");
        let program = std::env::var_os("CLEARINGS_BINARY").unwrap_or_else(|| built.into());
        let (home, work) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let workers = Workers::from_program(std::path::absolute(program)?, home.path());
        let store = SqliteStore::new(home.path());
        let library = Library::new(store, workers, SystemClock::default(), Redactor::default());
        let project = open_project(work.path())?;
        let saved = library.save(&project, add()?.into())?;
        ensure!(saved.evidence.ok, "{:?}", saved.evidence.first_failure());
        Ok(Self { library, project, _folders: [home, work] })
    }

    /// Calls `add`, which must complete and be recorded.
    pub fn call(&self, input: Value) -> Result<()> {
        let result = self.library.run(&self.project, "add", Call::new(input))?;
        ensure!(result.recorded && result.outcome.status() == "completed", "{result:?}");
        Ok(())
    }
}

/// The trivial routine, which the side-by-side comparison also runs from the command line.
pub fn add() -> Result<Draft> {
    let files = [
        ("contract.json", include_str!("../side-by-side/invocation/add/contract.json")),
        ("routine.ts", include_str!("../side-by-side/invocation/add/routine.ts")),
        ("examples/small.json", include_str!("../side-by-side/invocation/add/examples/small.json")),
    ];
    let files: RoutineFiles = files.map(|(path, text)| (path.to_owned(), text.to_owned())).into();
    Ok(Draft::from_files(&files)?)
}

/// The input of a trivial call.
pub fn small_input() -> Value {
    json!({"a": 2, "b": 3})
}
