//! Builds the functions, classes and globals that Boa lacks, each when a routine first names it.

use boa_engine::native_function::{NativeFunctionObject, NativeFunctionPointer};
use boa_engine::object::{FunctionObjectBuilder, NativeObject};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{
    Context, JsArgs, JsData, JsError, JsNativeError, JsObject, JsResult, JsString, JsSymbol,
    JsValue, NativeFunction, js_string,
};
use boa_gc::{Finalize, GcRefCell, Trace};

use super::method::{Method, own_value};

/// The error for something that Node does and Clearings does not.
pub(super) fn unsupported(what: impl std::fmt::Display, instead: &str) -> JsError {
    JsNativeError::range().with_message(format!("{what} is not supported. {instead}")).into()
}

pub(super) fn type_error(message: impl Into<String>) -> JsError {
    JsNativeError::typ().with_message(message.into()).into()
}

pub(super) fn range_error(message: impl Into<String>) -> JsError {
    JsNativeError::range().with_message(message.into()).into()
}

/// Rust's text as a JavaScript value.
pub(super) fn string(text: impl AsRef<str>) -> JsValue {
    JsString::from(text.as_ref()).into()
}

/// A required argument as Rust's text. A lone surrogate becomes U+FFFD, as in the web's standards.
pub(super) fn text_argument(
    args: &[JsValue],
    at: usize,
    context: &mut Context,
) -> JsResult<String> {
    let value =
        args.get(at).ok_or_else(|| type_error(format!("Argument {} is missing", at + 1)))?;
    Ok(value.to_string(context)?.to_std_string_lossy())
}

/// A plain object with these properties.
pub(super) fn record<'a>(
    fields: impl IntoIterator<Item = (&'a str, JsValue)>,
    context: &mut Context,
) -> JsValue {
    let object = JsObject::with_object_proto(context.intrinsics());
    for (name, value) in fields {
        object.insert_property(JsString::from(name), writable(value, true));
    }
    object.into()
}

pub(super) fn function(
    name: &str,
    length: usize,
    body: NativeFunction,
    context: &Context,
) -> JsObject {
    FunctionObjectBuilder::new(context.realm(), body).name(name).length(length).build().into()
}

/// Adds a writable property that loops do not show, as built-ins are.
pub(super) fn define(holder: &JsObject, key: impl Into<PropertyKey>, value: impl Into<JsValue>) {
    holder.insert_property(key, writable(value.into(), false));
}

fn writable(value: JsValue, enumerable: bool) -> PropertyDescriptor {
    let property = PropertyDescriptor::builder().value(value).writable(true);
    property.enumerable(enumerable).configurable(true).build()
}

pub(super) fn define_method(
    holder: &JsObject,
    (name, length, body): (&str, usize, NativeFunctionPointer),
    context: &Context,
) {
    let body = NativeFunction::from_fn_ptr(body);
    define(holder, JsString::from(name), function(name, length, body, context));
}

pub(super) fn define_accessor(holder: &JsObject, name: &str, get: JsObject, set: Option<JsObject>) {
    let set = set.map_or_else(JsValue::undefined, JsValue::from);
    let property = PropertyDescriptor::builder().get(get).set(set);
    holder.insert_property(JsString::from(name), property.enumerable(false).configurable(true));
}

/// Gives a built-in function a new body. It keeps its identity and its properties, which suits
/// constructors and functions with two names. A constructor's `this` is `new.target`.
pub(super) fn replace_body(target: &JsObject, body: Method, context: &Context) {
    let native = |object: &JsObject| {
        object.downcast_ref::<NativeFunctionObject>().expect("the function is native").clone()
    };
    let stock = JsObject::from_proto_and_data(None, native(target));
    let name = own_value(target, &js_string!("name").into()).and_then(|name| name.as_string());
    let body = NativeFunction::from_copy_closure_with_captures(body, stock);
    let replacement = FunctionObjectBuilder::new(context.realm(), body)
        .name(name.unwrap_or_default())
        .constructor(target.is_constructor())
        .build();
    *target.downcast_mut().expect("the function is native") = native(&replacement);
}

/// What has been built so far, by name. A later entry hides an earlier one.
#[derive(Default, Trace, Finalize, JsData)]
struct Built {
    globals: Shelf,
    prototypes: Shelf,
}

type Shelf = GcRefCell<Vec<(&'static str, JsValue)>>;

fn built(context: &mut Context) -> &Built {
    if !context.has_data::<Built>() {
        context.insert_data(Built::default());
    }
    context.get_data().expect("it was just inserted")
}

fn find(shelf: &Shelf, name: &str) -> Option<JsValue> {
    shelf.borrow().iter().rfind(|(other, _)| *other == name).map(|(_, value)| value.clone())
}

/// Adds a global that is built when it is first read.
///
/// It stays an accessor for good: were it to turn into a plain property while being read, Boa's
/// inline cache would go on calling the value as a getter.
pub(super) fn define_lazy_global(
    name: &'static str,
    build: fn(&mut Context) -> JsObject,
    context: &Context,
) {
    let get = NativeFunction::from_copy_closure(move |_, _, context| {
        Ok(find(&built(context).globals, name).unwrap_or_else(|| {
            let value = JsValue::from(build(context));
            built(context).globals.borrow_mut().push((name, value.clone()));
            value
        }))
    });
    let set = NativeFunction::from_copy_closure(move |_, args, context| {
        built(context).globals.borrow_mut().push((name, args.get_or_undefined(0).clone()));
        Ok(JsValue::undefined())
    });
    let (get, set) = (function("", 0, get, context), function("", 1, set, context));
    define_accessor(&context.global_object(), name, get, Some(set));
}

/// A class whose instances hold a Rust value.
pub(super) trait Class: NativeObject + Sized {
    const NAME: &'static str;
    /// The constructor's `length`.
    const LENGTH: usize = 0;
    /// Whether `Name()` makes an instance as `new Name()` does.
    const CALLABLE: bool = false;
    /// The name, `length` and body of each method.
    const METHODS: &'static [(&'static str, usize, NativeFunctionPointer)];
    /// The name and body of each read-only property.
    const GETTERS: &'static [(&'static str, NativeFunctionPointer)] = &[];

    fn construct(args: &[JsValue], context: &mut Context) -> JsResult<Self>;

    /// Adds what [`Self::METHODS`] and [`Self::GETTERS`] cannot express.
    fn finish(_constructor: &JsObject, _prototype: &JsObject, _context: &mut Context) {}

    /// The instance that a method was called on.
    fn this(this: &JsValue) -> JsResult<JsObject<Self>> {
        let instance = this.as_object().and_then(|object| object.downcast().ok());
        instance.ok_or_else(|| type_error(format!("Value of \"this\" must be a {}", Self::NAME)))
    }

    fn into_object(self, context: &mut Context) -> JsObject {
        let prototype = prototype::<Self>(context);
        JsObject::new(context.root_shape(), prototype, self).upcast()
    }

    fn constructor(context: &mut Context) -> JsObject {
        let constructor = own_value(&prototype::<Self>(context), &js_string!("constructor").into());
        constructor.and_then(JsValue::into_object).expect("only the constructor leads here")
    }
}

fn prototype<T: Class>(context: &mut Context) -> JsObject {
    if let Some(known) = find(&built(context).prototypes, T::NAME).and_then(JsValue::into_object) {
        return known;
    }
    let prototype = JsObject::with_object_proto(context.intrinsics());
    let body = NativeFunction::from_fn_ptr(construct::<T>);
    let name = T::NAME.trim_start_matches("Intl.");
    let constructor = FunctionObjectBuilder::new(context.realm(), body).name(name);
    let constructor: JsObject = constructor.length(T::LENGTH).constructor(true).build().into();
    define(&constructor, js_string!("prototype"), prototype.clone());
    define(&prototype, js_string!("constructor"), constructor.clone());
    define(&prototype, JsSymbol::to_string_tag(), string(T::NAME));
    for &method in T::METHODS {
        define_method(&prototype, method, context);
    }
    for &(name, get) in T::GETTERS {
        let get = function(name, 0, NativeFunction::from_fn_ptr(get), context);
        define_accessor(&prototype, name, get, None);
    }
    T::finish(&constructor, &prototype, context);
    built(context).prototypes.borrow_mut().push((T::NAME, prototype.clone().into()));
    prototype
}

fn construct<T: Class>(
    new_target: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let prototype = match new_target.as_object() {
        Some(new_target) => new_target.get(js_string!("prototype"), context)?.into_object(),
        None if T::CALLABLE => None,
        None => return Err(type_error(format!("{} cannot be invoked without 'new'", T::NAME))),
    };
    let prototype = prototype.unwrap_or_else(|| self::prototype::<T>(context));
    let instance = T::construct(args, context)?;
    Ok(JsObject::new(context.root_shape(), prototype, instance).upcast().into())
}

/// The method `body`, tied to `this` so that it can be passed to `sort` or `map`.
pub(super) fn bound(
    this: &JsValue,
    length: usize,
    body: NativeFunctionPointer,
    context: &Context,
) -> JsValue {
    let body = NativeFunction::from_copy_closure_with_captures(
        move |_, args, this, context| body(this, args, context),
        this.clone(),
    );
    function("", length, body, context).into()
}
