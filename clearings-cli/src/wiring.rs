//! The one place that puts real adapters behind core's ports.

use std::path::PathBuf;

use clearings_core::compare::{Journal, Lab};
use clearings_core::usage::{Client, Detail, Transcripts};
use clearings_core::{Clock, DenyList, Error, Library, Project, Redactor, check};
use clearings_exec::{ClientLab, Connections, SystemClock, Workers};
use clearings_store::{JournalFile, SqliteStore, TranscriptFiles, UserTranscripts};

/// How much a process will ask of its library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Workload {
    /// One run, at once. Its worker gets ready while the store opens.
    OneCall,
    /// Any number of runs, or none. A fork server is started for the first.
    Any,
}

/// Never returns in a process that was started to supply workers.
pub(crate) fn serve_if_worker() {
    clearings_exec::worker_main();
}

/// A program on the PATH, as the adapters would find it.
pub(crate) fn locate(program: &str) -> Option<PathBuf> {
    clearings_exec::locate(program)
}

/// The folder that holds the state.
pub(crate) fn home() -> Result<PathBuf, Error> {
    clearings_store::default_home()
}

/// The user's library. Nothing is opened before its first use.
pub(crate) fn library(workload: Workload) -> Result<Library, Error> {
    let home = home()?;
    let workers = match workload {
        Workload::OneCall => Workers::new(&home).with_first_worker_forked(),
        Workload::Any => Workers::new(&home),
    };
    let variables = std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)));
    let redactor = Redactor::for_environment(variables);
    Ok(Library::new(SqliteStore::new(home), workers, SystemClock::default(), redactor)
        .with_connector(Connections)
        .with_transcripts(UserTranscripts))
}

/// What `check parity` needs to know beyond the library.
pub(crate) fn installation(region: Option<String>) -> check::Installation {
    let set = std::env::vars_os().filter(|(_, value)| !value.is_empty());
    let variables = set.filter_map(|(name, _)| name.into_string().ok()).collect();
    check::Installation { migrations: SqliteStore::migrations(), region, variables }
}

/// Where `check schema` reads schemas and rehearses.
pub(crate) fn scratches() -> impl check::Scratches {
    clearings_store::SqliteScratches
}

/// What `check journey` runs in, and is timed by.
pub(crate) fn browser(
    program: Option<PathBuf>,
    unsandboxed: bool,
) -> (impl check::Browser, impl Clock) {
    (clearings_exec::Chromium { program, unsandboxed }, SystemClock::default())
}

/// What runs trials with the user's own `client`.
pub(crate) fn lab(client: Client) -> anyhow::Result<impl Lab> {
    let home = clearings_store::client_home(client)
        .ok_or_else(|| Error::bad_request("There is no home folder."))?;
    Ok(ClientLab::new(std::env::current_exe()?, home, |client, paths, project| {
        TranscriptFiles::under(client, paths).read(project, Detail::Steps).ledgers
    }))
}

/// What keeps an experiment's trials in `file`.
pub(crate) fn journal(file: PathBuf) -> impl Journal {
    JournalFile(file)
}

/// What stands around the workbench.
#[derive(Debug)]
pub(crate) struct ThisMachine;

impl clearings_web::Surroundings for ThisMachine {
    fn denied_to_agents(&self, project: &Project) -> Result<DenyList, Error> {
        clearings_store::clients::denied_reads(project, &project.root)
    }

    fn installation(&self) -> check::Installation {
        installation(None)
    }

    fn scratches(&self) -> Box<dyn check::Scratches> {
        Box::new(scratches())
    }

    fn browser(&self) -> (Box<dyn check::Browser>, Box<dyn Clock>) {
        let (browser, clock) = browser(None, false);
        (Box::new(browser), Box::new(clock))
    }
}
