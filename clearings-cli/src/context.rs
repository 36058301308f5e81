//! What every command is given: the library, the project and a way to answer.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use clearings_core::{Library, Project};
use serde::Serialize;

use crate::report;
use crate::terminal::Screen;
use crate::wiring::{self, Workload};

/// Opens things on demand, so that a command that needs no store survives a broken one.
#[derive(Debug)]
pub(crate) struct Context {
    /// The folder given by `--project`.
    pub(crate) chosen_project: Option<PathBuf>,
    /// Whether the answer is for a program.
    pub(crate) json: bool,
    library: OnceCell<Arc<Library>>,
}

impl Context {
    pub(crate) fn new(chosen_project: Option<PathBuf>, json: bool) -> Self {
        Self { chosen_project, json, library: OnceCell::new() }
    }

    pub(crate) fn library(&self) -> Result<&Arc<Library>> {
        self.library_for(Workload::Any)
    }

    /// The first caller settles the workload.
    pub(crate) fn library_for(&self, workload: Workload) -> Result<&Arc<Library>> {
        if let Some(library) = self.library.get() {
            return Ok(library);
        }
        let library = wiring::library(workload)?;
        Ok(self.library.get_or_init(|| Arc::new(library)))
    }

    pub(crate) fn project(&self) -> Result<Project> {
        let library = self.library()?;
        Ok(match &self.chosen_project {
            Some(folder) => clearings_store::open_project(folder)?,
            None => clearings_store::find_project(&working_folder()?, || library.projects())?,
        })
    }

    /// The library and the project, which most commands need together.
    pub(crate) fn open(&self) -> Result<(&Arc<Library>, Project)> {
        Ok((self.library()?, self.project()?))
    }

    /// Gives the command's one answer: `data` as JSON, or what `view` draws for a person.
    pub(crate) fn answer(&self, data: &impl Serialize, view: impl FnOnce(&mut Screen)) {
        if self.json {
            return report::print_json(data);
        }
        let mut screen = Screen::stdout();
        view(&mut screen);
        screen.show();
    }
}

pub(crate) fn working_folder() -> Result<PathBuf> {
    std::env::current_dir().context("Cannot find the working directory")
}
