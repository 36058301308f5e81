//! The store under pressure, and over time.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::thread;

use clearings_core::{Error, StoreError};
use clearings_store::Retention;
use futures_lite::future::block_on;
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, SqliteConnection};

use crate::host::{ECHO, Host, output};

pub(crate) fn execute(host: &Host, sql: &'static str) -> SqliteConnection {
    let options = SqliteConnectOptions::new().filename(host.sandbox.state.join("library.db"));
    let mut connection = block_on(options.connect()).unwrap();
    block_on(sqlx::query(sql).execute(&mut connection)).unwrap();
    connection
}

#[test]
fn eight_clients_get_their_answers_while_another_process_holds_the_lock() {
    let host = &Host::new();
    host.save("echo", ECHO);
    let mut holder = execute(host, "BEGIN IMMEDIATE");
    thread::scope(|scope| {
        for input in 0..8 {
            scope.spawn(move || {
                let result = host.sandbox.json(0, &["run", "echo", "--input", &input.to_string()]);
                assert_eq!(json!([result["output"], result["recorded"]]), json!([input, false]));
                assert!(result["warnings"][0].as_str().unwrap().contains("locked"));
            });
        }
    });
    block_on(sqlx::query("ROLLBACK").execute(&mut holder)).unwrap();
    assert!(host.run("echo", json!(1)).recorded);
    assert_eq!(host.reuse_count("echo"), 1);
}

#[test]
fn eight_servers_answer_while_the_lock_is_held_and_record_again_afterwards() {
    let host = Host::new();
    host.save("echo", ECHO);
    let mut command = host.sandbox.command(&["mcp"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut servers: Vec<_> = (0..8).map(|_| command.spawn().unwrap()).collect();
    let mut call_all = |id: u32, recorded: bool| {
        let era = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let arguments = json!({"name": "echo", "input": id});
        let params = json!({"name": "clearings_run", "arguments": arguments, "_meta": era});
        let request = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
        for server in &mut servers {
            writeln!(server.stdin.as_mut().unwrap(), "{request}").unwrap();
        }
        for server in &mut servers {
            let line = BufReader::new(server.stdout.as_mut().unwrap()).lines().next();
            let reply: Value = serde_json::from_str(&line.unwrap().unwrap()).unwrap();
            let result = &reply["result"]["structuredContent"];
            assert_eq!(result["output"], id, "{reply}");
            assert_eq!(result["recorded"] != false, recorded, "{reply}");
        }
    };
    let mut holder = execute(&host, "BEGIN IMMEDIATE");
    // Each call waits two seconds for the lock, so it is held for six.
    (1..=3).for_each(|id| call_all(id, false));
    block_on(sqlx::query("ROLLBACK").execute(&mut holder)).unwrap();
    call_all(4, true);
    assert_eq!(host.reuse_count("echo"), 8);
    assert!(std::fs::metadata(host.sandbox.state.join("library.db-wal")).unwrap().len() < 1 << 20);
    servers.iter_mut().for_each(|server| assert!(server.wait().unwrap().success()));
}

#[test]
fn details_are_pruned_by_size_and_age_and_totals_never() {
    let host =
        Host::with_store(|store| store.with_retention(Retention { days: 30, bytes: 20_000 }));
    host.save("echo", ECHO);
    let kept = || host.library.runs(&host.project, None, 100).unwrap().len();
    for _ in 0..30 {
        output(host.run("echo", json!("word ".repeat(200))));
    }
    assert!((5..12).contains(&kept()), "{}", kept());
    execute(&host, "UPDATE runs SET at = at - 31 * 86400000");
    output(host.run("echo", json!(1)));
    assert_eq!((kept(), host.reuse_count("echo")), (1, 31));

    let mut backup = Vec::new();
    host.library.backup(&mut backup).unwrap();
    host.library.restore(&mut &backup[..]).unwrap();
    assert_eq!((kept(), host.reuse_count("echo")), (1, 31));
}

#[test]
fn a_backup_holds_every_run_once_whatever_its_size() {
    let host = Host::new();
    host.save("echo", ECHO);
    for words in [1, 30_000, 1, 1, 9_000, 9_000, 9_000, 60_000, 1] {
        output(host.run("echo", json!("word ".repeat(words))));
    }
    let runs = || host.library.runs(&host.project, None, 100).unwrap();
    let (before, mut backup) = (runs(), Vec::new());
    host.library.backup(&mut backup).unwrap();
    host.library.restore(&mut &backup[..]).unwrap();
    assert_eq!((runs(), host.reuse_count("echo")), (before, 9));
}

#[test]
fn verifying_finds_spoilt_text_and_a_lost_index() {
    for damage in [
        "UPDATE runs SET detail = detail || CAST(x'80' AS TEXT)",
        "UPDATE versions SET source = CAST(x'ff' AS TEXT)",
        "PRAGMA writable_schema = ON; DELETE FROM sqlite_schema WHERE name = 'runs_by_project';
        PRAGMA schema_version = 1000",
    ] {
        let host = Host::new();
        host.save("echo", ECHO);
        output(host.run("echo", json!(1)));
        host.library.verify().unwrap();
        execute(&host, damage);
        assert_eq!(host.library.verify().unwrap_err().refusal().code, "store_damaged", "{damage}");
    }
}

#[test]
fn short_lived_processes_keep_the_log_short() {
    let host = Host::new();
    host.save("echo", ECHO);
    let Host { library, sandbox, .. } = host;
    drop(library);
    sandbox.write("input.json", json!("word ".repeat(20_000)).to_string());
    for _ in 0..20 {
        sandbox.json(0, &["run", "echo", "--input", "@input.json"]);
    }
    assert!(std::fs::metadata(sandbox.state.join("library.db-wal")).unwrap().len() < 1 << 20);
}

#[test]
fn a_store_from_a_newer_release_is_refused_by_name() {
    let host = Host::new();
    host.save("echo", ECHO);
    execute(&host, "UPDATE written_by SET release = '9.9.9'; PRAGMA user_version = 99");
    let refusal = host.sandbox.json(2, &["run", "echo"]);
    assert_eq!(refusal["error"]["code"], "store_newer");
    assert!(refusal["error"]["message"].as_str().unwrap().contains("9.9.9"));
}

#[test]
fn of_competing_saves_from_one_version_exactly_one_wins() {
    let host = &Host::new();
    host.save("echo", ECHO);
    let drafts: Vec<_> =
        (0..6).map(|mark| host.draft("echo", &format!("{ECHO} // {mark}"))).collect();
    let results: Vec<_> = thread::scope(|scope| {
        let save = |draft: clearings_core::Draft| {
            let save = clearings_core::Save { base_version: Some(1), ..draft.into() };
            scope.spawn(|| host.library.save(&host.project, save))
        };
        drafts
            .into_iter()
            .map(save)
            .collect::<Vec<_>>()
            .into_iter()
            .map(|it| it.join().unwrap())
            .collect()
    });
    let is_stale = |result: &&Result<_, _>| {
        matches!(result, Err(Error::Stale(_) | Error::Store(StoreError::Stale)))
    };
    assert_eq!(results.iter().filter(is_stale).count(), 5);
    assert_eq!(host.library.show(&host.project, "echo").unwrap().listing.version, 2);
}
