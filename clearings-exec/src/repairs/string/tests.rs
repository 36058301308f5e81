use boa_engine::{JsString, js_string};

use super::{Recent, piece};
use crate::repairs::testing::{assert_same_as_node, repaired};

#[test]
fn stock_slices_chain_and_pieces_do_not() {
    let text = JsString::from("word ".repeat(1000));
    let stock = text.slice(1, 5000);
    let _next = stock.slice(1, 4999);
    assert_eq!(stock.refcount(), Some(2));

    let first = piece(&text, 1..5000);
    let next = piece(&first, 1..4999);
    assert_eq!(first.refcount(), Some(1));
    assert_eq!(next, text.slice(2, 5000));
}

#[test]
fn a_long_string_outlasts_many_short_ones_and_goes_when_abandoned() {
    let mut recent = Recent::<bool>::new();
    let long = JsString::from("a".repeat(10_000));
    *recent.around(&long).2 = true;
    for _ in 0..100 {
        recent.around(&JsString::from("b".repeat(100)));
    }
    let (_, offset, seen) = recent.around(&long.slice(7, 20));
    assert_eq!((offset, *seen), (7, true));
    for _ in 0..4 {
        recent.around(&JsString::from("c".repeat(10_000)));
    }
    assert_eq!(long.refcount(), Some(1));
}

#[test]
fn a_search_of_wide_text_ignores_bytes_that_straddle_units() {
    let text = js_string!("\u{6100}\u{6200}\u{0100}ab");
    assert_eq!(super::find(text.as_str(), js_string!("ab").as_str(), 0), Some(3));
}

#[test]
fn replacements_keep_their_name_and_length_and_do_not_construct() {
    assert_eq!(repaired("[''.split.name, ''.split.length]"), r#"["split",2]"#);
    assert!(repaired("new ''.split()").starts_with("TypeError"));
    assert_eq!(repaired("Object.keys(String.prototype)"), "[]");
}

#[test]
fn methods_agree_with_node() {
    assert_same_as_node(
        r#"
        const bits = ["a", "b", "ab", "B", " ", "\n", "é", "\u2713", "\ud83d", "\ude00", "$", "$&", "$`", "$'", "$1", "$$", "$<"];
        const text = most => many(most, () => pick(bits)).join("");
        const odd = [undefined, null, NaN, -0, 1.7, -1.7, "2", Infinity, -Infinity, 2 ** 32 + 1, true, { valueOf: () => 1 }];
        const number = () => int(4) ? int(16) - 5 : pick(odd);
        const needle = () => int(8) ? text(2) : pick([undefined, null, 1, ["a"], new String("b")]);
        for (let round = 0; round < 500; round++) {
          const self = int(20) ? text(9) : pick([null, 1212, new String("abab"), ["a", "b"]]);
          const calls = [
            ["indexOf", needle(), number()], ["includes", needle(), number()],
            ["split", needle()], ["split", needle(), number()],
            ["replace", needle(), text(3)], ["replaceAll", needle(), text(3)],
            ["replaceAll", needle(), (...args) => show(args)],
            ["slice", number(), number()], ["substring", number(), number()], ["substr", number(), number()],
            ["repeat", number()], ["toLowerCase"], ["toUpperCase"],
          ];
          for (const [name, ...args] of calls) check([self, name, args], () => ""[name].apply(self, args));
        }
        for (const start of ["", "\u2713"]) {
          let rest = start + many(2000, () => pick(bits)).join("") + "x".repeat(2000);
          while (rest.length > 9) {
            rest = rest.slice(int(99), -1 - int(9));
            check("consumed", () => [rest.length, rest.slice(0, 5), rest.slice(-5), rest.indexOf("ab", 3)]);
          }
        }
        for (const name of ["split", "replace", "match", "search"]) {
          check(name, () => "text"[name]({ [Symbol[name]]: (...args) => args }, 7));
          check(name, () => "text"[name]({ [Symbol[name]]: 1 }));
        }
        check("a pattern", () => "a".includes(/a/));
        "#,
    );
}
