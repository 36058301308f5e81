//! Names the thing that was not callable, missing or undefined, which Boa's messages leave out.

use clearings_core::Failure;
use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::*;
use oxc::ast_visit::Visit;
use oxc::parser::{ParseOptions, Parser};
use oxc::span::{GetSpan, SourceType};
use rustc_hash::FxHashMap;

use super::positions::Place;
use crate::module::EXPORTS;
use crate::repairs::rewrites::HELPERS;

/// Adds to a failure what the compiled code shows at its place.
pub(super) fn explain(failure: &mut Failure, code: &str, place: Option<Place>) {
    let undefined = failure.message.strip_prefix("ReferenceError: ");
    if let Some(name) = undefined.and_then(|rest| rest.strip_suffix(" is not defined")) {
        failure.hint = hint_for_global(name);
        return;
    }
    let fault = match failure.message.as_str() {
        "TypeError: not a callable function" => Fault::NotCallable("function"),
        "TypeError: not a constructor" => Fault::NotCallable("constructor"),
        "TypeError: cannot convert 'null' or 'undefined' to object" => Fault::Missing,
        "ReferenceError: access of uninitialized binding" => Fault::Early,
        _ => return,
    };
    let Some(offset) = place.and_then(|place| offset(code, place)) else { return };

    let allocator = Allocator::default();
    let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, code, SourceType::mjs()).with_options(options).parse();
    let mut search = Search { fault, offset, message: None, kept: FxHashMap::default() };
    search.visit_program(&parsed.program);
    if let Some(message) = search.message {
        let class = if matches!(fault, Fault::Early) { "ReferenceError" } else { "TypeError" };
        failure.message = format!("{class}: {message}");
    }
}

fn hint_for_global(name: &str) -> Option<String> {
    let hint = match name {
        _ if EXPORTS.contains(&name) => {
            return Some(format!("Add `import {{ {name} }} from \"clearings\"`."));
        }
        "require" | "module" | "exports" => {
            "Routines do not run on Node. Write `import { file } from \"clearings\"` and `export default`."
        }
        "fs" | "path" | "Bun" | "Deno" | "__dirname" | "__filename" => {
            "Read files with `file(path)` and `glob(pattern)` from \"clearings\". Paths are relative to the project."
        }
        "process" => {
            "Take settings as the routine's input, and standard input with `piped()` from \"clearings\"."
        }
        "fetch" | "XMLHttpRequest" => {
            "Use `http.get(name)` from \"clearings\", with a granted endpoint."
        }
        "Buffer" => {
            "Use `TextEncoder`, `TextDecoder`, `atob` and `btoa`, or `file(path)` from \"clearings\"."
        }
        "Temporal" => "Use `Date`, with `Intl.DateTimeFormat` for time zones.",
        "crypto" => "Hash with `source(text).sha256()` from \"clearings\".",
        "setTimeout" | "setInterval" | "setImmediate" | "performance" => {
            "The clock stands still during a run, and the functions of \"clearings\" need no waiting."
        }
        "global" | "window" | "self" => "Use `globalThis`.",
        _ => return None,
    };
    Some(hint.to_owned())
}

/// The byte at a place, whose column Boa counts in characters.
fn offset(code: &str, (line, column): Place) -> Option<u32> {
    let start: usize = code.split_inclusive('\n').take(line as usize - 1).map(str::len).sum();
    let (within, _) = code[start..].char_indices().nth(column as usize - 1)?;
    u32::try_from(start + within).ok()
}

#[derive(Clone, Copy)]
enum Fault {
    NotCallable(&'static str),
    /// A property of `undefined` or `null` was used.
    Missing,
    /// A variable was read before its declaration ran.
    Early,
}

/// Looks for the node to which Boa gives a certain place.
struct Search {
    fault: Fault,
    offset: u32,
    message: Option<String>,
    /// What each of the rewrites' temporaries was last given.
    kept: FxHashMap<String, String>,
}

impl Search {
    fn call(&mut self, callee: &Expression<'_>) {
        match (self.fault, callee.as_member_expression()) {
            (Fault::NotCallable(kind), _) => {
                self.message = Some(format!("{} is not a {kind}", self.describe(callee)));
            }
            (Fault::Missing, Some(member)) => self.access(member.object(), &self.describe(callee)),
            (Fault::Missing, None) | (Fault::Early, _) => {}
        }
    }

    fn access(&mut self, object: &Expression<'_>, whole: &str) {
        if matches!(self.fault, Fault::Missing) {
            self.message =
                Some(format!("{} is undefined or null in {whole}", self.describe(object)));
        }
    }
}

impl<'a> Visit<'a> for Search {
    fn enter_node(&mut self, node: AstKind<'a>) {
        if let AstKind::AssignmentExpression(it) = node
            && let AssignmentTarget::AssignmentTargetIdentifier(name) = &it.left
            && name.name.strip_prefix(HELPERS).is_some_and(|stem| stem.starts_with('t'))
        {
            self.kept.insert(name.name.to_string(), self.describe(&it.right));
        }
        let offset = self.offset;
        match node {
            AstKind::AssignmentExpression(it) if matches!(self.fault, Fault::Early) => {
                if let (true, Expression::Identifier(name)) = (it.span.start == offset, &it.right) {
                    self.message = Some(format!("{} is used before its declaration", name.name));
                }
            }
            AstKind::CallExpression(call) => {
                let arguments = call.arguments.first().map_or(call.span.end, |it| it.span().start);
                if (call.callee.span().end..arguments).contains(&offset) {
                    match self.fault {
                        Fault::NotCallable(_) => self.call(&call.callee),
                        Fault::Missing => {
                            self.message = Some(format!(
                                "{} was given undefined or null",
                                self.describe(&call.callee)
                            ));
                        }
                        Fault::Early => {}
                    }
                }
            }
            AstKind::NewExpression(new) if new.span.start == offset => self.call(&new.callee),
            AstKind::StaticMemberExpression(it) if it.property.span.start == offset => {
                self.access(
                    &it.object,
                    &format!("{}.{}", self.describe(&it.object), it.property.name),
                );
            }
            AstKind::ComputedMemberExpression(it) if it.expression.span().start == offset => {
                self.access(&it.object, &self.describe_element(it));
            }
            AstKind::AssignmentExpression(it) if it.span.start == offset => {
                match (it.left.as_member_expression(), &it.right) {
                    (Some(member), _) => {
                        self.access(member.object(), &self.describe_member(member))
                    }
                    (None, Expression::CallExpression(call)) => self.call(&call.callee),
                    (None, Expression::ChainExpression(_)) => {
                        let fault = match self.fault {
                            Fault::NotCallable(_) => "a call of what is not a function",
                            _ => "a property of undefined or null",
                        };
                        self.message = Some(format!("{fault} in {}", self.describe(&it.right)));
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}

impl Search {
    /// An expression in short, as its author wrote it before the rewrites.
    fn describe(&self, expression: &Expression<'_>) -> String {
        match expression {
            Expression::Identifier(name) => match self.kept.get(name.name.as_str()) {
                Some(value) => value.clone(),
                None => name.name.trim_prefix(HELPERS).to_owned(),
            },
            Expression::ThisExpression(_) => "this".to_owned(),
            Expression::NumericLiteral(number) => number.value.to_string(),
            Expression::CallExpression(call) => match call.callee.as_member_expression() {
                Some(member) if member.object().is_specific_id(HELPERS) => "(...)".to_owned(),
                _ => format!("{}(...)", self.describe(&call.callee)),
            },
            Expression::AssignmentExpression(assignment) => self.describe(&assignment.right),
            Expression::ConditionalExpression(it) if it.alternate.is_identifier_reference() => {
                self.describe(&it.alternate)
            }
            Expression::ChainExpression(chain) => match &chain.expression {
                ChainElement::CallExpression(call) => {
                    format!("{}(...)", self.describe(&call.callee))
                }
                element => element
                    .as_member_expression()
                    .map(|it| self.describe_member(it))
                    .unwrap_or_default(),
            },
            _ => expression
                .as_member_expression()
                .map_or_else(|| "(...)".to_owned(), |it| self.describe_member(it)),
        }
    }

    fn describe_member(&self, member: &MemberExpression<'_>) -> String {
        let object = member.object();
        match member {
            MemberExpression::StaticMemberExpression(it) => {
                format!("{}.{}", self.describe(object), it.property.name)
            }
            MemberExpression::PrivateFieldExpression(it) => {
                format!("{}.#{}", self.describe(object), it.field.name)
            }
            MemberExpression::ComputedMemberExpression(it) => self.describe_element(it),
        }
    }

    fn describe_element(&self, member: &ComputedMemberExpression<'_>) -> String {
        match &member.expression {
            Expression::StringLiteral(key) => {
                format!("{}.{}", self.describe(&member.object), key.value.display())
            }
            key => format!("{}[{}]", self.describe(&member.object), self.describe(key)),
        }
    }
}
