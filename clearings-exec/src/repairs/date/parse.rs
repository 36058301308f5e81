//! Reads the spellings of a date that Node reads.
//!
//! Text in ISO 8601 is read whole. Any other is taken for a list of parts, in any order: a clock, a
//! zone, a month's name, and numbers that make up the day. Node also finds dates in stray
//! punctuation, such as `1::2 3`. Those are refused, since NaN would be another answer.

use std::sync::LazyLock;

use boa_engine::{JsResult, JsStr};
use regex::bytes::{Captures, Regex};

use super::fields::{Fields, Zone};
use crate::repairs::number::is_space;
use crate::repairs::refusal::unsupported;

static ISO: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^ (\d{4} | [+-]\d{6}) (?: -(0[1-9] | 1[012]) (?: -(0[1-9] | [12]\d | 3[01]) )? )?
          (?: t (\d\d) : (\d\d) (?: :(\d\d) (?: \.(\d+) )? )? (?: z | ([+-]) ([01]\d | 2[0-3]) :? ([0-5]\d) )? )? $",
    )
});

/// Whatever lies between two parts is ignored.
static PART: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?<clock> \d+ (?: :\d+ )+ ) (?: \.(?<fraction> \d+) )?
        | (?<number> \d+) \.? -?
        | (?: (?<month> jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec) [a-z]* -? )
        | (?<word> [a-z]+)
        | \( [^()\x00]* \)
        | (?<mark> [-+:()\x00])",
    )
});

static OFFSET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^ ([+-]) (?: (\d\d?) : ([0-5]\d) | (\d\d?) (\d\d)? ) (?: [\ ,(] | $)")
});

/// What starts like ISO 8601 and goes on otherwise, such as `2024-03-05:14:07`.
static FALSE_START: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^ (?: -\d{6} | (?: \d{4} | \+\d{6} ) [-\d]* (?: : | -(?: \D | $ ) ) )")
});

const MONTHS: &[u8] = b"janfebmaraprmayjunjulaugsepoctnovdec";

fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?x-u){text}")).expect("the pattern is valid")
}

/// Why a text gives no time.
enum Unread {
    NoDate,
    Unclear,
}

/// Milliseconds since 1970, or NaN. A time without a zone is in UTC.
pub(super) fn parse(text: JsStr<'_>) -> JsResult<f64> {
    let plain: Vec<u8> = text.iter().map(simplify).collect();
    let fields = match ISO.captures(&plain) {
        _ if !plain.iter().any(u8::is_ascii_digit) => Err(Unread::NoDate),
        Some(found) if !plain.starts_with(b"-000000") => iso(&found),
        _ => Parts::default().read(&plain),
    };
    match fields {
        Ok(fields) => Ok(fields.time_value()),
        Err(Unread::NoDate) => Ok(f64::NAN),
        Err(Unread::Unclear) => Err(unsupported(
            format_args!("The spelling of the date {:?}", text.to_std_string_lossy()),
            "Take its fields out with a regular expression, and pass them to `Date.UTC`.",
        )),
    }
}

/// A unit as lower-case ASCII. Node takes everything from `A` upwards for a letter, but for spaces.
fn simplify(unit: u16) -> u8 {
    match u8::try_from(unit) {
        _ if matches!(unit, 0x2028 | 0x2029) => 0,
        _ if is_space(unit) => b' ',
        Ok(byte) if byte < b'A' || byte.is_ascii_alphabetic() => byte.to_ascii_lowercase(),
        _ => b'x',
    }
}

/// The value of digits with an optional sign. One too large to count is larger than any field.
fn value(digits: &[u8]) -> i32 {
    str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).unwrap_or(i32::MAX)
}

fn group(found: &Captures<'_>, index: usize) -> Option<i32> {
    found.get(index).map(|digits| value(digits.as_bytes()))
}

/// The milliseconds in the digits after a second's point.
fn milliseconds(digits: &[u8]) -> Result<i32, Unread> {
    // Node drops the leading zeros of so long a fraction.
    if digits.len() > 9 && digits[0] == b'0' {
        return Err(Unread::Unclear);
    }
    Ok(value(&[digits, b"00"].concat()[..3]))
}

fn offset_minutes(sign: &[u8], hours: Option<i32>, minutes: Option<i32>) -> i32 {
    (hours.unwrap_or(0) * 60 + minutes.unwrap_or(0)) * if sign == b"-" { -1 } else { 1 }
}

fn iso(found: &Captures<'_>) -> Result<Fields, Unread> {
    let [hours, minutes, seconds] = [4, 5, 6].map(|index| group(found, index).unwrap_or(0));
    let fraction = found.get(7).map_or(Ok(0), |digits| milliseconds(digits.as_bytes()))?;
    let sign = found.get(8).map_or(&[][..], |sign| sign.as_bytes());
    Ok(Fields {
        day: [1, 2, 3].map(|index| group(found, index).unwrap_or(1)),
        clock: [hours, minutes, seconds, fraction],
        zone: Zone(offset_minutes(sign, group(found, 9), group(found, 10))),
    })
}

/// The parts that have been met so far.
#[derive(Default)]
struct Parts {
    numbers: Vec<i32>,
    month: Option<i32>,
    clock: Option<[i32; 4]>,
    /// The hours that `am` or `pm` adds.
    half_day: Option<i32>,
    zone: Option<Zone>,
    /// Whether some part was out of place. A later word can still show that this is no date.
    unclear: bool,
}

impl Parts {
    fn read(mut self, text: &[u8]) -> Result<Fields, Unread> {
        self.unclear = FALSE_START.is_match(text);
        let mut at = 0;
        while let Some(part) = PART.captures_at(text, at) {
            let whole = part.get_match();
            let (named, after) =
                (|name| part.name(name).map(|it| it.as_bytes()), &text[whole.end()..]);
            at = whole.end();
            if let Some(clock) = named("clock") {
                self.read_clock(clock, named("fraction"), after)?;
            } else if let Some(number) = named("number") {
                self.numbers.push(value(number));
            } else if let Some(name) = named("month") {
                self.month = (1..).zip(MONTHS.chunks(3)).find(|(_, it)| *it == name).map(|it| it.0);
            } else if let Some(word) = named("word") {
                self.read_word(word, after)?;
            } else if named("mark").is_some() {
                at += self.read_mark(&text[whole.start()..])? - 1;
            }
        }
        self.finish()
    }

    fn has_digits(&self) -> bool {
        self.clock.is_some() || !self.numbers.is_empty()
    }

    fn read_clock(
        &mut self,
        clock: &[u8],
        fraction: Option<&[u8]>,
        after: &[u8],
    ) -> Result<(), Unread> {
        let units: Vec<i32> = clock.split(|&byte| byte == b':').map(value).collect();
        let ends_well = matches!(after, [] | [b' ' | b'+' | b'-', ..] | [b'z'] | [b'z', b' ', ..]);
        let read = match (&units[..], fraction) {
            _ if self.clock.is_some() || self.unclear => None,
            ([25..=i32::MAX, ..], _) => return Err(Unread::NoDate),
            (&[hours, minutes, seconds @ ..60], Some(digits)) => {
                Some([hours, minutes, seconds, milliseconds(digits)?])
            }
            (&[hours, minutes @ ..60], None) if ends_well => Some([hours, minutes, 0, 0]),
            (&[hours, minutes, seconds @ ..60], None) if ends_well => {
                Some([hours, minutes, seconds, 0])
            }
            (&[hours, minutes, seconds, fraction @ ..1000], None) if ends_well => {
                Some([hours, minutes, seconds, fraction])
            }
            ([_, ..60] | [_, _, ..60], None)
                if !matches!(after, [b':' | b'z' | 0, ..] | [b'.', ..]) =>
            {
                return Err(Unread::NoDate);
            }
            ([_, 60..=i32::MAX] | [_, _, 60..=i32::MAX], _)
                if self.numbers.len() == 3 && !after.starts_with(b":") =>
            {
                return Err(Unread::NoDate);
            }
            _ => None,
        };
        self.unclear |= read.is_none();
        self.clock = read.or(Some([0; 4]));
        Ok(())
    }

    fn read_word(&mut self, word: &[u8], after: &[u8]) -> Result<(), Unread> {
        match (word, Zone::named(word)) {
            (b"am" | b"pm", _) if self.clock.is_some() || self.unclear => {
                self.half_day = Some(if word == b"am" { 0 } else { 12 });
            }
            (_, Some(zone)) if self.has_digits() => self.zone = Some(zone),
            // Only a weekday or the like may come first, and it must stand apart.
            _ if self.has_digits() || after.first().is_some_and(u8::is_ascii_digit) => {
                return Err(Unread::NoDate);
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads punctuation, or the offset that it starts, and says how long that is.
    fn read_mark(&mut self, rest: &[u8]) -> Result<usize, Unread> {
        let takes_offset = self.clock.is_some() || self.zone == Some(Zone(0));
        match (rest[0], OFFSET.captures(rest).filter(|_| takes_offset)) {
            (b'(' | 0, _) => return Err(Unread::Unclear),
            (_, Some(found)) => {
                let length = (2..6).filter_map(|index| found.get(index)).map(|it| it.end()).max();
                let [hours, minutes] = [2, 3].map(|at| group(&found, at).or(group(&found, at + 2)));
                self.zone = Some(Zone(offset_minutes(&found[1], hours, minutes)));
                return Ok(length.unwrap_or(1));
            }
            _ if !self.has_digits() => {}
            (b'+' | b'-' | b')', _) if !takes_offset && !self.unclear => {
                return Err(Unread::NoDate);
            }
            _ => self.unclear = true,
        }
        Ok(1)
    }

    fn finish(self) -> Result<Fields, Unread> {
        if self.unclear {
            return Err(Unread::Unclear);
        }
        let mut clock = self.clock.unwrap_or_default();
        if let Some(half_day) = self.half_day {
            if clock[0] > 12 {
                return Err(Unread::NoDate);
            }
            clock[0] = clock[0] % 12 + half_day;
        }
        let day = Fields::day_of(&self.numbers, self.month).ok_or(Unread::NoDate)?;
        Ok(Fields { day, clock, zone: self.zone.unwrap_or(Zone(0)) })
    }
}
