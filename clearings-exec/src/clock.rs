//! The machine's clock, and random ids.

use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use clearings_core::{Clock, Timestamp};

/// The real [`Clock`]. Its ids are UUIDs that sort by time.
#[derive(Debug)]
pub struct SystemClock(Instant);

impl Default for SystemClock {
    fn default() -> Self {
        Self(Instant::now())
    }
}

impl Clock for SystemClock {
    fn now(&self) -> Timestamp {
        let since_1970 = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Timestamp(since_1970.as_millis().try_into().unwrap_or(i64::MAX))
    }

    fn uptime(&self) -> Duration {
        self.0.elapsed()
    }

    fn new_id(&self) -> String {
        uuid::Uuid::now_v7().simple().to_string()
    }
}
