//! Turns what a run learnt from git into a made-up repository.
//!
//! A fixture is a world and not a list of answers, so each question is put again to the finished
//! fixtures. If one gets another answer, there is no capture.

use std::collections::BTreeSet;

use clearings_core::{Failure, FileFixture, Fixtures, GitCommit, GitHistory};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::super::world::git::{self, Change, Status};
use super::super::world::{FixtureWorld, World};
use super::Recorder;
use crate::deadline::Deadline;
use crate::protocol::{GitQuery, Origin};

impl Recorder<'_> {
    /// Notes a question about the repository, with its answer.
    pub(in crate::host) fn asked(&mut self, query: &GitQuery, answer: &Value) {
        let is_new = !self.git_answers.iter().any(|(earlier, _)| earlier == query);
        if self.fixtures.is_ok() && is_new {
            // That a file exists is shown by the file, which is counted when it is kept.
            self.spend(if answer == true { 0 } else { answer.to_string().len() as u64 });
            self.git_answers.push((query.clone(), answer.clone()));
        }
    }

    /// Adds what is needed to answer the noted questions, and the files that were only seen.
    pub(super) fn add_known(&mut self, world: &mut dyn World) -> Result<(), String> {
        let answers = std::mem::take(&mut self.git_answers);
        let mut compared = Vec::new();
        for (query, answer) in &answers {
            if let GitQuery::Exists { rev, .. } | GitQuery::Changes { rev } = query {
                self.fixtures
                    .as_mut()
                    .map_err(|why| why.clone())?
                    .git
                    .entry(rev.clone())
                    .or_default();
            }
            match query {
                GitQuery::Exists { rev, path } if answer == true => {
                    self.fetch(Origin::Git { rev: rev.clone(), path: path.clone() }, world)?;
                }
                GitQuery::Changes { rev } => {
                    compared.push((rev, self.add_changed(rev, read(answer), world)?));
                }
                _ => {}
            }
        }
        // A file that was read on one side needs no stand-in, and a stand-in is on both sides too.
        compared.iter().for_each(|(rev, changed)| self.add_unchanged(rev, changed));
        self.add_unread();
        compared.iter().for_each(|(rev, changed)| self.add_unchanged(rev, changed));
        let fixtures = self.fixtures.as_mut().map_err(|why| why.clone())?;
        fixtures.history = history(&answers, world).map_err(|failure| failure.message)?;
        replay(fixtures, &answers, self.deadline)
    }

    /// Keeps both sides of each change, and gives the paths.
    fn add_changed(
        &mut self,
        rev: &str,
        changes: Vec<Change>,
        world: &mut dyn World,
    ) -> Result<BTreeSet<String>, String> {
        for Change { path, status, .. } in &changes {
            if *status != Status::Added {
                self.fetch(Origin::Git { rev: rev.to_owned(), path: path.clone() }, world)?;
            }
            if *status != Status::Deleted {
                self.fetch(Origin::File { path: path.clone() }, world)?;
            }
        }
        Ok(changes.into_iter().map(|change| change.path).collect())
    }

    /// Copies each other file to the side that lacks it, so that it does not pass for a change.
    fn add_unchanged(&mut self, rev: &str, changed: &BTreeSet<String>) {
        let Ok(Fixtures { files, git, .. }) = &mut self.fixtures else { return };
        let old = git.entry(rev.to_owned()).or_default();
        let mut copied = 0;
        for (path, fixture) in old.clone().into_iter().chain(files.clone()) {
            for side in [&mut *old, &mut *files] {
                if let FileFixture::Bytes(bytes) = &fixture
                    && !(changed.contains(&path)
                        || side.contains_key(&path)
                        || path.starts_with('/'))
                {
                    copied += bytes.len() as u64;
                    side.insert(path.clone(), fixture.clone());
                }
            }
        }
        self.spend(copied);
    }
}

fn read<T: DeserializeOwned + Default>(answer: &Value) -> T {
    serde_json::from_value(answer.clone()).unwrap_or_default()
}

/// The commits, names and tags that the answers speak of.
fn history(answers: &[(GitQuery, Value)], world: &mut dyn World) -> Result<GitHistory, Failure> {
    let mut history = GitHistory::default();
    let (mut logged, mut implied) = (Vec::new(), Vec::new());
    for (query, answer) in answers {
        let revs = match query {
            GitQuery::Resolve { rev } => vec![rev],
            GitQuery::Log { rev, since, .. } => since.iter().chain([rev]).collect(),
            GitQuery::MergeBase { a, b } => vec![a, b],
            GitQuery::Exists { .. } | GitQuery::Changes { .. } | GitQuery::Tags => Vec::new(),
        };
        for rev in &revs {
            history.refs.extend(world.resolve(rev)?.map(|id| ((*rev).clone(), id)));
        }
        match query {
            GitQuery::Tags => history.tags = world.tags()?,
            GitQuery::Log { .. } => logged.extend(read::<Vec<GitCommit>>(answer)),
            GitQuery::MergeBase { .. } => {
                let base = read::<Option<String>>(answer);
                let tips = revs.iter().filter_map(|rev| history.refs.get(*rev));
                implied.extend(tips.chain(&base).map(|id| GitCommit {
                    id: id.clone(),
                    parents: Some(base.iter().filter(|base| *base != id).cloned().collect()),
                    ..GitCommit::default()
                }));
            }
            _ => {}
        }
    }
    let mut listed = BTreeSet::new();
    history.commits =
        logged.into_iter().chain(implied).filter(|it| listed.insert(it.id.clone())).collect();
    Ok(history)
}

fn replay(
    fixtures: &Fixtures,
    answers: &[(GitQuery, Value)],
    deadline: Deadline<'_>,
) -> Result<(), String> {
    let mut world = FixtureWorld::new(fixtures, Fixtures::DEFAULT_NOW, deadline);
    match answers.iter().find(|(query, real)| git::answer(&mut world, query).as_ref() != Ok(real)) {
        Some((query, _)) => Err(format!("An example cannot repeat the answer to `{query}`.")),
        None => Ok(()),
    }
}
