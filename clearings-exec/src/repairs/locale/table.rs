//! The patterns of dates and numbers in the supported locales.
//!
//! `patterns.mjs` writes `patterns.tsv` from what Node prints, which is the Unicode CLDR's data. It
//! has a column for each locale, and these keys:
//!
//! | Key | Holds |
//! |---|---|
//! | `ynMsd2`, `Df` | A date: each option's letter and the first character of its value |
//! | `hnm2`, `Ts/h23` | A time, with its `hourCycle` after the slash |
//! | `ynMsd2+` | The date around a time, `{t0}` |
//! | `Ma`, `Eb`, `pa`, `za` | Names of months, weekdays, halves of the day and UTC |
//! | `percent`, `USD symbol` | What stands around the sign, `{-}`, and the digits, `{n}` |
//!
//! In a date or time, `{d2}` is a field padded to two digits and `{Ma}` is a name from that row.

use std::sync::LazyLock;

use boa_engine::{Context, JsResult, JsValue};
use rustc_hash::FxHashMap;

use super::options::requested_locale;
use crate::repairs::refusal::unsupported;

static ROWS: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    include_str!("patterns.tsv").lines().filter_map(|line| line.split_once('\t')).collect()
});

/// The column of one locale.
pub(super) struct Table {
    column: usize,
    /// The locale, as it was asked for.
    pub(super) tag: String,
}

impl Table {
    pub(super) fn new(locales: &JsValue, context: &mut Context) -> JsResult<Self> {
        let tag = requested_locale(locales, context)?;
        let tag = tag.map_or_else(|| "en-US".to_owned(), |locale| locale.to_string());
        let known = ROWS["locale"];
        let column = known.split('\t').position(|name| name == tag || name[..2] == tag);
        let instead = || format!("Use one of {}.", known.replace('\t', ", "));
        let column =
            column.ok_or_else(|| unsupported(format_args!("The locale \"{tag}\""), &instead()))?;
        Ok(Self { column, tag })
    }

    pub(super) fn is_american(&self) -> bool {
        self.column == 0
    }

    pub(super) fn get(&self, key: &str) -> Option<&'static str> {
        ROWS.get(key)?.split('\t').nth(self.column)
    }

    /// A row that every locale has.
    pub(super) fn symbol(&self, key: &str) -> &'static str {
        self.get(key).expect("the table has the row")
    }
}

/// A piece of a pattern.
pub(super) enum Piece<'a> {
    Text(&'a str),
    /// What stands between braces.
    Placeholder(&'a str),
}

pub(super) fn pieces(pattern: &str) -> impl Iterator<Item = Piece<'_>> {
    let pieces = pattern.split(['{', '}']).enumerate().filter(|(_, text)| !text.is_empty());
    pieces.map(|(at, text)| if at % 2 == 0 { Piece::Text(text) } else { Piece::Placeholder(text) })
}
