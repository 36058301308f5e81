//! The confined Boa worker of Clearings and the host that serves it.

mod engine;
mod module;
mod protocol;
mod repairs;
