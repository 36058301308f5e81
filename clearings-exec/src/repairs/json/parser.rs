//! Parses JSON straight into engine values, without recursion.

use std::ops::Range;

use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsBigInt, JsObject, JsStr, JsString, JsValue};

use super::error::{Fault, TRAILING};
use super::source::Source;
use crate::repairs::native::{self, add_value, new_object};
use crate::repairs::string::Builder;

/// An object with more keys than this is taken for a dictionary, which gets a shape of its own.
const RECORD_KEYS: usize = 128;
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// An unfinished array or object, with where its values start on the parser's stack.
#[derive(Clone, Copy)]
enum Open {
    Array(usize),
    Object(usize),
}

enum Text {
    Plain(Range<usize>),
    Escaped(JsString),
}

struct Parser<'a, S: Source + ?Sized> {
    source: &'a S,
    units: &'a [S::Unit],
    at: usize,
}

pub(super) fn parse<S: Source + ?Sized>(
    source: &S,
    context: &mut Context,
) -> Result<JsValue, Fault> {
    let mut parser = Parser { source, units: source.units(), at: 0 };
    let value = parser.value(context)?;
    parser.token();
    if parser.at < parser.units.len() { parser.fail(TRAILING) } else { Ok(value) }
}

impl<S: Source + ?Sized> Parser<'_, S> {
    fn value(&mut self, context: &mut Context) -> Result<JsValue, Fault> {
        let mut open = Vec::new();
        let mut keys = Vec::with_capacity(16);
        let mut values = Vec::with_capacity(16);
        loop {
            let mut value = if self.eat_token(b'[') {
                if !self.eat_token(b']') {
                    open.push(Open::Array(values.len()));
                    continue;
                }
                JsArray::from_iter([], context).into()
            } else if self.eat_token(b'{') {
                if !self.eat_token(b'}') {
                    open.push(Open::Object(values.len()));
                    keys.push(self.key(true)?);
                    continue;
                }
                object(std::iter::empty(), context)
            } else {
                self.scalar()?
            };
            loop {
                let Some(&inner) = open.last() else { return Ok(value) };
                values.push(value);
                if self.eat_token(b',') {
                    if let Open::Object(_) = inner {
                        keys.push(self.key(false)?);
                    }
                    break;
                }
                value = match inner {
                    Open::Array(start) if self.eat(b']') => {
                        JsArray::from_iter(values.drain(start..), context).into()
                    }
                    Open::Object(start) if self.eat(b'}') => {
                        let keys = keys.drain(keys.len() - (values.len() - start)..);
                        object(keys.zip(values.drain(start..)), context)
                    }
                    Open::Array(_) => return self.fail("Expected ',' or ']' after array element"),
                    Open::Object(_) => {
                        return self.fail("Expected ',' or '}' after property value");
                    }
                };
                open.pop();
            }
        }
    }

    fn key(&mut self, first: bool) -> Result<PropertyKey, Fault> {
        if !self.eat_token(b'"') {
            return self.fail(match first {
                true => "Expected property name or '}'",
                false => "Expected double-quoted property name",
            });
        }
        let key = match self.text()? {
            Text::Plain(range) => self.source.key(range),
            Text::Escaped(name) => name.into(),
        };
        if self.eat_token(b':') { Ok(key) } else { self.fail("Expected ':' after property name") }
    }

    fn scalar(&mut self) -> Result<JsValue, Fault> {
        match self.peek() {
            b'"' => {
                self.at += 1;
                Ok(match self.text()? {
                    Text::Plain(range) => self.source.string(range).into(),
                    Text::Escaped(text) => text.into(),
                })
            }
            b'-' | b'0'..=b'9' => self.number(),
            b't' => self.word("true", true.into()),
            b'f' => self.word("false", false.into()),
            b'n' => self.word("null", JsValue::null()),
            b'N' if S::IS_DATA => self.word("NaN", JsValue::nan()),
            b'I' if S::IS_DATA => self.word("Infinity", JsValue::positive_infinity()),
            _ => self.unexpected(),
        }
    }

    fn word(&mut self, word: &str, value: JsValue) -> Result<JsValue, Fault> {
        if word.bytes().all(|letter| self.eat(letter)) { Ok(value) } else { self.unexpected() }
    }

    fn number(&mut self) -> Result<JsValue, Fault> {
        let start = self.at;
        let negative = self.eat(b'-');
        if S::IS_DATA && self.peek() == b'I' {
            return self.word("Infinity", JsValue::negative_infinity());
        }
        if !self.eat(b'0') {
            self.digits("No number after minus sign")?;
        } else if self.peek().is_ascii_digit() {
            return self.unexpected();
        }
        let integer_end = self.at;
        if self.eat(b'.') {
            self.digits("Unterminated fractional number")?;
        }
        if self.eat(b'e') || self.eat(b'E') {
            self.at += usize::from(matches!(self.peek(), b'+' | b'-'));
            self.digits("Exponent part is missing a number")?;
        }
        let is_integer = self.at == integer_end;
        let units = self.units[start..self.at].iter().map(|&unit| byte(unit.into()));
        if is_integer && !negative && units.len() <= 9 {
            return Ok(units.fold(0, |sum, digit| sum * 10 + i32::from(digit - b'0')).into());
        }
        let number: f64 = match self.source.latin1(start..self.at) {
            Some(bytes) => fast_float2::parse(bytes),
            None => fast_float2::parse(units.clone().collect::<Vec<_>>()),
        }
        .expect("the syntax of the number was checked");
        if S::IS_DATA && is_integer && number.abs() > MAX_SAFE_INTEGER {
            let exact = JsBigInt::from_string(&units.map(char::from).collect::<String>());
            return Ok(exact.expect("the syntax of the integer was checked").into());
        }
        Ok(native::number(number))
    }

    fn digits(&mut self, missing: &'static str) -> Result<(), Fault> {
        let start = self.at;
        while self.peek().is_ascii_digit() {
            self.at += 1;
        }
        if self.at == start { self.fail(missing) } else { Ok(()) }
    }

    /// Reads a string from after its opening quote.
    fn text(&mut self) -> Result<Text, Fault> {
        let mut run = self.plain_run();
        if self.eat(b'"') {
            return Ok(Text::Plain(run));
        }
        let mut out = Builder::with_capacity(run.len() + 32);
        loop {
            self.source.append(run, &mut out);
            if self.eat(b'"') {
                return Ok(Text::Escaped(out.finish()));
            } else if self.at == self.units.len() {
                return self.fail("Unterminated string");
            } else if !self.eat(b'\\') {
                return self.fail("Bad control character in string literal");
            }
            out.push(JsStr::utf16(&[self.escape()?]));
            run = self.plain_run();
        }
    }

    fn plain_run(&mut self) -> Range<usize> {
        let start = self.at;
        let rest = &self.units[start..];
        let ends = |&unit: &S::Unit| matches!(unit.into(), 0..0x20 | 0x22 | 0x5C);
        self.at += rest.iter().position(ends).unwrap_or(rest.len());
        start..self.at
    }

    fn escape(&mut self) -> Result<u16, Fault> {
        let unit = match self.peek() {
            same @ (b'"' | b'\\' | b'/') => same.into(),
            b'b' => 0x08,
            b'f' => 0x0C,
            b'n' => 0x0A,
            b'r' => 0x0D,
            b't' => 0x09,
            b'u' => (0..4).try_fold(0, |unit: u16, _| {
                self.at += 1;
                let digit = char::from(self.peek()).to_digit(16).and_then(|d| d.try_into().ok());
                digit.map_or(self.fail("Bad Unicode escape"), |digit: u16| Ok(unit * 16 + digit))
            })?,
            _ if self.at == self.units.len() => return self.unexpected(),
            _ => return self.fail("Bad escaped character"),
        };
        self.at += 1;
        Ok(unit)
    }

    /// The next unit. The end of the text and wide units give a byte that JSON has no use for.
    fn peek(&self) -> u8 {
        self.units.get(self.at).map_or(u8::MAX, |&unit| byte(unit.into()))
    }

    fn eat(&mut self, expected: u8) -> bool {
        let found = self.peek() == expected;
        self.at += usize::from(found);
        found
    }

    /// Skips white space.
    fn token(&mut self) {
        while matches!(self.peek(), b' ' | b'\n' | b'\r' | b'\t') {
            self.at += 1;
        }
    }

    fn eat_token(&mut self, expected: u8) -> bool {
        self.token();
        self.eat(expected)
    }

    fn fail<T>(&self, reason: &'static str) -> Result<T, Fault> {
        Err(Fault { at: self.at, reason: Some(reason) })
    }

    fn unexpected<T>(&self) -> Result<T, Fault> {
        Err(Fault { at: self.at, reason: None })
    }
}

fn byte(unit: u16) -> u8 {
    unit.try_into().unwrap_or(u8::MAX)
}

fn object(
    members: impl ExactSizeIterator<Item = (PropertyKey, JsValue)>,
    context: &Context,
) -> JsValue {
    let object = if members.len() > RECORD_KEYS {
        JsObject::with_object_proto(context.intrinsics())
    } else {
        let prototype = context.intrinsics().constructors().object().prototype();
        new_object(Some(prototype), OrdinaryObject, context)
    };
    for (key, value) in members {
        add_value(&object, key, value);
    }
    object.into()
}
