//! `theme`: the workbench's look.

use std::path::Path;

use anyhow::Result;
use clap::Subcommand;
use clearings_core::Error;
use clearings_web::theme::{Choice, Theme, ThemeFile};
use serde_json::json;

use crate::context::Context;
use crate::report::Status;
use crate::terminal::{Screen, Tone};
use crate::wiring;

#[derive(Debug, clap::Args)]
pub(crate) struct Themes {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// List the presets, and say which theme is in use
    List,
    /// Choose the theme, for all your projects
    Set {
        /// A preset or a file; a light and a dark one, to follow the system; or `system`
        #[arg(required = true, num_args = 1..=2, value_name = "THEME")]
        themes: Vec<String>,
    },
    /// Print a preset as a file to start your own from
    Show {
        /// The preset
        name: String,
    },
    /// Check a theme's values and the contrast of its text
    #[command(alias = "check")]
    Validate {
        /// A file or a preset
        theme: String,
    },
}

impl Themes {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let file = ThemeFile::new(&wiring::home()?);
        match self.action.unwrap_or(Action::List) {
            Action::List => list(context, &file.load()?),
            Action::Set { themes } => {
                let named = themes.iter().filter(|_| themes != ["system"]);
                let choice = Choice::new(named.map(|it| find(it)).collect::<Result<_, _>>()?)?;
                // The library makes the folder that holds the choice, and makes it private.
                context.library()?.projects()?;
                file.save(&choice)?;
                context.answer(&json!({"chosen": names(&choice)}), |it| in_use(it, &choice));
            }
            Action::Show { name } => {
                let theme = find(&name)?;
                context.answer(&theme, |screen| screen.line(format_args!("{:#}", json!(theme))));
            }
            Action::Validate { theme } => return Ok(validate(context, &find(&theme)?)),
        }
        Ok(Status::Passed)
    }
}

/// The preset of this name, or else the theme in this file.
fn find(name: &str) -> Result<Theme, Error> {
    if let Some(preset) = Theme::preset(name) {
        return Ok(preset.clone());
    }
    if !Path::new(name).exists() {
        let message = format!("`{name}` is neither a preset nor a file.");
        return Err(Error::with_hint(message, "`clearings theme` lists the presets."));
    }
    serde_json::from_str(&clearings_store::read_text(Path::new(name))?).map_err(|error| {
        let hint = "`clearings theme show meadow` prints one to start from.";
        Error::with_hint(format!("{name} is not a theme: {error}."), hint)
    })
}

fn names(choice: &Choice) -> Vec<&str> {
    choice.themes().iter().map(|theme| theme.name.as_str()).collect()
}

fn in_use(screen: &mut Screen, choice: &Choice) {
    let follows = if choice.themes().len() > 1 { ", following the system" } else { "" };
    screen.line(format_args!("In use: {}{follows}.", names(choice).join(" and ")));
}

fn list(context: &Context, choice: &Choice) {
    context.answer(&json!({"themes": Theme::presets(), "chosen": names(choice)}), |screen| {
        let rows = Theme::presets().iter().map(|theme| {
            [theme.name.clone(), theme.scheme.as_str().to_owned(), theme.description.clone()]
        });
        screen.table(&["NAME", "SCHEME", "LOOK"], rows);
        screen.line("");
        in_use(screen, choice);
    });
}

fn validate(context: &Context, theme: &Theme) -> Status {
    let problems = theme.problems();
    context.answer(&json!({"ok": problems.is_empty(), "problems": problems}), |screen| {
        problems.iter().for_each(|problem| screen.labelled(Tone::Bad, "Problem:", problem));
        if problems.is_empty() {
            screen.toned(Tone::Good, format_args!("Theme `{}` can be used.", theme.name));
        }
    });
    Status::verdict(problems.is_empty())
}
