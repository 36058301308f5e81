//! Gathers like work from every conversation, and ranks what recurs.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::cluster::Clusters;
use super::command::{self, Finding};
use super::excerpt::{redact, spell};
use super::{Candidate, Kind, Occurrence, sequence};
use crate::json::abridge;
use crate::usage::shell::file_name;
use crate::usage::{Ledger, Step, Trip, Turn, fingerprint, once};
use crate::{Redactor, Timestamp};

/// Work done in fewer separate requests than this is not a habit.
const MIN_OCCURRENCES: usize = 3;
/// One read is work only when it is this large, so that summarising it is.
const LARGE_READ_BYTES: usize = 4096;
const MAX_CANDIDATES: usize = 100;
const MAX_EVIDENCE: usize = 3;
const MAX_STEPS_SHOWN: usize = 12;

/// One request, with those of its calls that are not copies from another transcript.
struct Episode<'a> {
    ledger: &'a Ledger,
    turn: &'a Turn,
    steps: Vec<(&'a Step, Finding)>,
}

/// The same work, by the episodes that it was done in.
struct Group<'a> {
    kind: Kind,
    shape: String,
    /// In how many different forms it must have been done.
    min_forms: usize,
    steps: BTreeMap<usize, Vec<&'a Step>>,
}

impl<'a> Group<'a> {
    fn new(kind: Kind, shape: &str, min_forms: usize) -> Self {
        Self { kind, shape: shape.to_owned(), min_forms, steps: BTreeMap::new() }
    }

    fn recurs(&self) -> bool {
        self.steps.len() >= MIN_OCCURRENCES && self.forms().len() >= self.min_forms
    }

    /// Each different spelling of it, with its latest episode.
    fn forms(&self) -> HashMap<Vec<String>, usize> {
        let form = |steps: &[&Step]| steps.iter().map(|step| spell(&step.act)).collect();
        self.steps.iter().map(|(episode, steps)| (form(steps), *episode)).collect()
    }

    fn candidate(&self, episodes: &[Episode<'a>], redactor: &Redactor) -> Candidate {
        let mut trips = HashMap::new();
        for (episode, steps) in &self.steps {
            let ledger = episodes[*episode].ledger;
            for place in steps.iter().flat_map(|step| [step.trip, step.trip + 1]) {
                let is_part =
                    |it: &&Trip| !it.opens_turn || steps.iter().any(|step| step.trip == place);
                if let Some(trip) = ledger.trips.get(place).filter(is_part) {
                    trips.insert((&ledger.path, place), trip.counters.total(ledger.client));
                }
            }
        }
        let mut forms: Vec<_> = self.forms().into_iter().collect();
        forms.sort_by_key(|(_, episode)| Reverse(*episode));
        let evidence = forms.iter().take(MAX_EVIDENCE).map(|(steps, episode)| {
            let Episode { ledger, turn, .. } = &episodes[*episode];
            Occurrence {
                client: ledger.client,
                path: ledger.path.clone(),
                at: ledger.trips[self.steps[episode][0].trip].at.map(Timestamp),
                prompt: redact(&turn.prompt, redactor),
                steps: steps
                    .iter()
                    .take(MAX_STEPS_SHOWN)
                    .map(|step| redact(step, redactor))
                    .collect(),
            }
        });
        let first = self.steps.values().flatten().next().map(|step| spell(&step.act));
        let identity =
            if self.kind == Kind::Script { first.as_ref() } else { None }.unwrap_or(&self.shape);
        Candidate {
            number: 0,
            id: format!("{:016x}", fingerprint(identity.as_bytes())),
            kind: self.kind,
            summary: abridge(&redact(&self.shape, redactor), 120),
            occurrences: self.steps.len(),
            conversations: trips.keys().map(|(path, _)| path).collect::<HashSet<_>>().len(),
            round_trips: trips.len(),
            tokens: trips.into_values().fold(0, u64::saturating_add),
            routine: None,
            evidence: evidence.collect(),
        }
    }
}

/// The work that recurs, costliest first.
pub(super) fn candidates(ledgers: &[Ledger], redactor: &Redactor) -> Vec<Candidate> {
    let episodes = episodes(ledgers);
    let mut groups = jobs(&episodes);
    for way in 0..2 {
        let taken = groups.iter().flat_map(|group| group.steps.keys().copied()).collect();
        groups.extend(sequences(&episodes, &taken, way));
    }
    let mut all: Vec<_> = groups.iter().map(|group| group.candidate(&episodes, redactor)).collect();
    all.sort_by(|a, b| (b.round_trips, b.tokens, &a.id).cmp(&(a.round_trips, a.tokens, &b.id)));
    let ranked = all.into_iter().zip(1..=MAX_CANDIDATES);
    ranked.map(|(candidate, number)| Candidate { number, ..candidate }).collect()
}

/// Every request of the project, oldest first.
fn episodes(ledgers: &[Ledger]) -> Vec<Episode<'_>> {
    let counted: HashSet<_> = once::responses(ledgers).into_iter().collect();
    let mut episodes = Vec::new();
    for (index, ledger) in ledgers.iter().enumerate() {
        for turn in &ledger.turns {
            let own = turn.steps.iter().filter(|step| counted.contains(&(index, step.trip)));
            let steps: Vec<_> = own.map(|step| (step, command::of(&step.act))).collect();
            episodes.extend((!steps.is_empty()).then_some(Episode { ledger, turn, steps }));
        }
    }
    episodes.sort_by_key(|episode| episode.ledger.trips[episode.steps[0].0.trip].at);
    episodes
}

/// The commands and scripts that recur.
fn jobs<'a>(episodes: &[Episode<'a>]) -> Vec<Group<'a>> {
    let (mut groups, mut clusters) = (HashMap::new(), Clusters::default());
    for (index, episode) in episodes.iter().enumerate() {
        for (step, finding) in &episode.steps {
            let Finding::Job(job) = finding else { continue };
            let (kind, key) = match job.skeleton.is_empty() {
                true => (Kind::Command, (None, job.shape.as_str())),
                false => (Kind::Script, (Some(clusters.place(&job.skeleton)), "")),
            };
            let min_forms = if job.is_slight { MIN_OCCURRENCES } else { 1 };
            let group =
                groups.entry(key).or_insert_with(|| Group::new(kind, &job.shape, min_forms));
            group.steps.entry(index).or_default().push(step);
        }
    }
    groups.into_values().filter(Group::recurs).collect()
}

/// The sequences that recur among the episodes that are not `taken`, going by one `way` of naming.
fn sequences<'a>(episodes: &[Episode<'a>], taken: &BTreeSet<usize>, way: usize) -> Vec<Group<'a>> {
    let mut groups = HashMap::new();
    for (index, episode) in episodes.iter().enumerate().filter(|(index, _)| !taken.contains(index))
    {
        if let Some((shape, steps)) = gathering(episode, way) {
            let group = Group::new(Kind::Sequence, &shape, 2);
            groups.entry(shape).or_insert(group).steps.insert(index, steps);
        }
    }
    groups.into_values().filter(Group::recurs).collect()
}

/// What an episode read, if it did nothing but gather data.
fn gathering<'a>(episode: &Episode<'a>, way: usize) -> Option<(String, Vec<&'a Step>)> {
    let (mut paths, mut steps) = (Vec::new(), Vec::new());
    for (step, finding) in &episode.steps {
        let read = match finding {
            Finding::Changes => return None,
            Finding::Looks(paths) => paths,
            Finding::Job(job) => &job.paths,
        };
        // A folder is listed on the way to its files.
        let before = paths.len();
        let is_file = |path: &&String| path.starts_with("git ") || file_name(path).contains('.');
        paths.extend(read.iter().filter(is_file).map(String::as_str));
        steps.extend((paths.len() > before).then_some(*step));
    }
    let first = steps.first()?;
    let is_work = paths.iter().any(|path| *path != paths[0])
        || steps.len() > 1
        || first.output_bytes >= LARGE_READ_BYTES;
    let folder = episode.ledger.folders.get(episode.ledger.trips[first.trip].folder? as usize)?;
    let shape = sequence::shapes(&paths, folder).filter(|_| is_work)?[way].take()?;
    Some((shape, steps))
}
