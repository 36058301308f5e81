//! Finds the variables and properties in which a program grows a string, for [`super::appends`].

use oxc::allocator::TakeIn;
use oxc::ast::AstKind;
use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use oxc::semantic::SymbolId;
use oxc::span::{ContentEq, GetSpan};
use rustc_hash::FxHashSet;

use super::kinds::{Facts, Kind, key_name, member_name};
use super::template::Templates;

/// What an expression appends to: the `s` of `s + a + b`, `s.concat(a)` or `` `${s}a` ``.
pub(super) fn stem<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e Expression<'a>> {
    let left = match expression {
        Expression::BinaryExpression(it) if it.operator == BinaryOperator::Addition => &it.left,
        Expression::TemplateLiteral(it) if it.quasis[0].value.raw.is_empty() => {
            return it.expressions.first();
        }
        Expression::CallExpression(call) => match (&call.callee, call.arguments.as_slice()) {
            (Expression::StaticMemberExpression(it), [piece])
                if it.property.name == "concat" && !piece.is_spread() =>
            {
                &it.object
            }
            _ => return None,
        },
        _ => return None,
    };
    stem(left).or(Some(left))
}

/// Whether an assignment builds its text from the old value in a way that no rope can follow:
/// `s = x + s`, `o.s = o.s + x` or `o.s = (o.s ?? "") + x`.
pub(super) fn copies<'a>(assignment: &AssignmentExpression<'a>, facts: &Facts<'a, '_>) -> bool {
    let value = &assignment.right;
    let is_text = |value| facts.kind(value) == Kind::String;
    let is_target = |old: &Expression<'a>| {
        let both = old.as_member_expression().zip(assignment.left.as_member_expression());
        both.is_some_and(|(old, target)| old.content_eq(target))
    };
    match (&assignment.left, value, stem(value)) {
        _ if !assignment.operator.is_assign() => false,
        (
            AssignmentTarget::AssignmentTargetIdentifier(name),
            Expression::BinaryExpression(sum),
            _,
        ) => is_text(value) && sum.right.is_specific_id(&name.name),
        (_, _, Some(Expression::LogicalExpression(it))) => {
            is_target(&it.left) && is_text(&it.right)
        }
        (_, _, old) => old.is_some_and(is_target) && is_text(value),
    }
}

/// Turns `o.s = o.s + x` into `o.s += x`, where `o` is a variable or `this`.
pub(super) fn shorten<'a>(assignment: &mut AssignmentExpression<'a>, js: &Templates<'a>) {
    if assignment.operator.is_assign()
        && let AssignmentTarget::StaticMemberExpression(target) = &assignment.left
        && matches!(target.object, Expression::Identifier(_) | Expression::ThisExpression(_))
        && let Expression::BinaryExpression(sum) = &mut assignment.right
        && sum.operator == BinaryOperator::Addition
        && matches!(&sum.left, Expression::StaticMemberExpression(old) if old.content_eq(target))
    {
        assignment.right = sum.right.take_in(js);
        assignment.operator = AssignmentOperator::Addition;
    }
}

/// The name under which a property is noted. A computed one has an empty name.
pub(super) fn property_name<'a>(member: &MemberExpression<'a>) -> &'a str {
    match member {
        MemberExpression::PrivateFieldExpression(it) => it.field.name.as_str(),
        _ => member_name(member).unwrap_or_default(),
    }
}

pub(super) fn variable(expression: &Expression<'_>, facts: &Facts<'_, '_>) -> Option<SymbolId> {
    let Expression::Identifier(name) = expression else { return None };
    facts.symbol(name)
}

/// Where a program builds text.
#[derive(Default)]
pub(super) struct Found<'a> {
    /// Variables that are appended to in a loop, or from another function.
    appended: FxHashSet<SymbolId>,
    /// Those of them that are appended to with `+=`.
    added_to: FxHashSet<SymbolId>,
    /// Variables that are given a number somewhere.
    numeric: FxHashSet<SymbolId>,
    /// Variables under `++` or `--`, a read that cannot be rewritten.
    pub(super) counted: FxHashSet<SymbolId>,
    /// Variables that are given text somewhere.
    textual: FxHashSet<SymbolId>,
    pub(super) textual_properties: FxHashSet<&'a str>,
}

impl<'a> Found<'a> {
    pub(super) fn survey(program: &Program<'a>, facts: &Facts<'a, '_>) -> Self {
        let mut survey = Survey { facts, depths: Vec::new(), found: Self::default() };
        survey.visit_program(program);
        survey.found
    }

    /// The variables that may grow into long text: those known to hold some, and those of which
    /// nothing is known but a `+=`.
    pub(super) fn growing(&self) -> FxHashSet<SymbolId> {
        let likely = &(&self.appended & &self.textual) | &(&self.added_to - &self.numeric);
        &likely - &self.counted
    }
}

struct Survey<'a, 't> {
    facts: &'t Facts<'a, 't>,
    /// The loops and functions around this point.
    depths: Vec<Span>,
    found: Found<'a>,
}

impl<'a> Survey<'a, '_> {
    fn is_text(&self, value: Option<&Expression<'a>>) -> bool {
        value.is_some_and(|value| self.facts.kind(value) == Kind::String)
    }

    fn property(&mut self, key: &PropertyKey<'a>, value: Option<&Expression<'a>>) {
        if let Some(name) = key_name(key).filter(|_| key.is_identifier()) {
            self.define(name, self.is_text(value));
        }
    }

    fn define(&mut self, property: &'a str, is_text: bool) {
        if is_text {
            self.found.textual_properties.insert(property);
        }
    }

    fn assignment(&mut self, assignment: &AssignmentExpression<'a>) {
        let is_text = self.is_text(Some(&assignment.right));
        if let Some(member) = assignment.left.as_member_expression() {
            self.define(property_name(member), is_text);
        }
        let AssignmentTarget::AssignmentTargetIdentifier(name) = &assignment.left else { return };
        let Some(symbol) = self.facts.symbol(name) else { return };
        self.give(symbol, &assignment.right);
        let adds = assignment.operator == AssignmentOperator::Addition;
        let appends = adds || self.extends(&assignment.right, symbol);
        let declared = self.facts.scoping.symbol_span(symbol);
        if appends && self.depths.last().is_some_and(|around| !around.contains_inclusive(declared))
        {
            self.found.appended.insert(symbol);
            self.found.added_to.extend(adds.then_some(symbol));
        }
    }

    fn give(&mut self, symbol: SymbolId, value: &Expression<'a>) {
        match self.facts.kind(value) {
            Kind::String => self.found.textual.insert(symbol),
            Kind::Number => self.found.numeric.insert(symbol),
            Kind::Unknown => false,
        };
    }

    /// Whether `value` may be the variable with something appended.
    fn extends(&self, value: &Expression<'a>, symbol: SymbolId) -> bool {
        if let Expression::ConditionalExpression(it) = value {
            return self.extends(&it.consequent, symbol) || self.extends(&it.alternate, symbol);
        }
        stem(value).and_then(|stem| variable(stem, self.facts)) == Some(symbol)
    }
}

/// The part of a loop or a function that runs many times.
fn repeated(node: AstKind<'_>) -> Option<Span> {
    match node {
        AstKind::ForStatement(it) => Some(it.body.span()),
        _ => (node.is_iteration_statement() || node.is_function_like()).then(|| node.span()),
    }
}

impl<'a> Visit<'a> for Survey<'a, '_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.depths.extend(repeated(node));
        match node {
            AstKind::AssignmentExpression(it) => self.assignment(it),
            AstKind::ObjectProperty(it) => self.property(&it.key, Some(&it.value)),
            AstKind::PropertyDefinition(it) => self.property(&it.key, it.value.as_ref()),
            AstKind::UpdateExpression(it) => {
                if let SimpleAssignmentTarget::AssignmentTargetIdentifier(name) = &it.argument {
                    self.found.counted.extend(self.facts.symbol(name));
                }
            }
            AstKind::VariableDeclarator(it) => {
                let symbol = it.id.get_binding_identifier().and_then(|it| it.symbol_id.get());
                if let (Some(symbol), Some(value)) = (symbol, &it.init) {
                    self.give(symbol, value);
                }
            }
            _ => {}
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        if repeated(node).is_some() {
            self.depths.pop();
        }
    }
}
