//! Gathers changed pixels into regions: runs of neighbouring cells that have any.

use serde::Serialize;

use super::Area;
use crate::check::Finding;
use crate::check::report::counted;

const CELL: usize = 16;

/// Changes that lie close together, and the smallest rectangle around them.
#[derive(Debug, Serialize)]
pub(super) struct Region {
    #[serde(flatten)]
    area: Area,
    changed_pixels: usize,
}

impl Region {
    pub(super) fn finding(&self) -> Finding {
        let Area { x, y, width, height } = self.area;
        let pixels = counted(self.changed_pixels, "pixel");
        Finding::info("region", format!("{pixels} changed within {x},{y},{width},{height}."))
    }
}

/// One cell's changes: their number, and a bit for each column and each row that has one.
#[derive(Clone, Copy, Default)]
struct Cell {
    count: u16,
    columns: u16,
    rows: u16,
}

pub(super) struct Regions {
    across: usize,
    cells: Vec<Cell>,
}

impl Regions {
    pub(super) fn new(width: usize, height: usize) -> Self {
        let across = width.div_ceil(CELL);
        Self { across, cells: vec![Cell::default(); across * height.div_ceil(CELL)] }
    }

    #[inline]
    pub(super) fn note(&mut self, x: usize, y: usize) {
        let cell = &mut self.cells[y / CELL * self.across + x / CELL];
        cell.count += 1;
        cell.columns |= 1 << (x % CELL);
        cell.rows |= 1 << (y % CELL);
    }

    pub(super) fn largest_first(&self) -> Vec<Region> {
        let mut left = self.cells.clone();
        let starts = 0..left.len();
        let mut regions: Vec<_> = starts.filter_map(|start| self.take(start, &mut left)).collect();
        regions.sort_by_key(|region| std::cmp::Reverse(region.changed_pixels));
        regions
    }

    /// Takes out of `left` the region that has the cell `start`.
    fn take(&self, start: usize, left: &mut [Cell]) -> Option<Region> {
        let mut waiting = (left[start].count > 0).then(|| vec![start])?;
        let (mut x, mut y, mut right, mut bottom, mut changed_pixels) =
            (usize::MAX, usize::MAX, 0, 0, 0);
        while let Some(index) = waiting.pop() {
            let Cell { count: count @ 1.., columns, rows } = std::mem::take(&mut left[index])
            else {
                continue;
            };
            let (column, row) = (index % self.across, index / self.across);
            changed_pixels += usize::from(count);
            x = x.min(column * CELL + columns.trailing_zeros() as usize);
            y = y.min(row * CELL + rows.trailing_zeros() as usize);
            right = right.max((column + 1) * CELL - columns.leading_zeros() as usize);
            bottom = bottom.max((row + 1) * CELL - rows.leading_zeros() as usize);
            for row in row.saturating_sub(1)..=row + 1 {
                let beside = column.saturating_sub(1)..self.across.min(column + 2);
                let near = beside.map(|column| row * self.across + column);
                waiting.extend(near.filter(|it| left.get(*it).is_some_and(|cell| cell.count > 0)));
            }
        }
        Some(Region { area: Area { x, y, width: right - x, height: bottom - y }, changed_pixels })
    }
}
