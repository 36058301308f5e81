//! One file for each command or family of commands.
//!
//! An options struct has no doc comment, as clap would print it in place of the command's own.

pub(crate) mod authoring;
pub(crate) mod backup;
pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod control;
pub(crate) mod demo;
pub(crate) mod doctor;
pub(crate) mod export;
pub(crate) mod grant;
pub(crate) mod help;
pub(crate) mod hook;
pub(crate) mod inspect;
pub(crate) mod learn;
pub(crate) mod mcp;
pub(crate) mod playground;
pub(crate) mod run;
pub(crate) mod save;
pub(crate) mod setup;
pub(crate) mod theme;
pub(crate) mod usage;
pub(crate) mod workbench;
