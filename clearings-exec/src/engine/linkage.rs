//! Checks a routine's imports and exports, and turns them into plain bindings.

use std::collections::BTreeSet;
use std::fmt::Write;

use clearings_core::{Failure, FailureCode};
use oxc::allocator::{Allocator, TakeIn};
use oxc::ast::AstKind;
use oxc::ast::ast::*;
use oxc::ast::builder::AstBuilder;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::{Scoping, SymbolId};
use oxc::span::{GetSpan, SPAN};
use oxc::str::JSStr;

use super::positions::Lines;
use crate::module::EXPORTS;
use crate::repairs::rewrites::HELPERS;

/// The parameter that holds the `clearings` module.
pub(super) const MODULE: &str = "$$_module";
const MAIN: &str = "$$_main";

/// Why `eval` and `Function` are refused, and what to write instead.
pub(super) const CODE_FROM_TEXT: (&str, &str) = (
    "Making code from text with `eval` or `Function`",
    "Write the code in the routine itself, or use `JSON.parse` for data.",
);

/// What stands in for a source's imports and exports.
pub(super) struct Linkage {
    /// Statements, on one line, that bind the imported names.
    pub(super) bindings: String,
    /// The name of the default export.
    pub(super) main: String,
    /// The module's exports that the source uses.
    pub(super) imports: Vec<String>,
}

/// Refuses other modules and syntax that cannot run. Says whether the top level awaits.
pub(super) fn check(
    program: &Program<'_>,
    scoping: &Scoping,
    lines: &Lines,
) -> Result<bool, Failure> {
    let mut checker = Checker { scoping, lines, functions: 0, awaits: false, refusal: None };
    checker.visit_program(program);
    checker.refusal.map_or(Ok(checker.awaits), Err)
}

struct Checker<'l> {
    scoping: &'l Scoping,
    lines: &'l Lines,
    functions: usize,
    awaits: bool,
    refusal: Option<Failure>,
}

impl Checker<'_> {
    fn refuse(&mut self, span: Span, message: &str, hint: &str) {
        self.refusal.get_or_insert_with(|| self.lines.refuse(span, message, hint));
    }

    fn check_callee(&mut self, callee: &Expression<'_>) {
        if let Expression::Identifier(name) = callee
            && matches!(name.name.as_str(), "eval" | "Function")
            && self.scoping.get_reference(name.reference_id()).symbol_id().is_none()
        {
            let (what, instead) = CODE_FROM_TEXT;
            self.refuse(name.span, &format!("{what} is not supported"), instead);
        }
    }

    fn check_name(&mut self, span: Span, name: &str) {
        if name.starts_with(HELPERS) {
            self.refuse(span, &format!("The name `{name}` is reserved"), "Rename it.");
        }
    }
}

impl<'a> Visit<'a> for Checker<'_> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        const IMPORT: &str = "Write `import { file } from \"clearings\"` at the top.";
        let span = node.span();
        match node {
            AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) => self.functions += 1,
            AstKind::AwaitExpression(_) => self.awaits |= self.functions == 0,
            AstKind::ForOfStatement(it) => self.awaits |= it.r#await && self.functions == 0,
            AstKind::BindingIdentifier(it) => self.check_name(span, &it.name),
            AstKind::IdentifierReference(it) => self.check_name(span, &it.name),
            AstKind::CallExpression(it) => self.check_callee(&it.callee),
            AstKind::NewExpression(it) => self.check_callee(&it.callee),
            AstKind::ImportDeclaration(it)
                if it.source.value != "clearings" && it.import_kind.is_value() =>
            {
                let message = format!("Cannot import \"{}\"", it.source.value.display());
                let hint = format!(
                    "A routine can import only from \"clearings\", which exports {}.",
                    EXPORTS.join(", ")
                );
                self.refuse(span, &message, &hint);
            }
            AstKind::ImportDefaultSpecifier(_) => {
                self.refuse(span, "\"clearings\" has no default export", IMPORT);
            }
            AstKind::ImportExpression(_) | AstKind::TSExternalModuleReference(_) => {
                self.refuse(span, "A routine cannot import while it runs", IMPORT);
            }
            AstKind::ExportAllDeclaration(_) | AstKind::ExportFromDeclaration(_) => {
                self.refuse(span, "A routine cannot export from another module", IMPORT);
            }
            AstKind::ImportMeta(_) => {
                let hint = "Paths are relative to the project, so a routine needs no location.";
                self.refuse(span, "`import.meta` is not available", hint);
            }
            AstKind::Decorator(_) => {
                self.refuse(span, "Decorators are not supported", "Call the function yourself.");
            }
            AstKind::AccessorProperty(_) => {
                self.refuse(span, "`accessor` is not supported", "Use a plain field.");
            }
            AstKind::VariableDeclaration(it) if it.kind.is_using() => {
                self.refuse(span, "`using` is not supported", "Use `try` and `finally`.");
            }
            _ => {}
        }
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        if matches!(node, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_)) {
            self.functions -= 1;
        }
    }
}

/// Takes the import and export statements out of a checked program that has no types left.
pub(super) fn unlink<'a>(
    allocator: &'a Allocator,
    program: &mut Program<'a>,
    scoping: &Scoping,
    lines: &Lines,
) -> Result<Linkage, Failure> {
    let ast = AstBuilder::from_program(allocator, program);
    let mut uses = Uses { scoping, namespaces: Vec::new(), names: Vec::new() };
    let mut bindings = String::new();
    let mut main = None;
    for statement in program.body.take_in(&ast) {
        match statement {
            Statement::ImportDeclaration(import) => {
                for specifier in import.specifiers.iter().flatten() {
                    let local = specifier.local().name;
                    if let ImportDeclarationSpecifier::ImportSpecifier(named) = specifier {
                        let name = named.imported.name();
                        let _ = write!(bindings, "const {local}={MODULE}.{name};");
                        uses.names.push((name.as_str(), named.span));
                    } else {
                        let _ = write!(bindings, "const {local}={MODULE};");
                        uses.namespaces.push(specifier.local().symbol_id());
                    }
                }
            }
            Statement::ExportNamedDeclaration(export) => {
                let default = export.specifiers.iter().find(|it| it.exported.name() == "default");
                main = default.map(|it| it.local.name().to_string()).or(main);
            }
            Statement::ExportDeclaration(export) => {
                program.body.push(export.unbox().declaration.into());
            }
            Statement::ExportDefaultDeclaration(export) => {
                let (name, statement) = declare_default(export.unbox().declaration, &ast);
                main = Some(name.to_string());
                program.body.push(statement);
            }
            statement => program.body.push(statement),
        }
    }

    uses.visit_program(program);
    if let Some((name, span)) = uses.names.iter().find(|(name, _)| !EXPORTS.contains(name)) {
        let message = format!("\"clearings\" has no export named `{name}`");
        return Err(lines.refuse(*span, &message, format!("It exports {}.", EXPORTS.join(", "))));
    }
    let main = main.ok_or_else(|| {
        Failure::new(FailureCode::Exception, "The source has no default export")
            .with_hint("Write `export default function (input) { return output; }`.")
    })?;
    let imports: BTreeSet<_> = uses.names.iter().map(|(name, _)| (*name).to_owned()).collect();
    Ok(Linkage { bindings, main, imports: imports.into_iter().collect() })
}

/// Turns a default export into a declaration, and gives the name that it declares.
fn declare_default<'a>(
    export: ExportDefaultDeclarationKind<'a>,
    ast: &AstBuilder<'a>,
) -> (Ident<'a>, Statement<'a>) {
    let unnamed = || BindingIdentifier::new(SPAN, MAIN, ast);
    match export {
        ExportDefaultDeclarationKind::FunctionDeclaration(mut function) => {
            (function.id.get_or_insert_with(unnamed).name, Statement::FunctionDeclaration(function))
        }
        ExportDefaultDeclarationKind::ClassDeclaration(mut class) => {
            (class.id.get_or_insert_with(unnamed).name, Statement::ClassDeclaration(class))
        }
        expression => {
            let id = BindingPattern::new_binding_identifier(SPAN, MAIN, ast);
            let value = Some(expression.into_expression());
            let declarator = VariableDeclarator::new(SPAN, id, None, value, false, ast);
            let kind = VariableDeclarationKind::Const;
            (MAIN.into(), Statement::new_variable_declaration(SPAN, kind, [declarator], false, ast))
        }
    }
}

/// Collects the exports that a source uses, by name or through a namespace import.
struct Uses<'a, 's> {
    scoping: &'s Scoping,
    namespaces: Vec<SymbolId>,
    names: Vec<(&'a str, Span)>,
}

impl Uses<'_, '_> {
    fn is_namespace(&self, name: &IdentifierReference<'_>) -> bool {
        let symbol = self.scoping.get_reference(name.reference_id()).symbol_id();
        symbol.is_some_and(|symbol| self.namespaces.contains(&symbol))
    }

    fn is_from_namespace(&self, object: &Expression<'_>) -> bool {
        matches!(object, Expression::Identifier(name) if self.is_namespace(name))
    }
}

impl<'a> Visit<'a> for Uses<'a, '_> {
    fn visit_member_expression(&mut self, member: &MemberExpression<'a>) {
        match member.static_property_name().and_then(JSStr::as_str) {
            Some(name) if self.is_from_namespace(member.object()) => {
                self.names.push((name, member.span()));
            }
            _ => walk::walk_member_expression(self, member),
        }
    }

    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        if let BindingPattern::ObjectPattern(pattern) = &declarator.id
            && declarator.init.as_ref().is_some_and(|init| self.is_from_namespace(init))
            && pattern.rest.is_none()
            && pattern.properties.iter().all(|property| property.key.is_identifier())
        {
            for property in &pattern.properties {
                if let PropertyKey::StaticIdentifier(key) = &property.key {
                    self.names.push((key.name.as_str(), key.span));
                }
            }
            return self.visit_object_pattern(pattern);
        }
        walk::walk_variable_declarator(self, declarator);
    }

    /// A namespace that is passed around whole may have any of its members used.
    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        if self.is_namespace(name) {
            self.names.extend(EXPORTS.iter().map(|export| (*export, name.span)));
        }
    }
}
