//! What a journey needs of a browser.

use std::time::Duration;

use url::Url;

use super::steps::{Control, Target, Viewport};

/// Opens pages.
pub trait Browser {
    /// A blank page in a fresh profile, which can reach nothing but the origin of `url`. All that
    /// is asked of it fails once `time` has passed.
    fn open(&self, url: &Url, viewport: Viewport, time: Duration) -> Result<Box<dyn Page>, String>;
}

/// Why a page could not do what was asked. Each has a clause that says so.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PageFault {
    /// It may be able to in a moment.
    NotYet(String),
    /// It will not be able to.
    Broken(String),
}

/// One open page.
pub trait Page {
    /// Loads a URL.
    fn visit(&mut self, url: &Url) -> Result<(), PageFault>;

    /// Replaces a control's value. A checkbox takes `true` or `false`.
    fn fill(&mut self, target: &Target, value: &str) -> Result<(), PageFault>;

    /// Clicks a control.
    fn activate(&mut self, target: &Target) -> Result<(), PageFault>;

    /// What the page shows now.
    fn view(&mut self) -> Result<View, PageFault>;

    /// One visible control, and the text within it.
    fn control(&mut self, target: &Target) -> Result<(Control, String), PageFault>;

    /// Every control and heading.
    fn controls(&mut self) -> Result<Vec<Control>, PageFault>;

    /// A PNG of the viewport.
    fn screenshot(&mut self) -> Result<Vec<u8>, PageFault>;

    /// Lets the page run for a moment.
    fn pause(&mut self) -> Result<(), PageFault>;

    /// What has gone wrong in the page since this was last asked.
    fn incidents(&mut self) -> Vec<Incident>;
}

/// What a page shows.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct View {
    /// Its address.
    pub url: String,
    /// Its visible text.
    pub text: String,
    /// The values that can be read in its fields.
    pub values: Vec<String>,
}

/// Something that a page did by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Incident {
    /// It threw this, and nothing caught it.
    Exception(String),
    /// It asked this other origin for something, in vain.
    Blocked(String),
    /// It was served with this status of an error.
    Status(u64),
}
