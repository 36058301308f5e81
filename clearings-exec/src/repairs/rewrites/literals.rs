//! Speeds up two literals.
//!
//! Boa compiles a regular expression anew each time its literal is evaluated, and makes a result
//! object for every item of `[...items]`.

use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::span::{GetSpan, SPAN};

use super::kinds::{Facts, listed};
use super::places::quote;
use super::template::Templates;

/// The methods of a string that keep no pattern, and leave its `lastIndex` at zero unless it is sticky.
const STRING_METHODS: &str = "match matchAll replace replaceAll search split";

pub(super) fn rewrite<'a>(program: &mut Program<'a>, facts: &Facts<'a, '_>, js: &Templates<'a>) {
    let mut pass = Literals { facts, js, source: program.source_text, shared: Vec::new() };
    pass.visit_program(program);
    if !pass.shared.is_empty() {
        program.body.insert(0, js.statement(&format!("let {};", pass.shared.join(", ")), []));
    }
}

struct Literals<'a, 't> {
    facts: &'t Facts<'a, 't>,
    js: &'t Templates<'a>,
    source: &'a str,
    /// The variables that each hold the one `RegExp` of a literal.
    shared: Vec<&'a str>,
}

impl<'a> Literals<'a, '_> {
    fn regexp(&self, literal: &RegExpLiteral<'a>) -> Expression<'a> {
        let pattern =
            Expression::new_string_literal(SPAN, literal.regex.pattern.text, None, self.js);
        let snippet = format!("$$_.regexp(_0, '{}')", literal.regex.flags);
        self.js.expression(literal.span, &snippet, [pattern])
    }

    /// The literal of a call such as `/a/.test(s)` or `s.replace(/a/g, t)`, if nothing could tell
    /// that each evaluation uses the same object.
    fn sharable<'c>(&self, call: &'c mut CallExpression<'a>) -> Option<&'c mut Expression<'a>> {
        let Expression::StaticMemberExpression(callee) = &mut call.callee else { return None };
        let method = callee.property.name.as_str();
        let (operand, stateful) = match method {
            _ if self.facts.defines(method) => return None,
            "test" | "exec" => (&mut callee.object, RegExpFlags::G | RegExpFlags::Y),
            _ if listed(STRING_METHODS, method) => {
                (call.arguments.first_mut()?.as_expression_mut()?, RegExpFlags::Y)
            }
            _ => return None,
        };
        matches!(operand, Expression::RegExpLiteral(it) if !it.regex.flags.intersects(stateful))
            .then_some(operand)
    }

    /// `[a, ...b, c]` becomes `$$_.chain([a], $$_.spread(b), [c])`, which keeps the order of evaluation.
    fn spread(&self, array: &mut ArrayExpression<'a>) -> Expression<'a> {
        let js = self.js;
        let mut parts: Vec<Expression<'a>> = Vec::new();
        for element in array.elements.take_in(js) {
            match (element, parts.last_mut()) {
                (ArrayExpressionElement::SpreadElement(spread), _) => {
                    let (span, items) = (spread.span, spread.unbox().argument);
                    let text = quote(items.span(), self.source, js);
                    parts.push(js.expression(span, "$$_.spread(_0, _1)", [items, text]));
                }
                (element, Some(Expression::ArrayExpression(run))) => run.elements.push(element),
                (element, _) => parts.push(Expression::new_array_expression(SPAN, [element], js)),
            }
        }
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let mut joined = js.expression(array.span, "$$_.chain()", []);
        if let Expression::CallExpression(call) = &mut joined {
            call.arguments.extend(parts.into_iter().map(Argument::from));
        }
        joined
    }
}

impl<'a> VisitMut<'a> for Literals<'a, '_> {
    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        if let Expression::CallExpression(call) = expression
            && let Some(literal) = self.sharable(call)
        {
            let name = self.js.name("regexp");
            self.js.wrap(literal, &format!("{name} ??= _0"));
            self.shared.push(name);
        }
        walk_mut::walk_expression(self, expression);
        match expression {
            Expression::RegExpLiteral(literal) => *expression = self.regexp(literal),
            Expression::ArrayExpression(array)
                if array.elements.iter().any(ArrayExpressionElement::is_spread)
                    && !array.elements.iter().any(ArrayExpressionElement::is_elision) =>
            {
                *expression = self.spread(array);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::testing::value;

    #[test]
    fn each_evaluation_of_a_regular_expression_is_a_new_object() {
        let source = r"[1, 2].map(() => { const re = /\/(a)/g; return [re.test('/a'), re.lastIndex, `${re}`] })";
        assert_eq!(value(source), r#"[[true,2,"/\\/(a)/g"],[true,2,"/\\/(a)/g"]]"#);
    }

    #[test]
    fn literal_is_shared_only_where_that_cannot_show() {
        for (body, expected) in [
            ("[1, 2].map(() => /a/g.test('a'))", "[true,true]"),
            ("[1, 2].map(() => 'aa'.replace(/a/y, 'b'))", r#"["ba","ba"]"#),
            ("[1, 2].map(() => ({ match: re => re.test('a') }).match(/a/g))", "[true,true]"),
            ("(function f(s) { return s.replace(/a./g, m => f(m[1])) })('abac')", r#""bc""#),
        ] {
            assert_eq!(value(body), expected, "{body}");
        }
    }

    #[test]
    fn spread_takes_its_items_before_the_next_element_is_evaluated() {
        let source =
            "(a => [0, ...a, a.pop(), 9, ...a, ...'x😀', ...new Set(a), [...[,]].length])([1, 2])";
        assert_eq!(value(source), r#"[0,1,2,2,9,1,"x","😀",1,1]"#);
    }
}
