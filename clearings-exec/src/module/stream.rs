//! What `lines()` and `Rows` share: each use is a new pass, which can be counted or iterated.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::builtins::iterable::create_iter_result_object;
use boa_engine::{Context, JsObject, JsSymbol, JsValue};

use super::arguments::Arguments;
use super::error::{Error, Result};
use super::lines::Lines;
use super::stored::Stored;
use super::text::OnInvalid;
use super::{native, rows};

/// One pass over a stream.
pub(super) trait Pass {
    /// The next item, if there is one.
    fn next(&mut self, context: &mut Context) -> Result<Option<JsValue>>;
    /// How many items are left, found without making them.
    fn count(&mut self) -> Result<u64>;
}

impl Pass for Lines {
    fn next(&mut self, _: &mut Context) -> Result<Option<JsValue>> {
        Ok(self.advance()?.then(|| native::string(self.line())))
    }

    fn count(&mut self) -> Result<u64> {
        Self::count(self)
    }
}

/// What `lines()` returns.
struct LinesOf(Rc<Stored>);

/// An iterator's pass, which is dropped with its buffers as soon as it ends.
struct Iteration(RefCell<Option<Box<dyn Pass>>>);

struct Prototypes {
    stream: JsObject,
    iterator: JsObject,
}

/// Returns the prototype of every stream.
pub(super) fn install(context: &mut Context) -> JsObject {
    let methods: &[(_, native::Body)] = &[("count", count), ("toArray", to_array)];
    let stream = native::with_methods(None, methods, &[("length", length)], context);
    let iterate = native::function("[Symbol.iterator]", iterate, context);
    native::set_hidden(&stream, JsSymbol::iterator().into(), iterate);
    native::set_hidden(
        &stream,
        native::key("toJSON"),
        native::function("toJSON", to_array, context),
    );

    let helpers = context.intrinsics().constructors().iterator().prototype();
    let methods: &[(_, native::Body)] = &[("next", next), ("return", stop)];
    let iterator = native::with_methods(Some(&helpers), methods, &[], context);
    context.insert_data(Prototypes { stream: stream.clone(), iterator });
    stream
}

fn prototypes(context: &Context) -> &Prototypes {
    context.get_data().expect("the module is installed")
}

/// The stream of a source's lines.
pub(super) fn lines(stored: Rc<Stored>, context: &Context) -> JsValue {
    native::wrap(LinesOf(stored), prototypes(context).stream.clone(), context).into()
}

fn start(arguments: Arguments<'_>) -> Result<Box<dyn Pass>> {
    if let Some(pass) = rows::start(arguments.this) {
        return pass;
    }
    Ok(Box::new(Lines::open(&arguments.this::<LinesOf>()?.0, OnInvalid::Replace)?))
}

fn count(arguments: Arguments<'_>, _: &mut Context) -> Result<JsValue> {
    Ok(start(arguments)?.count()?.into())
}

fn to_array(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let (mut pass, mut items) = (start(arguments)?, Vec::new());
    while let Some(item) = pass.next(context)? {
        items.push(item);
    }
    Ok(native::array(items, context))
}

/// Left undefined, it would make a loop over indices quietly do nothing.
fn length(_: Arguments<'_>, _: &mut Context) -> Result<JsValue> {
    Err(Error::usage("A stream is not an array. Use `count()`, `toArray()` or `for .. of`."))
}

fn iterate(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let iteration = Iteration(RefCell::new(Some(start(arguments)?)));
    Ok(native::wrap(iteration, prototypes(context).iterator.clone(), context).into())
}

fn next(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let iteration = arguments.this::<Iteration>()?;
    if let Some(mut pass) = iteration.0.take()
        && let Some(item) = pass.next(context)?
    {
        iteration.0.replace(Some(pass));
        return Ok(create_iter_result_object(item, false, context));
    }
    Ok(create_iter_result_object(JsValue::undefined(), true, context))
}

fn stop(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    arguments.this::<Iteration>()?.0.take();
    Ok(create_iter_result_object(arguments.get(0, "value").value, true, context))
}
