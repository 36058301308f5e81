//! Mends names and their scopes.
//!
//! Boa cannot parse some uses of `of`, `using` and `async` as names. Where parameters have default
//! values, it clears a parameter that a `var` declares again. It lets a `case` read a variable
//! whose declaration was jumped over.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, VisitMut, walk_mut};
use oxc::semantic::{ScopeFlags, Scoping, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::HELPERS;
use super::kinds::{Facts, listed};
use super::template::Templates;

pub(super) fn rename_keywords(scoping: &mut Scoping) {
    for symbol in Vec::from_iter(scoping.symbol_ids()) {
        let name = scoping.symbol_name(symbol);
        if listed("of using async", name) {
            let name = format!("{HELPERS}{name}");
            scoping.set_symbol_name(symbol, name.as_str().into());
        }
    }
}

pub(super) fn rewrite<'a>(program: &mut Program<'a>, facts: &Facts<'a, '_>, js: &Templates<'a>) {
    Scopes { facts, js }.visit_program(program);
}

struct Scopes<'a, 't> {
    facts: &'t Facts<'a, 't>,
    js: &'t Templates<'a>,
}

impl<'a> Scopes<'a, '_> {
    /// Renames each parameter that a `var` declares again, and starts the `var` from it.
    fn separate(&self, parameters: &mut FormalParameters<'a>, body: &mut FunctionBody<'a>) {
        if !parameters
            .items
            .iter()
            .any(|it| it.initializer.is_some() || !it.pattern.is_binding_identifier())
            && parameters.rest.is_none()
        {
            return;
        }
        let scoping = self.facts.scoping;
        let names = parameters.iter_bindings().flat_map(BindingPattern::get_binding_identifiers);
        let mut renames = FxHashMap::default();
        for symbol in names.filter_map(|name| name.symbol_id.get()) {
            if !scoping.symbol_redeclarations(symbol).is_empty()
                && !scoping.symbol_flags(symbol).is_function()
            {
                let name = self.js.name("parameter");
                let declaration = format!("var {} = {name};", scoping.symbol_name(symbol));
                body.statements.insert(0, self.js.statement(&declaration, []));
                renames.insert(symbol, name);
            }
        }
        if !renames.is_empty() {
            Rename { facts: self.facts, renames }.visit_formal_parameters(parameters);
        }
    }
}

impl<'a> VisitMut<'a> for Scopes<'a, '_> {
    fn visit_function(&mut self, function: &mut Function<'a>, flags: ScopeFlags) {
        walk_mut::walk_function(self, function, flags);
        if let Some(body) = &mut function.body {
            self.separate(&mut function.params, body);
        }
    }

    fn visit_arrow_function_expression(&mut self, arrow: &mut ArrowFunctionExpression<'a>) {
        walk_mut::walk_arrow_function_expression(self, arrow);
        if let Some(body) = arrow.body.as_function_body_mut() {
            self.separate(&mut arrow.params, body);
        }
    }

    /// Boa checks only a captured `let` for use before its declaration, so a variable that a later
    /// case uses is made into one.
    fn visit_switch_statement(&mut self, switch: &mut SwitchStatement<'a>) {
        walk_mut::walk_switch_statement(self, switch);
        let scoping = self.facts.scoping;
        let mut later = Used { facts: self.facts, symbols: FxHashSet::default() };
        for case in switch.cases.iter_mut().rev() {
            let mut captured = Vec::new();
            for statement in &mut case.consequent {
                let Statement::VariableDeclaration(declaration) = statement else { continue };
                let names =
                    declaration.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
                let symbols: Vec<_> = names.filter_map(|name| name.symbol_id.get()).collect();
                if declaration.kind.is_lexical()
                    && symbols.iter().any(|it| later.symbols.contains(it))
                {
                    if !symbols
                        .iter()
                        .any(|it| scoping.get_resolved_references(*it).any(|it| it.is_write()))
                    {
                        declaration.kind = VariableDeclarationKind::Let;
                    }
                    captured.extend(symbols.iter().map(|it| scoping.symbol_name(*it)));
                }
            }
            if !captured.is_empty() {
                let capture = format!("if (false) () => [{}];", captured.join(", "));
                case.consequent.push(self.js.statement(&capture, []));
            }
            later.visit_switch_case(case);
        }
    }
}

struct Used<'a, 't> {
    facts: &'t Facts<'a, 't>,
    symbols: FxHashSet<SymbolId>,
}

impl<'a> Visit<'a> for Used<'a, '_> {
    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        self.symbols.extend(self.facts.symbol(name));
    }
}

struct Rename<'a, 't> {
    facts: &'t Facts<'a, 't>,
    renames: FxHashMap<SymbolId, &'a str>,
}

impl<'a> VisitMut<'a> for Rename<'a, '_> {
    fn visit_binding_identifier(&mut self, name: &mut BindingIdentifier<'a>) {
        if let Some(new) = name.symbol_id.get().and_then(|symbol| self.renames.get(&symbol)) {
            name.name = (*new).into();
            name.symbol_id.set(None);
        }
    }

    fn visit_identifier_reference(&mut self, name: &mut IdentifierReference<'a>) {
        if let Some(new) = self.facts.symbol(name).and_then(|symbol| self.renames.get(&symbol)) {
            name.name = (*new).into();
            name.reference_id.set(None);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::mended;

    #[test]
    fn contextual_keywords_are_names() {
        mended("return [1].map(of => ({ of }))", "[{\"of\":1}]");
        mended("let using; ({ using } = { using: [1] }); using.push(2); return using", "[1,2]");
    }

    #[test]
    fn var_keeps_the_value_of_its_parameter() {
        mended(
            "function f({ a }, g = () => a) { var a; a++; return [a, g()] } return f({ a: 1 })",
            "[2,1]",
        );
    }

    #[test]
    fn case_cannot_read_a_skipped_declaration() {
        for kind in ["let", "const"] {
            let read = "try { return x } catch (e) { return e.name }";
            mended(
                &format!("switch (1) {{ case 0: {kind} x = 1; case 1: {read} }}"),
                "\"ReferenceError\"",
            );
        }
    }
}
