//! `check upgrade`: what a release's changes mean for the stored routines.

mod manifest;

use semver::Version;
use serde::{Deserialize, Serialize};

pub use self::manifest::Manifest;
use super::report::counted;
use super::{Finding, Report, Severity};
use crate::authoring::{Author, Stage};
use crate::library::Found;
use crate::{Draft, Error, Failure, Library, Origin, Project, Save, parallel};

/// How many sources one worker parses. Starting it takes far longer than parsing one.
const SOURCES_A_WORKER: usize = 100;

/// A routine's source, and where that names exports.
type Parsed = (String, Result<Vec<ExportUse>, Failure>);

/// One place where source names an export of the `clearings` module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExportUse {
    /// `file`, or `git.log` for a member. `*` and `git.*` stand for members that cannot be told,
    /// because the whole is passed around.
    pub name: String,
    /// The line, counted from one.
    pub line: usize,
    /// The bytes of the source that a new name replaces.
    pub bytes: std::ops::Range<usize>,
    /// What must follow a new name for the rest of the source to stay as it is: ` as file`.
    pub suffix: String,
}

/// What is known of an upgrade beyond its manifest.
#[derive(Clone, Debug, Default)]
pub struct UpgradeOptions {
    /// The major version of Node in use.
    pub node_major: Option<u32>,
    /// Exports that something other than a routine uses.
    pub exports: Vec<String>,
    /// Whether to stage each routine's renames as a proposal.
    pub apply: bool,
}

impl Library {
    /// Lists what blocks an upgrade, and what it asks for. Nothing becomes active.
    pub fn check_upgrade(
        &self,
        project: &Project,
        manifest: &Manifest,
        options: &UpgradeOptions,
    ) -> Result<Report, Error> {
        let mut findings = versions(manifest, options.node_major);
        let named = options.exports.iter();
        findings.extend(named.filter_map(|export| fate(manifest, export, "The code")));
        let mut routines = self.visible(project)?;
        routines.retain(|found| found.origin != Origin::Builtin);
        let mut proposals = Vec::new();
        // No worker sees the sources of two projects.
        let owners = routines.chunk_by(|a, b| a.routine.owner == b.routine.owner);
        let batches = owners.flat_map(|all| all.chunks(SOURCES_A_WORKER)).collect();
        let parsed = parallel::map(batches, |batch| self.parse(batch));
        let parsed: Vec<_> = parsed.into_iter().collect::<Result<_, _>>()?;
        for (found, (written, uses)) in routines.iter().zip(parsed.into_iter().flatten()) {
            let name = found.name();
            let uses = uses.unwrap_or_else(|failure| {
                let message = format!("Routine `{name}` cannot be parsed: {failure}");
                findings.push(Finding::error("unparsed", message).with("routine", name));
                Vec::new()
            });
            findings.extend(uses.iter().filter_map(|used| {
                let subject = format!("Routine `{name}`, line {},", used.line);
                let finding = fate(manifest, &used.name, &subject)?;
                Some(finding.with("routine", name).with("line", used.line))
            }));
            let source = renamed(&written, &uses, manifest);
            if options.apply && found.origin == Origin::Own && source != written {
                let draft = self.draft_of(found)?;
                proposals.push((Draft { source, ..draft }, found.routine.head.version));
            }
        }
        findings.extend(manifest.config_changes.iter().map(|it| Finding::warning("config", it)));
        findings.extend(manifest.migration_notes.iter().map(|it| Finding::info("migration", it)));
        let blockers = findings.iter().filter(|it| it.severity == Severity::Error).count();
        for (draft, version) in proposals {
            findings.push(self.stage_renames(project, draft, version, manifest)?);
        }
        let Manifest { from, to, .. } = manifest;
        let (blockers, routines) =
            (counted(blockers, "blocker"), counted(routines.len(), "routine"));
        let summary = format!("From {from} to {to}: {blockers}, with {routines} read.");
        Ok(Report::new("upgrade", summary, findings).with("from", from).with("to", to))
    }

    fn parse(&self, routines: &[Found]) -> Result<Vec<Parsed>, Error> {
        let sources: Vec<_> =
            self.stored_versions(routines)?.into_iter().map(|it| it.source).collect();
        let uses = |some: &[String]| {
            self.executor.uses(&some.iter().map(String::as_str).collect::<Vec<_>>())
        };
        let each: Vec<_> = match uses(&sources) {
            Ok(all) => all.into_iter().map(Ok).collect(),
            // Only one at a time tells which is at fault.
            Err(_) => sources.chunks(1).map(|one| Ok(uses(one)?.concat())).collect(),
        };
        Ok(sources.into_iter().zip(each).collect())
    }

    fn stage_renames(
        &self,
        project: &Project,
        draft: Draft,
        version: u32,
        manifest: &Manifest,
    ) -> Result<Finding, Error> {
        let save = Save { draft, drop_examples: Vec::new(), base_version: Some(version) };
        let change = format!("Use the names that exports have in {}.", manifest.to);
        let review = self.stage(project, Stage { save, author: Author::Upgrade, change })?;
        let staged =
            format!("The renames in `{}` are staged as proposal {}", review.name, review.id);
        let finding = match review.ok {
            true => Finding::info("proposal", format!("{staged}.")),
            false => Finding::error("proposal", format!("{staged}, which fails on this release.")),
        };
        let finding = finding.with_hint(format!("See `clearings review {}`.", review.id));
        Ok(finding.with("routine", review.name).with("id", review.id).with("digest", review.digest))
    }
}

fn versions(manifest: &Manifest, node_major: Option<u32>) -> Vec<Finding> {
    let Manifest { from, to, .. } = manifest;
    let running: Version = env!("CARGO_PKG_VERSION").parse().expect("Cargo checks the version");
    let mut findings = Vec::new();
    let highest = if manifest.needs_node() { from } else { from.max(&running) };
    if to < highest {
        findings.push(Finding::error(
            "downgrade",
            format!("Going from {highest} to {to} is a downgrade."),
        ));
    }
    if let Some(least) = manifest.minimum_runtime.as_ref().filter(|least| **least > running) {
        let message = format!("It needs Clearings {least} or later, and this is {running}.");
        findings.push(Finding::error("old-runtime", message));
    }
    match (manifest.minimum_node_major, node_major) {
        (Some(least), Some(node)) if node < least => {
            let message = format!("It needs Node {least} or later, and this is {node}.");
            findings.push(Finding::error("old-runtime", message));
        }
        (Some(least), None) => {
            let message = format!("It needs Node {least} or later, and no Node was found.");
            findings
                .push(Finding::warning("unknown-runtime", message).with_hint("Say `--node N`."));
        }
        _ => {}
    }
    findings
}

/// What becomes of an export that `subject` uses, if anything does.
fn fate(manifest: &Manifest, export: &str, subject: &str) -> Option<Finding> {
    let finding = if let Some(new) = manifest.renamed_exports.get(export) {
        let message = format!("{subject} uses `{export}`, which becomes `{new}`.");
        Finding::warning("rename-export", message).with("replacement", new)
    } else if manifest.removed_exports.contains(export) {
        let message = format!("{subject} uses `{export}`, which is removed with no replacement.");
        Finding::error("removed-export", message)
    } else {
        let owner = export.strip_suffix('*')?;
        let mut changed = manifest.removed_exports.iter().chain(manifest.renamed_exports.keys());
        let one = changed.find(|name| name.starts_with(owner))?;
        let message =
            format!("{subject} uses `{export}` as a whole, so it may use `{one}`, which changes.");
        Finding::warning("undecided", message)
    };
    Some(finding.with("export", export))
}

/// The source with the new names. `uses` come from a worker, so their places are checked.
fn renamed(source: &str, uses: &[ExportUse], manifest: &Manifest) -> String {
    let mut uses: Vec<_> = uses.iter().collect();
    uses.sort_by_key(|used| std::cmp::Reverse(used.bytes.start));
    let mut source = source.to_owned();
    for ExportUse { name, bytes, suffix, .. } in uses {
        let new = manifest.renamed_exports.get(name).and_then(|new| new.rsplit('.').next());
        if let (Some(new), Some(old)) = (new, source.get(bytes.clone())) {
            let is_quoted = old.starts_with(['"', '\'', '`']);
            let new = if is_quoted { format!("\"{new}\"") } else { format!("{new}{suffix}") };
            source.replace_range(bytes.clone(), &new);
        }
    }
    source
}
