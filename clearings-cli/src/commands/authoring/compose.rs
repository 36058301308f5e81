//! `compose`, and its conversation at a terminal.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use clearings_core::RoutineName;
use clearings_core::authoring::{self, Review};

use super::{answer, read_json, review, view, watched};
use crate::context::Context;
use crate::report::{self, Status};
use crate::terminal::{Screen, Tone};

#[derive(Debug, Args)]
pub(crate) struct Compose {
    /// What the routine should do; with --revise, your answers and corrections
    #[arg(value_name = "TEXT", required_unless_present = "blueprint")]
    intent: Option<String>,
    /// Take the contract and examples from this file, and ask the model only for source
    #[arg(long, value_name = "FILE", conflicts_with = "revise")]
    blueprint: Option<PathBuf>,
    /// The routine's name [default: the blueprint's]
    #[arg(long)]
    name: Option<RoutineName>,
    /// Start from this composed proposal
    #[arg(long, value_name = "ID")]
    revise: Option<String>,
    /// Send text even though it looks like a secret
    #[arg(long)]
    send_secrets: bool,
    /// Your id for this request; repeated under it, the request is charged and staged once
    #[arg(long, value_name = "ID")]
    operation: Option<String>,
}

/// What a person says to a review.
enum Decision {
    Approve,
    Revise(String),
    Cancel,
}

impl Compose {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let (library, project) = context.open()?;
        let compose = |request: &authoring::Compose| {
            watched(context.json, |watch| library.compose(&project, request, watch))
        };
        let request = authoring::Compose {
            intent: self.intent.unwrap_or_default(),
            name: self.name,
            blueprint: self.blueprint.as_deref().map(read_json).transpose()?,
            revises: self.revise,
            send_secrets: self.send_secrets,
            operation: self.operation,
            ..Default::default()
        };
        let is_attended = !context.json && io::stdin().is_terminal() && io::stdout().is_terminal();
        let mut current = match compose(&request) {
            Ok(review) if is_attended => review,
            other => return answer(context, other),
        };
        context.answer(&current, |screen| view::evidence(screen, &current));
        loop {
            let intent = match decide(&current)? {
                Decision::Approve => return review::approve(context, current.digest.as_str()),
                Decision::Revise(intent) => intent,
                Decision::Cancel => break,
            };
            let (revises, blueprint, operation) = (Some(current.id.clone()), None, None);
            match compose(&authoring::Compose {
                intent,
                revises,
                blueprint,
                operation,
                ..request.clone()
            }) {
                Ok(revised) => {
                    current = revised;
                    context.answer(&current, |screen| view::evidence(screen, &current));
                }
                Err(error) => drop(report::refuse(&error.into(), false)),
            }
        }
        context.answer(&current, |screen| {
            screen.line("Nothing was activated.");
            view::verdict(screen, &current);
        });
        Ok(Status::verdict(current.ok))
    }
}

fn decide(review: &Review) -> io::Result<Decision> {
    let (can_approve, can_answer) = (review.ok, !review.questions.is_empty());
    let choices = [(can_approve, "approve"), (can_answer, "answer"), (true, "revise")];
    let choices: Vec<_> =
        choices.iter().filter(|(offered, _)| *offered).map(|(_, it)| *it).collect();
    loop {
        let choice = ask(&format!("\nType {} or cancel [cancel]:", choices.join(", ")))?;
        let revision = match choice.to_lowercase().as_str() {
            "approve" if can_approve => return Ok(Decision::Approve),
            "answer" if can_answer => answers(&review.questions)?,
            "revise" => ask("What should change?")?,
            "" | "cancel" => return Ok(Decision::Cancel),
            _ => continue,
        };
        if !revision.is_empty() {
            return Ok(Decision::Revise(revision));
        }
    }
}

fn answers(questions: &[String]) -> io::Result<String> {
    let mut answers = Vec::new();
    for question in questions {
        let answer = ask(question)?;
        answers.extend((!answer.is_empty()).then(|| format!("{question} {answer}")));
    }
    Ok(answers.join("\n"))
}

/// One line from the person; empty at the end of input.
fn ask(question: &str) -> io::Result<String> {
    let mut screen = Screen::stdout();
    screen.part(Tone::Accent, format_args!("{question} "));
    screen.show();
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(line.trim().to_owned())
}
