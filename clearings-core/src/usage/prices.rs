//! Prices that a person has stated. None is built in, because none stays true.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Client, Counters};
use crate::Error;

/// One model's prices, in US dollars a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rates {
    input: f64,
    cache_read: f64,
    #[serde(default)]
    cache_write: Option<f64>,
    output: f64,
}

/// Prices by model.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Prices(BTreeMap<String, Rates>);

impl Prices {
    /// Reads `{"MODEL": {"input", "cache_read", "cache_write"?, "output"}}`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::with_hint(
                format!("The prices cannot be read: {cause}."),
                r#"Give US dollars a million tokens: {"MODEL": {"input": 3, "cache_read": 0.3, "cache_write": 3.75, "output": 15}}"#,
            )
        };
        let prices: BTreeMap<String, Rates> =
            serde_json::from_str(text).map_err(|error| refuse(&error))?;
        for (model, Rates { input, cache_read, cache_write, output }) in &prices {
            if [*input, *cache_read, cache_write.unwrap_or(0.0), *output].iter().any(|n| *n < 0.0) {
                return Err(refuse(&format!("`{model}` has a negative price")));
            }
        }
        Ok(Self(prices))
    }

    /// What these tokens cost; unknown without a price for each kind that was spent.
    pub(crate) fn usd(&self, client: Client, model: &str, counters: &Counters) -> Option<f64> {
        let rates = self.0.get(model)?;
        // Input whose cache counters were left out is all at the full price.
        let [read, written] = [counters.cache_read, counters.cache_write].map(|n| n.unwrap_or(0));
        let fresh = match client {
            Client::Claude => counters.input?,
            Client::Codex => counters.input?.saturating_sub(read).saturating_sub(written),
        };
        let writing = if written == 0 { 0.0 } else { written as f64 * rates.cache_write? };
        let reading = fresh as f64 * rates.input + read as f64 * rates.cache_read;
        Some((reading + writing + counters.output? as f64 * rates.output) / 1e6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_token_is_priced_once_and_only_at_a_stated_price() {
        let text = r#"{"m": {"input": 10, "cache_read": 1, "cache_write": 20, "output": 100},
            "n": {"input": 10, "cache_read": 1, "output": 100}}"#;
        let prices = Prices::parse(text).unwrap();
        let spent = Counters::from_values([100, 40, 10, 20, 5].map(|n| Some(n * 1_000_000)));
        assert_eq!(prices.usd(Client::Claude, "m", &spent), Some(3240.0));
        assert_eq!(prices.usd(Client::Codex, "m", &spent), Some(2740.0));
        assert_eq!(prices.usd(Client::Claude, "n", &spent), None);
        assert_eq!(prices.usd(Client::Claude, "other", &spent), None);
        assert!(Prices::parse(&text.replace("100", "-1")).is_err());
    }
}
