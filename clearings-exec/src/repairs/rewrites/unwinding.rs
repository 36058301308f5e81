//! Mends what Boa leaves behind when an exception is caught.
//!
//! - With both `catch` and `finally`, an error that the `catch` throws stays pending through the
//!   `finally`, where any other `catch` swallows it.
//! - The operands of an interrupted call stay on the stack. A `return` that waits there for its
//!   `finally` then yields one of them, and so does a call around a `new Promise` that threw.
//! - Two jumps that each pass through two `finally` blocks end up at the same place.
//! - An interrupted `for..in` leaves its iterator behind, and an array pattern whose iterator
//!   throws closes one too many. Either way the loop around goes on with the wrong one.

use std::mem;

use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, VisitMut, walk_mut};
use oxc::span::SPAN;

use super::exits::leave_first;
use super::jumps::{add_exit, unlabel};
use super::template::Templates;

pub(super) fn rewrite<'a>(program: &mut Program<'a>, js: &Templates<'a>) {
    Unwinding { js, at: Surroundings::default() }.visit_program(program);
}

struct Unwinding<'a, 't> {
    js: &'t Templates<'a>,
    at: Surroundings,
}

/// What lies around a point within its function.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    in_iteration: bool,
    /// Whether a loop over an iterator may go on after an error here.
    recovers: bool,
    before_finally: bool,
}

impl<'a> Unwinding<'a, '_> {
    fn mend_try(&self, statement: &mut Statement<'a>) {
        let js = self.js;
        let Statement::TryStatement(attempt) = statement else { return };
        let Some(finalizer) = &attempt.finalizer else { return };
        let mut finalizer_catches = Catches(false);
        finalizer_catches.visit_block_statement(finalizer);

        if let Some(handler) = attempt.handler.take() {
            let block = attempt.block.take_in_box(js);
            attempt.block.body.push(Statement::new_try_statement(
                SPAN,
                block,
                Some(handler),
                None,
                js,
            ));
        }
        if finalizer_catches.0 || self.at.before_finally {
            leave_first(statement, js);
        }
    }

    /// Has an array pattern take its values from an array, which cannot throw.
    fn pull_first(&self, value: &mut Expression<'a>, elements: usize, has_rest: bool) {
        if self.at.recovers && !matches!(value, Expression::ArrayExpression(_)) {
            let count = if has_rest { "-1".to_owned() } else { elements.to_string() };
            self.js.wrap(value, &format!("$$_.pull(_0, {count})"));
        }
    }
}

impl<'a> VisitMut<'a> for Unwinding<'a, '_> {
    fn visit_function_body(&mut self, body: &mut FunctionBody<'a>) {
        let outer = mem::take(&mut self.at);
        walk_mut::walk_function_body(self, body);
        self.at = outer;
    }

    fn visit_statement(&mut self, statement: &mut Statement<'a>) {
        let js = self.js;
        let outer = self.at;
        let (_, inner) = unlabel(statement);
        match inner {
            Statement::ForOfStatement(_) | Statement::ForInStatement(_) => {
                self.at.in_iteration = true
            }
            Statement::TryStatement(it) => {
                self.at.recovers = outer.in_iteration;
                self.at.before_finally |= it.finalizer.is_some();
            }
            _ => {}
        }
        walk_mut::walk_statement(self, inner);
        self.at = outer;

        self.mend_try(inner);
        if let (true, Statement::ForInStatement(each)) = (outer.in_iteration, inner) {
            let (label, error) = (js.name("exit"), js.name("t"));
            let snippet = format!(
                "try {{ _0; }} catch ($$_error) {{ {error} = $$_error; continue {label}; }}"
            );
            js.wrap_statement(&mut each.body, &snippet);
            add_exit(statement, label, &format!("throw {error}"), js);
        }
    }

    fn visit_variable_declarator(&mut self, declarator: &mut VariableDeclarator<'a>) {
        walk_mut::walk_variable_declarator(self, declarator);
        if let (BindingPattern::ArrayPattern(pattern), Some(value)) =
            (&declarator.id, &mut declarator.init)
        {
            self.pull_first(value, pattern.elements.len(), pattern.rest.is_some());
        }
    }

    fn visit_expression_statement(&mut self, statement: &mut ExpressionStatement<'a>) {
        walk_mut::walk_expression_statement(self, statement);
        if let Expression::AssignmentExpression(assignment) = &mut statement.expression
            && let AssignmentTarget::ArrayAssignmentTarget(pattern) = &assignment.left
        {
            let (elements, has_rest) = (pattern.elements.len(), pattern.rest.is_some());
            self.pull_first(&mut assignment.right, elements, has_rest);
        }
    }

    /// Returning from a function clears its part of the stack.
    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        walk_mut::walk_expression(self, expression);
        if let Expression::NewExpression(new) = expression
            && new.callee.is_specific_id("Promise")
            && let Some(executor) = new.arguments.first_mut().and_then(Argument::as_expression_mut)
        {
            let executor = executor.take_in(self.js);
            *expression = self.js.expression(new.span, "(run => new Promise(run))(_0)", [executor]);
        }
    }
}

/// Whether statements have a `catch`.
struct Catches(bool);

impl<'a> Visit<'a> for Catches {
    fn visit_catch_clause(&mut self, _: &CatchClause<'a>) {
        self.0 = true;
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::mended;

    const FAIL: &str = "const fail = () => { throw 'failed' }, all = (...values) => values;";

    #[test]
    fn error_from_catch_survives_finally() {
        let inner = "try { fail() } catch { throw 'again' } finally { try { fail() } catch {} }";
        mended(&format!("{FAIL} try {{ {inner} }} catch (e) {{ return e }}"), "\"again\"");
    }

    #[test]
    fn returned_value_survives_finally() {
        mended(
            &format!("{FAIL} try {{ return 1 }} finally {{ try {{ all(2, fail()) }} catch {{}} }}"),
            "1",
        );
    }

    #[test]
    fn jumps_through_two_finally_blocks_keep_their_targets() {
        let jumps = "if (n === 1) continue; if (n === 2) break; if (n === 3) return 'left'";
        let each =
            format!("for (const n of ns) try {{ try {{ {jumps} }} finally {{}} }} finally {{}}");
        mended(
            &format!("return [[1, 3], [2, 3]].map(ns => {{ {each} return 'ended' }})"),
            r#"["left","ended"]"#,
        );
    }

    #[test]
    fn arguments_survive_a_promise_that_threw() {
        mended(&format!("{FAIL} return all(1, new Promise(() => fail()).catch(all))[0]"), "1");
    }

    #[test]
    fn outer_loop_goes_on_after_a_caught_error() {
        for inner in
            ["for (const k in { a: 1, b: 2 }) fail()", "const [x] = (function* () { fail() })()"]
        {
            let each =
                format!("for (const n of [1, 2]) try {{ {inner} }} catch {{ seen.push(n) }}");
            mended(&format!("{FAIL} const seen = []; {each} return seen"), "[1,2]");
        }
    }
}
