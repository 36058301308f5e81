//! Which project a tool call may act in.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::json::abridge;
use crate::{Error, Library, Project};

/// What a client has said of where it works. No argument of a call reaches further.
#[derive(Clone, Copy, Debug)]
pub struct Reach<'a> {
    /// The project of the folder that the server was launched in, if that folder has one.
    pub launch: Option<&'a Project>,
    /// The folders that the client itself reports.
    pub workspaces: &'a [PathBuf],
}

impl Reach<'_> {
    /// The folder that a call's arguments name, if any.
    pub fn asked(arguments: &Map<String, Value>) -> Result<Option<&str>, Error> {
        match arguments.get("project") {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(folder)) => Ok(Some(folder.as_str()).filter(|it| !it.is_empty())),
            Some(_) => Err(Error::bad_request("`project` must be the path of a folder.")),
        }
    }

    /// The project for a call that names `asked`, or none. `open` finds the project of a folder.
    pub fn choose(
        &self,
        library: &Library,
        asked: Option<&str>,
        open: impl Fn(&Path) -> Result<Project, Error>,
    ) -> Result<Project, Error> {
        let reported = || self.workspaces.iter().filter_map(|folder| open(folder).ok());
        let Some(asked) = asked else {
            // A client that has moved to another worktree means that one.
            return the_only(reported().collect())
                .or_else(|error| self.launch.cloned().ok_or(error));
        };
        let base = self.launch.map_or(Path::new(""), |launch| &launch.root);
        let project = open(&base.join(asked))?;
        let is_allowed = self.launch.is_some_and(|launch| launch.id == project.id)
            || reported().any(|workspace| workspace.id == project.id)
            || (self.launch.is_none() && library.has_been_used_in(&project)?);
        if is_allowed {
            return Ok(project);
        }
        let hint = match self.launch {
            Some(launch) => format!(
                "Leave `project` out to work in {}, or name one of its worktrees.",
                launch.root.display()
            ),
            None => "Start the client in that folder, or use Clearings there once.".to_owned(),
        };
        let asked = abridge(asked, 300);
        Err(Error::with_hint(
            format!("The project at {asked} is out of this client's reach."),
            hint,
        ))
    }
}

fn the_only(mut projects: Vec<Project>) -> Result<Project, Error> {
    projects.dedup();
    match <[Project; 1]>::try_from(projects) {
        Ok([project]) => Ok(project),
        Err(_) => Err(Error::with_hint(
            "The client was started in a folder that is no project.",
            "Give `project`: the absolute path of a workspace, or of a project that Clearings has been used in.",
        )),
    }
}

impl Library {
    fn has_been_used_in(&self, project: &Project) -> Result<bool, Error> {
        Ok(self.projects()?.contains(&project.id) || !self.runs(project, None, 1)?.is_empty())
    }
}
