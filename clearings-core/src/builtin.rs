//! The starters: routines that are part of the program and run in any project.

use include_dir::{Dir, File, include_dir};

use crate::{Draft, RoutineFiles};

static STARTERS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/starters");

/// The starter of this name.
pub(crate) fn find(name: &str) -> Option<Draft> {
    STARTERS.dirs().find(|folder| folder.path().as_os_str() == name).map(read)
}

/// Every starter.
pub(crate) fn all() -> impl Iterator<Item = Draft> {
    STARTERS.dirs().map(read)
}

/// Every starter without its examples, which take most of the time to read.
pub(crate) fn outlines() -> impl Iterator<Item = Draft> {
    STARTERS.dirs().map(|folder| read_files(folder, folder.files()))
}

fn read(folder: &Dir<'_>) -> Draft {
    read_files(folder, folder.files().chain(folder.dirs().flat_map(Dir::files)))
}

fn read_files<'a>(folder: &Dir<'_>, files: impl Iterator<Item = &'a File<'a>>) -> Draft {
    let files: RoutineFiles = files
        .filter_map(|file| {
            let path = file.path().strip_prefix(folder.path()).ok()?.to_str()?;
            Some((path.to_owned(), file.contents_utf8()?.to_owned()))
        })
        .collect();
    Draft::from_files(&files).expect("a test reads every starter")
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_starter_is_found_by_its_own_name() {
        for starter in super::all() {
            assert_eq!(super::find(starter.name.as_str()), Some(starter));
        }
    }
}
