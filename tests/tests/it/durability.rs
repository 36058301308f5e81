//! Many processes at once, and processes that are killed.

use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use clearings_tests::{Sandbox, descendants, example, is_running, wait_until};
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use crate::routines::{double, with_double};

#[test]
fn sixteen_processes_starting_on_an_empty_home_all_succeed() {
    let sandbox = &Sandbox::default();
    let examples = json!({"one": example(&json!({}), &json!(1))});
    thread::scope(|scope| {
        for index in 0..16 {
            let folder = sandbox.routine(
                &format!("r{index}"),
                &json!({}),
                "export default () => 1;",
                &examples,
            );
            scope.spawn(move || sandbox.json(0, &["save", &folder]));
        }
    });
    let routines = sandbox.json(0, &["list"])["routines"].clone();
    assert_eq!(routines.as_array().unwrap().iter().filter(|it| it["origin"] == "own").count(), 16);
}

#[test]
fn thirty_two_clients_mixing_runs_and_changes_are_counted_exactly() {
    let sandbox = &with_double();
    sandbox.json(0, &["save", &double(sandbox, 2)]);
    let client = |index: u32| {
        let recorded = (0..4).filter(|round| {
            let change = sandbox.run(&[["share", "unshare"][round % 2], "double"]);
            assert_eq!(change.code, 0, "{change:?}");
            let result = sandbox.json(0, &["run", "double", &format!("n={index}")]);
            assert_eq!(result["output"], index * 2);
            result["recorded"] == true
        });
        recorded.count()
    };
    let recorded: usize = thread::scope(|scope| {
        let clients: Vec<_> = (0..32).map(|index| scope.spawn(move || client(index))).collect();
        clients.into_iter().map(|client| client.join().unwrap()).sum()
    });
    assert!(recorded > 0);
    assert_eq!(sandbox.json(0, &["show", "double"])["counts"]["reuse"], recorded);
}

/// `CLEARINGS_TEST_KILLS` sets how many.
#[test]
fn a_kill_at_any_moment_of_a_change_leaves_the_old_state_or_the_new() {
    let kills = std::env::var("CLEARINGS_TEST_KILLS").map_or(40, |count| count.parse().unwrap());
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let sandbox = with_double();
    let revision = || sandbox.json(0, &["show", "double"])["revision"].as_u64().unwrap();
    let timed = |arguments: &[&str]| {
        let began = Instant::now();
        sandbox.json(0, arguments);
        began.elapsed()
    };
    for round in 0..kills {
        // Each round has something to undo, and its own measure of how long a change takes.
        sandbox.json(0, &["save", &double(&sandbox, 3 * round + 2)]);
        let (saving, undoing) =
            (timed(&["save", &double(&sandbox, 3 * round + 3)]), timed(&["undo", "double"]));
        let (folder, before) = (double(&sandbox, 3 * round + 4), revision());
        let staged;
        let (arguments, span) = match round % 3 {
            0 => (["save", &folder], saving),
            1 => (["undo", "double"], undoing),
            _ => {
                let source = format!("{folder}/routine.ts");
                staged = sandbox.json(0, &["propose", "double", "--source", &source]);
                (["approve", staged["digest"].as_str().unwrap()], undoing)
            }
        };

        let mut child = sandbox.command(&arguments).stdout(Stdio::null()).spawn().unwrap();
        thread::sleep(span.mul_f64(f64::from(random.next_u32() % 1200) / 1000.0));
        let workers = descendants(child.id());
        child.kill().unwrap();
        let acknowledged = child.wait().unwrap().success();

        let after = revision();
        assert!(
            after == before + 1 || (after == before && !acknowledged),
            "{before} became {after}"
        );
        assert_eq!(sandbox.json(0, &["run", "double", "n=3"])["output"], 6);
        wait_until("no worker is left", || !workers.iter().copied().any(is_running));
    }
    sandbox.json(0, &["doctor"]);
}

#[test]
fn a_kill_while_the_store_is_created_leaves_a_usable_one() {
    for micros in (0..20_000).step_by(1000) {
        let sandbox = Sandbox::default();
        let mut child = sandbox.command(&["list"]).stdout(Stdio::null()).spawn().unwrap();
        thread::sleep(Duration::from_micros(micros));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(sandbox.json(0, &["save", &double(&sandbox, 1)])["version"], 1);
    }
}

#[test]
fn a_busy_worker_dies_with_its_host() {
    let sandbox = Sandbox::default();
    let endless = "export default () => { for (;;); };";
    let examples = json!({"one": example(&json!({}), &json!(1))});
    let folder =
        sandbox.routine("spin", &json!({"limits": {"wall_ms": 200_000}}), endless, &examples);
    for arguments in
        [&["save", &folder][..], &["try", &format!("{folder}/routine.ts"), "--wall-ms", "200000"]]
    {
        let mut child = sandbox.command(arguments).spawn().unwrap();
        wait_until("a worker starts", || !descendants(child.id()).is_empty());
        thread::sleep(Duration::from_millis(200));
        let workers = descendants(child.id());
        child.kill().unwrap();
        child.wait().unwrap();
        wait_until("no worker is left", || !workers.iter().copied().any(is_running));
    }
}
