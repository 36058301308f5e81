use serde_json::json;

use super::world::{World, read, refuses};

const RUNS: &str = r#"{"run":"a","m":{"loss":3},"tags":["x"],"ok":true}
{"run":"b","m":{"loss":null},"ok":false}

{"run":"a","m":{"loss":1.5},"note":"\u00e9"}
{"m":{"loss":2}}
"#;

#[test]
fn group_gives_every_operation_in_first_seen_order() {
    let all =
        "Object.fromEntries(['count', 'sum', 'sumExact', 'min', 'max', 'mean', 'first', 'last']
        .map((op) => [op, [op, 'm.loss']]))";
    let found = read(
        RUNS,
        &format!("f.jsonl().group(['run'], {{rows: 'count', ...{all}}}).map(Object.values)"),
    );
    let expected = json!([
        ["a", 2, 2, 4.5, "4.5", 1.5, 3, 2.25, 3, 1.5],
        ["b", 1, 0, 0, "0", null, null, null, null, null],
        [null, 1, 1, 2, "2", 2, 2, 2, 2, 2]
    ]);
    assert_eq!(found, expected);
}

#[test]
fn the_best_row_comes_out_whole_or_as_picked() {
    let best = "group([], {low: ['minBy', 'm.loss'], high: ['maxBy', 'm.loss']})[0]";
    assert_eq!(
        read(RUNS, &format!("f.jsonl().{best}.low")),
        json!({"run": "a", "m": {"loss": 1.5}, "note": "é"})
    );
    assert_eq!(read(RUNS, &format!("f.jsonl().pick('m').{best}.high")), json!({"m": {"loss": 3}}));
    assert_eq!(read("k,m.loss\na,10\nb,9\nc,9\n", &format!("f.csv().{best}.low.k")), "b");
}

#[test]
fn no_fields_make_one_group_even_of_no_rows() {
    let found = read("", "[f.jsonl().group([], {n: 'count'}), f.jsonl().group(['k'])]");
    assert_eq!(found, json!([[{"n": 0}], []]));
}

#[test]
fn nan_spreads_and_large_integers_stay_exact() {
    let each =
        "['sum', 'sumExact', 'min', 'max'].map((op) => f.jsonl().group([], {n: [op, 'n']})[0].n)";
    assert_eq!(
        read("{\"n\":1}\n{\"n\":NaN}\n{\"n\":2}", each),
        json!(["NaN!", "NaN", "NaN!", "NaN!"])
    );
    let found = read("{\"n\":9007199254740993}\n{\"n\":2}", each);
    assert_eq!(found, json!(["9007199254740995n", "9007199254740995", 2, "9007199254740993n"]));
    assert_eq!(
        read("n\n0.1\n0.20\n", "f.csv().group([], {n: ['sumExact', 'n']})"),
        json!([{"n": "0.30"}])
    );
    refuses("n\n1e999999999\n", "f.csv().group([], {n: ['sumExact', 'n']})", &["line 2"]);
}

#[test]
fn equal_values_share_a_group_however_they_are_written() {
    let text = ["1", "1.0", "\"1\"", "\"\\u0031\"", "{\"a\":1,\"b\":2}", "{\"b\": 2, \"a\": 1}"];
    let text = text.map(|value| format!("{{\"k\":{value}}}\n")).concat();
    let found = read(text, "f.jsonl().group(['k'], {n: 'count'}).map(Object.values)");
    assert_eq!(found, json!([[1, 2], ["1", 2], [{"a": 1, "b": 2}, 2]]));
}

#[test]
fn where_takes_values_lists_and_regexes() {
    let mut world = World::with(RUNS);
    for (conditions, count) in [
        ("{run: 'a'}", 2),
        ("{run: ['b', null]}", 2),
        ("{run: /^[AB]$/gi, ok: false}", 1),
        ("{'m.loss': [1.5, 2n]}", 2),
        ("{'m.loss': '2'}", 0),
        ("{'tags.0': 'x'}", 1),
        ("{note: 'é'}", 1),
        ("{run: []}", 0),
    ] {
        assert_eq!(
            world.get(&format!("f.jsonl().where({conditions}).count()")),
            count,
            "{conditions}"
        );
    }
    world.refuses("f.jsonl().where({run: undefined})", &["not undefined"]);
}

#[test]
fn where_reads_text_cells_as_what_they_spell() {
    let counts =
        "[{n: 500}, {n: '500'}, {n: null}, {b: true}].map((c) => f.csv().where(c).count())";
    assert_eq!(read("n,b\n500,TRUE\n500.0,no\n,true\nx,\n", counts), json!([2, 1, 1, 2]));
}

#[test]
fn a_key_spelt_with_a_dot_wins() {
    let text = "{\"a\":{\"b\":1},\"a.b\":2}\n{\"a.b\":3,\"a\":{\"b\":4}}\n{\"a\":{\"b\":5}}\n7\n";
    assert_eq!(
        read(text, "[...f.jsonl().pick('a.b')].map((row) => row['a.b'])"),
        json!([2, 3, 5, null])
    );
    assert_eq!(
        read(r#"{"m":{"val.loss":1}}"#, "[...f.jsonl().pick('m.val.loss')]"),
        json!([{"m.val.loss": 1}])
    );
}

#[test]
fn a_field_that_no_row_has_is_an_error() {
    refuses(RUNS, "f.jsonl().where({rnu: 'a'}).count()", &["`f`", "`rnu`"]);
    refuses(RUNS, "f.jsonl().group([], {n: ['sum', 'm.los']})", &["`m.los`"]);
    refuses(RUNS, "f.jsonl().pick('run').group(['ok'])", &["pick", "`ok`"]);
    refuses("a,b\n1,2\n", "[...f.csv().pick('c')]", &["`c`", "`a`, `b`"]);
    refuses("x\n", "f.match(/(x)/).group(['x'])", &["named groups"]);
}

#[test]
fn replace_folds_text_before_the_next_step() {
    let text = "{\"e\":{\"m\":\"é 12 of 3\"}}\n{\"e\":{\"m\":\"é 7 of 9\"}}\n{\"e\":{\"m\":4}}\n";
    let rows = "f.jsonl().replace('e.m', /\\d+/, '$&')";
    let found = read(text, &format!("[{rows}.group(['e.m'], {{n: 'count'}}), [...{rows}][0]]"));
    assert_eq!(
        found,
        json!([[{"e.m": "é $& of $&", "n": 2}, {"e.m": 4, "n": 1}], {"e": {"m": "é $& of $&"}}])
    );
    assert_eq!(read("k\naxé\n", "[...f.csv().replace('k', /x*/, '-')]"), json!([{"k": "-a--é-"}]));
}

#[test]
fn a_half_written_last_line_is_never_dropped_quietly() {
    for tail in [&b"{\"n\":"[..], b"{\"n\":\"\xc3"] {
        let mut world = World::with([b"{\"n\":1}\n", tail].concat());
        world.refuses("f.jsonl().count()", &["`f` line 2", "partialTail"]);
        let rows = "f.jsonl({partialTail: true})";
        assert_eq!(world.get(&format!("[{rows}.partial, {rows}.count()]")), json!([true, 1]));
        assert_eq!(world.problems()[0]["kind"], "partial_tail");
    }
    assert_eq!(
        read("1\n2", "((r) => [r.count(), r.partial])(f.jsonl({partialTail: true}))"),
        json!([2, false])
    );
    refuses("{\"n\":\n{\"n\":1}\n", "f.jsonl({partialTail: true}).count()", &["line 1"]);
}

#[test]
fn jsonl_takes_cut_surrogates_appended_files_and_huge_lines() {
    let long = "x".repeat(2 << 20);
    let text = format!(
        "{{\"k\":\"a\",\"t\":\"\\\\\\ud83d\"}}\n\u{feff}{{\"k\":\"a\",\"t\":\"{long}\"}}\n"
    );
    assert_eq!(
        read(text, "f.jsonl().group(['k'], {n: ['count', 't']})"),
        json!([{"k": "a", "n": 2}])
    );
}

const LOG: &str = "starting\nERROR disk\n  at a\n\n  at b\n\nINFO\nERROR net\n";
const RECORD: &str = "/^(?<level>[A-Z]+)(?: (?<text>.*))?$/";

#[test]
fn match_lists_the_lines_that_it_passes_over() {
    let mut world = World::with(LOG);
    let found = world.get(&format!("[...f.match({RECORD}, {{line: 'at'}})].map(Object.values)"));
    assert_eq!(found, json!([["ERROR", "disk", 2], ["INFO", null, 7], ["ERROR", "net", 8]]));
    let problem = &world.problems()[0];
    assert_eq!(problem["count"], 3);
    assert_eq!(problem["samples"], json!(["starting", "  at a", "  at b"]));
}

#[test]
fn a_continuation_takes_the_lines_up_to_the_next_match() {
    let mut world = World::with(LOG);
    let mut field = |name| {
        world.get(&format!(
            "[...f.match({RECORD}, {{continuation: '{name}'}})].map((r) => r.{name})"
        ))
    };
    assert_eq!(field("trace"), json!(["  at a\n\n  at b", "", ""]));
    assert_eq!(field("text"), json!(["disk\n  at a\n\n  at b", "", "net"]));
    assert_eq!(world.problems()[0]["samples"], json!(["starting"]));
}

#[test]
fn a_pass_that_never_ends_still_reports() {
    let mut world = World::with(LOG);
    world.value(&format!("var rows = f.match({RECORD})[Symbol.iterator](); rows.next()")).unwrap();
    assert_eq!(world.problems()[0]["count"], 1);
}

#[test]
fn many_sources_with_unmatched_lines_are_summed() {
    let mut world = World::new();
    (0..8).for_each(|n| world.put(&n.to_string(), "x\ny\n"));
    world.value("glob('*').map((path) => file(path).match(/z/).count())").unwrap();
    let problems = world.problems();
    assert_eq!(problems[5]["message"], "`match` passed over lines of 3 more sources.");
    assert_eq!(problems[5]["count"], 6);
}

#[test]
fn a_repeated_key_has_its_last_value() {
    let text = "{\"a\":{\"b\":1},\"a\":{\"c\":2}}\n{\"a\":{\"b\":3}}\n4\n";
    let picked = read(text, "f.jsonl().pick('a.b').toArray()");
    assert_eq!(picked, json!([{"a.b": null}, {"a.b": 3}, {"a.b": null}]));
}
