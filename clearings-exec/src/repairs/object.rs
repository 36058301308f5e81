//! `Object.keys`, `Object.values` and `Object.entries`, with one look at each property.
//!
//! The stock methods remain for anything but an ordinary object that has no getters.

use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsString, JsValue, js_string};

use super::method::{Answer, Method};
use super::replace;

pub(super) fn install(context: &mut Context) {
    let constructor = context.intrinsics().constructors().object().constructor();
    let methods: [(JsString, Method); _] = [
        (js_string!("keys"), |_, args, stock, context| {
            list(args, stock, context, |name, _, _| name.into())
        }),
        (js_string!("values"), |_, args, stock, context| {
            list(args, stock, context, |_, value, _| value)
        }),
        (js_string!("entries"), |_, args, stock, context| {
            list(args, stock, context, |name, value, context| {
                JsArray::from_iter([name.into(), value], context).into()
            })
        }),
    ];
    for (name, method) in methods {
        replace(&constructor, name, method, context);
    }
}

fn list(
    args: &[JsValue],
    stock: &JsObject,
    context: &mut Context,
    item: impl Fn(JsString, JsValue, &mut Context) -> JsValue,
) -> Answer {
    let Some(members) = args.get_or_undefined(0).as_object().and_then(|it| members(&it, context))
    else {
        return stock.call(&JsValue::undefined(), args, context);
    };
    let items: Vec<_> =
        members.into_iter().map(|(name, value)| item(name, value, context)).collect();
    Ok(JsArray::from_iter(items, context).into())
}

/// The enumerable names of an object and their values, if reading them runs no JavaScript.
pub(super) fn members(
    object: &JsObject,
    context: &mut Context,
) -> Option<Vec<(JsString, JsValue)>> {
    let keys = object.is_ordinary().then(|| object.own_property_keys(context).ok())??;
    let (object, mut members) = (object.borrow(), Vec::with_capacity(keys.len()));
    for key in keys {
        let property = object.properties().get(&key)?;
        let name = match key {
            _ if property.enumerable() != Some(true) => continue,
            PropertyKey::Symbol(_) => continue,
            PropertyKey::String(name) => name,
            PropertyKey::Index(index) => index.get().into(),
        };
        members.push((name, property.value()?.clone()));
    }
    Some(members)
}

#[cfg(test)]
mod tests {
    use crate::repairs::testing::assert_same_as_node;

    #[test]
    fn members_agree_with_node() {
        assert_same_as_node(
            r#"
            const hidden = Object.defineProperty({ a: 1 }, "b", { value: 2 });
            const shrinking = () => ({ get a() { delete this.b; return 1 }, b: 2, c: 3 });
            const plain = [{ b: 1, 7: 2, a: undefined, 3: 4, [Symbol()]: 5 }, hidden, Object.create({ a: 1 })];
            for (const method of ["keys", "values", "entries"]) {
              for (const value of [...plain, shrinking(), [1, , 2], "ab", 1, null, new Proxy({ a: 1 }, {})])
                check(method, () => Object[method](value));
            }
            "#,
        );
    }
}
