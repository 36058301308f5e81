//! Grants: what a person allows in one project, beyond reading its ordinary files.

use std::collections::{BTreeMap, BTreeSet};

use globset::{Glob, GlobBuilder};
use serde::{Deserialize, Serialize};

use crate::Error;

/// One project's grants.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Grants {
    /// The real paths of other folders that may be read.
    pub dirs: BTreeSet<String>,
    /// Globs of secrets that may be read, relative to the project or absolute.
    pub secrets: BTreeSet<String>,
    /// Endpoints that may be read, by name.
    pub http: BTreeMap<String, HttpGrant>,
}

/// One fixed endpoint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HttpGrant {
    /// The URL that is fetched.
    pub url: String,
    /// The query keys that a routine may set.
    #[serde(default)]
    pub query: BTreeSet<String>,
    /// The environment variable whose value the host sends as a bearer token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token_env: Option<String>,
}

/// Names one grant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grant {
    /// A folder, by its real path.
    Dir(String),
    /// A glob of secrets.
    Secret(String),
}

impl Grants {
    /// Compiles a path pattern as grants and `glob` read it: `*` stays within one folder.
    pub fn pattern(pattern: &str) -> Result<Glob, globset::Error> {
        GlobBuilder::new(pattern).literal_separator(true).build()
    }

    pub(crate) fn add(&mut self, grant: &Grant) -> Result<(), Error> {
        match grant {
            Grant::Dir(dir) => self.dirs.insert(dir.clone()),
            Grant::Secret(glob) => {
                Self::pattern(glob).map_err(|error| Error::bad_request(error.to_string()))?;
                self.secrets.insert(glob.clone())
            }
        };
        Ok(())
    }

    pub(crate) fn remove(&mut self, grant: &Grant) -> Result<(), Error> {
        let (removed, name) = match grant {
            Grant::Dir(dir) => (self.dirs.remove(dir), dir),
            Grant::Secret(glob) => (self.secrets.remove(glob), glob),
        };
        if removed {
            return Ok(());
        }
        let message = format!("This project has no grant of `{name}`.");
        Err(Error::with_hint(message, "`clearings grant` lists its grants."))
    }
}
