//! The skills, which are the plugin's own files.

use std::path::Path;

use clearings_core::{Digest, Error};

use super::files::{Edit, TextFile};
use super::record::Record;

macro_rules! skill {
    ($name:literal) => {
        ($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/skills/", $name, "/SKILL.md")))
    };
}

/// Codex shows a model only a skill's name, so each name says when to use it.
const SKILLS: [(&str, &str); 3] = [
    skill!("clearings-reuse-saved-routine"),
    skill!("clearings-save-repeated-work"),
    skill!("clearings-manage-routines"),
];

/// A skill that its user has edited is theirs, and is neither replaced nor removed.
pub(super) fn plan(folder: &Path, wanted: bool, record: &mut Record) -> Result<Vec<Edit>, Error> {
    let mut edits = Vec::new();
    for (name, text) in SKILLS {
        let file = TextFile::read(&folder.join(name).join("SKILL.md"))?;
        let key = file.path.display().to_string();
        let is_as_written = record.skills.get(&key) == Some(&Digest::of(&file.text()));
        if file.exists() && file.text() != text && !is_as_written {
            continue;
        }
        match wanted {
            true => record.skills.insert(key, Digest::of(&text)),
            false => record.skills.remove(&key),
        };
        edits.extend(file.becomes(wanted.then(|| text.to_owned()), "skill"));
    }
    Ok(edits)
}
