//! Shows a fault on stock Boa, and that the rewrites mend it.

use std::panic::catch_unwind;

use crate::engine::testing::value;
use crate::repairs::testing::stock;

/// Checks that a function with this body gives `expected` when compiled, and not on stock Boa.
#[track_caller]
pub(super) fn mended(body: &str, expected: &str) {
    let call = format!("(() => {{ {body} }})()");
    assert_eq!(value(&call), expected, "{body}");
    let unmended = catch_unwind(|| stock(&call)).unwrap_or_default();
    assert_ne!(unmended, expected, "Boa no longer needs the rewrite for: {body}");
}
