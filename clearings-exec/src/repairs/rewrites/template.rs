//! Builds syntax from snippets of JavaScript, in which `_0`, `_1`, .. stand for given parts.

use std::cell::Cell;

use oxc::allocator::{Allocator, CloneIn, GetAllocator, TakeIn};
use oxc::ast::ast::*;
use oxc::ast::builder::{AstBuilder, GetAstBuilder};
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::parser::{ParseOptions, Parser};
use oxc::span::{GetSpan, SPAN, SourceType};

use super::HELPERS;

/// The maker of added syntax. In what it adds only identifiers have a span, which leads errors to
/// the author's line, so an empty span tells added code from the author's.
pub(super) struct Templates<'a> {
    ast: AstBuilder<'a>,
    names: Cell<u32>,
}

impl<'a> GetAstBuilder<'a> for Templates<'a> {
    type Builder = AstBuilder<'a>;

    fn builder(&self) -> &AstBuilder<'a> {
        &self.ast
    }
}

impl<'a> GetAllocator<'a> for Templates<'a> {
    fn allocator(&self) -> &'a Allocator {
        self.ast.allocator()
    }
}

impl<'a> Templates<'a> {
    pub(super) fn new(allocator: &'a Allocator, program: &Program<'a>) -> Self {
        Self { ast: AstBuilder::from_program(allocator, program), names: Cell::new(0) }
    }

    /// A name that nothing else has. One whose stem is `t` is a temporary.
    pub(super) fn name(&self, stem: &str) -> &'a str {
        self.names.set(self.names.get() + 1);
        self.allocator().alloc_str(&format!("{HELPERS}{stem}{}", self.names.get()))
    }

    /// An expression. Each part is used once, unless it is an identifier.
    pub(super) fn expression<const N: usize>(
        &self,
        span: Span,
        snippet: &str,
        parts: [Expression<'a>; N],
    ) -> Expression<'a> {
        let mut expression = self.parser(snippet).parse_expression().expect("a snippet is valid");
        Filler { js: self, span, expressions: parts.map(Some).into(), statements: Vec::new() }
            .visit_expression(&mut expression);
        expression
    }

    /// Puts `expression` in the place of `_0`, and the result in the place of `expression`.
    pub(super) fn wrap(&self, expression: &mut Expression<'a>, snippet: &str) {
        *expression = self.expression(expression.span(), snippet, [expression.take_in(self)]);
    }

    /// A statement, in which `_0;` stands for a statement.
    pub(super) fn statement<const N: usize>(
        &self,
        snippet: &str,
        parts: [Statement<'a>; N],
    ) -> Statement<'a> {
        let mut statement = self.parser(snippet).parse().program.body.remove(0);
        Filler {
            js: self,
            span: SPAN,
            expressions: Vec::new(),
            statements: parts.map(Some).into(),
        }
        .visit_statement(&mut statement);
        statement
    }

    /// Puts `statement` in the place of `_0;`, and the result in the place of `statement`.
    pub(super) fn wrap_statement(&self, statement: &mut Statement<'a>, snippet: &str) {
        *statement = self.statement(snippet, [statement.take_in(self)]);
    }

    /// Another use of the same variable.
    pub(super) fn read(&self, name: &IdentifierReference<'a>) -> Expression<'a> {
        let copy = name.clone_in_with_semantic_ids(self.allocator());
        Expression::Identifier(oxc::allocator::Box::new_in(copy, self))
    }

    /// `name = value`.
    pub(super) fn assign(
        &self,
        name: &IdentifierReference<'a>,
        value: Expression<'a>,
    ) -> Expression<'a> {
        let copy = name.clone_in_with_semantic_ids(self.allocator());
        let target =
            AssignmentTarget::AssignmentTargetIdentifier(oxc::allocator::Box::new_in(copy, self));
        Expression::new_assignment_expression(SPAN, AssignmentOperator::Assign, target, value, self)
    }

    fn parser(&self, snippet: &str) -> Parser<'a> {
        let options = ParseOptions {
            allow_return_outside_function: true,
            preserve_parens: false,
            ..ParseOptions::default()
        };
        Parser::new(self.allocator(), self.allocator().alloc_str(snippet), SourceType::mjs())
            .with_options(options)
    }
}

struct Filler<'a, 't> {
    js: &'t Templates<'a>,
    span: Span,
    expressions: Vec<Option<Expression<'a>>>,
    statements: Vec<Option<Statement<'a>>>,
}

fn placeholder(expression: &Expression<'_>) -> Option<usize> {
    let Expression::Identifier(name) = expression else { return None };
    name.name.strip_prefix('_')?.parse().ok()
}

impl<'a> VisitMut<'a> for Filler<'a, '_> {
    fn visit_span(&mut self, span: &mut Span) {
        *span = SPAN;
    }

    fn visit_identifier_reference(&mut self, name: &mut IdentifierReference<'a>) {
        name.span = self.span;
    }

    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        let Some(index) = placeholder(expression) else {
            return walk_mut::walk_expression(self, expression);
        };
        *expression = match &mut self.expressions[index] {
            Some(Expression::Identifier(name)) => self.js.read(name),
            part => part.take().expect("a snippet uses each part once"),
        };
    }

    fn visit_statement(&mut self, statement: &mut Statement<'a>) {
        if let Statement::ExpressionStatement(inner) = statement
            && let Some(index) = placeholder(&inner.expression)
        {
            *statement = self.statements[index].take().expect("a snippet uses each part once");
        } else {
            walk_mut::walk_statement(self, statement);
        }
    }
}
