//! Mends object patterns.
//!
//! In `{ a: { b }, ...rest }` Boa keeps `a` in `rest`. In an assignment or an arrow's parameters it
//! cannot parse `{ [key]: { b } }` or `{ [key]: b = 1 }`. Such a property is split in two, as in
//! `{ a: kept, absent: { b } = kept }`, which reads each property just as often and in the same order.

use std::mem;

use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::span::SPAN;

use super::template::Templates;

const ABSENT: &str = "$$_absent";

pub(super) fn rewrite<'a>(program: &mut Program<'a>, js: &Templates<'a>) {
    Patterns { js }.visit_program(program);
}

struct Patterns<'a, 't> {
    js: &'t Templates<'a>,
}

impl<'a> Patterns<'a, '_> {
    /// The value in `kept`, or else the default.
    fn value(&self, kept: &str, default: Option<Expression<'a>>) -> Expression<'a> {
        match default {
            Some(default) => {
                self.js.expression(SPAN, &format!("{kept} === void 0 ? _0 : {kept}"), [default])
            }
            None => self.js.expression(SPAN, kept, []),
        }
    }

    /// Binds a new name in the place of `value`, and gives the property that goes on from it.
    fn split_binding(&self, value: &mut BindingPattern<'a>) -> BindingProperty<'a> {
        let (js, kept) = (self.js, self.js.name("kept"));
        let (target, default) =
            match mem::replace(value, BindingPattern::new_binding_identifier(SPAN, kept, js)) {
                BindingPattern::AssignmentPattern(both) => {
                    let both = both.unbox();
                    (both.left, Some(both.right))
                }
                target => (target, None),
            };
        let value =
            BindingPattern::new_assignment_pattern(SPAN, target, self.value(kept, default), js);
        let key = PropertyKey::new_static_identifier(SPAN, ABSENT, js);
        BindingProperty::new(SPAN, key, value, false, js)
    }

    /// The same in an assignment.
    fn split_target(
        &self,
        value: &mut AssignmentTargetMaybeDefault<'a>,
    ) -> AssignmentTargetProperty<'a> {
        let (js, kept) = (self.js, self.js.name("t"));
        let name = AssignmentTarget::new_assignment_target_identifier(SPAN, kept, js);
        let (target, default) = match mem::replace(value, name.into()) {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(both) => {
                let both = both.unbox();
                (both.binding, Some(both.init))
            }
            target => (target.into_assignment_target(), None),
        };
        let value = self.value(kept, default);
        let value = AssignmentTargetMaybeDefault::new_assignment_target_with_default(
            SPAN, target, value, js,
        );
        let key = PropertyKey::new_static_identifier(SPAN, ABSENT, js);
        AssignmentTargetProperty::new_assignment_target_property_property(SPAN, key, value, js)
    }
}

impl<'a> VisitMut<'a> for Patterns<'a, '_> {
    fn visit_object_pattern(&mut self, pattern: &mut ObjectPattern<'a>) {
        walk_mut::walk_object_pattern(self, pattern);
        for mut property in pattern.properties.take_in(self.js) {
            let is_nested = property.value.get_binding_identifier().is_none();
            let is_faulty = is_nested && pattern.rest.is_some()
                || property.key.is_computed() && !property.value.is_binding_identifier();
            let second = is_faulty.then(|| self.split_binding(&mut property.value));
            pattern.properties.push(property);
            pattern.properties.extend(second);
        }
    }

    fn visit_object_assignment_target(&mut self, pattern: &mut ObjectAssignmentTarget<'a>) {
        walk_mut::walk_object_assignment_target(self, pattern);
        for mut property in pattern.properties.take_in(self.js) {
            let mut second = None;
            if let AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) = &mut property
                && (it.name.is_computed() || pattern.rest.is_some())
                && !it.binding.is_simple_assignment_target()
            {
                second = Some(self.split_target(&mut it.binding));
            }
            pattern.properties.push(property);
            pattern.properties.extend(second);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::mended;

    #[test]
    fn rest_leaves_out_nested_patterns() {
        let value = "{ a: { b: 1 }, c: [2], d: 3 }";
        let pattern = "{ a: { b }, ['c']: [c] = [], ...rest }";
        let expected = "[1,2,{\"d\":3}]";
        mended(&format!("const {pattern} = {value}; return [b, c, rest]"), expected);
        mended(&format!("return (({pattern}) => [b, c, rest])({value})"), expected);
        mended(&format!("let b, c, rest; ({pattern} = {value}); return [b, c, rest]"), expected);
    }

    #[test]
    fn computed_key_takes_a_default_or_a_pattern() {
        let (pattern, value) = ("{ ['a']: a = 1, ['b']: [b] }", "{ b: [2] }");
        mended(&format!("return (({pattern}) => [a, b])({value})"), "[1,2]");
        mended(&format!("let a, b; ({pattern} = {value}); return [a, b]"), "[1,2]");
    }
}
