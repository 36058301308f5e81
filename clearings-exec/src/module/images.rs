//! `images.compare`: the report of `check visual`, for two sources.

use std::io::Read;
use std::rc::Rc;

use boa_engine::{Context, JsError, JsNativeError, JsValue};
use clearings_core::check::{Area, Picture, VisualOptions, compare_pictures};
use clearings_core::json::to_value;

use super::arguments::{Argument, Arguments};
use super::error::{Error, Result};
use super::native;
use super::stored::Stored;

pub(super) fn compare(arguments: Arguments<'_>, context: &mut Context) -> Result<JsValue> {
    let options = options(&arguments.get(2, "options"), context)?;
    let (a, b) = (read(&arguments.get(0, "baseline"))?, read(&arguments.get(1, "current"))?);
    let compared = Picture::from_png(&a.0, &a.1)
        .and_then(|baseline| compare_pictures(baseline, Picture::from_png(&b.0, &b.1)?, &options));
    let (report, _) = compared.map_err(|error| {
        Error::from(JsError::from(JsNativeError::error().with_message(error.to_string())))
    })?;
    Ok(JsValue::from_json(&to_value(&report), context)?)
}

/// A source's name, and enough of its bytes to tell whether it has too many.
fn read(argument: &Argument) -> Result<(String, Vec<u8>)> {
    let stored = native::unwrap::<Rc<Stored>>(&argument.value);
    let stored = stored.ok_or_else(|| argument.expected("a source, such as `file(path)`"))?;
    let mut bytes = Vec::new();
    let read = stored.unpacked()?.take(Picture::MAX_BYTES + 1).read_to_end(&mut bytes);
    read.map_err(|error| stored.failed(error))?;
    Ok((format!("`{}`", stored.name), bytes))
}

fn options(given: &Argument, context: &mut Context) -> Result<VisualOptions> {
    let [tolerance, ratio, ignore] = given.options(["tolerance", "ratio", "ignore"], context)?;
    let tolerance =
        tolerance.optional(|it| u8::try_from(it.count()?).map_err(|_| it.expected("0 to 255")))?;
    let ratio = ratio.optional(|it| it.value.as_number().ok_or_else(|| it.expected("a number")))?;
    let mut options = VisualOptions { ratio, ..VisualOptions::default() };
    options.tolerance = tolerance.unwrap_or(options.tolerance);
    for area in ignore.optional(|it| it.items(context))?.unwrap_or_default() {
        let sides = area.options(["x", "y", "width", "height"], context)?;
        let [x, y, width, height] = sides.map(|side| side.count().map(|count| count as usize));
        options.ignore.push(Area { x: x?, y: y?, width: width?, height: height? });
    }
    Ok(options)
}
