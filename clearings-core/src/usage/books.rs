//! Adding the ledgers up.

use std::collections::BTreeMap;

use super::ledger::Trip;
use super::names::Renames;
use super::{
    Account, Client, ClientUsage, Clocks, Detail, Ledger, ModelUsage, Prices, RoutineUsage,
    Sources, Standing, Sum, UsageReport, Work, once,
};
use crate::agent::Tool;
use crate::authoring::Spent;
use crate::discovery::Moment;
use crate::json::to_text;
use crate::{Error, Library, Project, Timestamp};

/// The usual rule of thumb. Only estimates that say so use it.
const BYTES_PER_TOKEN: u64 = 4;

/// Responses and their cost.
#[derive(Clone, Copy, Default)]
struct Tab {
    sum: Sum,
    usd: f64,
    unpriced: bool,
}

impl Tab {
    fn add(&mut self, trip: &Trip, usd: Option<f64>) {
        self.sum.add(&trip.counters);
        self.usd += usd.unwrap_or(0.0);
        self.unpriced |= usd.is_none();
    }

    fn usage(&self) -> ClientUsage {
        let totals = self.sum.totals();
        ClientUsage { usd: (!self.unpriced && totals.responses > 0).then_some(self.usd), totals }
    }
}

#[derive(Default)]
struct Books<'a> {
    clients: BTreeMap<Client, Tab>,
    models: BTreeMap<(Client, &'a str), Tab>,
    accounts: BTreeMap<(Option<&'a str>, Work, Client), Tab>,
    reuse_clocks: BTreeMap<Option<&'a str>, Clocks>,
    clocks: Clocks,
    standing: Standing,
    from: Option<i64>,
    to: Option<i64>,
}

impl<'a> Books<'a> {
    fn add(&mut self, ledger: &'a Ledger, trip: &Trip, prices: &Prices, renames: &'a Renames) {
        let (client, model) = (ledger.client, ledger.name(trip.model).unwrap_or("unknown"));
        let usd = prices.usd(client, model, &trip.counters);
        self.clients.entry(client).or_default().add(trip, usd);
        self.models.entry((client, model)).or_default().add(trip, usd);
        if let Some(booking) = trip.booking {
            let today = |name| renames.today(name, trip.at.map(Timestamp));
            let routine = ledger.name(booking.routine).map(today);
            self.accounts.entry((routine, booking.work, client)).or_default().add(trip, usd);
            if booking.work == Work::Reuse {
                // A response that only read the result may have gone on to other tools.
                let trip = Trip { called: booking.made_call, ..trip.clone() };
                self.reuse_clocks.entry(routine).or_default().add(&trip);
            }
        }
        self.clocks.add(trip);
        self.standing.responses += u64::from(trip.with_tools);
        self.standing.hint_bytes += u64::from(trip.hint_bytes);
        self.from = self.from.into_iter().chain(trip.at).min();
        self.to = self.to.max(trip.at);
    }
}

impl Account {
    fn charge(&mut self, round_trips: u64, tokens: u64, usd: Option<f64>) {
        let before = if self.round_trips == 0 { Some(0.0) } else { self.usd };
        self.usd = before.zip(usd).map(|(before, more)| before + more);
        self.round_trips += round_trips;
        self.tokens = self.tokens.saturating_add(tokens);
    }

    fn charge_connection(&mut self, spent: Spent) {
        let tokens = spent.input_tokens.saturating_add(spent.output_tokens);
        self.charge(spent.requests.into(), tokens, spent.usd);
        self.connection = Some(spent);
    }
}

impl Library {
    /// A project's books, from its transcripts and the library's own records. Tokens become money
    /// only at the given prices.
    pub fn usage(&self, project: &Project, prices: &Prices) -> Result<UsageReport, Error> {
        let found = self.ledgers(project, Detail::Books);
        let (renames, mut books) = (self.renames(project)?, Books::default());
        once::trips(&found.ledgers)
            .for_each(|(ledger, trip)| books.add(ledger, trip, prices, &renames));

        let usage_of = |client| books.clients.get(&client).copied().unwrap_or_default().usage();
        let models = books.models.iter().map(|((client, model), tab)| ModelUsage {
            client: *client,
            model: (*model).to_owned(),
            usage: tab.usage(),
        });
        let definition_bytes = to_text(&Tool::definitions()).len() as u64;
        let carried = definition_bytes * books.standing.responses + books.standing.hint_bytes;
        let estimated_tokens = carried / BYTES_PER_TOKEN;
        Ok(UsageReport {
            clients: Client::ALL.into_iter().map(|client| (client, usage_of(client))).collect(),
            models: models.collect(),
            routines: self.routine_books(project, &books, &renames)?,
            standing: Standing { definition_bytes, estimated_tokens, ..books.standing },
            clocks: books.clocks,
            from: books.from.map(Timestamp),
            to: books.to.map(Timestamp),
            sources: Sources::from(&found),
        })
    }

    fn routine_books(
        &self,
        project: &Project,
        books: &Books<'_>,
        renames: &Renames,
    ) -> Result<Vec<RoutineUsage>, Error> {
        let mut all = BTreeMap::<Option<String>, RoutineUsage>::new();
        for ((routine, work, client), tab) in &books.accounts {
            let entry = all.entry(routine.map(str::to_owned)).or_default();
            entry.clocks = books.reuse_clocks.get(routine).copied().unwrap_or_default();
            let (account, usage) = (entry.accounts.entry(*work).or_default(), tab.usage());
            account.charge(usage.totals.responses, usage.totals.counters.total(*client), usage.usd);
            account.clients.insert(*client, usage);
        }
        for spending in self.authoring_spending(project)? {
            let entry = all.entry(spending.routine.map(|name| name.to_string())).or_default();
            let kinds = [(Work::Authoring, spending.authoring), (Work::Repair, spending.repair)];
            for (work, spent) in kinds.into_iter().filter(|(_, spent)| spent.requests > 0) {
                entry.accounts.entry(work).or_default().charge_connection(spent);
            }
        }
        for offer in self.offers(project)?.into_iter().filter(|it| it.moment == Moment::Prompt) {
            let name = renames.today(offer.name.as_str(), Some(offer.at));
            let entry = all.entry(Some(name.to_owned())).or_default();
            entry.offered += 1;
            entry.offered_not_chosen += u64::from(offer.used_by.is_none());
        }
        let mut all: Vec<_> =
            all.into_iter().map(|(routine, usage)| RoutineUsage { routine, ..usage }).collect();
        all.sort_by_key(|usage| usage.routine.is_none());
        Ok(all)
    }
}
