//! Full-text tables that index another table's rows. SQLite does not keep the two in step.

use super::layout::{Kind, Layout, Object, key};
use super::sql;

impl Object {
    /// The value of a full-text table's option, in lower case.
    fn option(&self, name: &str) -> Option<String> {
        let terms = self.is_virtual().then(|| sql::terms(&self.sql))?;
        let [.., module, arguments] = terms[..] else { return None };
        if !sql::words(module)[0].starts_with("fts") {
            return None;
        }
        let words = sql::words(sql::inside(arguments)?);
        words.split(|word| word == ",").find_map(|argument| match argument {
            [option, equals, value @ ..] if option == name && equals == "=" => {
                Some(key(value.concat().trim_matches('\'')))
            }
            _ => None,
        })
    }

    /// The table or view whose rows this indexes, if it keeps none of its own.
    pub(super) fn content(&self) -> Option<String> {
        self.option("content").filter(|name| !name.is_empty())
    }

    /// Whether this virtual table made `table`, which SQLite takes for a shadow by its name alone.
    pub(super) fn owns(&self, table: &str) -> bool {
        let keeps_content = || {
            self.option("content").is_none()
                || self.option("contentless_unindexed").is_some_and(|it| it == "1")
        };
        let part = || table.strip_prefix(&key(&self.name))?.strip_prefix('_');
        self.is_virtual() && part().is_some_and(|part| part != "content" || keeps_content())
    }
}

impl Layout {
    /// Whether the table or view `name` is one of `tables`, or shows rows of one.
    pub(super) fn draws_on(&self, name: &str, tables: &dyn Fn(&str) -> bool) -> bool {
        let (mut names, mut next) = (vec![name.to_owned()], 0);
        while let Some(name) = names.get(next).cloned() {
            let view = self.objects.get(&(Kind::View, name));
            for word in view.into_iter().flat_map(|view| sql::words(&view.sql)) {
                names.extend((!names.contains(&word)).then_some(word));
            }
            next += 1;
        }
        names.iter().any(|name| tables(name))
    }
}
