//! Text as the words that are compared: stemmed, weighed and tied to their synonyms.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};

/// One word of a query or of a routine.
#[derive(Clone, Debug)]
pub(super) struct Word {
    /// As written, in lower case.
    pub(super) text: String,
    pub(super) stem: String,
    /// The line of `vocabulary.txt` that lists its synonyms.
    pub(super) family: Option<&'static str>,
    pub(super) rarity: Rarity,
}

/// How much a word tells of what is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Rarity {
    /// It turns up in requests of every kind.
    Common,
    /// Programmers use it daily, so it seldom picks out a routine by itself.
    Everyday,
    #[default]
    Rare,
}

/// What a prompt's wording says that it wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Intent {
    /// Facts, which a routine may have.
    Question,
    Unclear,
    /// A change, advice or an explanation, which no routine gives.
    OtherWork,
}

#[derive(Default)]
struct Vocabulary {
    /// Each section with each of its words, for those that are known by their spelling.
    roles: HashSet<(&'static str, &'static str)>,
    /// Phrases, as their words.
    advice: Vec<Vec<&'static str>>,
    /// By stem: the word's rarity, and its family.
    stems: HashMap<String, (Rarity, Option<&'static str>)>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let (mut vocabulary, mut section) = (Vocabulary::default(), "");
    for line in include_str!("vocabulary.txt").lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with('[') {
            section = line;
            continue;
        }
        if section == "[advice]" {
            let phrases = line.split_terminator(',').map(|it| it.split_whitespace().collect());
            vocabulary.advice.extend(phrases);
            continue;
        }
        for word in line.split_whitespace() {
            match section {
                "[common]" => vocabulary.stems.entry(stem(word)).or_default().0 = Rarity::Common,
                "[everyday]" => {
                    vocabulary.stems.entry(stem(word)).or_default().0 = Rarity::Everyday
                }
                "[synonyms]" => vocabulary.stems.entry(stem(word)).or_default().1 = Some(line),
                _ => drop(vocabulary.roles.insert((section, word))),
            }
        }
    }
    vocabulary
});

fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// The runs of letters and digits in `text`, in lower case.
pub(super) fn split(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

fn is_in(section: &str, word: &str) -> bool {
    let roles: &HashSet<(&str, &str)> = &VOCABULARY.roles;
    roles.contains(&(section, word))
}

/// Whether a word only holds a sentence together.
pub(super) fn is_filler(word: &str) -> bool {
    word.len() == 1 || is_in("[filler]", word)
}

impl Intent {
    /// Goes by how a prompt opens, with and without its filler words.
    pub(super) fn of(prompt: &str) -> Self {
        let words: Vec<_> = split(prompt).collect();
        let (first, lead) = (words.first(), words.iter().find(|word| !is_filler(word)));
        let is = |section, word: Option<&String>| word.is_some_and(|word| is_in(section, word));
        let has = |phrase: &Vec<&str>| words.windows(phrase.len()).any(|run| run == phrase);
        if VOCABULARY.advice.iter().any(has)
            || (is("[other work]", lead) && !is("[question]", first))
        {
            Self::OtherWork
        } else if prompt.contains('?') || is("[question]", first) || is("[question]", lead) {
            Self::Question
        } else {
            Self::Unclear
        }
    }
}

impl Word {
    pub(super) fn new(text: String) -> Self {
        let stem = stem(&text);
        let (rarity, family) = VOCABULARY.stems.get(&stem).copied().unwrap_or_default();
        let is_number = text.starts_with(|c: char| c.is_ascii_digit());
        Self { text, stem, family, rarity: if is_number { Rarity::Common } else { rarity } }
    }

    /// Whether the two are forms of one word, or synonyms.
    pub(super) fn is_akin(&self, other: &Self) -> bool {
        self.stem == other.stem || (self.family.is_some() && self.family == other.family)
    }
}
