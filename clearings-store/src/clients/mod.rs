//! The coding clients' own files: what they forbid, and the entries that wire Clearings into them.

mod deny;

pub use self::deny::denied_reads;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clearings_core::Error;

/// The folder in which Claude Code keeps this user's settings.
fn claude_home() -> Option<PathBuf> {
    let chosen = std::env::var_os("CLAUDE_CONFIG_DIR").filter(|it| !it.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".claude")))
}

/// Whether anything is at `path`. If that cannot be told, reading it will say why.
fn is_there(path: &Path) -> bool {
    !std::fs::metadata(path)
        .is_err_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory))
}

fn unparsable(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    let message =
        format!("Cannot understand {}: {}.", path.display(), cause.to_string().trim_end());
    Error::with_hint(message, "Mend the file, then try again.")
}
