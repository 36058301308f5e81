//! The iterators of `Map` and `Set`.

use boa_engine::builtins::iterable::create_iter_result_object;
use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, Finalize, JsData, JsObject, JsResult, JsValue, Trace, js_error};

use super::Collection;
use super::table::Cursor;
use crate::repairs::native::new_object;

#[derive(Clone, Copy)]
pub(super) enum Yield {
    Keys,
    Values,
    Entries,
}

/// The state of an iterator.
#[derive(Trace, Finalize, JsData)]
pub(crate) struct Walk<const IS_MAP: bool> {
    /// None once the end was reached, after which new entries go unseen.
    collection: Option<Collection<IS_MAP>>,
    #[unsafe_ignore_trace]
    cursor: Cursor,
    #[unsafe_ignore_trace]
    yields: Yield,
}

impl<const IS_MAP: bool> Walk<IS_MAP> {
    pub(crate) fn advance(walk: &JsObject<Self>, context: &mut Context) -> Option<JsValue> {
        let mut object = walk.borrow_mut();
        let walk = object.data_mut();
        let Some((key, value)) = walk.collection.as_ref()?.next(&mut walk.cursor) else {
            walk.collection = None;
            return None;
        };
        let yields = walk.yields;
        drop(object);
        Some(match yields {
            Yield::Keys => key,
            Yield::Values => value,
            Yield::Entries => JsArray::from_iter([key, value], context).into(),
        })
    }
}

impl<const IS_MAP: bool> Collection<IS_MAP> {
    pub(super) fn iterator_prototype(context: &Context) -> JsObject {
        let prototypes = context.intrinsics().objects().iterator_prototypes();
        if IS_MAP { prototypes.map() } else { prototypes.set() }
    }

    pub(super) fn iterator(this: &JsValue, yields: Yield, context: &Context) -> JsResult<JsValue> {
        let walk = Walk { collection: Some(Self::this(this)?), cursor: Cursor::default(), yields };
        Ok(new_object(Some(Self::iterator_prototype(context)), walk, context).into())
    }

    pub(super) fn step(
        this: &JsValue,
        _: &[JsValue],
        _: &JsObject,
        context: &mut Context,
    ) -> JsResult<JsValue> {
        let walk = this.as_object().and_then(|object| object.downcast::<Walk<IS_MAP>>().ok());
        let walk =
            walk.ok_or_else(|| js_error!(TypeError: "This is no {} iterator", Self::NAME))?;
        let item = Walk::advance(&walk, context);
        let done = item.is_none();
        Ok(create_iter_result_object(item.unwrap_or_default(), done, context))
    }
}
