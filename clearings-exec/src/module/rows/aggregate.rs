//! The operations of `group`, each over one field of a group's rows.

use std::cmp::Ordering;

use boa_engine::{Context, JsValue};

use super::cell::{Cell, Kept};
use super::exact::ExactSum;
use super::number::Number;
use super::scan::{Field, Scan};
use super::shape::Shape;
use crate::module::arguments::Argument;
use crate::module::error::Result;
use crate::module::native;

const USAGE: &str = "\"count\" or [operation, field], where the operation is count, sum, sumExact, \
                     min, max, mean, first, last, minBy or maxBy";

/// One operation, with its state for every group.
pub(super) struct Aggregate {
    /// None if it counts rows.
    field: Option<Field>,
    states: States,
}

/// By group. Groups past the end have had no value yet.
enum States {
    Count(Vec<u64>),
    Sum { sums: Vec<Option<(Number, u64)>>, mean: bool },
    SumExact(Vec<ExactSum>),
    Extreme { best: Vec<Option<Number>>, wanted: Ordering, rows: Option<(Shape, Vec<Vec<Kept>>)> },
    Value { values: Vec<Kept>, last: bool },
}

impl Aggregate {
    pub(super) fn new(given: &Argument, scan: &mut Scan, context: &mut Context) -> Result<Self> {
        let words = given.strings(context).map_err(|_| given.expected(USAGE))?;
        let (operation, field) = match &words[..] {
            [operation] if operation == "count" => (operation, None),
            [operation, field] => (operation, Some(scan.field(field)?)),
            _ => return Err(given.expected(USAGE)),
        };
        let wanted = if operation.starts_with("min") { Ordering::Less } else { Ordering::Greater };
        let states = match operation.as_str() {
            "count" => States::Count(Vec::new()),
            "sum" | "mean" => States::Sum { sums: Vec::new(), mean: operation == "mean" },
            "sumExact" => States::SumExact(Vec::new()),
            "min" | "max" => States::Extreme { best: Vec::new(), wanted, rows: None },
            "minBy" | "maxBy" => States::Extreme {
                best: Vec::new(),
                wanted,
                rows: Some((scan.shape()?, Vec::new())),
            },
            "first" | "last" => States::Value { values: Vec::new(), last: operation == "last" },
            _ => return Err(given.expected(USAGE)),
        };
        Ok(Self { field, states })
    }

    /// Takes in the current row, which belongs to `group`.
    #[inline]
    pub(super) fn add(&mut self, group: usize, scan: &Scan) -> Result<()> {
        let Some(field) = &self.field else {
            if let States::Count(counts) = &mut self.states {
                *state(counts, group) += 1;
            }
            return Ok(());
        };
        let cell = scan.cell(field);
        if cell.is_empty() {
            return Ok(());
        }
        match &mut self.states {
            States::Count(counts) => *state(counts, group) += 1,
            States::Sum { sums, .. } => {
                let (sum, count) = state(sums, group).get_or_insert((Number::Integer(0), 0));
                (*sum, *count) = (sum.add(scan.number(field, cell)?), *count + 1);
            }
            States::SumExact(sums) => {
                let added = state(sums, group).add(&scan.plain(field, cell)?);
                added.ok_or_else(|| scan.not_a_number(field))?;
            }
            States::Extreme { best, wanted, rows } => {
                let (best, number) = (state(best, group), scan.number(field, cell)?);
                // The first of equals stays, and so does the first NaN.
                if best.is_none_or(|best| {
                    number.compare(best).map_or(!best.is_nan(), |o| o == *wanted)
                }) {
                    *best = Some(number);
                    if let Some((shape, rows)) = rows {
                        keep_row(state(rows, group), shape, scan);
                    }
                }
            }
            States::Value { values, last } => {
                let value = state(values, group);
                if *last || value.text.is_empty() {
                    value.set(cell);
                }
            }
        }
        Ok(())
    }

    pub(super) fn result(&mut self, group: usize, context: &mut Context) -> Result<JsValue> {
        Ok(match &mut self.states {
            States::Count(counts) => (*state(counts, group)).into(),
            States::Sum { sums, mean } => match (*state(sums, group), *mean) {
                (None, false) => 0.into(),
                (None, true) => JsValue::null(),
                (Some((sum, _)), false) => sum.to_value(),
                (Some((sum, count)), true) => (sum.to_f64() / count as f64).into(),
            },
            States::SumExact(sums) => native::string(&state(sums, group).to_text()),
            States::Extreme { best, rows, .. } => match (*state(best, group), rows) {
                (None, _) => JsValue::null(),
                (Some(number), None) => number.to_value(),
                (Some(_), Some((shape, rows))) => {
                    shape.row(state(rows, group).iter().map(Kept::get), context)?
                }
            },
            States::Value { values, .. } => {
                values.get(group).map_or(Cell::NULL, Kept::get).to_value(context)?
            }
        })
    }
}

#[inline]
fn state<T: Default>(states: &mut Vec<T>, group: usize) -> &mut T {
    if group >= states.len() {
        states.resize_with(group + 1, T::default);
    }
    &mut states[group]
}

fn keep_row(row: &mut Vec<Kept>, shape: &Shape, scan: &Scan) {
    row.resize_with(shape.fields.len(), Kept::default);
    for (kept, field) in row.iter_mut().zip(&shape.fields) {
        kept.set(scan.cell(field));
    }
}
