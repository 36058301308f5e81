//! `doctor`: tries each part for real, and goes on when one is broken.

use anyhow::{Result, ensure};
use clearings_core::usage::Client;
use serde::Serialize;
use serde_json::json;

use crate::context::Context;
use crate::report::{self, Status};
use crate::terminal::{Tone, counted};
use crate::wiring;

/// What was found of one part.
#[derive(Debug, Serialize)]
pub(crate) struct Diagnosis {
    pub(crate) name: &'static str,
    pub(crate) ok: bool,
    pub(crate) detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) hint: Option<String>,
}

impl Diagnosis {
    pub(crate) fn of(name: &'static str, found: Result<String>) -> Self {
        match found.map_err(|error| report::refusal(&error)) {
            Ok(detail) => Self { name, ok: true, detail, hint: None },
            Err(refusal) => Self { name, ok: false, detail: refusal.message, hint: refusal.hint },
        }
    }
}

pub(crate) fn perform(context: &Context) -> Result<Status> {
    let checks = [
        Diagnosis::of("library", library(context)),
        Diagnosis::of("project", project(context)),
        Diagnosis::of("isolation", isolation(context)),
        super::setup::diagnose(Client::Claude),
        super::setup::diagnose(Client::Codex),
    ];
    let (ok, version) = (checks.iter().all(|check| check.ok), env!("CARGO_PKG_VERSION"));
    context.answer(&json!({"ok": ok, "version": version, "checks": checks}), |screen| {
        screen.heading(format_args!("Clearings {version}"));
        for Diagnosis { name, ok, detail, hint } in &checks {
            let (tone, verdict) = if *ok { (Tone::Good, "ok  ") } else { (Tone::Bad, "FAIL") };
            screen.labelled(tone, verdict, format_args!("{name}: {detail}"));
            if let Some(hint) = hint {
                screen.labelled(Tone::Accent, "     Hint:", hint);
            }
        }
    });
    Ok(Status::verdict(ok))
}

fn library(context: &Context) -> Result<String> {
    let library = context.library()?;
    library.verify()?;
    Ok(format!(
        "{}, with {}",
        wiring::home()?.display(),
        counted(library.projects()?.len(), "project")
    ))
}

fn project(context: &Context) -> Result<String> {
    let (library, project) = context.open()?;
    let routines = counted(library.list(&project, "")?.len(), "routine");
    let mut gone = library.projects()?;
    gone.retain(|id| !std::path::Path::new(id).exists());
    let moved =
        gone.iter().map(|id| format!(". {id} is gone; if it moved here, `clearings relink {id}`"));
    Ok(format!("{} can call {routines}{}", project.root.display(), moved.collect::<String>()))
}

fn isolation(context: &Context) -> Result<String> {
    let isolation = context.library()?.isolation().map_err(|failure| {
        clearings_core::Error::BadRequest { message: failure.message, hint: failure.hint }
    })?;
    for (attempt, refused) in &isolation.refused {
        ensure!(*refused, "A worker was able to {attempt}.");
    }
    let attempts: Vec<_> = isolation.refused.keys().map(String::as_str).collect();
    let barriers = if isolation.landlock { "seccomp and Landlock" } else { "seccomp; no Landlock" };
    Ok(format!("a worker cannot {} ({barriers})", attempts.join(", ")))
}
