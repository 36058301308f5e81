//! The workbench: a private page on loopback to try, extend and control one project's routines.
//!
//! This crate owns the access rules, the JSON API, the embedded pages and their themes. It parses,
//! calls core and renders, and keeps no inventory of its own.

mod access;
mod api;
mod lifetime;
mod pages;
mod server;
mod state;
pub mod theme;

pub use access::Link;
pub use lifetime::Lifespan;
pub use server::Server;
pub use state::{Surroundings, Workbench};
