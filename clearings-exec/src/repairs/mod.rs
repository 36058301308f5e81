//! Mends what stock Boa gets wrong or does too slowly, through its public API.
//!
//! Each repair stands beside a test that shows the stock fault, so it can go when Boa mends it.

#[cfg(test)]
mod against_node;
mod array;
mod class;
mod collections;
mod date;
mod globals;
mod iteration;
pub(crate) mod json;
mod locale;
mod method;
mod native;
pub(crate) mod number;
mod object;
pub(crate) mod refusal;
pub(crate) mod regexp;
pub(crate) mod rewrites;
pub(crate) mod string;
#[cfg(test)]
pub(crate) mod testing;

use boa_engine::Context;

pub(crate) use self::method::replace;
pub(crate) use self::native::{define_method, own_value};

/// Replaces the faulty built-ins of a new context. Call it before any JavaScript runs there.
pub(crate) fn install(context: &mut Context) {
    string::install(context);
    regexp::install(context);
    json::install(context);
    object::install(context);
    array::install(context);
    collections::install(context);
    iteration::install(context);
    number::install(context);
    date::install(context);
    locale::install(context);
    globals::install(context);
}
