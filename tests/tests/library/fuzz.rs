//! Fuzz targets for what takes untrusted text. Each runs a few cases here; `tests/fuzz` runs them for long.

use std::fs;

use clearings_core::usage::{Client, Prices};
use clearings_core::{Call, FailureCode, Limits, Outcome};
use clearings_store::TranscriptFiles;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner, contextualize_config};

use crate::host::Host;

/// The texts that are one level under `folder`, in a file named `file` if one is given.
fn corpus(folder: &str, file: Option<&str>) -> Vec<String> {
    let entries = fs::read_dir(format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: std::path::PathBuf| {
        fs::read_to_string(file.map_or(path.clone(), |it| path.join(it)))
    };
    paths.into_iter().map(|path| read(path).unwrap()).collect()
}

/// One of `texts`, cut after each of `ends`, with a few pieces dropped, copied or swapped for a `token`.
fn damaged(
    texts: Vec<String>,
    ends: &'static [char],
    tokens: &'static str,
) -> impl Strategy<Value = String> {
    let edit = (0..4, any::<[Index; 2]>(), select(tokens.split(' ').collect::<Vec<_>>()));
    (select(texts), prop::collection::vec(edit, 1..4)).prop_map(move |(text, edits)| {
        let mut pieces: Vec<_> = text.split_inclusive(ends).map(str::to_owned).collect();
        for (kind, [to, from], token) in edits {
            let (other, piece) = (from.get(&pieces).clone(), to.get_mut(&mut pieces));
            *piece = match kind {
                0 => String::new(),
                1 => other,
                2 => format!("{token}{piece}"),
                _ => format!("{token}{}", piece.chars().last().unwrap_or(' ')),
            };
        }
        pieces.concat()
    })
}

fn fuzz<S: Strategy>(inputs: S, target: impl Fn(S::Value) -> Result<(), TestCaseError>) {
    let usual = ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    TestRunner::new(contextualize_config(usual)).run(&inputs, target).unwrap();
}

/// Source may be refused, throw or reach a limit. It may not bring its worker down.
fn survives(host: &Host, source: &str) -> Result<(), TestCaseError> {
    let limits = Limits { wall_ms: 1000, memory_mb: 128, ..Limits::default() };
    let call = Call::new(serde_json::json!({}));
    match host.library.try_source(&host.project, source, limits, call).unwrap().outcome {
        Outcome::Failed { error } if error.code == FailureCode::Crashed => {
            Err(TestCaseError::fail(error.message))
        }
        _ => Ok(()),
    }
}

#[test]
fn fuzz_transcripts() {
    let Host { project, sandbox, .. } = Host::new();
    let here = format!("\"{}", project.root.display());
    let texts =
        corpus("usage/recorded", None).iter().map(|it| it.replace("\"/project", &here)).collect();
    let tokens =
        r#"null -1 1e999 18446744073709551615 "" [] {} \ud83d \u0000 \" ' $( ` <<A | \n é"#;
    let file = sandbox.write(sandbox.root.join("transcripts/a.jsonl"), "");
    let readers = [Client::Claude, Client::Codex].map(|client| {
        let Host { library, sandbox, .. } = Host::new();
        (library.with_transcripts(TranscriptFiles::under(client, [file.clone()])), sandbox)
    });
    fuzz(damaged(texts, &[':', ',', ' ', '\n'], tokens), |text| {
        fs::write(&file, &text).unwrap();
        for (library, _) in &readers {
            let usage = library.usage(&project, &Prices::default()).unwrap();
            // Mining reads more of each line than the books do, so it may find more damage.
            prop_assert!(
                !library.learn(&project).unwrap().sources.complete || usage.sources.complete
            );
        }
        Ok(())
    });
}

#[test]
fn fuzz_source_rewrite() {
    let host = Host::new();
    let tokens = "await yield ... ?. ++ -- += ??= ** ! typeof delete new async [] {} () `${x}` /a/ 1n #a super this arguments @ é";
    let sources = damaged(
        corpus("../clearings-core/starters", Some("routine.ts")),
        &[' ', '(', '\n'],
        tokens,
    );
    fuzz(sources, |source| survives(&host, &source));
}

#[test]
fn fuzz_built_ins() {
    let values = r#"undefined | null | -0 | -1 | 2 | 1.5 | NaN | -Infinity | 2 ** 31 | 2 ** 53 | 10n | "" | "a,b" |
        "é😀\ud83d" | "$&$<a>$1" | "en-US" | "2024-02-30" | "http://a/b?c=%zz" | '{"a":[1]}' | /(?<a>.)?/gu | /\b/y |
        [] | [3, , 1] | [["a", 1]] | ({}) | ({ length: 3 }) | ({ valueOf() { throw 1; } }) |
        ({ timeZone: "UTC", month: "long" }) | new Map([[1, 2]]) | new Set("ab") | new Date(NaN) | new Date(8.64e15) |
        new Uint8Array([255, 0]) | Symbol() | (() => NaN) | ((a, b, c) => { if (Array.isArray(c)) c.length = 0; }) |
        new Proxy([], {}) | Object.freeze([2, 1]) | Object.create(null) | new URL("http://a") | new URLSearchParams("a=1") |
        new TextDecoder() | new TextEncoder() | new Intl.Collator() | new Intl.NumberFormat() | new Intl.DateTimeFormat() |
        JSON | Object | Array | String | Number | Date | RegExp | Math | Intl | Map | Reflect | globalThis"#;
    let host = Host::new();
    let value = || select(values.split('|').map(str::trim).collect::<Vec<_>>());
    let call = (value(), any::<u16>(), prop::collection::vec(value(), 0..4)).prop_map(
        |(on, method, arguments)| {
            format!("attempt(() => [{on}, {method}, {}]);", arguments.join(", "))
        },
    );
    let attempt = "function attempt(make) { try {
        const [on, pick, ...rest] = make();
        const names = [Object(on), Object.getPrototypeOf(Object(on)) ?? {}].flatMap(Reflect.ownKeys);
        const method = on[names[pick % names.length]];
        pick % 7 ? method.apply(on, rest) : pick % 2 ? new method(...rest) : method.call(...rest);
    } catch {} }";
    fuzz(prop::collection::vec(call, 1..60), |calls| {
        survives(
            &host,
            &format!("{attempt}\nexport default () => {{ {} return 1; }};", calls.join("\n")),
        )
    });
}
