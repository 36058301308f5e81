//! Lets a field's initialiser change its class, as in `id = Item.count++`.
//!
//! Boa keeps a class borrowed while it sets up an instance's fields, and panics at a write to it.
//! In a class that may be written to, the fields start empty and the constructor fills them.

use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, VisitMut, walk, walk_mut};
use oxc::span::{GetSpan, SPAN};
use rustc_hash::FxHashSet;

use super::growth::property_name;
use super::kinds::key_name;
use super::template::Templates;

const FILL: &str = "#$$_fill";

pub(super) fn rewrite<'a>(program: &mut Program<'a>, js: &Templates<'a>) {
    let mut written = Written::default();
    written.visit_program(program);
    Fields { js, written, source: program.source_text }.visit_program(program);
}

/// The names on either side of the dot in the program's writes.
#[derive(Default)]
struct Written<'a> {
    objects: FxHashSet<&'a str>,
    properties: FxHashSet<&'a str>,
}

impl<'a> Visit<'a> for Written<'a> {
    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        if let Some(member) = target.as_member_expression() {
            self.properties.insert(property_name(member));
            if let Expression::Identifier(object) = member.object() {
                self.objects.insert(object.name.as_str());
            }
        }
        walk::walk_simple_assignment_target(self, target);
    }
}

/// Whether a field runs code for each instance. A function stays where it gets its name.
fn must_move(field: &PropertyDefinition<'_>) -> bool {
    !field.r#static && field.value.as_ref().is_some_and(|it| !it.is_literal() && !it.is_function())
}

struct Fields<'a, 't> {
    js: &'t Templates<'a>,
    written: Written<'a>,
    source: &'a str,
}

impl<'a> Fields<'a, '_> {
    fn may_be_written(&self, class: &Class<'a>) -> bool {
        let is_written = |field: &PropertyDefinition<'a>| {
            field.key.name().is_some_and(|name| {
                name.as_str().is_some_and(|name| self.written.properties.contains(name))
            })
        };
        class.id.as_ref().is_some_and(|id| self.written.objects.contains(id.name.as_str()))
            || class.body.body.iter().any(|element| {
                matches!(element, ClassElement::PropertyDefinition(it) if it.r#static && is_written(it))
            })
    }

    /// Whether nothing needs the fields before the constructor's body, and each has a plain name.
    fn can_wait(&self, class: &Class<'a>) -> bool {
        class.body.body.iter().all(|element| match element {
            ClassElement::PropertyDefinition(it) => it.key.is_identifier() || !must_move(it),
            ClassElement::MethodDefinition(it) if it.kind.is_constructor() => {
                !it.value.params.span.source_text(self.source).contains("this")
            }
            _ => true,
        })
    }

    /// Takes the initialiser out of a field, as an assignment.
    fn assignment(&self, element: &mut ClassElement<'a>) -> Option<Statement<'a>> {
        let ClassElement::PropertyDefinition(field) = element else { return None };
        let value = must_move(field).then(|| field.value.take())??;
        let mark = if field.key.is_private_identifier() { "#" } else { "" };
        let snippet = format!("this.{mark}{} = _0", key_name(&field.key).unwrap_or_default());
        let assignment = self.js.expression(value.span(), &snippet, [value]);
        Some(Statement::new_expression_statement(SPAN, assignment, self.js))
    }

    /// Adds `members` to a class. In them, `_0;` stands for `part`.
    fn add(&self, class: &mut Class<'a>, members: &str, part: Statement<'a>) {
        let snippet = format!("class _ extends _ {{ {members} }}");
        if let Statement::ClassDeclaration(mut donor) = self.js.statement(&snippet, [part]) {
            class.body.body.append(&mut donor.body.body);
        }
    }

    fn fill_from_constructor(&self, class: &mut Class<'a>) {
        let js = self.js;
        let fill = js.statement(&format!("this.{FILL}();"), []);
        let body = class.body.body.iter_mut().find_map(|element| match element {
            ClassElement::MethodDefinition(it) if it.kind.is_constructor() => {
                it.value.body.as_mut()
            }
            _ => None,
        });
        match (body, class.heritage.is_some()) {
            (Some(body), true) => AfterSuper(js).visit_function_body(body),
            (Some(body), false) => body.statements.insert(0, fill),
            (None, true) => self.add(class, "constructor(...all) { super(...all); _0; }", fill),
            (None, false) => self.add(class, "constructor() { _0; }", fill),
        }
    }
}

impl<'a> VisitMut<'a> for Fields<'a, '_> {
    fn visit_class(&mut self, class: &mut Class<'a>) {
        walk_mut::walk_class(self, class);
        if !(self.may_be_written(class) && self.can_wait(class)) {
            return;
        }
        let assignments = class.body.body.iter_mut().filter_map(|it| self.assignment(it));
        let join = |first, second| self.js.statement("{ _0; _1; }", [first, second]);
        if let Some(assignments) = assignments.reduce(join) {
            self.add(class, &format!("{FILL}() {{ _0; }}"), assignments);
            self.fill_from_constructor(class);
        }
    }
}

/// Fills the fields after each `super(..)` of one constructor.
struct AfterSuper<'a, 't>(&'t Templates<'a>);

impl<'a> VisitMut<'a> for AfterSuper<'a, '_> {
    fn visit_class_body(&mut self, _: &mut ClassBody<'a>) {}

    fn visit_expression(&mut self, expression: &mut Expression<'a>) {
        walk_mut::walk_expression(self, expression);
        if expression.is_super_call_expression() {
            self.0.wrap(expression, &format!("(_0, this.{FILL}(), this)"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::mended;

    #[test]
    fn field_can_count_the_instances() {
        for class in [
            "class A { static n = 0; id = ++A.n; next = this.id + 1 }",
            "class A { static #n = 0; static take() { return ++this.#n } id = A.take(); constructor() { this.next = this.id + 1 } }",
            "class A extends Object { static n = 0; #id = ++A.n; id = this.#id; next = this.id + 1 }",
            "class A extends Object { static n = 0; id = ++A.n; constructor() { super(); this.next = this.id + 1 } }",
        ] {
            mended(
                &format!("{class} return [new A(), new A()].map(it => ({{ ...it }}))"),
                r#"[{"id":1,"next":2},{"id":2,"next":3}]"#,
            );
        }
    }
}
