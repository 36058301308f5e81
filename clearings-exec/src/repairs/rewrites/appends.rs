//! Makes repeated appends to a string linear. Boa copies the whole string at each one.
//!
//! A variable that text is appended to may hold a [rope](super::rope), and each read of it gets the
//! string back. So may the accumulator of a `reduce`, and a property.

use std::mem;

use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::semantic::SymbolId;
use oxc::span::{GetSpan, SPAN};
use rustc_hash::FxHashSet;

use super::Warning;
use super::caches::REFLECTION;
use super::growth::{Found, copies, property_name, shorten, stem, variable};
use super::kinds::{Facts, Kind, member_name};
use super::rope::SHORTEST;
use super::tails::Tails;
use super::template::Templates;

const ADVICE: &str = "This append copies the whole string each time, which is slow once it is \
    long. Push the pieces onto an array, and `join(\"\")` it at the end.";

pub(super) fn rewrite<'a>(
    program: &mut Program<'a>,
    facts: &Facts<'a, '_>,
    js: &Templates<'a>,
) -> Vec<Warning> {
    let found = Found::survey(program, facts);
    let mut pass = Appends {
        facts,
        js,
        ropes: found.growing(),
        tails: Tails::survey(program),
        counted: found.counted,
        textual_properties: found.textual_properties,
        // These could tell an accessor from the plain property that it replaces.
        reflects: facts.mentions(REFLECTION)
            || facts.mentions("freeze seal getOwnPropertyDescriptor getOwnPropertyDescriptors"),
        accumulator: None,
        in_loop: false,
        warnings: Vec::new(),
    };
    pass.visit_program(program);
    pass.warnings
}

/// The body of a callback.
enum Body<'a, 'b> {
    Block(&'b mut FunctionBody<'a>),
    Value(&'b mut Expression<'a>),
}

struct Appends<'a, 't> {
    facts: &'t Facts<'a, 't>,
    js: &'t Templates<'a>,
    /// The variables that may hold a rope.
    ropes: FxHashSet<SymbolId>,
    tails: Tails,
    counted: FxHashSet<SymbolId>,
    /// The properties that are given text somewhere.
    textual_properties: FxHashSet<&'a str>,
    reflects: bool,
    /// The accumulator, within the callback of a `reduce` that may return a rope.
    accumulator: Option<SymbolId>,
    in_loop: bool,
    warnings: Vec<Warning>,
}

impl<'a> Appends<'a, '_> {
    fn is_rope(&self, expression: &Expression<'a>) -> bool {
        variable(expression, self.facts).is_some_and(|symbol| self.ropes.contains(&symbol))
    }

    /// Visits an expression whose value may be a rope.
    fn visit_growing(&mut self, expression: &mut Expression<'a>) {
        let js = self.js;
        if self.is_rope(expression) {
            return;
        }
        if let Expression::ConditionalExpression(choice) = expression {
            self.visit_expression(&mut choice.test);
            self.visit_growing(&mut choice.consequent);
            return self.visit_growing(&mut choice.alternate);
        }
        if !stem(expression).is_some_and(|stem| self.is_rope(stem)) {
            return self.visit_expression(expression);
        }
        let span = expression.span();
        let (mut left, mut right, snippet) = match expression.take_in(js) {
            Expression::BinaryExpression(sum) => {
                let (sum, left) = (sum.unbox(), js.name("t"));
                let snippet = format!(
                    "{left} = _0, $$_t = _1, \
                     (typeof {left} === 'string' ? {left}.length < {SHORTEST} : typeof {left} === 'number') \
                     ? {left} + $$_t : $$_.append({left}, $$_t)"
                );
                (sum.left, sum.right, snippet)
            }
            Expression::CallExpression(mut call) => {
                let left = call.callee.to_member_expression_mut().object_mut().take_in(js);
                (left, call.arguments.remove(0).into_expression(), "$$_.concat(_0, _1)".to_owned())
            }
            Expression::TemplateLiteral(mut template) => {
                template.quasis.remove(0);
                let left = template.expressions.remove(0);
                (
                    left,
                    Expression::TemplateLiteral(template),
                    "$$_.append($$_.text(_0), _1)".to_owned(),
                )
            }
            _ => unreachable!("only these forms have a stem"),
        };
        self.visit_growing(&mut left);
        self.visit_expression(&mut right);
        *expression = js.expression(span, &snippet, [left, right]);
    }

    /// Spells out `s += x` and `s ||= x` for a variable that may hold a rope, so that its read shows.
    fn spell_out(&self, expression: &mut Expression<'a>) -> bool {
        let js = self.js;
        let Expression::AssignmentExpression(assignment) = expression else { return false };
        let AssignmentExpression { span, operator, left, right, .. } = &mut **assignment;
        let AssignmentTarget::AssignmentTargetIdentifier(name) = left else { return false };
        if !self.is_rope(&js.read(name)) {
            return false;
        }
        if let Some(binary) = operator.to_binary_operator() {
            *right = Expression::new_binary_expression(
                *span,
                js.read(name),
                binary,
                right.take_in(js),
                js,
            );
        } else if let Some(logical) = operator.to_logical_operator() {
            *right = Expression::new_logical_expression(
                *span,
                js.read(name),
                logical,
                right.take_in(js),
                js,
            );
        }
        *operator = AssignmentOperator::Assign;
        true
    }

    /// Visits an expression whose value nothing uses.
    fn visit_discarded(&mut self, expression: &mut Expression<'a>) {
        if let Expression::AssignmentExpression(it) = expression {
            shorten(it, self.js);
            if self.in_loop && copies(it, self.facts) {
                self.warnings.push(Warning { span: it.span, advice: ADVICE });
            }
        }
        let to_variable = self.spell_out(expression);
        match expression {
            Expression::SequenceExpression(it) => {
                it.expressions.iter_mut().for_each(|it| self.visit_discarded(it))
            }
            Expression::LogicalExpression(it) => {
                self.visit_expression(&mut it.left);
                self.visit_discarded(&mut it.right);
            }
            Expression::AssignmentExpression(it) if to_variable => {
                self.visit_growing(&mut it.right)
            }
            Expression::AssignmentExpression(it) if self.appends_to_property(it) => {
                self.visit_assignment_expression(it);
                if let Some(stored) = self.store(it) {
                    *expression = stored;
                }
            }
            _ => self.visit_expression(expression),
        }
    }

    fn appends_to_property(&self, assignment: &AssignmentExpression<'a>) -> bool {
        let Some(member) = assignment.left.as_member_expression() else { return false };
        assignment.operator == AssignmentOperator::Addition
            && self.facts.kind(&assignment.right) != Kind::Number
            && self.textual_properties.contains(property_name(member))
    }

    fn store(&mut self, assignment: &mut AssignmentExpression<'a>) -> Option<Expression<'a>> {
        let js = self.js;
        let member = assignment.left.as_member_expression_mut()?;
        let key = match member {
            _ if self.reflects || member.object().is_super() => None,
            MemberExpression::StaticMemberExpression(it) => {
                Some(Expression::new_string_literal(SPAN, it.property.name, None, js))
            }
            MemberExpression::ComputedMemberExpression(it) => Some(it.expression.take_in(js)),
            MemberExpression::PrivateFieldExpression(_) => None,
        };
        let Some(key) = key else {
            // A method that appends to a private field is called from a loop elsewhere.
            if self.in_loop || matches!(member, MemberExpression::PrivateFieldExpression(_)) {
                self.warnings.push(Warning { span: assignment.span, advice: ADVICE });
            }
            return None;
        };
        let (object, name) = (js.name("t"), js.name("t"));
        let snippet =
            format!("$$_.store({object} = _0, {name} = _1, $$_.peek({object}, {name}), _2)");
        let parts = [member.object_mut().take_in(js), key, assignment.right.take_in(js)];
        Some(js.expression(assignment.span, &snippet, parts))
    }

    /// Visits `items.forEach(item => ..)` or `items.reduce((text, item) => .., "")`, and says
    /// whether the call may give a rope. Gives `None` for any other call.
    fn visit_iteration(&mut self, call: &mut CallExpression<'a>) -> Option<bool> {
        let method = member_name(call.callee.as_member_expression()?)?;
        let starts_as_text =
            call.arguments.get(1).and_then(Argument::as_expression).map(|it| self.facts.kind(it));
        let (callback, rest) = call.arguments.split_first_mut()?;
        let (parameters, body) = match callback {
            Argument::ArrowFunctionExpression(it) if !it.r#async => {
                let ArrowFunctionExpression { params, body, .. } = &mut **it;
                match body {
                    ArrowFunctionBody::FunctionBody(body) => (params, Body::Block(body)),
                    body => (params, Body::Value(body.to_expression_mut())),
                }
            }
            // Through its name or `arguments`, other code could get at a rope.
            Argument::FunctionExpression(it)
                if !(it.r#async
                    || it.generator
                    || it.id.is_some()
                    || self.facts.mentions("arguments")) =>
            {
                let Function { params, body, .. } = &mut **it;
                (params, Body::Block(body.as_mut()?))
            }
            _ => return None,
        };
        let builds_text = match (starts_as_text, &body) {
            (None, Body::Value(value)) => value.is_binaryish() && stem(value).is_some(),
            _ => starts_as_text == Some(Kind::String),
        };
        let accumulator = match method {
            "forEach" if matches!(body, Body::Value(_)) => None,
            "reduce" if builds_text => {
                Some(parameters.items.first()?.pattern.get_binding_identifier()?.symbol_id.get()?)
            }
            _ => return None,
        };
        if self.facts.defines(method) || accumulator.is_some_and(|it| self.counted.contains(&it)) {
            return None;
        }
        self.ropes.extend(accumulator);
        self.visit_formal_parameters(parameters);
        let outer = mem::replace(&mut self.accumulator, accumulator);
        match body {
            Body::Block(body) => self.visit_statements(&mut body.statements),
            Body::Value(value) if accumulator.is_some() => self.visit_growing(value),
            Body::Value(value) => self.visit_discarded(value),
        }
        self.accumulator = outer;
        rest.iter_mut().for_each(|argument| self.visit_argument(argument));
        self.visit_expression(&mut call.callee);
        Some(accumulator.is_some())
    }
}

impl<'a> VisitMut<'a> for Appends<'a, '_> {
    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        let js = self.js;
        self.spell_out(expression);
        match expression {
            _ if self.is_rope(expression) => {
                let read = if self.tails.contains(expression) { "tail" } else { "flat" };
                js.wrap(expression, &format!("typeof _0 === 'object' ? $$_.{read}(_0) : _0"))
            }
            Expression::StaticMemberExpression(it)
                if it.property.name == "length"
                    && !it.optional
                    && self.is_rope(&it.object)
                    && !self.tails.contains(&it.object) =>
            {
                let snippet = "typeof _0 === 'object' ? $$_.length(_0) : _0.length";
                *expression = js.expression(it.span, snippet, [it.object.take_in(js)]);
            }
            Expression::CallExpression(call) => match self.visit_iteration(call) {
                Some(true) => js.wrap(expression, "$$_.flat(_0)"),
                Some(false) => {}
                None => walk_mut::walk_expression(self, expression),
            },
            _ => walk_mut::walk_expression(self, expression),
        }
    }

    fn visit_statement(&mut self, statement: &mut Statement<'a>) {
        let outer = self.in_loop;
        self.in_loop |= statement.is_iteration_statement();
        match statement {
            Statement::ExpressionStatement(it) => self.visit_discarded(&mut it.expression),
            Statement::ReturnStatement(it) if self.accumulator.is_some() => {
                it.argument.iter_mut().for_each(|value| self.visit_growing(value));
            }
            _ => walk_mut::walk_statement(self, statement),
        }
        self.in_loop = outer;
    }

    fn visit_function_body(&mut self, body: &mut FunctionBody<'a>) {
        let outer = self.accumulator.take();
        walk_mut::walk_function_body(self, body);
        self.accumulator = outer;
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::compile;
    use crate::engine::testing::value;
    use crate::repairs::testing::stock;

    /// Copying at each of these appends would move more than a terabyte.
    #[test]
    fn long_strings_are_not_copied() {
        for body in [
            "let s = ''; for (const x of xs) s += x; return s",
            "let s = ''; for (const x of xs) if (s.length >= 0) s = s + x + ''; return s",
            "let s = ''; xs.forEach(x => s = s.concat(x)); return s",
            "let s = ''; const add = x => { s = `${s}${x}` }; xs.map(add); return s",
            "const o = { s: '' }; for (const x of xs) o.s += x; return o.s",
            "return xs.reduce((s, x) => x ? s + x : s, '')",
            "return xs.reduce((s, x) => s + x)",
            "return xs.reduce(function (s, x) { return s + x }, '')",
            "let s = xs.pop(); for (const x of xs) s += x; return s",
            "let s = ''; for (const x of xs) s = s ? s + x : x; return s",
            "let s = ''; for (const x of xs) if (!s || s !== '' && !s.endsWith(',')) s += x; return s",
            "let s = ''; for (const x of xs) if (s.at(-1) === s[s.length - 1]) s += x; return s",
            "const o = { s: '' }; for (const x of xs) o.s = o.s + x; return o.s",
        ] {
            let pieces = "Array(50000).fill('x'.repeat(1000))";
            assert_eq!(
                value(&format!("(xs => {{ {body} }})({pieces}).length")),
                "50000000",
                "{body}"
            );
        }
    }

    #[test]
    fn ropes_cannot_be_seen() {
        for body in [
            "let s = long; for (const x of [1, '✓', {}]) s += x; return [typeof s, { s }, s.at(-1)]",
            "let s = long; const f = () => { s += 'lost'; return 'a' }; f(); s += f(); return s",
            "let s = long; for (const x of 'ab') s += x; s ||= 1; return [s += 'c', s]",
            "let s = long; for (const x of 'ab') s += x; s++; return String(s)",
            "const o = { s: long, t: 1 }; o.s += 'a'; o.s += 'b'; const c = { ...o }; o.s = 2; return [c, o]",
            "const o = { s: long, t: 1 }; o.s += 'a'; delete o.s; return o",
            "let s = long; for (const x of 'a✓') s += x; return [s && 1, s || 1, !s, s == 'a', s.slice(-64), s.slice(-65)]",
            "let s = long; for (const x of 'ab') s += x; return [s[s.length - 2], s.at(-1), s.slice(-0), s.endsWith('xab')]",
            "const f = (s, x) => { for (const _ of 'ab') s += x; return s }; return [f(1, 2), f([1], 2), f(null, 1), f(long, 1)]",
            "return [[long, 1, 2], [1, 2, long, 3], [[1]]].map(xs => xs.reduce((s, x) => s + x))",
            "const a = [long]; a[0] += 'a'; return a",
        ] {
            let source = format!("(long => {{ {body} }})('x'.repeat(5000))");
            assert!(value(&source) == stock(&source), "{body}");
        }
    }

    #[test]
    fn append_that_cannot_be_mended_is_warned_of() {
        for body in [
            "Object.seal(o);\n for (;;) o.s += 'a'",
            "let s = '';\n for (;;) s = o + s",
            "\n for (;;) o.s = (o.s ?? '') + 'a'",
            "class A { #s = '';\n add() { this.#s += 'a' } }",
        ] {
            let warnings =
                compile(&format!("export default (o) => {{\n{body}\n}}")).unwrap().warnings;
            let [warning] = &warnings[..] else { panic!("{body}: {warnings:?}") };
            assert!(warning.starts_with("line 3: ") && warning.contains("join"), "{warning}");
        }
    }
}
