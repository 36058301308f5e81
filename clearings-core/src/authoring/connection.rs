//! The authoring connection that a person chose, and the limits on its use.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Allowance, Connector, refuse, secrets};
use crate::{Endpoint, Error, Library};

/// How a model is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ConnectionKind {
    /// The user's own `claude`, run headless.
    Claude,
    /// The user's own `codex`, run headless.
    Codex,
    /// An endpoint that speaks OpenAI's Chat Completions.
    OpenAi,
    /// An endpoint that speaks Anthropic's Messages.
    Anthropic,
    /// Whatever an embedder's own [`Connector`] reaches.
    Custom,
}

/// What a model's tokens cost, in US dollars a million.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Price {
    /// Input tokens, cached or not.
    pub input: f64,
    /// Output tokens.
    pub output: f64,
}

/// A way to a model. It names the variable that holds a key, and never holds the key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    /// How the model is reached.
    pub kind: ConnectionKind,
    /// An endpoint's base URL.
    pub url: Option<String>,
    /// The model. A coding client uses its own default when there is none.
    pub model: Option<String>,
    /// The environment variable that holds the key.
    pub key_env: Option<String>,
    /// What the model costs, if the person has said.
    pub price: Option<Price>,
    /// How long one request may take.
    pub timeout_s: u32,
    /// The longest answer, reasoning included.
    pub max_output_tokens: u32,
}

impl Connection {
    /// A connection of this kind, with the default bounds and nothing else set.
    pub fn new(kind: ConnectionKind) -> Self {
        let (url, model, key_env, price) = (None, None, None, None);
        Self { kind, url, model, key_env, price, timeout_s: 300, max_output_tokens: 16_000 }
    }

    /// Whether it runs a coding client.
    pub fn is_client(&self) -> bool {
        matches!(self.kind, ConnectionKind::Claude | ConnectionKind::Codex)
    }

    /// Where requests go, in a few words.
    pub fn label(&self) -> String {
        let place = match self.kind {
            ConnectionKind::Claude => "claude",
            ConnectionKind::Codex => "codex",
            _ => self.url.as_deref().unwrap_or("a custom connection"),
        };
        match &self.model {
            Some(model) if self.is_client() => format!("{place} ({model})"),
            Some(model) => format!("{model} at {place}"),
            None => place.to_owned(),
        }
    }

    fn check(&self) -> Result<(), Error> {
        let is_name = |name: &str| {
            name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                && !secrets::holds_token(name)
        };
        // What was given may be the key itself, so the message does not repeat it.
        require(
            self.key_env.as_deref().is_none_or(is_name),
            "`--key-env` takes the name of an environment variable, never the key itself.",
        )?;
        let is_model =
            |name: &str| name.starts_with(|c| c != '-') && !name.contains(char::is_control);
        require(self.model.as_deref().is_none_or(is_model), "That cannot be a model's name.")?;
        require((1..=3600).contains(&self.timeout_s), "The timeout is from 1 to 3600 seconds.")?;
        require(self.max_output_tokens > 0, "The output limit is at least one token.")?;
        require(
            self.price.is_none_or(|price| is_amount(price.input) && is_amount(price.output)),
            "A price is a number of US dollars, zero or more.",
        )?;
        match (self.kind, &self.url, &self.model) {
            (ConnectionKind::Custom, ..) => Ok(()),
            (_, url, _) if self.is_client() => require(
                url.is_none(),
                "A coding client has its own endpoint, and takes no `--url`.",
            ),
            (_, Some(url), Some(_)) => {
                let endpoint = Endpoint::parse(url)?;
                require(
                    endpoint.url().query().or(endpoint.url().fragment()).is_none(),
                    "The URL is stored, so it may hold no query. Name a key with `--key-env`.",
                )
            }
            _ => Err(Error::bad_request("An endpoint needs `--url` and `--model`.")),
        }
    }
}

fn is_amount(usd: f64) -> bool {
    usd.is_finite() && usd >= 0.0
}

fn require(holds: bool, message: &str) -> Result<(), Error> {
    holds.ok_or_else(|| Error::bad_request(message))
}

/// A user's authoring choices, which hold in all their projects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Where requests go. With none, nothing is sent anywhere.
    pub connection: Option<Connection>,
    /// How many requests may be made in one UTC day.
    pub requests_per_day: u32,
    /// How many US dollars may be spent in one UTC day.
    pub spend_limit_usd: Option<f64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { connection: None, requests_per_day: 20, spend_limit_usd: None }
    }
}

impl Settings {
    fn check(&self) -> Result<(), Error> {
        require(
            self.requests_per_day <= 10_000,
            "The allowance is at most 10,000 requests a day.",
        )?;
        require(
            self.spend_limit_usd.is_none_or(is_amount),
            "A spending limit is a number of US dollars, zero or more.",
        )?;
        let Some(connection) = &self.connection else { return Ok(()) };
        if self.spend_limit_usd.is_some() && connection.price.is_none() {
            return Err(Error::with_hint(
                "A spending limit cannot be kept, because this model's price is not known.",
                "Give `--input-price` and `--output-price`, in US dollars a million tokens, or lift the limit with `--no-spend-limit`.",
            ));
        }
        connection.check()
    }
}

/// Whether a model can be asked, and how much more today.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AuthoringStatus {
    /// Whether a connection is chosen and this process has all that it needs.
    pub ready: bool,
    /// The chosen connection.
    pub connection: Option<Connection>,
    /// Why it is not ready, and what to do.
    pub missing: Option<String>,
    /// Today's requests and spending.
    pub allowance: Allowance,
}

/// A connection that can be used now.
pub(super) struct Line {
    pub(super) connector: Arc<dyn Connector>,
    pub(super) connection: Connection,
}

impl Library {
    /// Gives the library its way to models. Without one, only written source can be staged.
    #[must_use]
    pub fn with_connector(mut self, connector: impl Connector + 'static) -> Self {
        self.connector = Some(Arc::new(connector));
        self
    }

    /// The user's authoring choices.
    pub fn authoring_settings(&self) -> Result<Settings, Error> {
        Ok(self.store.authoring_settings()?.unwrap_or_default())
    }

    /// Replaces the user's authoring choices. Only a person may ask. Nothing is contacted.
    pub fn connect(&self, settings: &Settings) -> Result<AuthoringStatus, Error> {
        settings.check()?;
        self.store.set_authoring_settings(settings)?;
        self.authoring_status()
    }

    /// Whether a model can be asked, and how much more today. Nothing is contacted.
    pub fn authoring_status(&self) -> Result<AuthoringStatus, Error> {
        let settings = self.authoring_settings()?;
        let missing = self.line(&settings).err().map(|error| {
            let refusal = error.refusal();
            [Some(refusal.message), refusal.hint]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" ")
        });
        let allowance = self.allowance(&settings)?;
        let connection = settings.connection;
        Ok(AuthoringStatus { ready: missing.is_none(), connection, missing, allowance })
    }

    pub(super) fn line(&self, settings: &Settings) -> Result<Line, Error> {
        settings.check()?;
        let (Some(connector), Some(connection)) = (&self.connector, &settings.connection) else {
            return Err(refuse(
                "no_connection",
                "No authoring connection has been chosen, so nothing was sent.",
                "Choose one with `clearings connect claude`, `clearings connect codex` or `clearings connect openai --url URL --model MODEL`.",
            ));
        };
        match connector.missing(connection) {
            Some(missing) => Err(refuse("connection_unready", missing, "")),
            None => Ok(Line { connector: connector.clone(), connection: connection.clone() }),
        }
    }
}
