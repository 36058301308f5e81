//! Each response counts once, however many transcripts hold it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::ledger::Trip;
use super::{Ledger, ResponseId};

/// The project's responses, as the index of a ledger and of a trip in it, in that order.
pub(crate) fn responses(ledgers: &[Ledger]) -> Vec<(usize, usize)> {
    let threads: HashMap<_, _> = ledgers.iter().map(|ledger| (ledger.thread, ledger)).collect();
    let mut copies = Vec::with_capacity(ledgers.iter().map(|ledger| ledger.trips.len()).sum());
    for (index, ledger) in ledgers.iter().enumerate().filter(|(_, it)| it.concerns_project()) {
        let parent =
            ledger.parent.filter(|id| *id != ledger.thread).and_then(|id| threads.get(&id));
        let replayed = parent.map_or(0, |parent| replayed(ledger, parent));
        for (place, trip) in ledger.trips.iter().enumerate().skip(replayed) {
            let id = match trip.id {
                Some(ResponseId::Given(id)) => id,
                // Unrelated conversations may reach the same totals.
                Some(ResponseId::Running(totals)) => totals ^ ledger.thread,
                None => continue,
            };
            if ledger.is_projects(trip) {
                let largest = Reverse(trip.counters.total(ledger.client));
                copies.push((id, trip.sidechain, largest, index, place));
            }
        }
    }
    copies.sort_unstable();
    copies.dedup_by_key(|copy| copy.0);
    let mut kept: Vec<_> = copies.into_iter().map(|copy| (copy.3, copy.4)).collect();
    kept.sort_unstable();
    kept
}

/// Like [`responses`], with each looked up.
pub(crate) fn trips(ledgers: &[Ledger]) -> impl Iterator<Item = (&Ledger, &Trip)> {
    responses(ledgers)
        .into_iter()
        .map(|(index, place)| (&ledgers[index], &ledgers[index].trips[place]))
}

/// How many of a fork's first responses are its parent's, which older releases of Codex replay.
fn replayed(fork: &Ledger, parent: &Ledger) -> usize {
    let running = |trip: &Trip| match trip.id {
        Some(ResponseId::Running(totals)) => Some(totals),
        _ => None,
    };
    let parents: HashSet<_> = parent.trips.iter().filter_map(running).collect();
    fork.trips
        .iter()
        .take_while(|trip| running(trip).is_some_and(|it| parents.contains(&it)))
        .count()
}
