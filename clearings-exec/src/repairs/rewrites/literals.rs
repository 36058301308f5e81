//! Speeds up two literals.
//!
//! Boa compiles a regular expression anew each time its literal is evaluated, and makes a result
//! object for every item of `[...items]`.

use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::span::{GetSpan, SPAN};

use super::places::quote;
use super::template::Templates;

pub(super) fn rewrite<'a>(program: &mut Program<'a>, js: &Templates<'a>) {
    Literals { js, source: program.source_text }.visit_program(program);
}

struct Literals<'a, 't> {
    js: &'t Templates<'a>,
    source: &'a str,
}

impl<'a> Literals<'a, '_> {
    fn regexp(&self, literal: &RegExpLiteral<'a>) -> Expression<'a> {
        let pattern =
            Expression::new_string_literal(SPAN, literal.regex.pattern.text, None, self.js);
        let snippet = format!("$$_.regexp(_0, '{}')", literal.regex.flags);
        self.js.expression(literal.span, &snippet, [pattern])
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
    fn spread_takes_its_items_before_the_next_element_is_evaluated() {
        let source =
            "(a => [0, ...a, a.pop(), 9, ...a, ...'x😀', ...new Set(a), [...[,]].length])([1, 2])";
        assert_eq!(value(source), r#"[0,1,2,2,9,1,"x","😀",1,1]"#);
    }
}
