//! Text as the words that are compared: stemmed, weighed and tied to their synonyms.

use std::collections::HashMap;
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
    /// Whether it turns up in requests of every kind, and so says little.
    pub(super) is_common: bool,
}

#[derive(Default)]
struct Vocabulary {
    /// The section of each word that is known by its spelling.
    roles: HashMap<&'static str, &'static str>,
    /// By stem: whether the word is common, and its family.
    stems: HashMap<String, (bool, Option<&'static str>)>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let (mut vocabulary, mut section) = (Vocabulary::default(), "");
    for line in include_str!("vocabulary.txt").lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with('[') {
            section = line;
            continue;
        }
        for word in line.split_whitespace() {
            match section {
                "[common]" => vocabulary.stems.entry(stem(word)).or_default().0 = true,
                "[synonyms]" => vocabulary.stems.entry(stem(word)).or_default().1 = Some(line),
                _ => drop(vocabulary.roles.insert(word, section)),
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

/// Whether a word only holds a sentence together.
pub(super) fn is_filler(word: &str) -> bool {
    word.len() == 1 || VOCABULARY.roles.get(word) == Some(&"[filler]")
}

/// Whether a request that starts with this word wants something that no routine does.
pub(super) fn opens_other_work(word: &str) -> bool {
    VOCABULARY.roles.get(word) == Some(&"[other work]")
}

impl Word {
    pub(super) fn new(text: String) -> Self {
        let stem = stem(&text);
        let (is_common, family) = VOCABULARY.stems.get(&stem).copied().unwrap_or_default();
        let is_common = is_common || text.starts_with(|c: char| c.is_ascii_digit());
        Self { text, stem, family, is_common }
    }

    /// Whether the two are forms of one word, or synonyms.
    pub(super) fn is_akin(&self, other: &Self) -> bool {
        self.stem == other.stem || (self.family.is_some() && self.family == other.family)
    }
}
