use serde_json::json;

use super::world::{World, read, refuses};

const ROWS: &str = "f.csv().toArray()";

#[test]
fn files_as_people_save_them_read_like_a_clean_one() {
    let mut world = World::new();
    for text in [
        "id,name\n007,a b\n2,c\n",
        "\u{feff}id,name\r\n007,a b\r\n2,c",
        "id,name\r007,a b\r2,c\r",
        "\n\nid,name\n\n007,a b\n,\n  \n2,c\n,\n",
        "id;name\n007;a b\n2;c\n",
        "id\tname\n007\ta b\n2\tc\n",
        "id|name\n007|a b\n2|c\n",
        "sep=;\nid;name\n007;a b\n2;c\n",
        " id , name \n007,a b\n2,c\n",
        "id, \"name\"\n007, \"a b\"\n2, c\n",
        "\"id\",\"name\"\n\"007\",\"a b\"\n\"2\",\"c\"\n",
        "id,name,,\n007,a b,,\n2,c,,\n",
    ] {
        world.put("f", text);
        let expected = json!([{"id": "007", "name": "a b"}, {"id": "2", "name": "c"}]);
        assert_eq!(world.get(ROWS), expected, "{text:?}");
    }
}

#[test]
fn quotes_hold_delimiters_quotes_and_line_ends() {
    let found = read("a,b\r\n\"1,\"\"x\"\"\",\"l1\r\n\r\nl2\"\r\n5\" nail, y\r\n", ROWS);
    assert_eq!(found, json!([{"a": "1,\"x\"", "b": "l1\n\nl2"}, {"a": "5\" nail", "b": " y"}]));
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    refuses("a,b\n1,\"x\n2,y\n", ROWS, &["line 2", "never closes"]);
    refuses("a,b\n1,\"x\n2,\"y\"\n", ROWS, &["line 2", "quote"]);
}

#[test]
fn a_cell_that_only_starts_with_a_quotation_is_kept_as_written() {
    let found = read("a\tb\tc\n\"x\" or \"y\"\t\"p\"\"q\"\t\"Hi\" she said\n", ROWS);
    assert_eq!(found, json!([{"a": "\"x\" or \"y\"", "b": "p\"q", "c": "\"Hi\" she said"}]));
}

#[test]
fn a_title_above_the_header_names_the_option() {
    for title in ["Sales\n\n", "Sales,,\n\n", "Sales, 2024\n\n"] {
        let text = format!("{title}a,b,c\n1,2,3\n");
        refuses(&text, ROWS, &["`f` line 3", "{skip: 2}"]);
        assert_eq!(
            read(&text, "f.csv({skip: 2}).toArray()"),
            json!([{"a": "1", "b": "2", "c": "3"}])
        );
    }
    refuses("Sales\na;b\n1;2\n", ROWS, &["line 2", "{skip: 1}"]);
}

#[test]
fn a_last_row_of_totals_is_not_counted_unasked() {
    let sum = |options| format!("f.csv({options}).group([], {{n: ['sum', 'n']}})[0].n");
    for text in
        ["a,b,n\nx,,1\ny,,2\nTotal,,3\n,,\nMade,today,\n", "a;b;n\nx;;1\ny;;2\n;GRAND TOTAL:;3"]
    {
        refuses(text, &sum(""), &["`f` line 4", "totals"]);
        assert_eq!(read(text, &sum("{totals: 'drop'}")), json!(3));
        assert_eq!(read(text, &sum("{totals: 'keep'}")), json!(6));
    }
    assert_eq!(read("firm,n\nShell,1\nTotal,2\nTotalEnergies,3\n", &sum("")), json!(6));
}

#[test]
fn the_first_name_may_have_a_line_break() {
    assert_eq!(read("\"a\nb\";c\n1;2\n", ROWS), json!([{"a\nb": "1", "c": "2"}]));
}

#[test]
fn duplicate_headers_are_settled_by_naming_the_columns() {
    refuses("a,a\n1,2\n", ROWS, &["line 1", "`a`", "columns"]);
    let named = "f.csv({columns: ['x', 'y'], skip: 1}).toArray()";
    assert_eq!(read("a,a\n1,2\n", named), json!([{"x": "1", "y": "2"}]));
}

#[test]
fn uneven_rows_are_refused_unless_asked_for() {
    refuses("a,b\n1,2\n3", "f.csv().count()", &["line 3", "ragged"]);
    refuses("a,b\nSmith, J,\n", "f.csv().count()", &["line 2", "ragged"]);
    let found = read("a,b\n1\n2,3,4\n", "f.csv({ragged: true}).toArray()");
    assert_eq!(found, json!([{"a": "1", "b": null}, {"a": "2", "b": "3"}]));
}

#[test]
fn two_possible_delimiters_need_the_option() {
    refuses("a,b;c\n1;2\n", ROWS, &["line 1", "delimiter"]);
    assert_eq!(read("a,b;c\n1;2\n", "f.csv({delimiter: ';'}).columns"), json!(["a,b", "c"]));
    assert_eq!(read("\"a,b\";c\n", "f.csv().columns"), json!(["a,b", "c"]));
}

#[test]
fn an_empty_file_has_no_rows() {
    assert_eq!(read("", "[f.csv().where({x: 1}).count(), f.csv().columns]"), json!([0, []]));
}

#[test]
fn numbers_are_read_where_they_can_mean_only_one_thing() {
    let mut world = World::new();
    for (delimiter, options, cell, expected) in [
        (',', "", "1.200", "1.200"),
        (',', "", "1,234.50", "1234.50"),
        (',', "", "1,23,456.5", "123456.5"),
        (',', "", " −1e3 ", "-1000"),
        (',', "", "+.5", "0.5"),
        (';', "", "12,50", "12.50"),
        (';', "", "0.125", "0.125"),
        (';', "", "1.234,5", "1234.5"),
        (';', "", "1\u{a0}234", "1234"),
        (',', "{decimal: '.'}", "1,234", "1234"),
        (';', "{decimal: ','}", "1,234", "1.234"),
        (';', "{decimal: ','}", "1.200", "1200"),
    ] {
        world.put("f", format!("k{delimiter}n\nx{delimiter}\"{cell}\"\n"));
        let sum = world.get(&format!("f.csv({options}).group([], {{n: ['sumExact', 'n']}})[0].n"));
        assert_eq!(sum, expected, "{cell}");
    }
}

#[test]
fn other_numbers_are_refused_by_line() {
    let mut world = World::new();
    for (delimiter, options, cell, advice) in [
        (',', "", "1,234", "decimal"),
        (',', "", "1,5", "decimal"),
        (';', "", "1.200", "decimal"),
        (';', "", "1,234", "decimal"),
        (';', "{decimal: ','}", "1.5", "decimal"),
        (',', "", "$5", "not a number"),
        (',', "", "2024-01-02", "not a number"),
        (',', "", "1.2.3", "not a number"),
        (',', "", "-", "not a number"),
    ] {
        world.put("f", format!("k{delimiter}n\nx{delimiter}1\ny{delimiter}\"{cell}\"\n"));
        for operation in ["sum", "sumExact", "max"] {
            let script = format!("f.csv({options}).group([], {{n: ['{operation}', 'n']}})");
            world.refuses(&script, &["`f` line 3", cell, advice]);
        }
    }
}
