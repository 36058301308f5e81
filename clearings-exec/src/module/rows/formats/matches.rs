//! `match()`: the named groups of each matching line.

use std::mem;
use std::rc::Rc;

use boa_engine::Context;

use super::Records;
use crate::module::arguments::{Argument, Arguments};
use crate::module::call::{Counted, Tally};
use crate::module::error::Result;
use crate::module::lines::Lines;
use crate::module::rows::cell::{Cell, Kind};
use crate::module::stored::Stored;
use crate::module::text::OnInvalid;
use crate::repairs::regexp::{Groups, Matcher};

/// The arguments of `match()`.
pub(in crate::module::rows) struct MatchOptions {
    pattern: Rc<Matcher>,
    columns: Vec<String>,
    /// What fills each column.
    origins: Vec<Origin>,
    continued: bool,
}

enum Origin {
    /// Alternatives may give several groups one name.
    Groups(Vec<usize>),
    /// The lines that follow, after the text of the groups that have the same name.
    Continuation(Vec<usize>),
    LineNumber,
}

impl MatchOptions {
    pub(in crate::module::rows) fn new(
        given: Arguments<'_>,
        context: &mut Context,
    ) -> Result<Self> {
        let pattern = given.get(0, "regex").regex(context)?;
        let [continuation, line] =
            given.get(1, "options").options(["continuation", "line"], context)?;
        let mut groups = indexmap::IndexMap::<_, Vec<_>>::new();
        for (name, index) in &pattern.names {
            groups.entry(name.to_std_string_lossy()).or_default().push(*index);
        }
        let continuation = continuation.optional(Argument::string)?;
        if let Some(name) = &continuation {
            groups.entry(name.clone()).or_default();
        }
        let origins = groups.iter().map(|(name, indices)| match &continuation {
            Some(continued) if continued == name => Origin::Continuation(indices.clone()),
            _ => Origin::Groups(indices.clone()),
        });
        let mut origins: Vec<_> = origins.collect();
        let mut columns: Vec<_> = groups.into_keys().collect();
        if let Some(name) = line.optional(Argument::string)? {
            if columns.contains(&name) {
                return Err(line.expected("a name that no other field has"));
            }
            columns.push(name);
            origins.push(Origin::LineNumber);
        }
        Ok(Self { pattern, columns, origins, continued: continuation.is_some() })
    }
}

pub(super) struct Matches {
    lines: Lines,
    options: Rc<MatchOptions>,
    unmatched: Tally,
    groups: Groups,
    line: u64,
    /// The line number as text, kept only if it is wanted.
    line_text: Option<String>,
    continued: Option<Continued>,
}

/// A row with a continuation ends only when the next one has been read.
#[derive(Default)]
struct Continued {
    first_line: String,
    /// The continuation's field, kept only if it is wanted, and the groups that start it.
    field: Option<(String, Vec<usize>)>,
    /// The groups of the line that the reader is on, if that starts the next row.
    next_groups: Groups,
    next_waits: bool,
}

impl Matches {
    pub(super) fn open(stored: &Rc<Stored>, options: &Rc<MatchOptions>) -> Result<Self> {
        Ok(Self {
            lines: Lines::open(stored, OnInvalid::Replace)?,
            options: Rc::clone(options),
            unmatched: Tally::new(&stored.call, Counted::UnmatchedLines, &stored.name),
            groups: Groups::default(),
            line: 0,
            line_text: None,
            continued: options.continued.then(Continued::default),
        })
    }

    #[inline]
    fn find_match(&mut self) -> Result<bool> {
        while self.lines.advance()? {
            let line = self.lines.line();
            if self.options.pattern.find_in(line, &mut self.groups) {
                return Ok(true);
            }
            if !line.trim_ascii_start().is_empty() {
                self.unmatched.add(|| line.to_owned());
            }
        }
        Ok(false)
    }

    fn read_continuation(&mut self) -> Result<()> {
        let Some(row) = &mut self.continued else { return Ok(()) };
        self.lines.line().clone_into(&mut row.first_line);
        if let Some((text, groups)) = &mut row.field {
            first_of(groups, &self.groups, &row.first_line).text.clone_into(text);
        }
        let mut blank_lines = 0;
        while self.lines.advance()? {
            let line = self.lines.line();
            row.next_waits = self.options.pattern.find_in(line, &mut row.next_groups);
            match &mut row.field {
                _ if row.next_waits => break,
                // Those at the end belong to no row.
                Some(_) if line.trim_ascii_start().is_empty() => blank_lines += 1,
                Some((text, _)) => {
                    let breaks = if text.is_empty() { 0 } else { blank_lines + 1 };
                    text.extend(std::iter::repeat_n('\n', breaks));
                    text.push_str(line);
                    blank_lines = 0;
                }
                None => {}
            }
        }
        Ok(())
    }
}

#[inline]
fn first_of<'a>(indices: &[usize], groups: &Groups, line: &'a str) -> Cell<'a> {
    let span = indices.iter().find_map(|&index| groups[index].clone());
    span.map_or(Cell::NULL, |span| Cell::text(&line[span]))
}

impl Records for Matches {
    fn columns(&self) -> Option<&[String]> {
        Some(&self.options.columns)
    }

    fn want(&mut self, name: &str) -> Option<usize> {
        let slot = self.options.columns.iter().position(|column| column == name)?;
        match (&self.options.origins[slot], &mut self.continued) {
            (Origin::LineNumber, _) => self.line_text = Some(String::new()),
            (Origin::Continuation(groups), Some(row)) => {
                row.field = Some((String::new(), groups.clone()));
            }
            _ => {}
        }
        Some(slot)
    }

    fn advance(&mut self) -> Result<bool> {
        if let Some(row) = &mut self.continued
            && mem::take(&mut row.next_waits)
        {
            mem::swap(&mut self.groups, &mut row.next_groups);
        } else if !self.find_match()? {
            return Ok(false);
        }
        self.line = self.lines.number();
        if let Some(text) = &mut self.line_text {
            *text = self.line.to_string();
        }
        self.read_continuation().map(|()| true)
    }

    fn cell(&self, slot: usize) -> Cell<'_> {
        match (&self.options.origins[slot], &self.continued) {
            (Origin::Groups(indices), None) => first_of(indices, &self.groups, self.lines.line()),
            (Origin::Groups(indices), Some(row)) => {
                first_of(indices, &self.groups, &row.first_line)
            }
            (Origin::Continuation(_), row) => {
                let field = row.as_ref().and_then(|row| row.field.as_ref());
                field.map_or(Cell::NULL, |(text, _)| Cell::text(text))
            }
            (Origin::LineNumber, _) => {
                let text = self.line_text.as_deref();
                text.map_or(Cell::NULL, |text| Cell { kind: Kind::Number, text })
            }
        }
    }

    fn line(&self) -> u64 {
        self.line
    }
}
