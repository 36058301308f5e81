//! Builds the classes and globals that Boa lacks, each when a routine first names it.

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::{FunctionObjectBuilder, NativeObject};
use boa_engine::{
    Context, JsArgs, JsData, JsObject, JsResult, JsSymbol, JsValue, NativeFunction, js_string,
};
use boa_gc::{Finalize, GcRefCell, Trace};

use super::native::{
    define, define_accessor, define_method, function, new_object, own_value, prototype_for, string,
    type_error,
};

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
        new_object(Some(prototype), self, context)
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
    if new_target.is_undefined() && !T::CALLABLE {
        return Err(type_error(format!("{} cannot be invoked without 'new'", T::NAME)));
    }
    let prototype = prototype_for(new_target, context)?;
    let prototype = prototype.unwrap_or_else(|| self::prototype::<T>(context));
    let instance = T::construct(args, context)?;
    Ok(new_object(Some(prototype), instance, context).into())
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
