//! The `Read` rules under `permissions.deny` in Claude Code's settings.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clearings_core::usage::Client;
use clearings_core::{DenyList, DenyRules, Error, Project};
use serde::Deserialize;

use super::{client_home, is_there, unparsable};
use crate::read_text;

const MANAGED_FOLDER: &str = "/etc/claude-code";

/// The files are read for every call, so that a new rule counts at once. Compiling is the slow part.
static LAST: Mutex<Option<(Vec<DenyRules>, DenyList)>> = Mutex::new(None);

#[derive(Deserialize)]
struct Settings {
    permissions: Option<Permissions>,
}

#[derive(Deserialize)]
struct Permissions {
    deny: Option<Vec<String>>,
}

/// What the user's, the project's and the managed settings forbid an agent in `folder` to read.
///
/// A file that cannot be understood is an error, since its rules cannot be known.
pub fn denied_reads(project: &Project, folder: &Path) -> Result<DenyList, Error> {
    // A rule about the checkout that the client started in holds in every worktree of it.
    let main = Path::new(&project.id);
    let mut places = BTreeSet::from([project.root.clone(), main.to_owned(), folder.to_owned()]);
    places.extend(folder.strip_prefix(main).map(|below| project.root.join(below)));

    let mut rules = Vec::new();
    for place in &places {
        for name in [".claude/settings.json", ".claude/settings.local.json"] {
            rules.extend(rules_of(&place.join(name), &places, &places)?);
        }
    }
    let user = client_home(Client::Claude).map(|home| (home, "settings.json"));
    for (home, name) in user.into_iter().chain([(MANAGED_FOLDER.into(), "managed-settings.json")]) {
        rules.extend(rules_of(&home.join(name), &places, &[home].into())?);
    }

    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, list)) = last.as_ref().filter(|(known, _)| *known == rules) {
        return Ok(list.clone());
    }
    let list = DenyList::new(rules.clone())?;
    *last = Some((rules, list.clone()));
    Ok(list)
}

/// One file's rules. Relative ones apply in `places`, and those with one leading `/` in `anchors`.
fn rules_of(
    file: &Path,
    places: &BTreeSet<PathBuf>,
    anchors: &BTreeSet<PathBuf>,
) -> Result<Vec<DenyRules>, Error> {
    if !is_there(file) {
        return Ok(Vec::new());
    }
    let settings: Option<Settings> =
        jsonc_parser::parse_to_serde_value(&read_text(file)?, &Default::default())
            .map_err(|error| unparsable(file, &error))?;
    let deny = settings.and_then(|it| it.permissions?.deny).unwrap_or_default();
    let mut all: Vec<DenyRules> = Vec::new();
    for path in deny.iter().filter_map(|rule| read_path(rule)) {
        let (bases, pattern) = match path.as_bytes() {
            [b'/', b'/', ..] => (vec!["/".into()], &path[1..]),
            [b'~', b'/', ..] => (dirs::home_dir().into_iter().collect(), &path[1..]),
            [b'/', ..] => (anchors.iter().cloned().collect(), path),
            _ => (places.iter().cloned().collect(), path.trim_start_matches("./")),
        };
        // Claude Code takes `name/**` for a folder of that name at any depth.
        let pattern = pattern.strip_suffix("/**").filter(|it| !it.is_empty()).unwrap_or(pattern);
        for base in bases {
            match all.iter_mut().find(|rules| rules.base == base) {
                Some(rules) => rules.patterns.push(pattern.to_owned()),
                None => all.push(DenyRules {
                    origin: file.display().to_string(),
                    base,
                    patterns: vec![pattern.to_owned()],
                }),
            }
        }
    }
    for rules in &mut all {
        // Routines' paths are judged by where they really lead.
        if let Ok(real) = fs::canonicalize(&rules.base) {
            rules.base = real;
        }
    }
    Ok(all)
}

/// The path in `Read(PATH)`. A rule with none denies every read.
fn read_path(rule: &str) -> Option<&str> {
    match rule.trim().strip_prefix("Read")? {
        "" | "()" | "(*)" => Some("//**"),
        rest => rest.strip_circumfix('(', ')'),
    }
}
