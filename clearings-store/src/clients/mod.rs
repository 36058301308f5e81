//! The coding clients' own files: what they forbid, and the entries that wire Clearings into them.

mod deny;
pub mod setup;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use clearings_core::Error;
use clearings_core::usage::Client;

pub use self::deny::denied_reads;

/// The folder in which a client keeps this user's settings and transcripts.
pub fn client_home(client: Client) -> Option<PathBuf> {
    let usual = match client {
        Client::Claude => ".claude",
        Client::Codex => ".codex",
    };
    moved_home(client).or_else(|| Some(dirs::home_dir()?.join(usual)))
}

/// That folder, if the user has chosen it.
fn moved_home(client: Client) -> Option<PathBuf> {
    let variable = match client {
        Client::Claude => "CLAUDE_CONFIG_DIR",
        Client::Codex => "CODEX_HOME",
    };
    std::env::var_os(variable).filter(|it| !it.is_empty()).map(PathBuf::from)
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
