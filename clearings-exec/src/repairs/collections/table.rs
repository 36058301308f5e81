//! The entries of a `Map` or a `Set`, in the order of insertion.

use std::hash::BuildHasher;

use boa_engine::{Finalize, JsValue, Trace};
use hashbrown::{DefaultHashBuilder, HashTable};

#[derive(Clone, Trace, Finalize)]
struct Entry {
    key: JsValue,
    value: JsValue,
    hash: u64,
    /// Rises with each insertion, so that a cursor finds its place again after entries have moved.
    serial: u64,
    deleted: bool,
}

impl Entry {
    fn has(&self, hash: u64, key: &JsValue) -> bool {
        self.hash == hash && self.key == *key
    }
}

/// Deleting leaves a gap. The gaps are closed once they outnumber the entries.
#[derive(Clone, Default, Trace, Finalize)]
pub(crate) struct Table {
    entries: Vec<Entry>,
    #[unsafe_ignore_trace]
    positions: HashTable<usize>,
    #[unsafe_ignore_trace]
    hasher: DefaultHashBuilder,
    /// Everything before this position is deleted.
    first: usize,
    next_serial: u64,
}

/// A place in a table, which stays good whatever is added, deleted or cleared.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    serial: u64,
    likely_position: usize,
}

/// `key` as a table holds it, in which zero has no sign.
pub(super) fn canonical(key: &JsValue) -> JsValue {
    if key.as_number() == Some(0.0) { JsValue::new(0) } else { key.clone() }
}

impl Table {
    pub(crate) fn len(&self) -> usize {
        self.positions.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&JsValue, &JsValue)> {
        self.entries.iter().filter(|entry| !entry.deleted).map(|entry| (&entry.key, &entry.value))
    }

    pub(super) fn get(&self, key: &JsValue) -> Option<&JsValue> {
        let hash = self.hasher.hash_one(canonical(key));
        let at = self.positions.find(hash, |&at| self.entries[at].has(hash, key))?;
        Some(&self.entries[*at].value)
    }

    pub(crate) fn insert(&mut self, key: &JsValue, value: JsValue) {
        let key = canonical(key);
        let hash = self.hasher.hash_one(&key);
        if let Some(&at) = self.positions.find(hash, |&at| self.entries[at].has(hash, &key)) {
            self.entries[at].value = value;
            return;
        }
        self.positions.insert_unique(hash, self.entries.len(), |&at| self.entries[at].hash);
        self.entries.push(Entry { key, value, hash, serial: self.next_serial, deleted: false });
        self.next_serial += 1;
    }

    pub(super) fn remove(&mut self, key: &JsValue) -> bool {
        let hash = self.hasher.hash_one(canonical(key));
        let Ok(slot) = self.positions.find_entry(hash, |&at| self.entries[at].has(hash, key))
        else {
            return false;
        };
        let entry = &mut self.entries[slot.remove().0];
        (entry.key, entry.value, entry.deleted) =
            (JsValue::undefined(), JsValue::undefined(), true);
        while self.entries.get(self.first).is_some_and(|entry| entry.deleted) {
            self.first += 1;
        }
        if self.entries.len() > 2 * self.len() + 16 {
            self.close_gaps();
        }
        true
    }

    pub(super) fn clear(&mut self) {
        self.entries = Vec::new();
        self.close_gaps();
    }

    fn close_gaps(&mut self) {
        self.entries.retain(|entry| !entry.deleted);
        self.first = 0;
        self.positions = HashTable::with_capacity(self.entries.len());
        for (at, entry) in self.entries.iter().enumerate() {
            self.positions.insert_unique(entry.hash, at, |&at| self.entries[at].hash);
        }
    }

    /// The key and value at `cursor`, which moves on.
    pub(super) fn next(&self, cursor: &mut Cursor) -> Option<(JsValue, JsValue)> {
        let from = match self.entries.get(cursor.likely_position) {
            Some(entry) if entry.serial == cursor.serial => cursor.likely_position,
            _ => self.entries.partition_point(|entry| entry.serial < cursor.serial),
        };
        let at =
            (from.max(self.first)..self.entries.len()).find(|&at| !self.entries[at].deleted)?;
        let entry = &self.entries[at];
        *cursor = Cursor { serial: entry.serial + 1, likely_position: at + 1 };
        Some((entry.key.clone(), entry.value.clone()))
    }
}
