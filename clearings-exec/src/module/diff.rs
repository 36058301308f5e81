//! `diff`: line hunks for two strings, changed paths for two JSON values.

use std::fmt::Write;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsValue};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::arguments::Arguments;
use super::error::{Error, Result};
use super::native::{self, key};

/// Deeper values are taken to be cyclic.
const MAX_DEPTH: usize = 500;

pub(super) fn diff(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let (a, b) = (arguments.get(0, "a"), arguments.get(1, "b"));
    let found = if a.value.is_string() && b.value.is_string() {
        hunks(&a.string()?, &b.string()?, context)
    } else {
        let mut walk = Walk::default();
        walk.compare(a.value, b.value, context)?;
        walk.found
    };
    Ok(native::array(found, context))
}

fn hunks(old: &str, new: &str, context: &mut Context) -> Vec<JsValue> {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let (mut old_at, mut new_at) = (0, 0);
    let mut hunks = Vec::new();
    for run in operations.chunk_by(|a, b| a.tag() != DiffTag::Equal && b.tag() != DiffTag::Equal) {
        let old_count: usize = run.iter().map(|step| step.old_range().len()).sum();
        let new_count: usize = run.iter().map(|step| step.new_range().len()).sum();
        if run[0].tag() != DiffTag::Equal {
            let (removed, added) = (&old[old_at..][..old_count], &new[new_at..][..new_count]);
            let mut shown = |lines: &[&str]| {
                native::array(lines.iter().map(|line| native::string(content(line))), context)
            };
            let properties = [
                (key("oldLine"), (old_at + 1).into()),
                (key("newLine"), (new_at + 1).into()),
                (key("removed"), shown(removed)),
                (key("added"), shown(added)),
            ];
            let cause = cause(removed, added).map(|cause| (key("cause"), native::string(cause)));
            hunks.push(native::object(properties.into_iter().chain(cause), context).into());
        }
        old_at += old_count;
        new_at += new_count;
    }
    hunks
}

fn content(line: &str) -> &str {
    line.strip_suffix('\n').map_or(line, |line| line.trim_suffix('\r'))
}

/// Why lines that look the same differ.
fn cause(removed: &[&str], added: &[&str]) -> Option<&'static str> {
    if removed.len() != added.len() {
        return None;
    }
    let all = |same: fn(&str, &str) -> bool| removed.iter().zip(added).all(|(a, b)| same(a, b));
    if all(|a, b| a == content(b) || b == content(a)) {
        Some("final newline")
    } else if all(|a, b| content(a) == content(b)) {
        Some("line endings")
    } else {
        all(|a, b| a.split_whitespace().eq(b.split_whitespace())).then_some("whitespace")
    }
}

#[derive(Default)]
struct Walk {
    path: Vec<PropertyKey>,
    found: Vec<JsValue>,
}

impl Walk {
    /// `undefined` stands for a value that is not there, as it does in JSON.
    fn compare(&mut self, before: JsValue, after: JsValue, context: &mut Context) -> Result<()> {
        if JsValue::same_value_zero(&before, &after) {
            return Ok(());
        }
        if let (Some(a), Some(b)) = (plain(&before)?, plain(&after)?)
            && a.is_array() == b.is_array()
        {
            return self.compare_members(&a, &b, context);
        }
        let kind = match (before.is_undefined(), after.is_undefined()) {
            (true, _) => "added",
            (_, true) => "removed",
            _ => "changed",
        };
        let properties = [
            ("path", native::string(&self.pointer())),
            ("kind", native::string(kind)),
            ("before", before),
            ("after", after),
        ];
        let present = properties.into_iter().filter(|(_, value)| !value.is_undefined());
        self.found.push(native::object(present.map(|(k, v)| (key(k), v)), context).into());
        Ok(())
    }

    fn compare_members(&mut self, a: &JsObject, b: &JsObject, context: &mut Context) -> Result<()> {
        if self.path.len() == MAX_DEPTH {
            let message = format!("`diff` met a cycle, or more than {MAX_DEPTH} levels.");
            return Err(Error::usage(message));
        }
        let mut names = a.own_property_keys(context)?;
        if !have_same_names(a, b) {
            let only_in_b = |name: &PropertyKey| !a.borrow().properties().contains_key(name);
            names.extend(b.own_property_keys(context)?.into_iter().filter(only_in_b));
        }
        for name in names {
            let (before, after) = (member(a, &name, context)?, member(b, &name, context)?);
            self.path.push(name);
            self.compare(before, after, context)?;
            self.path.pop();
        }
        Ok(())
    }

    fn pointer(&self) -> String {
        let mut pointer = String::new();
        for name in &self.path {
            let name = name.to_string().replace('~', "~0").replace('/', "~1");
            write!(pointer, "/{name}").expect("a string takes any text");
        }
        pointer
    }
}

/// Whether a glance shows that `b` has no name that `a` lacks.
fn have_same_names(a: &JsObject, b: &JsObject) -> bool {
    let (a, b) = (a.borrow(), b.borrow());
    a.shape().to_addr_usize() == b.shape().to_addr_usize()
        && b.properties().index_property_keys().len() == 0
}

/// The array or plain object that `value` is. Two maps or dates would otherwise seem equal.
fn plain(value: &JsValue) -> Result<Option<JsObject>> {
    match value.as_object() {
        Some(object) if !object.is_array() && !object.is_ordinary() => Err(Error::usage(
            "`diff` compares strings or JSON values, not a map, set, date, function or source.",
        )),
        object => Ok(object),
    }
}

/// The member of `object` that JSON would show.
fn member(object: &JsObject, name: &PropertyKey, context: &mut Context) -> Result<JsValue> {
    let property = object.borrow().properties().get(name);
    let shown = |enumerable| enumerable == Some(true) && !matches!(name, PropertyKey::Symbol(_));
    Ok(match property.filter(|property| shown(property.enumerable())) {
        None => JsValue::undefined(),
        Some(property) => match property.value() {
            Some(value) => value.clone(),
            None => object.get(name.clone(), context)?,
        },
    })
}
