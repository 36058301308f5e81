//! Examples whose fixtures are emptied, cut short or removed, one at a time.

use std::fmt;

use super::trial::{Kind, Passed, Trials, with_example};
use crate::check::{Finding, Severity};
use crate::{Example, FileFixture, Fixtures, PipedFixture};

/// The most fixtures of one example that are damaged.
const MAX_FIXTURES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Damage {
    Emptied,
    CutShort,
    Removed,
    /// Tells whether the routine reads the fixture at all.
    Unreadable,
}

impl Damage {
    const TRIED: [Self; 3] = [Self::Emptied, Self::CutShort, Self::Removed];

    fn name(self) -> &'static str {
        match self {
            Self::Emptied => "emptied",
            Self::CutShort => "cut short",
            Self::Removed => "removed",
            Self::Unreadable => "unreadable",
        }
    }

    /// What is left of a fixture.
    fn of(self, fixture: &FileFixture) -> Option<FileFixture> {
        let FileFixture::Bytes(bytes) = fixture else { return Some(fixture.clone()) };
        let half = bytes.len() / 2;
        let half = str::from_utf8(bytes).map_or(half, |text| text.floor_char_boundary(half));
        match self {
            Self::Emptied => Some(FileFixture::Bytes(Vec::new())),
            Self::CutShort => Some(FileFixture::Bytes(bytes[..half].to_vec())),
            Self::Removed => None,
            Self::Unreadable => Some(FileFixture::ReadFailed),
        }
    }
}

/// One fixture of a world.
enum Place<'a> {
    File(&'a str),
    Piped,
    Git(&'a str, &'a str),
    Http(&'a str, usize),
}

impl<'a> Place<'a> {
    fn all(world: &'a Fixtures) -> impl Iterator<Item = Self> {
        let git = (world.git.iter())
            .flat_map(|(rev, files)| files.keys().map(move |path| Self::Git(rev, path)));
        let http = (world.http.iter())
            .flat_map(|(name, replies)| (0..replies.len()).map(move |at| Self::Http(name, at)));
        let files = world.files.keys().map(|path| Self::File(path));
        world.piped.iter().map(|_| Self::Piped).chain(http).chain(files).chain(git)
    }

    /// The world with this fixture damaged, unless that changes nothing.
    fn damaged(&self, intact: &Fixtures, damage: Damage) -> Option<Fixtures> {
        let mut world = intact.clone();
        match *self {
            Self::File(path) | Self::Git(_, path) => {
                let files = match *self {
                    Self::Git(rev, _) => world.git.get_mut(rev)?,
                    _ => &mut world.files,
                };
                let (path, fixture) = files.remove_entry(path)?;
                files.extend(damage.of(&fixture).map(|left| (path, left)));
            }
            Self::Piped => {
                let piped = world.piped.take()?;
                world.piped = damage.of(&piped.text).map(|text| PipedFixture { text, ..piped });
            }
            Self::Http(name, at) => {
                let replies = world.http.get_mut(name)?;
                match damage.of(&FileFixture::Bytes(replies[at].body_text().as_bytes().to_vec())) {
                    Some(left @ FileFixture::Bytes(_)) => replies[at].body = left.into(),
                    _ => drop(replies.remove(at)),
                }
            }
        }
        (world != *intact).then_some(world)
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "`{path}`"),
            Self::Piped => f.write_str("the piped text"),
            Self::Git(rev, path) => write!(f, "`{rev}:{path}`"),
            Self::Http(name, _) => write!(f, "the reply of `{name}`"),
        }
    }
}

/// What the damage has shown so far.
#[derive(Default)]
struct Seen {
    /// Whether any damage made no difference, and whether any made one.
    unnoticed: bool,
    noticed: bool,
    /// Whether an emptied fixture ever gave a different answer.
    noticed_emptying: bool,
    same: Vec<(Damage, Finding)>,
}

pub(super) fn try_damage(trials: &mut Trials<'_>, passed: &[Passed<'_>]) {
    let mut seen = Seen::default();
    for passed in passed {
        let Example { input, fixtures, .. } = passed.example;
        for place in Place::all(fixtures).take(MAX_FIXTURES) {
            let worlds: Vec<_> = Damage::TRIED
                .iter()
                .filter_map(|it| Some((*it, place.damaged(fixtures, *it)?)))
                .collect();
            trials.prepare(worlds.iter().map(|(_, world)| (input, world)));
            damage_one(trials, passed, (&place, &worlds), &mut seen);
        }
    }
    if seen.unnoticed && !seen.noticed {
        let message = "It ignores its fixtures: it reports the same success with any one removed.";
        return trials.findings.push(Finding::error("ignores-fixtures", message));
    }
    for (damage, mut finding) in seen.same {
        // One example may rightly expect what an empty source gives. If all do, nothing shows that
        // the answer comes from the data.
        if damage == Damage::Emptied && !seen.noticed_emptying {
            finding.severity = Severity::Error;
        }
        trials.findings.push(finding);
    }
}

fn damage_one(
    trials: &mut Trials<'_>,
    passed: &Passed<'_>,
    (place, worlds): (&Place<'_>, &[(Damage, Fixtures)]),
    seen: &mut Seen,
) {
    let Passed { name, example, outcome: intact } = passed;
    let Some(unreadable) = place.damaged(&example.fixtures, Damage::Unreadable) else { return };
    // Whether it is read at all is asked only once some damage has made no difference.
    let mut is_read = None;
    let mut flagged = false;
    for &(damage, ref world) in worlds {
        let case = format!("`{name}` with {place} {}", damage.name());
        let Some(outcome) = trials.run((Kind::Damaged, &case), &example.input, world) else {
            return;
        };
        if outcome != *intact {
            seen.noticed = true;
            seen.noticed_emptying |= damage == Damage::Emptied;
            continue;
        }
        is_read = is_read.or_else(|| Some(trials.call(&example.input, &unreadable)? != *intact));
        let Some(is_read) = is_read else { return };
        seen.unnoticed = true;
        seen.noticed |= is_read;
        if is_read && !intact.is_negative_verdict() && !(flagged && damage == Damage::CutShort) {
            flagged = true;
            let finding = Finding::warning(
                "same-success",
                format!("Example {case} reports the same success."),
            )
            .with_hint("Hand off when a source is empty, incomplete or missing.")
            .with("damage", damage.name());
            seen.same.push((damage, with_example(finding, &example.input, world)));
        }
    }
}
