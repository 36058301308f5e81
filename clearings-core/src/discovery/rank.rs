//! How well a routine fits some words. The weights are tuned on `tests/discovery`.

use serde_json::Value;

use super::Entry;
use super::words::{self, Intent, Rarity, Word};
use crate::schema::Node;

/// What a match is worth in a routine's name, in its description and among its fields.
const PLACE_WEIGHTS: [f64; 3] = [1.5, 1.0, 0.5];
const COMMON_WEIGHT: f64 = 0.25;
const EVERYDAY_WEIGHT: f64 = 0.6;
const SYNONYM_WEIGHT: f64 = 0.8;
const PREFIX_WEIGHT: f64 = 0.6;
/// What spelling out a routine's whole name is worth: more than any bar.
const NAMED_SCORE: f64 = 100.0;

/// The score that a hint needs, and what each further word of the prompt adds to that.
const HINT_BAR: f64 = 0.8;
const HINT_BAR_PER_WORD: f64 = 0.1;
/// Added to the bar when the prompt is not plainly a question.
const UNCLEAR_BAR: f64 = 0.6;
/// Added to the bar when the prompt asks for a change or an explanation.
const OTHER_WORK_BAR: f64 = 2.5;

/// Only the two ends of a long prompt are read. Between them is what was pasted.
const END_CHARS: usize = 400;
const MAX_WORDS: usize = 32;

/// How good a match must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Strictness {
    /// Someone asked, so a weak match is better than none.
    Search,
    /// Nobody asked, so silence is better than a weak match.
    Hint,
}

#[derive(Debug)]
pub(super) struct Query {
    text: String,
    words: Vec<Word>,
    strictness: Strictness,
}

impl Query {
    pub(super) fn new(text: &str, strictness: Strictness) -> Self {
        let text = ends(text).to_lowercase();
        let is_all_filler = words::split(&text).all(|word| words::is_filler(&word));
        let keeps_filler = is_all_filler && strictness == Strictness::Search;
        let mut kept: Vec<Word> = Vec::new();
        for word in words::split(&text).filter(|word| keeps_filler || !words::is_filler(word)) {
            let word = Word::new(word);
            if !kept.iter().any(|earlier| earlier.stem == word.stem) {
                kept.push(word);
            }
        }
        if kept.len() > MAX_WORDS {
            kept.drain(MAX_WORDS / 2..kept.len() - MAX_WORDS / 2);
        }
        Self { text, words: kept, strictness }
    }

    /// Each word, followed by its synonyms.
    pub(super) fn spellings(&self) -> Vec<Vec<&str>> {
        (self.words.iter())
            .map(|word| {
                let synonyms = word.family.unwrap_or_default().split_whitespace();
                [word.text.as_str()].into_iter().chain(synonyms).collect()
            })
            .collect()
    }

    /// A search may be typed letter by letter.
    pub(super) fn takes_prefixes(&self) -> bool {
        self.strictness == Strictness::Search
    }

    /// The entries that fit well enough, and nearly as well as the best one, best first.
    pub(super) fn rank(&self, entries: Vec<Entry>) -> Vec<Entry> {
        let mut scored: Vec<_> = entries.into_iter().map(|it| (self.score(&it), it)).collect();
        scored.sort_by(|(a, first), (b, second)| {
            b.total_cmp(a).then(first.listing.origin.cmp(&second.listing.origin))
        });
        let best = scored.first().map_or(0.0, |(score, _)| *score);
        let bar = match self.strictness {
            Strictness::Search => (best % NAMED_SCORE / 3.0).max(f64::MIN_POSITIVE),
            Strictness::Hint => (best * 0.6).min(NAMED_SCORE).max(self.hint_bar()),
        };
        scored.into_iter().take_while(|(score, _)| *score >= bar).map(|(_, entry)| entry).collect()
    }

    fn hint_bar(&self) -> f64 {
        let doubt = match Intent::of(&self.text) {
            Intent::Question => 0.0,
            Intent::Unclear => UNCLEAR_BAR,
            Intent::OtherWork => OTHER_WORK_BAR,
        };
        let length: f64 = self.words.iter().map(|_| HINT_BAR_PER_WORD).sum();
        HINT_BAR + length + doubt
    }

    fn score(&self, entry: &Entry) -> f64 {
        let name = entry.listing.name.as_str();
        let fields = [&entry.terms.input, &entry.terms.output].map(field_names).join(" ");
        let places = [name, &entry.listing.description, &fields]
            .map(|text| words::split(text).map(Word::new).collect::<Vec<_>>());
        let worths: Vec<_> = self.words.iter().map(|word| self.worth(word, &places)).collect();
        // Synonyms in one query say one thing, so only the best of them counts.
        let counts = |at: &usize| {
            !(self.words.iter().zip(&worths).enumerate()).any(|(other, (word, worth))| {
                word.is_akin(&self.words[*at]) && (*worth, *at) > (worths[*at], other)
            })
        };
        let score: f64 = (0..worths.len()).filter(counts).map(|at| worths[at]).sum();
        if self.spells_out(name) { score + NAMED_SCORE } else { score }
    }

    /// The best match of one word.
    fn worth(&self, word: &Word, places: &[Vec<Word>; 3]) -> f64 {
        let closeness = |other: &Word| match other {
            _ if other.stem == word.stem => 1.0,
            _ if other.is_akin(word) => SYNONYM_WEIGHT,
            _ if self.takes_prefixes() && other.text.starts_with(&word.text) => PREFIX_WEIGHT,
            _ => 0.0,
        };
        let best = (places.iter().zip(PLACE_WEIGHTS))
            .flat_map(|(place, weight)| place.iter().map(move |other| closeness(other) * weight))
            .fold(0.0, f64::max);
        match word.rarity {
            Rarity::Common => best * COMMON_WEIGHT,
            Rarity::Everyday => best * EVERYDAY_WEIGHT,
            Rarity::Rare => best,
        }
    }

    /// In a prompt, a name of one word may be there by chance.
    fn spells_out(&self, name: &str) -> bool {
        let is_name_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
        (self.strictness == Strictness::Search || name.contains(['-', '_']))
            && self.text.split(|c| !is_name_part(c)).any(|word| word == name)
    }
}

fn ends(text: &str) -> String {
    let head = text.ceil_char_boundary(END_CHARS);
    let tail = text.floor_char_boundary(text.len().saturating_sub(END_CHARS));
    if tail <= head { text.to_owned() } else { format!("{} {}", &text[..head], &text[tail..]) }
}

/// The names of a schema's fields, and of the fields of its lists' items.
fn field_names(schema: &Value) -> String {
    let root = Node::root(schema);
    let outer = root.items().unwrap_or(root).properties();
    let inner = outer.iter().flat_map(|(_, field)| field.items().unwrap_or(*field).properties());
    outer.iter().copied().chain(inner).map(|(name, _)| name).collect::<Vec<_>>().join(" ")
}
