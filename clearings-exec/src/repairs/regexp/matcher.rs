//! A compiled pattern. It starts on the backtracking engine, which compiles quickly, and moves to an
//! automaton once it has done enough work to pay for one.

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;

use boa_engine::{JsString, js_string};
use oxc::allocator::Allocator;
use oxc::regular_expression::ast::{
    BoundaryAssertionKind, CapturingGroup, Character, Disjunction, Pattern, Term,
};
use oxc::regular_expression::visit::{Visit, walk};
use oxc::regular_expression::{LiteralParser, Options};
use regex_automata::util::prefilter::Prefilter;

use super::automaton::{Automaton, translate};
use super::flags::Flags;
use super::needle;
use super::spelling::Spelling;
use super::subject::Subject;

/// How many units a pattern searches by backtracking before an automaton is built for it.
const WARM_UP_UNITS: usize = 20_000;
/// What starting a search costs, in units.
const START_UNITS: usize = 20;

/// Where each group matched. The first is the whole match.
pub(crate) type Groups = Vec<Option<Range<usize>>>;

/// How much of a match the caller will read. The less, the quicker.
#[derive(Clone, Copy)]
pub(super) enum Want {
    Existence,
    Whole,
    Groups,
}

#[derive(Clone, Copy)]
pub(super) struct Search {
    pub(super) start: usize,
    /// Whether the match must begin at `start`.
    pub(super) sticky: bool,
    pub(super) want: Want,
}

/// A compiled pattern. It holds no position: `lastIndex` belongs to the `RegExp` object.
pub(crate) struct Matcher {
    /// The pattern as `source` shows it.
    pub(crate) source: JsString,
    pub(crate) flags: Flags,
    /// Each named group, with its number.
    pub(crate) names: Vec<(JsString, usize)>,
    /// Whether the pattern treats all characters beyond ASCII alike, but for white space.
    pub(super) ascii: bool,
    /// Whether it matches only at the start of the text.
    anchored: bool,
    roaming: OnceCell<regress::Regex>,
    pinned: OnceCell<regress::Regex>,
    automaton: OnceCell<Option<RefCell<Automaton>>>,
    needle: OnceCell<Option<Prefilter>>,
    work: Cell<usize>,
}

impl Matcher {
    /// Fails with the reason why the pattern is invalid.
    pub(super) fn new(source: JsString, flags: Flags) -> Result<Self, String> {
        with_pattern(&source, flags, |pattern| {
            let survey = Survey::of(pattern);
            let names = survey.names.iter().map(|(name, group)| (js_string!(&**name), *group));
            let matcher = Self {
                source: source.clone(),
                flags,
                names: names.collect(),
                ascii: !survey.beyond_ascii && !flags.unicode(),
                anchored: !flags.has(b'm') && is_anchored(&pattern.body),
                roaming: OnceCell::new(),
                pinned: OnceCell::new(),
                automaton: OnceCell::new(),
                needle: OnceCell::new(),
                work: Cell::new(0),
            };
            let pinned = matcher.anchored || flags.has(b'y');
            let regex = backtracker(pattern, flags, pinned).map_err(|error| error.text)?;
            (if pinned { &matcher.pinned } else { &matcher.roaming }).get_or_init(|| regex);
            Ok(matcher)
        })?
    }

    /// A byte at or after `from` in the first of some UTF-8 `lines` that may match. The lines that
    /// it passes over do not.
    pub(crate) fn next_candidate(&self, lines: &str, from: usize) -> Option<usize> {
        let needle = self.needle.get_or_init(|| {
            self.reparse(|pattern| {
                let hir = self.ascii.then(|| translate(&pattern.body, self.flags)).flatten();
                let literal = || needle::from_characters(&pattern.body);
                hir.and_then(|hir| needle::from_translation(&hir))
                    .or_else(|| (!self.flags.has(b'i')).then(literal).flatten())
            })
        });
        let Some(needle) = needle else { return Some(from) };
        Some(needle.find(lines.as_bytes(), (from..lines.len()).into())?.start)
    }

    /// Searches from `search.start`, and puts as much of the match in `groups` as is wanted.
    pub(super) fn find(&self, subject: &Subject<'_>, search: Search, groups: &mut Groups) -> bool {
        groups.clear();
        let Some(rest) = subject.text.len().checked_sub(search.start) else { return false };
        if let Some(automaton) = self.automaton(rest)
            && let Some(bytes) = subject.bytes(self.ascii)
            && !(automaton.borrow().has_line_anchors && subject.may_have_return())
        {
            return automaton.borrow_mut().find(bytes, search, groups);
        }
        self.backtrack(subject.units(), search, groups)
    }

    /// The automaton, if the pattern has one and has earned it with this much more work.
    #[inline]
    pub(super) fn automaton(&self, units: usize) -> Option<&RefCell<Automaton>> {
        self.work.update(|work| work.saturating_add(units + START_UNITS));
        if self.work.get() < WARM_UP_UNITS {
            return None;
        }
        let build = || self.reparse(|pattern| Automaton::new(&pattern.body, self.flags));
        self.automaton.get_or_init(|| build().map(RefCell::new)).as_ref()
    }

    fn backtrack(&self, units: &[u16], search: Search, groups: &mut Groups) -> bool {
        let pinned = search.sticky || self.anchored;
        let regex = (if pinned { &self.pinned } else { &self.roaming }).get_or_init(|| {
            let regex = self.reparse(|pattern| backtracker(pattern, self.flags, pinned));
            regex.expect("the pattern has compiled before")
        });
        let found = if self.flags.unicode() {
            let start = search.start;
            let within_pair = start > 0 && is_pair(units, start - 1);
            regex.find_from_utf16(units, start - usize::from(within_pair)).next()
        } else {
            regex.find_from_ucs2(units, search.start).next()
        };
        let Some(mut found) = found else { return false };
        if pinned && found.captures.pop().flatten().is_some() {
            return false;
        }
        groups.push(Some(found.range));
        groups.append(&mut found.captures);
        true
    }

    fn reparse<T>(&self, then: impl FnOnce(&Pattern<'_>) -> T) -> T {
        with_pattern(&self.source, self.flags, then).expect("the pattern has parsed before")
    }
}

fn is_pair(units: &[u16], at: usize) -> bool {
    matches!(units[at..], [0xD800..0xDC00, 0xDC00..0xE000, ..])
}

fn with_pattern<T>(
    source: &JsString,
    flags: Flags,
    then: impl FnOnce(&Pattern<'_>) -> T,
) -> Result<T, String> {
    let allocator = Allocator::default();
    let (source, flags) = (source.to_std_string_escaped(), flags.letters());
    match LiteralParser::new(&allocator, &source, Some(&flags), Options::default()).parse() {
        Ok(pattern) => Ok(then(&pattern)),
        Err(error) => Err(error.message.trim_start_matches("Invalid regular expression: ").into()),
    }
}

/// Regress tries every position to the end of the text and cannot be told otherwise. A `pinned`
/// pattern stops it at the first: it ends in an alternative that always matches, with a group that
/// gives it away.
fn backtracker(
    pattern: &Pattern<'_>,
    flags: Flags,
    pinned: bool,
) -> Result<regress::Regex, regress::Error> {
    let names = Survey::of(pattern).names;
    let mut spelling = Spelling::new(flags, &names);
    spelling.group("(?:", &pattern.body);
    spelling.syntax(if pinned { "|()" } else { "" });
    spelling.compile()
}

fn is_anchored(disjunction: &Disjunction<'_>) -> bool {
    disjunction.body.iter().all(|alternative| match alternative.body.first() {
        Some(Term::BoundaryAssertion(boundary)) => boundary.kind == BoundaryAssertionKind::Start,
        Some(Term::CapturingGroup(group)) => is_anchored(&group.body),
        Some(Term::IgnoreGroup(group)) => group.modifiers.is_none() && is_anchored(&group.body),
        _ => false,
    })
}

#[derive(Default)]
struct Survey {
    captures: usize,
    names: Vec<(String, usize)>,
    beyond_ascii: bool,
}

impl Survey {
    fn of(pattern: &Pattern<'_>) -> Self {
        let mut survey = Self::default();
        survey.visit_pattern(pattern);
        survey
    }
}

impl<'a> Visit<'a> for Survey {
    fn visit_capturing_group(&mut self, group: &CapturingGroup<'a>) {
        self.captures += 1;
        self.names.extend(group.name.map(|name| (name.to_string(), self.captures)));
        walk::walk_capturing_group(self, group);
    }

    fn visit_character(&mut self, character: &Character) {
        self.beyond_ascii |= character.value >= 0x80;
    }
}
