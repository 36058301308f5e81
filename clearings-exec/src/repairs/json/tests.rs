use boa_engine::js_string;
use boa_engine::property::Attribute;

use super::parse_data;
use crate::repairs::testing::{assert_same_as_node, evaluate, repaired, repaired_context, stock};

#[test]
fn lone_surrogates_and_deep_nesting_parse() {
    for expression in [
        r#"JSON.parse('"\\ud83d"').length"#,
        "JSON.parse('['.repeat(50000) + ']'.repeat(50000)).length",
    ] {
        assert!(stock(expression).starts_with("SyntaxError"));
        assert_eq!(repaired(expression), "1");
    }
}

#[test]
fn data_keeps_big_integers_and_reads_what_python_writes() {
    let context = &mut repaired_context();
    let text = r#"[9007199254740991, 9007199254740993, -9007199254740993, 1e20, NaN, Infinity,
        -Infinity, {"é": "é\n✓"}]"#;
    let data = parse_data(text, context).unwrap();
    context.register_global_property(js_string!("data"), data, Attribute::all()).unwrap();
    assert_eq!(
        evaluate(
            "data.map(v => typeof v == 'bigint' ? v + 'n' : v.é ?? String(v)).join()",
            context
        ),
        r#""9007199254740991,9007199254740993n,-9007199254740993n,100000000000000000000,NaN,Infinity,-Infinity,é\n✓""#
    );
}

#[test]
fn bad_data_is_reported_by_line_and_column() {
    let context = &mut repaired_context();
    let mut error = |text| parse_data(text, context).unwrap_err().to_string();
    assert_eq!(error("{\n \"é\": é}"), "Unexpected token 'é' at line 2, column 7");
    assert_eq!(error("[1,\n2"), "Unexpected end of JSON input at line 2, column 2");
    assert_eq!(error("{\"a\":1,}"), "Expected double-quoted property name at line 1, column 8");
}

#[test]
fn a_reviver_can_read_the_source_text() {
    let expression = "JSON.parse('1.50', (key, value, { source }) => source)";
    assert_eq!(repaired(expression), r#""1.50""#);
}

#[test]
fn values_and_revivers_agree_with_node() {
    assert_same_as_node(
        r#"
        const bits = ["a", "1", "é", "\u2713", "\ud83d", "\\n", "\\\\", "\\\"", "\\/", "\\u00e9", "\\ud83d", "\\uDE00"];
        const string = () => '"' + (int(9) ? many(3, () => pick(bits)).join("") : "__proto__") + '"';
        const scalars = ["0", "-0", "12", "-7", "1.5", "1e3", "2E-2", "1e999", "9007199254740993", "2147483648", "true", "false", "null"];
        const gap = () => pick(["", "", " ", "\r\n\t"]);
        const value = depth => gap() + [
          () => pick(scalars), string,
          () => "[" + many(3, () => value(depth - 1)).join() + "]",
          () => "{" + many(3, () => string() + gap() + ":" + value(depth - 1)).join() + "}",
        ][int(depth ? 4 : 2)]() + gap();
        for (let round = 0; round < 1000; round++) {
          const text = value(3), at = int(text.length);
          const broken = text.slice(0, at) + pick(["", ",", "x", "0", "-", ".", "e", '"', "\\", "]", "}", "\n", "NaN"]) + text.slice(at + int(3));
          check(text, () => JSON.parse(text));
          check(broken, () => JSON.parse(broken));
          check(text, () => {
            const seen = [];
            return [seen, JSON.parse(text, function (key, value) {
              seen.push([key, Object.keys(this)]);
              return typeof value === "number" ? value + 1 : value === null ? undefined : value;
            })];
          });
        }
        const wide = JSON.stringify(Object.fromEntries(Array.from({ length: 300 }, (_, i) => ["k" + i, i])));
        for (const text of [wide, undefined, null, 1, {}, ""]) check(text, () => JSON.parse(text));
        "#,
    );
}

#[test]
fn written_text_agrees_with_node() {
    assert_same_as_node(
        r#"
        const bits = ["a", "1", "é", "\u2713", "\ud83d", "\ude00", "\n", "\b", "\x1f", "\x7f", "\\", '"', "toJSON"];
        const string = () => many(3, () => pick(bits)).join("");
        const scalars = [0, -0, -7, 1.5, 1e21, 1e-7, NaN, -Infinity, true, false, null, undefined];
        const odd = [() => 1, Symbol(), 1n, new Date(0), new String("a"), new Map(), [1, , 2], { get a() { return 1 } },
          Object.create({ toJSON: key => key }), Object.assign([1], { toJSON: () => 2 }),
          Object.defineProperty({}, "toJSON", { value: () => 3 }), new Proxy([1], {})];
        const value = depth => [
          () => pick(int(9) ? scalars : odd), string,
          () => many(3, () => value(depth - 1)),
          () => Object.fromEntries(many(3, () => [string(), value(depth - 1)])),
        ][int(depth ? 4 : 2)]();
        const units = text => text?.split("").map(unit => unit.charCodeAt(0)).join();
        for (let round = 0; round < 1000; round++) {
          const data = value(3), space = pick([undefined, undefined, 0, 2, 11, -1, "\t"]);
          check(round, () => units(JSON.stringify(data, null, space)));
        }
        const cycle = [];
        cycle.push(cycle, cycle);
        check("cycle", () => JSON.stringify(cycle));
        for (const { prototype } of [Object, Array]) {
          prototype.toJSON = () => "inherited";
          const text = JSON.stringify({ a: [] });
          delete prototype.toJSON;
          check("inherited", () => text);
        }
        "#,
    );
}

#[test]
fn errors_are_worded_as_in_node() {
    for (text, message) in [
        ("oops", r#"Unexpected token 'o', "oops" is not valid JSON"#),
        ("", "Unexpected end of JSON input"),
        ("undefined", r#""undefined" is not valid JSON"#),
        ("{a:1}", "Expected property name or '}' in JSON at position 1"),
        ("1 2", "Unexpected non-whitespace character after JSON at position 2"),
        (
            "[1,2,3,4,5,6,x,7,8,9,10,11,12]",
            r#"Unexpected token 'x', ..."2,3,4,5,6,x,7,8,9,10"... is not valid JSON"#,
        ),
    ] {
        assert_eq!(repaired(&format!("JSON.parse({text:?})")), format!("SyntaxError: {message}"));
    }
}
