//! What a machine offers to a project's routines, with nothing secret in it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::{Capability, Digest, Error, Grants, Library, Origin, Project, Redactor, RoutineId};

/// How many of a routine's latest runs show which grants it relies on.
const RECENT_RUNS: u32 = 50;
/// How many versions are read from the store, and held, at a time.
const VERSIONS_AT_ONCE: usize = 100;
/// The `isolation` of a machine on which a worker cannot confine itself.
pub(super) const NO_ISOLATION: &str = "unavailable";

/// A snapshot of one machine. Clank's snapshots have a part of these fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Machine {
    /// What findings call it.
    #[serde(skip)]
    pub(super) name: String,
    pub(super) runtime: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) node_major: Option<u32>,
    pub(super) database: String,
    pub(super) migrations: Vec<String>,
    pub(super) isolation: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) region: Option<String>,
    pub(super) environment_names: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) services: Vec<String>,
    #[serde(default)]
    pub(super) grants: Vec<String>,
    #[serde(default)]
    pub(super) connections: Vec<String>,
    #[serde(default)]
    pub(super) routines: BTreeMap<String, Installed>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Installed {
    pub(super) digest: Digest,
    pub(super) paused: bool,
    pub(super) capabilities: BTreeSet<Capability>,
    /// The grants of folders and secrets under which its recent runs read.
    pub(super) relies_on: BTreeSet<String>,
}

/// What a snapshot needs that the library does not know.
#[derive(Clone, Debug)]
pub struct Installation {
    /// The store's migrations, in order.
    pub migrations: Vec<String>,
    /// Where the machine is, if a person has said.
    pub region: Option<String>,
    /// The names of the environment variables that are set.
    pub variables: BTreeSet<String>,
}

impl Machine {
    /// Reads a snapshot, and drops any secret value that was written into it.
    pub fn from_json(name: &str, text: &str) -> Result<Self, Error> {
        let mut machine: Self = serde_json::from_str(text).map_err(|error| {
            // The parser quotes a string that is out of place, which may be a secret.
            let cause = error.to_string();
            let cause = match cause.split_once('"').zip(cause.rsplit_once('"')) {
                Some(((before, _), (_, after))) => format!("{before}\"…\"{after}"),
                None => cause,
            };
            Error::bad_request(format!("{name}: {cause}"))
        })?;
        if machine.runtime.is_none() && machine.node_major.is_none() {
            return Err(Error::bad_request(format!(
                "{name}: missing field `runtime` or `nodeMajor`"
            )));
        }
        machine.name = name.to_owned();
        for variable in &mut machine.environment_names {
            variable.truncate(variable.find(['=', ':']).unwrap_or(variable.len()));
        }
        let Self { services, grants, connections, database, .. } = &mut machine;
        for entry in services.iter_mut().chain(grants).chain(connections).chain([database]) {
            *entry = discreet(entry);
        }
        Ok(machine)
    }
}

/// An entry without the secrets that a URL or a `key=value` pair may hold.
fn discreet(entry: &str) -> String {
    let word = |word: &str| match Url::parse(word) {
        Ok(url) if url.has_host() => {
            let place = &url[url::Position::BeforeHost..url::Position::AfterPort];
            format!("{}://{place}", url.scheme())
        }
        _ => word.split_once('=').map_or(word, |(name, _)| name).to_owned(),
    };
    Redactor::default().text(&entry.split(' ').map(word).collect::<Vec<_>>().join(" ")).into_owned()
}

impl Library {
    /// A snapshot of this machine, for one project.
    pub fn capture_machine(
        &self,
        project: &Project,
        installation: Installation,
    ) -> Result<Machine, Error> {
        let Installation { migrations, region, variables } = installation;
        let grants = self.store.grants(&project.id)?;
        let connection = self.authoring_settings()?.connection;
        let tokens = grants.http.values().filter_map(|grant| grant.token_env.clone());
        let needed: BTreeSet<_> =
            tokens.chain(connection.as_ref().and_then(|it| it.key_env.clone())).collect();
        let isolation = match self.executor.isolation() {
            Ok(isolation) if isolation.landlock => "seccomp and Landlock",
            Ok(_) => "seccomp",
            Err(_) => NO_ISOLATION,
        };
        let (mut routines, of_paths) = (BTreeMap::new(), path_grants(&grants));
        let mut stored = self.visible(project)?;
        stored.retain(|found| found.origin != Origin::Builtin);
        for batch in stored.chunks(VERSIONS_AT_ONCE) {
            for (found, version) in batch.iter().zip(self.stored_versions(batch)?) {
                let installed = Installed {
                    digest: version.digest,
                    paused: found.is_paused(),
                    capabilities: version.terms.capabilities,
                    relies_on: self.grants_relied_on(project, &found.routine.id, &of_paths)?,
                };
                routines.insert(found.name().to_string(), installed);
            }
        }
        let http = grants.http.iter().map(|(name, grant)| {
            // The path may be a secret itself, so only a digest tells two paths apart.
            let path = Url::parse(&grant.url).map(|url| url.path().to_owned()).unwrap_or_default();
            let digest = Digest::of(&(path, &grant.query));
            format!("http {name} {} ({})", grant.url, &digest.as_str()[digest.as_str().len() - 8..])
        });
        Ok(Machine {
            name: "this machine".to_owned(),
            runtime: Some(env!("CARGO_PKG_VERSION").to_owned()),
            node_major: None,
            database: "sqlite".to_owned(),
            migrations,
            isolation: isolation.to_owned(),
            region,
            environment_names: needed.intersection(&variables).cloned().collect(),
            services: Vec::new(),
            grants: of_paths
                .into_iter()
                .map(|(entry, _)| entry)
                .chain(http.map(|grant| discreet(&grant)))
                .collect(),
            connections: connection.iter().map(|it| discreet(&it.label())).collect(),
            routines,
        })
    }

    fn grants_relied_on(
        &self,
        project: &Project,
        routine: &RoutineId,
        grants: &[PathGrant<'_>],
    ) -> Result<BTreeSet<String>, Error> {
        if grants.is_empty() {
            return Ok(BTreeSet::new());
        }
        let runs = self.store.runs(&project.id, Some(routine), RECENT_RUNS)?;
        let paths: Vec<_> =
            runs.iter().flat_map(|run| &run.detail.receipt.paths).map(Path::new).collect();
        let relied = grants.iter().filter(|(_, covers)| paths.iter().any(|path| covers(path)));
        Ok(relied.map(|(entry, _)| entry.clone()).collect())
    }
}

/// A grant of a folder or of secrets: its entry in a snapshot, and whether it covers a path.
type PathGrant<'a> = (String, Box<dyn Fn(&Path) -> bool + 'a>);

fn path_grants(grants: &Grants) -> Vec<PathGrant<'_>> {
    let dirs = grants.dirs.iter().map(|dir| -> PathGrant<'_> {
        (discreet(&format!("dir {dir}")), Box::new(move |path| path.starts_with(dir)))
    });
    let secrets = grants.secrets.iter().map(|glob| -> PathGrant<'_> {
        let matcher = Grants::pattern(glob).map(|glob| glob.compile_matcher());
        let covers = move |path: &Path| matcher.as_ref().is_ok_and(|it| it.is_match(path));
        (discreet(&format!("secret {glob}")), Box::new(covers))
    });
    dirs.chain(secrets).collect()
}
