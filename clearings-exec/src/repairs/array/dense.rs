//! Reads and writes the elements of an array without a property lookup for each.

use std::ops::Range;

use boa_engine::object::IndexPropertyValues::{DenseElement, DenseF64, DenseI32, SparseElement};
use boa_engine::object::builtins::JsArray;
use boa_engine::object::shape::Shape;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsObject, JsResult, JsString, JsSymbol, JsValue, js_string};

use crate::repairs::native::add_value;
use crate::repairs::own_value;

const LENGTH: JsString = js_string!("length");

/// The shape of an array that inherits from `Array.prototype` and has only a writable `length`.
struct PlainShape(Shape);

pub(super) fn install(context: &mut Context) {
    let shape = JsArray::from_iter([], context).borrow().shape().clone();
    context.insert_data(PlainShape(shape));
}

/// The length of a true array.
pub(crate) fn length(array: &JsObject) -> usize {
    let length = own_value(array, &LENGTH.into()).and_then(|length| length.as_i32());
    length.and_then(|length| usize::try_from(length).ok()).unwrap_or(usize::MAX)
}

/// An array without holes or getters. It stays one only until JavaScript runs again.
pub(crate) struct Dense {
    array: JsObject,
    len: usize,
}

impl Dense {
    pub(crate) fn of(value: &JsValue) -> Option<Self> {
        let array = value.as_object().filter(JsObject::is_array)?;
        let len = length(&array);
        let stored = match array.borrow().properties().index_property_values() {
            values @ (DenseI32(_) | DenseF64(_) | DenseElement(_) | SparseElement(_)) => {
                values.len()
            }
            _ => return None,
        };
        (stored == len).then_some(Self { array, len })
    }

    /// The same, if it can also be changed without any JavaScript taking notice.
    pub(super) fn plain(value: &JsValue, context: &mut Context) -> Option<Self> {
        let dense = Self::of(value)?;
        let shape = dense.array.borrow().shape().to_addr_usize();
        let constructors = context.intrinsics().constructors();
        let has_no_elements =
            |prototype: JsObject| prototype.borrow().properties().index_property_keys().len() == 0;
        let plain = shape == context.get_data::<PlainShape>()?.0.to_addr_usize()
            && has_no_elements(constructors.array().prototype())
            && has_no_elements(constructors.object().prototype());
        (plain && dense.array.is_extensible(context).ok()?).then_some(dense)
    }

    /// The same, if the arrays that its methods make are plain ones too.
    pub(super) fn plain_species(value: &JsValue, context: &mut Context) -> JsResult<Option<Self>> {
        let stock = context.intrinsics().constructors().array().clone();
        let constructor = own_value(&stock.prototype(), &js_string!("constructor").into());
        let plain = constructor == Some(stock.constructor().into())
            && constructor == Some(stock.constructor().get(JsSymbol::species(), context)?);
        Ok(Self::plain(value, context).filter(|_| plain))
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Whether Boa keeps the elements in a hash table, as it does once they were set out of order.
    pub(super) fn is_scattered(&self) -> bool {
        matches!(self.array.borrow().properties().index_property_values(), SparseElement(_))
    }

    fn at(&self, index: usize) -> JsValue {
        own_value(&self.array, &index.into()).unwrap_or_default()
    }

    /// Appends the elements in `range` to `out`.
    pub(crate) fn copy(&self, range: Range<usize>, out: &mut Vec<JsValue>) {
        match self.array.borrow().properties().index_property_values() {
            DenseI32(all) => out.extend(all.as_slice()[range].iter().copied().map(JsValue::from)),
            DenseF64(all) => out.extend(all.as_slice()[range].iter().copied().map(JsValue::from)),
            DenseElement(all) => out.extend_from_slice(&all.as_slice()[range]),
            _ => out.extend(range.map(|index| self.at(index))),
        }
    }

    pub(crate) fn to_vec(&self) -> Vec<JsValue> {
        let mut all = Vec::new();
        self.copy(0..self.len, &mut all);
        all
    }

    /// The first position from `from` on that holds `wanted`. `NaN` equals itself.
    pub(super) fn position(&self, wanted: &JsValue, from: usize) -> Option<usize> {
        let number = wanted.as_number().filter(|number| !number.is_nan());
        let found = match (self.array.borrow().properties().index_property_values(), number) {
            (DenseI32(all), Some(n)) => {
                all.as_slice()[from..].iter().position(|&x| f64::from(x) == n)
            }
            (DenseF64(all), Some(n)) => all.as_slice()[from..].iter().position(|&x| x == n),
            (DenseElement(all), Some(n)) => {
                all.as_slice()[from..].iter().position(|x| x.as_number() == Some(n))
            }
            (DenseElement(all), None) => {
                let mut rest = all.as_slice()[from..].iter();
                match wanted.as_string() {
                    Some(text) => rest.position(|x| x.as_string().is_some_and(|x| same(&x, &text))),
                    None => rest.position(|x| x == wanted),
                }
            }
            _ => (from..self.len).position(|index| self.at(index) == *wanted),
        };
        found.map(|offset| from + offset)
    }

    /// Appends to a plain array, and returns its new length.
    pub(super) fn push(self, items: &[JsValue]) -> usize {
        for (index, item) in (self.len..).zip(items) {
            add_value(&self.array, index, item.clone());
        }
        let len = self.len + items.len();
        let property = PropertyDescriptor::builder().value(len).writable(true);
        self.array.insert_property(LENGTH, property.enumerable(false).configurable(false));
        len
    }

    /// Replaces all the elements of a plain array.
    pub(super) fn assign(self, elements: impl IntoIterator<Item = JsValue>, context: &mut Context) {
        // Boa lends no mutable view of the elements, but two arrays can trade their whole content.
        let new = JsArray::from_iter(elements, context);
        std::mem::swap(&mut *self.array.borrow_mut(), &mut *new.borrow_mut());
    }
}

fn same(a: &JsString, b: &JsString) -> bool {
    a.len() == b.len() && a == b
}
