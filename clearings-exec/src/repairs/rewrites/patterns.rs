//! Mends `{ a: { b }, ...rest }`, in which Boa keeps `a` in `rest`.
//!
//! It becomes `{ a: kept, absent: { b } = kept, ...rest }`, which reads each property just as often
//! and in the same order.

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

impl<'a> VisitMut<'a> for Patterns<'a, '_> {
    fn visit_object_pattern(&mut self, pattern: &mut ObjectPattern<'a>) {
        walk_mut::walk_object_pattern(self, pattern);
        if pattern.rest.is_none() {
            return;
        }
        let js = self.js;
        for mut property in pattern.properties.take_in(js) {
            let target = match &mut property.value {
                BindingPattern::AssignmentPattern(with_default) => &mut with_default.left,
                target => target,
            };
            let split = (!target.is_binding_identifier()).then(|| {
                let name = js.name("kept");
                let nested = std::mem::replace(
                    target,
                    BindingPattern::new_binding_identifier(SPAN, name, js),
                );
                let value = BindingPattern::new_assignment_pattern(
                    SPAN,
                    nested,
                    js.expression(SPAN, name, []),
                    js,
                );
                BindingProperty::new(
                    SPAN,
                    PropertyKey::new_static_identifier(SPAN, ABSENT, js),
                    value,
                    false,
                    false,
                    js,
                )
            });
            pattern.properties.push(property);
            pattern.properties.extend(split);
        }
    }

    fn visit_object_assignment_target(&mut self, pattern: &mut ObjectAssignmentTarget<'a>) {
        walk_mut::walk_object_assignment_target(self, pattern);
        if pattern.rest.is_none() {
            return;
        }
        let js = self.js;
        for mut property in pattern.properties.take_in(js) {
            let target = match &mut property {
                AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                    match &mut it.binding {
                        AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                            Some(&mut it.binding)
                        }
                        binding => binding.as_assignment_target_mut(),
                    }
                }
                AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(_) => None,
            };
            let split =
                target.filter(|target| target.is_assignment_target_pattern()).map(|target| {
                    let name = js.name("t");
                    let nested = std::mem::replace(
                        target,
                        AssignmentTarget::new_assignment_target_identifier(SPAN, name, js),
                    );
                    let binding = AssignmentTargetMaybeDefault::new_assignment_target_with_default(
                        SPAN,
                        nested,
                        js.expression(SPAN, name, []),
                        js,
                    );
                    let key = PropertyKey::new_static_identifier(SPAN, ABSENT, js);
                    AssignmentTargetProperty::new_assignment_target_property_property(
                        SPAN, key, binding, false, js,
                    )
                });
            pattern.properties.push(property);
            pattern.properties.extend(split);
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
}
