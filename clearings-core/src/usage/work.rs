//! Which account a call of Clearings belongs to.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Act, shell};
use crate::RoutineName;

/// What tokens were spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// Finding a routine, calling it for real work, and reading its result.
    Reuse,
    /// Trying source and saving a new routine.
    Authoring,
    /// Changing a saved routine.
    Repair,
    /// Setting up, granting, approving and sharing.
    Installation,
    /// Testing, inspecting, pausing and undoing.
    Maintenance,
}

/// A call of Clearings: its account, and the routine that it names.
pub(super) fn of(act: &Act) -> Option<(Work, Option<RoutineName>)> {
    let (work, name) = match act {
        Act::Clearings { tool, arguments } => {
            (of_tool(tool, arguments), arguments["name"].as_str().map(str::to_owned))
        }
        Act::Shell(command) if command.contains("clearings") => of_command(command)?,
        _ => return None,
    };
    Some((work, name.and_then(|name| name.parse().ok())))
}

fn of_tool(tool: &str, arguments: &Value) -> Work {
    match tool {
        "run" if arguments["test"] == true => Work::Maintenance,
        "library" if arguments["sdk"] == true => Work::Authoring,
        "library" if arguments["source"] == true => Work::Repair,
        "run" | "result" | "library" => Work::Reuse,
        "save" if !arguments["base_version"].is_null() => Work::Repair,
        "try" | "save" => Work::Authoring,
        _ => Work::Maintenance,
    }
}

fn of_command(command: &str) -> Option<(Work, Option<String>)> {
    let stages = shell::stages(command);
    let (_, arguments) = stages.iter().map(shell::Stage::call).find(|it| it.0 == "clearings")?;
    let own = || arguments.iter().map(String::as_str).take_while(|word| *word != "--");
    let mut is_value = false;
    let mut words = own().filter(|word| {
        let takes_value = matches!(*word, "--project" | "--input" | "--out");
        !std::mem::replace(&mut is_value, takes_value) && !word.starts_with('-')
    });
    let (work, names_one) = match words.next()? {
        "run" if own().any(|word| word == "--test") => (Work::Maintenance, true),
        "run" | "show" => (Work::Reuse, true),
        "list" => (Work::Reuse, false),
        "save" => (Work::Authoring, true),
        "try" | "compose" | "sdk" => (Work::Authoring, false),
        "propose" => (Work::Repair, true),
        "share" | "unshare" | "export" => (Work::Installation, true),
        "setup" | "grant" | "revoke" | "connect" | "approve" | "doctor" => {
            (Work::Installation, false)
        }
        "test" | "pause" | "resume" | "undo" | "redo" | "rename" | "remove" | "history"
        | "runs" => (Work::Maintenance, true),
        _ => (Work::Maintenance, false),
    };
    // `save` and `test` take a folder, which is named after its routine.
    let name = words.next().filter(|_| names_one).map(|word| shell::file_name(word).to_owned());
    Some((work, name))
}

/// The `elapsed_ms` of a run's result, however deeply that is quoted.
pub(super) fn elapsed_ms(result: &[u8]) -> Option<f64> {
    let text = std::str::from_utf8(result).ok()?;
    // The routine's own output comes first, and may have a field of this name.
    let (_, after) = text.rsplit_once("elapsed_ms")?;
    let number = after.trim_start_matches(['\\', '"', ':', ' ']);
    number.split(|c: char| !c.is_ascii_digit() && c != '.').next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_booked_by_what_they_do_and_mentions_are_not() {
        let booked = |command: &str| {
            of(&Act::Shell(command.to_owned()))
                .map(|(work, name)| (work, name.map(|it| it.to_string())))
        };
        let named = |work, name: &str| Some((work, Some(name.to_owned())));
        assert_eq!(
            booked("cd a && clearings --project . run x -- t --test"),
            named(Work::Reuse, "x")
        );
        assert_eq!(booked("/bin/clearings run --test x"), named(Work::Maintenance, "x"));
        assert_eq!(booked("clearings save routines/x/"), named(Work::Authoring, "x"));
        assert_eq!(booked("clearings grant dir data"), Some((Work::Installation, None)));
        assert_eq!(booked("grep -r 'clearings run' docs; cd clearings"), None);
    }

    #[test]
    fn the_native_clock_is_the_results_own() {
        assert_eq!(
            elapsed_ms(br#""{\"output\":{\"elapsed_ms\":9},\"elapsed_ms\":0.4}""#),
            Some(0.4)
        );
        assert_eq!(elapsed_ms(b"no such routine"), None);
    }
}
