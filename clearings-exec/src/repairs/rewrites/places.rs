//! Gives a place in the source to the errors for which Boa records none.
//!
//! Boa knows where calls, property reads and assignments are, but not the look-up of a method, an
//! unknown name or an operator. Assigning such an expression to a temporary marks it, at the price
//! of one move between registers. Patterns and loops get a check that names what was wrong.

use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::semantic::SymbolFlags;
use oxc::span::GetSpan;

use super::kinds::{Facts, Kind, listed};
use super::template::Templates;

/// Globals that routines use often, and that are certain to exist.
const GLOBALS: &str = "Array BigInt Boolean Date Error Infinity JSON Map Math NaN Number Object \
    Promise RegExp Set String Symbol console isNaN parseFloat parseInt undefined";

pub(super) fn rewrite<'a>(program: &mut Program<'a>, facts: &Facts<'a, '_>, js: &Templates<'a>) {
    Places { facts, js, source: program.source_text, marked: None }.visit_program(program);
}

/// A string that names the author's expression at `span` in a message.
pub(super) fn quote<'a>(span: Span, source: &'a str, js: &Templates<'a>) -> Expression<'a> {
    let text = span.source_text(source);
    let text = if text.is_empty() || text.len() > 60 { "the value" } else { text };
    Expression::new_string_literal(span, text, None, js)
}

struct Places<'a, 't> {
    facts: &'t Facts<'a, 't>,
    js: &'t Templates<'a>,
    source: &'a str,
    /// The start of the innermost expression around this point whose place Boa knows.
    marked: Option<u32>,
}

impl<'a> Places<'a, '_> {
    fn is_unknown_global(&self, expression: &Expression<'a>) -> bool {
        self.facts.global(expression).is_some_and(|name| !listed(GLOBALS, name))
    }

    /// Whether a name stands before its `let`, `const` or `class`.
    fn is_early(&self, name: &IdentifierReference<'a>) -> bool {
        let scoping = self.facts.scoping;
        self.facts.symbol(name).is_some_and(|symbol| {
            scoping
                .symbol_flags(symbol)
                .intersects(SymbolFlags::BlockScopedVariable | SymbolFlags::Class)
                && name.span.start < scoping.symbol_span(symbol).start
        })
    }

    fn is_on_marked_line(&self, span: Span) -> bool {
        let between =
            self.marked.and_then(|start| self.source.get(start as usize..span.start as usize));
        between.is_some_and(|text| text.len() < 200 && !text.contains('\n'))
    }

    /// Where an expression may fail without Boa knowing the place.
    fn unmarked_fault(&self, expression: &Expression<'a>) -> Option<Span> {
        let span = expression.span();
        let may_fail = match expression {
            _ if span.is_empty() => false,
            Expression::Identifier(name) if self.is_early(name) => return Some(span),
            Expression::CallExpression(call) => match call.callee.as_member_expression() {
                Some(member) => {
                    let object = member.object();
                    let is_sure = self.facts.kind(object) != Kind::Unknown
                        || self.facts.global(object).is_some()
                        || matches!(
                            object,
                            Expression::ArrayExpression(_) | Expression::RegExpLiteral(_)
                        );
                    return (!is_sure)
                        .then(|| member.static_property_info().map_or(span, |it| it.0));
                }
                None => false,
            },
            Expression::ChainExpression(_) | Expression::TaggedTemplateExpression(_) => {
                return Some(span);
            }
            Expression::ArrayExpression(array) => array.elements.iter().any(|it| it.is_spread()),
            Expression::BinaryExpression(it) if it.operator.is_arithmetic() => {
                let is_unknown = |operand| self.facts.kind(operand) == Kind::Unknown;
                self.facts.kind(expression) != Kind::String
                    && (is_unknown(&it.left)
                        || is_unknown(&it.right)
                        || self.facts.mentions("BigInt"))
            }
            Expression::BinaryExpression(it) => it.operator.is_relational(),
            _ => self.is_unknown_global(expression),
        };
        (may_fail && !self.is_on_marked_line(span)).then_some(span)
    }

    fn marking(&mut self, start: Option<u32>, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.marked, start);
        walk(self);
        self.marked = outer;
    }

    /// Wraps `value` in a snippet in which `_1` is its source text.
    fn check(&mut self, value: &mut Expression<'a>, snippet: &str) {
        let span = value.span();
        self.visit_expression(value);
        let text = quote(span, self.source, self.js);
        *value = self.js.expression(span, snippet, [value.take_in(self.js), text]);
    }
}

impl<'a> VisitMut<'a> for Places<'a, '_> {
    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        let fault = self.unmarked_fault(expression);
        let start = match (fault, &*expression) {
            (Some(span), _) => Some(span.start),
            (_, Expression::AssignmentExpression(it)) if !it.span.is_empty() => Some(it.span.start),
            _ => self.marked,
        };
        self.marking(start, |pass| walk_mut::walk_expression(pass, expression));
        if let Some(span) = fault {
            *expression = self.js.expression(span, "$$_t = _0", [expression.take_in(self.js)]);
        }
    }

    fn visit_function_body(&mut self, body: &mut FunctionBody<'a>) {
        self.marking(None, |pass| walk_mut::walk_function_body(pass, body));
    }

    fn visit_arrow_function_body(&mut self, body: &mut ArrowFunctionBody<'a>) {
        self.marking(Some(body.span().start), |pass| {
            walk_mut::walk_arrow_function_body(pass, body)
        });
    }

    // These take a reference and not a value, which an assignment would not pass on.
    fn visit_unary_expression(&mut self, unary: &mut UnaryExpression<'a>) {
        if unary.operator.is_delete()
            || unary.operator.is_typeof() && unary.argument.is_identifier_reference()
        {
            walk_mut::walk_expression(self, &mut unary.argument);
        } else {
            self.visit_expression(&mut unary.argument);
        }
    }

    fn visit_call_expression(&mut self, call: &mut CallExpression<'a>) {
        match &mut call.callee {
            Expression::ChainExpression(chain) => self.visit_chain_expression(chain),
            callee => self.visit_expression(callee),
        }
        self.visit_arguments(&mut call.arguments);
    }

    /// An assignment would cut the chain short, so nothing along it is marked.
    fn visit_chain_expression(&mut self, chain: &mut ChainExpression<'a>) {
        let mut link = match &mut chain.expression {
            ChainElement::CallExpression(call) => {
                self.visit_arguments(&mut call.arguments);
                &mut call.callee
            }
            element => match element.as_member_expression_mut() {
                Some(member) => member.object_mut(),
                None => return,
            },
        };
        loop {
            link = match link {
                Expression::CallExpression(call) => {
                    self.visit_arguments(&mut call.arguments);
                    &mut call.callee
                }
                Expression::StaticMemberExpression(member) => &mut member.object,
                Expression::ComputedMemberExpression(member) => &mut member.object,
                _ => return,
            };
        }
    }

    fn visit_variable_declarator(&mut self, declarator: &mut VariableDeclarator<'a>) {
        self.visit_binding_pattern(&mut declarator.id);
        match &mut declarator.init {
            Some(value) if !declarator.id.is_binding_identifier() => {
                self.check(value, "_0 ?? $$_.missing(_1)");
            }
            Some(value) => self.visit_expression(value),
            None => {}
        }
    }

    fn visit_for_of_statement(&mut self, each: &mut ForOfStatement<'a>) {
        self.visit_for_statement_left(&mut each.left);
        if each.r#await {
            self.visit_expression(&mut each.right);
        } else {
            self.check(&mut each.right, "$$_.iterable(_0, _1)");
        }
        self.visit_statement(&mut each.body);
    }
}
