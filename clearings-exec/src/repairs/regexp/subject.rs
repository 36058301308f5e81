//! A text in the form that each engine reads: bytes for the automaton, UTF-16 for backtracking.
//!
//! A long string is converted once for all its slices and for all calls.

use std::cell::{OnceCell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use boa_engine::JsString;
use boa_engine::string::JsStrVariant::{Latin1, Utf16};

use crate::repairs::string::Recent;

/// Up to this length, converting a string again is cheaper than remembering it.
const SHORT: usize = 256;

thread_local! {
    static LONG: RefCell<Recent<Rc<Forms>>> = const { RefCell::new(Recent::new()) };
}

/// What has been worked out about a string so far.
#[derive(Default)]
struct Forms {
    widened: OnceCell<Vec<u16>>,
    narrowed: OnceCell<Option<Narrowed>>,
    has_return: OnceCell<bool>,
}

/// One byte for each unit of a text.
pub(super) struct Narrowed {
    bytes: Vec<u8>,
    has_stand_ins: bool,
}

/// A string to search.
pub(super) struct Subject<'a> {
    pub(super) text: &'a JsString,
    /// The string that is converted, where `text` lies in it, and its forms.
    outer: OnceCell<(JsString, Range<usize>, Rc<Forms>)>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(text: &'a JsString) -> Self {
        Self { text, outer: OnceCell::new() }
    }

    fn outer(&self) -> &(JsString, Range<usize>, Rc<Forms>) {
        let length = self.text.len();
        self.outer.get_or_init(|| {
            if length <= SHORT {
                return (self.text.clone(), 0..length, Rc::default());
            }
            LONG.with_borrow_mut(|long| {
                let (outer, offset, forms) = long.around(self.text);
                (outer.clone(), offset..offset + length, forms.clone())
            })
        })
    }

    pub(super) fn units(&self) -> &[u16] {
        if let Utf16(units) = self.text.variant() {
            return units;
        }
        let (outer, range, forms) = self.outer();
        &forms.widened.get_or_init(|| outer.to_vec())[range.clone()]
    }

    /// One byte for each unit. With `stand_ins`, a unit beyond Latin-1 becomes a byte that no
    /// pattern written in ASCII can tell from it.
    pub(super) fn bytes(&self, stand_ins: bool) -> Option<&[u8]> {
        if let Latin1(bytes) = self.text.variant() {
            return Some(bytes);
        }
        let (outer, range, forms) = self.outer();
        let Utf16(units) = outer.variant() else { return None };
        let narrowed = forms.narrowed.get_or_init(|| Narrowed::of(units)).as_ref()?;
        Some(&narrowed.bytes(stand_ins)?[range.clone()])
    }

    /// Whether the text may hold a carriage return.
    pub(super) fn may_have_return(&self) -> bool {
        let (outer, _, forms) = self.outer();
        *forms.has_return.get_or_init(|| outer.contains(b'\r'))
    }
}

impl Narrowed {
    pub(super) fn of(units: &[u16]) -> Option<Self> {
        let (mut has_stand_ins, mut has_separators) = (false, false);
        let stand_in = |&unit: &u16| {
            u8::try_from(unit).unwrap_or_else(|_| {
                has_stand_ins = true;
                has_separators |= matches!(unit, 0x2028 | 0x2029);
                let space =
                    matches!(unit, 0x1680 | 0x2000..=0x200A | 0x202F | 0x205F | 0x3000 | 0xFEFF);
                if space { 0xA0 } else { 0x80 }
            })
        };
        let bytes = units.iter().map(stand_in).collect();
        // No byte beyond ASCII ends a line, as the line and paragraph separators do.
        (!has_separators).then_some(Self { bytes, has_stand_ins })
    }

    /// The bytes, unless they hold stand-ins and those are not allowed.
    pub(super) fn bytes(&self, stand_ins: bool) -> Option<&[u8]> {
        (stand_ins || !self.has_stand_ins).then_some(&self.bytes)
    }
}
