//! Keeps away from Boa's inline caches where they go stale, by writing `a["b"]` for `a.b`.
//!
//! A cached write to `length` leaves an array's elements in place. A cached slot outlives a change
//! to the prototype that holds it, a getter that redefines itself, and `Object.freeze`. In an
//! object with over a thousand keys, it also outlives a new key that hides an inherited one.

use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};

use super::HELPERS;
use super::kinds::{Facts, listed, member_name};
use super::template::Templates;

/// What a program needs in order to change the layout of objects behind the caches.
pub(super) const REFLECTION: &str = "__defineGetter__ __defineSetter__ __proto__ create \
    defineProperties defineProperty Proxy Reflect setPrototypeOf";

/// What every plain object inherits.
const INHERITED: &str =
    "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf";

pub(super) fn rewrite<'a>(program: &mut Program<'a>, facts: &Facts<'a, '_>, js: &Templates<'a>) {
    let reads = facts.mentions(REFLECTION)
        || facts.mentions("delete") && facts.mentions("prototype getPrototypeOf extends");
    Caches { js, reads, writes: reads || facts.mentions("freeze") }.visit_program(program);
}

struct Caches<'a, 't> {
    js: &'t Templates<'a>,
    /// Whether every read avoids the caches.
    reads: bool,
    /// Whether every write does.
    writes: bool,
}

impl<'a> Caches<'a, '_> {
    fn avoid_cache(&self, member: &mut MemberExpression<'a>) {
        let js = self.js;
        if let MemberExpression::StaticMemberExpression(it) = member
            && !it.object.is_specific_id(HELPERS)
        {
            let key = Expression::new_string_literal(it.property.span, it.property.name, None, js);
            let object = it.object.take_in(js);
            *member = MemberExpression::new_computed_member_expression(
                it.span,
                object,
                key,
                it.optional,
                js,
            );
        }
    }

    fn avoid_cache_in_pattern(&self, key: &mut PropertyKey<'a>) {
        if let (true, PropertyKey::StaticIdentifier(name)) = (self.reads, &*key) {
            *key = PropertyKey::new_string_literal(name.span, name.name, None, self.js);
        }
    }
}

impl<'a> VisitMut<'a> for Caches<'a, '_> {
    fn visit_simple_assignment_target(&mut self, target: &mut SimpleAssignmentTarget<'a>) {
        walk_mut::walk_simple_assignment_target(self, target);
        if let Some(member) = target.as_member_expression_mut()
            && (self.writes || member_name(member) == Some("length"))
        {
            self.avoid_cache(member);
        }
    }

    fn visit_member_expression(&mut self, member: &mut MemberExpression<'a>) {
        walk_mut::walk_member_expression(self, member);
        // The length of an array or a string is read without a cache.
        let name = member_name(member).unwrap_or_default();
        if self.reads && name != "length" || listed(INHERITED, name) {
            self.avoid_cache(member);
        }
    }

    fn visit_binding_property(&mut self, property: &mut BindingProperty<'a>) {
        walk_mut::walk_binding_property(self, property);
        self.avoid_cache_in_pattern(&mut property.key);
    }

    fn visit_assignment_target_property_property(
        &mut self,
        property: &mut AssignmentTargetPropertyProperty<'a>,
    ) {
        walk_mut::walk_assignment_target_property_property(self, property);
        self.avoid_cache_in_pattern(&mut property.name);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::mended;

    #[test]
    fn shorter_length_drops_elements_every_time() {
        mended(
            "const a = [1, 2, 3]; for (const n of [2, 1, 0]) a.length = n; return Object.keys(a)",
            "[]",
        );
        mended("const a = [1, 2, 3]; while (a.length) a.length--; return Object.keys(a)", "[]");
    }

    #[test]
    fn property_deleted_from_a_prototype_is_gone() {
        for read in ["x => x.a", "({ a }) => a"] {
            let setup = "const p = { a: 1, b: 2 }, o = Object.create(p)";
            mended(&format!("{setup}, g = {read}; g(o); delete p.a; return g(o) ?? 0"), "0");
        }
    }

    #[test]
    fn key_of_a_large_object_hides_an_inherited_one() {
        mended(
            "const o = {}, read = () => o.constructor;
            for (let i = 0; i < 2000; i++) o['k' + i] = i;
            read(); o.constructor = 1; return read() === 1",
            "true",
        );
    }

    #[test]
    fn getter_that_replaces_itself_runs_once() {
        mended(
            "let runs = 0;
            class A { get x() { Object.defineProperty(this, 'x', { value: 1 }); return ++runs } }
            const a = new A(); for (let i = 0; i < 3; i++) a.x; return runs",
            "1",
        );
    }
}
