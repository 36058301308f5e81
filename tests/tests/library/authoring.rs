//! An embedder's own connector: the conformance kit, staging and the ledger.

use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use clearings_core::authoring::{
    Author, Compose, Connection, ConnectionKind, Connector, ModelFault, ModelReply, ModelRequest,
    ProviderCheck, Settings, Share, Stage, TokenUsage, Watch,
};
use clearings_core::json::to_value;
use clearings_core::{Cancel, Capability, Library, Redactor, Save};
use clearings_exec::{SystemClock, Workers};
use clearings_store::SqliteStore;
use serde_json::json;

use crate::host::Host;

const KEY: &str = "dummy-key-for-tests";

/// The one promise that a mock breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Flaw {
    None,
    AnswersAnyone,
    LeaksKey,
    Chats,
    CountsNothing,
    SendsTwice,
    IgnoresDeadline,
    IgnoresCancellation,
    WritesNonsense,
}

struct Mock {
    flaw: Flaw,
    seen: AtomicU64,
}

impl Mock {
    /// Thinks for longer than the kit lets a request run.
    fn think(&self, request: &ModelRequest) -> Option<ModelFault> {
        let started = Instant::now();
        while started.elapsed() < Duration::from_millis(300) {
            if request.cancel.is_cancelled() && self.flaw != Flaw::IgnoresCancellation {
                return Some(ModelFault::Cancelled);
            }
            if started.elapsed() >= request.timeout && self.flaw != Flaw::IgnoresDeadline {
                return Some(ModelFault::TimedOut);
            }
            thread::sleep(Duration::from_millis(5));
        }
        None
    }
}

impl Connector for Mock {
    fn missing(&self, _: &Connection) -> Option<String> {
        None
    }

    fn key(&self, _: &Connection) -> Option<String> {
        Some(KEY.to_owned())
    }

    fn send(&self, _: &Connection, request: &ModelRequest) -> ModelReply {
        self.seen.fetch_add(if self.flaw == Flaw::SendsTwice { 2 } else { 1 }, Ordering::Relaxed);
        if request.anonymous && self.flaw != Flaw::AnswersAnyone {
            let wanted = if self.flaw == Flaw::LeaksKey { KEY } else { "a key" };
            return ModelReply::failed(ModelFault::Unauthorised, format!("Send {wanted}.")).free();
        }
        let wants_source = request.schema["properties"].get("source").is_some();
        if !wants_source && let Some(fault) = self.think(request) {
            return ModelReply::failed(fault, "Stopped.");
        }
        let answer = match (wants_source, self.flaw) {
            (true, Flaw::WritesNonsense) => json!({"source": "export default () => 0"}),
            (true, _) => json!({"source": "export default ({ n }) => 2 * n"}),
            (false, Flaw::Chats) => json!("Ready when you are!"),
            (false, _) => json!({"answer": "ready"}),
        };
        let input = if self.flaw == Flaw::CountsNothing { 0 } else { 100 };
        let usage = TokenUsage { input, output: 20, ..TokenUsage::default() };
        ModelReply { answer: Ok(answer.to_string()), usage: Some(usage) }
    }

    fn wait(&self, _: Duration, _: &Cancel) {}

    fn observed_requests(&self, _: &Connection) -> Option<u64> {
        Some(self.seen.load(Ordering::Relaxed))
    }
}

fn connected(flaw: Flaw, requests_per_day: u32) -> Host {
    let mut host = Host::new();
    host.library = host.library.with_connector(Mock { flaw, seen: AtomicU64::new(0) });
    let connection = Some(Connection::new(ConnectionKind::Custom));
    host.library
        .connect(&Settings { connection, requests_per_day, spend_limit_usd: None })
        .unwrap();
    host
}

/// The names of the checks that did not pass.
fn unpassed(host: &Host) -> Vec<String> {
    let options = ProviderCheck { spend: true, disposable: Some(host.project.clone()) };
    let report = host.library.check_provider(&host.project, &options, &Watch::default()).unwrap();
    assert!(!to_value(&report).to_string().contains(KEY));
    let checks = report.details["checks"].as_array().unwrap();
    assert_eq!(report.ok, checks.iter().all(|check| check["status"] != "failed"));
    let unpassed = checks.iter().filter(|check| check["status"] != "passed");
    unpassed
        .map(|it| format!("{} {}", it["name"].as_str().unwrap(), it["status"].as_str().unwrap()))
        .collect()
}

#[test]
fn each_broken_promise_fails_its_own_check() {
    let cases: [(Flaw, &[&str]); 9] = [
        (Flaw::None, &[]),
        (Flaw::AnswersAnyone, &["credential-free failed"]),
        (Flaw::LeaksKey, &["credential-free failed"]),
        (Flaw::Chats, &["reply failed"]),
        (Flaw::CountsNothing, &["usage failed"]),
        (Flaw::SendsTwice, &["repeat failed"]),
        (Flaw::IgnoresDeadline, &["deadline failed"]),
        (Flaw::IgnoresCancellation, &["cancellation failed"]),
        (Flaw::WritesNonsense, &["activate failed", "undo skipped", "remove skipped"]),
    ];
    thread::scope(|scope| {
        for (flaw, expected) in cases {
            scope.spawn(move || assert_eq!(unpassed(&connected(flaw, 20)), expected, "{flaw:?}"));
        }
    });
}

#[test]
fn a_store_that_will_not_let_go_fails_undo_and_remove() {
    let host = connected(Flaw::None, 20);
    crate::store::execute(
        &host,
        "CREATE TRIGGER cling AFTER UPDATE OF removed ON routines WHEN new.removed
        BEGIN UPDATE routines SET removed = 0; END",
    );
    assert_eq!(unpassed(&host), ["undo failed", "remove failed"]);
}

fn doubling(name: &str, factor: i32, share: Share) -> Compose {
    let example = |n: i32| clearings_tests::example(&json!({"n": n}), &json!(factor * n));
    let examples = json!({"a": example(1), "b": example(2)});
    let blueprint = json!({"name": name, "input": {}, "output": {}, "examples": examples});
    Compose { blueprint: serde_json::from_value(blueprint).unwrap(), share, ..Compose::default() }
}

#[test]
fn spending_is_filed_under_the_routine_and_half_shares_stop_at_half() {
    let Host { library, project, sandbox: _sandbox } = connected(Flaw::None, 8);
    let compose = |request| library.compose(&project, &request, &Watch::default());
    let review = compose(doubling("double", 2, Share::Half)).unwrap();
    library.approve(&project, review.digest.as_str()).unwrap();
    assert!(!compose(doubling("triple", 3, Share::Half)).unwrap().ok);
    let refused = compose(doubling("again", 2, Share::Half)).unwrap_err();
    assert_eq!(refused.refusal().code, "allowance_spent");
    assert_eq!(library.authoring_status().unwrap().allowance.requests_left, 4);

    let spending = library.authoring_spending(&project).unwrap();
    let rows = spending
        .iter()
        .map(|it| json!([it.routine, it.authoring.input_tokens, it.repair.input_tokens]));
    assert_eq!(json!(rows.collect::<Vec<_>>()), json!([[null, 300, 0], ["double", 100, 0]]));
}

#[test]
fn an_agents_wider_save_is_spelt_out_and_approved_without_running_code() {
    let host = Host::new();
    let mut draft = host.draft("zero", "export default () => 0");
    host.library.save(&host.project, draft.clone().into()).unwrap();
    let (dropped, example) = draft.contract.examples.pop_first().unwrap();
    draft.contract.examples.insert("other".parse().unwrap(), example);
    draft.contract.terms.capabilities.insert(Capability::Git);
    draft.contract.terms.limits.wall_ms = 20_000;
    let save = Save { drop_examples: vec![dropped], ..draft.into() };
    let stage = Stage { save, author: Author::Agent, change: String::new() };
    let staged = host.library.stage(&host.project, stage).unwrap();
    assert_eq!(
        staged.notices,
        [
            "It adds the capability to read `git`.",
            "It leaves the stored example `zero` behind.",
            "It raises `wall_ms` from 10000 to 20000.",
        ]
    );

    let state = &host.sandbox.state;
    let no_workers = Workers::from_program(state.join("missing"), state);
    let inert = Library::new(
        SqliteStore::new(state),
        no_workers,
        SystemClock::default(),
        Redactor::default(),
    );
    assert_eq!(inert.review(&host.project, &staged.id).unwrap(), staged);
    assert_eq!(inert.approve(&host.project, staged.digest.as_str()).unwrap().version, 2);
}
