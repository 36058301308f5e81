//! Glob patterns: what they match, and which folders can hold a match.

use std::collections::BTreeSet;

use clearings_core::{Failure, FailureCode, Grants};
use globset::{GlobSet, GlobSetBuilder};
use indexmap::IndexSet;

const WILDCARDS: [char; 5] = ['*', '?', '[', '{', '\\'];

pub(in crate::host) struct Patterns {
    /// The patterns that ask for files, as they were given.
    asked: Vec<String>,
    matches: GlobSet,
    /// Those that start with `!`.
    excluded: GlobSet,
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
    /// `exists` says whether there is a file or folder at a path.
    pub(in crate::host) fn new(
        patterns: Vec<String>,
        exists: &mut dyn FnMut(&str) -> bool,
    ) -> Result<Self, Failure> {
        let invalid = |error: globset::Error| {
            Failure::new(FailureCode::ReadFailed, format!("A glob is invalid: {error}."))
        };
        let (mut matches, mut excluded) = (GlobSetBuilder::new(), GlobSetBuilder::new());
        let (mut asked, mut searches) = (Vec::new(), IndexSet::new());
        for given in patterns {
            let is_special = given.starts_with('!') || given.contains(WILDCARDS);
            if is_special && !given.contains('*') && exists(&given) {
                matches.add(Grants::pattern(&literally(&given)).map_err(invalid)?);
                searches.insert(Search::exactly(&given));
            } else if let Some(unwanted) = given.strip_prefix('!') {
                let pattern = with_real_names(unwanted.trim_start_matches("./"), exists);
                excluded.add(Grants::pattern(&pattern).map_err(invalid)?);
                continue;
            } else {
                let pattern = with_real_names(&given, exists);
                matches.add(Grants::pattern(&pattern).map_err(invalid)?);
                searches.insert(Search::of(&pattern));
            }
            asked.push(given);
        }
        let (matches, excluded) = (matches.build(), excluded.build());
        Ok(Self {
            asked,
            matches: matches.map_err(invalid)?,
            excluded: excluded.map_err(invalid)?,
            searches,
        })
    }

    pub(super) fn is_match(&self, path: &str) -> bool {
        self.matches.is_match(path) && !self.excluded.is_match(path)
    }

    /// The patterns that none of `paths` matches.
    pub(in crate::host) fn unmatched(&self, paths: &[String]) -> impl Iterator<Item = &String> {
        let (mut left, mut found) = ((0..self.asked.len()).collect::<BTreeSet<_>>(), Vec::new());
        for path in paths {
            if left.is_empty() {
                break;
            }
            self.matches.matches_into(path, &mut found);
            for index in &found {
                left.remove(index);
            }
        }
        left.into_iter().map(|index| &self.asked[index])
    }
}

fn literally(name: &str) -> String {
    globset::escape(&name.replace('\\', "\\\\"))
}

/// A pattern in which a folder that really has brackets in its name, as `app/[id]` may, is that folder.
fn with_real_names(pattern: &str, exists: &mut dyn FnMut(&str) -> bool) -> String {
    let plain = &pattern[..pattern.find('*').unwrap_or(pattern.len())];
    let ends = plain.rmatch_indices('/').map(|(end, _)| &pattern[..end]);
    match ends.take_while(|folder| folder.contains('[')).find(|folder| exists(folder)) {
        Some(folder) => literally(folder) + &pattern[folder.len()..],
        None => pattern.to_owned(),
    }
}

impl Search {
    pub(super) fn exactly(path: &str) -> Self {
        Self { base: path.to_owned(), folders: Vec::new(), depth: Some(0) }
    }

    fn of(pattern: &str) -> Self {
        let Some(first_wildcard) = pattern.find(WILDCARDS) else { return Self::exactly(pattern) };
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
