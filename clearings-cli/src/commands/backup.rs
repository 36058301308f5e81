//! `backup`, `restore` and `relink`.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::Args;
use serde_json::json;
use tempfile::NamedTempFile;

use crate::context::Context;
use crate::files;
use crate::report::Status;

#[derive(Debug, Args)]
pub(crate) struct Archive {
    /// The backup
    file: PathBuf,
}

#[derive(Debug, Args)]
pub(crate) struct Relink {
    /// The folder where the project used to be
    former: PathBuf,
}

impl Archive {
    /// An earlier backup at the same path is replaced only by a whole one.
    pub(crate) fn write(self, context: &Context) -> Result<Status> {
        let name = self.file.display();
        let failing = || format!("Cannot write {name}");
        files::require_replaceable(&self.file, "backup", br#"{"clearings_backup":"#)?;
        let folder = self.file.parent().unwrap_or(Path::new("."));
        let mut new = NamedTempFile::new_in(folder).with_context(failing)?;
        context.library()?.backup(&mut new)?;
        new.as_file().sync_all().with_context(failing)?;
        new.persist(&self.file).map_err(|failed| failed.error).with_context(failing)?;
        context.answer(&json!({"ok": true, "file": name.to_string()}), |screen| {
            screen.line(format_args!("Wrote the whole library to {name}."));
        });
        Ok(Status::Passed)
    }

    pub(crate) fn restore(self, context: &Context) -> Result<Status> {
        let name = self.file.display();
        let file = File::open(&self.file).with_context(|| format!("Cannot read {name}"))?;
        let earlier = context.library()?.restore(&mut BufReader::new(file))?;
        context.answer(&json!({"ok": true, "earlier_library": earlier}), |screen| {
            screen.line(format_args!("Restored the library from {name}."));
            if let Some(earlier) = &earlier {
                screen.line(format_args!("What it held before is in {earlier}."));
            }
        });
        Ok(Status::Passed)
    }
}

impl Relink {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        // The folder itself is gone, but one above it can still resolve `..` and links.
        let given: PathBuf = std::path::absolute(&self.former)?.components().collect();
        let real =
            |above: &Path| Some(above.canonicalize().ok()?.join(given.strip_prefix(above).ok()?));
        let former = given.ancestors().skip(1).find_map(real).unwrap_or_else(|| given.clone());
        let former = former.to_string_lossy();
        library.relink(&project, &former)?;
        context.answer(&json!({"ok": true, "from": former, "to": project.id}), |screen| {
            screen.line(format_args!("What was kept for {former} now belongs to {}.", project.id));
        });
        Ok(Status::Passed)
    }
}
