//! A date's fields, and the time that they name.

use jiff::civil::date;

const DAY_MS: i64 = 86_400_000;
/// The calendar repeats after 400 years, which are this many days.
const CYCLE_DAYS: i64 = 146_097;
/// A `Date` reaches this far to either side of 1970.
const MOST_MS: i64 = 100_000_000 * DAY_MS;

/// Minutes east of Greenwich.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Zone(pub(super) i32);

impl Zone {
    /// Node knows only these names.
    pub(super) fn named(name: &[u8]) -> Option<Self> {
        let hours = match name {
            b"z" | b"ut" | b"utc" | b"gmt" => 0,
            b"edt" => -4,
            b"est" | b"cdt" => -5,
            b"cst" | b"mdt" => -6,
            b"mst" | b"pdt" => -7,
            b"pst" => -8,
            _ => return None,
        };
        Some(Self(hours * 60))
    }
}

pub(super) struct Fields {
    /// The year, the month and the day.
    pub(super) day: [i32; 3],
    /// Hours, minutes, seconds and milliseconds.
    pub(super) clock: [i32; 4],
    pub(super) zone: Zone,
}

impl Fields {
    /// Puts loose numbers in order. The year comes last, as in the United States, unless the first
    /// number is no day of a month. What is missing is 1, and years of two digits are 1950 to 2049.
    pub(super) fn day_of(numbers: &[i32], month: Option<i32>) -> Option<[i32; 3]> {
        let at = |index: usize| numbers.get(index).copied().unwrap_or(1);
        let mut day = match (numbers, month) {
            ([] | [_, _, _, _, ..], _) => return None,
            ([1..=31, ..], Some(month)) => [at(1), month, at(0)],
            ([1..=31, ..], None) => [at(2), at(0), at(1)],
            (_, Some(month)) => [at(0), month, at(1)],
            (_, None) => [at(0), at(1), at(2)],
        };
        if day[0] < 100 {
            day[0] = 1950 + (day[0] + 50) % 100;
        }
        Some(day)
    }

    /// Milliseconds since 1970, or NaN. The 30th of February is a day in March.
    pub(super) fn time_value(&self) -> f64 {
        let ([year, month @ 1..=12, day @ 1..=31], [0..24, 0..60, 0..60, _] | [24, 0, 0, 0]) =
            (self.day, self.clock)
        else {
            return f64::NAN;
        };
        let within_cycle = i16::try_from(year.rem_euclid(400)).expect("it is below 400");
        let first = date(within_cycle, i8::try_from(month).expect("it is at most 12"), 1);
        let days = first.duration_since(date(1970, 1, 1)).as_hours() / 24
            + i64::from(year.div_euclid(400)) * CYCLE_DAYS
            + i64::from(day - 1);
        let [hours, minutes, seconds, milliseconds] = self.clock.map(i64::from);
        let minutes = hours * 60 + minutes - i64::from(self.zone.0);
        let time = days
            .saturating_mul(DAY_MS)
            .saturating_add((minutes * 60 + seconds) * 1000 + milliseconds);
        if time.abs() <= MOST_MS { time as f64 } else { f64::NAN }
    }
}
