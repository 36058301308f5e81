use boa_engine::Source;

use super::{Groups, matcher_of};
use crate::repairs::testing::{assert_same_as_node, repaired, repaired_context, stock};

#[test]
fn stock_faults_are_mended() {
    for (expression, right) in [
        (r"'tests ok'.replace(/[\W_]+/gi, '-')", r#""tests-ok""#),
        (r"/[\W]/iu.test('s')", "false"),
        (r"/[\u0080-\uffff]/i.test('k')", "false"),
        (r"'a😀b'.split(/\ud83d\ude00/)", r#"["a","b"]"#),
        (r"[/a\/b/.source, new RegExp('[/]/').source]", r#"["a\\/b","[/]\\/"]"#),
        (r"new RegExp(/3\/4/.source).test('3/4')", "true"),
        ("Object.keys(RegExp.prototype)", "[]"),
    ] {
        assert_ne!(stock(expression), right);
        assert_eq!(repaired(expression), right);
    }
}

#[test]
fn escapes_that_are_only_proposed_are_invalid_as_on_node() {
    assert_same_as_node(
        r#"
        for (const source of ["\\Aa", "a\\z", "a\\Z"]) for (const flags of ["", "u", "v"]) {
          check([source, flags], () => ["a", "AazZ"].map(text => new RegExp(source, flags).test(text)));
        }
        "#,
    );
}

#[test]
fn the_last_match_is_refused_instead_of_being_undefined() {
    let expression = r"(/(\d+)/.test('a12'), RegExp.$1)";
    assert_eq!(stock(expression), "undefined");
    assert!(
        repaired(expression).contains("RegExp.$1, is not supported. Keep the result of `exec`")
    );
}

#[test]
fn a_matcher_reads_utf8_lines_cold_and_warm() {
    let context = &mut repaired_context();
    let regexp = context.eval(Source::from_bytes(r"/(?<key>\S+)=(\d+)?/gy")).unwrap();
    let matcher = matcher_of(&regexp, context).unwrap().unwrap();
    assert_eq!(matcher.names[0].1, 1);
    let mut groups = Groups::new();
    for _ in 0..1000 {
        assert!(matcher.is_match(" a=") && !matcher.is_match("é"));
        assert!(matcher.find_in("=   b=", &mut groups));
        assert_eq!(groups, [Some(4..6), Some(4..5), None]);
        assert!(matcher.find_in("é 😀é=12", &mut groups));
        assert_eq!(groups, [Some(3..12), Some(3..9), Some(10..12)]);
    }
}

#[test]
fn random_patterns_agree_with_node_cold_and_warm() {
    assert_same_as_node(
        r#"
        const atoms = String.raw`a a b b k S 1 \n \r é É ſ ✓ 😀 \ud83d \ud83d\ude00 \/ - . . \d \w \W \s \S [ab] [^a] [^\n]
          [a-z] [\W_] [^\W\d] [\s\S] [^] [à-ÿ] [\u0080-\uffff] [\d-] \x20 \0 \p{L} \P{Lu}`.split(/\s+/);
        let names = 0;
        const term = depth => {
          if (int(7) === 0) return pick(["^", "$", "\\b", "\\B"]);
          if (depth && int(14) === 0) return pick(["(?=", "(?!", "(?<=", "(?<!"]) + choice(depth - 1) + ")";
          const group = () => pick(["(", "(", "(?:", `(?<n${names++}>`]) + choice(depth - 1) + ")";
          const atom = depth && int(3) === 0 ? group() : int(40) ? pick(atoms) : "\\1";
          return atom + (int(3) ? "" : pick(["*", "+", "?", "{2}", "{1,2}", "{0}"]) + pick(["", "", "?"]));
        };
        const choice = depth => Array.from({ length: int(3) ? 1 : 2 }, () => many(3, () => term(depth)).join("")).join("|");
        const narrow = ["a", "a", "b", "ab", "A", "k", "s", "1", " ", "\n", "\r\n", "/", "-", "_", "é", "É", "\xa0"];
        const wide = [...narrow, "ſ", "\u212a", "✓", "\u2003", "\u2028", "😀", "\ud83d"];
        // A pattern earns its automaton by being used.
        const warmUp = re => { for (let i = 0; i < 1000; i++) "".search(re); };
        for (let round = 0; round < 250; round++) {
          names = 0;
          const source = choice(2), flags = [..."dgimsuy"].filter(() => int(4) === 0).join("");
          let re;
          check([source, flags], () => String(re = new RegExp(source, flags)));
          if (!re) continue;
          for (let turn = 0; turn < 5; turn++) {
            if (turn === 2) warmUp(re);
            // Node lets an empty match fall inside a surrogate pair, which the standard does not.
            const bits = int(2) ? narrow : re.unicode && /\\B|\(\?<?!|\\1/.test(source) ? wide.slice(0, -2) : wide;
            const text = many(7, () => pick(bits)).join(""), from = re.unicode ? 0 : int(4);
            const calls = {
              exec: () => re.exec(text), test: () => re.test(text), match: () => text.match(re),
              search: () => text.search(re), split: () => text.split(re, pick([undefined, 2])),
              matchAll: () => [...text.matchAll(re)], plain: () => text.replace(re, "-"),
              template: () => text.replace(re, "<$1|$2$&$01$10$<n0>$`$$>"),
              // Node sometimes gives a callback "" for a group that took no part.
              callback: () => text.replace(re, (...args) => show(args).replaceAll("undefined", `""`)),
            };
            for (const name in calls) {
              re.lastIndex = from;
              check([name, source, flags, text, from, turn], () => [calls[name](), re.lastIndex]);
            }
          }
        }
        "#,
    );
}

#[test]
fn slices_of_long_texts_agree_with_node() {
    assert_same_as_node(
        r#"
        for (const extra of ["", "✓", "\r", "\u2028"]) {
          const text = Array.from({ length: 3000 }, () => pick(["ab", " ", "\n", "12", "é", extra])).join("");
          for (const re of [/^\w+$/gm, /(?<=a)b\s/g, /\d.\S/g, /é+/g, /\w/y, /^.*\n/]) {
            for (let round = 0; round < 20; round++) {
              const part = text.slice(int(2000), 2500 + int(500));
              re.lastIndex = int(100);
              check([extra, String(re)], () => { const m = re.exec(part); return [m && m[0], re.lastIndex, part.split(re).length]; });
            }
          }
        }
        "#,
    );
}

#[test]
fn subclasses_and_overrides_agree_with_node() {
    assert_same_as_node(
        r#"
        const uses = [re => re.test("aba"), re => "aba".match(re), re => "aba".replace(re, "-"),
          re => "aba".split(re), re => "aba".search(re), re => [..."aba".matchAll(re)], re => "aba".replaceAll(re, "-"),
          re => [re.flags, re.source, String(re), re instanceof RegExp, RegExp(re) === re, new RegExp(re, "y").flags],
          re => Object.prototype.toString.call(re), re => Object.getOwnPropertyDescriptors(re).lastIndex];
        let calls = 0;
        const stockExec = RegExp.prototype.exec;
        function counted(text) { calls++; return stockExec.call(this, text); }
        class Counted extends RegExp { exec(text) { return counted.call(this, text); } }
        const makers = [() => /a/g, () => new Counted("a", "g"), () => Object.assign(/a/g, { exec: counted }),
          () => Object.freeze(/a/g), () => Object.freeze(/a/), () => Object.assign(/a/g, { lastIndex: "1" }),
          () => { const re = /b/; re.test("b"); return re.compile("a", "g"); },
          () => RegExp({ [Symbol.match]: true, source: "a", flags: "g" }),
          () => { RegExp.prototype.exec = counted; return /a/g; }];
        makers.forEach((make, m) => uses.forEach((use, u) => check([m, u], () => [use(make()), calls])));
        RegExp.prototype.exec = stockExec;
        for (const args of [[], ["\\\n"], ["a/b\n"], ["("], ["a", "gg"], ["a", "uv"], [null], ["\\k<a>(?<a>.)"], ["]{"], ["\\c"],
          ["[\\p{L}--[a-z]]", "v"], ["[\\q{ab|c}&&\\q{ab}]", "v"]]) {
          check(args, () => [String(new RegExp(...args)), new RegExp(...args).exec("\\c]{ab\nnullÉ")]);
        }
        check("shape", () => [RegExp.name, RegExp.length, /a/.constructor === RegExp, RegExp[Symbol.species] === RegExp,
          RegExp.prototype.source, RegExp.prototype.flags, /a/[Symbol.replace].name, "a.b".match("."), "a".search()]);
        "#,
    );
}
