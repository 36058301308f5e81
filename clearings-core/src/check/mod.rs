//! Checks: evidence before a change. Each one gives a [`Report`].

mod contract;
mod journey;
mod parity;
mod report;
mod samples;
mod schema;
mod sqlite;
mod terms;
mod upgrade;
mod visual;

pub use self::journey::{
    Browser, Control, Incident, Journey, JourneyOptions, Page, PageFault, Screenshots, Target,
    View, Viewport, run_journeys,
};
pub use self::parity::{Installation, Machine, compare_machines};
pub use self::report::{Finding, Report, Safety, Severity};
pub use self::schema::{Side, compare_schemas};
pub use self::sqlite::{
    MigrationOptions, Rename, SchemaFile, SchemaForm, Scratch, Scratches, compare_databases,
};
pub use self::terms::compare_terms;
pub use self::upgrade::{ExportUse, Manifest, UpgradeOptions};
pub use self::visual::{Area, Picture, VisualOptions, compare_pictures};
