//! Identity by content.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::json;

/// The SHA-256 of a value's canonical JSON, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Digest(String);

impl Digest {
    /// Digests a value. Key order and number spelling make no difference.
    pub fn of(value: &impl Serialize) -> Self {
        let text = json::canonical(&json::to_value(value));
        let hash = ring::digest::digest(&ring::digest::SHA256, text.as_bytes());
        Self(hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// The 64 hexadecimal digits.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
