//! Claude Code's and Codex's transcripts, read where they lie. Nothing of theirs is changed.

mod claude;
mod codex;
mod codex_items;
mod files;
mod json;
mod kept;
mod reading;
mod tools;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clearings_core::usage::{Client, Detail, Ledgers, Transcripts};
use clearings_core::{Project, parallel};

use self::files::Found;
use self::reading::Reading;
use crate::clients::client_home;
use crate::default_home;

/// This user's [`Transcripts`], in the clients' own folders, which are looked for at each use.
#[derive(Clone, Copy, Debug)]
pub struct UserTranscripts;

impl Transcripts for UserTranscripts {
    fn read(&self, project: &Project, detail: Detail) -> Ledgers {
        let roots = [
            (Client::Claude, "projects"),
            (Client::Codex, "sessions"),
            (Client::Codex, "archived_sessions"),
        ];
        let roots = roots.map(|(client, name)| Some((client, client_home(client)?.join(name))));
        let kept = default_home().ok().map(|home| home.join("transcripts.cache"));
        TranscriptFiles { roots: roots.into_iter().flatten().collect(), kept }.read(project, detail)
    }
}

/// The [`Transcripts`] in some folders.
#[derive(Clone, Debug)]
pub struct TranscriptFiles {
    roots: Vec<(Client, PathBuf)>,
    /// Where readings are kept, so that only what is new is read.
    kept: Option<PathBuf>,
}

impl TranscriptFiles {
    /// The transcripts in or under these paths, read afresh each time.
    pub fn under(client: Client, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { roots: paths.into_iter().map(|path| (client, path)).collect(), kept: None }
    }

    /// The books of every transcript, whichever project it is of, and how much had to be read.
    fn books(&self, found: &[Found]) -> (Vec<Reading>, u64) {
        let earlier = self.kept.as_deref().and_then(kept::load).unwrap_or_default();
        let mut earlier: HashMap<_, _> =
            earlier.into_iter().map(|it| (it.recorder.ledger.path.clone(), it)).collect();
        let mut readings: Vec<_> = (found.iter())
            .map(|Found { path, client, stamp }| {
                let kept = earlier.remove(&*path.to_string_lossy());
                kept.filter(|kept| kept.stamp == *stamp || kept.can_go_on(path, *stamp))
                    .unwrap_or_else(|| Reading::new(path, *client, Detail::Books))
            })
            .collect();
        let behind = found.iter().zip(&mut readings).filter(|(file, it)| it.stamp != file.stamp);
        let behind: Vec<_> = behind.collect();
        let has_changed = !behind.is_empty() || !earlier.is_empty();
        let read_bytes = read_all(behind);
        if let Some(file) = self.kept.as_deref().filter(|_| has_changed) {
            // Readings that cannot be kept only cost the next run the same time.
            let _ = kept::save(file, &readings);
        }
        (readings, read_bytes)
    }
}

impl Transcripts for TranscriptFiles {
    fn read(&self, project: &Project, detail: Detail) -> Ledgers {
        let (found, closed) = files::find(&self.roots);
        let (mut readings, mut read_bytes) = self.books(&found);
        let mut known = HashMap::new();
        let mut place = |readings: &mut [Reading]| {
            for ledger in readings.iter_mut().map(|reading| &mut reading.recorder.ledger) {
                let within = |folder: &String| {
                    let entry = known.entry(folder.clone());
                    *entry.or_insert_with(|| files::is_within(Path::new(folder), project))
                };
                ledger.in_project = ledger.folders.iter().map(within).collect();
            }
        };
        place(&mut readings);
        if detail == Detail::Steps {
            let again = (found.iter().zip(&mut readings))
                .filter(|(_, reading)| reading.recorder.ledger.concerns_project())
                .map(|(file, reading)| {
                    *reading = Reading::new(&file.path, file.client, detail);
                    (file, reading)
                });
            read_bytes += read_all(again.collect());
            place(&mut readings);
        }
        let ledgers = readings.into_iter().map(|reading| reading.recorder.ledger);
        Ledgers { ledgers: ledgers.chain(closed).collect(), read_bytes }
    }
}

/// Brings readings up to date, several at once, and gives the number of bytes read.
fn read_all(mut behind: Vec<(&Found, &mut Reading)>) -> u64 {
    // With the largest first, no thread is left alone with it at the end.
    behind.sort_by_key(|(file, _)| Reverse(file.stamp.bytes));
    let read = |buffer: &mut Vec<u8>, (file, reading): (&Found, &mut Reading)| {
        reading.read(&file.path, file.stamp, buffer)
    };
    parallel::map_with(behind, read).into_iter().sum()
}
