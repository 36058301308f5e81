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
        let (text, groups) = (cell.text, &mut *self.groups.borrow_mut());
        let (mut copied, mut from) = (0, 0);
        while self.pattern.find_in(text, from, groups)
            && let Some(found) = groups[0].clone()
        {
            result.text.extend([&text[copied..found.start], &self.text]);
            copied = found.end;
            if copied == text.len() && found.is_empty() {
                break;
            }
            from = text.ceil_char_boundary(found.end + usize::from(found.is_empty()));
        }
        result.text.push_str(&text[copied..]);
    }
}
