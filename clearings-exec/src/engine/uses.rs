//! Finds where a source names the exports of the `clearings` module, whether or not they exist.

use std::collections::HashMap;
use std::fmt::Display;

use clearings_core::Failure;
use clearings_core::check::ExportUse;
use oxc::allocator::Allocator;
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::{Scoping, SymbolId};
use oxc::span::GetSpan;

use super::compile::parse;
use super::positions::Lines;

/// Every use, in the order of the source. Comments, strings and shadowed names are none.
pub(crate) fn uses(source: &str) -> Result<Vec<ExportUse>, Failure> {
    let (lines, allocator) = (Lines::new(source), Allocator::default());
    let (program, scoping) = parse(&allocator, source, &lines)?;
    let mut finder =
        Finder { scoping: &scoping, lines: &lines, bound: HashMap::new(), found: Vec::new() };
    // A function may use a name above the line that binds it, so the first pass only learns names.
    finder.visit_program(&program);
    finder.found.clear();
    finder.visit_program(&program);
    finder.found.sort_by_key(|used| used.bytes.start);
    Ok(finder.found)
}

struct Finder<'s> {
    scoping: &'s Scoping,
    lines: &'s Lines,
    /// What each local name stands for, as the start of its members' names: `` or `git.`.
    bound: HashMap<SymbolId, String>,
    found: Vec<ExportUse>,
}

impl Finder<'_> {
    /// Notes a member of `owner`, and gives the start of its own members' names.
    fn note(&mut self, owner: &str, member: impl Display, span: Span, suffix: String) -> String {
        let (name, line) = (format!("{owner}{member}"), self.lines.line(span.start));
        let bytes = span.start as usize..span.end as usize;
        self.found.push(ExportUse { name: name.clone(), line, bytes, suffix });
        name + "."
    }

    /// What part of the module an expression is, if it is one. Notes each member on the way.
    fn follow(&mut self, expression: &Expression<'_>) -> Option<String> {
        match expression.get_inner_expression() {
            Expression::Identifier(name) => self.meaning(name),
            other => self.follow_member(other.as_member_expression()?),
        }
    }

    fn follow_member(&mut self, member: &MemberExpression<'_>) -> Option<String> {
        let (span, name) = member.static_property_info()?;
        let owner = self.follow(member.object())?;
        Some(self.note(&owner, name.display(), span, String::new()))
    }

    fn meaning(&self, name: &IdentifierReference<'_>) -> Option<String> {
        self.bound.get(&self.scoping.get_reference(name.reference_id()).symbol_id()?).cloned()
    }

    fn bind(&mut self, pattern: &BindingPattern<'_>, meaning: String) {
        match pattern {
            BindingPattern::BindingIdentifier(name) => {
                drop(self.bound.insert(name.symbol_id(), meaning))
            }
            BindingPattern::AssignmentPattern(defaulted) => self.bind(&defaulted.left, meaning),
            BindingPattern::ObjectPattern(object) if object.rest.is_none() => {
                for property in &object.properties {
                    let name = property.key.static_name().unwrap_or("*".into());
                    let suffix = if property.shorthand {
                        format!(": {}", name.display())
                    } else {
                        String::new()
                    };
                    let member = self.note(&meaning, name.display(), property.key.span(), suffix);
                    self.bind(&property.value, member);
                }
            }
            other => drop(self.note(&meaning, "*", other.span(), String::new())),
        }
    }
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_import_declaration(&mut self, import: &ImportDeclaration<'a>) {
        if import.source.value != "clearings" || import.import_kind.is_type() {
            return;
        }
        for specifier in import.specifiers.iter().flatten() {
            let meaning = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) if it.import_kind.is_type() => {
                    continue;
                }
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    let (name, span) = (it.imported.name(), it.imported.span());
                    let suffix =
                        if span == it.local.span { format!(" as {name}") } else { String::new() };
                    self.note("", name.as_str(), span, suffix)
                }
                _ => String::new(),
            };
            self.bound.insert(specifier.local().symbol_id(), meaning);
        }
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        match declarator.init.as_ref().and_then(|init| self.follow(init)) {
            Some(meaning) => {
                self.bind(&declarator.id, meaning);
                self.visit_binding_pattern(&declarator.id);
            }
            None => walk::walk_variable_declarator(self, declarator),
        }
    }

    fn visit_member_expression(&mut self, member: &MemberExpression<'a>) {
        if self.follow_member(member).is_none() {
            walk::walk_member_expression(self, member);
        }
    }

    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        if let Some(whole) = self.meaning(name) {
            self.note(&whole, "*", name.span, String::new());
        }
    }

    fn visit_ts_type(&mut self, _: &TSType<'a>) {}
}
