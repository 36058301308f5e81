//! Reads that the caller's own client forbids. No grant lifts them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::Error;

/// Patterns in the manner of `.gitignore`, matched in any letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DenyRules {
    /// The file that they come from, which a refusal names.
    pub origin: String,
    /// The folder that they apply in.
    pub base: PathBuf,
    /// The patterns.
    pub patterns: Vec<String>,
}

/// What one call may not read. Clones are cheap, and the default denies nothing.
#[derive(Clone, Debug, Default)]
pub struct DenyList(Option<Arc<[(DenyRules, Gitignore)]>>);

impl DenyList {
    /// Compiles rules. One that cannot be understood is refused, since it was meant to protect something.
    pub fn new(all: Vec<DenyRules>) -> Result<Self, Error> {
        let compile = |rules: DenyRules| match matcher(&rules.patterns) {
            Ok(matcher) => Ok((rules, matcher)),
            Err(error) => Err(Error::bad_request(format!(
                "A deny rule in {} cannot be understood: {error}.",
                rules.origin
            ))),
        };
        let compiled: Vec<_> = all.into_iter().map(compile).collect::<Result<_, _>>()?;
        Ok(Self((!compiled.is_empty()).then(|| compiled.into())))
    }

    /// The origin of a rule that denies the file at `path`, which is absolute or relative to `root`.
    pub fn denied_by(&self, root: &Path, path: &Path) -> Option<&str> {
        let all = self.0.as_ref()?;
        let path = root.join(path);
        let denying = all.iter().find(|(rules, matcher)| {
            let Ok(below) = path.strip_prefix(&rules.base) else { return false };
            // As in git, nothing in a denied folder can be let through again.
            (below.ancestors().enumerate())
                .filter(|(_, part)| !part.is_empty())
                .any(|(height, part)| matcher.matched(part, height > 0).is_ignore())
        });
        denying.map(|(rules, _)| rules.origin.as_str())
    }
}

fn matcher(patterns: &[String]) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    builder.case_insensitive(true)?;
    for pattern in patterns {
        // The matcher would read braces as alternatives, which git does not.
        builder.add_line(None, &pattern.replace('{', "[{]").replace('}', "[}]"))?;
    }
    builder.build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_apply_below_their_base_and_to_all_in_a_folder() {
        let patterns =
            ["private", "/top.txt", "!private/open.md", "{a,b}"].map(String::from).into();
        let rules = DenyRules { origin: "settings".into(), base: "/p".into(), patterns };
        let list = DenyList::new(vec![rules]).unwrap();
        let denies = |path| list.denied_by(Path::new("/p"), Path::new(path)).is_some();
        for path in ["x/Private/a/b.md", "top.txt", "/p/top.txt", "private/open.md", "{a,b}"] {
            assert!(denies(path), "{path}");
        }
        for path in ["x/top.txt", "privately.md", "/q/private/a", "a"] {
            assert!(!denies(path), "{path}");
        }
    }
}
