//! Evaluates an expression on stock and on repaired Boa.

use boa_engine::{Context, Source};

/// What stock Boa makes of `expression`. See [`evaluate`].
pub(crate) fn stock(expression: &str) -> String {
    evaluate(expression, &mut Context::default())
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
