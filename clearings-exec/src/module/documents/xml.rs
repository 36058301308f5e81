//! `xml()`. Nothing outside the document is fetched, and no declared entity is expanded.

use std::fmt::Display;

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsValue};
use encoding_rs::Encoding;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::module::arguments::Arguments;
use crate::module::error::{Error, Result};
use crate::module::native::{self, Names, key};
use crate::module::source::stored;
use crate::module::text::{self, OnInvalid, Text};

pub(in crate::module) fn xml(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let stored = stored(arguments)?;
    let mut text = Text::open(&stored, OnInvalid::Refuse)?;
    if let Some(encoding) = declared_encoding(text.head()) {
        text.declare(encoding);
    }
    let text = text.into_string()?;
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    let mut tree = Tree::new();
    loop {
        let start = reader.buffer_position();
        let step = reader.read_event().map_err(cause).and_then(|event| tree.add(event, context));
        match step {
            Ok(None) => {}
            Ok(Some(root)) => return Ok(root),
            Err(cause) => {
                let line = text::line_at(&text, usize::try_from(start).unwrap_or(usize::MAX));
                return Err(Error::at(&stored.name, line, format!("Invalid XML: {cause}.")));
            }
        }
    }
}

fn declared_encoding(head: &[u8]) -> Option<&'static Encoding> {
    let declaration = str::from_utf8(&head[..=memchr::memchr(b'>', head)?]).ok()?;
    let Event::Decl(declaration) = Reader::from_str(declaration).read_event().ok()? else {
        return None;
    };
    // .NET declares UTF-16 in what it saves as UTF-8. A declaration read as ASCII is not UTF-16.
    Encoding::for_label(declaration.encoding()?.ok()?.as_bytes()).map(Encoding::output_encoding)
}

/// An element whose end is still to come.
struct Open {
    name: JsValue,
    attributes: JsObject,
    children: Vec<JsValue>,
    text: String,
}

struct Tree {
    open: Vec<Open>,
    root: Option<JsValue>,
    names: Names,
    keys: [PropertyKey; 4],
}

type Step<T> = std::result::Result<T, String>;

impl Tree {
    fn new() -> Self {
        let keys = ["name", "attributes", "children", "text"].map(key);
        Self { open: Vec::new(), root: None, names: Names::default(), keys }
    }

    /// Gives the root once the document has ended.
    fn add(&mut self, event: Event<'_>, context: &mut Context) -> Step<Option<JsValue>> {
        match event {
            Event::Start(tag) => self.start(&tag, context)?,
            Event::End(_) => self.end(context),
            Event::Text(text) => self.add_text(&text.xml10_content())?,
            Event::CData(text) => self.add_text(&text.xml10_content())?,
            Event::GeneralRef(reference) => self.add_text(&resolve(&reference)?)?,
            Event::Eof => {
                if let Some(open) = self.open.last() {
                    return Err(format!("it ends inside the element {}", open.name.display()));
                }
                return self.root.take().map(Some).ok_or_else(|| cause("it has no element"));
            }
            _ => {}
        }
        Ok(None)
    }

    fn start(&mut self, tag: &BytesStart<'_>, context: &Context) -> Step<()> {
        if self.root.is_some() {
            return Err(cause("it has a second root element"));
        }
        let attributes = native::object([], context);
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(cause)?;
            let name = attribute.key.into_inner();
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(cause)?;
            if native::set(&attributes, self.names.get(name).into(), native::string(&value)) {
                return Err(format!("the attribute `{name}` appears twice"));
            }
        }
        let name = self.names.get(tag.name().into_inner()).into();
        self.open.push(Open { name, attributes, children: Vec::new(), text: String::new() });
        Ok(())
    }

    fn end(&mut self, context: &mut Context) {
        let open = self.open.pop().expect("the reader refuses an end with no start");
        let indentation = !open.children.is_empty() && open.text.trim_ascii().is_empty();
        let text = native::string(if indentation { "" } else { &open.text });
        let values =
            [open.name, open.attributes.into(), native::array(open.children, context), text];
        let element = native::object(self.keys.iter().cloned().zip(values), context).into();
        match self.open.last_mut() {
            Some(parent) => parent.children.push(element),
            None => self.root = Some(element),
        }
    }

    fn add_text(&mut self, text: &str) -> Step<()> {
        match self.open.last_mut() {
            Some(open) => open.text.push_str(text),
            None if text.trim_ascii().is_empty() => {}
            None => return Err(cause("it has text outside the root element")),
        }
        Ok(())
    }
}

fn resolve(reference: &BytesRef<'_>) -> Step<String> {
    if let Some(character) = reference.resolve_char_ref().map_err(cause)? {
        return Ok(character.into());
    }
    let name: &str = reference;
    let unknown = || format!("`&{name};` is not one of XML's own entities");
    resolve_xml_entity(name).map(str::to_owned).ok_or_else(unknown)
}

fn cause(error: impl Display) -> String {
    error.to_string()
}
