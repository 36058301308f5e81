//! Leads from places in the compiled code back to lines of the author's source.

use std::fmt::Write;

use clearings_core::{Failure, FailureCode};
use oxc::span::Span;

/// Where the lines of a source start.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub(crate) fn new(source: &str) -> Self {
        Self(memchr::memchr_iter(b'\n', source.as_bytes()).collect())
    }

    /// The line of a byte, counted from one.
    pub(crate) fn line(&self, offset: u32) -> usize {
        self.0.partition_point(|&end| end < offset as usize) + 1
    }

    /// The failure for source that cannot be accepted.
    pub(crate) fn refuse(&self, span: Span, message: &str, hint: impl Into<String>) -> Failure {
        let message = format!("{message} (line {})", self.line(span.start));
        Failure::new(FailureCode::Exception, message).with_hint(hint)
    }
}

/// A line and a column of the compiled code, both counted from one.
pub(super) type Place = (u32, u32);

/// Writes `line,column,source line;` for each place at which the source line changes.
pub(super) fn encode(places: impl Iterator<Item = (u32, u32, u32)>) -> String {
    let mut text = String::new();
    let mut previous = 0;
    for (line, column, source_line) in places {
        if source_line != previous {
            let _ = write!(text, "{line},{column},{source_line};");
            previous = source_line;
        }
    }
    text
}

/// The author's line for a place in the compiled code.
pub(super) fn source_line(positions: &str, place: Place) -> Option<u32> {
    let entries = positions.split(';').filter_map(|entry| {
        let mut numbers = entry.split(',').map(|number| number.parse::<u32>().ok());
        Some(((numbers.next()??, numbers.next()??), numbers.next()??))
    });
    entries.take_while(|(start, _)| *start <= place).last().map(|(_, line)| line)
}

/// The functions and places of a backtrace as Boa prints it, innermost first. Native frames are
/// left out.
pub(super) fn frames(backtrace: &str) -> impl Iterator<Item = (&str, Option<Place>)> {
    backtrace.lines().filter_map(|line| {
        let frame = line.strip_circumfix("    at ", ')')?;
        let (function, place) = frame.rsplit_once(" (unknown at :")?;
        let (line, column) = place.split_once(':')?;
        Some((function, line.parse().ok().zip(column.parse().ok())))
    })
}
