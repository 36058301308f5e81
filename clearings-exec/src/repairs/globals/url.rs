//! `URL`, on the `url` crate.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::{
    Context, JsArgs, JsData, JsError, JsNativeError, JsObject, JsResult, JsValue, NativeFunction,
};
use boa_gc::{Finalize, Trace};
use url::quirks;

use super::marked;
use super::search_params::{Query, SearchParams};
use crate::repairs::class::Class;
use crate::repairs::native::{define_accessor, define_method, function, string, text_argument};

type Getter = fn(&url::Url) -> &str;
type Setter = fn(&mut url::Url, &str);

/// A part that is set to something invalid stays as it was.
const PARTS: [(&str, Getter, Setter); 9] = [
    ("protocol", quirks::protocol, |url, text| quirks::set_protocol(url, text).unwrap_or(())),
    ("username", quirks::username, |url, text| quirks::set_username(url, text).unwrap_or(())),
    ("password", quirks::password, |url, text| quirks::set_password(url, text).unwrap_or(())),
    ("host", quirks::host, |url, text| quirks::set_host(url, text).unwrap_or(())),
    ("hostname", quirks::hostname, |url, text| quirks::set_hostname(url, text).unwrap_or(())),
    ("port", quirks::port, |url, text| quirks::set_port(url, text).unwrap_or(())),
    ("pathname", quirks::pathname, quirks::set_pathname),
    ("search", quirks::search, quirks::set_search),
    ("hash", quirks::hash, quirks::set_hash),
];

#[derive(Trace, Finalize, JsData)]
pub(super) struct Url {
    // It holds no JavaScript value.
    #[unsafe_ignore_trace]
    url: url::Url,
    /// `searchParams`, once it has been asked for.
    params: Option<JsObject>,
    /// What `params` holds, which is no JavaScript value either.
    #[unsafe_ignore_trace]
    query: Option<Rc<RefCell<Query>>>,
}

impl Url {
    fn new(url: url::Url) -> Self {
        Self { url, params: None, query: None }
    }

    /// The URL, with the changes made through `searchParams` since it was last read.
    fn current(&mut self) -> &mut url::Url {
        if let Some(query) = self.query.as_ref().and_then(|query| query.borrow_mut().take_change())
        {
            quirks::set_search(&mut self.url, &query);
        }
        &mut self.url
    }

    fn change(&mut self, change: impl FnOnce(&mut url::Url)) {
        change(self.current());
        if let Some(query) = &self.query {
            query.replace(Query::parse(self.url.query().unwrap_or_default()));
        }
    }
}

impl Class for Url {
    const NAME: &'static str = "URL";
    const LENGTH: usize = 1;
    const METHODS: &'static [(&'static str, usize, NativeFunctionPointer)] =
        &[("toString", 0, href), ("toJSON", 0, href)];
    const GETTERS: &'static [(&'static str, NativeFunctionPointer)] = &[
        ("origin", |this, _, _| Ok(string(quirks::origin(&Self::this(this)?.borrow().data().url)))),
        ("searchParams", search_params),
    ];

    fn construct(args: &[JsValue], context: &mut Context) -> JsResult<Self> {
        parse(args, context)?.map(Self::new).ok_or_else(|| invalid(context))
    }

    fn finish(constructor: &JsObject, prototype: &JsObject, context: &mut Context) {
        let accessor = |name, get, set| {
            let (get, set) = (function(name, 0, get, context), function(name, 1, set, context));
            define_accessor(prototype, name, get, Some(set));
        };
        accessor("href", NativeFunction::from_fn_ptr(href), NativeFunction::from_fn_ptr(set_href));
        for (name, get, set) in PARTS {
            let get = NativeFunction::from_copy_closure(move |this, _, _| read(this, get));
            let set = NativeFunction::from_copy_closure(move |this, args, context| {
                let text = text_argument(args, 0, context)?;
                Self::this(this)?.borrow_mut().data_mut().change(|url| set(url, &text));
                Ok(JsValue::undefined())
            });
            accessor(name, get, set);
        }
        let can_parse: NativeFunctionPointer =
            |_, args, context| Ok(parse(args, context)?.is_some().into());
        let parse: NativeFunctionPointer = |_, args, context| {
            let url = parse(args, context)?.map(|url| Self::new(url).into_object(context));
            Ok(url.map_or_else(JsValue::null, JsValue::from))
        };
        define_method(constructor, ("canParse", 1, can_parse), context);
        define_method(constructor, ("parse", 1, parse), context);
    }
}

/// Reads `[text, base]`, and gives `None` if they make no URL.
fn parse(args: &[JsValue], context: &mut Context) -> JsResult<Option<url::Url>> {
    let text = text_argument(args, 0, context)?;
    if args.get_or_undefined(1).is_undefined() {
        return Ok(url::Url::parse(&text).ok());
    }
    Ok(url::Url::parse(&text_argument(args, 1, context)?).and_then(|base| base.join(&text)).ok())
}

fn invalid(context: &mut Context) -> JsError {
    marked(JsNativeError::typ().with_message("Invalid URL"), ("code", "ERR_INVALID_URL"), context)
}

fn read(this: &JsValue, get: Getter) -> JsResult<JsValue> {
    Ok(string(get(Url::this(this)?.borrow_mut().data_mut().current())))
}

fn href(this: &JsValue, _: &[JsValue], _: &mut Context) -> JsResult<JsValue> {
    read(this, quirks::href)
}

fn set_href(this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let new = parse(args, context)?.ok_or_else(|| invalid(context))?;
    Url::this(this)?.borrow_mut().data_mut().change(|url| *url = new);
    Ok(JsValue::undefined())
}

fn search_params(this: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let object = Url::this(this)?;
    if let Some(params) = &object.borrow().data().params {
        return Ok(params.clone().into());
    }
    let query = Query::parse(object.borrow().data().url.query().unwrap_or_default());
    let query = Rc::new(RefCell::new(query));
    let params = SearchParams { query: query.clone() }.into_object(context);
    let mut object = object.borrow_mut();
    object.data_mut().params = Some(params.clone());
    object.data_mut().query = Some(query);
    Ok(params.into())
}
