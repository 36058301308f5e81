//! What a server shows, and what all its requests share.

use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use clearings_core::check::{Browser, Installation, Scratches};
use clearings_core::{Cancel, Clock, DenyList, Digest, Error, Library, Project};

use crate::lifetime::Lifetime;
use crate::theme::ThemeFile;
use crate::{Lifespan, Link};

/// What a [`Server`](crate::Server) serves.
#[derive(Clone, Debug)]
pub struct Workbench {
    /// The user's library.
    pub library: Arc<Library>,
    /// The one project whose view of it is shown.
    pub project: Project,
    /// Where the user's theme is kept.
    pub theme: ThemeFile,
    /// When the server stops by itself.
    pub lifespan: Lifespan,
    /// The rest of the machine.
    pub surroundings: Arc<dyn Surroundings>,
}

/// What the playground and the checks need beyond the library.
pub trait Surroundings: Debug + Send + Sync {
    /// What coding clients now forbid an agent in `project` to read.
    fn denied_to_agents(&self, project: &Project) -> Result<DenyList, Error>;

    /// This machine's side of a parity check.
    fn installation(&self) -> Installation;

    /// Where a migration is rehearsed.
    fn scratches(&self) -> Box<dyn Scratches>;

    /// What a journey runs in, and is timed by.
    fn browser(&self) -> (Box<dyn Browser>, Box<dyn Clock>);
}

impl Workbench {
    /// Identifies all that decides what a link's holder can read and spend.
    fn settings(&self) -> Result<Digest, Error> {
        Ok(Digest::of(&(self.library.grants(&self.project)?, self.library.authoring_settings()?)))
    }
}

#[derive(Debug)]
pub(crate) struct State {
    pub(crate) workbench: Workbench,
    pub(crate) link: Link,
    pub(crate) lifetime: Arc<Lifetime>,
    /// Long work in progress, by the id that its page gave it.
    pub(crate) jobs: Mutex<HashMap<String, Cancel>>,
    /// The settings that the link was made under.
    settings: Digest,
}

impl State {
    pub(crate) fn new(workbench: Workbench, link: Link) -> Result<Self, Error> {
        Ok(Self {
            settings: workbench.settings()?,
            lifetime: Arc::new(Lifetime::new(workbench.lifespan)),
            jobs: Mutex::default(),
            workbench,
            link,
        })
    }

    /// Whether the link is dead. Once it is, it stays so. Blocks on the store.
    pub(crate) fn has_expired(&self) -> bool {
        let gone = !self.workbench.project.root.exists();
        // A store that cannot be read has changed nothing, and each request will say what is wrong.
        if gone || self.workbench.settings().is_ok_and(|now| now != self.settings) {
            self.lifetime.end();
        }
        self.lifetime.is_over()
    }
}
