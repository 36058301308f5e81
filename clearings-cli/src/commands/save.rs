//! `test` and `save`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use clearings_core::{Draft, Error, Evidence, ExampleName, Saved};
use clearings_store::folder;
use serde::Serialize;
use serde_json::json;

use crate::context::Context;
use crate::report::{Status, error_with_hint};
use crate::terminal::{Screen, Tone, counted};

#[derive(Debug, Args)]
pub(crate) struct Test {
    /// A routine folder, a folder of them, or the name of a saved routine
    #[arg(value_name = "DIR|NAME")]
    target: String,
}

#[derive(Debug, Args)]
pub(crate) struct Save {
    /// A routine folder, or a folder of them
    dir: PathBuf,
    /// Leave a stored example behind, or replace it with the folder's; may be repeated
    #[arg(long, value_name = "NAME")]
    drop_example: Vec<ExampleName>,
    /// Refuse if another version than this one is active
    #[arg(long, value_name = "N")]
    base_version: Option<u32>,
}

#[derive(Serialize)]
struct Tested {
    name: String,
    #[serde(flatten)]
    evidence: Evidence,
}

impl Test {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, path) = (context.library()?, Path::new(&self.target));
        // An ordinary folder may share its name with a routine.
        let is_name = self.target.parse::<clearings_core::RoutineName>().is_ok()
            && !folder::is_routine(path)
            && (!path.is_dir() || folder::routines_in(path)?.is_empty());
        let tested = if is_name {
            let evidence = library.test(&context.project()?, &self.target)?;
            vec![Tested { name: self.target.clone(), evidence }]
        } else {
            let test = |draft: &Draft| {
                Ok(Tested { name: draft.name.to_string(), evidence: library.test_draft(draft)? })
            };
            drafts_in(path)?.iter().map(test).collect::<Result<_>>()?
        };
        let ok = tested.iter().all(|it| it.evidence.ok);
        answer(context, &tested, is_name || folder::is_routine(path), ok, |screen, it| {
            screen.heading(&it.name);
            show_evidence(screen, &it.evidence);
        })
    }
}

impl Save {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let (drafts, is_one) = (drafts_in(&self.dir)?, folder::is_routine(&self.dir));
        if !is_one && (self.base_version.is_some() || !self.drop_example.is_empty()) {
            let message = "`--drop-example` and `--base-version` are for one routine's folder.";
            return Err(Error::bad_request(message).into());
        }
        let mut saved: Vec<Saved> = Vec::new();
        for draft in drafts {
            let (name, drop_examples) = (draft.name.clone(), self.drop_example.clone());
            let save =
                clearings_core::Save { draft, drop_examples, base_version: self.base_version };
            match library.save(&project, save) {
                Ok(outcome) => saved.push(outcome),
                Err(error) if is_one => return Err(error.into()),
                Err(error) => return Err(stopped_at(name.as_str(), &error, &saved).into()),
            }
        }
        answer(context, &saved, is_one, saved.iter().all(|it| it.evidence.ok), show_saved)
    }
}

/// The refusal of one routine among many, which must say what has already been saved.
fn stopped_at(name: &str, error: &Error, before: &[Saved]) -> Error {
    let changed: Vec<_> =
        before.iter().filter(|it| it.changed).map(|it| it.name.as_str()).collect();
    let changed = if changed.is_empty() { "nothing".to_owned() } else { changed.join(", ") };
    let message = format!("Stopped at `{name}`, having saved {changed}. {error}");
    Error::BadRequest { message, hint: error.refusal().hint }
}

/// The routine in `dir`, or else those in its folders. One that cannot be read stops all of them.
pub(crate) fn drafts_in(dir: &Path) -> Result<Vec<Draft>, Error> {
    let folders =
        if folder::is_routine(dir) { vec![dir.to_owned()] } else { folder::routines_in(dir)? };
    if folders.is_empty() {
        return Err(Error::with_hint(
            format!("There is no routine in {}.", dir.display()),
            "A routine is a folder with contract.json, routine.ts and examples/. To get one to copy: `clearings export log-summary DIR`.",
        ));
    }
    let drafts = folders.iter().map(|it| folder::read(it)).collect::<Result<Vec<_>, _>>()?;
    let mut names = std::collections::HashSet::new();
    match drafts.iter().find(|draft| !names.insert(draft.name.as_str())) {
        Some(twin) => {
            let message =
                format!("Two folders in {} hold a routine named `{}`.", dir.display(), twin.name);
            Err(Error::bad_request(message))
        }
        None => Ok(drafts),
    }
}

fn answer<T: Serialize>(
    context: &Context,
    routines: &[T],
    is_one: bool,
    ok: bool,
    show: impl Fn(&mut Screen, &T),
) -> Result<Status> {
    let data = match routines {
        [routine] if is_one => json!(routine),
        _ => json!({"ok": ok, "routines": routines}),
    };
    context.answer(&data, |screen| routines.iter().for_each(|routine| show(screen, routine)));
    Ok(Status::verdict(ok))
}

fn show_saved(screen: &mut Screen, saved: &Saved) {
    screen.heading(&saved.name);
    show_evidence(screen, &saved.evidence);
    match (saved.evidence.ok, saved.version) {
        (true, Some(version)) if saved.changed => {
            for name in &saved.dropped_examples {
                screen.toned(Tone::Warn, format_args!("Left the stored example `{name}` behind."));
            }
            screen.toned(Tone::Good, format_args!("Saved. Version {version} is active."));
        }
        (true, Some(version)) => {
            screen.line(format_args!("Unchanged. Version {version} is active."))
        }
        (_, Some(version)) => {
            screen.toned(Tone::Bad, format_args!("Not saved. Version {version} stays active."));
        }
        (_, None) => screen.toned(Tone::Bad, "Not saved."),
    }
}

/// Each example's result, with expected against actual for those that failed.
pub(crate) fn show_evidence(screen: &mut Screen, evidence: &Evidence) {
    for warning in &evidence.warnings {
        screen.labelled(Tone::Warn, "Warning:", warning);
    }
    if let Some(error) = &evidence.error {
        return error_with_hint(screen, &error.message, error.hint.as_deref());
    }
    for example in &evidence.examples {
        let Some(why) = example.explanation() else {
            screen.labelled(Tone::Good, "  pass", &example.name);
            continue;
        };
        screen.labelled(Tone::Bad, "  FAIL", format_args!("{}: {why}", example.name));
        if let clearings_core::Outcome::Failed { error } = &example.actual
            && let Some(hint) = &error.hint
        {
            screen.labelled(Tone::Accent, "       Hint:", hint);
        }
        for line in &example.console {
            screen.labelled(Tone::Quiet, "       console:", line);
        }
    }
    let passed = evidence.examples.iter().filter(|example| example.ok).count();
    screen
        .line(format_args!("{passed} of {} passed.", counted(evidence.examples.len(), "example")));
}
