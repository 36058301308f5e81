//! Makes `RegExp` objects from a cache of compiled patterns, and finds the matcher of any such
//! object. The objects stay Boa's own, and have no room for a matcher.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::builtins::regexp::RegExp;
use boa_engine::object::builtins::JsRegExp;
use boa_engine::object::shape::Shape;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsError, JsObject, JsResult, JsStr, JsString, js_error, js_string};
use rustc_hash::FxHashMap;

use super::flags::{Flags, LETTERS};
use super::matcher::Matcher;
use crate::repairs::native::{new_object, own_function};
use crate::repairs::string::Builder;

/// Each cache starts afresh when it holds this many entries.
const CAPACITY: usize = 4096;

pub(super) const LAST_INDEX: JsString = js_string!("lastIndex");

/// A pattern, compiled for searching and as the data of a `RegExp` object.
#[derive(Clone)]
pub(super) struct Compiled {
    matcher: Rc<Matcher>,
    data: Rc<RegExp>,
}

pub(super) struct Registry {
    pub(super) constructor: JsObject,
    pub(super) prototype: JsObject,
    stock_source: JsObject,
    /// The properties of the prototype that the quick paths take for granted.
    relied_on: [(PropertyKey, Option<JsObject>); 2],
    patterns: RefCell<FxHashMap<(JsString, Flags), Compiled>>,
    objects: RefCell<FxHashMap<JsObject, Rc<Matcher>>>,
    /// The shapes of objects that inherit from the prototype and have only their `lastIndex`.
    plain_shapes: RefCell<Vec<Shape>>,
}

impl Registry {
    pub(super) fn new(constructor: JsObject, prototype: JsObject, stock_source: JsObject) -> Self {
        let relied_on = [js_string!("exec"), js_string!("flags")].map(|name| {
            let key = name.into();
            let function = own_function(&prototype, &key);
            (key, function)
        });
        let (patterns, objects, plain_shapes) = Default::default();
        Self { constructor, prototype, stock_source, relied_on, patterns, objects, plain_shapes }
    }

    pub(super) fn of(context: &Context) -> Rc<Self> {
        context.get_data::<Rc<Self>>().expect("the repairs are installed").clone()
    }

    pub(super) fn compile(
        &self,
        pattern: JsString,
        flags: Flags,
        context: &mut Context,
    ) -> JsResult<Compiled> {
        let key = (pattern, flags);
        if let Some(compiled) = self.patterns.borrow().get(&key) {
            return Ok(compiled.clone());
        }
        let (source, letters) = (escaped(&key.0), flags.letters());
        let matcher = Matcher::new(source.clone(), flags).map_err(|reason| -> JsError {
            let pattern = key.0.display_escaped();
            js_error!(SyntaxError: "Invalid regular expression: /{}/{}: {}", pattern, letters, reason)
        })?;
        let stock = JsRegExp::new(source, letters.into(), context)?;
        let data = stock.downcast_ref::<RegExp>().expect("it was made as a RegExp").clone();
        let compiled = Compiled { matcher: matcher.into(), data: data.into() };
        remember(&self.patterns, key, compiled.clone());
        Ok(compiled)
    }

    pub(super) fn create(
        &self,
        from: Compiled,
        prototype: JsObject,
        context: &Context,
    ) -> JsObject {
        let object = new_object(Some(prototype), RegExp::clone(&from.data), context);
        set_own_last_index(&object, 0);
        remember(&self.objects, object.clone(), from.matcher);
        object
    }

    /// The matcher of `object`, if that is a `RegExp`.
    pub(super) fn matcher(
        &self,
        object: &JsObject,
        context: &mut Context,
    ) -> JsResult<Option<Rc<Matcher>>> {
        if let Some(matcher) = self.objects.borrow().get(object) {
            return Ok(Some(matcher.clone()));
        }
        if !object.is::<RegExp>() {
            return Ok(None);
        }
        // The stock getter puts a backslash before every slash, even one that has its own.
        let source = self.stock_source.call(&object.clone().into(), &[], context)?;
        let source = source.to_string(context)?.to_vec();
        let added = |at: usize| source.get(at + 1) == Some(&b'/'.into());
        let source: Vec<u16> =
            (0..source.len()).filter(|&at| !added(at)).map(|at| source[at]).collect();
        let flags = stock_flags(&JsRegExp::from_object(object.clone())?, context)?;
        let matcher = self.compile(source[..].into(), flags, context)?.matcher;
        remember(&self.objects, object.clone(), matcher.clone());
        Ok(Some(matcher))
    }

    pub(super) fn forget(&self, object: &JsObject) {
        self.objects.borrow_mut().remove(object);
    }

    /// Whether nothing that `object` has or inherits could tell a quick path from the standard's.
    pub(super) fn is_plain(&self, object: &JsObject) -> bool {
        let unchanged = |(key, function): &(_, _)| own_function(&self.prototype, key) == *function;
        self.has_plain_shape(object) && self.relied_on.iter().all(unchanged)
    }

    fn has_plain_shape(&self, object: &JsObject) -> bool {
        let object = object.borrow();
        let shape = object.shape();
        let mut known = self.plain_shapes.borrow_mut();
        if known.iter().any(|known| known.to_addr_usize() == shape.to_addr_usize()) {
            return true;
        }
        let last_index = object.properties().get(&LAST_INDEX.into());
        let plain = shape.is_shared()
            && shape.prototype().as_ref() == Some(&self.prototype)
            && shape.keys().len() == 1
            && last_index.is_some_and(|property| property.writable() == Some(true));
        known.extend(plain.then(|| shape.clone()));
        plain
    }
}

/// Sets the `lastIndex` of an object on which it is known to be writable.
pub(super) fn set_own_last_index(object: &JsObject, index: usize) {
    let property = PropertyDescriptor::builder().value(index).writable(true);
    object.insert_property(LAST_INDEX, property.enumerable(false).configurable(false));
}

fn remember<K: std::hash::Hash + Eq, V>(cache: &RefCell<FxHashMap<K, V>>, key: K, value: V) {
    let mut cache = cache.borrow_mut();
    if cache.len() >= CAPACITY {
        cache.clear();
    }
    cache.insert(key, value);
}

/// The flags that an object was made with, whatever getters it has now.
fn stock_flags(regexp: &JsRegExp, context: &mut Context) -> JsResult<Flags> {
    // Boa gives Rust no reader for `v`, but `flags` of a copy has nothing overridden.
    let data = regexp.downcast_ref::<RegExp>().expect("it is a RegExp").clone();
    let prototype = context.intrinsics().constructors().regexp().prototype();
    let letters =
        JsRegExp::from_object(new_object(Some(prototype), data, context))?.flags(context)?;
    Flags::parse(JsStr::latin1(letters.as_bytes()))
        .ok_or_else(|| js_error!(TypeError: "The flags of a RegExp must be among {}", LETTERS))
}

/// A pattern as `source` shows it: fit to stand between two slashes.
fn escaped(pattern: &JsString) -> JsString {
    if pattern.is_empty() {
        return js_string!("(?:)");
    }
    let mut out = Builder::with_capacity(pattern.len());
    let (mut after_backslash, mut in_class) = (false, false);
    for unit in pattern {
        let character = char::from_u32(unit.into()).unwrap_or_default();
        let escape = match character {
            '\n' => r"\n",
            '\r' => r"\r",
            '\u{2028}' => r"\u2028",
            '\u{2029}' => r"\u2029",
            '/' if !in_class => r"\/",
            _ => "",
        };
        match escape.as_bytes() {
            [] => out.push(JsStr::utf16(&[unit])),
            escape => out.push(JsStr::latin1(&escape[usize::from(after_backslash)..])),
        }
        if !after_backslash && matches!(character, '[' | ']') {
            in_class = character == '[';
        }
        after_backslash = !after_backslash && character == '\\';
    }
    out.finish()
}
