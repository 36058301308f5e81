//! The operation log: every change to a routine, from which undo and redo follow.

use serde::{Deserialize, Serialize};

use crate::{RoutineName, Timestamp};

/// All of a routine that undo moves. Counts, pauses, sharing and grants are not part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    /// Its name.
    pub name: RoutineName,
    /// What it is for.
    pub description: String,
    /// The number of its active version.
    pub version: u32,
    /// Whether it is out of the library.
    pub removed: bool,
}

/// What an operation did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Created or updated the routine.
    Save,
    /// Renamed it.
    Rename,
    /// Removed it.
    Remove,
    /// Took back the latest change still in force.
    Undo,
    /// Put back the latest change taken back.
    Redo,
}

/// One entry of a routine's log. The log only grows: undo and redo append too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Operation {
    /// Its place in the log, from 1. A routine's revision is that of its last operation.
    pub revision: u32,
    /// What it did.
    pub action: Action,
    /// When.
    pub at: Timestamp,
    /// The routine afterwards.
    #[serde(flatten)]
    pub head: Head,
}

/// Where undo and redo would lead from the end of a log.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Steps {
    pub(crate) undo: Option<Head>,
    pub(crate) redo: Option<Head>,
}

impl Steps {
    pub(crate) fn after(log: &[Operation]) -> Self {
        let (mut done, mut undone) = (Vec::new(), Vec::new());
        for operation in log {
            match operation.action {
                Action::Undo => undone.extend(done.pop()),
                Action::Redo => done.extend(undone.pop()),
                Action::Save | Action::Rename | Action::Remove => {
                    done.push(&operation.head);
                    undone.clear();
                }
            }
        }
        let undo = match done[..] {
            [] => None,
            // Before its first save, a routine was not there.
            [first] => Some(Head { removed: true, ..first.clone() }),
            [.., before, _] => Some(before.clone()),
        };
        Self { undo, redo: undone.pop().cloned() }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn head(version: u32, removed: bool) -> Head {
        Head { name: "a".parse().unwrap(), description: String::new(), version, removed }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_log_behaves_like_a_cursor_in_a_timeline(choices in prop::collection::vec(0..3u8, 0..40)) {
            let (mut timeline, mut cursor) = (vec![head(1, true), head(1, false)], 1);
            let mut log = Vec::new();
            let mut action = Action::Save;
            for (choice, revision) in choices.into_iter().zip(1..) {
                log.push(Operation { revision, action, at: Timestamp(0), head: timeline[cursor].clone() });
                let undo = cursor.checked_sub(1).map(|before| timeline[before].clone());
                let redo = timeline.get(cursor + 1).cloned();
                prop_assert_eq!(Steps::after(&log), Steps { undo: undo.clone(), redo: redo.clone() });
                (action, cursor) = match choice {
                    0 if undo.is_some() => (Action::Undo, cursor - 1),
                    _ if redo.is_some() && (choice == 1 || cursor == 0) => (Action::Redo, cursor + 1),
                    _ => {
                        timeline.truncate(cursor + 1);
                        timeline.push(head(revision + 1, false));
                        (Action::Save, cursor + 1)
                    }
                };
            }
        }
    }
}
