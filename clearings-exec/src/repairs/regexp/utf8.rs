//! Applies a pattern to lines of UTF-8, with positions in bytes. The flags `g` and `y` play no part.

use std::cell::LazyCell;
use std::ops::Range;

use boa_engine::JsString;

use super::matcher::{Groups, Matcher, Search, Want};
use super::subject::{Narrowed, Subject};

impl Matcher {
    /// Whether the pattern matches in `line`.
    #[inline]
    pub(crate) fn is_match(&self, line: &str) -> bool {
        self.find_first(line, Want::Existence, &mut Groups::new())
    }

    /// Finds the first match, and puts the range of each group in `groups`. A range that would
    /// split a character takes in all of it.
    #[inline]
    pub(crate) fn find_in(&self, line: &str, groups: &mut Groups) -> bool {
        self.find_first(line, Want::Groups, groups)
    }

    /// Calls `found` with the range of every match, as a global `replace` would find them.
    pub(crate) fn find_all(
        &self,
        line: &str,
        groups: &mut Groups,
        mut found: impl FnMut(Range<usize>),
    ) {
        let (wide, string) = (Wide::of(line), LazyCell::new(|| JsString::from(line)));
        let mut start = 0;
        while start <= line.len() {
            let search = Search { start, sticky: false, want: Want::Whole };
            let matched = self.search_utf8(line, wide.as_ref(), &string, search, groups);
            let Some(range) = groups.first().cloned().flatten().filter(|_| matched) else { return };
            let next = line[range.end..].chars().next().map_or(1, char::len_utf8);
            start = range.end + if range.is_empty() { next } else { 0 };
            found(range);
        }
    }

    #[inline]
    fn find_first(&self, line: &str, want: Want, groups: &mut Groups) -> bool {
        let (wide, string) = (Wide::of(line), LazyCell::new(|| JsString::from(line)));
        let search = Search { start: 0, sticky: false, want };
        self.search_utf8(line, wide.as_ref(), &string, search, groups)
    }

    #[inline]
    fn search_utf8(
        &self,
        line: &str,
        wide: Option<&Wide>,
        string: &LazyCell<JsString, impl FnOnce() -> JsString>,
        mut search: Search,
        groups: &mut Groups,
    ) -> bool {
        groups.clear();
        let mut bytes = Some(line.as_bytes());
        if let Some(wide) = wide {
            search.start = wide.offsets.partition_point(|&offset| offset < search.start);
            bytes = wide.narrowed.as_ref().and_then(|narrowed| narrowed.bytes(self.ascii));
        }
        let found = if let Some(bytes) = bytes
            && let Some(automaton) = self.automaton(bytes.len())
            && !(automaton.borrow().has_line_anchors && bytes.contains(&b'\r'))
        {
            automaton.borrow_mut().find(bytes, search, groups)
        } else {
            self.find(&Subject::new(string), search, groups)
        };
        if let Some(wide) = wide {
            groups.iter_mut().flatten().for_each(|range| *range = wide.in_bytes(range));
        }
        found
    }
}

/// A line beyond ASCII, whose bytes are not the UTF-16 units that a pattern counts.
struct Wide {
    narrowed: Option<Narrowed>,
    /// For each unit, and for the end, where its character starts.
    offsets: Vec<usize>,
}

impl Wide {
    #[inline]
    fn of(line: &str) -> Option<Self> {
        (!line.is_ascii()).then(|| Self::new(line))
    }

    fn new(line: &str) -> Self {
        let mut units = vec![0; line.len()];
        let length = encoding_rs::mem::convert_str_to_utf16(line, &mut units);
        let (mut offsets, mut unit) = (vec![0; length + 1], 0);
        for (at, byte) in line.bytes().enumerate() {
            // A character of four bytes is two units. Its later bytes write ahead, harmlessly.
            offsets[unit] = at;
            if byte >= 0xF0 {
                unit += 1;
                offsets[unit] = at;
            }
            unit += usize::from(byte & 0xC0 != 0x80);
        }
        offsets[length] = line.len();
        Self { narrowed: Narrowed::of(&units[..length]), offsets }
    }

    fn in_bytes(&self, units: &Range<usize>) -> Range<usize> {
        let splits = !units.is_empty() && self.offsets[units.end - 1] == self.offsets[units.end];
        self.offsets[units.start]..self.offsets[units.end + usize::from(splits)]
    }
}
