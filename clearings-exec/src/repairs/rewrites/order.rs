//! Mends the order of evaluation.
//!
//! Boa reads a local left operand after it has evaluated the right one, turns the parts of a
//! template into text only once it has them all, and loses track of the variable being assigned
//! when `x ||= ..` short-circuits inside another assignment.

use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, VisitMut, walk, walk_mut};
use oxc::span::SPAN;

use super::kinds::{Facts, Kind, listed};
use super::template::Templates;

/// Methods that templates often call, and that change nothing.
const READING_METHODS: &str = "get join padEnd padStart repeat round slice stringify toFixed \
    toISOString toLowerCase toString toUpperCase trim";

pub(super) fn rewrite<'a>(program: &mut Program<'a>, facts: &Facts<'a, '_>, js: &Templates<'a>) {
    Order { facts, js }.visit_program(program);
}

struct Order<'a, 't> {
    facts: &'t Facts<'a, 't>,
    js: &'t Templates<'a>,
}

impl<'a> VisitMut<'a> for Order<'a, '_> {
    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        let js = self.js;
        walk_mut::walk_expression(self, expression);
        match expression {
            Expression::BinaryExpression(binary) => {
                if let Expression::Identifier(left) = &binary.left
                    && Effects::of(&binary.right).written.contains(&left.name)
                {
                    js.wrap(&mut binary.left, "0, _0");
                }
            }
            Expression::TemplateLiteral(template) => {
                let last =
                    template.expressions.iter().rposition(|it| Effects::of(it).changes_objects);
                for part in &mut template.expressions[..last.unwrap_or(0)] {
                    if self.facts.kind(part) == Kind::Unknown {
                        js.wrap(part, "typeof ($$_t = _0) === 'object' ? `${$$_t}` : $$_t");
                    }
                }
            }
            Expression::AssignmentExpression(assignment) => {
                let AssignmentExpression { operator, left, right, .. } = &mut **assignment;
                if let Some(operator) = operator.to_logical_operator()
                    && let AssignmentTarget::AssignmentTargetIdentifier(name) = left
                {
                    let (old, assign) = (js.read(name), js.assign(name, right.take_in(js)));
                    *expression =
                        Expression::new_logical_expression(SPAN, old, operator, assign, js);
                }
            }
            _ => {}
        }
    }
}

/// What evaluating an expression may change.
#[derive(Default)]
struct Effects<'a> {
    /// The variables that it assigns itself. Those that a call assigns are not in registers.
    written: Vec<Ident<'a>>,
    changes_objects: bool,
}

impl<'a> Effects<'a> {
    fn of(expression: &Expression<'a>) -> Self {
        let mut effects = Self::default();
        effects.visit_expression(expression);
        effects
    }
}

impl<'a> Visit<'a> for Effects<'a> {
    fn visit_function_body(&mut self, _: &FunctionBody<'a>) {}

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => {
                self.written.push(name.name)
            }
            _ => self.changes_objects = true,
        }
        walk::walk_simple_assignment_target(self, target);
    }

    fn visit_assignment_target_property_identifier(
        &mut self,
        it: &AssignmentTargetPropertyIdentifier<'a>,
    ) {
        self.written.push(it.binding.name);
        walk::walk_assignment_target_property_identifier(self, it);
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.changes_objects |= match expression {
            Expression::CallExpression(call) => {
                !call.span.is_empty()
                    && !call.callee_name().is_some_and(|it| listed(READING_METHODS, it))
            }
            Expression::UnaryExpression(unary) => unary.operator.is_delete(),
            Expression::ChainExpression(_)
            | Expression::NewExpression(_)
            | Expression::AwaitExpression(_)
            | Expression::YieldExpression(_) => true,
            _ => false,
        };
        walk::walk_expression(self, expression);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::mended;

    #[test]
    fn left_operand_is_read_first() {
        mended("let i = 0; return i + [5][i++]", "5");
        mended("let p = 1; if (p < (p = 3)) return 'less'; return 'not'", "\"less\"");
        mended("let x = 1; return x + ({ x } = { x: 5 }).x", "6");
    }

    #[test]
    fn template_part_becomes_text_at_once() {
        mended("const a = [1, 2]; return `${a} ${a.pop()}`", "\"1,2 2\"");
    }

    #[test]
    fn short_circuit_assigns_the_right_variable() {
        mended("var x = 1, y = 0; y = (x ||= 2) + 1; return (() => [x, y])()", "[1,2]");
    }
}
