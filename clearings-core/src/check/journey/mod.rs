//! `check journey`: written steps through a page on this machine, in a real browser.

mod browser;
mod steps;
mod walk;

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::json;
use url::Url;

pub use self::browser::{Browser, Incident, Page, PageFault, View};
pub use self::steps::{Control, Journey, Target, Viewport};
use self::steps::{Entry, Step};
use self::walk::Walk;
use super::Report;
use super::report::counted;
use crate::authoring::{Progress, Watch};
use crate::endpoint::is_loopback;
use crate::{Clock, Error};

const MAX_SECONDS: u64 = 600;

/// What journeys run with.
pub struct JourneyOptions<'a> {
    /// The page that a journey starts from, and that its `start` is relative to.
    pub url: Option<&'a str>,
    /// How long each may take: at most ten minutes.
    pub seconds: u64,
    /// Whether the page of a failed journey that has no secret is pictured, as `failure-N`.
    pub picture_failures: bool,
    /// The value of an environment variable.
    pub variable: &'a dyn Fn(&str) -> Option<String>,
}

impl JourneyOptions<'_> {
    /// The seconds that a journey gets unless told otherwise.
    pub const USUAL_SECONDS: u64 = 120;
}

impl std::fmt::Debug for JourneyOptions<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("JourneyOptions").field("seconds", &self.seconds).finish_non_exhaustive()
    }
}

/// PNG files by their names, without the extension.
pub type Screenshots = BTreeMap<String, Vec<u8>>;

/// Runs each journey up to its first failed step. All are checked before a browser starts.
pub fn run_journeys(
    browser: &dyn Browser,
    clock: &dyn Clock,
    journeys: &[Journey],
    options: &JourneyOptions<'_>,
    watch: &Watch<'_>,
) -> Result<(Report, Screenshots), Error> {
    if !(1..=MAX_SECONDS).contains(&options.seconds) {
        return Err(Error::bad_request(format!("The timeout must be from 1 to {MAX_SECONDS} s.")));
    }
    let time = Duration::from_secs(options.seconds);
    let prepare =
        |journey| Ok((journey, start_of(journey, options.url)?, secrets_of(journey, options)?));
    let prepared: Vec<_> = journeys.iter().map(prepare).collect::<Result<_, Error>>()?;
    refuse_repeated_screenshots(journeys)?;
    let (mut findings, mut results, mut screenshots) = (Vec::new(), Vec::new(), Screenshots::new());
    for (number, (journey, start, secrets)) in (1..).zip(prepared) {
        (watch.progress)(Progress { message: format!("Taking `{}`", journey.name), requests: 0 });
        let page = browser.open(&start, journey.viewport, time).map_err(Error::bad_request)?;
        let mut walk = Walk::new(page, clock, &watch.cancel, &start, secrets);
        let ok = walk.run(journey);
        watch.check()?;
        if !ok && options.picture_failures {
            screenshots.extend(walk.last_look().map(|png| (format!("failure-{number}"), png)));
        }
        let origin = start.origin().ascii_serialization();
        results
            .push(json!({"name": journey.name, "ok": ok, "origin": origin, "steps": walk.steps}));
        findings.extend(walk.findings.into_iter().map(|it| it.with("journey", &journey.name)));
        screenshots.extend(walk.screenshots);
    }
    let passed = results.iter().filter(|result| result["ok"] == true).count();
    let summary = format!("{passed} of {} reached the end.", counted(results.len(), "journey"));
    Ok((Report::new("journey", summary, findings).with("journeys", results), screenshots))
}

/// No message repeats a URL, whose fragment or query may be a token.
fn start_of(journey: &Journey, base: Option<&str>) -> Result<Url, Error> {
    let refuse = |fault: &str| Error::bad_request(format!("Journey `{}` {fault}.", journey.name));
    let Some(base) = base.or(journey.start.as_deref()).and_then(|url| Url::parse(url).ok()) else {
        let message = format!("Journey `{}` has no page to start from.", journey.name);
        return Err(Error::with_hint(message, "Give one, such as `--url http://127.0.0.1:3000`."));
    };
    if !is_loopback(&base) || !matches!(base.scheme(), "http" | "https") {
        return Err(refuse("must start from an http or https page on a loopback address"));
    }
    let within = |path: &str| {
        let url = base
            .join(path)
            .ok()
            .filter(|url| url.origin() == base.origin() && url.scheme() == base.scheme());
        url.ok_or_else(|| refuse("visits a page outside the origin that it starts from"))
    };
    for step in &journey.steps {
        if let Step::Visit(path) = step {
            within(path)?;
        }
    }
    journey.start.as_deref().map_or(Ok(base.clone()), within)
}

/// The values of the variables that a journey enters, by name.
fn secrets_of(
    journey: &Journey,
    options: &JourneyOptions<'_>,
) -> Result<BTreeMap<String, String>, Error> {
    let names = journey.steps.iter().filter_map(|step| match step {
        Step::Input { value: Entry::Secret(name), .. } => Some(name),
        _ => None,
    });
    let read = |name: &String| match (options.variable)(name).filter(|value| !value.is_empty()) {
        Some(value) => Ok((name.clone(), value)),
        None => Err(Error::bad_request(format!(
            "Journey `{}` needs the variable {name}, which is not set.",
            journey.name
        ))),
    };
    names.map(read).collect()
}

fn refuse_repeated_screenshots(journeys: &[Journey]) -> Result<(), Error> {
    let mut seen = std::collections::BTreeSet::new();
    for step in journeys.iter().flat_map(|journey| &journey.steps) {
        if let Step::Screenshot(name) = step
            && !seen.insert(name)
        {
            return Err(Error::bad_request(format!("Two screenshots are named `{name}`.")));
        }
    }
    Ok(())
}
