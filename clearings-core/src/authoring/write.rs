//! Having a model write source, with one example held back from it.

use super::job::Job;
use super::prompt::{self, Setback};
use super::reply::{self, Written};
use super::requirements::situation;
use super::secrets::refuse_secrets;
use super::{ModelFault, Task};
use crate::{Draft, Error, Evidence, ExampleName, Examples, Expected, Language};

/// How many further tries follow a failed first one.
pub(super) const MAX_REPAIRS: u32 = 2;

/// A model's last source, and how it did.
pub(super) struct Authored {
    pub(super) draft: Draft,
    pub(super) evidence: Evidence,
    pub(super) questions: Vec<String>,
    /// Why repairs stopped early, if they did.
    pub(super) interrupted: Option<String>,
}

/// What a model is to write.
pub(super) struct Assignment<'a> {
    /// The contract to meet, with the source to start from, which may be empty.
    pub(super) draft: &'a Draft,
    pub(super) task: &'a str,
    pub(super) withheld: &'a ExampleName,
    pub(super) send_secrets: bool,
    pub(super) repairs: u32,
}

/// The new example to hold back. A completed one is the harder test: source that only knows the
/// visible examples could pass a handoff by giving up on all else.
pub(super) fn choose_withheld(new: &Examples) -> Option<&ExampleName> {
    let completed = new.iter().rfind(|(_, it)| matches!(it.expected, Expected::Completed { .. }));
    completed.or(new.last_key_value()).map(|(name, _)| name)
}

/// The examples that a model may see: not the withheld one, nor any copy of it.
pub(super) fn visible(examples: &Examples, withheld: Option<&ExampleName>) -> Examples {
    let hidden = withheld.and_then(|name| examples.get(name)).map(situation);
    let shown = examples.iter().filter(|(_, example)| Some(situation(example)) != hidden);
    shown.map(|(name, example)| (name.clone(), example.clone())).collect()
}

/// What went wrong, as far as a model may know.
fn visible_faults(evidence: &Evidence, visible: &Examples) -> Vec<String> {
    let examples = (evidence.examples.iter())
        .filter(|result| visible.contains_key(&result.name))
        .filter_map(|result| Some(format!("Example `{}`: {}", result.name, result.explanation()?)));
    evidence.error.iter().map(ToString::to_string).chain(examples).collect()
}

impl Job<'_> {
    /// Asks for source until the visible examples pass. The withheld one never prompts a repair,
    /// since even that would tell the model something of it.
    pub(super) fn write(&mut self, assignment: &Assignment<'_>) -> Result<Authored, Error> {
        let Assignment { draft, task, withheld, send_secrets, repairs } = *assignment;
        let visible = visible(&draft.contract.examples, Some(withheld));
        if !send_secrets {
            let terms = prompt::contract(draft, &Examples::new());
            let texts =
                [("the request", task), ("the source", &draft.source), ("the contract", &terms)];
            refuse_secrets(&visible, &texts, &self.redactor)?;
        }
        let (mut setback, mut last) = (Setback::default(), None::<Authored>);
        for round in 0..=repairs {
            let kind = if round == 0 { Task::Source } else { Task::Repair };
            let answer = match self.ask(kind, prompt::source(draft, &visible, task, &setback)) {
                Ok(answer) => answer,
                Err(error) => {
                    self.watch.check()?;
                    let interrupted = Some(format!("Repairs stopped early. {error}"));
                    return last.map(|last| Authored { interrupted, ..last }).ok_or(error);
                }
            };
            match answer.and_then(|text| reply::written(&text)) {
                Ok(written) => {
                    let authored = last.insert(self.test(draft, written)?);
                    let faults = visible_faults(&authored.evidence, &visible);
                    setback = Setback { source: Some(authored.draft.source.clone()), faults };
                }
                Err(fault) => setback.faults.insert(0, fault),
            }
            if setback.faults.is_empty() {
                break;
            }
        }
        let fault = setback.faults.first().map_or("", String::as_str);
        last.ok_or_else(|| self.failure(ModelFault::Malformed, fault))
    }

    fn test(&self, draft: &Draft, written: Written) -> Result<Authored, Error> {
        self.report("Running the examples");
        let Written { source, questions } = written;
        let draft = Draft { source, language: Language::TypeScript, ..draft.clone() };
        let evidence = self.library.examine(&draft)?;
        Ok(Authored { draft, evidence, questions, interrupted: None })
    }
}
