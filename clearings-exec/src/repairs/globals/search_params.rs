//! `URLSearchParams`.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::builtins::iterable::create_iter_result_object;
use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsData, JsObject, JsResult, JsSymbol, JsValue, js_string};
use boa_gc::{Finalize, Trace};
use url::form_urlencoded;

use crate::repairs::class::Class;
use crate::repairs::native::{callable, define, string, text_argument, type_error};
use crate::repairs::{iteration, own_value};

type Pair = (String, String);

/// The names and values of a query, shared with the URL that it belongs to.
pub(super) struct Query {
    pairs: Vec<Pair>,
    changed: bool,
}

impl Query {
    pub(super) fn parse(text: &str) -> Self {
        Self {
            pairs: form_urlencoded::parse(text.as_bytes()).into_owned().collect(),
            changed: false,
        }
    }

    /// The query's text, if it has changed since this was last asked.
    pub(super) fn take_change(&mut self) -> Option<String> {
        std::mem::take(&mut self.changed).then(|| self.text())
    }

    fn text(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.pairs).finish()
    }
}

#[derive(Trace, Finalize, JsData)]
pub(super) struct SearchParams {
    // It holds no JavaScript value.
    #[unsafe_ignore_trace]
    pub(super) query: Rc<RefCell<Query>>,
}

impl Class for SearchParams {
    const NAME: &'static str = "URLSearchParams";
    const METHODS: &'static [(&'static str, usize, NativeFunctionPointer)] = &[
        ("append", 2, |this, args, context| {
            let pair = pair(args, context)?;
            change(this, |pairs| pairs.push(pair))
        }),
        ("delete", 1, |this, args, context| {
            let matches = matcher(args, context)?;
            change(this, |pairs| pairs.retain(|pair| !matches(pair)))
        }),
        ("entries", 0, |this, _, context| Cursor::start(this, Shown::Entries, context)),
        ("forEach", 1, for_each),
        ("get", 1, |this, args, context| {
            Ok(values(this, args, context)?.into_iter().next().unwrap_or_else(JsValue::null))
        }),
        ("getAll", 1, |this, args, context| {
            Ok(JsArray::from_iter(values(this, args, context)?, context).into())
        }),
        ("has", 1, |this, args, context| {
            let matches = matcher(args, context)?;
            Ok(query(this)?.borrow().pairs.iter().any(matches).into())
        }),
        ("keys", 0, |this, _, context| Cursor::start(this, Shown::Keys, context)),
        ("set", 2, set),
        ("sort", 0, |this, _, _| {
            change(this, |pairs| pairs.sort_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16())))
        }),
        ("toString", 0, |this, _, _| Ok(string(query(this)?.borrow().text()))),
        ("values", 0, |this, _, context| Cursor::start(this, Shown::Values, context)),
    ];
    const GETTERS: &'static [(&'static str, NativeFunctionPointer)] =
        &[("size", |this, _, _| Ok(query(this)?.borrow().pairs.len().into()))];

    fn construct(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        let query = match args.get_or_undefined(0) {
            source if source.is_undefined() => Query::parse(""),
            source if source.is_object() => {
                Query { pairs: pairs(source, context)?, changed: false }
            }
            _ => {
                let text = text_argument(args, 0, context)?;
                Query::parse(text.trim_prefix('?'))
            }
        };
        Ok(Self { query: Rc::new(RefCell::new(query)) })
    }

    fn finish(_: &JsObject, prototype: &JsObject, _: &mut Context) {
        let entries = own_value(prototype, &js_string!("entries").into());
        define(prototype, JsSymbol::iterator(), entries.expect("it is among the methods"));
    }
}

/// The pairs in an iterable of them, or an object's entries.
fn pairs(source: &JsValue, context: &mut Context) -> JsResult<Vec<Pair>> {
    let iterator = source.to_object(context)?.get(JsSymbol::iterator(), context)?;
    let source = if iterator.is_null_or_undefined() {
        let object = context.intrinsics().constructors().object().constructor();
        let entries = callable(&object.get(js_string!("entries"), context)?)?;
        entries.call(&object.into(), std::slice::from_ref(source), context)?
    } else {
        source.clone()
    };
    let entries = items(&source, context)?;
    let read = |entry: JsValue| match items(&entry, context)? {
        both if entry.is_object() && both.len() == 2 => pair(&both, context),
        _ => Err(type_error("Each query pair must be an iterable [name, value] tuple")),
    };
    entries.into_iter().map(read).collect()
}

fn items(iterable: &JsValue, context: &mut Context) -> JsResult<Vec<JsValue>> {
    let mut items = Vec::new();
    iteration::collect(iterable, &mut items, context).map(|()| items)
}

fn pair(args: &[JsValue], context: &mut Context) -> JsResult<Pair> {
    Ok((text_argument(args, 0, context)?, text_argument(args, 1, context)?))
}

fn query(this: &JsValue) -> JsResult<Rc<RefCell<Query>>> {
    Ok(SearchParams::this(this)?.borrow().data().query.clone())
}

fn change(this: &JsValue, change: impl FnOnce(&mut Vec<Pair>)) -> JsResult<JsValue> {
    let query = query(this)?;
    let mut query = query.borrow_mut();
    change(&mut query.pairs);
    query.changed = true;
    Ok(JsValue::undefined())
}

/// Tests a pair against a name, and against a value if one was passed.
fn matcher(args: &[JsValue], context: &mut Context) -> JsResult<impl Fn(&Pair) -> bool + use<>> {
    let name = text_argument(args, 0, context)?;
    let any_value = args.get_or_undefined(1).is_undefined();
    let value = if any_value { None } else { Some(text_argument(args, 1, context)?) };
    Ok(move |pair: &Pair| pair.0 == name && value.as_ref().is_none_or(|value| pair.1 == *value))
}

fn values(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<Vec<JsValue>> {
    let name = text_argument(args, 0, context)?;
    let query = query(this)?;
    let query = query.borrow();
    Ok(query.pairs.iter().filter(|pair| pair.0 == name).map(|pair| string(&pair.1)).collect())
}

fn set(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let new = pair(args, context)?;
    change(this, |pairs| {
        let at = pairs.iter().position(|pair| pair.0 == new.0).unwrap_or(pairs.len());
        pairs.retain(|pair| pair.0 != new.0);
        pairs.insert(at, new);
    })
}

/// The name and value at `index` as they are now, since a loop may change the query.
fn pair_at(params: &JsValue, index: usize) -> JsResult<Option<[JsValue; 2]>> {
    Ok(query(params)?.borrow().pairs.get(index).map(|(name, value)| [string(name), string(value)]))
}

fn for_each(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let visit = args.get_or_undefined(0).as_callable();
    let visit = visit.ok_or_else(|| type_error("forEach needs a function"))?;
    for index in 0.. {
        let Some([name, value]) = pair_at(this, index)? else { break };
        visit.call(args.get_or_undefined(1), &[value, name, this.clone()], context)?;
    }
    Ok(JsValue::undefined())
}

#[derive(Clone, Copy, Trace, Finalize)]
#[boa_gc(empty_trace)]
enum Shown {
    Keys,
    Values,
    Entries,
}

#[derive(Trace, Finalize, JsData)]
struct Cursor {
    params: JsValue,
    shown: Shown,
    index: usize,
}

impl Cursor {
    fn start(params: &JsValue, shown: Shown, context: &mut Context) -> JsResult<JsValue> {
        SearchParams::this(params)?;
        Ok(Self { params: params.clone(), shown, index: 0 }.into_object(context).into())
    }

    fn next(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
        let cursor = Self::this(this)?;
        let mut cursor = cursor.borrow_mut();
        let cursor = cursor.data_mut();
        let Some([name, value]) = pair_at(&cursor.params, cursor.index)? else {
            return Ok(create_iter_result_object(JsValue::undefined(), true, context));
        };
        cursor.index += 1;
        let item = match cursor.shown {
            Shown::Keys => name,
            Shown::Values => value,
            Shown::Entries => JsArray::from_iter([name, value], context).into(),
        };
        Ok(create_iter_result_object(item, false, context))
    }
}

impl Class for Cursor {
    const NAME: &'static str = "URLSearchParams Iterator";
    const METHODS: &'static [(&'static str, usize, NativeFunctionPointer)] =
        &[("next", 0, Self::next)];

    fn construct(_: &[JsValue], _: &mut Context) -> JsResult<Self> {
        Err(type_error("Illegal constructor"))
    }

    fn finish(_: &JsObject, prototype: &JsObject, context: &mut Context) {
        prototype.set_prototype(
            context.intrinsics().objects().iterator_prototypes().array().prototype(),
        );
    }
}
