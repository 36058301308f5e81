//! One call's reads: each is checked against the contract, served by a world and accounted for.
//! Examples and real calls differ only in the world.

use std::collections::HashSet;
use std::path::Path;

use clearings_core::json::abridge;
use clearings_core::{
    Capability, Execution, Failure, FailureCode, Job, Outcome, Problem, ProblemKind,
};
use serde_json::{Value, json};

use super::capture::Recorder;
use super::world::{self, Matches, Patterns, World};
use crate::deadline::Deadline;
use crate::protocol::{GitQuery, Note, Opened, Origin, Query};

const MAX_CONSOLE_LINES: usize = 1000;
const MAX_CONSOLE_BYTES: usize = 128 << 10;
const MAX_SAMPLES: usize = 5;

pub(super) struct Reads<'a> {
    job: &'a Job<'a>,
    world: Box<dyn World + 'a>,
    recorder: Option<Recorder<'a>>,
    opened: HashSet<Origin>,
    console_bytes: usize,
    /// All but the outcome, which [`Reads::finish`] sets.
    pub(super) execution: Execution,
}

impl<'a> Reads<'a> {
    pub(super) fn new(job: &'a Job<'a>, home: &'a Path, deadline: Deadline<'a>) -> Self {
        let capture = matches!(job.world, clearings_core::World::Live(live) if live.capture);
        Self {
            job,
            world: world::of(job, home, deadline),
            recorder: capture.then(|| Recorder::new(job.now, deadline)),
            opened: HashSet::new(),
            console_bytes: 0,
            execution: Execution::of(Outcome::Completed { output: Value::Null }),
        }
    }

    pub(super) fn open(&mut self, origin: &Origin) -> Result<Opened, Failure> {
        self.try_open(origin).inspect_err(|failure| self.note_failure(&label(origin), failure))
    }

    fn try_open(&mut self, origin: &Origin) -> Result<Opened, Failure> {
        let origin = match origin {
            Origin::File { path } => Origin::File { path: self.path(path)? },
            Origin::Git { rev, path } => {
                Origin::Git { rev: rev.clone(), path: self.git_path(path)? }
            }
            Origin::Piped => self.require(&Capability::Piped).map(|()| Origin::Piped)?,
            Origin::Http { name, .. } => {
                self.require(&Capability::Http(name.clone())).map(|()| origin.clone())?
            }
        };
        let opened = world::open(self.world.as_mut(), &origin)?;
        let opened = match &mut self.recorder {
            Some(recorder) => recorder.keep(&origin, opened)?,
            None => opened,
        };
        if !self.opened.contains(&origin) {
            self.execution.receipt.note_read(label(&origin), opened.size);
            self.opened.insert(origin);
        }
        Ok(opened)
    }

    pub(super) fn query(&mut self, query: &Query) -> Result<Value, Failure> {
        let (subject, answer) = match query {
            Query::Exists { path } => {
                (path.clone(), self.stat(path, false).map(|stat| stat.is_some().into()))
            }
            Query::Stat { path } => (
                path.clone(),
                self.stat(path, true).and_then(|stat| stat.ok_or_else(|| world::missing(path))),
            ),
            Query::Glob { patterns, skip_ignored } => {
                (patterns.join(", "), self.glob(patterns, *skip_ignored))
            }
            Query::Git(query) => (query.to_string(), self.git(query.clone())),
        };
        answer.inspect_err(|failure| self.note_failure(&subject, failure))
    }

    fn git(&mut self, mut query: GitQuery) -> Result<Value, Failure> {
        self.require(&Capability::Git)?;
        if let GitQuery::Exists { path, .. } = &mut query {
            *path = self.git_path(path)?;
        }
        let answer = world::git::answer(self.world.as_mut(), &query)?;
        if let Some(recorder) = &mut self.recorder {
            recorder.asked(&query, &answer);
        }
        Ok(answer)
    }

    fn stat(&mut self, path: &str, tells_size: bool) -> Result<Option<Value>, Failure> {
        let path = self.path(path)?;
        let Some(stat) = self.world.stat(&path)? else { return Ok(None) };
        match &mut self.recorder {
            Some(recorder) if stat.is_folder => recorder.saw_folder(&path),
            Some(recorder) => recorder.saw_file(&path, if tells_size { stat.size } else { 0 }),
            None => {}
        }
        let kind = if stat.is_folder { "directory" } else { "file" };
        Ok(Some(json!({"kind": kind, "size": stat.size, "modifiedMs": stat.modified_ms})))
    }

    fn glob(&mut self, patterns: &[String], skip_ignored: bool) -> Result<Value, Failure> {
        let name = abridge(&patterns.join(", "), 200);
        let patterns =
            patterns.iter().map(|pattern| self.path(pattern)).collect::<Result<Vec<_>, _>>()?;
        let exists = &mut |path: &str| self.world.stat(path).is_ok_and(|found| found.is_some());
        let patterns = Patterns::new(patterns, exists)?;
        let Matches { mut paths, mut left_out } = self.world.glob(&patterns, skip_ignored)?;
        for list in [&mut paths, &mut left_out] {
            list.sort_unstable();
            list.dedup();
        }
        let receipt = &mut self.execution.receipt;
        if !left_out.is_empty() {
            let message = format!(
                "{} left out: secrets, denied files, links that lead elsewhere or special files.",
                left_out.len()
            );
            let count = Some(left_out.len() as u64);
            left_out.truncate(MAX_SAMPLES);
            receipt.note_problem(Problem {
                count,
                samples: left_out,
                ..Problem::new(ProblemKind::LeftOut, &name, message)
            });
        }
        if paths.is_empty() {
            receipt.note_problem(Problem::new(ProblemKind::EmptyGlob, name, "No file matches."));
        } else {
            for pattern in patterns.unmatched(&paths).map(|pattern| abridge(pattern, 200)) {
                let problem = Problem::new(ProblemKind::EmptyGlob, pattern, "No file matches.");
                receipt.note_problem(problem);
            }
        }
        if let Some(recorder) = &mut self.recorder {
            paths.iter().for_each(|path| recorder.saw_file(path, 0));
        }
        Ok(paths.into())
    }

    /// Takes in what only the worker saw, within bounds that a worker cannot be trusted to keep.
    pub(super) fn note(&mut self, note: Note) {
        match note {
            Note::Console(line) => {
                self.console_bytes += line.len();
                if self.execution.console.len() < MAX_CONSOLE_LINES
                    && self.console_bytes <= MAX_CONSOLE_BYTES
                {
                    self.execution.console.push(line);
                }
            }
            Note::Problem(Problem { kind: ProblemKind::ReadFailed, path, message, .. }) => {
                self.note_failure(&path, &Failure::new(FailureCode::ReadFailed, message));
            }
            Note::Problem(problem) => self.execution.receipt.note_problem(Problem {
                path: abridge(&problem.path, 500),
                message: abridge(&problem.message, 500),
                samples: problem
                    .samples
                    .iter()
                    .take(MAX_SAMPLES)
                    .map(|it| abridge(it, 200))
                    .collect(),
                ..problem
            }),
        }
    }

    pub(super) fn finish(mut self, outcome: Outcome) -> Execution {
        self.world.account(&mut self.execution);
        let failed_read = self.execution.failed_read.as_ref();
        let capture =
            self.recorder.map(|recorder| recorder.finish(self.world.as_mut(), failed_read));
        Execution { outcome, capture, read_secret: self.world.read_secret(), ..self.execution }
    }

    /// The one spelling of a path or pattern that the routine may ask about.
    fn path(&mut self, path: &str) -> Result<String, Failure> {
        self.require(&Capability::Files)?;
        self.spell(path)
    }

    /// The one spelling of a path within the repository.
    fn git_path(&mut self, path: &str) -> Result<String, Failure> {
        self.require(&Capability::Git)?;
        let spelt = self.spell(path)?;
        if spelt.starts_with('/') {
            let message = format!("`{path}` is outside this project, so git does not hold it.");
            return Err(Failure::new(FailureCode::Denied, message));
        }
        Ok(spelt)
    }

    fn spell(&mut self, path: &str) -> Result<String, Failure> {
        let root = self.world.root();
        if let (Some(recorder), Some(root)) = (&mut self.recorder, root)
            && Path::new(path).starts_with(root)
        {
            recorder.used_root(root);
        }
        world::normalise(path, root)
    }

    fn require(&self, capability: &Capability) -> Result<(), Failure> {
        if self.job.capabilities.contains(capability) {
            return Ok(());
        }
        Err(Failure::new(
            FailureCode::Denied,
            format!("The contract does not ask for `{capability}`."),
        )
        .with_hint(format!("Add \"{capability}\" to its `capabilities`.")))
    }

    fn note_failure(&mut self, path: &str, failure: &Failure) {
        let kind = if failure.code == FailureCode::Denied {
            ProblemKind::Denied
        } else {
            ProblemKind::ReadFailed
        };
        let message = abridge(&failure.message, 500);
        self.execution.receipt.note_problem(Problem::new(kind, abridge(path, 500), &message));
        self.execution.failed_read.get_or_insert_with(|| Failure { message, ..failure.clone() });
    }
}

/// How a receipt names a source.
fn label(origin: &Origin) -> String {
    match origin {
        Origin::File { path } => path.clone(),
        Origin::Piped => "(piped)".to_owned(),
        Origin::Git { rev, path } => format!("{rev}:{path}"),
        Origin::Http { name, .. } => format!("http:{name}"),
    }
}
