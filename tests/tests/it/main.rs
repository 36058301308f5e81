//! The program as its users meet it: real processes, a real store and real workers.
#![expect(clippy::unwrap_used, reason = "a helper that cannot do its job fails the test")]

mod access;
mod calling;
mod controls;
mod durability;
mod faults;
mod keeping;
mod routines;
mod saving;
