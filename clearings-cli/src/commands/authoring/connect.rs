//! `connect`.

use anyhow::Result;
use clap::{Args, ValueEnum};
use clearings_core::Error;
use clearings_core::authoring::{AuthoringStatus, Connection, ConnectionKind, Price, Settings};

use super::view::spent;
use crate::context::Context;
use crate::report::Status;
use crate::terminal::{Screen, Tone};

#[derive(Debug, Args)]
pub(crate) struct Connect {
    /// Who writes source [default: keep the connection, and show it]
    kind: Option<Kind>,
    /// An endpoint's base URL, ending in /v1 [default: the provider's own, with its usual key]
    #[arg(long)]
    url: Option<String>,
    /// The model; optional for claude and codex
    #[arg(long)]
    model: Option<String>,
    /// The environment variable that holds the key; the key itself is never stored
    #[arg(long, value_name = "VAR")]
    key_env: Option<String>,
    /// How many model requests may be made a day [default: 20]
    #[arg(long, value_name = "N")]
    requests_per_day: Option<u32>,
    /// How much may be spent a day; needs the prices
    #[arg(long, value_name = "USD")]
    spend_limit: Option<f64>,
    /// Lift the spending limit
    #[arg(long, conflicts_with = "spend_limit")]
    no_spend_limit: bool,
    /// What a million input tokens cost
    #[arg(long, value_name = "USD", requires = "output_price")]
    input_price: Option<f64>,
    /// What a million output tokens cost
    #[arg(long, value_name = "USD", requires = "input_price")]
    output_price: Option<f64>,
    /// How long one request may take [default: 300]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u32>,
    /// The longest answer, reasoning included [default: 16000]
    #[arg(long, value_name = "N")]
    max_output_tokens: Option<u32>,
    /// Forget the connection, so that nothing is sent anywhere
    #[arg(long, conflicts_with = "kind")]
    remove: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Kind {
    /// Your own Claude Code, run headless
    Claude,
    /// Your own Codex, run headless
    Codex,
    /// An OpenAI-compatible endpoint, such as a local server
    Openai,
    /// Anthropic's API
    Anthropic,
}

impl Connect {
    pub(crate) fn perform(self, context: &Context) -> Result<Status> {
        let library = context.library()?;
        let before = library.authoring_settings()?;
        let after = Settings {
            connection: self.connection(before.connection.clone())?,
            requests_per_day: self.requests_per_day.unwrap_or(before.requests_per_day),
            spend_limit_usd: self
                .spend_limit
                .or(before.spend_limit_usd)
                .filter(|_| !self.no_spend_limit),
        };
        let status =
            if after == before { library.authoring_status()? } else { library.connect(&after)? };
        if after != before {
            crate::commands::setup::keep_codex_current(library);
        }
        context.answer(&status, |screen| show(screen, &status));
        Ok(Status::Passed)
    }

    /// A new connection if a kind is named, and otherwise the current one, with the options applied.
    fn connection(&self, current: Option<Connection>) -> Result<Option<Connection>, Error> {
        let chosen = self.kind.map(|kind| self.fresh(kind)).or(current.filter(|_| !self.remove));
        let Some(base) = chosen else {
            let blank = Connection::new(ConnectionKind::Custom);
            return match self.edit(blank.clone()) == blank {
                true => Ok(None),
                false => Err(Error::bad_request(
                    "Name a connection: claude, codex, openai or anthropic.",
                )),
            };
        };
        // A new URL must not be sent the key of the old one unasked.
        if self.kind.is_none() && self.url.is_some() {
            let hint = "For example: `clearings connect openai --url URL --model MODEL`.";
            return Err(Error::with_hint(
                "Another URL is another connection, so name its kind.",
                hint,
            ));
        }
        Ok(Some(self.edit(base)))
    }

    fn fresh(&self, kind: Kind) -> Connection {
        let (kind, usual) = match kind {
            Kind::Claude => (ConnectionKind::Claude, None),
            Kind::Codex => (ConnectionKind::Codex, None),
            Kind::Openai => {
                (ConnectionKind::OpenAi, Some(("https://api.openai.com/v1", "OPENAI_API_KEY")))
            }
            Kind::Anthropic => (
                ConnectionKind::Anthropic,
                Some(("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY")),
            ),
        };
        // A provider's usual key goes to that provider alone.
        let usual = usual.filter(|_| self.url.is_none());
        let (url, key_env) = usual.map(|(url, key)| (url.to_owned(), key.to_owned())).unzip();
        Connection { url, key_env, ..Connection::new(kind) }
    }

    fn edit(&self, base: Connection) -> Connection {
        let price =
            self.input_price.zip(self.output_price).map(|(input, output)| Price { input, output });
        // A price belongs to one model.
        let is_same_model = self.model.is_none() || self.model == base.model;
        Connection {
            kind: base.kind,
            url: self.url.clone().or(base.url),
            model: self.model.clone().or(base.model),
            key_env: self.key_env.clone().or(base.key_env),
            price: price.or(base.price.filter(|_| is_same_model)),
            timeout_s: self.timeout.unwrap_or(base.timeout_s),
            max_output_tokens: self.max_output_tokens.unwrap_or(base.max_output_tokens),
        }
    }
}

fn show(screen: &mut Screen, status: &AuthoringStatus) {
    let (connection, allowance) = (status.connection.as_ref(), &status.allowance);
    let price = connection.and_then(|it| it.price);
    let (left, all) = (allowance.requests_left, allowance.requests_per_day);
    let fields = [
        ("Connection", Some(connection.map_or("none".to_owned(), Connection::label))),
        ("Key", connection.and_then(|it| Some(format!("in ${}", it.key_env.as_ref()?)))),
        (
            "Price",
            price.map(|it| format!("${} in and ${} out, a million tokens", it.input, it.output)),
        ),
        ("Allowance", Some(format!("{left} of {all} requests left until midnight, UTC"))),
        ("Spending limit", allowance.spend_limit_usd.map(|usd| format!("${usd} a day"))),
        ("Today", Some(spent(&allowance.today))),
    ];
    let fields: Vec<_> =
        fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
    screen.fields(&fields);
    if let Some(missing) = &status.missing {
        screen.toned(Tone::Warn, missing);
    }
}
