//! The conformance kit: whether a connection, and the connector behind it, keep the port's promises.

mod effects;
mod probes;

use serde::Serialize;

use super::Watch;
use super::job::Job;
use crate::check::{Finding, Report};
use crate::json::abridge;
use crate::{Error, Library, Origin, Project};

/// The checks that make paid requests, and those that also change a project.
const SPENDING: [&str; 5] = ["reply", "usage", "repeat", "deadline", "cancellation"];
const CHANGING: [&str; 3] = ["activate", "undo", "remove"];

/// How far a provider check may go.
#[derive(Clone, Debug, Default)]
pub struct ProviderCheck {
    /// Whether to make requests that may cost money.
    pub spend: bool,
    /// A project with no routines, in which one may be activated, undone and removed.
    pub disposable: Option<Project>,
}

/// How one check came out, and why.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "status", content = "message", rename_all = "lowercase")]
enum Verdict {
    Passed(String),
    Failed(String),
    Skipped(String),
}

impl Verdict {
    fn skipped(why: &str) -> Self {
        Self::Skipped(why.to_owned())
    }
}

impl From<Result<&str, String>> for Verdict {
    fn from(result: Result<&str, String>) -> Self {
        result.map_or_else(Self::Failed, |message| Self::Passed(message.to_owned()))
    }
}

#[derive(Serialize)]
struct Checked {
    name: &'static str,
    #[serde(flatten)]
    verdict: Verdict,
}

impl Library {
    /// Tests the chosen connection through this library's connector, which may be an embedder's.
    /// Its requests count against the allowance. The report lists each check under `checks`.
    pub fn check_provider(
        &self,
        project: &Project,
        options: &ProviderCheck,
        watch: &Watch<'_>,
    ) -> Result<Report, Error> {
        options.disposable.iter().try_for_each(|it| self.require_disposable(it, options.spend))?;
        let mut job = Job::start(self, project, &self.clock.new_id(), watch)?;
        let mut verdicts = vec![("credential-free", probes::credential_free(&mut job)?)];
        let mut staged = None;
        if options.spend {
            let (reply, usage) = probes::reply_and_usage(&mut job)?;
            let repeat = effects::repeat(&job, options.disposable.as_ref(), &mut staged)?;
            let [deadline, cancellation] =
                [probes::deadline(&mut job)?, probes::cancellation(&mut job)?];
            verdicts.extend(SPENDING.into_iter().zip([
                reply,
                usage,
                repeat,
                deadline,
                cancellation,
            ]));
        } else {
            verdicts.extend(SPENDING.map(|name| (name, Verdict::skipped("It needs `--spend`."))));
        }
        let changes = match &options.disposable {
            Some(project) => effects::lifecycle(self, project, staged),
            None => {
                CHANGING.map(|_| Verdict::skipped("It needs `--spend` and `--disposable DIR`."))
            }
        };
        verdicts.extend(CHANGING.into_iter().zip(changes));
        Ok(report(&job, verdicts))
    }

    fn require_disposable(&self, project: &Project, spend: bool) -> Result<(), Error> {
        if !spend {
            return Err(Error::bad_request(
                "The checks in a disposable project need `--spend` too.",
            ));
        }
        if self.visible(project)?.iter().any(|found| found.origin == Origin::Own) {
            let message =
                format!("{} has routines, so it is not disposable.", project.root.display());
            return Err(Error::with_hint(message, "Name an empty folder."));
        }
        Ok(())
    }
}

fn report(job: &Job<'_>, verdicts: Vec<(&'static str, Verdict)>) -> Report {
    let (mut checks, mut findings, mut counts) = (Vec::new(), Vec::new(), [0; 3]);
    for (name, mut verdict) in verdicts {
        let (index, status, message) = match &mut verdict {
            Verdict::Passed(message) => (0, "passed", message),
            Verdict::Failed(message) => (1, "failed", message),
            Verdict::Skipped(message) => (2, "skipped", message),
        };
        *message = abridge(&job.scrub(message), 500);
        counts[index] += 1;
        let finding = if status == "failed" { Finding::error } else { Finding::info };
        findings
            .push(finding(name, format!("`{name}` {status}. {message}")).with("status", status));
        checks.push(Checked { name, verdict });
    }
    let ([passed, failed, skipped], label) = (counts, job.line.connection.label());
    let summary = format!("{label}: {passed} passed, {failed} failed, {skipped} skipped.");
    Report::new("provider", summary, findings).with("checks", checks)
}
