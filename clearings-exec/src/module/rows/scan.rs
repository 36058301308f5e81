//! One pass over rows, through their `where`, `pick` and `replace` steps.

use std::borrow::Cow;
use std::rc::Rc;

use boa_engine::{Context, JsValue};

use super::cell::{Cell, Kept, Kind};
use super::condition::Condition;
use super::formats::{Format, Records, WHOLE_ROW};
use super::number::{Ambiguous, Mark, Number};
use super::shape::Shape;
use super::{Replacement, Rows, Step};
use crate::module::error::{Error, Result, excerpt};
use crate::module::stream::Pass;

/// Where a field's value comes from.
#[derive(Clone, Copy)]
enum Slot {
    Read(usize),
    /// An index into [`Scan::replaced`].
    Replaced(usize),
}

/// A field of the rows, ready to be read from each.
#[derive(Clone)]
pub(super) struct Field {
    pub(super) name: String,
    slot: Slot,
}

enum Stage {
    Where(Field, Rc<Condition>),
    Replace(Field, Rc<Replacement>, usize),
}

pub(super) struct Scan {
    rows: Rc<Rows>,
    records: Box<dyn Records>,
    stages: Vec<Stage>,
    /// The fields that `replace` has made, the latest last, and their values in this row.
    derived: Vec<Field>,
    replaced: Vec<Kept>,
    picked: Option<Vec<Field>>,
    /// The fields that were asked for and that no row has had yet, with their slots.
    unseen: Vec<(String, Option<usize>)>,
    any_row: bool,
    mark: Mark,
    untyped: bool,
    shape: Option<Shape>,
}

impl Scan {
    pub(super) fn open(rows: &Rc<Rows>) -> Result<Self> {
        let records = rows.format.open(&rows.stored)?;
        let mut scan = Self {
            rows: Rc::clone(rows),
            mark: records.mark(),
            untyped: records.columns().is_some(),
            records,
            stages: Vec::new(),
            derived: Vec::new(),
            replaced: Vec::new(),
            picked: None,
            unseen: Vec::new(),
            any_row: false,
            shape: None,
        };
        for step in &rows.steps {
            scan.add(step)?;
        }
        Ok(scan)
    }

    fn add(&mut self, step: &Step) -> Result<()> {
        match step {
            Step::Where(name, condition) => {
                let field = self.field(name)?;
                self.stages.push(Stage::Where(field, Rc::clone(condition)));
            }
            Step::Pick(names) => {
                self.picked =
                    Some(names.iter().map(|name| self.field(name)).collect::<Result<_>>()?);
            }
            Step::Replace(name, replacement) => {
                let (field, index) = (self.field(name)?, self.replaced.len());
                self.stages.push(Stage::Replace(field, Rc::clone(replacement), index));
                self.replaced.push(Kept::default());
                self.derived.push(Field { name: name.clone(), slot: Slot::Replaced(index) });
                for picked in self.picked.iter_mut().flatten().filter(|field| field.name == *name) {
                    picked.slot = Slot::Replaced(index);
                }
            }
        }
        Ok(())
    }

    /// Finds the field `name`. Call it before the first row.
    pub(super) fn field(&mut self, name: &str) -> Result<Field> {
        let leads_to_it = |field: &Field| {
            name.strip_prefix(&field.name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        if self.picked.as_ref().is_some_and(|picked| !picked.iter().any(leads_to_it)) {
            return Err(Error::usage(format!("`pick` has left out the field `{name}`.")));
        }
        if let Some(field) = self.derived.iter().rfind(|field| field.name == name) {
            return Ok(field.clone());
        }
        let slot = self.records.want(name);
        self.unseen.push((name.to_owned(), slot));
        // With no slot, the first row is an error, and so nothing is ever read.
        Ok(Field { name: name.to_owned(), slot: Slot::Read(slot.unwrap_or(0)) })
    }

    /// Finds the fields of a whole row. Call it before the first row.
    pub(super) fn shape(&mut self) -> Result<Shape> {
        let (patched, fields) = match (&self.picked, self.records.columns()) {
            (Some(picked), _) => (false, picked.clone()),
            (None, Some(columns)) => {
                let columns = columns.to_vec();
                (false, columns.iter().map(|name| self.field(name)).collect::<Result<_>>()?)
            }
            (None, None) => {
                let whole = Field { name: String::new(), slot: Slot::Read(WHOLE_ROW) };
                (true, [whole].into_iter().chain(self.derived.iter().cloned()).collect())
            }
        };
        Ok(Shape::new(patched, fields))
    }

    /// Moves to the next row that passes every step, if there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool> {
        while self.records.advance()? {
            if !self.unseen.is_empty() {
                self.note_seen()?;
            }
            if self.run_stages()? {
                return Ok(true);
            }
        }
        self.rows.partial.set(Some(self.records.is_partial()));
        match self.unseen.first() {
            Some((name, _)) if self.any_row => Err(self.unknown_field(name)),
            _ => Ok(false),
        }
    }

    #[inline]
    fn run_stages(&mut self) -> Result<bool> {
        for stage in &self.stages {
            match stage {
                Stage::Where(field, condition) => {
                    match condition.holds(self.cell(field), self.untyped.then_some(self.mark)) {
                        Ok(true) => {}
                        Ok(false) => return Ok(false),
                        Err(Ambiguous) => return Err(self.ambiguous(field)),
                    }
                }
                Stage::Replace(field, replacement, index) => {
                    let mut result = std::mem::take(&mut self.replaced[*index]);
                    replacement.apply(self.cell(field), &mut result);
                    self.replaced[*index] = result;
                }
            }
        }
        Ok(true)
    }

    fn note_seen(&mut self) -> Result<()> {
        self.any_row = true;
        if let Some((name, _)) = self.unseen.iter().find(|(_, slot)| slot.is_none()) {
            return Err(self.unknown_field(name));
        }
        self.unseen.retain(|(_, slot)| !slot.is_some_and(|slot| self.records.has(slot)));
        Ok(())
    }

    #[inline]
    pub(super) fn cell(&self, field: &Field) -> Cell<'_> {
        match field.slot {
            Slot::Read(slot) => self.records.cell(slot),
            Slot::Replaced(index) => self.replaced[index].get(),
        }
    }

    /// The text of `cell`, which is the current value of `field`, in the notation of programs.
    #[inline]
    pub(super) fn plain<'a>(&self, field: &Field, cell: Cell<'a>) -> Result<Cow<'a, str>> {
        match cell.kind {
            Kind::Text => self.mark.plain(cell.text).map_err(|Ambiguous| self.ambiguous(field)),
            _ => Ok(cell.text.into()),
        }
    }

    /// The number in `cell`, which is the current value of `field`.
    #[inline]
    pub(super) fn number(&self, field: &Field, cell: Cell<'_>) -> Result<Number> {
        match Number::short(cell.text) {
            Some(number) if self.mark.is_point() || matches!(number, Number::Integer(_)) => {
                Ok(number)
            }
            _ => self.unusual_number(field, cell),
        }
    }

    fn unusual_number(&self, field: &Field, cell: Cell<'_>) -> Result<Number> {
        Number::parse(&self.plain(field, cell)?).ok_or_else(|| self.not_a_number(field))
    }

    #[cold]
    pub(super) fn not_a_number(&self, field: &Field) -> Error {
        self.bad_value(field, "is not a number. Clean it with `replace`, or filter with `where`")
    }

    #[cold]
    fn ambiguous(&self, field: &Field) -> Error {
        let problem = match (self.mark, &*self.rows.format) {
            (Mark::Given(_), _) => "does not fit the mark that `decimal` names",
            (_, Format::Csv(_)) => {
                "depends on the decimal mark. Pass `{decimal: \".\"}` or `{decimal: \",\"}`"
            }
            _ => "depends on the decimal mark. Rewrite it with `replace`",
        };
        self.bad_value(field, problem)
    }

    fn bad_value(&self, field: &Field, problem: &str) -> Error {
        let cause =
            format!("`{}` in `{}` {problem}.", excerpt(self.cell(field).text, 60), field.name);
        Error::at(&self.rows.stored.name, self.records.line(), cause)
    }

    #[cold]
    fn unknown_field(&self, name: &str) -> Error {
        let known = self.records.columns().map_or_default(|columns| match columns {
            [] => " Only named groups are fields.".to_owned(),
            [only] if matches!(*self.rows.format, Format::Csv(_)) => format!(
                " The one column is `{}`. If that is a title, pass over it with `skip`.",
                excerpt(only, 100)
            ),
            _ => format!(" The fields are `{}`.", excerpt(&columns.join("`, `"), 500)),
        });
        Error::usage(format!(
            "No row of `{}` has the field `{name}`.{known}",
            self.rows.stored.name
        ))
    }
}

impl Pass for Scan {
    fn next(&mut self, context: &mut Context) -> Result<Option<JsValue>> {
        if self.shape.is_none() {
            self.shape = Some(self.shape()?);
        }
        let found = self.advance()?;
        let shape = self.shape.as_ref().filter(|_| found);
        shape.map(|shape| shape.row(shape.fields.iter().map(|f| self.cell(f)), context)).transpose()
    }

    fn count(&mut self) -> Result<u64> {
        let mut count = 0;
        while self.advance()? {
            count += 1;
        }
        Ok(count)
    }
}
