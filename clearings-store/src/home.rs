//! Where the state lives.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use clearings_core::Error;

/// `CLEARINGS_HOME`, or else `clearings` in the platform's data folder.
pub fn default_home() -> Result<PathBuf, Error> {
    let chosen = std::env::var_os("CLEARINGS_HOME").filter(|home| !home.is_empty());
    let home = chosen.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("clearings")));
    home.and_then(|home| std::path::absolute(home).ok()).ok_or_else(|| {
        Error::with_hint("There is no folder to keep the library in.", "Set CLEARINGS_HOME.")
    })
}

/// Makes a folder, and any above it, that only its owner can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}
