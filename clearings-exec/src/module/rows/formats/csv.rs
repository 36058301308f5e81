//! `csv()`: finds the delimiter and the header, and holds each row to them.

use std::borrow::Cow;
use std::rc::Rc;

use boa_engine::Context;
use rustc_hash::FxHashSet;

use super::Records;
use super::csv_cells::Cells;
use super::csv_totals::{self, Totals};
use crate::module::arguments::Argument;
use crate::module::error::Result;
use crate::module::lines::Lines;
use crate::module::rows::cell::Cell;
use crate::module::rows::number::Mark;
use crate::module::stored::Stored;
use crate::module::text::OnInvalid;

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

/// The options of `csv()`.
pub(in crate::module::rows) struct CsvOptions {
    delimiter: Option<u8>,
    skip: u32,
    decimal: Option<char>,
    columns: Option<Vec<String>>,
    ragged: bool,
    totals: Totals,
}

impl CsvOptions {
    pub(in crate::module::rows) fn new(given: &Argument, context: &mut Context) -> Result<Self> {
        let [delimiter, skip, decimal, columns, ragged, totals] = given
            .options(["delimiter", "skip", "decimal", "columns", "ragged", "totals"], context)?;
        Ok(Self {
            delimiter: delimiter.optional(|given| match *given.string()?.as_bytes() {
                [byte] if !b"\"\r\n".contains(&byte) => Ok(byte),
                _ => Err(given.expected("one ASCII character")),
            })?,
            skip: skip.optional(Argument::count)?.unwrap_or(0),
            decimal: decimal.optional(|given| match &*given.string()? {
                "." => Ok('.'),
                "," => Ok(','),
                _ => Err(given.expected("\".\" or \",\"")),
            })?,
            columns: columns.optional(|given| given.strings(context))?,
            ragged: ragged.flag()?,
            totals: Totals::new(&totals)?,
        })
    }
}

pub(super) struct Csv {
    cells: Cells,
    columns: Vec<String>,
    /// How many cells the header has, with the unnamed ones at its end.
    width: usize,
    header_line: u64,
    mark: Mark,
    ragged: bool,
    totals: Totals,
    /// How many rows have been given out, and the line of a total that only footnotes have followed.
    rows: u64,
    total_line: Option<u64>,
    /// Whether the header showed no delimiter, as a title does not.
    undelimited: bool,
    /// Whether `cells` holds a row that has not been given out.
    waiting: bool,
}

impl Csv {
    pub(super) fn open(stored: &Rc<Stored>, options: &CsvOptions) -> Result<Self> {
        let mut lines = Lines::open(stored, OnInvalid::Refuse)?;
        let mut declared = None;
        let mut found = false;
        while !found && lines.advance()? {
            match lines.line().trim_matches('"').as_bytes() {
                // Excel's way to name the delimiter.
                &[b's', b'e', b'p', b'=', byte] => declared = Some(byte),
                line => {
                    let blank = line.iter().all(|byte| b",;\t| \"".contains(byte));
                    found = !blank && lines.number() > options.skip.into();
                }
            }
        }
        let delimiter = match options.delimiter.or(declared) {
            None if found => detect_delimiter(&lines)?,
            given => given,
        };
        let mark = match (options.decimal, delimiter) {
            (Some(mark), _) => Mark::Given(mark),
            (None, Some(b';')) => Mark::Either,
            (None, _) => Mark::LikelyPoint,
        };
        let columns = options.columns.clone().unwrap_or_default();
        let mut csv = Self {
            header_line: lines.number(),
            cells: Cells::new(lines, delimiter.unwrap_or(b',')),
            width: columns.len(),
            columns,
            mark,
            ragged: options.ragged,
            totals: options.totals,
            rows: 0,
            total_line: None,
            undelimited: delimiter.is_none(),
            waiting: found && options.columns.is_some(),
        };
        if found && options.columns.is_none() {
            csv.read_header()?;
        }
        let mut names = FxHashSet::default();
        if let Some(twice) = csv.columns.iter().find(|name| !names.insert(*name)) {
            let line = csv.header_line;
            return Err(csv.cells.lines.error(format!(
                "Two columns are called `{twice}`. Name each with `{{columns: [..], skip: {line}}}`, \
                 or pass `{{skip: {line}}}` if this line is a title."
            )));
        }
        Ok(csv)
    }

    fn read_header(&mut self) -> Result<()> {
        let lines = &self.cells.lines;
        let padded = lines.line().match_indices(DELIMITERS).any(|(at, _)| {
            let (before, after) = (&lines.line()[..at], &lines.line()[at + 1..]);
            before.matches('"').count() % 2 == 0
                && (before.ends_with(' ') || after.starts_with(' '))
        });
        self.cells.padded = padded;
        self.cells.split()?;
        self.columns = self.cells.from(0).map(|name| name.trim().to_owned()).collect();
        self.width = self.columns.len();
        while self.columns.pop_if(|name| name.is_empty()).is_some() {}
        Ok(())
    }

    /// Refuses a row that does not fit the header.
    #[inline]
    fn check(&self) -> Result<()> {
        let (cells, named) = (&self.cells, self.columns.len());
        let fits = cells.len() == named
            || ((named..=self.width).contains(&cells.len())
                && cells.from(named).all(str::is_empty));
        let line = || cells.lines.line();
        let divided = self.undelimited && !line().contains('"') && line().contains(DELIMITERS);
        if (fits || self.ragged) && !divided {
            return Ok(());
        }
        Err(self.misfit(divided))
    }

    #[cold]
    fn misfit(&self, divided: bool) -> crate::module::error::Error {
        let (header, title_lines) = (self.header_line, self.cells.line - 1);
        self.cells.error(if divided {
            format!(
                "This row has a delimiter and line {header} has none. Pass `{{skip: {title_lines}}}` \
                 if this is the header, or `{{delimiter: \",\"}}` if there is one column."
            )
        } else {
            format!(
                "This row has {} cells for {} columns. Pass `{{skip: {title_lines}}}` if this is \
                 the header and a title is above it, or `{{ragged: true}}` to accept uneven rows.",
                self.cells.len(),
                self.columns.len(),
            )
        })
    }
}

/// The delimiter that the current row has outside quotes. `|` is also ordinary text.
fn detect_delimiter(lines: &Lines) -> Result<Option<u8>> {
    let mut row = Cow::Borrowed(lines.line());
    // A quoted name may have line breaks.
    if row.starts_with('"') && row.matches('"').count() == 1 {
        let ahead = String::from_utf8_lossy(&lines.ahead()[1..]);
        let rest = ahead.split_once('"').and_then(|(_, rest)| rest.lines().next());
        row = rest.unwrap_or_default().to_owned().into();
    }
    let outside = |c: &char| row.split('"').step_by(2).any(|part| part.contains(*c));
    let found: Vec<_> = DELIMITERS.into_iter().filter(outside).collect();
    match found[..] {
        [] => Ok(None),
        [only] | [only, '|'] => Ok(u8::try_from(only).ok()),
        [first, second, ..] => Err(lines.error(format!(
            "Either {first:?} or {second:?} could separate the cells. Name it with `delimiter`."
        ))),
    }
}

impl Records for Csv {
    fn columns(&self) -> Option<&[String]> {
        Some(&self.columns)
    }

    fn want(&mut self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    fn advance(&mut self) -> Result<bool> {
        while std::mem::take(&mut self.waiting) || self.cells.lines.advance()? {
            self.cells.split()?;
            let first = self.cells.from(0).map(str::trim_ascii_start).find(|cell| !cell.is_empty());
            let Some(is_total) = first.map(|first| self.totals.is_label(first)) else { continue };
            if !(is_total && self.totals == Totals::Drop) {
                self.rows += 1;
                self.total_line = match is_total {
                    true => Some(self.cells.line),
                    false => {
                        self.total_line.filter(|_| csv_totals::is_note(&self.cells, self.width))
                    }
                };
                return self.check().map(|()| true);
            }
        }
        match self.total_line {
            Some(line) if self.rows > 1 && self.width > 1 => {
                Err(csv_totals::unsettled(&self.cells, line))
            }
            _ => Ok(false),
        }
    }

    fn cell(&self, slot: usize) -> Cell<'_> {
        self.cells.get(slot).map_or(Cell::NULL, Cell::text)
    }

    fn line(&self) -> u64 {
        self.cells.line
    }

    fn mark(&self) -> Mark {
        self.mark
    }
}
