//! A fuzz target: whatever a worker says, the host neither panics nor hands over a secret.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::net::Shutdown;
use std::os::unix::fs::symlink;

use clearings_core::{Capability, DenyList, Grants, LiveWorld, Timestamp, World};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::json;

use super::*;

fn path() -> impl Strategy<Value = String> {
    let parts =
        ["open", ".env", "link", "sub", "..", ".", "/", "/", "*", "**", "{a,", "[", "\0", "é"];
    prop::collection::vec(select(parts.to_vec()), 0..5).prop_map(|parts| parts.concat())
}

fn message() -> impl Strategy<Value = Value> {
    (path(), path(), any::<u32>(), any::<Index>()).prop_map(|(path, other, number, kind)| {
        let problem = json!({"kind": "read_failed", "path": path, "message": other, "count": number});
        let all = [
            json!({"Open": [{"File": {"path": path}}]}),
            json!({"Open": vec![json!({"File": {"path": path}}); number as usize % 40]}),
            json!({"Open": ["Piped", {"Git": {"rev": other, "path": path}}]}),
            json!({"Open": [{"Http": {"name": path, "query": {}}}]}),
            json!({"Query": {"Exists": {"path": path}}}),
            json!({"Query": {"Stat": {"path": path}}}),
            json!({"Query": {"Glob": {"patterns": [path, other], "skip_ignored": number % 2 == 0}}}),
            json!({"Query": {"Git": {"Log": {"rev": path, "since": other, "limit": number}}}}),
            json!({"Note": {"Console": path}}),
            json!({"Note": {"Problem": problem}}),
            json!({"Warnings": [path]}),
            json!({"Handoff": {"reason": path}}),
            json!({"Ready": {"landlock": true}}),
            json!("Output"),
        ];
        kind.get(&all).clone()
    })
}

/// The frames of these messages, with some bytes overwritten.
fn stream(messages: &[Value], damage: &[(Index, u8)]) -> Vec<u8> {
    let (near, mut far) = UnixStream::pair().unwrap();
    let near = Channel::new(near);
    messages.iter().for_each(|message| near.send(message, b"[1]", &[], None).unwrap());
    drop(near);
    let mut bytes = Vec::new();
    std::io::copy(&mut far, &mut bytes).unwrap();
    damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn fuzz_worker_messages(
        messages in prop::collection::vec(message(), 1..12),
        damage in prop::collection::vec(any::<(Index, u8)>(), 0..3),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let outer = folder.path().canonicalize().unwrap();
        let root = outer.join("project");
        fs::create_dir_all(root.join("sub")).unwrap();
        for (path, text) in [("open", "open"), (".env", "secret"), ("sub/.env", "secret"), ("../open", "outside")] {
            fs::write(root.join(path), text).unwrap();
        }
        symlink(".env", root.join("link")).unwrap();

        let (grants, cancel, limits) = (Grants::default(), Cancel::default(), Limits::default());
        let denied = DenyList::default();
        let job = Job {
            code: Code::Source(""),
            input: "null",
            capabilities: &BTreeSet::from([Capability::Files, Capability::Git, Capability::Piped]),
            limits,
            now: Timestamp(0),
            world: World::Live(LiveWorld { root: &root, grants: &grants, denied: &denied, piped: None, capture: true }),
            cancel: &cancel,
        };
        let (mut worker, host) = UnixStream::pair().unwrap();
        worker.write_all(&stream(&messages, &damage)).unwrap();
        worker.shutdown(Shutdown::Write).unwrap();
        let (deadline, home) = (Deadline::after(60_000, &cancel), outer.join("state"));
        let mut reads = Reads::new(&job, &home, deadline);
        let outcome = attend(&mut Channel::new(host), &mut reads, limits, &deadline);
        reads.finish(outcome.unwrap_or_else(Outcome::from));

        let mut replies = Channel::new(worker);
        while let Ok(frame) = replies.receive::<Value>(usize::MAX, None) {
            for descriptor in frame.descriptors {
                let mut start = [0; 4];
                std::os::unix::fs::FileExt::read_at(&fs::File::from(descriptor), &mut start, 0).unwrap();
                prop_assert_eq!(&start, b"open");
            }
        }
    }
}
