//! Doing independent pieces of work on several cores.

use std::sync::{Mutex, PoisonError};
use std::{iter, panic, thread};

/// Bounds the workers and buffers that one request holds at a time.
const MAX_THREADS: usize = 8;

/// The result for each item, in the items' order.
pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, each: impl Fn(T) -> R + Sync) -> Vec<R> {
    map_with(items, |(): &mut (), item| each(item))
}

/// The result for each item, in the items' order. Each thread has a scratch value `S` of its own.
///
/// The threads last for this call alone, so that one request never waits for another's slow work,
/// as it would in a shared pool.
pub fn map_with<T: Send, S: Default, R: Send>(
    items: Vec<T>,
    each: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(MAX_THREADS).min(items.len());
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || -> Vec<_> {
        let mut scratch = S::default();
        iter::from_fn(next).map(|(place, item)| (place, each(&mut scratch, item))).collect()
    };
    let mut results = thread::scope(|scope| {
        // Where a thread cannot be started, the others do its share.
        let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads).filter_map(start).collect();
        let mut results = work();
        for other in others {
            results.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        results
    });
    results.sort_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_result_is_in_its_items_place() {
        for count in [0, 1, 2, 5000] {
            let double = |n: usize| {
                thread::yield_now();
                n * 2
            };
            assert!(map((0..count).collect(), double).into_iter().eq((0..count * 2).step_by(2)));
        }
    }
}
