//! How a launcher finds a project's server, and decides whether that one will do.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use clearings_core::json::to_text;
use clearings_core::{Digest, Library, Project};
use clearings_web::{Lifespan, Link};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ureq::Agent;

/// How long a live server may take to answer its launcher.
const PATIENCE: Duration = Duration::from_secs(5);
/// How often, and how far apart, a stopping server's port is tried.
const PORT_TRIES: (u32, Duration) = (60, Duration::from_millis(50));

/// What sets one server apart from another of the same project.
pub(super) struct Traits {
    /// Identifies the program's file.
    build: String,
    /// Whether its environment has all that the authoring connection needs.
    can_author: bool,
    /// The variables that the connection and the grants name, as far as they are set.
    keys: BTreeMap<String, String>,
}

impl Traits {
    /// Those of a server that this process would start.
    pub(super) fn here(library: &Library, project: &Project) -> Result<Self> {
        let file = fs::metadata(super::installed_program()?)?;
        let authoring = library.authoring_status()?;
        let endpoints = library.grants(project)?.http.into_values().map(|grant| grant.token_env);
        let names = endpoints.chain(authoring.connection.map(|it| it.key_env)).flatten();
        let keys = names.filter_map(|name| {
            let value = std::env::var(&name).ok().filter(|value| !value.is_empty())?;
            Some((name, value))
        });
        Ok(Self {
            build: format!("{} {} {}.{}", file.ino(), file.len(), file.mtime(), file.mtime_nsec()),
            can_author: authoring.ready,
            keys: keys.collect(),
        })
    }

    /// Tells whether two processes have the same keys, without holding any.
    fn key_digests(&self, link: &Link) -> Vec<Digest> {
        self.keys.iter().map(|key| Digest::of(&(&link.token, key))).collect()
    }
}

/// What a server writes down about itself. It holds the file locked for as long as it lives.
#[derive(Serialize, Deserialize)]
struct Record {
    link: Link,
    build: String,
    can_author: bool,
    keys: Vec<Digest>,
}

/// The files of one project folder's workbench, in a folder that only the user can open.
pub(super) struct Place {
    folder: PathBuf,
    name: Digest,
}

impl Place {
    pub(super) fn of(home: &Path, project: &Project) -> Result<Self> {
        let folder = home.join("workbench");
        let made = clearings_store::create_private_folder(&folder);
        made.with_context(|| format!("Cannot create {}", folder.display()))?;
        Ok(Self { folder, name: Digest::of(&project.root.to_string_lossy()) })
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", self.name))
    }

    /// Where the page that leads a browser to the link is kept.
    pub(super) fn redirect(&self) -> PathBuf {
        self.file("html")
    }

    /// Waits for other launchers, and keeps them waiting until the file is dropped.
    pub(super) fn take_turn(&self) -> Result<File> {
        let path = self.file("lock");
        let locked = File::create(&path).and_then(|file| file.lock().map(|()| file));
        locked.with_context(|| format!("Cannot lock {}", path.display()))
    }

    /// Makes this process the project's server, until the file is dropped.
    pub(super) fn record(&self, link: &Link, traits: &Traits) -> Result<File> {
        let (build, can_author) = (traits.build.clone(), traits.can_author);
        let record =
            Record { link: link.clone(), build, can_author, keys: traits.key_digests(link) };
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.as_file().lock()?;
        file.write_all(to_text(&record).as_bytes())?;
        Ok(file.persist(self.file("json"))?)
    }

    /// The last server's record, and whether it lives. A dead one's port may be anybody's by now.
    fn read(&self) -> Option<(Record, bool)> {
        let file = File::open(self.file("json")).ok()?;
        let alive = matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        Some((serde_json::from_reader(file).ok()?, alive))
    }

    fn live(&self) -> Option<Record> {
        self.read().and_then(|(record, alive)| alive.then_some(record))
    }

    pub(super) fn last_port(&self) -> Option<u16> {
        self.read().map(|(record, _)| record.link.port)
    }

    /// The live server's link, if it can do all that a new one could. Asking counts as using it.
    pub(super) fn reusable(&self, wanted: &Traits, port: Option<u16>) -> Option<Link> {
        let Record { link, build, can_author, keys } = self.live()?;
        let will_do = build == wanted.build
            && can_author >= wanted.can_author
            && wanted.key_digests(&link).iter().all(|key| keys.contains(key))
            && port.is_none_or(|port| port == link.port);
        let request = agent().get(format!("{}/api/session", link.origin()));
        let request = request.header("authorization", format!("Bearer {}", link.token));
        let body = will_do.then(|| request.call())?.ok()?.into_body();
        let session: Value = serde_json::from_reader(body.into_reader()).ok()?;
        (session["remaining_s"].as_u64()? > Lifespan::default().idle.as_secs()).then_some(link)
    }

    /// Ends the live server's link, and waits a little for its port. Its requests still finish.
    pub(super) fn retire(&self) {
        let Some(Record { link, .. }) = self.live() else { return };
        // One whose link has expired refuses, and is stopping anyway.
        let _ = (agent().post(format!("{}/api/stop", link.origin())))
            .header("authorization", format!("Bearer {}", link.token))
            .header("origin", link.origin())
            .send_empty();
        for _ in 0..PORT_TRIES.0 {
            if TcpListener::bind((Ipv4Addr::LOCALHOST, link.port)).is_ok() {
                return;
            }
            sleep(PORT_TRIES.1);
        }
    }
}

fn agent() -> Agent {
    let config = Agent::config_builder().proxy(None).max_redirects(0);
    config.timeout_global(Some(PATIENCE)).build().new_agent()
}
