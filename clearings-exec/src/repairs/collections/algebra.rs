//! `union`, `intersection` and the other methods that combine a `Set` with something like one.

use std::ops::ControlFlow::{self, Break, Continue};

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_error, js_string};

use super::Set;
use super::table::{Cursor, Table};
use crate::repairs::iteration::drive;
use crate::repairs::method::Method;
use crate::repairs::native::callable;
use crate::repairs::replace;

pub(super) fn install(prototype: &JsObject, context: &mut Context) {
    let methods: [(JsString, Method); _] = [
        (js_string!("union"), |this, args, _, context| {
            let pair = Pair::new(this, args, context)?;
            let result = pair.copy(context);
            pair.theirs(context, |key, _| result.include(key, true))?;
            Ok(result.object().into())
        }),
        (js_string!("intersection"), |this, args, _, context| {
            let (pair, result) = (Pair::new(this, args, context)?, Set::new(context));
            pair.common(context, |key| result.include(key, true))?;
            Ok(result.object().into())
        }),
        (js_string!("difference"), |this, args, _, context| {
            let pair = Pair::new(this, args, context)?;
            let result = pair.copy(context);
            pair.common(context, |key| result.include(key, false))?;
            Ok(result.object().into())
        }),
        (js_string!("symmetricDifference"), |this, args, _, context| {
            let pair = Pair::new(this, args, context)?;
            let result = pair.copy(context);
            pair.theirs(context, |key, shared| result.include(key, !shared))?;
            Ok(result.object().into())
        }),
        (js_string!("isSubsetOf"), |this, args, _, context| {
            let pair = Pair::new(this, args, context)?;
            Ok((pair.size() <= pair.other_size && pair.ours(context, while_shared)?).into())
        }),
        (js_string!("isSupersetOf"), |this, args, _, context| {
            let pair = Pair::new(this, args, context)?;
            Ok((pair.size() >= pair.other_size && pair.theirs(context, while_shared)?).into())
        }),
        (js_string!("isDisjointFrom"), |this, args, _, context| {
            Ok(Pair::new(this, args, context)?.common(context, |_| Break(()))?.into())
        }),
    ];
    for (name, method) in methods {
        replace(prototype, name, method, context);
    }
}

fn while_shared(_: &JsValue, shared: bool) -> ControlFlow<()> {
    if shared { Continue(()) } else { Break(()) }
}

impl Set {
    fn include(&self, key: &JsValue, included: bool) -> ControlFlow<()> {
        if included {
            self.insert(key, JsValue::undefined());
        } else {
            self.edit(|table| table.remove(key));
        }
        Continue(())
    }
}

/// A set and the argument of its method. Each walk tells its visitor whether both hold a member,
/// and returns whether it got to the end.
struct Pair {
    set: Set,
    other: JsValue,
    other_size: f64,
    has: JsObject,
    keys: JsObject,
}

impl Pair {
    fn new(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let (set, other) = (Set::this(this)?, args.get_or_undefined(0).clone());
        let unlike =
            || js_error!(TypeError: "The argument must be a Set, or have size, has and keys");
        let object = other.as_object().ok_or_else(unlike)?;
        let other_size = object.get(js_string!("size"), context)?.to_number(context)?.trunc();
        if other_size.is_nan() {
            return Err(unlike());
        } else if other_size < 0.0 {
            return Err(js_error!(RangeError: "The size of the argument must not be negative"));
        }
        let has = callable(&object.get(js_string!("has"), context)?)?;
        let keys = callable(&object.get(js_string!("keys"), context)?)?;
        Ok(Self { set, other, other_size, has, keys })
    }

    fn size(&self) -> f64 {
        self.set.read(Table::len) as f64
    }

    fn copy(&self, context: &Context) -> Set {
        let copy = Set::new(context);
        copy.edit(|table| *table = self.set.read(Table::clone));
        copy
    }

    fn ours(
        &self,
        context: &mut Context,
        mut visit: impl FnMut(&JsValue, bool) -> ControlFlow<()>,
    ) -> JsResult<bool> {
        let mut cursor = Cursor::default();
        while let Some((key, member)) = self.set.next(&mut cursor) {
            if visit(&key, self.has.call(&self.other, &[member], context)?.to_boolean()).is_break()
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn theirs(
        &self,
        context: &mut Context,
        mut visit: impl FnMut(&JsValue, bool) -> ControlFlow<()>,
    ) -> JsResult<bool> {
        let iterator = self.keys.call(&self.other, &[], context)?;
        drive(&iterator, context, |key, _| Ok(visit(&key, self.set.get(&key).is_some())))
    }

    /// Visits what both hold, by walking the smaller.
    fn common(
        &self,
        context: &mut Context,
        mut visit: impl FnMut(&JsValue) -> ControlFlow<()>,
    ) -> JsResult<bool> {
        let visit = |key: &JsValue, shared| if shared { visit(key) } else { Continue(()) };
        match self.size() <= self.other_size {
            true => self.ours(context, visit),
            false => self.theirs(context, visit),
        }
    }
}
