//! Counts and locates changed pixels, row by row.

use std::ops::Range;

use super::VisualOptions;
use super::diff::Drawing;
use super::picture::Band;
use super::regions::Regions;

/// The side of a solid block that is too large to be noise.
pub(super) const BLOCK: usize = 16;
/// How many pixels are passed over at once when their bytes are equal.
const STRIDE: usize = 64;

pub(super) struct Changes<'a> {
    options: &'a VisualOptions,
    width: usize,
    /// The row that comes next.
    y: usize,
    /// For each column, the changed rows that it last had in succession.
    streaks: Vec<[u32; 2]>,
    /// The changed pixels in succession, in this row, whose columns have a streak of a block.
    tall: Range<usize>,
    pub(super) compared: usize,
    pub(super) changed: usize,
    pub(super) maximum_delta: u8,
    /// The corner of the first solid block.
    pub(super) block: Option<(usize, usize)>,
    pub(super) regions: Regions,
    pub(super) drawing: Option<Drawing>,
}

impl<'a> Changes<'a> {
    pub(super) fn new(width: usize, height: usize, options: &'a VisualOptions) -> Self {
        Self {
            options,
            width,
            y: 0,
            streaks: vec![[0; 2]; width],
            tall: 0..0,
            compared: 0,
            changed: 0,
            maximum_delta: 0,
            block: None,
            regions: Regions::new(width, height),
            drawing: options.draw.then(|| Drawing::new(width, height)),
        }
    }

    pub(super) fn ratio(&self) -> f64 {
        self.changed as f64 / self.compared.max(1) as f64
    }

    /// Compares the next rows.
    pub(super) fn add(&mut self, before: &Band, after: &Band) {
        let width = self.width;
        let (m, n) = (before.channels, after.channels);
        for (a, b) in before.samples.chunks(width * m).zip(after.samples.chunks(width * n)) {
            self.tall = 0..0;
            for span in self.compared_spans() {
                self.compared += span.len();
                let (a, b) = (&a[span.start * m..span.end * m], &b[span.start * n..span.end * n]);
                if let Some(drawing) = &mut self.drawing {
                    drawing.fade(span.start, self.y, b.chunks(n).map(seen));
                }
                let strides = a.chunks(STRIDE * m).zip(b.chunks(STRIDE * n));
                for (x, (a, b)) in span.step_by(STRIDE).zip(strides).filter(|(_, (a, b))| a != b) {
                    match (m, n) {
                        (3, 3) => self.compare(x, a.as_chunks::<3>().0, b.as_chunks::<3>().0),
                        (4, 4) => self.compare(x, a.as_chunks::<4>().0, b.as_chunks::<4>().0),
                        _ => self.compare(x, a.chunks(m), b.chunks(n)),
                    }
                }
            }
            self.y += 1;
        }
    }

    /// The columns of this row that are not ignored.
    fn compared_spans(&self) -> Vec<Range<usize>> {
        let here =
            self.options.ignore.iter().filter(|it| (it.y..it.y + it.height).contains(&self.y));
        let mut ignored: Vec<_> = here.map(|area| (area.x, area.x + area.width)).collect();
        ignored.sort_unstable();
        let (mut spans, mut from) = (Vec::new(), 0);
        for (start, end) in ignored.into_iter().chain([(self.width, self.width)]) {
            spans.extend((from < start).then_some(from..start));
            from = from.max(end);
        }
        spans
    }

    fn compare(
        &mut self,
        first: usize,
        before: impl IntoIterator<Item = impl AsRef<[u8]>>,
        after: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) {
        for (x, (a, b)) in (first..).zip(before.into_iter().zip(after)) {
            let (a, b) = (seen(a.as_ref()), seen(b.as_ref()));
            let delta = (0..4).fold(0, |most, channel| a[channel].abs_diff(b[channel]).max(most));
            self.maximum_delta = self.maximum_delta.max(delta);
            if delta > self.options.tolerance {
                self.note(x);
            }
        }
    }

    #[inline]
    fn note(&mut self, x: usize) {
        let y = self.y;
        self.changed += 1;
        self.regions.note(x, y);
        if let Some(drawing) = &mut self.drawing {
            drawing.mark(x, y);
        }
        if self.block.is_some() {
            return;
        }
        let row = u32::try_from(y).expect("a picture has at most 2^24 rows");
        let [start, end] = &mut self.streaks[x];
        (*start, *end) = (if *end == row { *start } else { row }, row + 1);
        if (*end - *start) as usize >= BLOCK {
            self.tall = if self.tall.end == x { self.tall.start } else { x }..x + 1;
            self.block = (self.tall.len() >= BLOCK).then(|| (self.tall.start, y + 1 - BLOCK));
        }
    }
}

/// A pixel as RGBA, with its colour weighted by its alpha: what cannot be seen cannot change.
#[inline]
fn seen(samples: &[u8]) -> [u8; 4] {
    let weigh = |value: u8, alpha: u8| {
        u8::try_from((u16::from(value) * u16::from(alpha) + 127) / 255).unwrap_or(u8::MAX)
    };
    match *samples {
        [r, g, b] | [r, g, b, u8::MAX] => [r, g, b, u8::MAX],
        [r, g, b, alpha] => [weigh(r, alpha), weigh(g, alpha), weigh(b, alpha), alpha],
        [grey, alpha] => [weigh(grey, alpha), weigh(grey, alpha), weigh(grey, alpha), alpha],
        _ => [samples[0], samples[0], samples[0], u8::MAX],
    }
}
