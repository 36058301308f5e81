//! One journey under way.

use std::collections::BTreeMap;
use std::time::Duration;

use serde_json::{Value, json};
use url::{Position, Url};

use super::Screenshots;
use super::browser::{Incident, Page, PageFault, View};
use super::steps::{Control, Entry, Expectation, Journey, Step};
use crate::check::Finding;
use crate::json::{abridge, to_value};
use crate::{Cancel, Clock};

/// How long a page has to come right: for `expect`, for a control to be usable, and for `wait`.
const EXPECT_MS: u64 = 1000;
const CONTROL_MS: u64 = 5000;
const WAIT_MS: u64 = 10_000;
/// A value in the first URL that is this long is taken for a token.
const TOKEN_CHARS: usize = 16;

pub(super) struct Walk<'a> {
    page: Box<dyn Page>,
    clock: &'a dyn Clock,
    cancel: &'a Cancel,
    start: &'a Url,
    secrets: BTreeMap<String, String>,
    pub(super) steps: Vec<Value>,
    pub(super) findings: Vec<Finding>,
    pub(super) screenshots: Screenshots,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        page: Box<dyn Page>,
        clock: &'a dyn Clock,
        cancel: &'a Cancel,
        start: &'a Url,
        secrets: BTreeMap<String, String>,
    ) -> Self {
        let (steps, findings, screenshots) = Default::default();
        Self { page, clock, cancel, start, secrets, steps, findings, screenshots }
    }

    /// Whether every step passed.
    pub(super) fn run(&mut self, journey: &Journey) -> bool {
        let opened = self.page.visit(self.start);
        let mut failure =
            self.settle(opened).err().map(|fault| (0, "its first page".to_owned(), fault));
        for (index, step) in (1..).zip(&journey.steps) {
            let mut result = json!({"index": index, "kind": step.kind(), "status": "skipped"});
            if failure.is_none() {
                let began = self.clock.uptime();
                let taken = self.take(step, &mut result);
                let place = format!("step {index} ({})", step.kind());
                failure = self.settle(taken).err().map(|fault| (index, place, fault));
                result["status"] = if failure.is_none() { "passed" } else { "failed" }.into();
                result["duration_ms"] = json!((self.clock.uptime() - began).as_millis());
            }
            self.steps.push(result);
        }
        let Some((index, place, PageFault::NotYet(cause) | PageFault::Broken(cause))) = failure
        else {
            return true;
        };
        let message = format!("`{}` fails at {place}: {}.", journey.name, self.discreet(&cause));
        self.findings.push(Finding::error("step-failed", message).with("step", index));
        false
    }

    /// The page as a failure left it, unless it was given a secret.
    pub(super) fn last_look(&mut self) -> Option<Vec<u8>> {
        self.secrets.is_empty().then(|| self.page.screenshot().ok())?
    }

    fn take(&mut self, step: &Step, result: &mut Value) -> Result<(), PageFault> {
        match step {
            Step::Visit(path) => self.page.visit(&resolve(self.start, path)?),
            Step::Input { target, value } => {
                let value = match value {
                    Entry::Plain(text) => text.clone(),
                    Entry::Secret(name) => self.secrets[name].clone(),
                };
                self.within(CONTROL_MS, |page| page.fill(target, &value))
            }
            Step::Activate(target) => self.within(CONTROL_MS, |page| page.activate(target)),
            Step::Expect(wanted) | Step::Wait(wanted) => {
                let usual = if matches!(step, Step::Wait(_)) { WAIT_MS } else { EXPECT_MS };
                let start = self.start;
                self.within(wanted.timeout_ms.unwrap_or(usual), |page| holds(page, wanted, start))
            }
            Step::Inspect(_) => {
                let controls = self.within(CONTROL_MS, |page| page.controls())?;
                result["controls"] =
                    controls.into_iter().map(|control| self.describe(control)).collect();
                Ok(())
            }
            Step::Screenshot(name) => {
                let View { text, values, .. } = self.within(CONTROL_MS, |page| page.view())?;
                let shown = values.into_iter().fold(text, |all, value| all + &value).to_lowercase();
                if self.secrets.values().any(|secret| shown.contains(&secret.to_lowercase())) {
                    return Err(PageFault::Broken("the page shows a secret input".to_owned()));
                }
                let png = self.within(CONTROL_MS, |page| page.screenshot())?;
                self.screenshots.insert(name.to_string(), png);
                Ok(())
            }
        }
    }

    /// Tries until the page is ready or the time is up.
    fn within<T>(
        &mut self,
        ms: u64,
        attempt: impl Fn(&mut dyn Page) -> Result<T, PageFault>,
    ) -> Result<T, PageFault> {
        let deadline = self.clock.uptime() + Duration::from_millis(ms);
        while !self.cancel.is_cancelled() {
            let is_last = self.clock.uptime() >= deadline;
            match attempt(self.page.as_mut()) {
                Err(PageFault::NotYet(_)) if !is_last => self.page.pause()?,
                other => return other,
            }
        }
        Err(PageFault::Broken("it was cancelled".to_owned()))
    }

    /// A step passes only if the page also stayed in its origin, threw nothing and was no server
    /// error. Each would explain the step's own failure, so they come first.
    fn settle(&mut self, taken: Result<(), PageFault>) -> Result<(), PageFault> {
        let view = self.within(CONTROL_MS, |page| page.view());
        let mut fault = None;
        for incident in self.page.incidents() {
            match incident {
                Incident::Exception(text) => drop(fault.get_or_insert(format!("threw {text}"))),
                Incident::Status(status @ 500..) => {
                    fault.get_or_insert(format!("was served with status {status}"));
                }
                Incident::Status(status) => {
                    self.warn("error-page", format!("A page was served with status {status}."));
                }
                Incident::Blocked(origin) => {
                    let message = format!("A request to {} was blocked.", self.discreet(&origin));
                    self.warn("blocked-request", message);
                }
            }
        }
        if let Some(fault) = fault {
            return Err(PageFault::Broken(format!("the page {fault}")));
        }
        if let Err(PageFault::Broken(_)) = taken {
            return taken;
        }
        match Url::parse(&view?.url) {
            Ok(url) if url.origin() == self.start.origin() => taken,
            _ => Err(PageFault::Broken(
                "the page left its origin, or could not be loaded".to_owned(),
            )),
        }
    }

    fn warn(&mut self, kind: &str, message: String) {
        let finding = Finding::warning(kind, message);
        if !self.findings.contains(&finding) && self.findings.len() < 20 {
            self.findings.push(finding);
        }
    }

    /// A control's role and label, and each state that it is in.
    fn describe(&self, control: Control) -> Value {
        let label = control.label.as_deref().map(|label| self.discreet(label));
        let mut described = to_value(&Control { label, ..control });
        if let Some(fields) = described.as_object_mut() {
            fields.retain(|_, value| value.is_string() || *value == true);
        }
        described
    }

    /// Text from the page, fit for a report.
    fn discreet(&self, text: &str) -> String {
        let tokens = self.start[Position::AfterPath..].split(['?', '#', '&', '=']);
        let tokens = tokens.filter(|part| part.len() >= TOKEN_CHARS);
        let spellings = |secret: &str| {
            let form: String = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
            let mut url = self.start.clone();
            url.set_path(secret);
            let (path, quoted) =
                (url.path().trim_start_matches('/'), Value::from(secret).to_string());
            let json = &quoted[1..quoted.len() - 1];
            [secret, &one_line(secret), &form, &form.replace('+', "%20"), path, json]
                .map(str::to_owned)
        };
        let mut hidden: Vec<_> =
            self.secrets.values().map(String::as_str).chain(tokens).flat_map(spellings).collect();
        hidden.retain(|spelling| !spelling.is_empty());
        hidden.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
        let text =
            hidden.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[redacted]"));
        abridge(&one_line(&text), 500)
    }
}

fn resolve(start: &Url, path: &str) -> Result<Url, PageFault> {
    start.join(path).map_err(|error| PageFault::Broken(format!("`{path}` is no path: {error}")))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn holds(page: &mut dyn Page, wanted: &Expectation, start: &Url) -> Result<(), PageFault> {
    let not_yet = |cause| Err(PageFault::NotYet(cause));
    let View { url, mut text, .. } = page.view()?;
    if let Some(path) = &wanted.url {
        let (expected, actual) = (resolve(start, path)?, resolve(start, &url)?);
        // A query or a fragment is compared only when one is given.
        let end = match (expected.query(), expected.fragment()) {
            (_, Some(_)) => Position::AfterFragment,
            (Some(_), _) => Position::AfterQuery,
            _ => Position::AfterPath,
        };
        if expected[..end] != actual[..end] {
            return not_yet(format!(
                "the page is not at `{path}`; its path is `{}`",
                actual.path()
            ));
        }
    }
    let mut place = "the page".to_owned();
    if let Some(target) = &wanted.target {
        let control;
        (control, text) = page.control(target)?;
        place = target.to_string();
        if let Some(difference) = wanted.state.as_ref().and_then(|state| differs(state, &control)) {
            return not_yet(format!("{target} {difference}"));
        }
    }
    match &wanted.text {
        Some(wanted) if !one_line(&text).contains(&one_line(wanted)) => {
            not_yet(format!("{place} does not show \"{wanted}\""))
        }
        _ => Ok(()),
    }
}

fn differs(wanted: &Control, actual: &Control) -> Option<String> {
    if wanted.value.is_some() && wanted.value != actual.value {
        return Some("has another value".to_owned());
    }
    let (wanted, actual) = (to_value(wanted), to_value(actual));
    let mut stated = wanted.as_object()?.iter().filter(|(_, value)| !value.is_null());
    let (state, value) = stated.find(|(state, value)| actual[*state] != **value)?;
    Some(format!("has {state} {}, not {value}", actual[state]))
}
