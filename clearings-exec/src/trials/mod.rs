//! Trials of an experiment, run with the user's own coding client.

mod claude;
mod codex;
mod site;

use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;
use std::{env, fs, io, thread};

use clearings_core::compare::{Assignment, Attempt, Conditions, Ending, Lab, Setup};
use clearings_core::usage::{Client, Ledger};
use clearings_core::{Cancel, Error, Project};

use self::site::Site;
use crate::deadline::Deadline;
use crate::launch::{self, Finished};

/// How long anything but the agent's own work may take.
const CHORE_MS: u32 = 120_000;

/// Reads the transcripts in or under some paths, with their steps.
type ReadTranscripts = fn(Client, Vec<PathBuf>, &Project) -> Vec<Ledger>;

/// The real [`Lab`].
#[derive(Clone, Debug)]
pub struct ClientLab {
    clearings: PathBuf,
    client_home: PathBuf,
    read: ReadTranscripts,
}

/// One client's way through a trial.
trait Driver {
    /// Adds what makes `command` ask a prompt, which is the conversation's `first` or a later one.
    fn ask(&self, command: &mut Command, first: bool);

    /// The agent's last message, or the client's error.
    fn answer(&self, finished: &Finished) -> Result<String, String>;

    /// The conversation's transcripts, or folders of them.
    fn transcripts(&self) -> Vec<PathBuf>;
}

impl ClientLab {
    /// A lab that installs the program `clearings`, for a client whose login is in `client_home`.
    pub fn new(clearings: PathBuf, client_home: PathBuf, read: ReadTranscripts) -> Self {
        Self { clearings, client_home, read }
    }

    fn run(&self, setup: &Setup, trial: &Assignment<'_>, cancel: &Cancel) -> io::Result<Attempt> {
        let site = Site::new(trial, &self.clearings, cancel)?;
        let install =
            || if site.has_clearings() { site.install(setup.client.command()) } else { Ok(()) };
        let driver: Box<dyn Driver> = match setup.client {
            Client::Claude => {
                install()?;
                Box::new(claude::Claude::new(&site, setup, &self.client_home)?)
            }
            Client::Codex => {
                let driver = codex::Codex::new(&site, setup, &self.client_home)?;
                install()?;
                Box::new(driver)
            }
        };
        let (prompt, load) = (trial.workload.prompt(trial.case), load_average());
        let (mut answers, mut ending, mut wall_ms) = (Vec::new(), Ending::Answered, 0.0);
        for round in &trial.case.rounds {
            site.begin(round, answers.is_empty())?;
            let mut command = site.command(&program(setup.client)?);
            driver.ask(&mut command, answers.is_empty());
            let (started, limit_ms) = (Instant::now(), setup.timeout_s.saturating_mul(1000));
            let finished = launch::run(&mut command, &prompt, Deadline::after(limit_ms, cancel))?;
            wall_ms += started.elapsed().as_secs_f64() * 1000.0;
            match finished.map(|finished| driver.answer(&finished)) {
                Some(Ok(answer)) => answers.push(answer),
                Some(Err(cause)) => ending = Ending::Failed(cause),
                None => ending = Ending::TimedOut,
            }
            if ending != Ending::Answered {
                break;
            }
        }
        let project =
            Project { id: site.project.display().to_string(), root: site.project.clone() };
        let ledgers = (self.read)(setup.client, driver.transcripts(), &project);
        let ran_routine = site.has_clearings() && site.ran_routine()?;
        Ok(Attempt { answers, ending, wall_ms, load, ledgers, ran_routine })
    }
}

impl Lab for ClientLab {
    fn conditions(&self, setup: &Setup) -> Result<Conditions, Error> {
        let version =
            || chore(Command::new(program(setup.client)?).arg("--version"), &Cancel::default());
        let processors = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let processor =
            processors.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        Ok(Conditions {
            client_version: version()
                .map_err(|error| Error::bad_request(error.to_string()))?
                .trim()
                .to_owned(),
            clearings_version: env!("CARGO_PKG_VERSION").to_owned(),
            system: format!("{} {}", env::consts::OS, env::consts::ARCH),
            processor: processor.map(|(_, name)| name.to_owned()),
            cores: thread::available_parallelism().map_or(1, usize::from),
            permissions: match setup.client {
                Client::Claude => claude::PERMISSIONS,
                Client::Codex => codex::PERMISSIONS,
            }
            .to_owned(),
        })
    }

    fn attempt(
        &self,
        setup: &Setup,
        trial: &Assignment<'_>,
        cancel: &Cancel,
    ) -> Result<Attempt, Error> {
        self.run(setup, trial, cancel).map_err(|error| {
            let (workload, case) = (&trial.workload.name, trial.name);
            Error::bad_request(format!(
                "Case `{case}` of `{workload}` could not be set up: {error}"
            ))
        })
    }
}

fn program(client: Client) -> io::Result<PathBuf> {
    let name = client.command();
    launch::locate(name).ok_or_else(|| io::Error::other(format!("`{name}` is not on the PATH.")))
}

/// What a command that must succeed prints.
fn chore(command: &mut Command, cancel: &Cancel) -> io::Result<String> {
    let fault = match launch::run(command, "", Deadline::after(CHORE_MS, cancel))? {
        Some(finished) if finished.succeeded => return Ok(finished.stdout),
        Some(finished) => format!("{} {}", finished.last_words(), finished.stdout.trim()),
        None => "It did not end.".to_owned(),
    };
    Err(io::Error::other(format!("{} failed. {fault}", command.get_program().display())))
}

fn load_average() -> Option<f64> {
    fs::read_to_string("/proc/loadavg").ok()?.split(' ').next()?.parse().ok()
}
