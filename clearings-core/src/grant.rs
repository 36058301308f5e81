//! Grants: what a person allows in one project, beyond reading its ordinary files.

use std::collections::{BTreeMap, BTreeSet};

use globset::{Glob, GlobBuilder};
use serde::{Deserialize, Serialize};

use crate::{Capability, Endpoint, Error};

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

impl HttpGrant {
    fn check(&self) -> Result<(), Error> {
        let endpoint = Endpoint::parse(&self.url)?;
        let mut fixed = endpoint.url().query_pairs().map(|(key, _)| key);
        if let Some(key) = fixed.find(|key| self.query.contains(&**key)) {
            let message = format!("The URL fixes the query key `{key}`, so no routine may set it.");
            return Err(Error::bad_request(message));
        }
        let is_variable = |name: &str| {
            name.starts_with(|first: char| !first.is_ascii_digit())
                && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        };
        if !self.token_env.as_deref().is_none_or(is_variable) {
            return Err(Error::with_hint(
                "The token's variable has no valid name.",
                "Give the name of an environment variable, such as `CI_TOKEN`, and not the token.",
            ));
        }
        Ok(())
    }
}

/// Names one grant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grant {
    /// A folder, by its real path.
    Dir(String),
    /// A glob of secrets.
    Secret(String),
    /// An endpoint.
    Http {
        /// What contracts call it, after `http:`.
        name: String,
        /// What it stands for, in place of what it did before. Revoking needs only the name.
        target: Option<HttpGrant>,
    },
}

impl Grants {
    /// Compiles a path pattern as grants and `glob` read it: `*` stays within one folder.
    pub fn pattern(pattern: &str) -> Result<Glob, globset::Error> {
        GlobBuilder::new(pattern).literal_separator(true).empty_alternates(true).build()
    }

    pub(crate) fn add(&mut self, grant: &Grant) -> Result<(), Error> {
        match grant {
            Grant::Dir(dir) => self.dirs.insert(dir.clone()),
            Grant::Secret(glob) => {
                Self::pattern(glob).map_err(|error| Error::bad_request(error.to_string()))?;
                self.secrets.insert(glob.clone())
            }
            Grant::Http { name, target } => {
                Capability::try_from(format!("http:{name}")).map_err(Error::bad_request)?;
                let target = target.as_ref().ok_or_else(|| Error::bad_request("Give a URL."))?;
                target.check()?;
                self.http.insert(name.clone(), target.clone()).is_none()
            }
        };
        Ok(())
    }

    pub(crate) fn remove(&mut self, grant: &Grant) -> Result<(), Error> {
        let (removed, name) = match grant {
            Grant::Dir(dir) => (self.dirs.remove(dir), dir),
            Grant::Secret(glob) => (self.secrets.remove(glob), glob),
            Grant::Http { name, .. } => (self.http.remove(name).is_some(), name),
        };
        if removed {
            return Ok(());
        }
        let message = format!("This project has no grant of `{name}`.");
        Err(Error::with_hint(message, "`clearings grant` lists its grants."))
    }
}
