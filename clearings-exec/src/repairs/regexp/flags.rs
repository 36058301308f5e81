//! The flags of a regular expression.

use boa_engine::JsStr;

/// The letters, in the order in which `flags` lists them.
pub(super) const LETTERS: &str = "dgimsuvy";

/// A set of flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Flags(u8);

impl Flags {
    /// Refuses unknown and repeated letters, and `u` together with `v`.
    pub(super) fn parse(text: JsStr<'_>) -> Option<Self> {
        let mut flags = Self::default();
        for letter in text.code_points_lossy() {
            let bit = 1 << LETTERS.find(letter)?;
            if flags.0 & bit != 0 {
                return None;
            }
            flags.0 |= bit;
        }
        (!(flags.has(b'u') && flags.has(b'v'))).then_some(flags)
    }

    #[inline]
    pub(crate) fn has(self, letter: u8) -> bool {
        LETTERS.bytes().position(|known| known == letter).is_some_and(|bit| self.0 >> bit & 1 == 1)
    }

    /// Whether the pattern matches code points, and not UTF-16 units.
    pub(super) fn unicode(self) -> bool {
        self.has(b'u') || self.has(b'v')
    }

    /// Whether a search starts at `lastIndex` and moves it.
    pub(super) fn stateful(self) -> bool {
        self.has(b'g') || self.has(b'y')
    }

    pub(super) fn letters(self) -> String {
        LETTERS.bytes().filter(|&letter| self.has(letter)).map(char::from).collect()
    }
}
