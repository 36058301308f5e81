//! Matches a translated pattern by backtracking over whole runs of bytes.
//!
//! The automaton finds groups one byte at a time. A typical pattern for a line is a few runs and
//! literals with hardly a wrong turn, which this does several times faster. It has a budget in
//! proportion to the text, and leaves to the automaton what would cost more.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3};
use regex_automata::util::look::{Look, LookMatcher};
use regex_syntax::hir::{Class, Hir, HirKind, Repetition};

use super::matcher::Groups;
use super::openers::Openers;

const MAX_STEPS: usize = 4000;
/// A search may cost this much, and this much more for each byte of the text.
const BUDGET: (usize, usize) = (400, 6);
/// The same for a search that the automaton would make in a single pass each way.
const SHORT_BUDGET: (usize, usize) = (30, 0);
/// The longest text. The budget of a longer one would let repeated searches add up to too much.
const MAX_TEXT: usize = 8192;
/// The most searches that are left to the automaton after the budget has run out.
const REST_SEARCHES: u32 = 200;
const UNSET: usize = usize::MAX;

pub(super) enum Step {
    Byte(u8),
    Literal(Box<[u8]>),
    Run(Box<Run>),
    Look(Look),
    /// Notes the position as one end of a group.
    Save(usize),
    /// Goes on at the first step, and at the second if that fails.
    Fork(usize, usize),
    Jump(usize),
}

/// A repeated set of bytes.
pub(super) struct Run {
    set: ByteSet,
    pub(super) min: usize,
    max: usize,
    greedy: bool,
    /// The byte that must come next, if that is known.
    then: Option<u8>,
    /// Whether what follows starts with none of its bytes, so that it can end in only one place.
    possessive: bool,
}

struct ByteSet {
    has: [bool; 256],
    /// The bytes that it lacks.
    others: Vec<u8>,
}

/// What is left to try.
enum Choice {
    Step {
        step: usize,
        at: usize,
    },
    /// The run at `step`, which ends at `at`, may end anywhere up to `limit`.
    Run {
        step: usize,
        at: usize,
        limit: usize,
    },
    Restore {
        slot: usize,
        at: usize,
    },
}

/// The budget is spent.
struct GaveUp;

pub(super) struct Direct {
    steps: Vec<Step>,
    openers: Vec<Openers>,
    /// Without forks every group is set again on the way to a match.
    has_forks: bool,
    /// The bytes at which no match starts.
    no_start: ByteSet,
    looks: LookMatcher,
    slots: Vec<usize>,
    choices: Vec<Choice>,
    resting: u32,
    /// How long the next rest is. It doubles with each, and shrinks with each search that needs none.
    next_rest: u32,
}

impl Direct {
    pub(super) fn new(hir: &Hir) -> Option<Self> {
        let mut steps = Vec::new();
        compile(hir, &mut steps)?;
        let (openers, mut then) = (Openers::of(&steps), None);
        for (step, following) in steps.iter_mut().zip(&openers[1..]).rev() {
            then = match step {
                Step::Byte(byte) => Some(*byte),
                Step::Literal(bytes) => bytes.first().copied(),
                Step::Save(_) => then,
                Step::Run(run) => {
                    let possessive = !run.bytes().any(|byte| following.has(byte));
                    (run.then, run.possessive) = (then, possessive);
                    None
                }
                _ => None,
            };
        }
        Some(Self {
            has_forks: steps.iter().any(|step| matches!(step, Step::Fork(..))),
            steps,
            no_start: ByteSet::new(|byte| !openers[0].has(byte)),
            openers,
            looks: LookMatcher::new(),
            slots: vec![UNSET; 2 * (hir.properties().explicit_captures_len() + 1)],
            choices: Vec::new(),
            resting: 0,
            next_rest: 0,
        })
    }

    /// Searches from `start`, or only there if `pinned`. [`Self::groups`] then has the match.
    /// Gives nothing if the search is better left to the automaton.
    #[inline]
    pub(super) fn find(
        &mut self,
        text: &[u8],
        start: usize,
        pinned: bool,
        groups: bool,
    ) -> Option<bool> {
        if self.resting > 0 || text.len() - start > MAX_TEXT {
            self.resting = self.resting.saturating_sub(1);
            return None;
        }
        let (least, per_byte) = if pinned || groups { BUDGET } else { SHORT_BUDGET };
        let found = self.search(text, start, pinned, least + (text.len() - start) * per_byte).ok();
        if found.is_some() {
            self.next_rest = self.next_rest.saturating_sub(1);
        } else {
            self.resting = self.next_rest;
            self.next_rest = (2 * self.next_rest + 4).min(REST_SEARCHES);
        }
        found
    }

    #[inline]
    fn search(
        &mut self,
        text: &[u8],
        start: usize,
        pinned: bool,
        mut budget: usize,
    ) -> Result<bool, GaveUp> {
        if self.has_forks {
            self.slots.fill(UNSET);
        }
        let mut at = start;
        while at <= text.len() {
            if !pinned {
                at += self.no_start.span(&text[at..]);
            }
            if let Some(end) = self.attempt(text, at, &mut budget)? {
                (self.slots[0], self.slots[1]) = (at, end);
                return Ok(true);
            }
            if pinned {
                break;
            }
            // A later start within a leading run has no end that this one has not tried.
            at += match self.steps.iter().find(|step| !matches!(step, Step::Save(_))) {
                Some(Step::Run(run)) if run.max == usize::MAX => run.set.span(&text[at..]).max(1),
                _ => 1,
            };
        }
        Ok(false)
    }

    #[inline]
    pub(super) fn groups(&self, groups: &mut Groups) {
        let group = |&[start, end]: &[usize; 2]| (end != UNSET).then_some(Range { start, end });
        groups.extend(self.slots.as_chunks().0.iter().map(group));
    }

    /// Where a match that starts at `at` ends.
    fn attempt(
        &mut self,
        text: &[u8],
        mut at: usize,
        budget: &mut usize,
    ) -> Result<Option<usize>, GaveUp> {
        let Self { steps, openers, slots, choices, .. } = self;
        choices.clear();
        let mut next = 0;
        loop {
            let (Some(step), rest) = (steps.get(next), &text[at..]) else { return Ok(Some(at)) };
            next += 1;
            let advance = match step {
                Step::Byte(byte) => (rest.first() == Some(byte)).then_some(1),
                Step::Literal(bytes) => {
                    let same =
                        rest.len() >= bytes.len() && bytes.iter().zip(rest).all(|(a, b)| a == b);
                    same.then_some(bytes.len())
                }
                Step::Run(run) => {
                    let longest = run.set.span(&rest[..rest.len().min(run.max)]);
                    *budget = budget.saturating_sub(longest / 4);
                    let decided = longest <= run.min || run.possessive;
                    let (taken, limit) =
                        if run.greedy || decided { (longest, run.min) } else { (run.min, longest) };
                    if !decided {
                        choices.push(Choice::Run {
                            step: next - 1,
                            at: at + taken,
                            limit: at + limit,
                        });
                    }
                    (longest >= run.min).then_some(taken)
                }
                Step::Look(look) => self.looks.matches(*look, text, at).then_some(0),
                Step::Save(slot) => {
                    if self.has_forks {
                        choices.push(Choice::Restore { slot: *slot, at: slots[*slot] });
                    }
                    slots[*slot] = at;
                    continue;
                }
                Step::Fork(first, second) => {
                    let is_open = openers[*first].allow(rest);
                    if is_open && openers[*second].allow(rest) {
                        *budget = budget.saturating_sub(1);
                        choices.push(Choice::Step { step: *second, at });
                    }
                    next = if is_open { *first } else { *second };
                    continue;
                }
                Step::Jump(target) => {
                    next = *target;
                    continue;
                }
            };
            if let Some(length) = advance {
                at += length;
                continue;
            }
            *budget = budget.checked_sub(1).ok_or(GaveUp)?;
            (next, at) = loop {
                match choices.pop() {
                    None => return Ok(None),
                    Some(Choice::Step { step, at }) => break (step, at),
                    Some(Choice::Restore { slot, at }) => slots[slot] = at,
                    Some(Choice::Run { step, at, limit }) => {
                        if let Step::Run(run) = &steps[step]
                            && let Some(at) = run.other_end(text, at, limit)
                        {
                            choices.push(Choice::Run { step, at, limit });
                            break (step + 1, at);
                        }
                    }
                }
            };
        }
    }
}

impl Run {
    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        (0..=255).filter(|&byte| self.set.has(byte))
    }

    /// The next place after `at`, on the way to `limit`, at which the run could end.
    fn other_end(&self, text: &[u8], at: usize, limit: usize) -> Option<usize> {
        match (self.then, self.greedy) {
            _ if at == limit => None,
            (None, true) => Some(at - 1),
            (None, false) => Some(at + 1),
            (Some(byte), true) => Some(limit + memchr::memrchr(byte, &text[limit..at])?),
            (Some(byte), false) => {
                Some(at + 1 + memchr(byte, &text[at + 1..text.len().min(limit + 1)])?)
            }
        }
    }
}

impl ByteSet {
    fn new(has: impl Fn(u8) -> bool) -> Self {
        let mut set = Self { has: [true; 256], others: (0..=255).filter(|&b| !has(b)).collect() };
        set.others.iter().for_each(|&byte| set.has[usize::from(byte)] = false);
        set
    }

    fn of(hir: &Hir) -> Option<Self> {
        let class = match hir.kind() {
            HirKind::Literal(literal) if let [only] = *literal.0 => {
                return Some(Self::new(|byte| byte == only));
            }
            HirKind::Class(Class::Bytes(class)) => class.clone(),
            HirKind::Class(Class::Unicode(class)) => class.to_byte_class()?,
            _ => return None,
        };
        Some(Self::new(|byte| {
            class.iter().any(|range| (range.start()..=range.end()).contains(&byte))
        }))
    }

    #[inline]
    fn has(&self, byte: u8) -> bool {
        self.has[usize::from(byte)]
    }

    /// How many bytes at the start of `text` are in the set.
    #[inline]
    fn span(&self, text: &[u8]) -> usize {
        let end = match self.others[..] {
            [] => None,
            [a] => memchr(a, text),
            [a, b] => memchr2(a, b, text),
            [a, b, c] => memchr3(a, b, c, text),
            _ => text.iter().position(|&byte| !self.has(byte)),
        };
        end.unwrap_or(text.len())
    }
}

fn compile(hir: &Hir, steps: &mut Vec<Step>) -> Option<()> {
    match hir.kind() {
        _ if steps.len() > MAX_STEPS => return None,
        HirKind::Empty => {}
        HirKind::Literal(literal) => steps.push(match *literal.0 {
            [byte] => Step::Byte(byte),
            _ => Step::Literal(literal.0.clone()),
        }),
        HirKind::Class(_) => steps.push(run(ByteSet::of(hir)?, 1, Some(1), true)),
        HirKind::Look(look) => steps.push(Step::Look(Look::from_repr(look.as_repr())?)),
        HirKind::Repetition(repeat) => match ByteSet::of(&repeat.sub) {
            Some(set) => steps.push(run(set, repeat.min, repeat.max, repeat.greedy)),
            None => compile_loop(repeat, steps)?,
        },
        HirKind::Capture(group) => {
            let slot = 2 * group.index as usize;
            steps.push(Step::Save(slot));
            compile(&group.sub, steps)?;
            steps.push(Step::Save(slot + 1));
        }
        HirKind::Concat(parts) => parts.iter().try_for_each(|part| compile(part, steps))?,
        HirKind::Alternation(branches) => {
            let (last, others) = branches.split_last()?;
            let mut exits = Vec::new();
            for branch in others {
                let fork = reserve(steps);
                compile(branch, steps)?;
                exits.push(reserve(steps));
                steps[fork] = Step::Fork(fork + 1, steps.len());
            }
            compile(last, steps)?;
            exits.into_iter().for_each(|exit| steps[exit] = Step::Jump(steps.len()));
        }
    }
    Some(())
}

/// The translation has made sure that every round takes at least one byte.
fn compile_loop(repeat: &Repetition, steps: &mut Vec<Step>) -> Option<()> {
    (0..repeat.min).try_for_each(|_| compile(&repeat.sub, steps))?;
    let mut forks = Vec::new();
    for _ in 0..repeat.max.map_or(1, |max| max - repeat.min) {
        forks.push(reserve(steps));
        compile(&repeat.sub, steps)?;
    }
    if repeat.max.is_none() {
        steps.push(Step::Jump(forks[0]));
    }
    let end = steps.len();
    for fork in forks {
        steps[fork] =
            if repeat.greedy { Step::Fork(fork + 1, end) } else { Step::Fork(end, fork + 1) };
    }
    Some(())
}

fn run(set: ByteSet, min: u32, max: Option<u32>, greedy: bool) -> Step {
    let max = max.map_or(usize::MAX, |max| max as usize);
    Step::Run(Box::new(Run { set, min: min as usize, max, greedy, then: None, possessive: false }))
}

/// Makes room for a step whose target is not known yet.
fn reserve(steps: &mut Vec<Step>) -> usize {
    steps.push(Step::Jump(0));
    steps.len() - 1
}
