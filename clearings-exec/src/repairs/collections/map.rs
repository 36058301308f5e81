//! The methods that only `Map` has.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, js_string};

use super::Map;
use super::table::canonical;
use crate::repairs::iteration::for_each_item;
use crate::repairs::method::Method;
use crate::repairs::native::callable;
use crate::repairs::replace;

pub(super) fn install(context: &mut Context) {
    let prototype = Map::stock(context).prototype();
    let methods: [(JsString, Method); _] = [
        (js_string!("get"), |this, args, _, _| {
            Ok(Map::this(this)?.get(args.get_or_undefined(0)).unwrap_or_default())
        }),
        (js_string!("set"), |this, args, _, _| {
            Map::this(this)?.insert(args.get_or_undefined(0), args.get_or_undefined(1).clone());
            Ok(this.clone())
        }),
        (js_string!("getOrInsert"), |this, args, _, _| {
            let value = || Ok(args.get_or_undefined(1).clone());
            Map::this(this)?.get_or_insert(args.get_or_undefined(0), value)
        }),
        (js_string!("getOrInsertComputed"), |this, args, _, context| {
            let (map, key) = (Map::this(this)?, args.get_or_undefined(0));
            let compute = callable(args.get_or_undefined(1))?;
            map.get_or_insert(key, || {
                compute.call(&JsValue::undefined(), &[canonical(key)], context)
            })
        }),
    ];
    for (name, method) in methods {
        replace(&prototype, name, method, context);
    }
    replace(&Map::stock(context).constructor(), js_string!("groupBy"), group_by, context);
}

impl Map {
    fn get_or_insert(
        &self,
        key: &JsValue,
        make: impl FnOnce() -> JsResult<JsValue>,
    ) -> JsResult<JsValue> {
        match self.get(key) {
            Some(value) => Ok(value),
            None => make().inspect(|value| self.insert(key, value.clone())),
        }
    }
}

fn group_by(
    _: &JsValue,
    args: &[JsValue],
    _: &JsObject,
    context: &mut Context,
) -> JsResult<JsValue> {
    let key_of = callable(args.get_or_undefined(1))?;
    let (groups, mut index) = (Map::new(context), 0_usize);
    for_each_item(args.get_or_undefined(0), context, |item, context| {
        let key = key_of.call(&JsValue::undefined(), &[item.clone(), index.into()], context)?;
        index += 1;
        let group = groups.get_or_insert(&key, || Ok(JsArray::from_iter([], context).into()))?;
        JsArray::from_object(group.to_object(context)?)?.push(item, context).map(drop)
    })?;
    Ok(groups.object().into())
}
