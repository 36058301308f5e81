//! `group`: sorts rows into groups by the values of some fields.

use std::hash::{Hash, Hasher};

use boa_engine::{Context, JsValue};
use hashbrown::HashTable;
use rustc_hash::FxHasher;
use smallvec::SmallVec;

use super::aggregate::Aggregate;
use super::cell::{Cell, Kept, Kind};
use super::number::Number;
use super::scan::{Field, Scan};
use crate::module::arguments::Arguments;
use crate::module::error::{Error, Result};
use crate::module::native::{self, key};

pub(super) fn group(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let mut names = arguments.get(0, "fields").strings(context)?;
    let mut scan = Scan::open(&arguments.this()?)?;
    let mut groups = Groups::new(names.iter().map(|name| scan.field(name)).collect::<Result<_>>()?);
    let mut aggregates = Vec::new();
    for (name, given) in arguments.get(1, "aggregates").entries(context)? {
        if names.contains(&name) {
            return Err(Error::usage(format!("`{name}` names both a field and an aggregate.")));
        }
        aggregates.push(Aggregate::new(&given, &mut scan, context)?);
        names.push(name);
    }

    while scan.advance()? {
        let group = groups.find(&scan);
        for aggregate in &mut aggregates {
            aggregate.add(group, &scan)?;
        }
    }

    let keys: Vec<_> = names.iter().map(|name| key(name)).collect();
    let width = groups.fields.len();
    let mut rows = Vec::with_capacity(groups.len());
    for group in 0..groups.len() {
        let row = native::object([], context);
        for (key, value) in keys.iter().zip(&groups.values[group * width..][..width]) {
            native::set(&row, key.clone(), value.get().to_value(context)?);
        }
        for (key, aggregate) in keys[width..].iter().zip(&mut aggregates) {
            native::set(&row, key.clone(), aggregate.result(group, context)?);
        }
        rows.push(row.into());
    }
    Ok(native::array(rows, context))
}

/// The groups seen so far, numbered in that order.
struct Groups {
    fields: Vec<Field>,
    /// The hash and the number of each group.
    table: HashTable<(u64, usize)>,
    /// The values of `fields` in the first row of each group, one group after another.
    values: Vec<Kept>,
}

impl Groups {
    fn new(fields: Vec<Field>) -> Self {
        Self { fields, table: HashTable::new(), values: Vec::new() }
    }

    /// With no fields there is one group, even of no rows.
    fn len(&self) -> usize {
        if self.fields.is_empty() { 1 } else { self.table.len() }
    }

    /// The number of the current row's group.
    #[inline]
    fn find(&mut self, scan: &Scan) -> usize {
        if self.fields.is_empty() {
            return 0;
        }
        let (mut cells, mut hasher) = (SmallVec::<Cell<'_>, 4>::new(), FxHasher::default());
        for field in &self.fields {
            let cell = scan.cell(field);
            match cell.kind {
                Kind::Null | Kind::Text => hasher.write(cell.text.as_bytes()),
                Kind::Number | Kind::Json => Identity::of(cell).hash(&mut hasher),
            }
            cells.push(cell);
        }
        let hash = hasher.finish();
        let holds_row = |&(its_hash, group): &(u64, usize)| {
            let values = &self.values[group * cells.len()..];
            its_hash == hash && cells.iter().zip(values).all(|(a, b)| is_same(*a, b.get()))
        };
        if let Some(&(_, group)) = self.table.find(hash, holds_row) {
            return group;
        }
        let group = self.table.len();
        self.table.insert_unique(hash, (hash, group), |&(hash, _)| hash);
        self.values
            .extend(cells.iter().map(|cell| Kept { kind: cell.kind, text: cell.text.into() }));
        group
    }
}

#[inline]
fn is_same(a: Cell<'_>, b: Cell<'_>) -> bool {
    a.kind == b.kind
        && (a.text == b.text || (a.kind != Kind::Text && Identity::of(a) == Identity::of(b)))
}

/// What equal JSON values have in common, whatever their notation, spacing and order of keys.
#[derive(PartialEq, Hash)]
enum Identity<'a> {
    Number(Option<(bool, i128)>),
    Sorted(String),
    AsWritten(&'a str),
}

impl<'a> Identity<'a> {
    fn of(cell: Cell<'a>) -> Self {
        if cell.kind == Kind::Number {
            return Self::Number(Number::parse(cell.text).map(Number::identity));
        }
        let parse = || serde_json::from_str::<serde_json::Value>(cell.text).ok();
        let Some(mut value) = cell.text.starts_with(['[', '{']).then(parse).flatten() else {
            return Self::AsWritten(cell.text);
        };
        value.sort_all_objects();
        Self::Sorted(value.to_string())
    }
}
