//! The ledger of model requests, and the daily limits that it enforces.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::{Deserialize, Serialize};

use super::{Connection, ModelRequest, Price, Settings, TokenUsage, refuse};
use crate::timestamp::DAY_MS;
use crate::{Error, Library, Project, RoutineId, RoutineName, StoreError, Timestamp};

/// What a coding client adds to a prompt, and what an endpoint does, at most.
const CLIENT_OVERHEAD_TOKENS: u64 = 20_000;
const ENDPOINT_OVERHEAD_TOKENS: u64 = 500;

/// Keeps the authoring settings and the ledger.
pub trait LedgerStore {
    /// The settings, if any were ever chosen.
    fn authoring_settings(&self) -> Result<Option<Settings>, StoreError>;

    /// Replaces the settings.
    fn set_authoring_settings(&self, settings: &Settings) -> Result<(), StoreError>;

    /// Adds a charge and syncs it to disk, if `admit` accepts the charges made since `since`.
    /// No other process adds one in between. Fails with [`StoreError::Stale`] if its id is taken.
    fn reserve(
        &self,
        charge: &Charge,
        since: Timestamp,
        admit: &mut dyn FnMut(&[Charge]) -> bool,
    ) -> Result<(), StoreError>;

    /// Replaces what the charge with this id used and cost.
    fn settle(&self, id: &str, usage: &TokenUsage, usd: Option<f64>) -> Result<(), StoreError>;

    /// The charges made since a moment, oldest first: of one project, or of all.
    fn charges(&self, project: Option<&str>, since: Timestamp) -> Result<Vec<Charge>, StoreError>;
}

/// What a request was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// A new routine's contract and examples.
    Blueprint,
    /// The first try at source.
    Source,
    /// Another try, after a failure.
    Repair,
    /// A provider check.
    Check,
}

/// How much of the day's allowance a piece of work may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Share {
    /// All of it.
    #[default]
    Whole,
    /// Half, between all such work, so that the rest is left for what a person asks for.
    Half,
}

/// One request in the ledger. It is written before the request is sent.
#[derive(Clone, Debug, PartialEq)]
pub struct Charge {
    /// Its identity.
    pub id: String,
    /// The id of the project that made it.
    pub project: String,
    /// The piece of work that it belongs to.
    pub job: String,
    /// The routine. A new one is known only once its proposal is approved.
    pub routine: Option<RoutineId>,
    /// When it was reserved.
    pub at: Timestamp,
    /// What it was for.
    pub task: Task,
    /// Which part of the allowance it came from.
    pub share: Share,
    /// What it used; none until the provider reports that.
    pub usage: Option<TokenUsage>,
    /// The most that it could cost until then, and afterwards what it did cost; none with no price.
    pub usd: Option<f64>,
}

/// Requests, added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spent {
    /// How many there were, failures and retries included.
    pub requests: u32,
    /// How many of them reported no usage, so that their tokens are missing here.
    pub unreported: u32,
    /// Input tokens, cached ones included.
    pub input_tokens: u64,
    /// Output tokens.
    pub output_tokens: u64,
    /// The cost, as far as it is known.
    pub usd: Option<f64>,
}

impl Spent {
    pub(super) fn add(&mut self, charge: &Charge) {
        let usage = charge.usage.unwrap_or_default();
        self.requests += 1;
        self.unreported += u32::from(charge.usage.is_none());
        self.input_tokens = self.input_tokens.saturating_add(usage.input);
        self.output_tokens = self.output_tokens.saturating_add(usage.output);
        self.usd = charge.usd.map(|usd| usd + self.usd.unwrap_or(0.0)).or(self.usd);
    }

    fn of<'a>(charges: impl IntoIterator<Item = &'a Charge>) -> Self {
        let mut spent = Self::default();
        charges.into_iter().for_each(|charge| spent.add(charge));
        spent
    }
}

/// Where today stands against the limits. A day runs from midnight, UTC.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Allowance {
    /// The daily allowance.
    pub requests_per_day: u32,
    /// What is left of it.
    pub requests_left: u32,
    /// The daily spending limit.
    pub spend_limit_usd: Option<f64>,
    /// What today's requests came to, in every project.
    pub today: Spent,
    /// When the next day starts.
    pub resets_at: Timestamp,
}

/// What models have spent on one routine.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct RoutineSpending {
    /// The routine; none for work that never became one, and for provider checks.
    pub routine_id: Option<RoutineId>,
    /// Its name now.
    pub routine: Option<RoutineName>,
    /// Before it was first saved.
    pub authoring: Spent,
    /// On changing it since.
    pub repair: Spent,
}

impl Price {
    #[expect(clippy::cast_precision_loss, reason = "token counts are far below 2^53")]
    fn of(self, input: u64, output: u64) -> f64 {
        (input as f64 * self.input + output as f64 * self.output) / 1e6
    }
}

/// The most that a request can cost. No token is shorter than a byte.
pub(super) fn worst_cost(connection: &Connection, request: &ModelRequest) -> Option<f64> {
    let bytes = request.system.len() + request.prompt.len() + request.schema.to_string().len();
    let overhead =
        if connection.is_client() { CLIENT_OVERHEAD_TOKENS } else { ENDPOINT_OVERHEAD_TOKENS };
    Some(connection.price?.of(bytes as u64 + overhead, connection.max_output_tokens.into()))
}

/// What a request did cost: by the given price or by the provider's own figure, whichever is more.
pub(super) fn cost(connection: &Connection, usage: &TokenUsage) -> Option<f64> {
    let priced = connection.price.map(|price| price.of(usage.input, usage.output));
    priced.into_iter().chain(usage.usd).reduce(f64::max)
}

pub(super) fn start_of_day(at: Timestamp) -> Timestamp {
    Timestamp(at.0 - at.0.rem_euclid(DAY_MS))
}

/// Refuses a charge that would pass a limit, given the day's earlier ones.
pub(super) fn admit(settings: &Settings, today: &[Charge], charge: &Charge) -> Result<(), Error> {
    within(settings, Spent::of(today), charge, Share::Whole)?;
    if charge.share == Share::Whole {
        return Ok(());
    }
    let halves = today.iter().filter(|earlier| earlier.share == Share::Half);
    within(settings, Spent::of(halves), charge, Share::Half)
}

fn within(settings: &Settings, spent: Spent, charge: &Charge, share: Share) -> Result<(), Error> {
    let (parts, subject) = match share {
        Share::Whole => (1, "Today's"),
        Share::Half => (2, "This work may use half of the day's limits, and its"),
    };
    let requests = settings.requests_per_day / parts;
    if spent.requests >= requests {
        return Err(refuse(
            "allowance_spent",
            format!("{subject} allowance of {requests} model requests is used up."),
            "It starts again at midnight, UTC. Raise it with `clearings connect --requests-per-day N`.",
        ));
    }
    let (used, next) = (spent.usd.unwrap_or(0.0), charge.usd.unwrap_or(0.0));
    match settings.spend_limit_usd.map(|limit| limit / f64::from(parts)) {
        Some(limit) if used + next > limit => Err(refuse(
            "spend_limit",
            format!(
                "{subject} spending limit is ${limit}; ${used:.4} is spent or reserved, and the next request could cost ${next:.4}."
            ),
            "It starts again at midnight, UTC. Raise it with `clearings connect --spend-limit USD`.",
        )),
        _ => Ok(()),
    }
}

impl Library {
    pub(super) fn allowance(&self, settings: &Settings) -> Result<Allowance, Error> {
        let start = start_of_day(self.clock.now());
        let today = Spent::of(&self.store.charges(None, start)?);
        Ok(Allowance {
            requests_per_day: settings.requests_per_day,
            requests_left: settings.requests_per_day.saturating_sub(today.requests),
            spend_limit_usd: settings.spend_limit_usd,
            today,
            resets_at: Timestamp(start.0 + DAY_MS),
        })
    }

    /// What models have ever spent on each of a project's routines, failed proposals included.
    pub fn authoring_spending(&self, project: &Project) -> Result<Vec<RoutineSpending>, Error> {
        let routines = self.store.catalogue(&project.id, None)?.routines;
        let mut all = BTreeMap::new();
        for charge in self.store.charges(Some(&project.id), Timestamp(0))? {
            let id = charge.routine.as_ref();
            let (entry, saved_at) = match all.entry(id.map(|id| id.0.clone())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let routine = routines.iter().find(|routine| Some(&routine.id) == id);
                    let routine = routine.map(|routine| routine.head.name.clone());
                    let operations = id.map(|id| self.store.operations(id)).transpose()?;
                    let saved_at = operations.and_then(|all| Some(all.first()?.at));
                    let spending =
                        RoutineSpending { routine_id: id.cloned(), routine, ..Default::default() };
                    new.insert((spending, saved_at))
                }
            };
            match saved_at.is_some_and(|saved_at| saved_at < charge.at) {
                true => entry.repair.add(&charge),
                false => entry.authoring.add(&charge),
            }
        }
        Ok(all.into_values().map(|(spending, _)| spending).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn charge(share: Share, usd: f64) -> Charge {
        Charge {
            id: String::new(),
            project: String::new(),
            job: String::new(),
            routine: None,
            at: Timestamp(0),
            task: Task::Source,
            share,
            usage: None,
            usd: Some(usd),
        }
    }

    #[test]
    fn half_shares_together_leave_the_other_half() {
        let settings = Settings { requests_per_day: 5, ..Settings::default() };
        let (whole, half) = (charge(Share::Whole, 0.0), charge(Share::Half, 0.0));
        assert!(admit(&settings, &[half.clone(), whole.clone()], &half).is_ok());
        assert!(admit(&settings, &[half.clone(), half.clone()], &half).is_err());
        assert!(admit(&settings, &[half.clone(), half.clone()], &whole).is_ok());
        assert!(admit(&settings, &vec![whole; 5], &half).is_err());
    }

    #[test]
    fn an_unsettled_reservation_counts_against_the_spending_limit() {
        let settings = Settings { spend_limit_usd: Some(1.0), ..Settings::default() };
        let today = [charge(Share::Whole, 0.75)];
        assert!(admit(&settings, &today, &charge(Share::Whole, 0.25)).is_ok());
        let error = admit(&settings, &today, &charge(Share::Whole, 0.26)).unwrap_err();
        assert_eq!(error.refusal().code, "spend_limit");
    }
}
