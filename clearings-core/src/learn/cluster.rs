//! Groups scripts that are nearly the same, without comparing every pair.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

/// The share of their three-word runs that two scripts must have in common, in percent.
const MIN_OVERLAP: usize = 65;
/// Scripts are compared when their two smallest hashes agree in any of this many orderings.
const BANDS: u64 = 12;
const MAX_COMPARED: usize = 16;

/// The first script of each group.
#[derive(Default)]
pub(super) struct Clusters {
    leaders: Vec<Vec<u64>>,
    buckets: HashMap<[u64; 2], Vec<usize>>,
}

impl Clusters {
    /// The number of the group that a skeleton joins or starts.
    pub(super) fn place(&mut self, skeleton: &[String]) -> usize {
        let mut runs: Vec<_> = skeleton.windows(3).map(hash).collect();
        runs.sort_unstable();
        runs.dedup();
        let least = |ordering: u64| {
            let odd = hash(ordering) | 1;
            runs.iter().map(|run| run.wrapping_mul(odd)).min().unwrap_or_default()
        };
        let keys: Vec<_> = (0..BANDS).map(|band| [least(band * 2), least(band * 2 + 1)]).collect();
        let near = keys.iter().filter_map(|key| self.buckets.get(key));
        let mut near = near.flat_map(|bucket| bucket.iter().rev().take(MAX_COMPARED));
        if let Some(leader) = near.find(|leader| overlaps(&self.leaders[**leader], &runs)) {
            return *leader;
        }
        for key in keys {
            self.buckets.entry(key).or_default().push(self.leaders.len());
        }
        self.leaders.push(runs);
        self.leaders.len() - 1
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn overlaps(a: &[u64], b: &[u64]) -> bool {
    let common = a.iter().filter(|run| b.binary_search(run).is_ok()).count();
    common * 100 >= (a.len() + b.len() - common) * MIN_OVERLAP
}
