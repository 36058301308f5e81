//! Declares each temporary in the function that uses it, where Boa keeps it in a register.

use std::collections::BTreeSet;
use std::mem;

use oxc::allocator::{GetAllocator, TakeIn, Vec as ArenaVec};
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};
use oxc::span::SPAN;

use super::template::Templates;

const PREFIX: &str = "$$_t";

pub(super) fn declare<'a>(program: &mut Program<'a>, js: &Templates<'a>) {
    let mut pass = Temporaries { js, used: BTreeSet::new(), borrowed: false };
    pass.visit_program(program);
    pass.prepend(&mut program.body);
}

struct Temporaries<'a, 't> {
    js: &'t Templates<'a>,
    used: BTreeSet<&'a str>,
    /// Parameters and class members have no body, and borrow from the function around them. They
    /// get names of their own, since a captured variable is a slow one.
    borrowed: bool,
}

impl<'a> Temporaries<'a, '_> {
    fn prepend(&self, statements: &mut ArenaVec<'a, Statement<'a>>) {
        if !self.used.is_empty() {
            let names = Vec::from_iter(self.used.iter().copied()).join(", ");
            statements.insert(0, self.js.statement(&format!("let {names};"), []));
        }
    }

    fn borrowing(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = mem::replace(&mut self.borrowed, true);
        walk(self);
        self.borrowed = outer;
    }

    fn in_body(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = (mem::take(&mut self.used), mem::take(&mut self.borrowed));
        walk(self);
        (self.used, self.borrowed) = outer;
    }
}

impl<'a> VisitMut<'a> for Temporaries<'a, '_> {
    fn visit_identifier_reference(&mut self, name: &mut IdentifierReference<'a>) {
        if name.name.starts_with(PREFIX) {
            if self.borrowed {
                name.name = self.js.allocator().alloc_str(&format!("{}_", name.name)).into();
            }
            self.used.insert(name.name.as_str());
        }
    }

    fn visit_formal_parameters(&mut self, parameters: &mut FormalParameters<'a>) {
        self.borrowing(|pass| walk_mut::walk_formal_parameters(pass, parameters));
    }

    fn visit_class_body(&mut self, body: &mut ClassBody<'a>) {
        self.borrowing(|pass| walk_mut::walk_class_body(pass, body));
    }

    fn visit_function_body(&mut self, body: &mut FunctionBody<'a>) {
        self.in_body(|pass| {
            walk_mut::walk_function_body(pass, body);
            pass.prepend(&mut body.statements);
        });
    }

    fn visit_arrow_function_body(&mut self, body: &mut ArrowFunctionBody<'a>) {
        self.in_body(|pass| {
            walk_mut::walk_arrow_function_body(pass, body);
            if let Some(value) = body.as_expression_mut().filter(|_| !pass.used.is_empty()) {
                let js = pass.js;
                let result = Statement::new_return_statement(SPAN, Some(value.take_in(js)), js);
                let mut statements = ArenaVec::from_array_in([result], js);
                pass.prepend(&mut statements);
                *body = ArrowFunctionBody::new_function_body(SPAN, [], statements, js);
            }
        });
    }
}
