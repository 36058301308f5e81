//! `demo`: the whole loop, as real commands in a project and a library of their own.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::context::Context;
use crate::files;
use crate::report::Status;
use crate::terminal::{Screen, Tone};

const SOURCE: &str = include_str!("../../demo/routine.ts");
const SOURCE_PATH: &str = "error-count/routine.ts";

const FILES: [(&str, &str); 6] = [
    ("error-count/contract.json", include_str!("../../demo/contract.json")),
    ("error-count/examples/mixed.json", include_str!("../../demo/examples/mixed.json")),
    (SOURCE_PATH, SOURCE),
    (
        "app.log",
        "09:00 INFO started\n09:02 ERROR disk full\n09:03 warn retrying\n09:04 ERROR disk full\n",
    ),
    ("notes.txt", "Remember the milk.\n"),
    (".env", "API_KEY=not-for-routines\n"),
];

const NEW_EXAMPLE: &str = r#"{
  "input": { "path": "app.log" },
  "files": { "app.log": "t1 warn slow\nt2 ERROR down\n" },
  "expected": { "status": "completed", "output": [{ "level": "warn", "count": 1 }, { "level": "ERROR", "count": 1 }] }
}
"#;

struct Demo<'a> {
    context: &'a Context,
    project: PathBuf,
    home: PathBuf,
    steps: Vec<Value>,
}

pub(crate) fn perform(context: &Context) -> Result<Status> {
    let folder = tempfile::Builder::new().prefix("clearings-demo-").tempdir()?.keep();
    let (project, home) = (folder.join("project"), folder.join("library"));
    let mut demo = Demo { context, project, home, steps: Vec::new() };
    FILES.iter().try_for_each(|(path, text)| demo.write(path, text))?;

    let run = "run error-count path=app.log";
    demo.step(
        "A routine is saved only if it passes its examples.",
        "save error-count",
        Status::Passed,
    )?;
    demo.step(
        "It runs confined, on real files, and says what it passed over.",
        run,
        Status::Passed,
    )?;
    demo.step(
        "When it cannot decide, it hands over.",
        "run error-count path=notes.txt",
        Status::NeedsAgent,
    )?;
    demo.step("Secrets are out of its reach.", "run error-count path=.env", Status::Failed)?;
    demo.write("error-count/examples/lower-case.json", NEW_EXAMPLE)?;
    demo.step(
        "A new example asks for lower-case levels, and the source fails it.",
        "save error-count",
        Status::Failed,
    )?;
    demo.write(SOURCE_PATH, &SOURCE.replace("[A-Z]+", "[A-Z]+|warn"))?;
    demo.step("Mended source must pass the old example too.", "save error-count", Status::Passed)?;
    demo.step("Now every line counts.", run, Status::Passed)?;
    demo.step("Any change can be undone.", "undo error-count", Status::Passed)?;

    let at_terminal = !context.json && Screen::stdout().is_terminal();
    demo.step(
        "The workbench shows all of it, and lets you go on.",
        if at_terminal { "workbench --open" } else { "workbench" },
        Status::Passed,
    )?;

    let folder = folder.display().to_string();
    let url = demo.steps.last().map(|step| &step["answer"]["url"]);
    let answer = json!({"ok": true, "folder": folder, "url": url, "steps": demo.steps});
    context.answer(&answer, |screen| {
        screen.line(format_args!("All of that is in {folder}. Your own library was not touched."));
        screen.line("Next, in a project of yours: `clearings list`, then `clearings setup`.");
    });
    Ok(Status::Passed)
}

impl Demo<'_> {
    fn write(&self, path: &str, text: &str) -> Result<()> {
        files::write(&self.project.join(path), text.as_bytes())
    }

    fn step(&mut self, point: &str, line: &str, expected: Status) -> Result<()> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(line.split(' ')).current_dir(&self.project).env("CLEARINGS_HOME", &self.home);
        let status = if self.context.json {
            let output = command.arg("--json").stderr(Stdio::inherit()).output()?;
            let answer: Value = serde_json::from_slice(&output.stdout)?;
            self.steps
                .push(json!({"command": line, "exit": output.status.code(), "answer": answer}));
            output.status
        } else {
            let mut screen = Screen::stdout();
            screen.heading(point);
            screen.toned(Tone::Accent, format_args!("$ clearings {line}"));
            screen.show();
            let status = command.status()?;
            crate::terminal::Stream::Stdout.write("\n");
            status
        };
        ensure!(status.code() == Some(expected as i32), "`clearings {line}` ended with {status}.");
        Ok(())
    }
}
