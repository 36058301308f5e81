//! `structuredClone`.

use boa_engine::builtins::date::Date;
use boa_engine::builtins::error::Error;
use boa_engine::object::builtins::{AlignedVec, JsArrayBuffer, JsDataView, JsRegExp, JsTypedArray};
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, JsArgs, JsBigInt, JsError, JsNativeError, JsObject, JsResult, JsString, JsSymbol,
    JsValue, js_string,
};
use rustc_hash::FxHashMap;

use super::named_error;
use crate::repairs::collections::{Collection, Map, Set};
use crate::repairs::native::{define, range_error, type_error};
use crate::repairs::own_value;
use crate::repairs::refusal::unsupported;

/// About where Node's stack ends.
const MOST_DEPTH: usize = 3000;

pub(super) fn structured_clone(
    _: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let value = args.first().ok_or_else(|| type_error("structuredClone needs a value"))?;
    if let Some(options) = args.get_or_undefined(1).as_object()
        && !options.get(js_string!("transfer"), context)?.is_undefined()
    {
        return Err(unsupported(
            "The option transfer",
            "Leave it out, and the buffers are copied.",
        ));
    }
    Cloner { copies: FxHashMap::default(), depth: 0, context }.value(value)
}

struct Cloner<'a> {
    /// The copy of each object met so far, so that cycles and shared parts stay as they were.
    copies: FxHashMap<JsObject, JsObject>,
    depth: usize,
    context: &'a mut Context,
}

impl Cloner<'_> {
    fn value(&mut self, value: &JsValue) -> JsResult<JsValue> {
        let Some(object) = value.as_object() else {
            return if value.is_symbol() {
                Err(self.refusal("A symbol"))
            } else {
                Ok(value.clone())
            };
        };
        if let Some(copy) = self.copies.get(&object) {
            return Ok(copy.clone().into());
        }
        if self.depth == MOST_DEPTH {
            return Err(range_error("Maximum call stack size exceeded"));
        }
        let copy = self.shell(&object)?;
        self.copies.insert(object.clone(), copy.clone());
        self.depth += 1;
        self.fill(&object, &copy)?;
        self.depth -= 1;
        Ok(copy.into())
    }

    /// A copy without the parts that may lead back to `object`.
    fn shell(&mut self, object: &JsObject) -> JsResult<JsObject> {
        let context = &mut *self.context;
        let standard = context.intrinsics().constructors();
        if object.is_ordinary() {
            Ok(JsObject::with_object_proto(context.intrinsics()))
        } else if object.is_array() {
            let constructor = standard.array().constructor();
            constructor.construct(&[object.get(js_string!("length"), context)?], None, context)
        } else if object.is::<Date>() {
            standard.date().constructor().construct(&[object.clone().into()], None, context)
        } else if JsRegExp::from_object(object.clone()).is_ok() {
            standard.regexp().constructor().construct(&[object.clone().into()], None, context)
        } else if Map::of(object).is_some() {
            Ok(Map::new(context).object())
        } else if Set::of(object).is_some() {
            Ok(Set::new(context).object())
        } else if object.is::<Error>() {
            error_shell(object, context)
        } else if let Some(primitive) = unboxed(object) {
            primitive.to_object(context)
        } else {
            self.binary(object)
        }
    }

    /// A copy of a buffer or of a view of one.
    fn binary(&mut self, object: &JsObject) -> JsResult<JsObject> {
        if let Ok(buffer) = JsArrayBuffer::from_object(object.clone()) {
            let bytes = buffer.data().map(|bytes| AlignedVec::from_slice(0, &bytes));
            let bytes = bytes.ok_or_else(|| self.refusal("A detached buffer"))?;
            return Ok(JsArrayBuffer::from_byte_block(bytes, self.context)?.into());
        }
        let length = if JsTypedArray::from_object(object.clone()).is_ok() {
            js_string!("length")
        } else if JsDataView::from_object(object.clone()).is_ok() {
            js_string!("byteLength")
        } else {
            let what = if object.is_callable() { "A function" } else { "An object of this kind" };
            return Err(self.refusal(what));
        };
        let kind = object.get(JsSymbol::to_string_tag(), self.context)?.to_string(self.context)?;
        let constructor = self.context.global_object().get(kind, self.context)?;
        let buffer = object.get(js_string!("buffer"), self.context)?;
        let args = [
            self.value(&buffer)?,
            object.get(js_string!("byteOffset"), self.context)?,
            object.get(length, self.context)?,
        ];
        constructor.to_object(self.context)?.construct(&args, None, self.context)
    }

    fn fill(&mut self, object: &JsObject, copy: &JsObject) -> JsResult<()> {
        if object.is_ordinary() || object.is_array() {
            for key in object.own_property_keys(self.context)? {
                let property = object.borrow().properties().get(&key);
                let shown = property.is_some_and(|property| property.enumerable() == Some(true));
                if shown && !matches!(key, PropertyKey::Symbol(_)) {
                    let value = object.get(key.clone(), self.context)?;
                    copy.create_data_property_or_throw(key, self.value(&value)?, self.context)?;
                }
            }
        } else if let Some(maps) = Map::of(object).zip(Map::of(copy)) {
            self.copy_entries(maps)?;
        } else if let Some(sets) = Set::of(object).zip(Set::of(copy)) {
            self.copy_entries(sets)?;
        } else if object.is::<Error>()
            && let Some(cause) = own_value(object, &js_string!("cause").into())
        {
            define(copy, js_string!("cause"), self.value(&cause)?);
        }
        Ok(())
    }

    fn copy_entries<const IS_MAP: bool>(
        &mut self,
        (from, to): (Collection<IS_MAP>, Collection<IS_MAP>),
    ) -> JsResult<()> {
        for (key, value) in from.entries() {
            to.insert(&self.value(&key)?, self.value(&value)?);
        }
        Ok(())
    }

    fn refusal(&mut self, what: &str) -> JsError {
        named_error("DataCloneError", format!("{what} could not be cloned."), self.context)
    }
}

/// An error keeps its message, its stack and its class if that is a standard one.
fn error_shell(error: &JsObject, context: &mut Context) -> JsResult<JsObject> {
    let name = error.get(js_string!("name"), context)?.to_string(context)?;
    let copy = match name.to_std_string_lossy().as_str() {
        "EvalError" => JsNativeError::eval(),
        "RangeError" => JsNativeError::range(),
        "ReferenceError" => JsNativeError::reference(),
        "SyntaxError" => JsNativeError::syntax(),
        "TypeError" => JsNativeError::typ(),
        "URIError" => JsNativeError::uri(),
        _ => JsNativeError::error(),
    };
    let copy = copy.into_opaque(context);
    if let Some(message) = own_value(error, &js_string!("message").into()) {
        define(&copy, js_string!("message"), message.to_string(context)?);
    }
    define(&copy, js_string!("stack"), error.get(js_string!("stack"), context)?);
    Ok(copy)
}

fn unboxed(object: &JsObject) -> Option<JsValue> {
    (object.downcast_ref::<f64>().map(|number| (*number).into()))
        .or_else(|| object.downcast_ref::<bool>().map(|flag| (*flag).into()))
        .or_else(|| object.downcast_ref::<JsString>().map(|text| text.clone().into()))
        .or_else(|| object.downcast_ref::<JsBigInt>().map(|integer| integer.clone().into()))
}
