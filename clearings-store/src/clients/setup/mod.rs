//! Adding Clearings' entries to a client's files, and taking them out again.
//!
//! Every file is read and every edit worked out before the first is written, so a file that cannot
//! be parsed leaves all of them as they were.

mod codex;
mod files;
mod json;
mod record;
mod skills;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clearings_core::Error;
use clearings_core::usage::Client;

pub use self::files::Edit;
use self::files::TextFile;
use self::json::JsonFile;
use self::record::Record;
use super::{client_home, moved_home};

/// What both clients call the server.
const SERVER: &str = "clearings";

/// What a client's entries should say.
#[derive(Clone, Debug)]
pub struct Wiring {
    /// The absolute path of `clearings`.
    pub program: String,
    /// The variables that Codex must pass on to the server, as it passes almost none by itself.
    pub variables: BTreeSet<String>,
}

/// How a client stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// The program that its server entry starts, if it has one.
    pub program: Option<String>,
    /// Whether it has both hooks.
    pub has_hooks: bool,
    /// Whether the plugin is enabled, which brings a server and hooks of its own.
    pub has_plugin: bool,
    /// A file with comments or trailing commas, which the client will ignore as a whole.
    pub ignored_file: Option<PathBuf>,
}

/// Edits that have been worked out and not yet made.
#[derive(Debug)]
pub struct Setup {
    record: Record,
}

/// Where one client keeps each thing.
struct Places {
    server: PathBuf,
    hooks: PathBuf,
    skills: PathBuf,
}

impl Places {
    fn of(client: Client) -> Result<Self, Error> {
        let homes = client_home(client).zip(dirs::home_dir());
        let (home, user) = homes.ok_or_else(|| Error::bad_request("There is no home folder."))?;
        Ok(match client {
            Client::Claude => Self {
                server: moved_home(client).unwrap_or(user).join(".claude.json"),
                hooks: home.join("settings.json"),
                skills: home.join("skills"),
            },
            Client::Codex => Self {
                server: home.join("config.toml"),
                hooks: home.join("hooks.json"),
                skills: user.join(".agents/skills"),
            },
        })
    }
}

/// Whether this user has run the client.
pub fn has_files(client: Client) -> bool {
    client_home(client).is_some_and(|home| home.exists())
        || Places::of(client).is_ok_and(|places| places.server.exists())
}

/// Reads how a client stands.
pub fn standing(client: Client) -> Result<Standing, Error> {
    let places = Places::of(client)?;
    let hooks = JsonFile::read(&places.hooks)?;
    let (program, has_plugin) = match client {
        Client::Claude => {
            (JsonFile::read(&places.server)?.server_program(), hooks.enables_plugin())
        }
        Client::Codex => {
            let config = codex::Config::read(&places.server)?;
            (config.server_program(), config.enables_plugin())
        }
    };
    let has_hooks = hooks.has_hooks(program.as_deref());
    let ignored_file = (!hooks.is_plain_json()).then_some(places.hooks);
    Ok(Standing { program, has_hooks, has_plugin, ignored_file })
}

impl Setup {
    /// Starts with what earlier set-ups noted in `home`, the library's folder.
    pub fn new(home: &Path) -> Result<Self, Error> {
        Ok(Self { record: Record::read(home)? })
    }

    /// The edits that give a client this wiring or, with none, take Clearings' entries out.
    pub fn plan(&mut self, client: Client, wiring: Option<&Wiring>) -> Result<Vec<Edit>, Error> {
        let (places, record) = (Places::of(client)?, &mut self.record);
        let program = wiring.map(|wiring| wiring.program.as_str());
        let earlier = standing(client)?.program;
        let server = match client {
            Client::Claude => JsonFile::read(&places.server)?.with_server(program, record)?,
            Client::Codex => codex::Config::read(&places.server)?.with_server(wiring, record)?,
        };
        let hooks =
            JsonFile::read(&places.hooks)?.with_hooks(program, earlier.as_deref(), record)?;
        let skills = skills::plan(&places.skills, wiring.is_some(), record)?;
        Ok([server, hooks].into_iter().flatten().chain(skills).collect())
    }

    /// The edit that has Codex pass on these variables, if it is set up and does not yet.
    pub fn plan_variables(&mut self, variables: BTreeSet<String>) -> Result<Option<Edit>, Error> {
        let config = codex::Config::read(&Places::of(Client::Codex)?.server)?;
        let Some(program) = config.server_program() else { return Ok(None) };
        config.with_server(Some(&Wiring { program, variables }), &mut self.record)
    }

    /// Makes the edits, each file whole or not at all.
    pub fn apply<'a>(mut self, edits: impl IntoIterator<Item = &'a Edit>) -> Result<(), Error> {
        let applied = edits.into_iter().try_for_each(|edit| edit.apply(&mut self.record));
        // What was made before a failure must still be removable.
        applied.and(self.record.write())
    }
}

/// The refusal to touch a server of our name that runs something else.
fn name_taken(file: &TextFile) -> Error {
    Error::with_hint(
        format!(
            "{} already has a server `{SERVER}` that is not `clearings mcp`.",
            file.path.display()
        ),
        "Rename or remove that entry, then try again.",
    )
}

/// Whether a server's arguments are those of `clearings` itself, and not of a wrapper such as `ssh`.
fn are_ours<'a>(arguments: impl Iterator<Item = &'a str>) -> bool {
    let arguments: Vec<_> = arguments.collect();
    arguments.contains(&"mcp") && (arguments[0] == "mcp" || arguments[0].starts_with("--project"))
}

fn is_plugin(key: &str) -> bool {
    key.starts_with("clearings@")
}
