//! Saves a routine and runs it from Rust: `cargo run --example embed`.

use clearings_core::{Call, Library, Redactor};
use clearings_exec::{SystemClock, Workers};
use clearings_store::{SqliteStore, folder, open_project};

#[expect(clippy::print_stdout, reason = "an example shows its result")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Workers are forked from a second copy of this program, which never gets past this line.
    clearings_exec::worker_main();

    // `clearings_store::default_home()` gives the library that the command line uses.
    let (home, work) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let (store, workers) = (SqliteStore::new(home.path()), Workers::new(home.path()));
    let library = Library::new(store, workers, SystemClock::default(), Redactor::default());
    let project = open_project(work.path())?;

    let draft = folder::read(concat!(env!("CARGO_MANIFEST_DIR"), "/demo").as_ref())?;
    let saved = library.save(&project, draft.into())?;
    assert!(saved.evidence.ok, "{:?}", saved.evidence.first_failure());

    std::fs::write(work.path().join("app.log"), "t1 ERROR disk\nt2 ERROR net\n")?;
    let call = Call::new(serde_json::json!({"path": "app.log"}));
    let result = library.run(&project, "error-count", call)?;
    assert_eq!(result.outcome.status(), "completed");
    println!("{}", serde_json::to_string_pretty(&result)?);
    Ok(())
}
