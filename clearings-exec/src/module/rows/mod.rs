//! `Rows`: bulk work on records, which makes JavaScript values only for what comes out.
//!
//! A `Rows` is only a plan: a source, a format and some steps. Each use runs it as a [`Scan`].

mod aggregate;
mod cell;
mod condition;
mod exact;
mod formats;
mod group;
mod number;
mod replacement;
mod scan;
mod shape;

use std::rc::Rc;

use boa_engine::{Context, JsObject, JsValue};

use self::condition::Condition;
use self::formats::{CsvOptions, Format, MatchOptions};
use self::replacement::Replacement;
use self::scan::Scan;
use super::arguments::{Argument, Arguments};
use super::error::Result;
use super::native::{self, Body};
use super::source::stored;
use super::stored::Stored;
use super::stream::Pass;

const METHODS: &[(&str, Body)] =
    &[("where", filter), ("pick", pick), ("replace", replace), ("group", group::group)];

const GETTERS: &[(&str, Body)] = &[("columns", columns), ("partial", partial)];

struct Rows {
    stored: Rc<Stored>,
    format: Rc<Format>,
    steps: Vec<Step>,
    /// Whether a half-written last line is left out, once some pass has reached the end.
    partial: Rc<std::cell::Cell<Option<bool>>>,
}

#[derive(Clone)]
enum Step {
    Where(String, Rc<Condition>),
    Pick(Vec<String>),
    Replace(String, Rc<Replacement>),
}

struct Prototype(JsObject);

pub(super) fn install(stream: &JsObject, context: &mut Context) {
    context.insert_data(Prototype(native::with_methods(Some(stream), METHODS, GETTERS, context)));
}

/// A pass over `value`, if it is a `Rows`.
pub(super) fn start(value: &JsValue) -> Option<Result<Box<dyn Pass>>> {
    native::unwrap(value).map(|rows| Ok(Box::new(Scan::open(&rows)?) as _))
}

pub(super) fn csv(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let options = CsvOptions::new(&arguments.get(0, "options"), context)?;
    read(arguments, Format::Csv(options), context)
}

pub(super) fn jsonl(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let [partial_tail] = arguments.get(0, "options").options(["partialTail"], context)?;
    read(arguments, Format::Jsonl { partial_tail: partial_tail.flag()? }, context)
}

pub(super) fn matches(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let options = MatchOptions::new(arguments, context)?;
    read(arguments, Format::Match(Rc::new(options)), context)
}

fn read(arguments: Arguments<'_>, format: Format, context: &Context) -> Result<JsValue> {
    let (stored, format) = (stored(arguments)?, Rc::new(format));
    Ok(wrap(Rows { stored, format, steps: Vec::new(), partial: Rc::default() }, context))
}

fn wrap(rows: Rows, context: &Context) -> JsValue {
    let Prototype(prototype) = context.get_data().expect("the module is installed");
    native::wrap(rows, prototype.clone(), context).into()
}

/// The receiver with more steps. The receiver itself stays as it is.
fn extend(arguments: Arguments<'_>, more: &[Step], context: &Context) -> Result<JsValue> {
    let Rows { stored, format, steps, partial } = &*arguments.this()?;
    let (stored, format, partial) = (Rc::clone(stored), Rc::clone(format), Rc::clone(partial));
    Ok(wrap(Rows { stored, format, steps: [steps, more].concat(), partial }, context))
}

fn filter(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let conditions = arguments.get(0, "conditions");
    if conditions.value.is_null_or_undefined() {
        return Err(conditions.expected("a plain object"));
    }
    let mut steps = Vec::new();
    for (field, given) in conditions.entries(context)? {
        steps.push(Step::Where(field, Rc::new(Condition::new(&given, context)?)));
    }
    extend(arguments, &steps, context)
}

fn pick(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let given = (0..arguments.values.len()).map(|index| arguments.get(index, "fields"));
    let fields = given.map(|field| Argument::string(&field)).collect::<Result<_>>()?;
    extend(arguments, &[Step::Pick(fields)], context)
}

fn replace(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let field = arguments.get(0, "field").string()?;
    let pattern = arguments.get(1, "regex").regex(context)?;
    let text = arguments.get(2, "replacement").string()?;
    extend(arguments, &[Step::Replace(field, Rc::new(Replacement::new(pattern, text)))], context)
}

fn columns(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let rows = arguments.this::<Rows>()?;
    let records = rows.format.open(&rows.stored)?;
    let names = records.columns().map(|names| names.iter().map(|name| native::string(name)));
    Ok(names.map(|names| native::array(names, context)).unwrap_or_default())
}

/// Reads the source if need be, so that the answer does not depend on when it is asked for.
fn partial(arguments: Arguments<'_>, _: &mut Context) -> Result<JsValue> {
    let rows = arguments.this::<Rows>()?;
    if rows.partial.get().is_none() && matches!(*rows.format, Format::Jsonl { partial_tail: true })
    {
        Scan::open(&rows)?.count()?;
    }
    Ok(rows.partial.get().unwrap_or(false).into())
}
