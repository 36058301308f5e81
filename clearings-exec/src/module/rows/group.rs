//! `group`: sorts rows into groups by the values of some fields.

use boa_engine::{Context, JsValue};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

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
    identities: IndexSet<Box<[u8]>, FxBuildHasher>,
    /// The values of `fields` in the first row of each group, one group after another.
    values: Vec<Kept>,
    identity: Vec<u8>,
}

impl Groups {
    fn new(fields: Vec<Field>) -> Self {
        Self { fields, identities: IndexSet::default(), values: Vec::new(), identity: Vec::new() }
    }

    /// With no fields there is one group, even of no rows.
    fn len(&self) -> usize {
        if self.fields.is_empty() { 1 } else { self.identities.len() }
    }

    /// The number of the current row's group.
    #[inline]
    fn find(&mut self, scan: &Scan) -> usize {
        if self.fields.is_empty() {
            return 0;
        }
        self.identity.clear();
        for field in &self.fields {
            identify(scan.cell(field), &mut self.identity);
        }
        self.identities.get_index_of(&*self.identity).unwrap_or_else(|| {
            let keep = |Cell { kind, text }| Kept { kind, text: text.to_owned() };
            self.values.extend(self.fields.iter().map(|field| keep(scan.cell(field))));
            self.identities.insert_full(self.identity.as_slice().into()).0
        })
    }
}

/// Appends bytes that are the same for equal values, and only for those.
#[inline]
fn identify(cell: Cell<'_>, identity: &mut Vec<u8>) {
    match cell.kind {
        Kind::Number if let Some(number) = Number::parse(cell.text) => {
            let (whole, bits) = number.identity();
            identity.extend([0xFE, whole.into()]);
            identity.extend(bits.to_le_bytes());
        }
        Kind::Json if cell.text.starts_with(['[', '{']) => identity.extend(canonical(cell.text)),
        _ => identity.extend_from_slice(cell.text.as_bytes()),
    }
    // No UTF-8 text holds 0xFE or 0xFF.
    identity.extend([0xFF, cell.kind as u8]);
}

/// JSON without its spacing and its order of keys.
fn canonical(json: &str) -> Vec<u8> {
    let Ok(mut value) = serde_json::from_str::<serde_json::Value>(json) else { return json.into() };
    value.sort_all_objects();
    value.to_string().into()
}
