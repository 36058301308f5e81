//! When a server stops: after a quiet spell, at a fixed age, or when told, and never mid-request.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How long a server lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifespan {
    /// Since a person last used it.
    pub idle: Duration,
    /// In all.
    pub total: Duration,
}

impl Default for Lifespan {
    fn default() -> Self {
        Self { idle: Duration::from_mins(30), total: Duration::from_hours(12) }
    }
}

#[derive(Debug)]
pub(crate) struct Lifetime {
    span: Lifespan,
    started: Instant,
    tally: Mutex<Tally>,
}

#[derive(Debug)]
struct Tally {
    last_used: Instant,
    working: usize,
    ended: bool,
}

/// Keeps the server from stopping.
#[derive(Debug)]
pub(crate) struct Working(Arc<Lifetime>);

impl Lifetime {
    pub(crate) fn new(span: Lifespan) -> Self {
        let started = Instant::now();
        let tally = Mutex::new(Tally { last_used: started, working: 0, ended: false });
        Self { span, started, tally }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that a person has used the server.
    pub(crate) fn touch(&self) {
        self.tally().last_used = Instant::now();
    }

    pub(crate) fn end(&self) {
        self.tally().ended = true;
    }

    pub(crate) fn work(self: &Arc<Self>) -> Working {
        self.tally().working += 1;
        Working(self.clone())
    }

    pub(crate) fn is_working(&self) -> bool {
        self.tally().working > 0
    }

    /// The longest that it can still live.
    pub(crate) fn remaining(&self) -> Duration {
        self.span.total.saturating_sub(self.started.elapsed())
    }

    pub(crate) fn is_over(&self) -> bool {
        self.is_over_at(Instant::now())
    }

    fn is_over_at(&self, now: Instant) -> bool {
        let mut tally = self.tally();
        let idle = tally.working == 0 && now - tally.last_used >= self.span.idle;
        tally.ended |= idle || now - self.started >= self.span.total;
        tally.ended
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        self.0.tally().working -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(lifetime: &Lifetime, minutes: u64) -> bool {
        lifetime.is_over_at(lifetime.started + Duration::from_mins(minutes))
    }

    #[test]
    fn half_an_hour_of_quiet_ends_it_for_good() {
        let lifetime = Lifetime::new(Lifespan::default());
        assert!(!after(&lifetime, 29) && after(&lifetime, 30));
        lifetime.touch();
        assert!(lifetime.is_over());
    }

    #[test]
    fn work_is_not_quiet_but_cannot_outlast_twelve_hours() {
        let lifetime = Arc::new(Lifetime::new(Lifespan::default()));
        let working = lifetime.work();
        assert!(!after(&lifetime, 719) && after(&lifetime, 720));
        assert!(lifetime.is_working());
        drop(working);
        assert!(!lifetime.is_working());
    }
}
