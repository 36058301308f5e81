//! Lessens the cost of deleting many keys from one object, and warns of what remains.
//!
//! At each `delete` Boa builds an object's shared shape anew from that key on. An object with a
//! shape of its own only renumbers the later keys, which is far cheaper, though still linear.

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue};
use oxc::ast::ast::*;
use oxc::ast_visit::{VisitMut, walk_mut};

use super::Warning;
use super::template::Templates;

const ADVICE: &str = "`delete` takes time in proportion to the object's keys, so deleting many from \
    an object with thousands is slow. Use a `Map` and its `delete`, or build a new object with \
    `Object.fromEntries(Object.entries(object).filter(..))`.";

pub(super) fn rewrite<'a>(program: &mut Program<'a>, js: &Templates<'a>) -> Vec<Warning> {
    let mut pass = Deletes { js, repeats: false, warnings: Vec::new() };
    pass.visit_program(program);
    pass.warnings
}

struct Deletes<'a, 't> {
    js: &'t Templates<'a>,
    /// Whether this point is in a loop or a callback.
    repeats: bool,
    warnings: Vec<Warning>,
}

impl<'a> VisitMut<'a> for Deletes<'a, '_> {
    fn visit_statement(&mut self, statement: &mut Statement<'a>) {
        let outer = self.repeats;
        self.repeats |= statement.is_iteration_statement();
        walk_mut::walk_statement(self, statement);
        self.repeats = outer;
    }

    fn visit_argument(&mut self, argument: &mut Argument<'a>) {
        let outer = self.repeats;
        self.repeats |= argument.as_expression().is_some_and(Expression::is_function);
        walk_mut::walk_argument(self, argument);
        self.repeats = outer;
    }

    fn visit_unary_expression(&mut self, unary: &mut UnaryExpression<'a>) {
        walk_mut::walk_unary_expression(self, unary);
        if let (true, Expression::ComputedMemberExpression(member)) =
            (unary.operator.is_delete(), &mut unary.argument)
            && !member.expression.is_literal()
            && !member.object.is_super()
        {
            self.js.wrap(&mut member.object, "$$_.dictionary(_0)");
            if self.repeats {
                self.warnings.push(Warning { span: unary.span, advice: ADVICE });
            }
        }
    }
}

/// The object of the latest deletes, and how many of them there were in a row.
struct Streak(JsObject, u32);

/// Returns its argument, which gets a shape of its own once it is plainly used as a dictionary.
pub(super) fn dictionary(
    _: &JsValue,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsValue> {
    let value = args.get_or_undefined(0);
    let Some(object) =
        value.as_object().filter(|it| it.is_ordinary() && it.borrow().shape().is_shared())
    else {
        return Ok(value.clone());
    };
    let before = context.remove_data::<Streak>().filter(|it| JsObject::equals(&it.0, &object));
    let count = before.map_or(1, |streak| streak.1 + 1);
    if count.is_multiple_of(8) && object.borrow().shape().keys().len() > 24 {
        // Boa stops sharing a shape after 1,024 changes, and offers no other way to ask for that.
        let prototype = object.prototype();
        while object.borrow().shape().is_shared() && object.set_prototype(prototype.clone()) {}
    }
    context.insert_data(Streak(object, count));
    Ok(value.clone())
}

#[cfg(test)]
mod tests {
    use crate::engine::compile;
    use crate::engine::testing::value;

    #[test]
    fn dictionary_keeps_its_keys_in_order() {
        let source = "(() => {
            const o = {};
            for (let i = 0; i < 100; i++) o['k' + i] = i;
            for (let i = 1; i < 99; i++) delete o['k' + i];
            o.k1 = o.toString();
            return o;
        })()";
        assert_eq!(value(source), r#"{"k0":0,"k99":99,"k1":"[object Object]"}"#);
    }

    #[test]
    fn only_repeated_deletes_are_warned_of() {
        let source = "export default (o, k) => {\n delete o[k];\n for (k in o) delete o[k];\n}";
        let [warning] = &compile(source).unwrap().warnings[..] else { panic!("one warning") };
        assert!(warning.starts_with("line 3: ") && warning.contains("`Map`"), "{warning}");
    }
}
