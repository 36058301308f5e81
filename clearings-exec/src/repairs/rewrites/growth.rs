//! Finds the variables and properties in which a program grows a string, for [`super::appends`].

use std::borrow::Cow;

use oxc::ast::AstKind;
use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use oxc::semantic::SymbolId;
use oxc::span::GetSpan;
use rustc_hash::FxHashSet;

use super::kinds::{Facts, Kind};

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

pub(super) fn variable(expression: &Expression<'_>, facts: &Facts<'_, '_>) -> Option<SymbolId> {
    let Expression::Identifier(name) = expression else { return None };
    facts.symbol(name)
}

/// Where a program builds text.
#[derive(Default)]
pub(super) struct Found<'a> {
    /// Variables that are appended to in a loop, or from another function.
    pub(super) appended: FxHashSet<SymbolId>,
    /// Variables under `++` or `--`, a read that cannot be rewritten.
    pub(super) counted: FxHashSet<SymbolId>,
    /// Variables that are given text somewhere.
    pub(super) textual: FxHashSet<SymbolId>,
    pub(super) textual_properties: FxHashSet<&'a str>,
}

impl<'a> Found<'a> {
    pub(super) fn survey(program: &Program<'a>, facts: &Facts<'a, '_>) -> Self {
        let mut survey = Survey { facts, depths: Vec::new(), found: Self::default() };
        survey.visit_program(program);
        survey.found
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
        let name = key.name().filter(|_| key.is_identifier());
        if let Some(Cow::Borrowed(name)) = name {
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
            self.define(member.static_property_name().unwrap_or_default(), is_text);
        }
        let AssignmentTarget::AssignmentTargetIdentifier(name) = &assignment.left else { return };
        let Some(symbol) = self.facts.symbol(name) else { return };
        if is_text {
            self.found.textual.insert(symbol);
        }
        let appends = assignment.operator == AssignmentOperator::Addition
            || stem(&assignment.right).and_then(|stem| variable(stem, self.facts)) == Some(symbol);
        let declared = self.facts.scoping.symbol_span(symbol);
        if appends && self.depths.last().is_some_and(|around| !around.contains_inclusive(declared))
        {
            self.found.appended.insert(symbol);
        }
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
            AstKind::VariableDeclarator(it) if self.is_text(it.init.as_ref()) => {
                self.found
                    .textual
                    .extend(it.id.get_binding_identifier().and_then(|it| it.symbol_id.get()));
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
