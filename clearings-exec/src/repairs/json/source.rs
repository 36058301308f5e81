//! The kinds of text that the JSON parser reads.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;

use boa_engine::property::PropertyKey;
use boa_engine::{JsStr, JsString};
use rustc_hash::FxBuildHasher;

use crate::repairs::string::{Builder, piece};

/// A JSON text. Its syntax is ASCII, so the parser need not know how the rest is encoded.
pub(super) trait Source {
    type Unit: Copy + Into<u16>;

    /// Whether this is data, in which big integers stay exact and `NaN` and `Infinity` are values.
    const IS_DATA: bool;

    fn units(&self) -> &[Self::Unit];

    /// The units in `range`, if they are Latin-1 as they stand.
    fn latin1(&self, range: Range<usize>) -> Option<&[u8]>;

    fn string(&self, range: Range<usize>) -> JsString;

    fn append(&self, range: Range<usize>, out: &mut Builder) {
        match self.latin1(range.clone()) {
            Some(bytes) => out.push(JsStr::latin1(bytes)),
            None => out.push(self.string(range).as_str()),
        }
    }

    /// Records repeat their keys, so recent ones are used again instead of being allocated.
    fn key(&self, range: Range<usize>) -> PropertyKey {
        const SLOTS: usize = 256;
        thread_local! {
            static KEYS: RefCell<[Option<JsString>; SLOTS]> =
                const { RefCell::new([const { None }; SLOTS]) };
        }
        let Some(bytes) = self.latin1(range.clone()) else { return self.string(range).into() };
        let name = JsStr::latin1(bytes);
        let [slot, ..] = FxBuildHasher.hash_one(bytes).to_le_bytes();
        KEYS.with_borrow_mut(|keys| match &mut keys[usize::from(slot)] {
            Some(known) if *known == name => known.clone().into(),
            other => other.insert(name.into()).clone().into(),
        })
    }
}

/// A file or an input.
impl Source for str {
    type Unit = u8;
    const IS_DATA: bool = true;

    fn units(&self) -> &[u8] {
        self.as_bytes()
    }

    fn latin1(&self, range: Range<usize>) -> Option<&[u8]> {
        Some(&self.as_bytes()[range]).filter(|bytes| bytes.is_ascii())
    }

    fn string(&self, range: Range<usize>) -> JsString {
        self[range].into()
    }
}

/// The argument of `JSON.parse`, with its units.
pub(super) struct Script<'a, U>(pub(super) &'a JsString, pub(super) &'a [U]);

impl<U: Copy + Into<u16> + bytemuck::Pod> Source for Script<'_, U> {
    type Unit = U;
    const IS_DATA: bool = false;

    fn units(&self) -> &[U] {
        self.1
    }

    fn latin1(&self, range: Range<usize>) -> Option<&[u8]> {
        (size_of::<U>() == 1).then(|| bytemuck::cast_slice(&self.1[range]))
    }

    fn string(&self, range: Range<usize>) -> JsString {
        piece(self.0, range)
    }
}
