//! Evaluates an expression on stock and on repaired Boa.

use boa_engine::{Context, Source};

/// What stock Boa makes of `expression`. See [`evaluate`].
pub(crate) fn stock(expression: &str) -> String {
    let context = &mut Context::default();
    // Some of the faults are endless loops.
    context.runtime_limits_mut().set_loop_iteration_limit(100_000);
    evaluate(expression, context)
}

/// What Boa makes of `expression` once the built-ins are repaired. See [`evaluate`].
pub(crate) fn repaired(expression: &str) -> String {
    evaluate(expression, &mut repaired_context())
}

/// A new context with the repairs installed.
pub(crate) fn repaired_context() -> Context {
    let mut context = Context::default();
    super::install(&mut context);
    context
}

/// The value of `expression` in strict mode as JSON text, or `undefined`, or what it throws in the
/// form `TypeError: message`.
pub(crate) fn evaluate(expression: &str, context: &mut Context) -> String {
    let script = format!(
        "'use strict'; try {{ String(JSON.stringify(({expression}))) }} catch (e) {{ String(e) }}"
    );
    match context.eval(Source::from_bytes(&script)) {
        Ok(text) => text.as_string().unwrap().to_std_string_escaped(),
        Err(error) => error.to_string(),
    }
}

/// What a script given to [`assert_same_as_node`] can use. `check(label, f)` records what `f`
/// returns or the kind of error it throws; `int`, `pick` and `many` draw from a seeded generator.
const HARNESS: &str = r#"
const lines = [];
const int = n => { seed = seed * 48271 % 2147483647; return seed % n; };
const pick = choices => choices[int(choices.length)];
const many = (most, make) => Array.from({ length: int(most + 1) }, make);
const show = value => {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "function";
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "-0" : String(value);
  const members = Object.keys(value).map(key => show(key) + ":" + show(value[key]));
  return (Array.isArray(value) ? value.length : "") + "{" + members.join() + "}";
};
const check = (label, f) => {
  let result;
  try { result = show(f()); } catch (error) { result = "throws " + error.name; }
  lines.push(show(label) + " => " + result);
};
"#;

/// Runs `script` on repaired Boa and on Node, which must record the same results.
/// `CLEARINGS_TEST_SEED` draws other cases.
#[track_caller]
pub(crate) fn assert_same_as_node(script: &str) {
    use std::io::Write;

    let seed = std::env::var("CLEARINGS_TEST_SEED").unwrap_or_else(|_| "1".into());
    let program = format!(
        "(() => {{ 'use strict'; let seed = {seed}; {HARNESS}{script}; return lines.join('\\n') }})()"
    );
    let mut file = tempfile::NamedTempFile::new().unwrap();
    write!(file, "process.stdout.write({program})").unwrap();
    let node = std::process::Command::new("node").arg(file.path()).output().expect("Node runs");
    assert!(node.status.success(), "{}", String::from_utf8_lossy(&node.stderr));
    let theirs = String::from_utf8(node.stdout).unwrap();
    assert!(!theirs.is_empty(), "the script checks nothing");

    let ours = repaired_context().eval(Source::from_bytes(&program)).unwrap();
    let ours = ours.as_string().unwrap().to_std_string_escaped();
    let differences = ours.lines().zip(theirs.lines()).filter(|(ours, theirs)| ours != theirs);
    let report = differences.take(10).map(|(ours, theirs)| format!("Boa  {ours}\nNode {theirs}\n"));
    let report: String = report.collect();
    assert!(report.is_empty() && ours.lines().count() == theirs.lines().count(), "\n{report}");
}
