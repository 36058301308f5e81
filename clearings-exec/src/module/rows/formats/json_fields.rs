//! Checks a line of JSON and finds the wanted fields in it, in one pass that makes no values.

use std::mem;
use std::ops::Range;

use jiter::{Jiter, JiterError, Peek};

use crate::module::rows::cell::{Cell, Kind};

/// A longer path is taken as one key or as a key at every dot, and in no way between.
const MAX_MIXED_DOTS: usize = 6;

/// The wanted fields, and where the last line had them.
#[derive(Default)]
pub(super) struct Fields {
    root: Node,
    /// For each field, the places that it may mean. A key spelt with a dot comes first.
    meanings: Vec<Vec<usize>>,
    places: Vec<Place>,
    tape: Vec<u8>,
}

/// A position in a row that is wanted, or that leads to one.
#[derive(Default)]
struct Node {
    key: String,
    place: Option<usize>,
    children: Vec<Node>,
}

#[derive(Default)]
struct Place {
    /// None if the line lacks it.
    kind: Option<Kind>,
    /// Where its text is in the line, unless that had escapes and is in `unescaped`.
    span: Option<Range<usize>>,
    unescaped: String,
}

impl Fields {
    /// Adds a dotted path, and returns its slot.
    pub(super) fn want(&mut self, path: &str) -> usize {
        let mut meanings = Vec::new();
        self.root.add(path, &mut self.places, &mut meanings);
        self.meanings.push(meanings);
        self.meanings.len() - 1
    }

    pub(super) fn scan(&mut self, line: &str) -> Result<(), JiterError> {
        let tape = mem::take(&mut self.tape);
        let jiter = Jiter::with_tape(line.as_bytes(), tape).with_allow_inf_nan();
        let mut scan = Scan { jiter, line, places: &mut self.places };
        let peek = scan.jiter.peek()?;
        scan.value(peek, Some(&self.root))?;
        scan.jiter.finish()?;
        self.tape = scan.jiter.into_tape();
        Ok(())
    }

    /// The field in `slot` of `line`, which was the last to be scanned.
    #[inline]
    pub(super) fn get<'a>(&'a self, slot: usize, line: &'a str) -> Option<Cell<'a>> {
        self.meanings[slot].iter().find_map(|&index| {
            let Place { kind, span, unescaped } = &self.places[index];
            let kind = (*kind)?;
            Some(Cell { kind, text: span.clone().map_or(unescaped, |span| &line[span]) })
        })
    }
}

impl Node {
    fn add(&mut self, path: &str, places: &mut Vec<Place>, meanings: &mut Vec<usize>) {
        meanings.push(*self.child(path).place.get_or_insert_with(|| {
            places.push(Place::default());
            places.len() - 1
        }));
        let dots: Vec<_> = path.match_indices('.').map(|(at, _)| at).collect();
        let tried = if dots.len() > MAX_MIXED_DOTS { &dots[..1] } else { &dots };
        for &dot in tried.iter().rev() {
            self.child(&path[..dot]).add(&path[dot + 1..], places, meanings);
        }
    }

    fn child(&mut self, key: &str) -> &mut Self {
        let index = self.children.iter().position(|child| child.key == key).unwrap_or_else(|| {
            self.children.push(Self { key: key.to_owned(), ..Self::default() });
            self.children.len() - 1
        });
        &mut self.children[index]
    }

    fn forget_below(&self, places: &mut [Place]) {
        for child in &self.children {
            if let Some(index) = child.place {
                places[index].kind = None;
            }
            if !child.children.is_empty() {
                child.forget_below(places);
            }
        }
    }

    #[inline]
    fn find(&self, key: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.key == key)
    }
}

struct Scan<'a> {
    jiter: Jiter<'a>,
    line: &'a str,
    places: &'a mut [Place],
}

impl Scan<'_> {
    #[inline]
    fn value(&mut self, peek: Peek, node: Option<&Node>) -> Result<(), JiterError> {
        match node {
            None => self.jiter.known_skip(peek),
            Some(node) => self.wanted(peek, node),
        }
    }

    fn wanted(&mut self, peek: Peek, node: &Node) -> Result<(), JiterError> {
        // Of a key that is repeated, only the last value counts.
        node.forget_below(self.places);
        let start = self.jiter.current_index();
        match (peek, node.place) {
            (Peek::String, Some(index)) => return self.string(start + 1, index),
            (Peek::Object, _) if !node.children.is_empty() => self.object(node)?,
            (Peek::Array, _) if !node.children.is_empty() => self.array(node)?,
            _ => self.jiter.known_skip(peek)?,
        }
        if let Some(index) = node.place {
            let (kind, end) = match peek {
                Peek::Null => (Kind::Null, start),
                _ if peek.is_num() => (Kind::Number, self.jiter.current_index()),
                _ => (Kind::Json, self.jiter.current_index()),
            };
            (self.places[index].kind, self.places[index].span) = (Some(kind), Some(start..end));
        }
        Ok(())
    }

    fn string(&mut self, start: usize, index: usize) -> Result<(), JiterError> {
        let (text, place) = (self.jiter.known_str()?, &mut self.places[index]);
        let in_line = std::ptr::eq(text.as_ptr(), self.line.as_ptr().wrapping_add(start));
        (place.kind, place.span) = (Some(Kind::Text), in_line.then_some(start..start + text.len()));
        if !in_line {
            text.clone_into(&mut place.unescaped);
        }
        Ok(())
    }

    fn object(&mut self, node: &Node) -> Result<(), JiterError> {
        let mut member = self.jiter.known_object()?.map(|key| node.find(key));
        while let Some(child) = member {
            let peek = self.jiter.peek()?;
            self.value(peek, child)?;
            member = self.jiter.next_key()?.map(|key| node.find(key));
        }
        Ok(())
    }

    fn array(&mut self, node: &Node) -> Result<(), JiterError> {
        let (mut item, mut index) = (self.jiter.known_array()?, 0_usize);
        while let Some(peek) = item {
            self.value(peek, node.children.iter().find(|child| child.key.parse() == Ok(index)))?;
            (item, index) = (self.jiter.array_step()?, index + 1);
        }
        Ok(())
    }
}
