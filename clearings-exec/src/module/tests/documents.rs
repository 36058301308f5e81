use serde_json::json;

use super::world::{read, refuses};

#[test]
fn json_is_read_as_python_and_windows_save_it() {
    let found = read("\u{feff}[NaN, -Infinity,\r\n 9007199254740993]", "f.json()");
    assert_eq!(found, json!(["NaN!", "-Infinity!", "9007199254740993n"]));
    refuses("{\n\"a\": 1,\n}", "f.json()", &["`f` line 3", "Invalid JSON"]);
}

#[test]
fn yaml_scalars_follow_the_core_schema() {
    let text = "[no, on, ~, '1', 1, -1.5e3, 0x1f, 0o7, 1_000, 1.2.3, .inf, 2024-01-02, !!str 2, \
                True, 9007199254740993, 0x, +, nan]";
    let expected = json!([
        "no",
        "on",
        null,
        "1",
        1,
        -1500,
        31,
        7,
        "1_000",
        "1.2.3",
        "Infinity!",
        "2024-01-02",
        "2",
        true,
        "9007199254740993n",
        "0x",
        "+",
        "nan"
    ]);
    assert_eq!(read(text, "f.yaml()"), expected);
}

#[test]
fn yaml_keys_and_own_tags_keep_their_spelling() {
    let found = read("3.10: !Ref a\r\n__proto__: |\r\n  x\r\n  y\r\n", "Object.entries(f.yaml())");
    assert_eq!(found, json!([["3.10", {"!Ref": "a"}], ["__proto__", "x\ny\n"]]));
}

#[test]
fn a_yaml_bracket_may_close_under_its_key() {
    let found = read("a: [\n  \"x\"\n]\nb:\n  c: {\n    'd': 1\n  }\n", "f.yaml()");
    assert_eq!(found, json!({"a": ["x"], "b": {"c": {"d": 1}}}));
}

#[test]
fn yaml_documents_give_an_array_when_there_are_several() {
    assert_eq!(
        read("---\na: 1\n---\n", "[f.yaml(), f.yaml({all: true})]"),
        json!([{"a": 1}, [{"a": 1}]])
    );
    assert_eq!(read("a: 1\n---\nb: 2\n", "f.yaml()"), json!([{"a": 1}, {"b": 2}]));
    assert_eq!(read("# nothing\n", "[f.yaml(), f.yaml({all: true})]"), json!([null, []]));
}

#[test]
fn yaml_merges_give_way_to_own_keys_and_to_earlier_merges() {
    let text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {<<: [*a, *b], x: 3}\nd: {<<: *b}";
    let found = read(text, "[f.yaml().c, f.yaml().d]");
    assert_eq!(found, json!([{"x": 3, "y": 1, "z": 2}, {"y": 2, "z": 2}]));
}

#[test]
fn yaml_aliases_are_shared_and_not_expanded() {
    let levels = (1..40).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}]\n", n - 1));
    let text = format!("k0: &k0 x\n{}", levels.collect::<String>());
    assert_eq!(read(text, "f.yaml().k39.length"), 2);
}

#[test]
fn doubtful_yaml_is_refused_by_line() {
    refuses("a: 1\nb: 2\na: 3\n", "f.yaml()", &["line 3", "`a` appears twice"]);
    refuses("a: 1\nb: {{ x }}\n", "f.yaml()", &["line 2", "key"]);
    refuses("a: &a\n  b: *a\n", "f.yaml()", &["line 2", "alias"]);
    refuses("a: [1\n", "f.yaml()", &["Invalid YAML"]);
}

#[test]
fn toml_keeps_order_dates_and_large_integers() {
    let text = "\u{feff}z = 1_000\r\nd = 1979-05-27T07:32:00Z\r\ns = '''a\r\nb'''\r\n\
                n = [0xff, -inf, 1_0.5, +3, 9223372036854775807]\r\n[[t]]\r\nk = true";
    let expected = json!({"z": 1000, "d": "1979-05-27T07:32:00Z", "s": "a\nb",
        "n": [255, "-Infinity!", 10.5, 3, "9223372036854775807n"], "t": [{"k": true}]});
    assert_eq!(read(text, "f.toml()").to_string(), expected.to_string());
    refuses("a = 1\na = 2\n", "f.toml()", &["`f` line 2", "duplicate"]);
}

#[test]
fn xml_gives_the_root_with_entities_resolved() {
    let text = "\u{feff}<?xml version='1.0'?>\r\n<!-- c --><a k='1 &lt; 2&#10;'>\r\n \
                <n:b>x &amp; <![CDATA[<y>\r\n]]>&#233;</n:b>\r\n<c/></a>\r\n";
    let leaf = |name, text| json!({"name": name, "attributes": {}, "children": [], "text": text});
    let expected = json!({"name": "a", "attributes": {"k": "1 < 2\n"}, "text": "",
        "children": [leaf("n:b", "x & <y>\né"), leaf("c", "")]});
    assert_eq!(read(text, "f.xml()"), expected);
}

#[test]
fn xml_is_read_in_its_declared_encoding() {
    assert_eq!(
        read(b"<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9</a>", "f.xml().text"),
        "é"
    );
    assert_eq!(read("<?xml version='1.0' encoding='utf-16'?><a>é</a>", "f.xml().text"), "é");
    let string = "source(\"<?xml version='1.0' encoding='ISO-8859-1'?><a>é</a>\").xml().text";
    assert_eq!(read("", string), "é");
}

#[test]
fn xml_that_is_cut_or_malformed_is_refused() {
    refuses("<a>\n<b/>\n", "f.xml()", &["line 3", "ends inside"]);
    refuses("<a>\n</b>", "f.xml()", &["line 2"]);
    refuses("<a/>\n<a/>", "f.xml()", &["line 2", "second root"]);
    refuses("<a k='1' k='2'/>", "f.xml()", &["`k` appears twice"]);
    refuses("", "f.xml()", &["no element"]);
    refuses("<!DOCTYPE a [<!ENTITY e SYSTEM 'other'>]><a>&e;</a>", "f.xml()", &["&e;"]);
}
