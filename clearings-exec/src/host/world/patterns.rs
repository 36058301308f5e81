//! Glob patterns: what they match, and which folders can hold a match.

use clearings_core::{Failure, FailureCode, Grants};
use globset::{GlobSet, GlobSetBuilder};
use indexmap::IndexSet;

const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

pub(in crate::host) struct Patterns {
    matches: GlobSet,
    pub(super) searches: IndexSet<Search>,
}

/// Where one or more patterns' matches can be.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Search {
    /// The part before the first wildcard, which is `.` for the project's folder.
    pub(super) base: String,
    /// The patterns of the folders below that, up to the first `**`.
    pub(super) folders: Vec<String>,
    /// How far below the base a match lies; none for any depth.
    pub(super) depth: Option<usize>,
}

impl Patterns {
    pub(in crate::host) fn new(patterns: &[String]) -> Result<Self, Failure> {
        let invalid = |error: globset::Error| {
            Failure::new(FailureCode::ReadFailed, format!("A glob is invalid: {error}."))
        };
        let (mut matches, mut searches) = (GlobSetBuilder::new(), IndexSet::new());
        for pattern in patterns {
            matches.add(Grants::pattern(pattern).map_err(invalid)?);
            searches.insert(Search::of(pattern));
        }
        Ok(Self { matches: matches.build().map_err(invalid)?, searches })
    }

    pub(super) fn is_match(&self, path: &str) -> bool {
        self.matches.is_match(path)
    }
}

impl Search {
    fn of(pattern: &str) -> Self {
        let Some(first_wildcard) = pattern.find(WILDCARDS) else {
            return Self { base: pattern.to_owned(), folders: Vec::new(), depth: Some(0) };
        };
        let (base, rest) = match pattern[..first_wildcard].rfind('/') {
            Some(slash) => (&pattern[..slash.max(1)], &pattern[slash + 1..]),
            None => (".", pattern),
        };
        let parts: Vec<_> = rest.split('/').collect();
        // A slash within braces makes the parts meaningless from there on.
        let is_fixed = |part: &&&str| {
            !part.contains("**") && part.matches('{').count() == part.matches('}').count()
        };
        let fixed = parts.iter().take_while(is_fixed).count();
        Self {
            base: base.to_owned(),
            folders: parts[..fixed.min(parts.len() - 1)]
                .iter()
                .map(|part| (*part).to_owned())
                .collect(),
            depth: (fixed == parts.len()).then_some(fixed),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_goes_no_further_than_its_pattern_can_match() {
        let search = |pattern| {
            let Search { base, folders, depth } = Search::of(pattern);
            (base, folders.join(" "), depth)
        };
        assert_eq!(search("runs/a*/logs/*.log"), ("runs".into(), "a* logs".into(), Some(3)));
        assert_eq!(search("*/src/**/*.rs"), (".".into(), "* src".into(), None));
        assert_eq!(search("/data/{a/b,c}/x"), ("/data".into(), String::new(), None));
        assert_eq!(search("a/b.txt"), ("a/b.txt".into(), String::new(), Some(0)));
    }
}
