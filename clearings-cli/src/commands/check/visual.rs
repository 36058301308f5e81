//! `check visual`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use clearings_core::check::{Area, Picture, Report, VisualOptions, compare_pictures};
use clearings_store::read_text_from;

use crate::files;

#[derive(Debug, Args)]
pub(super) struct Visual {
    /// The picture as it should be
    baseline: PathBuf,
    /// The picture as it is
    current: PathBuf,
    /// The most that a channel may differ in an unchanged pixel, from 0 to 255
    #[arg(long, default_value_t = VisualOptions::default().tolerance)]
    tolerance: u8,
    /// The share of pixels that may change [default: 0.001, and no solid block of 16x16]
    #[arg(long)]
    ratio: Option<f64>,
    /// Leave an area out; may be repeated
    #[arg(long, value_name = "X,Y,W,H")]
    ignore: Vec<Area>,
    /// Draw the changes to this PNG file
    #[arg(long, value_name = "FILE")]
    diff: Option<PathBuf>,
}

impl Visual {
    pub(super) fn report(self) -> Result<Report> {
        let Self { baseline, current, tolerance, ratio, ignore, diff } = self;
        let is_input =
            |diff: &Path| [&baseline, &current].iter().any(|it| files::are_same(diff, it));
        ensure!(
            !diff.as_deref().is_some_and(is_input),
            "`--diff` would replace one of the pictures."
        );
        diff.iter().try_for_each(|path| files::require_replaceable(path, "PNG", b"\x89PNG"))?;
        let read = |path| files::head(path, Picture::MAX_BYTES + 1);
        let (before, after) = std::thread::scope(|scope| {
            let (before, after) = (scope.spawn(|| read(&baseline)), read(&current));
            anyhow::Ok((before.join().expect("reading does not panic")?, after?))
        })?;
        let (baseline, current) = (baseline.to_string_lossy(), current.to_string_lossy());
        let options =
            VisualOptions { tolerance, ratio, ignore, draw: diff.is_some(), parallel: true };
        let (report, drawing) =
            compare_pictures(open(&baseline, &before)?, open(&current, &after)?, &options)?;
        let Some((path, png)) = diff.zip(drawing) else { return Ok(report) };
        files::replace(&path, &png)?;
        Ok(report.with("written", [path.to_string_lossy()]))
    }
}

fn open<'a>(name: &'a str, bytes: &'a [u8]) -> Result<Picture<'a>> {
    Ok(match name.ends_with(".json") && bytes.len() as u64 <= Picture::MAX_BYTES {
        true => Picture::from_json(name, &read_text_from(bytes, Path::new(name))?)?,
        false => Picture::from_png(name, bytes)?,
    })
}
