//! A moment in time.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use time::OffsetDateTime;
use time::format_description::well_known::Rfc3339;

pub(crate) const DAY_MS: i64 = 86_400_000;

/// Milliseconds since 1970. Written as RFC 3339 text in UTC; read from that, a date or a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "String")]
pub struct Timestamp(pub i64);

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = OffsetDateTime::from_unix_timestamp_nanos(i128::from(self.0) * 1_000_000);
        match time.ok().and_then(|time| time.format(&Rfc3339).ok()) {
            Some(text) => text.fmt(f),
            None => self.0.fmt(f),
        }
    }
}

impl From<Timestamp> for String {
    fn from(timestamp: Timestamp) -> Self {
        timestamp.to_string()
    }
}

impl TryFrom<Value> for Timestamp {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let time = match &value {
            Value::String(date) if date.len() == 10 => {
                OffsetDateTime::parse(&format!("{date}T00:00:00Z"), &Rfc3339).ok()
            }
            Value::String(text) => OffsetDateTime::parse(text, &Rfc3339).ok(),
            other => other.as_i64().and_then(|ms| {
                OffsetDateTime::from_unix_timestamp_nanos(i128::from(ms) * 1_000_000).ok()
            }),
        };
        time.filter(|time| time.year() >= 0)
            .map(|time| Self(time.unix_timestamp() * 1000 + i64::from(time.millisecond())))
            .ok_or_else(|| format!("{value} is not a time such as \"2024-03-05T14:07:09Z\""))
    }
}
