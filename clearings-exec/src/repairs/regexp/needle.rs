//! Finds literal text that every match of a pattern holds, so that most lines need no matching.

use oxc::regular_expression::ast::{Disjunction, Term};
use regex_automata::MatchKind;
use regex_automata::util::prefilter::Prefilter;
use regex_syntax::hir::literal::{Extractor, Seq};
use regex_syntax::hir::{Hir, HirKind};

/// More parts than this are not worth searching through.
const MAX_PARTS: usize = 32;

/// From a translated pattern that was written in ASCII. It sees through alternatives and case.
pub(super) fn from_translation(hir: &Hir) -> Option<Prefilter> {
    let mut parts = Vec::new();
    flatten(hir, &mut parts);
    parts.truncate(MAX_PARTS);
    let candidates = (0..parts.len()).filter_map(|from| {
        let mut starts = Extractor::new().extract(&Hir::concat(parts[from..].to_vec()));
        starts.make_inexact();
        starts.optimize_for_prefix_by_preference();
        // Other bytes stand for Latin-1, and the text is UTF-8.
        starts.literals()?.iter().all(|start| start.as_bytes().is_ascii()).then_some(starts)
    });
    let rarity = |starts: &Seq| {
        let length = starts.min_literal_len().unwrap_or(0);
        (length.min(3), std::cmp::Reverse(starts.len()), length)
    };
    Prefilter::new(MatchKind::LeftmostFirst, candidates.max_by_key(rarity)?.literals()?)
}

fn flatten(hir: &Hir, parts: &mut Vec<Hir>) {
    match hir.kind() {
        HirKind::Capture(group) => flatten(&group.sub, parts),
        HirKind::Concat(inner) => inner.iter().for_each(|part| flatten(part, parts)),
        _ => parts.push(hir.clone()),
    }
}

/// From any pattern that heeds case: the longest stretch of plain characters in each alternative.
pub(super) fn from_characters(pattern: &Disjunction<'_>) -> Option<Prefilter> {
    let plain = |term: &Term<'_>| match term {
        Term::Character(character) => char::from_u32(character.value),
        _ => None,
    };
    let longest = pattern.body.iter().map(|alternative| {
        let stretches = alternative.body.split(|term| plain(term).is_none());
        let longest = stretches.max_by_key(|stretch| stretch.len()).unwrap_or_default();
        longest.iter().filter_map(plain).collect::<String>()
    });
    Prefilter::new(MatchKind::LeftmostFirst, &longest.collect::<Vec<_>>())
}
