//! Remembers something about the long strings in use, and finds it again from their slices.

use std::ops::Range;

use boa_engine::JsString;
use boa_engine::string::JsStrVariant::{Latin1, Utf16};

/// How many strings of one length can be used in turn without displacing each other.
const CREDIT_PER_UNIT: usize = 4;

/// Long strings that were used lately, each with a `T`.
///
/// A string goes only once other strings as long as itself have come, so linear work on each
/// newcomer stays linear overall.
pub(crate) struct Recent<T> {
    entries: Vec<Entry<T>>,
}

struct Entry<T> {
    text: JsString,
    credit: usize,
    value: T,
}

impl<T: Default> Recent<T> {
    pub(crate) const fn new() -> Self {
        Self { entries: Vec::new() }
    }

    /// The remembered string that `text` is a slice of, or else `text` itself; where `text` starts
    /// in it; and its `T`.
    pub(crate) fn around(&mut self, text: &JsString) -> (&JsString, usize, &mut T) {
        let (inner, unit_bytes) = storage(text);
        let known = self.entries.iter().position(|entry| {
            let (outer, _) = storage(&entry.text);
            outer.start <= inner.start && inner.end <= outer.end
        });
        let index = known.unwrap_or_else(|| self.admit(text));
        let entry = &mut self.entries[index];
        entry.credit = entry.text.len().saturating_mul(CREDIT_PER_UNIT);
        let offset = (inner.start - storage(&entry.text).0.start) / unit_bytes;
        (&entry.text, offset, &mut entry.value)
    }

    fn admit(&mut self, text: &JsString) -> usize {
        self.entries.retain_mut(|entry| {
            let abandoned = entry.text.refcount() == Some(1);
            let rate = if abandoned { 2 * CREDIT_PER_UNIT } else { 1 };
            entry.credit = entry.credit.saturating_sub(text.len().saturating_mul(rate));
            entry.credit > 0
        });
        self.entries.push(Entry { text: text.clone(), credit: 0, value: T::default() });
        self.entries.len() - 1
    }
}

/// The addresses of a string's units, and the size of one.
fn storage(text: &JsString) -> (Range<usize>, usize) {
    let (start, unit_bytes) = match text.variant() {
        Latin1(bytes) => (bytes.as_ptr().addr(), 1),
        Utf16(units) => (units.as_ptr().addr(), 2),
    };
    (start..start + text.len() * unit_bytes, unit_bytes)
}
