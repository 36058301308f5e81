//! What `replace` does to one field.

use std::cell::RefCell;
use std::rc::Rc;

use super::cell::{Cell, Kept, Kind};
use crate::repairs::regexp::{Groups, Matcher};

/// Puts literal text in the place of every match.
pub(super) struct Replacement {
    pattern: Rc<Matcher>,
    text: String,
    groups: RefCell<Groups>,
}

impl Replacement {
    pub(super) fn new(pattern: Rc<Matcher>, text: String) -> Self {
        Self { pattern, text, groups: RefCell::default() }
    }

    /// Whatever is not text stays as it is.
    pub(super) fn apply(&self, cell: Cell<'_>, result: &mut Kept) {
        if cell.kind != Kind::Text {
            return result.set(cell);
        }
        result.set(Cell::text(""));
        let mut copied = 0;
        self.pattern.find_all(cell.text, &mut self.groups.borrow_mut(), |found| {
            result.text.extend([&cell.text[copied..found.start], &self.text]);
            copied = found.end;
        });
        result.text.push_str(&cell.text[copied..]);
    }
}
