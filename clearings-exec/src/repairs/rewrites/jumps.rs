//! Mends jumps to labels.
//!
//! A `break` that leaves an inner `for..of` or `for..in` does not close its iterator, and the loop
//! around then steps that iterator in place of its own. A `continue` does close it, so the `break`
//! becomes a `continue` of a loop that runs once. Also, `continue` knows only a loop's last label.

use std::mem;

use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};

use super::template::Templates;

pub(super) fn rewrite<'a>(program: &mut Program<'a>, js: &Templates<'a>) {
    Jumps { js, around: Vec::new() }.visit_program(program);
}

struct Jumps<'a, 't> {
    js: &'t Templates<'a>,
    /// The statements around this point, outermost first.
    around: Vec<Target<'a>>,
}

struct Target<'a> {
    labels: Vec<Ident<'a>>,
    iterates: bool,
    /// The labels outside that a `break` inside aims at, each with the loop that stands in for it.
    exits: Vec<(Ident<'a>, &'a str)>,
}

/// Wraps a loop so that `continue LABEL` inside it closes its iterator and then runs `exit`.
pub(super) fn add_exit<'a>(
    statement: &mut Statement<'a>,
    label: &str,
    exit: &str,
    js: &Templates<'a>,
) {
    let done = js.name("done");
    let snippet =
        format!("{done}: {{ {label}: do {{ _0; break {done}; }} while (false); {exit}; }}");
    js.wrap_statement(statement, &snippet);
}

/// The labels of a statement, and the statement beneath them.
pub(super) fn unlabel<'a, 's>(
    mut statement: &'s mut Statement<'a>,
) -> (Vec<Ident<'a>>, &'s mut Statement<'a>) {
    let mut labels = Vec::new();
    while let Statement::LabeledStatement(labelled) = statement {
        labels.push(labelled.label.name);
        statement = &mut labelled.body;
    }
    (labels, statement)
}

impl<'a> Jumps<'a, '_> {
    /// Finds a label's statement, and changes the label to that statement's last.
    fn resolve(&self, label: &mut LabelIdentifier<'a>) -> Option<usize> {
        let index = self.around.iter().rposition(|target| target.labels.contains(&label.name))?;
        label.name = *self.around[index].labels.last()?;
        // The printer would go by the label that it was first bound to.
        label.label_id.set(None);
        Some(index)
    }
}

impl<'a> VisitMut<'a> for Jumps<'a, '_> {
    fn visit_function_body(&mut self, body: &mut FunctionBody<'a>) {
        let outer = mem::take(&mut self.around);
        walk_mut::walk_function_body(self, body);
        self.around = outer;
    }

    fn visit_continue_statement(&mut self, jump: &mut ContinueStatement<'a>) {
        if let Some(label) = &mut jump.label {
            self.resolve(label);
        }
    }

    fn visit_statement(&mut self, statement: &mut Statement<'a>) {
        let (labels, inner) = unlabel(statement);
        let iterates = matches!(inner, Statement::ForOfStatement(_) | Statement::ForInStatement(_));
        self.around.push(Target { labels, iterates, exits: Vec::new() });
        walk_mut::walk_statement(self, inner);
        if let Statement::BreakStatement(jump) = inner
            && let Some(label) = &mut jump.label
            && let Some(index) = self.resolve(label)
            && let Some(outermost) = self.around[index + 1..].iter_mut().find(|it| it.iterates)
        {
            let stand_in = self.js.name("exit");
            outermost.exits.push((label.name, stand_in));
            *inner = self.js.statement(&format!("continue {stand_in};"), []);
        }
        for (label, stand_in) in self.around.pop().into_iter().flat_map(|target| target.exits) {
            add_exit(statement, stand_in, &format!("break {label}"), self.js);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::mended;

    #[test]
    fn break_closes_the_inner_loops() {
        mended(
            "const seen = [];
            for (const a of [1, 2]) {
                outer: for (const b of [10, 20]) for (const c of [100, 200]) {
                    seen.push(a + b + c);
                    break outer;
                }
            }
            return seen",
            "[111,112]",
        );
    }

    #[test]
    fn continue_finds_a_loop_by_any_label() {
        mended(
            "let n = 0; a: b: for (let i = 0; i < 2 && n < 9; i++) { n++; continue a } return n",
            "2",
        );
    }
}
