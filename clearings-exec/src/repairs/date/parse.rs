//! Reads every spelling of a date that V8 reads, and no other.
//!
//! The text is read as ISO 8601 for as long as it looks like that. What is left is read loosely:
//! each number goes to the time, the zone or the day according to what stands beside it.

use boa_engine::JsStr;

use super::tokens::{MOST_DIGITS, Token, Tokens};

const DAY_MS: i64 = 86_400_000;
/// A `Date` reaches this far to either side of 1970.
const MOST_MS: i64 = 100_000_000 * DAY_MS;

/// Milliseconds since 1970, or NaN. A time without a zone is in UTC.
pub(super) fn parse(text: JsStr<'_>) -> f64 {
    let (mut reading, mut tokens) = (Reading::default(), Tokens::new(text));
    let time = reading.read(&mut tokens).and_then(|()| reading.time_value());
    time.map_or(f64::NAN, |time| time as f64)
}

/// Up to `N` numbers, in the order they were read.
struct Numbers<const N: usize> {
    values: [i64; N],
    count: usize,
}

impl<const N: usize> Default for Numbers<N> {
    fn default() -> Self {
        Self { values: [0; N], count: 0 }
    }
}

impl<const N: usize> Numbers<N> {
    fn push(&mut self, value: i64) -> Option<()> {
        *self.values.get_mut(self.count)? = value;
        self.count += 1;
        Some(())
    }
}

/// What has been read so far. Its methods give `None` for text that is no date.
#[derive(Default)]
struct Reading {
    /// The year, month and day, in an order yet to be decided.
    day: Numbers<3>,
    named_month: Option<i64>,
    is_iso: bool,
    /// Hours, minutes, seconds and milliseconds.
    time: Numbers<4>,
    half_day: Option<i64>,
    zone_is_west: bool,
    zone_hours: Option<i64>,
    zone_minutes: Option<i64>,
    /// Unknown words may only stand before the first number.
    seen_number: bool,
}

impl Reading {
    fn read(&mut self, tokens: &mut Tokens<'_>) -> Option<()> {
        if self.iso_day(tokens) && matches!(tokens.ahead, Token::T | Token::End) {
            self.is_iso = true;
            return if tokens.take() == Token::T { self.iso_time(tokens) } else { Some(()) };
        }
        self.seen_number = self.day.count > 0;
        while tokens.ahead != Token::End {
            self.loose(tokens)?;
        }
        Some(())
    }

    /// Reads `YYYY[-MM[-DD]]` as far as it goes, and says whether that was to its end.
    fn iso_day(&mut self, tokens: &mut Tokens<'_>) -> bool {
        let year = if tokens.skip(b'-') {
            tokens.number(6, 0, i64::MAX).filter(|&year| year != 0).map(|year| -year)
        } else {
            let width = if tokens.skip(b'+') { 6 } else { 4 };
            tokens.number(width, 0, i64::MAX)
        };
        year.and_then(|year| self.day.push(year)).is_some()
            && [12, 31].into_iter().all(|most| {
                !tokens.skip(b'-')
                    || tokens.number(2, 1, most).and_then(|n| self.day.push(n)).is_some()
            })
    }

    /// Reads `HH:mm[:ss[.fraction]][zone]`, which must end the text.
    fn iso_time(&mut self, tokens: &mut Tokens<'_>) -> Option<()> {
        self.time.push(tokens.number(2, 0, 24)?)?;
        tokens.skip(b':').then_some(())?;
        self.time.push(tokens.number(2, 0, 59)?)?;
        if tokens.skip(b':') {
            self.time.push(tokens.number(2, 0, 59)?)?;
            if tokens.skip(b'.') {
                if self.time.values[0] == 24 && !matches!(tokens.ahead, Token::Number(0, _)) {
                    return None;
                }
                self.time.push(milliseconds(tokens.take())?)?;
            }
        }
        match tokens.take() {
            Token::End | Token::Z => {}
            Token::Sign(sign @ (b'+' | b'-')) => {
                let (hours, minutes) = match tokens.take() {
                    Token::Number(both, 4) => (both / 100, both % 100),
                    Token::Number(hours, 2) if tokens.skip(b':') => {
                        (hours, tokens.number(2, 0, 59)?)
                    }
                    _ => return None,
                };
                (hours < 24 && minutes < 60).then_some(())?;
                self.set_zone(sign == b'-', hours, Some(minutes));
            }
            _ => return None,
        }
        (tokens.ahead == Token::End).then_some(())
    }

    /// Reads the next token, and those that belong to it.
    fn loose(&mut self, tokens: &mut Tokens<'_>) -> Option<()> {
        let in_utc = (self.zone_hours, self.zone_minutes) == (Some(0), Some(0));
        match tokens.take() {
            Token::Number(value, _) => self.loose_number(value, tokens)?,
            Token::Month(month) => {
                self.named_month = Some(month);
                tokens.skip(b'-');
            }
            Token::HalfDay(hours) if self.time.count > 0 => self.half_day = Some(hours),
            Token::Zone(hours) if self.seen_number => self.set_zone(true, -hours, Some(0)),
            Token::Z if self.seen_number => self.set_zone(false, 0, Some(0)),
            Token::HalfDay(_) | Token::Zone(_) | Token::Z | Token::T | Token::Word
                if self.seen_number || matches!(tokens.ahead, Token::Number(..)) =>
            {
                return None;
            }
            Token::Sign(sign @ (b'+' | b'-')) if in_utc || self.time.count > 0 => {
                let Token::Number(value, digits) = tokens.ahead else {
                    (tokens.ahead == Token::Sign(b':')).then_some(())?;
                    self.set_zone(sign == b'-', 0, None);
                    return Some(());
                };
                tokens.take();
                let (hours, minutes) = match digits {
                    _ if tokens.ahead == Token::Sign(b':') => (value, None),
                    1 | 2 => (value, Some(0)),
                    3 | 4 => (value / 100, Some(value % 100)),
                    _ => return None,
                };
                self.set_zone(sign == b'-', hours, minutes);
            }
            Token::Sign(b'+' | b'-' | b')') if self.seen_number => return None,
            _ => {}
        }
        Some(())
    }

    fn loose_number(&mut self, value: i64, tokens: &mut Tokens<'_>) -> Option<()> {
        self.seen_number = true;
        let fits_time = matches!((self.time.count, value), (1 | 2, ..60) | (3, ..1000));
        if tokens.skip(b':') {
            self.time.push(value)?;
            if tokens.skip(b':') {
                (self.time.count == 1).then_some(())?;
                return self.time.push(0);
            }
            tokens.skip(b'.');
        } else if tokens.skip(b'.') && fits_time {
            self.time.push(value)?;
            self.end_time(milliseconds(tokens.take())?);
        } else if self.zone_hours.is_some() && self.zone_minutes.is_none() && value < 60 {
            self.zone_minutes = Some(value);
        } else if fits_time {
            self.end_time(value);
            let after = tokens.ahead;
            matches!(after, Token::End | Token::Space | Token::Z | Token::Sign(b'+' | b'-'))
                .then_some(())?;
        } else {
            self.day.push(value)?;
            tokens.skip(b'-');
        }
        Some(())
    }

    /// Adds the time's last number, if there is room for it.
    fn end_time(&mut self, value: i64) {
        self.time.push(value);
        self.time.count = self.time.values.len();
    }

    fn set_zone(&mut self, is_west: bool, hours: i64, minutes: Option<i64>) {
        (self.zone_is_west, self.zone_hours, self.zone_minutes) = (is_west, Some(hours), minutes);
    }

    fn time_value(&self) -> Option<i64> {
        let seconds = self.zone_hours.unwrap_or(0) * 3600 + self.zone_minutes.unwrap_or(0) * 60;
        // V8 sums an absurd offset in 32 bits.
        let offset = i64::from(i32::try_from(seconds % (1 << 32)).ok()?) * 1000;
        let local = self.days()? * DAY_MS + self.time_of_day()?;
        Some(if self.zone_is_west { local + offset } else { local - offset })
            .filter(|time| time.abs() <= MOST_MS)
    }

    /// Days since 1970. The 30th of February is a day in March.
    fn days(&self) -> Option<i64> {
        (self.day.count > 0).then_some(())?;
        let mut numbers = self.day.values;
        numbers[self.day.count..].fill(1);
        let [first, second, third] = numbers;
        let year_leads = self.is_iso || !(1..=31).contains(&first);
        let (year, month, day) = match (self.named_month, year_leads) {
            (None, true) => (first, second, third),
            (None, false) => (third, first, second),
            (Some(month), true) => (first, month, second),
            (Some(month), false) => (second, month, first),
        };
        let year = match year {
            0..50 if !self.is_iso => year + 2000,
            50..100 if !self.is_iso => year + 1900,
            _ => year,
        };
        (year < 1_000_000 && (1..=12).contains(&month) && (1..=31).contains(&day)).then_some(())?;
        // In a year that starts in March, the leap day comes last.
        let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
        let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
        Some(year * 365 + leap_days + (153 * month + 2) / 5 + day - 719_469)
    }

    fn time_of_day(&self) -> Option<i64> {
        let mut time = self.time.values;
        if let Some(half_day) = self.half_day {
            (time[0] <= 12).then_some(())?;
            time[0] = time[0] % 12 + half_day;
        }
        let [hours, minutes, seconds, milliseconds] = time;
        matches!(time, [0..24, 0..60, 0..60, 0..1000] | [24, 0, 0, 0])
            .then_some(((hours * 60 + minutes) * 60 + seconds) * 1000 + milliseconds)
    }
}

/// The milliseconds in the digits after a second's point.
fn milliseconds(token: Token) -> Option<i64> {
    let Token::Number(value, digits) = token else { return None };
    Some(value * 1000 / 10_i64.pow(digits.min(MOST_DIGITS)))
}
