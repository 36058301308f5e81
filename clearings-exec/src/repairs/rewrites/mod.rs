//! Rewrites the forms of JavaScript that Boa compiles wrongly or runs too slowly.
//!
//! Each file is one pass over the syntax tree. The code that a pass adds may use the functions of
//! [`helpers`] as `$$_.name`, and temporaries named `$$_t..`, which the last pass declares.

mod appends;
mod caches;
mod deletes;
mod exits;
mod fields;
mod growth;
mod helpers;
mod jumps;
mod kinds;
mod literals;
mod operators;
mod order;
mod patterns;
mod places;
mod rope;
mod scopes;
mod sums;
mod tails;
mod template;
mod temporaries;
#[cfg(test)]
mod testing;
mod unwinding;

use oxc::allocator::Allocator;
use oxc::ast::ast::{Program, Span};
use oxc::semantic::Scoping;

pub(crate) use self::helpers::helpers;
use self::kinds::Facts;
use self::template::Templates;

/// The name under which rewritten code expects [`helpers()`]. Every added name begins with it.
pub(crate) const HELPERS: &str = "$$_";

/// Source that works but may be slow, with what to write in its place.
pub(crate) struct Warning {
    pub(crate) span: Span,
    pub(crate) advice: &'static str,
}

/// Rewrites a program that has no types, imports or exports. Print it with `scoping`, in which some
/// symbols are renamed.
pub(crate) fn apply<'a>(
    allocator: &'a Allocator,
    program: &mut Program<'a>,
    scoping: &mut Scoping,
) -> Vec<Warning> {
    let js = &Templates::new(allocator, program);
    scopes::rename_keywords(scoping);
    let facts = &Facts::gather(program, scoping);

    let mut warnings = deletes::rewrite(program, js);
    fields::rewrite(program, js);
    scopes::rewrite(program, facts, js);
    operators::rewrite(program, facts, js);
    warnings.extend(appends::rewrite(program, facts, js));
    sums::rewrite(program, facts, js);
    places::rewrite(program, facts, js);
    literals::rewrite(program, facts, js);
    caches::rewrite(program, facts, js);
    // These four also mend what the passes before them wrote.
    patterns::rewrite(program, js);
    unwinding::rewrite(program, js);
    jumps::rewrite(program, js);
    order::rewrite(program, facts, js);
    temporaries::declare(program, js);

    warnings.sort_by_key(|warning| warning.span.start);
    warnings
}
