//! `Map` and `Set` with deletion in constant time.
//!
//! Stock `delete` shifts all later entries, and an iterator loses its place at `clear`. Boa's
//! tables cannot be mended from outside, so these objects hold a [`Table`], and Boa's `JsMap` and
//! `JsSet` do not know them: Rust code uses [`Map`] and [`Set`].

mod algebra;
mod iterator;
mod map;
mod table;
#[cfg(test)]
mod tests;

use boa_engine::context::intrinsics::StandardConstructor;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace, js_error,
    js_string,
};

pub(super) use self::iterator::Walk;
use self::iterator::Yield;
use self::table::{Cursor, Table};
use super::iteration::for_each_item;
use super::method::{Method, replace_body};
use super::native::{callable, new_object, prototype_for};
use super::string::given;
use super::{own_value, replace};

#[derive(Trace, Finalize, JsData)]
struct Data<const IS_MAP: bool>(Table);

/// A `Map` or a `Set`. The values of a set's table are `undefined`.
#[derive(Clone, Trace, Finalize)]
pub(crate) struct Collection<const IS_MAP: bool>(JsObject<Data<IS_MAP>>);

/// `Set.prototype.add` as it was installed, which the constructor need not call.
struct StockAdd(JsValue);

pub(crate) type Map = Collection<true>;
pub(crate) type Set = Collection<false>;

pub(super) fn install(context: &mut Context) {
    Map::install(context);
    map::install(context);
    Set::install(context);
    let sets = Set::stock(context).prototype();
    replace(&sets, js_string!("add"), add, context);
    algebra::install(&sets, context);
    let add = own_value(&sets, &js_string!("add").into()).expect("sets have the method");
    context.insert_data(StockAdd(add));
}

fn add(this: &JsValue, args: &[JsValue], _: &JsObject, _: &mut Context) -> JsResult<JsValue> {
    Set::this(this)?.insert(args.get_or_undefined(0), JsValue::undefined());
    Ok(this.clone())
}

impl<const IS_MAP: bool> Collection<IS_MAP> {
    const NAME: &str = if IS_MAP { "Map" } else { "Set" };

    /// An empty collection.
    pub(crate) fn new(context: &Context) -> Self {
        Self::with_prototype(None, context)
    }

    /// `object` as a collection of this kind, if it is one.
    pub(crate) fn of(object: &JsObject) -> Option<Self> {
        object.clone().downcast().ok().map(Self)
    }

    pub(crate) fn object(&self) -> JsObject {
        self.0.clone().upcast()
    }

    pub(crate) fn insert(&self, key: &JsValue, value: JsValue) {
        self.edit(|table| table.insert(key, value));
    }

    /// A copy of the keys and values.
    pub(crate) fn entries(&self) -> Vec<(JsValue, JsValue)> {
        self.read(|table| table.iter().map(|(key, value)| (key.clone(), value.clone())).collect())
    }

    fn get(&self, key: &JsValue) -> Option<JsValue> {
        self.read(|table| table.get(key).cloned())
    }

    fn read<T>(&self, read: impl FnOnce(&Table) -> T) -> T {
        read(&self.0.borrow().data().0)
    }

    fn edit<T>(&self, edit: impl FnOnce(&mut Table) -> T) -> T {
        edit(&mut self.0.borrow_mut().data_mut().0)
    }

    /// The key and the value at `cursor`. For a set both are the member.
    fn next(&self, cursor: &mut Cursor) -> Option<(JsValue, JsValue)> {
        let (key, value) = self.read(|table| table.next(cursor))?;
        Some(if IS_MAP { (key, value) } else { (key.clone(), key) })
    }

    fn stock(context: &Context) -> &StandardConstructor {
        let constructors = context.intrinsics().constructors();
        if IS_MAP { constructors.map() } else { constructors.set() }
    }

    fn with_prototype(prototype: Option<JsObject>, context: &Context) -> Self {
        let prototype = prototype.unwrap_or_else(|| Self::stock(context).prototype());
        let object = new_object(Some(prototype), Data::<IS_MAP>(Table::default()), context);
        Self::of(&object).expect("it was made with this data")
    }

    fn this(this: &JsValue) -> JsResult<Self> {
        this.as_object().and_then(|object| object.downcast().ok()).map(Self).ok_or_else(
            || js_error!(TypeError: "A method of {} was called on {}", Self::NAME, this.display()),
        )
    }

    /// Replaces what maps and sets have in common.
    fn install(context: &mut Context) {
        let stock = Self::stock(context).clone();
        let prototype = stock.prototype();
        let methods: [(JsString, Method); _] = [
            (js_string!("size"), |this, _, _, _| Ok(Self::this(this)?.read(Table::len).into())),
            (js_string!("has"), |this, args, _, _| {
                Ok(Self::this(this)?.get(args.get_or_undefined(0)).is_some().into())
            }),
            (js_string!("delete"), |this, args, _, _| {
                Ok(Self::this(this)?.edit(|table| table.remove(args.get_or_undefined(0))).into())
            }),
            (js_string!("clear"), |this, _, _, _| {
                Self::this(this)?.edit(Table::clear);
                Ok(JsValue::undefined())
            }),
            (js_string!("forEach"), Self::for_each),
            (js_string!("values"), |this, _, _, context| {
                Self::iterator(this, Yield::Values, context)
            }),
            (js_string!("entries"), |this, _, _, context| {
                Self::iterator(this, Yield::Entries, context)
            }),
        ];
        for (name, method) in methods {
            replace(&prototype, name, method, context);
        }
        // A set's `keys` is its `values`.
        if IS_MAP {
            let keys: Method = |this, _, _, context| Self::iterator(this, Yield::Keys, context);
            replace(&prototype, js_string!("keys"), keys, context);
        }
        replace(&Self::iterator_prototype(context), js_string!("next"), Self::step, context);
        replace_body(&stock.constructor(), Self::construct, context);
    }

    fn construct(
        target: &JsValue,
        args: &[JsValue],
        _: &JsObject,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        if target.is_undefined() {
            return Err(js_error!(TypeError: "Constructor {} requires 'new'", Self::NAME));
        }
        let object = Self::with_prototype(prototype_for(target, context)?, context).object();
        let this = JsValue::from(object.clone());
        let Some(items) = given(args, 0).filter(|items| !items.is_null()) else { return Ok(this) };
        let adder = if IS_MAP { js_string!("set") } else { js_string!("add") };
        let adder = object.get(adder, context)?;
        let is_stock = context.get_data::<StockAdd>().is_some_and(|stock| stock.0 == adder);
        let (direct, adder) = (Set::of(&object).filter(|_| is_stock), callable(&adder)?);
        for_each_item(items, context, |item, context| {
            if let Some(set) = &direct {
                set.insert(&item, JsValue::undefined());
                return Ok(());
            } else if !IS_MAP {
                return adder.call(&this, &[item], context).map(drop);
            }
            let entry = item.as_object().ok_or_else(
                || js_error!(TypeError: "Iterator value {} is not an entry object", item.display()),
            )?;
            let entry = [entry.get(0, context)?, entry.get(1, context)?];
            adder.call(&this, &entry, context).map(drop)
        })?;
        Ok(this)
    }

    fn for_each(
        this: &JsValue,
        args: &[JsValue],
        _: &JsObject,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let (collection, mut cursor) = (Self::this(this)?, Cursor::default());
        let callback = callable(args.get_or_undefined(0))?;
        while let Some((key, value)) = collection.next(&mut cursor) {
            callback.call(args.get_or_undefined(1), &[value, key, this.clone()], context)?;
        }
        Ok(JsValue::undefined())
    }
}
