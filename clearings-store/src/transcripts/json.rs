//! Walks one line of JSON without making values.
//!
//! Nearly all of a transcript is text that is passed over, which here takes one vector search a
//! quotation mark. Half a surrogate pair, which clients write when they cut text and which strict
//! parsers refuse, is no reason to lose a line's counters.

use std::borrow::Cow;

use memchr::{memchr, memmem};
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

/// Why a walk ended before the end of its line.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// The rest is of no use.
    Enough,
    /// The line is not JSON.
    Malformed,
}

pub(super) type Walk<T = ()> = Result<T, Stop>;

/// The rest of a line, from the start of a value. Each method that takes `&mut` passes one value.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor<'a>(pub(super) &'a [u8]);

impl<'a> Cursor<'a> {
    #[inline]
    pub(super) fn peek(&mut self) -> Walk<u8> {
        self.0 = self.0.trim_ascii_start();
        self.0.first().copied().ok_or(Stop::Malformed)
    }

    #[inline]
    fn take(&mut self, length: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(length);
        self.0 = rest;
        taken
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> Walk<bool> {
        let found = self.peek()? == byte;
        self.take(usize::from(found));
        Ok(found)
    }

    /// Visits each member of a container. A member that `each` leaves alone is passed over.
    #[inline]
    fn members(&mut self, [open, close]: [u8; 2], mut each: impl FnMut(&mut Self) -> Walk) -> Walk {
        if !self.eat(open)? {
            return self.raw().map(drop);
        }
        if self.eat(close)? {
            return Ok(());
        }
        loop {
            each(self)?;
            if !matches!(self.peek()?, b',' | b'}' | b']') {
                self.raw()?;
            }
            if !self.eat(b',')? {
                return self.eat(close)?.ok_or(Stop::Malformed);
            }
        }
    }

    /// Visits an object's fields. Any other value has none.
    #[inline]
    pub(super) fn fields(&mut self, mut each: impl FnMut(&'a [u8], &mut Self) -> Walk) -> Walk {
        self.members(*b"{}", |json| {
            let key = json.text()?.ok_or(Stop::Malformed)?;
            if json.eat(b':')? { each(key.0, json) } else { Err(Stop::Malformed) }
        })
    }

    /// Visits an array's items. Any other value has none.
    pub(super) fn items(&mut self, each: impl FnMut(&mut Self) -> Walk) -> Walk {
        self.members(*b"[]", each)
    }

    /// A string; none for any other value.
    #[inline]
    pub(super) fn text(&mut self) -> Walk<Option<Text<'a>>> {
        if self.peek()? != b'"' {
            return self.raw().map(|_| None);
        }
        let end = string_end(self.0, 1)?;
        Ok(Some(Text(&self.take(end + 1)[1..end])))
    }

    /// A whole number that is not negative; none for any other value.
    pub(super) fn count(&mut self) -> Walk<Option<u64>> {
        Ok(str::from_utf8(self.raw()?).ok().and_then(|digits| digits.parse().ok()))
    }

    /// A time, in milliseconds since 1970.
    pub(super) fn time(&mut self) -> Walk<Option<i64>> {
        let text = self.text()?.and_then(|text| str::from_utf8(text.0).ok());
        let time = text.and_then(|text| OffsetDateTime::parse(text, &Rfc3339).ok());
        Ok(time.map(|time| time.unix_timestamp() * 1000 + i64::from(time.millisecond())))
    }

    /// Any value, as it is spelt.
    pub(super) fn raw(&mut self) -> Walk<&'a [u8]> {
        let end = match self.peek()? {
            b'"' => string_end(self.0, 1)? + 1,
            b'{' | b'[' => container_end(self.0)? + 1,
            b'-' | b'0'..=b'9' | b't' | b'f' | b'n' => {
                let ends = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte);
                self.0.iter().position(ends).unwrap_or(self.0.len())
            }
            _ => return Err(Stop::Malformed),
        };
        Ok(self.take(end))
    }

    /// The value of this object's field, read no further than that.
    pub(super) fn get(mut self, name: &str) -> Option<Self> {
        let found =
            self.fields(|key, _| if key == name.as_bytes() { Err(Stop::Enough) } else { Ok(()) });
        (found == Err(Stop::Enough)).then_some(self)
    }

    /// Like [`Cursor::get`], for a string.
    pub(super) fn get_text(self, name: &str) -> Option<Text<'a>> {
        self.get(name)?.text().ok()?
    }

    /// The value of the next field at any depth whose quoted name and colon `key` finds. Quotation
    /// marks in text are escaped, so text cannot pass for a name.
    pub(super) fn jump(self, key: &memmem::Finder<'_>) -> Option<Self> {
        key.find(self.0).map(|at| Self(&self.0[at + key.needle().len()..]))
    }

    /// Whether this is one object, with nothing after it.
    pub(super) fn is_whole_object(mut self) -> bool {
        self.peek() == Ok(b'{') && self.raw().is_ok() && self.0.trim_ascii().is_empty()
    }
}

/// The index of the quotation mark that closes the string whose text starts at `from`.
#[inline]
fn string_end(bytes: &[u8], mut from: usize) -> Walk<usize> {
    loop {
        let quote = from + next_quote(&bytes[from..]).ok_or(Stop::Malformed)?;
        if bytes[..quote].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 0 {
            return Ok(quote);
        }
        from = quote + 1;
    }
}

/// Most strings are short names, for which a look at a few words beats calling `memchr`.
#[inline]
fn next_quote(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let mut passed = 0;
    for word in bytes.as_chunks().0.iter().take(6) {
        let word = u64::from_le_bytes(*word) ^ (ONES * u64::from(b'"'));
        let zeros = word.wrapping_sub(ONES) & !word & (ONES << 7);
        if zeros != 0 {
            return Some(passed + zeros.trailing_zeros() as usize / 8);
        }
        passed += 8;
    }
    memchr(b'"', &bytes[passed..]).map(|at| passed + at)
}

fn container_end(bytes: &[u8]) -> Walk<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        match bytes.get(at).ok_or(Stop::Malformed)? {
            b'"' => at = string_end(bytes, at + 1)?,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Ok(at),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
}

/// A string, still escaped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Text<'a>(pub(super) &'a [u8]);

impl<'a> Text<'a> {
    /// What it says. One with half a surrogate pair keeps its escapes.
    pub(super) fn decode(self) -> Cow<'a, str> {
        let spelt =
            str::from_utf8(self.0).map_or_else(|_| String::from_utf8_lossy(self.0), Cow::from);
        if memchr(b'\\', self.0).is_none() {
            return spelt;
        }
        serde_json::from_str(&format!("\"{spelt}\"")).map_or(spelt, Cow::Owned)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn fields_are_found_past_any_text_and_no_cut_line_is_whole(text in r#"[a"\\{}\[\],:é\n]{0,90}"#, n: u64) {
            let value = json!({"a": [text, {"n": -1.5e30}, null], "text": text, "n": n});
            for line in [value.to_string(), format!("{value:#}")] {
                let json = Cursor(line.as_bytes());
                prop_assert_eq!(json.get_text("text").unwrap().decode(), text.as_str());
                prop_assert_eq!(json.get("n").unwrap().count(), Ok(Some(n)));
                prop_assert!(json.is_whole_object() && json.get("none").is_none());
                for cut in (0..line.len()).map(|end| Cursor(&line.as_bytes()[..end])) {
                    prop_assert!(!cut.is_whole_object());
                    prop_assert_eq!({ cut }.fields(|_, _| Ok(())), Err(Stop::Malformed));
                }
            }
        }
    }
}
