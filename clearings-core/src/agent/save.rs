//! `clearings_save`: an agent's save inherits what it leaves out, and cannot lower the bar.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Dispatcher, Setting, decoded, infer, structured};
use crate::authoring::{Author, Stage};
use crate::schema::brief_signature;
use crate::{
    Capability, Contract, Digest, Draft, Error, Example, ExampleName, ExampleResult, Examples,
    Failure, Limits, Origin, Outcome, RoutineName, RunDetail, Save, Terms,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Keep {
    name: RoutineName,
    description: Option<String>,
    contract: Option<Value>,
    source: Option<String>,
    examples: Option<Value>,
    from_run: Option<String>,
    base_version: Option<u32>,
}

/// A `contract.json` of which any part may be left out.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Asked {
    #[serde(rename = "name")]
    _name: Option<String>,
    description: Option<String>,
    input: Option<Value>,
    output: Option<Value>,
    capabilities: Option<BTreeSet<Capability>>,
    limits: Option<Limits>,
}

impl Dispatcher {
    pub(super) fn save(&self, setting: &Setting<'_>, keep: Keep) -> Result<Answer, Error> {
        let base = base(setting, &keep)?;
        let stored = base.as_ref().map(|base| base.contract.examples.clone()).unwrap_or_default();
        let (mut examples, drop_examples) = written(keep.examples, &stored)?;
        let mut asked: Asked =
            keep.contract.map(|it| structured("contract", it)).transpose()?.unwrap_or_default();
        let mut source = keep.source;
        if let Some(run) = &keep.from_run {
            let detail = setting.library.run_record(setting.project, run)?.detail;
            add_captured(&detail, &mut examples, &stored)?;
            source = source.map_or_else(|| source_of(detail), |given| Ok(Some(given)))?;
            asked.limits = asked.limits.or(self.memory.limits(run));
        }
        let source = source.or_else(|| Some(base.as_ref()?.source.clone())).ok_or_else(|| {
            Error::with_hint("A new routine needs source.", "Give `source`, or a try's `from_run`.")
        })?;
        let description = (keep.description.or(asked.description.take()))
            .or_else(|| Some(base.as_ref()?.description.clone()));
        let terms = terms(setting, asked, base.as_ref(), &source, &examples);
        let needs_approval = base.as_ref().is_some_and(|base| {
            !drop_examples.is_empty()
                || !terms.capabilities.is_subset(&base.contract.terms.capabilities)
        });
        let draft = Draft {
            name: keep.name,
            description: description.unwrap_or_default(),
            contract: Contract { terms, examples },
            source,
            language: base.map(|base| base.language).unwrap_or_default(),
        };
        let save = Save { draft, drop_examples, base_version: keep.base_version };
        if needs_approval { stage(setting, save) } else { activate(setting, save) }
    }
}

/// The routine that is being updated. An agent must say which version it saw.
fn base(setting: &Setting<'_>, keep: &Keep) -> Result<Option<Draft>, Error> {
    let (Setting { library, project, .. }, name) = (setting, &keep.name);
    match (library.base_of(project, name, keep.base_version)?, keep.base_version) {
        (None, _) => Ok(None),
        (Some(_), Some(_)) => library.export(project, name.as_str()).map(Some),
        (Some(routine), None) => Err(Error::with_hint(
            format!("This project already has a routine `{name}`."),
            format!(
                "Choose another name, or update it with `base_version: {}`.",
                routine.head.version
            ),
        )),
    }
}

/// The written examples, and the stored ones that they replace or drop.
fn written(given: Option<Value>, stored: &Examples) -> Result<(Examples, Vec<ExampleName>), Error> {
    let given = match given.map(decoded) {
        Some(Value::Array(list)) => list.into_iter().map(with_name).collect(),
        other => other.unwrap_or_else(|| json!({})),
    };
    let given: BTreeMap<ExampleName, Option<Example>> = structured("examples", given)?;
    let is_left_behind =
        |(name, new): &(&ExampleName, &Option<Example>)| match (new, stored.get(name)) {
            (Some(new), Some(old)) => Digest::of(new) != Digest::of(old),
            (new, _) => new.is_none(),
        };
    let dropped = given.iter().filter(is_left_behind).map(|(name, _)| name.clone()).collect();
    let examples = given.into_iter().filter_map(|(name, example)| Some((name, example?)));
    Ok((examples.collect(), dropped))
}

/// An example from a list has its name within it, or else is named for what it holds.
fn with_name(mut example: Value) -> (String, Value) {
    let name = example.as_object_mut().and_then(|fields| fields.shift_remove("name"));
    match name {
        Some(Value::String(name)) => (name, example),
        _ => (format!("example-{}", &Digest::of(&example).as_str()[..8]), example),
    }
}

/// Adds a run's capture as an example. Without one, there must be a written or a stored example.
fn add_captured(run: &RunDetail, examples: &mut Examples, stored: &Examples) -> Result<(), Error> {
    let captured = match (&run.capture, &run.outcome) {
        (_, Outcome::Failed { .. }) => {
            return Err(Error::with_hint("That run failed.", "Keep a try that completed."));
        }
        (Some(capture), outcome) => capture.example(&run.input, outcome),
        (None, _) => Err("It was no test.".to_owned()),
    };
    match captured {
        Ok(example) => {
            let mut name: ExampleName = "captured".parse()?;
            if stored.contains_key(&name) || examples.contains_key(&name) {
                name = format!("captured-{}", &Digest::of(&example).as_str()[..8]).parse()?;
            }
            examples.insert(name, example);
            Ok(())
        }
        Err(_) if !examples.is_empty() || (run.source.is_some() && !stored.is_empty()) => Ok(()),
        Err(reason) => Err(Error::with_hint(
            format!("That run's reads were not captured. {reason}"),
            r#"Repeat this save with a small written example: "examples": {"small": {"input": {..}, "files": {PATH: TEXT}, "expected": {"status": "completed", "output": ..}}}"#,
        )),
    }
}

/// A try's source, unless history has altered it.
fn source_of(run: RunDetail) -> Result<Option<String>, Error> {
    if run.source.as_ref().is_some_and(|source| source.contains(crate::redact::MARK)) {
        return Err(Error::with_hint(
            "That try's source held a secret value, so history has not kept it whole.",
            "Give `source` too, without the secret.",
        ));
    }
    Ok(run.source)
}

/// What was asked for, else what the routine had, else what the source and examples suggest.
fn terms(
    setting: &Setting<'_>,
    asked: Asked,
    base: Option<&Draft>,
    source: &str,
    examples: &Examples,
) -> Terms {
    let mut terms = base.map(|base| base.contract.terms.clone()).unwrap_or_else(|| Terms {
        input: infer::input(examples),
        output: infer::output(examples),
        capabilities: BTreeSet::new(),
        limits: Limits::default(),
    });
    // Source that does not compile is reported when the examples run.
    if asked.capabilities.is_none()
        && base.is_none_or(|base| base.source != source)
        && let Ok(program) = setting.library.executor.compile(source)
    {
        terms.capabilities.extend(infer::capabilities(&program.imports));
    }
    Terms {
        input: asked.input.unwrap_or(terms.input),
        output: asked.output.unwrap_or(terms.output),
        capabilities: asked.capabilities.unwrap_or(terms.capabilities),
        limits: asked.limits.unwrap_or(terms.limits),
    }
}

fn activate(setting: &Setting<'_>, save: Save) -> Result<Answer, Error> {
    let Draft { name, description, contract, .. } = &save.draft;
    let signature = brief_signature(name, &contract.terms);
    let mut notes = Vec::new();
    if contract.examples.values().any(|example| example.captured) {
        notes.push("A captured example shows that the source repeats that run. It is no proof of general correctness.");
    }
    if description.is_empty() {
        notes.push("Without a description, it will seldom be found.");
    }
    match setting.library.look_up(setting.project, name)?.map(|(found, _)| found.origin) {
        Some(Origin::Builtin) => {
            notes.push("In this project it hides the built-in routine of the same name.")
        }
        Some(Origin::Shared) => {
            notes.push("In this project it hides the shared routine of the same name.")
        }
        _ => {}
    }
    let saved = setting.library.save(setting.project, save)?;
    let evidence = &saved.evidence;
    let mut answer = verdict(evidence.ok, evidence.error.as_ref(), evidence.examples.iter());
    answer.body["name"] = json!(saved.name);
    answer.body["version"] = json!(saved.version);
    answer.body["changed"] = saved.changed.into();
    if evidence.ok {
        notes.extend(evidence.warnings.iter().map(String::as_str));
        answer.body["signature"] = signature.into();
        answer.body["notes"] = json!(notes);
    }
    Ok(answer)
}

fn stage(setting: &Setting<'_>, save: Save) -> Result<Answer, Error> {
    let change = "An agent's save that adds a capability or leaves an example behind.".to_owned();
    let review =
        setting.library.stage(setting.project, Stage { save, author: Author::Agent, change })?;
    let examples = review.examples.iter().map(|example| &example.result);
    let mut answer = verdict(review.ok, review.error.as_ref(), examples);
    answer.body["name"] = json!(review.name);
    answer.body["version"] = json!(review.base_version);
    answer.body["changed"] = false.into();
    if review.ok {
        answer.body["staged"] = true.into();
        answer.body["id"] = json!(review.id);
        answer.body["added_capabilities"] = json!(review.added_capabilities);
        answer.body["dropped_examples"] = json!(review.dropped_examples);
        answer.body["next"] = format!(
            "It is not active. Ask the user to approve it, in the workbench or after `clearings review {}`.",
            review.id
        )
        .into();
    }
    Ok(answer)
}

/// How the examples went: a count, and the first difference of each that failed.
fn verdict<'a>(
    ok: bool,
    error: Option<&Failure>,
    examples: impl Iterator<Item = &'a ExampleResult> + Clone,
) -> Answer {
    let failures: Vec<_> = (examples.clone())
        .filter_map(|it| Some(json!({"example": it.name, "cause": it.explanation()?})))
        .collect();
    let mut body = json!({"ok": ok, "examples_passed": examples.filter(|it| it.ok).count()});
    if let Some(error) = error {
        body["error"] = json!(error);
    }
    if !failures.is_empty() {
        body["failures"] = failures.into();
    }
    Answer { body, is_error: !ok }
}
