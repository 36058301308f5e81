//! Which lines of a file have changed.

use std::time::Instant;

use clearings_core::Failure;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::Change;
use crate::deadline::Deadline;

/// As in git, a NUL within this many bytes makes a file binary.
const SNIFFED_BYTES: usize = 8000;

/// How a file's `new` content differs from its `old`, where none stands for no file.
///
/// CRLF equals LF, because a checkout may have turned one into the other.
pub(super) fn compare(
    path: &str,
    old: Option<&[u8]>,
    new: Option<&[u8]>,
    deadline: &Deadline<'_>,
) -> Result<Option<Change>, Failure> {
    if old == new {
        return Ok(None);
    }
    let mut change = Change::whole(path, old.is_some(), new.is_some());
    if new.is_none() || [old, new].into_iter().flatten().any(is_binary) {
        return Ok(Some(change));
    }
    let [before, after] = [old, new].map(|content| split(content.unwrap_or_default()));
    if old.is_some() && before == after {
        return Ok(None);
    }
    let end = Instant::now() + deadline.remaining().unwrap_or_default();
    let steps = capture_diff_slices_deadline(Algorithm::Myers, &before, &after, Some(end));
    // A search that ran out of time gives a coarser answer.
    deadline.check()?;
    let added =
        steps.iter().filter(|step| matches!(step.tag(), DiffTag::Insert | DiffTag::Replace));
    for range in added.map(|step| step.new_range()) {
        match change.lines.last_mut() {
            Some([_, last]) if *last == range.start => *last = range.end,
            _ => change.lines.push([range.start + 1, range.end]),
        }
    }
    Ok(Some(change))
}

fn is_binary(content: &[u8]) -> bool {
    content[..content.len().min(SNIFFED_BYTES)].contains(&0)
}

/// Each line without its end, and whether it had one.
fn split(content: &[u8]) -> Vec<(&[u8], bool)> {
    let lines = content.split_inclusive(|byte| *byte == b'\n');
    lines
        .map(|line| match line.strip_suffix(b"\n") {
            Some(line) => (line.trim_suffix(b"\r"), true),
            None => (line, false),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use clearings_core::Cancel;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn changed(old: &[u8], new: &[u8]) -> Option<Vec<[usize; 2]>> {
        let cancel = Cancel::default();
        let change = compare("f", Some(old), Some(new), &Deadline::after(60_000, &cancel));
        change.unwrap().map(|change| change.lines)
    }

    #[test]
    fn only_new_lines_are_listed() {
        assert_eq!(changed(b"a\nb\nc\n", b"a\r\nB\r\nc\r\nd\r\ne\r\n"), Some(vec![[2, 2], [4, 5]]));
        assert_eq!(changed(b"a\nb\n", b"a\r\nb\r\n"), None);
        assert_eq!(changed(b"a\nb\n", b"a\n"), Some(vec![]));
        assert_eq!(changed(b"a\n", b"a"), Some(vec![[1, 1]]));
        assert_eq!(changed(b"\0\n", b"\0\r\n"), Some(vec![]));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

        #[test]
        fn the_lines_not_listed_were_there_in_that_order(old in "([abc]\n){0,12}", new in "([abc]\n){0,12}") {
            let ranges = changed(old.as_bytes(), new.as_bytes()).unwrap_or_default();
            let mut earlier = old.lines();
            for (line, number) in new.lines().zip(1..) {
                let is_listed = ranges.iter().any(|[first, last]| (*first..=*last).contains(&number));
                prop_assert!(is_listed || earlier.any(|kept| kept == line));
            }
        }
    }
}
