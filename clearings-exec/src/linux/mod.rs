//! All that is specific to Linux, and all of this crate's `unsafe`.
//!
//! A port to another system replaces this module.
#![expect(unsafe_code, reason = "`fork` and a few of its companions have no safe form")]

mod channel;
mod confine;
mod files;
mod process;

pub(crate) use self::channel::{Channel, Fault, Frame, MAX_DESCRIPTORS};
pub(crate) use self::confine::{Confinement, limit_call, probe};
pub(crate) use self::files::{Pinned, memory_file, open_direct, read_only};
pub(crate) use self::process::{
    Process, become_worker, exit, fork, reap_children, share_one_heap, standard_socket,
};
