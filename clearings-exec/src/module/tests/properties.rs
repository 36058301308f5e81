//! The native readers against the same work done plainly, on seeded random input.

use std::cell::RefCell;

use bigdecimal::BigDecimal;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use super::world::World;

fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(&mut World, S::Value)) {
    let rng_seed = RngSeed::Fixed(7);
    let config = Config { cases, rng_seed, failure_persistence: None, ..Config::default() };
    let world = RefCell::new(World::new());
    let run = |value| {
        test(&mut world.borrow_mut(), value);
        Ok(())
    };
    TestRunner::new(config).run(&strategy, run).unwrap();
}

#[test]
fn lines_survive_any_position_of_a_buffer_boundary() {
    let strategy = (65_500..65_540_usize, vec("[aé😀 ]{0,6}", 1..12), "\r?\n", any::<bool>());
    check(100, strategy, |world, (padding, mut lines, end, wide)| {
        lines.insert(0, "x".repeat(if wide { padding / 2 } else { padding }));
        let text = format!("\u{feff}{}{end}", lines.join(&end));
        let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        world.put("f", if wide { utf16 } else { text.into_bytes() });
        let found = world.get(
            "[[...f.lines()].slice(1), f.lines().count(), grep(/😀/, '*').map((h) => h.line)]",
        );
        let hits: Vec<_> =
            (1..).zip(&lines).filter(|(_, l)| l.contains('😀')).map(|(n, _)| n).collect();
        assert_eq!(found, json!([lines[1..], lines.len(), hits]));
    });
}

#[test]
fn csv_gives_back_the_cells_that_were_written() {
    let strategy = (vec(vec("[a1é,;\"\n\t ]{0,20}", 2), 0..6), "[,;\t|]", "\r?\n");
    check(300, strategy, |world, (rows, delimiter, end)| {
        let write = |cell: &String| match cell.contains(['"', '\n']) || cell.contains(&delimiter) {
            true => format!("\"{}\"", cell.replace('"', "\"\"")),
            false => cell.clone(),
        };
        let lines =
            rows.iter().map(|row| [write(&row[0]), "k".into(), write(&row[1])].join(&delimiter));
        let header = ["a", "k", "b"].join(&delimiter);
        world.put("f", [header].into_iter().chain(lines).collect::<Vec<_>>().join(&end));
        assert_eq!(world.get("[...f.csv()].map((row) => [row.a, row.b])"), json!(rows));
    });
}

#[test]
fn no_text_makes_a_reader_panic() {
    let pieces = r#"([a1é,;"'\n\r \-:=\[\]{}<>/&*!.\\]|<a>|</a>|: |\\u|- ){0,30}"#;
    check(400, pieces, |world, text| {
        world.put("f", text);
        let readers = "[() => f.json(), () => f.yaml(), () => f.toml(), () => f.xml(), () => [...f.csv()],
            () => f.csv({columns: ['a'], ragged: true}).group([], {n: ['sumExact', 'a']}), () => [...f.jsonl()]]";
        let sound = "(read) => { try { read(); return true } catch (e) { return /^`f` line \\d/.test(e.message) } }";
        assert_eq!(world.get(&format!("{readers}.every({sound})")), true);
    });
}

#[test]
fn group_agrees_with_a_loop() {
    let value = prop_oneof![
        Just(Value::Null),
        (-9..9).prop_map(Value::from),
        (-9.0..9.0).prop_map(Value::from)
    ];
    check(100, vec(("[a\"é]{0,2}", value), 1..30), |world, rows| {
        let line = |(k, n): &(String, Value)| format!("{}\n", json!({"k": k, "m": {"n": n}}));
        world.put("f", rows.iter().map(line).collect::<String>());
        let native = "f.jsonl().group(['k'], {c: 'count', s: ['sum', 'm.n'], m: ['max', 'm.n']})";
        let plain =
            "[...Map.groupBy(f.text().trim().split('\\n').map((l) => JSON.parse(l)), (r) => r.k)]
            .map(([k, rows]) => [k, rows, rows.map((r) => r.m.n).filter((n) => n !== null)])
            .map(([k, rows, ns]) => ({k, c: rows.length, s: ns.reduce((a, b) => a + b, 0),
                m: ns.length ? Math.max(...ns) : null}))";
        assert_eq!(world.get(native), world.get(plain));
    });
}

#[test]
fn sums_agree_with_exact_and_with_plain_arithmetic() {
    check(200, vec(r"-?[0-9]{1,22}(\.[0-9]{1,12})?", 1..8), |world, terms| {
        world.put("f", format!("n\n{}", terms.join("\n")));
        let exact: BigDecimal = terms.iter().map(|term| term.parse::<BigDecimal>().unwrap()).sum();
        let found = world.get("f.csv().group([], {n: ['sumExact', 'n']})[0].n");
        assert_eq!(found.as_str().unwrap().parse::<BigDecimal>().unwrap(), exact);
        let each =
            "f.csv().group(['n'], {x: ['max', 'n']}).every(({n, x}) => Number(x) === Number(n))";
        assert_eq!(world.get(each), true);
    });
}

#[test]
fn grep_and_match_agree_with_exec() {
    let atom = r"(a|b|ab|k|A| |1|é|😀|\.|\\d|\\S|\\s|\[ab\]|\[\^a\])([*+?]\??|\{1,2\})?";
    let term = format!(r"({atom}|\^|\$|\\b|\({atom}{atom}(\|{atom})?\)[*+?]?|\(\?=a\))");
    let source = proptest::string::string_regex(&format!("{term}{{1,4}}")).unwrap();
    check(
        300,
        (source, "i?u?", vec("[abkA1 ]{0,12}[é😀\u{212a}]?[ab]{0,2}", 20)),
        |world, (source, flags, lines)| {
            world.put("f", lines.join("\n"));
            // The first use of a pattern is by backtracking, and the second by the quicker engines.
            let script = format!(
            "((re, lines) => [lines.map((line) => re.exec(line)?.groups.all.toWellFormed()).filter((m) => m !== undefined),
                lines.filter((line) => re.test(line)), source('\\n'.repeat(1000)).match(re).count(),
                [...f.match(re)].map((row) => row.all), grep(re, '*').map((hit) => hit.text)])
                (new RegExp({}, '{flags}'), [...f.lines()])",
            json!(format!("(?<all>{source})")),
        );
            let found = world.get(&script);
            assert_eq!(found[1], found[4]);
            // A match may end in half of a character, which `match` then takes whole.
            if !found[0].to_string().contains('\u{fffd}') {
                assert_eq!(found[0], found[3]);
            }
        },
    );
}

#[test]
fn hunks_turn_the_old_text_into_the_new() {
    check(200, ("([abc]\n){0,12}", "([abc]\n){0,12}"), |world, (old, new)| {
        let patched = format!(
            "diff({0}, {1}).reduceRight((lines, h) => lines.toSpliced(h.oldLine - 1, h.removed.length,
                ...h.added), {0}.split('\\n')).join('\\n')",
            json!(old),
            json!(new)
        );
        assert_eq!(world.get(&patched), new);
    });
}
