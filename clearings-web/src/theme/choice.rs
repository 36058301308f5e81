//! Which theme is in use, and the file that remembers it.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{fs, io};

use clearings_core::Error;

use super::{Scheme, Theme};

/// One theme for always, or a light and a dark one that follow the system. Each is readable.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice(Vec<Theme>);

impl Default for Choice {
    fn default() -> Self {
        Self(["meadow", "nightfall"].into_iter().filter_map(Theme::preset).cloned().collect())
    }
}

impl Choice {
    /// Chooses `themes`, or the default pair when there are none.
    pub fn new(themes: Vec<Theme>) -> Result<Self, Error> {
        if let Some(theme) = themes.iter().find(|theme| !theme.problems().is_empty()) {
            let problems = theme.problems().join(" ");
            return Err(Error::bad_request(format!("That theme cannot be used. {problems}")));
        }
        match themes.iter().map(|theme| theme.scheme).collect::<Vec<_>>()[..] {
            [] => Ok(Self::default()),
            [_] | [Scheme::Light, Scheme::Dark] | [Scheme::Dark, Scheme::Light] => Ok(Self(themes)),
            _ => Err(Error::bad_request("Choose one theme, or one light and one dark theme.")),
        }
    }

    /// The chosen themes.
    pub fn themes(&self) -> &[Theme] {
        &self.0
    }

    /// The stylesheet that sets every token.
    pub(crate) fn css(&self) -> String {
        let when_preferred = |theme: &Theme| {
            format!(
                "@media (prefers-color-scheme: {}) {{\n{}}}\n",
                theme.scheme.as_str(),
                theme.css()
            )
        };
        match &self.0[..] {
            [only] => only.css(),
            pair => pair.iter().map(when_preferred).collect(),
        }
    }
}

/// Where a user's [`Choice`] is kept, for all their projects.
#[derive(Clone, Debug)]
pub struct ThemeFile {
    home: PathBuf,
}

impl ThemeFile {
    /// The file in the folder `home`.
    pub fn new(home: &Path) -> Self {
        Self { home: home.to_owned() }
    }

    fn path(&self) -> PathBuf {
        self.home.join("theme.json")
    }

    /// The saved choice, or the default when none was made.
    pub fn load(&self) -> Result<Choice, Error> {
        let themes = match fs::read(self.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        Choice::new(themes.map_err(|error| {
            let message = format!("{} cannot be read: {error}.", self.path().display());
            Error::with_hint(message, "Start again with `clearings theme set system`.")
        })?)
    }

    /// Replaces the saved choice in one step.
    pub fn save(&self, choice: &Choice) -> Result<(), Error> {
        self.write(choice).map_err(|error| {
            Error::bad_request(format!("{} cannot be written: {error}.", self.path().display()))
        })
    }

    fn write(&self, choice: &Choice) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.home)?;
        file.write_all(&serde_json::to_vec_pretty(&choice.0)?)?;
        file.persist(self.path())?;
        Ok(())
    }
}
