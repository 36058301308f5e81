//! Joins `"a" + n + "b"` in one step, as a template does. Boa makes a new string at each `+`.

use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::span::SPAN;

use super::kinds::{Facts, Kind};
use super::template::Templates;

pub(super) fn rewrite<'a>(program: &mut Program<'a>, facts: &Facts<'a, '_>, js: &Templates<'a>) {
    Sums { facts, js }.visit_program(program);
}

struct Sums<'a, 't> {
    facts: &'t Facts<'a, 't>,
    js: &'t Templates<'a>,
}

impl<'a> Sums<'a, '_> {
    /// Whether `+` and a template make the same text of an operand, as they do of any primitive.
    fn is_primitive(&self, operand: &Expression<'a>) -> bool {
        self.facts.kind(operand) != Kind::Unknown
    }

    /// Adds `part` to the end of a template.
    fn extend(&self, template: &mut TemplateLiteral<'a>, part: Expression<'a>) {
        let js = self.js;
        let last = template.quasis.last_mut().expect("a template ends in text");
        match part {
            // After other text, a digit could lengthen an escape and a brace could open a part.
            Expression::StringLiteral(text)
                if last.value.raw.is_empty()
                    && let Some(raw) = text.value.as_arena_str()
                    && !raw.contains('\r') =>
            {
                let value = TemplateElementValue { raw, cooked: Some(text.value) };
                *last = TemplateElement::new_escape_raw(SPAN, value, true, js);
            }
            part => {
                last.tail = false;
                template.expressions.push(part);
                let empty = TemplateElementValue { raw: "".into(), cooked: Some("".into()) };
                template.quasis.push(TemplateElement::new(SPAN, empty, true, js));
            }
        }
    }
}

fn as_sum<'e, 'a>(expression: &'e mut Expression<'a>) -> Option<&'e mut BinaryExpression<'a>> {
    let Expression::BinaryExpression(sum) = expression else { return None };
    (sum.operator == BinaryOperator::Addition).then_some(sum)
}

impl<'a> VisitMut<'a> for Sums<'a, '_> {
    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        let js = self.js;
        walk_mut::walk_expression(self, expression);
        let Some(sum) = as_sum(expression).filter(|sum| self.is_primitive(&sum.right)) else {
            return;
        };
        if let Some(start) = as_sum(&mut sum.left)
            && (start.left.is_string_literal() || start.right.is_string_literal())
            && self.is_primitive(&start.left)
            && self.is_primitive(&start.right)
        {
            let parts = [start.left.take_in(js), start.right.take_in(js)];
            sum.left = js.expression(SPAN, "``", []);
            if let Expression::TemplateLiteral(template) = &mut sum.left {
                parts.into_iter().for_each(|part| self.extend(template, part));
            }
        }
        if let Expression::TemplateLiteral(template) = &mut sum.left {
            self.extend(template, sum.right.take_in(js));
            *expression = sum.left.take_in(js);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::compile;
    use crate::engine::testing::value;
    use crate::repairs::testing::stock;

    #[test]
    fn known_operands_are_joined_at_once() {
        let code =
            compile("export default () => { let n = 1; return 'a' + n + 'b' + n }").unwrap().code;
        assert!(code.contains("`a${n}b${n}`"), "{code}");
    }

    #[test]
    fn the_text_is_the_same() {
        for sum in [
            r"'`\\' + n + '${' + '\r\n' + '$' + '{' + '\0' + '1' + '\ud83d' + '\ude00'",
            "n + n + 'a' + n + n++ + n",
            "'a' + n + { valueOf: () => 1, toString: () => 2 } + 'b' + -0 + 2n",
            "'a' + ({ trim: () => ({ valueOf: () => 1 }) }).trim() + 'b'",
            "`$` + '{n}' + n",
        ] {
            let source = format!("(() => {{ let n = 1; return escape({sum}) }})()");
            assert_eq!(value(&source), stock(&source), "{sum}");
        }
    }
}
