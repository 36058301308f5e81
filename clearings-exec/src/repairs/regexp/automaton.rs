//! Translates a pattern for regex-automata, which is several times quicker than backtracking.
//!
//! The automaton reads one byte for each UTF-16 unit. A pattern is translated only if both engines
//! must find the same match and the same groups.

use oxc::regular_expression::ast::{BoundaryAssertionKind, Disjunction, Quantifier, Term};
use regex_automata::util::prefilter::Prefilter;
use regex_automata::util::primitives::NonMaxUsize;
use regex_automata::{Anchored, Input, MatchKind, meta};
use regex_syntax::hir::{Capture, Class, ClassBytes, ClassBytesRange, Hir, Look, Repetition};

use super::direct::Direct;
use super::flags::Flags;
use super::matcher::{Groups, Search, Want};
use super::spelling::Spelling;

pub(super) struct Automaton {
    regex: meta::Regex,
    cache: meta::Cache,
    slots: Vec<Option<NonMaxUsize>>,
    direct: Option<Direct>,
    anchored: bool,
    /// Whether it uses `^` or `$` with the `m` flag. It sees no end of line in a `\r`.
    pub(super) has_line_anchors: bool,
}

impl Automaton {
    pub(super) fn new(pattern: &Disjunction<'_>, flags: Flags) -> Option<Self> {
        let hir = translate(pattern, flags)?;
        let properties = hir.properties();
        let anchored = properties.look_set_prefix().contains(Look::Start);
        // The automatic prefilters also search backwards from a suffix, which can be quadratic.
        let prefix = Prefilter::from_hir_prefix(MatchKind::LeftmostFirst, &hir);
        let config = meta::Config::new()
            .utf8_empty(false)
            .dfa(false)
            .auto_prefilter(false)
            .prefilter(prefix.filter(|prefix| prefix.is_fast() && !anchored));
        let regex = meta::Builder::new().configure(config).build_from_hir(&hir).ok()?;
        Some(Self {
            cache: regex.create_cache(),
            slots: vec![None; 2 * (properties.explicit_captures_len() + 1)],
            has_line_anchors: properties.look_set().contains_anchor_line(),
            direct: Direct::new(&hir),
            anchored,
            regex,
        })
    }

    pub(super) fn find(&mut self, bytes: &[u8], search: Search, groups: &mut Groups) -> bool {
        let pinned = search.sticky || self.anchored;
        // Whether there is a match anywhere is what an automaton tells best.
        if (pinned || !matches!(search.want, Want::Existence))
            && let Some(direct) = &mut self.direct
            && let Some(found) =
                direct.find(bytes, search.start, pinned, matches!(search.want, Want::Groups))
        {
            if found && !matches!(search.want, Want::Existence) {
                direct.groups(groups);
            }
            return found;
        }
        let anchored = if search.sticky { Anchored::Yes } else { Anchored::No };
        let input = Input::new(bytes).range(search.start..).anchored(anchored);
        let slots = match search.want {
            Want::Existence => {
                let input = input.earliest(true);
                return self.regex.search_half_with(&mut self.cache, &input).is_some();
            }
            Want::Whole => &mut self.slots[..2],
            Want::Groups => &mut self.slots[..],
        };
        slots.fill(None);
        let found = self.regex.search_slots_with(&mut self.cache, &input, slots).is_some();
        if found {
            groups.extend(
                slots.as_chunks().0.iter().map(|&[start, end]| Some(start?.get()..end?.get())),
            );
        }
        found
    }
}

/// The pattern over Latin-1 bytes, if it can be translated.
pub(super) fn translate(pattern: &Disjunction<'_>, flags: Flags) -> Option<Hir> {
    Translation { flags, groups: 0 }.disjunction(pattern, Place::Once)
}

/// How often a term is passed in one match.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Once,
    EveryRound,
    /// In a loop, in some rounds only. JavaScript forgets such a group at each round.
    SomeRounds,
}

impl Place {
    fn optional(self) -> Self {
        if self == Self::Once { self } else { Self::SomeRounds }
    }
}

struct Translation {
    flags: Flags,
    groups: u32,
}

impl Translation {
    fn disjunction(&mut self, disjunction: &Disjunction<'_>, place: Place) -> Option<Hir> {
        let place = if disjunction.body.len() > 1 { place.optional() } else { place };
        let alternatives = disjunction.body.iter().map(|alternative| {
            let terms = alternative.body.iter().map(|term| self.term(term, place));
            terms.collect::<Option<_>>().map(Hir::concat)
        });
        alternatives.collect::<Option<_>>().map(Hir::alternation)
    }

    fn term(&mut self, term: &Term<'_>, place: Place) -> Option<Hir> {
        match term {
            Term::BoundaryAssertion(boundary) => {
                Some(Hir::look(match (boundary.kind, self.flags.has(b'm')) {
                    (BoundaryAssertionKind::Start, false) => Look::Start,
                    (BoundaryAssertionKind::Start, true) => Look::StartLF,
                    (BoundaryAssertionKind::End, false) => Look::End,
                    (BoundaryAssertionKind::End, true) => Look::EndLF,
                    (BoundaryAssertionKind::Boundary, _) => Look::WordAscii,
                    (BoundaryAssertionKind::NegativeBoundary, _) => Look::WordAsciiNegate,
                    _ => return None,
                }))
            }
            Term::Quantifier(repeat) => self.repetition(repeat, place),
            Term::CapturingGroup(group) if place != Place::SomeRounds => {
                self.groups += 1;
                let index = self.groups;
                let sub = self.disjunction(&group.body, place)?.into();
                Some(Hir::capture(Capture { index, name: None, sub }))
            }
            Term::IgnoreGroup(group) if group.modifiers.is_none() => {
                self.disjunction(&group.body, place)
            }
            Term::Character(character) if character.value < 0x100 && !self.flags.has(b'i') => {
                Some(Hir::literal([u8::try_from(character.value).ok()?]))
            }
            Term::Character(_) | Term::Dot(_) | Term::CharacterClassEscape(_) => self.set(term),
            Term::UnicodePropertyEscape(property) if !property.strings => self.set(term),
            Term::CharacterClass(class) if !class.strings => self.set(term),
            _ => None,
        }
    }

    fn repetition(&mut self, repeat: &Quantifier<'_>, place: Place) -> Option<Hir> {
        let min = u32::try_from(repeat.min).ok()?;
        let max = repeat.max.map(u32::try_from).transpose().ok()?;
        let place = if min == 0 { place.optional() } else { place };
        let looped = place == Place::Once && max != Some(1);
        let sub = self.term(&repeat.body, if looped { Place::EveryRound } else { place })?;
        // The engines differ on a round that matches nothing.
        let consumes = sub.properties().minimum_len() > Some(0) && max != Some(0);
        let greedy = repeat.greedy;
        consumes.then(|| Hir::repetition(Repetition { min, max, greedy, sub: sub.into() }))
    }

    /// The bytes that a term for one character matches, as the backtracking engine has them.
    fn set(&self, term: &Term<'_>) -> Option<Hir> {
        let mut spelling = Spelling::new(self.flags, &[]);
        spelling.term(term);
        spelling.syntax("+");
        let regex = spelling.compile().ok()?;
        let latin1: Vec<u16> = (0..=0xFF).collect();
        let runs = regex.find_from_ucs2(&latin1, 0).map(|run| {
            Some(ClassBytesRange::new(
                run.start().try_into().ok()?,
                (run.end() - 1).try_into().ok()?,
            ))
        });
        Some(Hir::class(Class::Bytes(ClassBytes::new(runs.collect::<Option<Vec<_>>>()?))))
    }
}
