//! Finds the reads of a variable that would give the same if it held only the end of a long string.
//!
//! A loop that builds text often looks at what it has so far, as in `if (s) s += ","`. Making the
//! whole string for each look would undo what a [rope](super::rope) saves.

use oxc::ast::AstKind;
use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use oxc::semantic::ReferenceId;
use rustc_hash::FxHashSet;

/// How many units of a string's end such a read gets.
pub(super) const TAIL: u8 = 64;

#[derive(Default)]
pub(super) struct Tails(FxHashSet<ReferenceId>);

impl Tails {
    pub(super) fn survey(program: &Program<'_>) -> Self {
        let mut tails = Self::default();
        tails.visit_program(program);
        tails
    }

    pub(super) fn contains(&self, read: &Expression<'_>) -> bool {
        reference(read).is_some_and(|id| self.0.contains(&id))
    }

    fn add(&mut self, read: &Expression<'_>) {
        self.0.extend(reference(read));
    }

    /// An expression of which only the truth counts.
    fn test(&mut self, test: &Expression<'_>) {
        if let Expression::LogicalExpression(it) = test {
            self.test(&it.left);
            self.test(&it.right);
        }
        self.add(test);
    }

    /// `s.endsWith("\n")`, `s.at(-1)` and `s.slice(-2)`.
    fn call(&mut self, call: &CallExpression<'_>) {
        let (Expression::StaticMemberExpression(callee), [argument]) =
            (&call.callee, call.arguments.as_slice())
        else {
            return;
        };
        let is_near_end = match (callee.property.name.as_str(), argument.as_expression()) {
            ("endsWith", Some(text)) => is_short_text(text),
            ("at" | "slice", Some(Expression::UnaryExpression(it))) => {
                it.operator == UnaryOperator::UnaryNegation && is_short_distance(&it.argument)
            }
            _ => false,
        };
        if is_near_end {
            self.add(&callee.object);
        }
    }

    /// `s[s.length - 1]`.
    fn element(&mut self, element: &ComputedMemberExpression<'_>) {
        if let Expression::Identifier(name) = &element.object
            && let Expression::BinaryExpression(index) = &element.expression
            && index.operator == BinaryOperator::Subtraction
            && is_short_distance(&index.right)
            && let Expression::StaticMemberExpression(length) = &index.left
            && length.property.name == "length"
            && length.object.is_specific_id(&name.name)
        {
            self.add(&element.object);
            self.add(&length.object);
        }
    }
}

fn reference(read: &Expression<'_>) -> Option<ReferenceId> {
    let Expression::Identifier(name) = read else { return None };
    name.reference_id.get()
}

fn is_short_text(expression: &Expression<'_>) -> bool {
    matches!(expression, Expression::StringLiteral(it) if it.value.len() < usize::from(TAIL))
}

fn is_short_distance(expression: &Expression<'_>) -> bool {
    matches!(expression, Expression::NumericLiteral(it) if (1.0..=f64::from(TAIL)).contains(&it.value))
}

impl<'a> Visit<'a> for Tails {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::IfStatement(it) => self.test(&it.test),
            AstKind::WhileStatement(it) => self.test(&it.test),
            AstKind::ConditionalExpression(it) => self.test(&it.test),
            AstKind::UnaryExpression(it) if it.operator.is_not() => self.test(&it.argument),
            AstKind::LogicalExpression(it) if it.operator.is_and() => self.test(&it.left),
            AstKind::BinaryExpression(it)
                if it.operator.is_equality() && is_short_text(&it.right) =>
            {
                self.add(&it.left);
            }
            AstKind::CallExpression(it) => self.call(it),
            AstKind::ComputedMemberExpression(it) => self.element(it),
            _ => {}
        }
    }
}
