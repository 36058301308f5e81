//! Has the jumps out of a `try` block stop just after its `finally`, and go on from there.

use std::mem;

use oxc::allocator::TakeIn;
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::span::SPAN;

use super::template::Templates;

/// Turns each `return`, `break` and `continue` that leaves the block of a `try` statement into a
/// `break` to the statement's end, where the jump itself then stands.
pub(super) fn leave_first<'a>(statement: &mut Statement<'a>, js: &Templates<'a>) {
    let Statement::TryStatement(attempt) = statement else { return };
    let mut exits =
        Exits { js, labels: Vec::new(), in_loop: false, in_switch: false, found: Vec::new() };
    exits.visit_block_statement(&mut attempt.block);
    for (label, jump) in exits.found {
        let done = js.name("done");
        let snippet = format!("{done}: {{ {label}: {{ _0; break {done}; }} _1; }}");
        *statement = js.statement(&snippet, [statement.take_in(js), jump]);
    }
}

struct Exits<'a, 't> {
    js: &'t Templates<'a>,
    /// What lies around this point within the block.
    labels: Vec<Ident<'a>>,
    in_loop: bool,
    in_switch: bool,
    /// Each jump that was taken out, with the label of the `break` in its place.
    found: Vec<(&'a str, Statement<'a>)>,
}

impl<'a> Exits<'a, '_> {
    fn leaves(&self, statement: &Statement<'a>) -> bool {
        let (label, is_caught) = match statement {
            Statement::BreakStatement(it) => (&it.label, self.in_loop || self.in_switch),
            Statement::ContinueStatement(it) => (&it.label, self.in_loop),
            _ => return matches!(statement, Statement::ReturnStatement(_)),
        };
        !label.as_ref().map_or(is_caught, |label| self.labels.contains(&label.name))
    }

    fn take_out(&mut self, statement: &mut Statement<'a>) {
        let js = self.js;
        let (label, mut jump) = (js.name("leave"), statement.take_in(js));
        *statement = js.statement(&format!("break {label};"), []);
        if let Statement::ReturnStatement(exit) = &mut jump
            && let Some(value) = &mut exit.argument
        {
            let result = js.name("t");
            let mut kept = mem::replace(value, js.expression(SPAN, result, []));
            // The comma keeps an anonymous function from taking the temporary's name.
            js.wrap(&mut kept, &format!("{result} = (0, _0)"));
            let keep = Statement::new_expression_statement(SPAN, kept, js);
            *statement = js.statement("{ _0; _1; }", [keep, statement.take_in(js)]);
        }
        self.found.push((label, jump));
    }
}

impl<'a> VisitMut<'a> for Exits<'a, '_> {
    fn visit_function_body(&mut self, _: &mut FunctionBody<'a>) {}

    fn visit_statement(&mut self, statement: &mut Statement<'a>) {
        if self.leaves(statement) {
            return self.take_out(statement);
        }
        let outer = (self.labels.len(), self.in_loop, self.in_switch);
        self.in_loop |= statement.is_iteration_statement();
        self.in_switch |= matches!(statement, Statement::SwitchStatement(_));
        if let Statement::LabeledStatement(it) = statement {
            self.labels.push(it.label.name);
        }
        walk_mut::walk_statement(self, statement);
        self.labels.truncate(outer.0);
        (self.in_loop, self.in_switch) = (outer.1, outer.2);
    }
}
