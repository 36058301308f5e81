//! Routines as folders: `contract.json`, `routine.ts` and `examples/NAME.json`.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use clearings_core::{Digest, Draft, Error, Language, RoutineFiles};

use crate::sqlite::keepsake;
use crate::text::{read_text, unreadable};

/// Whether `folder` holds one routine.
pub fn is_routine(folder: &Path) -> bool {
    folder.join(Draft::CONTRACT_FILE).exists()
}

/// The routine folders directly inside `folder`, in order. There are none if it does not exist.
pub fn routines_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let inside = entries(folder)?.into_iter().map(|name| folder.join(name));
    Ok(inside.filter(|path| is_routine(path)).collect())
}

/// Reads one routine folder.
pub fn read(folder: &Path) -> Result<Draft, Error> {
    let mut files = RoutineFiles::new();
    for name in own_files(folder)? {
        let text = read_text(&folder.join(&name))?;
        files.insert(name, text);
    }
    Draft::from_files(&files).map_err(|error| match error {
        Error::BadRequest { message, hint } => {
            Error::BadRequest { message: format!("In {}: {message}", folder.display()), hint }
        }
        other => other,
    })
}

/// Whether `folder` holds just this routine, however its files are laid out.
pub fn holds(folder: &Path, draft: &Draft) -> bool {
    read(folder).is_ok_and(|found| Digest::of(&found) == Digest::of(draft))
}

/// Whether writing a routine to `folder` would replace any file.
pub fn is_occupied(folder: &Path) -> Result<bool, Error> {
    Ok(!own_files(folder)?.is_empty())
}

/// Makes `folder` hold just this routine. Files that are no part of a routine are left alone.
pub fn write(folder: &Path, draft: &Draft) -> Result<(), Error> {
    let (files, earlier) = (draft.to_files(), own_files(folder)?);
    let write_all = || -> io::Result<()> {
        fs::create_dir_all(folder.join("examples"))?;
        // Removing first also keeps a write from following a link out of the folder.
        earlier.iter().try_for_each(|name| fs::remove_file(folder.join(name)))?;
        files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
    };
    write_all()
        .map_err(|error| Error::bad_request(format!("Cannot write {}: {error}.", folder.display())))
}

/// Copies a folder's routine files to the backups in `home`, since they may hold unsaved edits.
pub fn keep_copy(folder: &Path, home: &Path) -> Result<PathBuf, Error> {
    let copy =
        keepsake(home, &folder.file_name().unwrap_or_default().to_string_lossy(), "routine")?;
    let names = own_files(folder)?;
    let copy_all = || -> io::Result<()> {
        fs::create_dir_all(copy.join("examples"))?;
        names.iter().try_for_each(|name| fs::copy(folder.join(name), copy.join(name)).map(drop))
    };
    copy_all().map(|()| copy.clone()).map_err(|error| unreadable(folder, &error))
}

/// The files in `folder` that are part of a routine.
fn own_files(folder: &Path) -> Result<Vec<String>, Error> {
    let mut names = entries(folder)?;
    names.retain(|name| {
        name == Draft::CONTRACT_FILE || Language::ALL.iter().any(|it| it.file_name() == name)
    });
    let examples = entries(&folder.join("examples"))?.into_iter();
    // Editors and macOS leave hidden companions, such as `._a.json`.
    let examples = examples.filter(|name| name.ends_with(".json") && !name.starts_with('.'));
    names.extend(examples.map(|name| format!("examples/{name}")));
    Ok(names)
}

fn entries(folder: &Path) -> Result<Vec<String>, Error> {
    let listed = fs::read_dir(folder).and_then(|entries| {
        entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    });
    let mut names: Vec<String> = match listed {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        other => other.map_err(|error| unreadable(folder, &error))?,
    };
    names.sort();
    Ok(names)
}
