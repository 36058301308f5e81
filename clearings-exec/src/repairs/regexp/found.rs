//! Turns a match into JavaScript values.

use std::ops::Range;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsObject, JsString, JsValue, js_string};

use crate::repairs::native::{add_value, new_object};
use crate::repairs::string::piece;

/// One match in a text.
#[derive(Clone, Copy)]
pub(crate) struct Found<'a> {
    pub(crate) text: &'a JsString,
    /// Where each group matched. The first is the whole match.
    pub(crate) groups: &'a [Option<Range<usize>>],
    /// Each named group, with its number.
    pub(crate) names: &'a [(JsString, usize)],
}

impl Found<'_> {
    pub(crate) fn whole(self) -> Range<usize> {
        self.groups[0].clone().expect("the whole match always takes part")
    }

    /// What a group matched, or `undefined`.
    pub(crate) fn value(self, group: usize) -> JsValue {
        self.groups[group].clone().map(|range| piece(self.text, range).into()).unwrap_or_default()
    }

    pub(crate) fn values(self) -> impl Iterator<Item = JsValue> {
        (0..self.groups.len()).map(move |group| self.value(group))
    }

    /// The `groups` object, if the pattern names any.
    pub(crate) fn named(
        self,
        value: impl Fn(usize) -> JsValue,
        context: &Context,
    ) -> Option<JsObject> {
        self.names.first()?;
        let object = new_object(None, OrdinaryObject, context);
        for (name, group) in self.names {
            // Alternatives may share a name. The one that took part counts.
            let taken = || object.borrow().properties().contains_key(&name.clone().into());
            if self.groups[*group].is_some() || !taken() {
                add_value(&object, name.clone(), value(*group));
            }
        }
        Some(object)
    }

    /// What `exec` returns.
    pub(super) fn to_array(self, with_indices: bool, context: &mut Context) -> JsValue {
        let array = JsArray::from_iter(self.values(), context);
        let named = self.named(|group| self.value(group), context);
        add_value(&array, js_string!("index"), self.whole().start);
        add_value(&array, js_string!("input"), self.text.clone());
        add_value(&array, js_string!("groups"), named.map(JsValue::from).unwrap_or_default());
        if with_indices {
            add_value(&array, js_string!("indices"), self.indices(context));
        }
        array.into()
    }

    fn indices(self, context: &mut Context) -> JsArray {
        let pair = |group: &Option<Range<usize>>| match group {
            Some(range) => {
                JsArray::from_iter([range.start, range.end].map(Into::into), context).into()
            }
            None => JsValue::undefined(),
        };
        let pairs: Vec<JsValue> = self.groups.iter().map(pair).collect();
        let named = self.named(|group| pairs[group].clone(), context);
        let indices = JsArray::from_iter(pairs, context);
        add_value(&indices, js_string!("groups"), named.map(JsValue::from).unwrap_or_default());
        indices
    }
}
