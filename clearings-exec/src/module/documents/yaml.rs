//! `yaml()`: YAML 1.2 with its core schema, and the merge keys that CI and Compose files use.

use std::mem;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsValue};
use granit_parser::{Event, Parser, ScalarStyle, Tag};
use rustc_hash::FxHashMap;

use crate::module::arguments::Arguments;
use crate::module::error::{Error, Result};
use crate::module::native::{self, Names, key};
use crate::module::source::stored;
use crate::module::text;
use crate::repairs::own_value;

pub(in crate::module) fn yaml(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let [all] = arguments.get(0, "options").options(["all"], context)?;
    let (all, stored) = (all.flag()?, stored(arguments)?);
    let text = text::read(&stored)?;
    let invalid = |line: usize, cause: &str| {
        Error::at(&stored.name, line as u64, format!("Invalid YAML: {cause}."))
    };
    let mut tree = Tree::default();
    for event in Parser::new_from_str(&text) {
        let (event, span) = event.map_err(|error| invalid(error.marker().line(), &error.info()))?;
        tree.add(event, context).map_err(|cause| invalid(span.start.line(), &cause))?;
    }
    if all || tree.documents.len() > 1 {
        return Ok(native::array(tree.documents, context));
    }
    Ok(tree.documents.pop().unwrap_or(JsValue::null()))
}

/// A collection whose end is still to come.
struct Open {
    content: Content,
    anchor: usize,
    tag: Option<PropertyKey>,
}

enum Content {
    Sequence(Vec<JsValue>),
    Mapping { object: JsObject, next: Next, merged: Vec<JsValue> },
}

/// What the next node of a mapping is.
enum Next {
    Key,
    Value(PropertyKey),
    Merged,
}

#[derive(Default)]
struct Tree {
    open: Vec<Open>,
    documents: Vec<JsValue>,
    /// An alias shares its anchor's value, so nested aliases cannot multiply the work.
    anchors: FxHashMap<usize, JsValue>,
    names: Names,
}

type Step<T> = std::result::Result<T, String>;

impl Tree {
    fn add(&mut self, event: Event<'_>, context: &mut Context) -> Step<()> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                // The parser spells a value that is left out as `~`.
                let is_omitted = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                let text = if is_omitted { "" } else { &value };
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                self.add_scalar(text, is_plain, anchor_id, tag.as_deref(), context)
            }
            Event::Alias { anchor_id: anchor, .. } => {
                let value = self.anchors.get(&anchor).ok_or("an alias is inside its own anchor")?;
                self.place(value.clone(), 0, None, context)
            }
            Event::SequenceStart { anchor_id: anchor, tag, .. } => {
                let content = Content::Sequence(Vec::new());
                self.open.push(Open { content, anchor, tag: own_tag(tag.as_deref()) });
                Ok(())
            }
            Event::MappingStart { anchor_id: anchor, tag, .. } => {
                let object = native::object([], context);
                let content = Content::Mapping { object, next: Next::Key, merged: Vec::new() };
                self.open.push(Open { content, anchor, tag: own_tag(tag.as_deref()) });
                Ok(())
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Open { content, anchor, tag } = self.open.pop().ok_or("an end has no start")?;
                let value = match content {
                    Content::Sequence(items) => native::array(items, context),
                    Content::Mapping { object, merged, .. } => merge(object, &merged, context)?,
                };
                self.place(value, anchor, tag, context)
            }
            _ => Ok(()),
        }
    }

    fn add_scalar(
        &mut self,
        text: &str,
        plain: bool,
        anchor: usize,
        tag: Option<&Tag>,
        context: &mut Context,
    ) -> Step<()> {
        let value = match self.open.last_mut().map(|open| &mut open.content) {
            // A stray `---` adds no document.
            None if plain && text.is_empty() => return Ok(()),
            Some(Content::Mapping { next: next @ Next::Key, .. }) if plain && text == "<<" => {
                *next = Next::Merged;
                return Ok(());
            }
            // A key stays as it is spelt: `3.10` is not `3.1`.
            Some(Content::Mapping { next: Next::Key, .. }) => self.names.get(text).into(),
            _ => {
                let typed = tag.map_or(plain, |tag| match tag.suffix() {
                    "null" | "bool" | "int" | "float" if tag.is_yaml_core_schema() => true,
                    _ => plain && own_tag(Some(tag)).is_some(),
                });
                typed.then(|| resolve(text)).flatten().unwrap_or_else(|| native::string(text))
            }
        };
        self.place(value, anchor, own_tag(tag), context)
    }

    /// Puts a finished node into its parent.
    fn place(
        &mut self,
        mut value: JsValue,
        anchor: usize,
        tag: Option<PropertyKey>,
        context: &mut Context,
    ) -> Step<()> {
        if let Some(tag) = tag {
            value = native::object([(tag, value)], context).into();
        }
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        match self.open.last_mut().map(|open| &mut open.content) {
            None => self.documents.push(value),
            Some(Content::Sequence(items)) => items.push(value),
            Some(Content::Mapping { object, next, merged }) => {
                match mem::replace(next, Next::Key) {
                    Next::Key if value.is_object() => return Err("a key is not plain text".into()),
                    Next::Key => {
                        let name =
                            value.to_property_key(context).map_err(|error| error.to_string())?;
                        if object.borrow().properties().contains_key(&name) {
                            return Err(format!("the key `{name}` appears twice"));
                        }
                        *next = Next::Value(name);
                    }
                    Next::Value(name) => drop(native::set(object, name, value)),
                    Next::Merged => merged.push(value),
                }
            }
        }
        Ok(())
    }
}

/// The name of an application's own tag, such as `!Ref`. Dropping it would lose its meaning.
fn own_tag(tag: Option<&Tag>) -> Option<PropertyKey> {
    let tag = tag.filter(|tag| !tag.is_yaml_core_schema())?;
    let name = format!("{}{}", tag.handle(), tag.suffix());
    (name != "!").then(|| key(&name))
}

/// Adds the entries of the `merged` mappings that `object` lacks. The first to have one wins.
fn merge(object: JsObject, merged: &[JsValue], context: &mut Context) -> Step<JsValue> {
    for value in merged {
        let mapping = value.as_object().ok_or("`<<` needs a mapping or a list of mappings")?;
        for name in mapping.own_property_keys(context).map_err(|error| error.to_string())? {
            let value = own_value(&mapping, &name).unwrap_or_default();
            match (mapping.is_array(), &name) {
                (true, PropertyKey::Index(_)) => drop(merge(object.clone(), &[value], context)?),
                (false, _) if own_value(&object, &name).is_none() => {
                    native::set(&object, name, value);
                }
                _ => {}
            }
        }
    }
    Ok(object.into())
}

/// What a plain scalar stands for in the core schema, unless that is text.
fn resolve(text: &str) -> Option<JsValue> {
    let unsigned = text.trim_prefix(['-', '+']);
    let only = |digits: &str, radix| digits.chars().all(|digit| digit.is_digit(radix));
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(JsValue::null()),
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        ".nan" | ".NaN" | ".NAN" => Some(JsValue::nan()),
        _ if matches!(unsigned, ".inf" | ".Inf" | ".INF") => {
            Some(if text.starts_with('-') { -f64::INFINITY } else { f64::INFINITY }.into())
        }
        _ if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => None,
        _ if only(unsigned, 10) => native::integer(text, 10),
        _ => match text.split_at_checked(2) {
            Some(("0x", digits)) if only(digits, 16) => native::integer(digits, 16),
            Some(("0o", digits)) if only(digits, 8) => native::integer(digits, 8),
            _ => text.parse::<f64>().ok().map(JsValue::from),
        },
    }
}
