//! TimSort, asking the same questions in the same order as Node does.
//!
//! Whatever the answers, the result is a permutation of the input.

use std::ops::Range;

use boa_engine::JsResult;

/// After this many wins in a row, one run is searched instead of stepped through.
const GALLOP: usize = 7;

/// Sorts `items`, stably if `less` is consistent. After an error their content is of no use.
pub(super) fn sort(
    items: &mut [usize],
    less: impl FnMut(usize, usize) -> JsResult<bool>,
) -> JsResult<()> {
    let mut sorter = Sorter { less, patience: GALLOP };
    let shift = (items.len() >> 6).checked_ilog2().map_or(0, |log| log + 1);
    let shortest = items.len().div_ceil(1 << shift);
    let mut runs: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    while start < items.len() {
        let end = start + sorter.next_run(&mut items[start..], shortest)?;
        runs.push(start..end);
        start = end;
        while let Some(at) = next_merge(&runs, false) {
            sorter.merge(items, &mut runs, at)?;
        }
    }
    while let Some(at) = next_merge(&runs, true) {
        sorter.merge(items, &mut runs, at)?;
    }
    Ok(())
}

/// Which run to merge with its successor, to keep the lengths balanced or to finish.
fn next_merge(runs: &[Range<usize>], finish: bool) -> Option<usize> {
    let at = runs.len().checked_sub(2)?;
    let len = |index: usize| runs[index].len();
    let crowded = |index: usize| index >= 2 && len(index - 2) <= len(index - 1) + len(index);
    if finish || crowded(at + 1) || crowded(at) {
        Some(at - usize::from(at > 0 && len(at - 1) < len(at + 1)))
    } else {
        (len(at) <= len(at + 1)).then_some(at)
    }
}

/// The first position in `range` whose item does not come `before`.
fn bisect(
    items: &[usize],
    mut range: Range<usize>,
    mut before: impl FnMut(usize) -> JsResult<bool>,
) -> JsResult<usize> {
    while !range.is_empty() {
        let middle = range.start + range.len() / 2;
        if before(items[middle])? {
            range.start = middle + 1;
        } else {
            range.end = middle;
        }
    }
    Ok(range.start)
}

/// The same over all of `items`, in growing strides from `hint`.
fn gallop(
    items: &[usize],
    hint: usize,
    mut before: impl FnMut(usize) -> JsResult<bool>,
) -> JsResult<usize> {
    let rightwards = before(items[hint])?;
    let limit = if rightwards { items.len() - hint } else { hint + 1 };
    let (mut near, mut far) = (0, 1);
    while far < limit
        && before(items[if rightwards { hint + far } else { hint - far }])? == rightwards
    {
        (near, far) = (far, 2 * far + 1);
    }
    let far = far.min(limit);
    let range = if rightwards { hint + near + 1..hint + far } else { hint + 1 - far..hint - near };
    bisect(items, range, before)
}

struct Sorter<F> {
    less: F,
    /// How many wins in a row start a gallop. It adapts to how well galloping has paid.
    patience: usize,
}

impl<F: FnMut(usize, usize) -> JsResult<bool>> Sorter<F> {
    /// Puts the start of `items` in order, at least `shortest` of them, and returns how many.
    fn next_run(&mut self, items: &mut [usize], shortest: usize) -> JsResult<usize> {
        if items.len() == 1 {
            return Ok(1);
        }
        let descending = (self.less)(items[1], items[0])?;
        let mut len = 2;
        while len < items.len() && (self.less)(items[len], items[len - 1])? == descending {
            len += 1;
        }
        if descending {
            items[..len].reverse();
        }
        while len < shortest.min(items.len()) {
            let new = items[len];
            let at = bisect(items, 0..len, |item| Ok(!(self.less)(new, item)?))?;
            items[at..=len].rotate_right(1);
            len += 1;
        }
        Ok(len)
    }

    /// How many of the left run's items stay before `key` of the right run.
    fn left_before(&mut self, left: &[usize], key: usize, hint: usize) -> JsResult<usize> {
        gallop(left, hint, |item| Ok(!(self.less)(key, item)?))
    }

    /// How many of the right run's items go before `key` of the left run.
    fn right_before(&mut self, right: &[usize], key: usize, hint: usize) -> JsResult<usize> {
        gallop(right, hint, |item| (self.less)(item, key))
    }

    fn merge(
        &mut self,
        items: &mut [usize],
        runs: &mut Vec<Range<usize>>,
        at: usize,
    ) -> JsResult<()> {
        let right = runs.remove(at + 1);
        let left = runs[at].clone();
        runs[at].end = right.end;
        let start = left.start + self.left_before(&items[left.clone()], items[right.start], 0)?;
        if start == left.end {
            return Ok(());
        }
        let kept =
            self.right_before(&items[right.clone()], items[left.end - 1], right.len() - 1)?;
        if kept == 0 {
            return Ok(());
        }
        let window = &mut items[start..right.start + kept];
        let (left, right) = window.split_at(right.start - start);
        let mut merge = Merge {
            runs: [left, right],
            upwards: left.len() <= right.len(),
            out: Vec::with_capacity(window.len()),
        };
        self.interleave(&mut merge)?;
        let merged = merge.finish();
        window.copy_from_slice(&merged);
        Ok(())
    }

    /// Takes from both runs until what is left of them is known to be in order.
    fn interleave(&mut self, merge: &mut Merge<'_>) -> JsResult<()> {
        merge.take(merge.leader(), 1);
        while !merge.is_decided() {
            let mut wins = [0, 0];
            while wins[LEFT].max(wins[RIGHT]) < self.patience {
                let swapped = (self.less)(merge.peek(RIGHT), merge.peek(LEFT))?;
                let side = if swapped { merge.leader() } else { 1 - merge.leader() };
                (wins[side], wins[1 - side]) = (wins[side] + 1, 0);
                merge.take(side, 1);
                if merge.is_decided() {
                    return Ok(());
                }
            }
            self.patience += 1;
            while wins != [0, 0] {
                self.patience = (self.patience - 1).max(1);
                for side in [LEFT, RIGHT] {
                    let (run, key) = (merge.runs[side], merge.peek(1 - side));
                    let hint = if merge.upwards { 0 } else { run.len() - 1 };
                    let before = match side {
                        LEFT => self.left_before(run, key, hint)?,
                        _ => self.right_before(run, key, hint)?,
                    };
                    let count = if merge.upwards { before } else { run.len() - before };
                    wins[side] = usize::from(count >= GALLOP);
                    for (side, count) in [(side, count), (1 - side, 1)] {
                        merge.take(side, count);
                        if merge.is_decided() {
                            return Ok(());
                        }
                    }
                }
            }
            self.patience += 1;
        }
        Ok(())
    }
}

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// Two neighbouring runs being merged, from their low ends upwards or from their high ends down.
struct Merge<'a> {
    runs: [&'a [usize]; 2],
    upwards: bool,
    out: Vec<usize>,
}

impl Merge<'_> {
    /// The run that is known to give the first item. The other is known to give the last.
    fn leader(&self) -> usize {
        if self.upwards { RIGHT } else { LEFT }
    }

    fn is_decided(&self) -> bool {
        self.runs[self.leader()].is_empty() || self.runs[1 - self.leader()].len() <= 1
    }

    fn peek(&self, side: usize) -> usize {
        let run = self.runs[side];
        run[if self.upwards { 0 } else { run.len() - 1 }]
    }

    fn take(&mut self, side: usize, count: usize) {
        let run = self.runs[side];
        if self.upwards {
            self.out.extend(&run[..count]);
            self.runs[side] = &run[count..];
        } else {
            self.out.extend(run[run.len() - count..].iter().rev());
            self.runs[side] = &run[..run.len() - count];
        }
    }

    fn finish(mut self) -> Vec<usize> {
        for side in [self.leader(), 1 - self.leader()] {
            self.take(side, self.runs[side].len());
        }
        if !self.upwards {
            self.out.reverse();
        }
        self.out
    }
}
