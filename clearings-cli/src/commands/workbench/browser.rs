//! Opening a link in the user's browser.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io};

/// Goes by way of a page in a private folder, because other users can read a command's arguments.
pub(super) fn open(redirect: &Path, url: &str) -> io::Result<()> {
    fs::write(redirect, format!(r#"<meta http-equiv="refresh" content="0; url={url}">"#))?;
    let has_screen = ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|it| std::env::var_os(it).is_some());
    let opener = std::env::var_os("BROWSER").or_else(|| has_screen.then(|| "xdg-open".into()));
    let mut command = Command::new(opener.ok_or(io::ErrorKind::NotFound)?);
    command.arg(redirect).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.process_group(0).spawn().map(drop)
}
