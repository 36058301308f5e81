//! A provider's token counters, and their sums.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// A coding client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Client {
    /// Claude Code, whose cache counters stand beside its input.
    Claude,
    /// Codex, whose cache counters are within its input.
    Codex,
}

impl Client {
    /// Every client.
    pub const ALL: [Self; 2] = [Self::Claude, Self::Codex];

    /// The name of its program.
    pub fn command(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
        }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
        })
    }
}

/// Token counters as a provider reports them. One that it left out is unknown, not zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counters {
    /// Input: with the cache counters for Codex, and without them for Claude Code.
    pub input: Option<u64>,
    /// Input that was read from the cache.
    pub cache_read: Option<u64>,
    /// Input that was written to the cache.
    pub cache_write: Option<u64>,
    /// Output, with reasoning.
    pub output: Option<u64>,
    /// The part of the output that was reasoning.
    pub reasoning: Option<u64>,
}

impl Counters {
    /// The counters' published names.
    pub const NAMES: [&'static str; 5] =
        ["input", "cache_read", "cache_write", "output", "reasoning"];

    /// The counters, in the order of [`Counters::NAMES`].
    pub fn values(&self) -> [Option<u64>; 5] {
        [self.input, self.cache_read, self.cache_write, self.output, self.reasoning]
    }

    /// The reverse of [`Counters::values`].
    pub fn from_values(values: [Option<u64>; 5]) -> Self {
        let [input, cache_read, cache_write, output, reasoning] = values;
        Self { input, cache_read, cache_write, output, reasoning }
    }

    /// Every token that is known to have gone in or come out, each counted once.
    pub fn total(&self, client: Client) -> u64 {
        let beside = match client {
            Client::Claude => [self.cache_read, self.cache_write],
            Client::Codex => [None, None],
        };
        let all = [self.input, self.output].into_iter().chain(beside);
        all.flatten().fold(0, u64::saturating_add)
    }
}

/// The counters of some responses, added up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    /// How many responses: the round trips to the model.
    pub responses: u64,
    /// The sum of what was reported; unknown where no response reported it.
    #[serde(flatten)]
    pub counters: Counters,
    /// How many responses left each counter out. Such a sum is only a lower bound.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub unreported: BTreeMap<String, u64>,
}

/// [`Totals`] in the making.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sum {
    responses: u64,
    sums: [u64; 5],
    unreported: [u64; 5],
}

impl Sum {
    pub(crate) fn add(&mut self, counters: &Counters) {
        self.responses += 1;
        for (index, value) in counters.values().into_iter().enumerate() {
            match value {
                Some(value) => self.sums[index] = self.sums[index].saturating_add(value),
                None => self.unreported[index] += 1,
            }
        }
    }

    pub(crate) fn totals(&self) -> Totals {
        let known = |index: usize| self.responses == 0 || self.unreported[index] < self.responses;
        let values = std::array::from_fn(|index| known(index).then_some(self.sums[index]));
        let unreported = Counters::NAMES.into_iter().zip(self.unreported).filter(|(_, n)| *n > 0);
        Totals {
            responses: self.responses,
            counters: Counters::from_values(values),
            unreported: unreported.map(|(name, n)| (name.to_owned(), n)).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_that_nobody_reported_is_unknown_and_a_partial_one_is_marked() {
        let mut sum = Sum::default();
        sum.add(&Counters { input: Some(5), output: Some(1), ..Counters::default() });
        sum.add(&Counters { input: Some(7), ..Counters::default() });
        let totals = sum.totals();
        assert_eq!(totals.counters.values(), [Some(12), None, None, Some(1), None]);
        assert_eq!((totals.unreported.get("input"), totals.unreported["output"]), (None, 1));
    }

    #[test]
    fn the_cache_is_beside_input_for_claude_and_within_it_for_codex() {
        let counters = Counters::from_values([100, 40, 10, 20, 5].map(Some));
        assert_eq!(Client::ALL.map(|client| counters.total(client)), [170, 120]);
    }
}
