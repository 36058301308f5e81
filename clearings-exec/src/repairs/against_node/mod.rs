//! Compares dates, numbers, locales and globals with Node, on seeded cases from `cases.mjs`.
//!
//! Set `CLEARINGS_CASES` to the number of cases of each kind and `CLEARINGS_SEED` for a longer run.

use std::process::Command;
use std::rc::Rc;

use boa_engine::context::HostHooks;
use boa_engine::{Context, Source};
use serde::Deserialize;

#[derive(Deserialize)]
struct Cases {
    /// Earlier releases of Node write some times and URLs differently.
    node_major: u32,
    /// Defines `show`, which turns what a function returns or throws into text.
    prelude: String,
    /// Each expression, and what Node shows for it.
    cases: Vec<(String, String)>,
}

struct Utc;

impl HostHooks for Utc {
    fn local_timezone_offset_seconds(&self, _: i64) -> i32 {
        0
    }
}

/// Every case of `kind` must give Node's answer, except that this share may be refused.
fn compare(kind: &str, most_refused_percent: usize) {
    let setting = |name, default: &str| std::env::var(name).unwrap_or_else(|_| default.to_owned());
    let output = Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/src/repairs/against_node/cases.mjs"))
        .args([kind, &setting("CLEARINGS_CASES", "1500"), &setting("CLEARINGS_SEED", "1")])
        .env_clear()
        .envs([("PATH", setting("PATH", "").as_str()), ("TZ", "UTC"), ("LC_ALL", "en_US.UTF-8")])
        .output()
        .expect("these tests need Node 26");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let Cases { node_major, prelude, cases } = serde_json::from_slice(&output.stdout).unwrap();
    assert!(node_major >= 26, "these tests need Node 26 first on the PATH");

    let context = &mut Context::builder().host_hooks(Rc::new(Utc)).build().unwrap();
    super::install(context);
    context.eval(Source::from_bytes(&prelude)).unwrap();
    let (mut refused, mut wrong) = (0, Vec::new());
    for (expression, node) in &cases {
        let ours = context.eval(Source::from_bytes(&format!("show(() => {expression})"))).unwrap();
        let ours = ours.as_string().unwrap().to_std_string_escaped();
        if ours == "refused" && !node.starts_with("throws") {
            refused += 1;
        } else if ours != *node && ours != "refused" && !(kind == "math" && are_close(&ours, node))
        {
            wrong.push(format!("{expression}\n  node: {node}\n  ours: {ours}"));
        }
    }
    println!("{kind}: {} cases, {refused} refused, {} wrong", cases.len(), wrong.len());
    wrong.sort_by_key(String::len);
    assert!(wrong.is_empty(), "{}", wrong[..wrong.len().min(25)].join("\n"));
    assert!(refused * 100 <= cases.len() * most_refused_percent, "{refused} were refused");
}

/// Whether two shown numbers are at most two doubles apart. The standard leaves the last bit of
/// `Math`'s approximations open, and releases of Node differ in it.
fn are_close(ours: &str, node: &str) -> bool {
    let bits = |shown: &str| Some(shown.strip_prefix("number")?.parse::<f64>().ok()?.to_bits());
    bits(ours).zip(bits(node)).is_some_and(|(ours, node)| ours.abs_diff(node) <= 2)
}

macro_rules! kinds {
    ($($kind:ident: $most_refused_percent:expr,)*) => {$(
        #[test]
        fn $kind() {
            // Boa's parser needs a worker's stack.
 stacker::grow(256 << 20, || compare(stringify!($kind), $most_refused_percent));
        }
    )*};
}

kinds! {
    date_spellings: 10,
    date_scraps: 25,
    date_methods: 0,
    number_reading: 0,
    number_writing: 0,
    math: 0,
    exact_math: 0,
    collation: 0,
    letter_case: 0,
    number_formats: 15,
    date_formats: 40,
    urls: 0,
    search_params: 0,
    encodings: 0,
    clones: 0,
}
