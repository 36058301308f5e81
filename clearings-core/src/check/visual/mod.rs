//! `check visual`: where two pictures differ.
//!
//! Both are decoded a band of rows at a time, so memory does not grow with their height.

mod changes;
mod diff;
mod picture;
mod regions;
#[cfg(test)]
mod tests;

use std::str::FromStr;
use std::sync::mpsc::sync_channel;

use serde::{Deserialize, Serialize};

use self::changes::{BLOCK, Changes};
use self::picture::Band;
pub use self::picture::Picture;
use super::report::counted;
use super::{Finding, Report};
use crate::Error;

const DEFAULT_RATIO: f64 = 0.001;
const MAX_IGNORED: usize = 100;
/// How many regions a report lists.
const MAX_REGIONS: usize = 20;

/// A rectangle of pixels, from the top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Area {
    /// Its first column.
    pub x: usize,
    /// Its first row.
    pub y: usize,
    /// How many columns it has.
    pub width: usize,
    /// How many rows it has.
    pub height: usize,
}

impl FromStr for Area {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Result<Vec<_>, _> = text.split(',').map(|it| it.trim().parse()).collect();
        match numbers.as_deref() {
            Ok(&[x, y, width, height]) => Ok(Self { x, y, width, height }),
            _ => Err("an area is four whole numbers: X,Y,WIDTH,HEIGHT"),
        }
    }
}

/// How to compare two pictures.
#[derive(Clone, Debug, PartialEq)]
pub struct VisualOptions {
    /// The most that a channel may differ in an unchanged pixel.
    pub tolerance: u8,
    /// The share of pixels that may change. Without it the share is 0.001, and a solid changed
    /// block of 16x16 fails too.
    pub ratio: Option<f64>,
    /// Areas that are not compared.
    pub ignore: Vec<Area>,
    /// Whether to draw the changes.
    pub draw: bool,
    /// Whether the baseline may be decoded on a thread of its own.
    pub parallel: bool,
}

impl Default for VisualOptions {
    fn default() -> Self {
        Self { tolerance: 8, ratio: None, ignore: Vec::new(), draw: false, parallel: false }
    }
}

impl VisualOptions {
    fn check(&self, (width, height): (usize, usize)) -> Result<(), Error> {
        let fits = |area: &Area| {
            area.x.saturating_add(area.width) <= width
                && area.y.saturating_add(area.height) <= height
        };
        let fault = match self.ignore.iter().find(|area| !fits(area)) {
            _ if self.ratio.is_some_and(|ratio| !(0.0..=1.0).contains(&ratio)) => {
                "The ratio must be from 0 to 1.".to_owned()
            }
            _ if self.ignore.len() > MAX_IGNORED => {
                format!("At most {MAX_IGNORED} areas can be ignored.")
            }
            Some(Area { x, y, width: w, height: h }) => {
                format!("The ignored area {x},{y},{w},{h} leaves the {width}x{height} baseline.")
            }
            None => return Ok(()),
        };
        Err(Error::bad_request(fault))
    }
}

/// Compares two pictures. Also gives a PNG of the changes, if it was asked for and the sizes agree.
///
/// Fails if either picture is damaged, wherever the damage lies.
pub fn compare_pictures(
    baseline: Picture<'_>,
    current: Picture<'_>,
    options: &VisualOptions,
) -> Result<(Report, Option<Vec<u8>>), Error> {
    let (width, height) = baseline.size();
    options.check((width, height))?;
    if current.size() != (width, height) {
        let report = different_sizes((width, height), current.size());
        baseline.chain(current).try_for_each(|band| band.map(drop))?;
        return Ok((report, None));
    }
    let mut findings: Vec<_> = [&baseline, &current].iter().filter_map(|it| it.caveat()).collect();
    let mut changes = Changes::new(width, height, options);
    let compare = |baseline: &mut dyn Iterator<Item = Result<Band, Error>>| {
        current.zip(baseline).try_for_each(|(after, before)| {
            changes.add(&before?, &after?);
            Ok::<_, Error>(())
        })
    };
    read_ahead(baseline, options.parallel, compare)?;
    findings.extend(judge(&changes, options));
    let regions = changes.regions.largest_first();
    findings.extend(regions.iter().take(MAX_REGIONS).map(regions::Region::finding));
    let summary = format!(
        "{} of {} changed ({:.3}%), in {}.",
        changes.changed,
        counted(changes.compared, "pixel"),
        changes.ratio() * 100.0,
        counted(regions.len(), "region")
    );
    let report = Report::new("visual", summary, findings)
        .with("width", width)
        .with("height", height)
        .with("changed_pixels", changes.changed)
        .with("changed_ratio", changes.ratio())
        .with("maximum_delta", changes.maximum_delta)
        .with("regions", &regions[..regions.len().min(MAX_REGIONS)]);
    Ok((report, changes.drawing.map(diff::Drawing::into_png)))
}

fn read_ahead<T>(
    mut picture: Picture<'_>,
    parallel: bool,
    read: impl FnOnce(&mut dyn Iterator<Item = Result<Band, Error>>) -> T,
) -> T {
    if !parallel {
        return read(&mut picture);
    }
    std::thread::scope(|scope| {
        let (sender, bands) = sync_channel(8);
        scope.spawn(move || picture.try_for_each(|band| sender.send(band).ok()));
        read(&mut bands.into_iter())
    })
}

fn judge(changes: &Changes<'_>, options: &VisualOptions) -> Option<Finding> {
    let allowed = options.ratio.unwrap_or(DEFAULT_RATIO);
    if changes.compared == 0 {
        return Some(Finding::warning("nothing-compared", "Every pixel is ignored."));
    }
    if changes.ratio() > allowed {
        let message = format!("The share of changed pixels is above {allowed}.");
        return Some(Finding::error("too-many-changes", message));
    }
    let (x, y) = changes.block.filter(|_| options.ratio.is_none())?;
    let message = format!("A solid block of {BLOCK}x{BLOCK} pixels or more changed, at {x},{y}.");
    Some(Finding::error("solid-block", message).with_hint("Ignore that area, or give a ratio."))
}

fn different_sizes(
    (old_width, old_height): (usize, usize),
    (width, height): (usize, usize),
) -> Report {
    let message = format!("The size goes from {old_width}x{old_height} to {width}x{height}.");
    let findings = vec![Finding::error("different-size", message)];
    Report::new("visual", "Pictures of different sizes are not compared.", findings)
        .with("width", width)
        .with("height", height)
        .with("changed_pixels", (old_width * old_height).max(width * height))
        .with("changed_ratio", 1)
        .with("maximum_delta", u8::MAX)
        .with("regions", [(); 0])
}
