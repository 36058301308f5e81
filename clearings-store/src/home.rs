//! Where the state lives.

use std::path::PathBuf;

use clearings_core::Error;

/// `CLEARINGS_HOME`, or else `clearings` in the platform's data folder.
pub fn default_home() -> Result<PathBuf, Error> {
    let chosen = std::env::var_os("CLEARINGS_HOME").filter(|home| !home.is_empty());
    let home = chosen.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("clearings")));
    home.and_then(|home| std::path::absolute(home).ok()).ok_or_else(|| {
        Error::with_hint("There is no folder to keep the library in.", "Set CLEARINGS_HOME.")
    })
}
