//! Spells a parsed pattern so that regress, the backtracking engine, reads it as the standard does.
//!
//! Without the `u` flag, regress joins `\uD83D\uDE00` into one character that no unit can match,
//! and folds case by Unicode's rules, so that `/[\W_]/i` matches `s` by way of `ſ`. Here surrogates
//! are written raw and case is folded beforehand.

use std::sync::LazyLock;

use oxc::regular_expression::ast::{
    BoundaryAssertionKind, CharacterClass, CharacterClassContents, CharacterClassContentsKind,
    CharacterClassEscapeKind, Disjunction, LookAroundAssertionKind, Modifier, Term,
};

use super::flags::Flags;

/// A pattern being written as code points.
pub(super) struct Spelling<'a> {
    out: Vec<u32>,
    flags: Flags,
    ignore_case: bool,
    /// The named groups, which are written without their names.
    names: &'a [(String, usize)],
}

impl<'a> Spelling<'a> {
    pub(super) fn new(flags: Flags, names: &'a [(String, usize)]) -> Self {
        Self { out: Vec::new(), flags, ignore_case: flags.has(b'i'), names }
    }

    pub(super) fn compile(&self) -> Result<regress::Regex, regress::Error> {
        let flags = regress::Flags {
            icase: self.flags.has(b'i') && self.flags.unicode(),
            multiline: self.flags.has(b'm'),
            dot_all: self.flags.has(b's'),
            unicode: self.flags.unicode(),
            unicode_sets: self.flags.has(b'v'),
            no_opt: false,
        };
        regress::Regex::from_unicode(self.out.iter().copied(), flags)
    }

    pub(super) fn syntax(&mut self, text: &str) {
        self.out.extend(text.chars().map(u32::from));
    }

    pub(super) fn group(&mut self, opening: &str, body: &Disjunction<'_>) {
        self.syntax(opening);
        for (index, alternative) in body.body.iter().enumerate() {
            self.syntax(if index == 0 { "" } else { "|" });
            alternative.body.iter().for_each(|term| self.term(term));
        }
        self.syntax(")");
    }

    pub(super) fn term(&mut self, term: &Term<'_>) {
        match term {
            Term::BoundaryAssertion(boundary) => self.syntax(match boundary.kind {
                BoundaryAssertionKind::Start => "^",
                BoundaryAssertionKind::End => "$",
                BoundaryAssertionKind::Boundary => r"\b",
                BoundaryAssertionKind::NegativeBoundary => r"\B",
                // The parser knows these proposed escapes. Regress calls them invalid, as Node does.
                BoundaryAssertionKind::StartBuffer => r"\A",
                BoundaryAssertionKind::EndBuffer => r"\z",
                BoundaryAssertionKind::EndBufferOptionalNewline => r"\Z",
            }),
            Term::LookAroundAssertion(look) => {
                let opening = match look.kind {
                    LookAroundAssertionKind::Lookahead => "(?=",
                    LookAroundAssertionKind::NegativeLookahead => "(?!",
                    LookAroundAssertionKind::Lookbehind => "(?<=",
                    LookAroundAssertionKind::NegativeLookbehind => "(?<!",
                };
                self.group(opening, &look.body);
            }
            Term::Quantifier(repeat) => {
                self.term(&repeat.body);
                let max = repeat.max.map(|max| max.to_string()).unwrap_or_default();
                let lazy = if repeat.greedy { "" } else { "?" };
                self.syntax(&format!("{{{},{max}}}{lazy}", repeat.min));
            }
            Term::Character(character) if self.folds_here() => {
                self.syntax("[");
                self.range(character.value, character.value);
                self.syntax("]");
            }
            Term::Character(character) => self.character(character.value),
            Term::Dot(_) => self.syntax("."),
            Term::CharacterClassEscape(escape) => self.syntax(&escape.to_string()),
            Term::UnicodePropertyEscape(property) => self.syntax(&property.to_string()),
            Term::CharacterClass(class) => self.class(class),
            Term::CapturingGroup(group) => self.group("(", &group.body),
            Term::IgnoreGroup(group) => {
                let outer = self.ignore_case;
                let mut opening = "(?".to_owned();
                if let Some(modifiers) = &group.modifiers {
                    self.ignore_case |= modifiers.enabling.contains(Modifier::I);
                    self.ignore_case &= !modifiers.disabling.contains(Modifier::I);
                    opening += &self.modifiers("", modifiers.enabling);
                    opening += &self.modifiers("-", modifiers.disabling);
                }
                self.group(&(opening + ":"), &group.body);
                self.ignore_case = outer;
            }
            Term::IndexedReference(reference) => self.references([reference.index as usize]),
            Term::NamedReference(reference) => {
                let groups = self.names.iter().filter(|(name, _)| name == reference.name.as_str());
                self.references(groups.map(|&(_, group)| group));
            }
        }
    }

    /// Whether case is ignored and regress must not be told.
    fn folds_here(&self) -> bool {
        self.ignore_case && !self.flags.unicode()
    }

    fn modifiers(&self, sign: &str, mut set: Modifier) -> String {
        if !self.flags.unicode() {
            set.remove(Modifier::I);
        }
        let letters = [(Modifier::I, "i"), (Modifier::M, "m"), (Modifier::S, "s")];
        let letters = letters.iter().filter(|(flag, _)| set.contains(*flag)).map(|pair| pair.1);
        (!set.is_empty()).then_some(sign).into_iter().chain(letters).collect()
    }

    fn references(&mut self, groups: impl IntoIterator<Item = usize>) {
        self.syntax(if self.folds_here() { "(?i:" } else { "(?:" });
        groups.into_iter().for_each(|group| self.syntax(&format!(r"\{group}")));
        self.syntax(")");
    }

    fn character(&mut self, value: u32) {
        match u8::try_from(value) {
            Ok(byte) if byte.is_ascii_punctuation() => self.syntax(&format!(r"\x{byte:02x}")),
            _ => self.out.push(value),
        }
    }

    fn range(&mut self, min: u32, max: u32) {
        self.character(min);
        if max > min {
            self.syntax("-");
            self.character(max);
        }
        if self.folds_here() {
            other_cases(min, max).into_iter().for_each(|other| self.character(other));
        }
    }

    fn class(&mut self, class: &CharacterClass<'_>) {
        self.syntax(if class.negative { "[^" } else { "[" });
        for (index, member) in class.body.iter().enumerate() {
            self.syntax(match class.kind {
                CharacterClassContentsKind::Intersection if index > 0 => "&&",
                CharacterClassContentsKind::Subtraction if index > 0 => "--",
                _ => "",
            });
            match member {
                CharacterClassContents::Character(one) => self.range(one.value, one.value),
                CharacterClassContents::CharacterClassRange(range) => {
                    self.range(range.min.value, range.max.value);
                }
                // With both flags `ſ` and the Kelvin sign are word characters.
                CharacterClassContents::CharacterClassEscape(escape)
                    if escape.kind == CharacterClassEscapeKind::NegativeW
                        && self.ignore_case
                        && self.flags.unicode() =>
                {
                    self.syntax(match self.flags.has(b'v') {
                        true => r"[^\w\u017f\u212a]",
                        false => r"\x00-\x2f:-@\x5b-\x5e`\x7b-\u017e\u0180-\u2129\u212b-\u{10ffff}",
                    });
                }
                CharacterClassContents::NestedCharacterClass(nested) => self.class(nested),
                other => self.syntax(&other.to_string()),
            }
        }
        self.syntax("]");
    }
}

/// The units outside `min..=max` that equal one within it when case is ignored without `u`.
fn other_cases(min: u32, max: u32) -> Vec<u32> {
    /// Each non-ASCII unit that has another for its upper case, with that one.
    static UPPER: LazyLock<Vec<(u32, u32)>> = LazyLock::new(|| {
        let cased = ('\u{80}'..'\u{2E00}').chain('\u{A640}'..'\u{AC00}').chain('ａ'..='ｚ');
        let pair = |unit: char| {
            let mut upper = unit.to_uppercase();
            let first = upper.next().filter(|&first| first != unit && !first.is_ascii())?;
            upper.next().is_none().then_some((unit.into(), first.into()))
        };
        cased.filter_map(pair).collect()
    });
    let within = |unit: &u32| (min..=max).contains(unit);
    let letters = (b'A'..=b'Z').chain(b'a'..=b'z').map(u32::from);
    let mut others: Vec<u32> = letters.filter(within).map(|letter| letter ^ 0x20).collect();
    if max >= 0x80 {
        let touched = UPPER.iter().filter(|(unit, upper)| within(unit) || within(upper));
        let mut uppers: Vec<u32> = touched.map(|&(_, upper)| upper).collect();
        uppers.sort_unstable();
        let same = UPPER.iter().filter(|(_, upper)| uppers.binary_search(upper).is_ok());
        others.extend(same.flat_map(|&(unit, upper)| [unit, upper]));
    }
    others.retain(|unit| !within(unit));
    others
}
