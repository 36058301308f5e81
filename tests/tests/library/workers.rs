//! Calls from one host share nothing, and survive each other's deaths.

use std::thread;

use clearings_core::{Call, Cancel, Error, Limits, Outcome};
use clearings_tests::{descendants, is_running, wait_until};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::host::{ECHO, Host, output};

#[test]
fn nothing_that_one_call_does_is_visible_to_the_next() {
    let host = Host::new();
    let source = "let calls = 0;
        export default (input) => {
            const seen = calls++ + (globalThis.left ?? 0) + ({}.left ?? 0) + ([].at === undefined);
            globalThis.left = Object.prototype.left = 1;
            delete Array.prototype.at;
            return input === 0 ? seen : Math.random();
        };";
    host.save("litter", source);
    assert_eq!([0; 5].map(|input| output(host.run("litter", json!(input)))), [0; 5]);
    assert_ne!(output(host.run("litter", json!(1))), output(host.run("litter", json!(1))));
}

#[test]
fn the_next_call_works_after_each_kind_of_death() {
    let host = Host::new();
    host.save("echo", ECHO);
    let deaths = [
        ("for (;;);", Limits { wall_ms: 100, ..Limits::default() }),
        (
            "return new Uint8Array(1e9).fill(1).length;",
            Limits { memory_mb: 16, ..Limits::default() },
        ),
        ("return 'x'.repeat(1e7);", Limits::default()),
    ];
    for (body, limits) in deaths {
        let source = format!("export default () => {{ {body} }};");
        let result = host.library.try_source(&host.project, &source, limits, Call::default());
        std::assert_matches!(result.unwrap().outcome, Outcome::Failed { .. });
        assert_eq!(output(host.run("echo", json!(7))), 7);
    }
}

#[test]
fn a_cancelled_call_stops() {
    let (host, cancel) = (Host::new(), Cancel::default());
    let (call, limits) = (
        Call { cancel: cancel.clone(), ..Call::default() },
        Limits { wall_ms: 300_000, ..Limits::default() },
    );
    thread::spawn(move || {
        thread::sleep(std::time::Duration::from_millis(200));
        cancel.cancel();
    });
    let result =
        host.library.try_source(&host.project, "export default () => { for (;;); };", limits, call);
    assert!(
        matches!(result.unwrap().outcome, Outcome::Failed { error } if error.message.contains("cancelled"))
    );
}

#[test]
fn a_change_by_another_process_counts_at_once() {
    let host = Host::new();
    host.save("echo", ECHO);
    host.save("echo", "export default (input) => input * 2;");
    assert_eq!(output(host.run("echo", json!(1))), 2);
    host.sandbox.json(0, &["undo", "echo"]);
    assert_eq!(output(host.run("echo", json!(1))), 1);
    host.sandbox.json(0, &["pause", "echo"]);
    assert!(matches!(
        host.library.run(&host.project, "echo", Call::default()),
        Err(Error::Paused { .. })
    ));
}

/// The processes that this thread has started, which leaves out other tests' fork servers.
fn own_children() -> Vec<u32> {
    let listed = std::fs::read_to_string("/proc/thread-self/children").unwrap();
    listed.split_whitespace().map(|id| id.parse().unwrap()).collect()
}

#[test]
fn a_killed_fork_server_is_replaced_and_a_dropped_one_leaves_nothing() {
    let host = Host::new();
    host.save("echo", ECHO);
    let [server] = own_children()[..] else { panic!("there is one fork server") };
    let mut family = descendants(server);
    family.push(server);
    kill_process(Pid::from_raw(server.try_into().unwrap()).unwrap(), Signal::KILL).unwrap();
    wait_until("its workers are gone", || !family.iter().copied().any(is_running));

    for input in 0..5 {
        assert_eq!(output(host.run("echo", json!(input))), input);
    }
    let family: Vec<_> =
        own_children().into_iter().flat_map(|id| [vec![id], descendants(id)].concat()).collect();
    assert!(!family.is_empty());
    drop(host);
    wait_until("nothing is left", || !family.iter().copied().any(is_running));
}
