//! What Clearings keeps on disk: the SQLite library, routine folders and the project's place.
//!
//! This crate owns SQL, rows and migrations. It decides nothing about routines and runs no code.

pub mod clients;
mod experiment;
pub mod folder;
mod home;
mod project;
mod scratch;
mod sqlite;
mod text;
mod transcripts;

pub use clients::client_home;
pub use experiment::{JournalFile, read_workloads};
pub use home::{create_private_folder, default_home};
pub use project::{find_project, open_project};
pub use scratch::SqliteScratches;
pub use sqlite::{Retention, SqliteStore};
pub use text::{read_text, read_text_from};
pub use transcripts::{TranscriptFiles, UserTranscripts};
