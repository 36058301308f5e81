//! Folds a conversation's events into its ledger.

use serde::{Deserialize, Serialize};

use super::ledger::{Booking, Step, Trip, Turn};
use super::{Act, Counters, Detail, Event, Ledger, ResponseId, Work, work};

/// How much of a prompt is kept.
const MAX_PROMPT_BYTES: usize = 400;
/// A longer command is a file being written, and is not looked into.
const MAX_COMMAND_BYTES: usize = 16 << 10;
/// How far back a result looks for its call.
const MAX_OPEN_CALLS: usize = 256;

/// A ledger, and what is needed to go on with it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Recorder {
    /// What has been recorded so far.
    pub ledger: Ledger,
    #[serde(skip)]
    keeps_steps: bool,
    /// What the next response starts from.
    next: Trip,
    /// When the model was last given something to answer.
    asked_at: Option<i64>,
    /// When it was asked for the latest response.
    last_asked_at: Option<i64>,
    /// Calls of Clearings that have not answered, each with its response's index.
    open: Vec<(u64, usize)>,
    /// Responses that tried source which no save has claimed.
    tries: Vec<usize>,
}

impl Recorder {
    /// Starts on a ledger.
    pub fn new(ledger: Ledger, detail: Detail) -> Self {
        Self {
            ledger,
            keeps_steps: detail == Detail::Steps,
            next: Trip::default(),
            asked_at: None,
            last_asked_at: None,
            open: Vec::new(),
            tries: Vec::new(),
        }
    }

    /// Whether every prompt and call is wanted, and not only the calls of Clearings.
    pub fn keeps_steps(&self) -> bool {
        self.keeps_steps
    }

    /// Whether what a tool gives back is of any use now.
    pub fn awaits_output(&self) -> bool {
        self.keeps_steps || !self.open.is_empty()
    }

    /// Takes the next event.
    pub fn record(&mut self, event: Event<'_>) {
        match event {
            Event::Lineage { thread, parent } => {
                (self.ledger.thread, self.ledger.parent) = (thread, parent);
            }
            Event::Folder(folder) => self.next.folder = intern(&mut self.ledger.folders, folder),
            Event::Model(model) => self.next.model = intern(&mut self.ledger.names, model),
            Event::Started(at) => self.start(at),
            Event::Prompt(text) if self.keeps_steps => {
                self.ledger.turns.push(Turn { prompt: opening(text), steps: Vec::new() });
            }
            Event::Prompt(_) => {}
            Event::Sent(at) => {
                if self.next.opens_turn && self.next.startup_ms.is_none() {
                    self.next.startup_ms = span(self.asked_at, at);
                }
                self.asked_at = at;
            }
            Event::Tools => self.next.with_tools = true,
            Event::Hint(bytes) => {
                let bytes = u32::try_from(bytes).unwrap_or(u32::MAX);
                self.next.hint_bytes = self.next.hint_bytes.saturating_add(bytes);
                self.next.with_tools = true;
            }
            Event::Wrote(at) => {
                self.open_trip(None);
                self.time_response(at);
            }
            Event::Response { id, counters, sidechain } => self.count(id, counters, sidechain),
            Event::Continued(at) => self.time_response(at),
            Event::Call { id, act } => self.call(id, act),
            Event::Answered { at, preapproved } => {
                if let Some(trip) = self.ledger.trips.last_mut() {
                    trip.tool_ms = span(trip.at, at);
                    trip.preapproved = Some(preapproved && trip.preapproved != Some(false));
                }
                self.asked_at = at;
            }
            Event::Output { id, text } => self.output(id, text),
        }
    }

    fn start(&mut self, at: Option<i64>) {
        // A response that was interrupted has no counters, and must not take the next one's.
        self.ledger.trips.pop_if(|trip| trip.id.is_none());
        let trips = self.ledger.trips.len();
        self.tries.retain(|trip| *trip < trips);
        if let Some(turn) = self.ledger.turns.last_mut() {
            turn.steps.retain(|step| step.trip < trips);
        }
        self.open.clear();
        self.asked_at = at;
        (self.next.opens_turn, self.next.startup_ms, self.next.booking) = (true, None, None);
    }

    /// Makes the last trip the one for response `id`.
    fn open_trip(&mut self, id: Option<ResponseId>) {
        if self.ledger.trips.last().is_some_and(|trip| trip.id.is_none() || trip.id == id) {
            return;
        }
        self.ledger.trips.push(self.next.clone());
        self.last_asked_at = self.asked_at;
        (self.next.opens_turn, self.next.startup_ms, self.next.booking) = (false, None, None);
    }

    fn time_response(&mut self, at: Option<i64>) {
        if let Some(trip) = self.ledger.trips.last_mut() {
            (trip.at, trip.model_ms) = (at, span(self.last_asked_at, at));
        }
    }

    fn count(&mut self, id: ResponseId, counters: Counters, sidechain: bool) {
        self.open_trip(Some(id));
        let client = self.ledger.client;
        let Some(trip) = self.ledger.trips.last_mut() else { return };
        // A response's first lines may have been written before its output was all counted.
        if counters.total(client) >= trip.counters.total(client) {
            trip.counters = counters;
        }
        (trip.id, trip.sidechain, trip.model) = (Some(id), sidechain, self.next.model);
    }

    fn call(&mut self, id: u64, act: Act) {
        let Some(trip) = self.ledger.trips.len().checked_sub(1) else { return };
        self.ledger.trips[trip].called = true;
        if let Some((work, name)) = work::of(&act) {
            let routine = name.and_then(|name| intern(&mut self.ledger.names, name.as_str()));
            self.book(trip, work, routine);
            if self.open.len() < MAX_OPEN_CALLS && !self.open.contains(&(id, trip)) {
                self.open.push((id, trip));
            }
            self.next.with_tools |= matches!(act, Act::Clearings { .. });
        }
        // Codex reports some calls twice: as the model wrote them, and as they ran.
        if self.keeps_steps && self.step(id).is_none() {
            let act = match act {
                Act::Shell(command) if command.len() > MAX_COMMAND_BYTES => Act::Edit,
                act => act,
            };
            let step = Step { id, trip, act, output_bytes: 0 };
            match self.ledger.turns.last_mut() {
                Some(turn) => turn.steps.push(step),
                None => self.ledger.turns.push(Turn { prompt: String::new(), steps: vec![step] }),
            }
        }
    }

    /// Charges a response to its first call of Clearings, and the next one for reading the result.
    fn book(&mut self, trip: usize, work: Work, routine: Option<u32>) {
        let trips = &mut self.ledger.trips;
        let before = trips[trip].booking;
        if before.is_some_and(|booking| booking.made_call) {
            return;
        }
        // Paging through a result names no routine, but follows the call that did.
        let paged = before.filter(|it| it.work == work && work == Work::Reuse);
        let routine = routine.or(paged.and_then(|booking| booking.routine));
        trips[trip].booking = Some(Booking { work, routine, made_call: true });
        self.next.booking = Some(Booking { work, routine, made_call: false });
        match (work, routine) {
            (Work::Authoring, None) => self.tries.push(trip),
            (Work::Authoring | Work::Repair, Some(_)) => {
                for tried in self.tries.drain(..) {
                    let followed = trips[tried..].iter_mut().take(2);
                    for booking in followed.filter_map(|trip| trip.booking.as_mut()) {
                        if booking.work == Work::Authoring && booking.routine.is_none() {
                            (booking.work, booking.routine) = (work, routine);
                        }
                    }
                }
            }
            _ => {}
        }
    }

    fn output(&mut self, id: u64, text: &[u8]) {
        if let Some(place) = self.open.iter().position(|(open, _)| *open == id) {
            let trip = &mut self.ledger.trips[self.open.swap_remove(place).1];
            if let Some(ms) = work::elapsed_ms(text) {
                trip.native_ms = Some(trip.native_ms.unwrap_or(0.0) + ms);
            }
        }
        if let Some(step) = self.step(id) {
            step.output_bytes = step.output_bytes.max(text.len());
        }
    }

    fn step(&mut self, id: u64) -> Option<&mut Step> {
        let steps = self.ledger.turns.last_mut()?.steps.iter_mut();
        steps.rev().take(MAX_OPEN_CALLS).find(|step| step.id == id)
    }
}

/// The place of `text` among `known`. Only the latest are searched, so it may be there twice.
fn intern(known: &mut Vec<String>, text: &str) -> Option<u32> {
    let back = known.iter().rev().take(64).position(|it| it == text).unwrap_or_else(|| {
        known.push(text.to_owned());
        0
    });
    u32::try_from(known.len() - 1 - back).ok()
}

/// The first words of a prompt. None is cut, as half a secret would not be known for one.
fn opening(prompt: &str) -> String {
    let mut bytes = 0;
    let words = prompt.split_whitespace().take_while(|word| {
        bytes += word.len() + 1;
        bytes <= MAX_PROMPT_BYTES
    });
    words.collect::<Vec<_>>().join(" ")
}

fn span(from: Option<i64>, to: Option<i64>) -> Option<u32> {
    u32::try_from(to?.checked_sub(from?)?).ok()
}
