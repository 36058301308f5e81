//! What the module keeps for the length of one call.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use boa_engine::Context;
use clearings_core::{Problem, ProblemKind};
use indexmap::IndexMap;

use super::error::{Error, Result, excerpt};
use super::stored::Stored;
use crate::protocol::{Host, Note};

/// How many sources stay open. Older ones are opened again if they are read again.
const MAX_OPEN: usize = 128;
/// How many sources the receipt names for each kind of count. The rest are summed.
const MAX_NAMED: usize = 5;
const MAX_SAMPLES: usize = 3;
const MAX_SAMPLE_BYTES: usize = 160;

/// The host of a call, and what the call has opened, counted and printed.
pub(super) struct Call {
    pub(super) host: Rc<dyn Host>,
    pub(super) console_lines: Cell<usize>,
    open: RefCell<VecDeque<Weak<Stored>>>,
    counts: RefCell<Vec<Rc<RefCell<Count>>>>,
}

impl Call {
    pub(super) fn new(host: Rc<dyn Host>) -> Self {
        Self { host, console_lines: Cell::new(0), open: <_>::default(), counts: <_>::default() }
    }

    /// The call that `context` is running.
    pub(super) fn of(context: &Context) -> Result<Rc<Self>> {
        context.get_data().cloned().ok_or_else(|| Error::usage("No call is running."))
    }

    /// Notes that `stored` holds a descriptor. Waiting for the collector would exhaust them.
    pub(super) fn note_open(&self, stored: &Rc<Stored>) {
        let mut open = self.open.borrow_mut();
        open.push_back(Rc::downgrade(stored));
        if open.len() > MAX_OPEN
            && let Some(oldest) = open.pop_front().and_then(|oldest| oldest.upgrade())
        {
            oldest.close();
        }
    }

    /// Sends the counts to the host. A source that was read twice counts once.
    pub(super) fn finish(&self) {
        let mut kinds = IndexMap::<Counted, IndexMap<String, Count>>::new();
        for count in self.counts.take() {
            let count = count.borrow();
            let sources = kinds.entry(count.what).or_default();
            let greatest = sources.entry(count.source.clone()).or_insert_with(|| count.clone());
            if count.total > greatest.total {
                greatest.clone_from(&count);
            }
        }
        for (what, sources) in kinds {
            let tell = |source: &str, place: String, total, samples| {
                let (kind, message) = what.describe(&place);
                let problem = Problem::new(kind, source, message);
                self.host.tell(&Note::Problem(Problem { count: Some(total), samples, ..problem }));
            };
            let mut counts = sources.into_values();
            for Count { source, total, samples, .. } in counts.by_ref().take(MAX_NAMED) {
                tell(&source, format!("`{source}`"), total, samples);
            }
            if let more @ 1.. = counts.len() {
                let total = counts.map(|count| count.total).sum();
                tell("", format!("{more} more sources"), total, Vec::new());
            }
        }
    }
}

/// What a reader counts for the receipt.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Counted {
    UnmatchedLines,
    InvalidBytes,
    PartialTail,
    BinaryFiles,
}

impl Counted {
    fn describe(self, place: &str) -> (ProblemKind, String) {
        match self {
            Self::UnmatchedLines => {
                (ProblemKind::UnmatchedLines, format!("`match` passed over lines of {place}."))
            }
            Self::InvalidBytes => {
                (ProblemKind::InvalidBytes, format!("Invalid bytes in {place} were replaced."))
            }
            Self::PartialTail => (
                ProblemKind::PartialTail,
                format!("The half-written last line of {place} was left out."),
            ),
            Self::BinaryFiles => {
                (ProblemKind::LeftOut, format!("`grep` left out binary files under {place}."))
            }
        }
    }
}

#[derive(Clone)]
struct Count {
    what: Counted,
    source: String,
    total: u64,
    samples: Vec<String>,
}

/// Counts something in one pass over a source. The call sees the count even if the pass never ends.
pub(super) struct Tally {
    call: Rc<Call>,
    count: Rc<RefCell<Count>>,
    samples_left: usize,
}

impl Tally {
    pub(super) fn new(call: &Rc<Call>, what: Counted, source: &str) -> Self {
        let count = Count { what, source: source.to_owned(), total: 0, samples: Vec::new() };
        Self { call: Rc::clone(call), count: Rc::new(count.into()), samples_left: MAX_SAMPLES }
    }

    /// Counts one more. Only the first few samples are asked for.
    pub(super) fn add(&mut self, sample: impl FnOnce() -> String) {
        let mut count = self.count.borrow_mut();
        if count.total == 0 {
            let mut counts = self.call.counts.borrow_mut();
            counts.push(Rc::clone(&self.count));
            // So late a source will not be named.
            if counts.len() > 1000 {
                self.samples_left = 0;
            }
        }
        count.total += 1;
        if self.samples_left > 0 {
            self.samples_left -= 1;
            count.samples.push(excerpt(&sample(), MAX_SAMPLE_BYTES));
        }
    }
}
