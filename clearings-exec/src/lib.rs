//! What runs elsewhere: the confined Boa worker, and the host that serves it.
//!
//! [`Workers`] implements core's `Executor`. Engine values never leave this crate, and routine code
//! never runs in the calling process. Whether an outcome fits its contract is for core to decide.

#[cfg(not(target_os = "linux"))]
compile_error!("Clearings can confine routines only on Linux, and never runs them unconfined.");

mod browser;
mod clock;
mod connections;
mod deadline;
mod engine;
mod host;
mod launch;
mod linux;
mod module;
mod net;
mod protocol;
mod repairs;
mod trials;
mod wire;
mod worker;

pub use browser::Chromium;
pub use clock::SystemClock;
pub use connections::Connections;
pub use host::Workers;
pub use launch::locate;
pub use trials::ClientLab;
pub use worker::start::worker_main;
