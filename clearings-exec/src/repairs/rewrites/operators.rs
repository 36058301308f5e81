//! Mends arithmetic.
//!
//! Boa reads `"-inf"` and `"0x+1"` as numbers, divides 0 by a negative integer to +0, panics on
//! `-2147483648 % -1`, rounds `**` badly, and lets `x++` yield a string.

use boa_engine::JsString;
use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::span::SPAN;

use super::kinds::{Facts, Kind, member_name};
use super::template::Templates;
use crate::repairs::number::string_to_number;

pub(super) fn rewrite<'a>(program: &mut Program<'a>, facts: &Facts<'a, '_>, js: &Templates<'a>) {
    Operators { facts, js }.visit_program(program);
}

struct Operators<'a, 't> {
    facts: &'t Facts<'a, 't>,
    js: &'t Templates<'a>,
}

impl<'a> Operators<'a, '_> {
    fn is_number(&self, expression: &Expression<'a>) -> bool {
        self.facts.kind(expression) == Kind::Number
    }

    /// Whether a comparison may turn a string into a number, and get the wrong one.
    fn may_misread(&self, left: &Expression<'a>, right: &Expression<'a>) -> bool {
        let is_safe = |operand: &Expression<'a>| match operand {
            Expression::StringLiteral(it) => {
                let text = JsString::from(&*it.value.encode_utf16().collect::<Vec<_>>());
                text.to_number().is_nan() == string_to_number(text.as_str()).is_nan()
            }
            _ => operand.is_null() || self.facts.global(operand) == Some("undefined"),
        };
        let is_text = |operand| self.facts.kind(operand) == Kind::String;
        !(is_safe(left) || is_safe(right) || is_text(left) && is_text(right))
    }

    /// Converts an operand that turns out to be a string. The test is inline: a call costs far more.
    fn convert(&self, operand: &mut Expression<'a>, helper: &str) {
        let snippet = match (self.facts.kind(operand), &*operand) {
            (Kind::Number, _) | (_, Expression::NullLiteral(_) | Expression::BooleanLiteral(_)) => {
                return;
            }
            (_, Expression::Identifier(_)) => {
                format!("typeof _0 === 'string' ? $$_.{helper}(_0) : _0")
            }
            _ => format!("typeof ($$_t = _0) === 'string' ? $$_.{helper}($$_t) : $$_t"),
        };
        self.js.wrap(operand, &snippet);
    }

    /// Prepares the right operand of `-`, `*`, `/` or `%`.
    fn right_operand(&self, operator: BinaryOperator, operand: &mut Expression<'a>) {
        let property = operand.as_member_expression().and_then(member_name);
        let is_safe = property == Some("length") || self.facts.is_positive(operand);
        self.convert(operand, "plus");
        match operator {
            // Negation makes a float of an integer, and the division of floats is right.
            BinaryOperator::Division if !is_safe => self.js.wrap(operand, "- -_0"),
            BinaryOperator::Remainder if !is_safe => {
                self.js.wrap(operand, "($$_t = _0) === -1 ? 1 : $$_t");
            }
            _ => {}
        }
    }

    fn binary(&self, binary: &mut BinaryExpression<'a>) -> Option<Expression<'a>> {
        let BinaryExpression { left, operator, right, span, .. } = binary;
        match operator.as_str() {
            "**" => {
                let parts = [left.take_in(self.js), right.take_in(self.js)];
                return Some(self.js.expression(*span, "$$_.power(_0, _1)", parts));
            }
            "-" | "*" | "/" | "%" => {
                self.convert(left, "plus");
                self.right_operand(*operator, right);
            }
            "<" | "<=" | ">" | ">=" | "==" | "!=" if self.is_number(left) => {
                self.convert(right, "comparable");
            }
            "<" | "<=" | ">" | ">=" | "==" | "!=" if self.is_number(right) => {
                self.convert(left, "comparable");
            }
            sign @ ("<" | "<=" | ">" | ">=" | "==" | "!=") if self.may_misread(left, right) => {
                let js = self.js;
                let (start, a, b) =
                    if left.is_identifier_reference() && right.is_identifier_reference() {
                        (String::new(), "_0", "_1")
                    } else {
                        let (a, b) = (js.name("t"), js.name("t"));
                        (format!("{a} = _0, {b} = _1, "), a, b)
                    };
                let snippet = format!(
                    "{start}typeof {a} === typeof {b} ? {a} {sign} {b} \
                     : $$_.comparable({a}, {b}) {sign} $$_.comparable({b}, {a})"
                );
                return Some(js.expression(*span, &snippet, [left.take_in(js), right.take_in(js)]));
            }
            _ => {}
        }
        None
    }

    /// What reads `target` again. The object and the key of a property are still evaluated once.
    fn reread(&self, target: &mut SimpleAssignmentTarget<'a>) -> Option<Expression<'a>> {
        let js = self.js;
        let keep = |part: &mut Expression<'a>| {
            if matches!(part, Expression::Super(_)) {
                return Expression::new_super(SPAN, js);
            }
            let name = js.name("t");
            js.wrap(part, &format!("{name} = _0"));
            js.expression(SPAN, name, [])
        };
        Some(match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => js.read(name),
            SimpleAssignmentTarget::StaticMemberExpression(it) => {
                Expression::new_static_member_expression(
                    it.span,
                    keep(&mut it.object),
                    IdentifierName::new(it.property.span, it.property.name, js),
                    false,
                    js,
                )
            }
            SimpleAssignmentTarget::ComputedMemberExpression(it) => {
                let (object, key) = (keep(&mut it.object), keep(&mut it.expression));
                Expression::new_computed_member_expression(it.span, object, key, false, js)
            }
            SimpleAssignmentTarget::PrivateFieldExpression(it) => {
                Expression::new_private_field_expression(
                    it.span,
                    keep(&mut it.object),
                    PrivateIdentifier::new(it.field.span, it.field.name, js),
                    false,
                    js,
                )
            }
            _ => return None,
        })
    }

    /// Makes a number of what `++` or `--` is about to change.
    fn update(&self, expression: &mut Expression<'a>) -> Option<Expression<'a>> {
        let js = self.js;
        let Expression::UpdateExpression(update) = expression else { return None };
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(name) = &update.argument {
            if self.facts.kind_of_name(name) == Kind::Number {
                return None;
            }
            let convert =
                js.assign(name, js.expression(name.span, "$$_.numeric(_0)", [js.read(name)]));
            let (span, name) = (name.span, js.read(name));
            let parts = [name, convert, expression.take_in(js)];
            return Some(js.expression(span, "typeof _0 === 'number' || _1, _2", parts));
        }
        let (span, sign) = (update.span, update.operator.as_str());
        let (old, kept) = (self.reread(&mut update.argument)?, js.name("t"));
        let number = format!("typeof ({kept} = _0) === 'number' || ({kept} = $$_.numeric({kept}))");
        let before = (!update.prefix).then(|| js.name("t"));
        let step = before
            .map_or_else(|| format!("{sign}{kept}"), |it| format!("{it} = {kept}, {sign}{kept}"));
        let new = js.expression(span, &format!("{number}, {step}"), [old]);
        let target = update.argument.take_in(js).into();
        let mut write = Expression::new_assignment_expression(
            span,
            AssignmentOperator::Assign,
            target,
            new,
            js,
        );
        if let Some(before) = before {
            js.wrap(&mut write, &format!("_0, {before}"));
        }
        Some(write)
    }

    fn assignment(&self, assignment: &mut AssignmentExpression<'a>) {
        let js = self.js;
        let Some(operator) = assignment.operator.to_binary_operator() else { return };
        if operator == BinaryOperator::Addition || !operator.is_arithmetic() {
            return;
        }
        // `a -= b` becomes `a = a - b`.
        let target = assignment.left.as_simple_assignment_target_mut();
        let Some(old) = target.and_then(|target| self.reread(target)) else { return };
        let right = assignment.right.take_in(js);
        assignment.operator = AssignmentOperator::Assign;
        assignment.right =
            Expression::new_binary_expression(assignment.span, old, operator, right, js);
        self.mend(&mut assignment.right);
    }

    fn mend(&self, expression: &mut Expression<'a>) {
        let js = self.js;
        let replacement = match expression {
            Expression::BinaryExpression(binary) => self.binary(binary),
            Expression::AssignmentExpression(assignment) => return self.assignment(assignment),
            Expression::UnaryExpression(unary) => match unary.operator {
                UnaryOperator::UnaryPlus if !self.is_number(&unary.argument) => {
                    Some(js.expression(unary.span, "$$_.plus(_0)", [unary.argument.take_in(js)]))
                }
                UnaryOperator::UnaryNegation => {
                    self.convert(&mut unary.argument, "plus");
                    None
                }
                _ => None,
            },
            Expression::UpdateExpression(_) => self.update(expression),
            _ => None,
        };
        if let Some(replacement) = replacement {
            *expression = replacement;
        }
    }

    /// Visits an expression whose value nothing uses, where `x++` can be the cheaper `++x`.
    fn visit_discarded(&mut self, expression: &mut Expression<'a>) {
        match expression {
            Expression::UpdateExpression(update) => {
                update.prefix = true;
                self.visit_expression(expression);
            }
            Expression::SequenceExpression(sequence) => {
                sequence.expressions.iter_mut().for_each(|it| self.visit_discarded(it));
            }
            _ => self.visit_expression(expression),
        }
    }
}

impl<'a> VisitMut<'a> for Operators<'a, '_> {
    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        walk_mut::walk_expression(self, expression);
        self.mend(expression);
    }

    fn visit_expression_statement(&mut self, statement: &mut ExpressionStatement<'a>) {
        self.visit_discarded(&mut statement.expression);
    }

    fn visit_for_statement(&mut self, it: &mut ForStatement<'a>) {
        if let Some(init) = &mut it.init {
            self.visit_for_statement_init(init);
        }
        match &mut it.test {
            // The bound of a counting loop is no text that spells infinity.
            Some(Expression::BinaryExpression(test)) if test.operator.is_compare() => {
                self.visit_binary_expression(test);
            }
            Some(test) => self.visit_expression(test),
            None => {}
        }
        if let Some(update) = &mut it.update {
            self.visit_discarded(update);
        }
        self.visit_statement(&mut it.body);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::mended;

    #[test]
    fn comparison_of_unknown_values_reads_text_as_node_does() {
        mended(
            "return [['-inf', 0], [0, '+inf'], ['a', 'b'], ['a', ['b']], ['1', 2n]].map(p => p[0] < p[1])",
            "[false,false,true,true,true]",
        );
    }

    #[test]
    fn text_that_only_rust_reads_as_a_number_is_nan() {
        for form in ["+s", "-s", "s * 1", "0 - s", "[s][0] / 2", "(s -= 1)", "(({ s }).s *= 2)"] {
            mended(&format!("let s = '-inf'; return String({form})"), "\"NaN\"");
        }
        mended("const s = ['-inf']; return [s[0] < 0, 0 > s[0]]", "[false,false]");
    }

    #[test]
    fn zero_divided_by_a_negative_integer_is_negative() {
        mended("let a = 0, b = -5; return 1 / (a / b) < 0", "true");
        mended("let a = [0], i = 0; a[i++] /= -5; return [1 / a[0] < 0, i]", "[true,1]");
    }

    #[test]
    fn smallest_integer_has_a_remainder() {
        mended("let h = 1 << 31; h %= -1; return 1 / h < 0", "true");
    }

    #[test]
    fn powers_are_rounded_as_in_node() {
        mended(
            "let a = 10; a **= 33; return [a, 10 ** 33, String(2n ** 3n)]",
            "[1e+33,1e+33,\"8\"]",
        );
    }

    #[test]
    fn postfix_update_yields_a_number() {
        mended("let s = '5'; return [s++, s]", "[5,6]");
    }

    #[test]
    fn update_reads_text_as_node_does() {
        mended("let s = '-inf'; s++; return String(s)", r#""NaN""#);
        mended(
            "const o = ['-inf', '5', 1n]; let i = 0; return [o[i++]++, o[i++]--, ++o[i++], o, i].join()",
            r#""NaN,5,2,NaN,4,2,3""#,
        );
    }
}
