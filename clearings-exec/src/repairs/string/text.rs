//! Searching and building Boa's strings, which hold either Latin-1 bytes or UTF-16 units.

use boa_engine::string::JsStrVariant::{Latin1, Utf16};
use boa_engine::{JsStr, JsString};
use memchr::memmem;

/// Where `needle` first occurs in `text` at or after `from`.
pub(crate) fn find(text: JsStr<'_>, needle: JsStr<'_>, from: usize) -> Option<usize> {
    let found = match (text.get(from..text.len())?.variant(), needle.variant()) {
        (Latin1(text), Latin1(&[byte])) => memchr::memchr(byte, text),
        (Latin1(text), Latin1(needle)) => memmem::find(text, needle),
        (Latin1(text), Utf16(needle)) => memmem::find(text, &narrow(needle)?.collect::<Vec<_>>()),
        (Utf16(text), Latin1(&[byte])) => text.iter().position(|&unit| unit == u16::from(byte)),
        (Utf16(text), Latin1(_)) => find_wide(text, &needle.to_vec()),
        (Utf16(text), Utf16(needle)) => find_wide(text, needle),
    };
    found.map(|at| from + at)
}

fn find_wide(text: &[u16], needle: &[u16]) -> Option<usize> {
    let finder = memmem::Finder::new(bytemuck::cast_slice::<_, u8>(needle));
    let mut from = 0;
    loop {
        let at = finder.find(bytemuck::cast_slice(&text[from..]))?;
        // A hit at an odd byte straddles two units.
        if at % 2 == 0 {
            return Some(from + at / 2);
        }
        from += at / 2 + 1;
    }
}

/// The units as Latin-1 bytes, if they all fit.
pub(crate) fn narrow(units: &[u16]) -> Option<impl Iterator<Item = u8>> {
    let all_bits = units.iter().fold(0, |bits, unit| bits | unit);
    (all_bits <= 0xFF).then(|| units.iter().map(|unit| unit.to_le_bytes()[0]))
}

/// Builds a string that stays Latin-1 for as long as its content allows.
pub(crate) enum Builder {
    Narrow(Vec<u8>),
    Wide(Vec<u16>),
}

impl Builder {
    pub(crate) fn with_capacity(units: usize) -> Self {
        Self::Narrow(Vec::with_capacity(units))
    }

    pub(crate) fn push(&mut self, text: JsStr<'_>) {
        match (&mut *self, text.variant()) {
            (Self::Narrow(out), Latin1(bytes)) => out.extend_from_slice(bytes),
            (Self::Wide(out), Latin1(bytes)) => out.extend(bytes.iter().copied().map(u16::from)),
            (Self::Wide(out), Utf16(units)) => out.extend_from_slice(units),
            (Self::Narrow(out), Utf16(units)) => match narrow(units) {
                Some(bytes) => out.extend(bytes),
                None => {
                    let before = out.iter().copied().map(u16::from);
                    *self = Self::Wide(before.chain(units.iter().copied()).collect());
                }
            },
        }
    }

    /// What has been pushed so far.
    pub(crate) fn text(&self) -> JsStr<'_> {
        match self {
            Self::Narrow(bytes) => JsStr::latin1(bytes),
            Self::Wide(units) => JsStr::utf16(units),
        }
    }

    pub(crate) fn finish(self) -> JsString {
        self.text().into()
    }
}
