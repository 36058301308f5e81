//! The Rust library, as a long-lived embedder uses it: with the real store and real workers.

mod authoring;
mod fuzz;
mod host;
mod model;
mod playground;
mod revision;
mod store;
mod workers;
