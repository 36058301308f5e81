//! Builds JavaScript functions and objects over Rust values.

use std::any::Any;
use std::rc::Rc;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsBigInt, JsData, JsObject, JsString, JsValue, NativeFunction};
use boa_gc::{Finalize, Trace};
use rustc_hash::FxHashMap;

use super::arguments::Arguments;
use super::error::Result;

const MAX_SAFE_INTEGER: u128 = (1 << 53) - 1;

/// The body of a function of the module.
pub(super) type Body = fn(Arguments<'_>, &mut Context) -> Result<JsValue>;

/// A Rust value inside an object, out of the routine's reach.
#[derive(Trace, Finalize, JsData)]
struct Native(#[unsafe_ignore_trace] Rc<dyn Any>);

/// An object that holds `value`.
pub(super) fn wrap(value: impl Any, prototype: JsObject, context: &Context) -> JsObject {
    JsObject::new(context.root_shape(), prototype, Native(Rc::new(value))).upcast()
}

/// What [`wrap`] put into an object.
pub(super) fn unwrap<T: Any>(value: &JsValue) -> Option<Rc<T>> {
    let held = Rc::clone(&value.as_object()?.downcast_ref::<Native>()?.0);
    held.downcast().ok()
}

/// A function that is no constructor.
pub(super) fn function(name: &'static str, body: Body, context: &Context) -> JsObject {
    let native = NativeFunction::from_copy_closure(move |this, values, context| {
        body(Arguments { function: name, this, values }, context).map_err(|e| e.into_js(context))
    });
    FunctionObjectBuilder::new(context.realm(), native).name(name).build().into()
}

/// An object with methods and getters, which inherits from `parent` or else from `Object`.
pub(super) fn with_methods(
    parent: Option<&JsObject>,
    methods: &[(&'static str, Body)],
    getters: &[(&'static str, Body)],
    context: &Context,
) -> JsObject {
    let object = JsObject::with_object_proto(context.intrinsics());
    if let Some(parent) = parent {
        object.set_prototype(Some(parent.clone()));
    }
    for &(name, body) in methods {
        set_hidden(&object, key(name), function(name, body, context));
    }
    for &(name, body) in getters {
        let getter = PropertyDescriptor::builder().get(function(name, body, context));
        let getter = getter.set(JsValue::undefined()).enumerable(false).configurable(true);
        object.insert_property(key(name), getter);
    }
    object
}

/// A plain object with these properties.
pub(super) fn object(
    properties: impl IntoIterator<Item = (PropertyKey, JsValue)>,
    context: &Context,
) -> JsObject {
    let prototype = context.intrinsics().constructors().object().prototype();
    let object = JsObject::new(context.root_shape(), prototype, OrdinaryObject).upcast();
    for (key, value) in properties {
        set(&object, key, value);
    }
    object
}

/// An array of these values.
pub(super) fn array(values: impl IntoIterator<Item = JsValue>, context: &mut Context) -> JsValue {
    JsArray::from_iter(values, context).into()
}

/// Defines an ordinary property, and says whether it replaced one. Even `__proto__` is just a name.
pub(super) fn set(object: &JsObject, key: PropertyKey, value: impl Into<JsValue>) -> bool {
    let property = PropertyDescriptor::builder().writable(true).configurable(true);
    object.insert_property(key, property.enumerable(true).value(value))
}

/// Defines a property that is not enumerated, as methods are.
pub(super) fn set_hidden(object: &JsObject, key: PropertyKey, value: impl Into<JsValue>) {
    let property = PropertyDescriptor::builder().writable(true).configurable(true);
    object.insert_property(key, property.enumerable(false).value(value));
}

pub(super) fn key(name: &str) -> PropertyKey {
    JsString::from(name).into()
}

pub(super) fn string(text: &str) -> JsValue {
    JsString::from(text).into()
}

/// A number, or a `BigInt` if a number could not hold it exactly.
pub(super) fn whole(integer: i128) -> JsValue {
    match i64::try_from(integer) {
        Ok(safe) if integer.unsigned_abs() <= MAX_SAFE_INTEGER => safe.into(),
        _ => JsBigInt::from(integer).into(),
    }
}

/// The integer that `digits` spell, as [`whole`] gives it.
pub(super) fn integer(digits: &str, radix: u32) -> Option<JsValue> {
    let huge = || JsBigInt::from_string_radix(digits, radix).map(JsValue::from);
    i128::from_str_radix(digits, radix).map(whole).ok().or_else(huge)
}

/// The names that a document repeats, each made once.
#[derive(Default)]
pub(super) struct Names(FxHashMap<String, JsString>);

impl Names {
    const CAPACITY: usize = 1024;

    pub(super) fn get(&mut self, name: &str) -> JsString {
        if let Some(known) = self.0.get(name) {
            return known.clone();
        }
        let made = JsString::from(name);
        if self.0.len() < Self::CAPACITY {
            self.0.insert(name.to_owned(), made.clone());
        }
        made
    }
}
