//! Cuts a piece out of a string.
//!
//! A stock slice holds the string it was cut from, even if that is a slice too. Consuming a text
//! with `t = t.slice(1)` thus builds a chain that keeps growing and is freed by recursion.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use boa_engine::string::JsStrVariant::Utf16;
use boa_engine::{JsStr, JsString};

use super::recent::Recent;
use super::text::narrow;

/// Up to this length a chain of slices stays short, and a copy is cheap.
const SHORT: usize = 512;

thread_local! {
    static ORIGINS: RefCell<Recent<()>> = const { RefCell::new(Recent::new()) };
    static CHARACTERS: [OnceCell<JsString>; 256] = const { [const { OnceCell::new() }; 256] };
}

/// The units of `text` in `range`, which must lie within it. Takes constant time.
pub(crate) fn piece(text: &JsString, range: Range<usize>) -> JsString {
    if range.len() == text.len() {
        return text.clone();
    }
    if range.len() == 1
        && let Some(Ok(byte)) = text.code_unit_at(range.start).map(u8::try_from)
    {
        let make = || JsStr::latin1(&[byte]).into();
        return CHARACTERS.with(|all| all[usize::from(byte)].get_or_init(make).clone());
    }
    if range.len() > SHORT {
        return ORIGINS.with_borrow_mut(|origins| {
            let (origin, offset, ()) = origins.around(text);
            origin.slice(offset + range.start, offset + range.end)
        });
    }
    // One wide character makes a whole file UTF-16. Its other lines are quicker as Latin-1.
    if let Utf16(units) = text.variant()
        && let Some(bytes) = units.get(range.clone()).and_then(narrow)
    {
        let mut buffer = [0; SHORT];
        buffer.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte);
        return JsStr::latin1(&buffer[..range.len()]).into();
    }
    text.slice(range.start, range.end)
}
