//! What can be told about a program without running it, so that the passes leave alone the code
//! that cannot meet a fault.

use oxc::ast::StaticPropertyName;
use oxc::ast::ast::*;
use oxc::ast_visit::{Visit, walk};
use oxc::semantic::{Scoping, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::HELPERS;

/// How many rounds the kinds of variables get to settle.
const ROUNDS: usize = 10;

/// Methods that give a number, whatever they are called on.
const NUMBER_METHODS: &str =
    "charCodeAt codePointAt findIndex getTime indexOf lastIndexOf localeCompare search";
/// Methods that give a string.
const STRING_METHODS: &str = "charAt join padEnd padStart repeat replace replaceAll stringify \
    substring toFixed toISOString toLowerCase toString toUpperCase trim trimEnd trimStart";

/// The type of a value, as far as it is certain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A number or a BigInt.
    Number,
    String,
    Unknown,
}

impl Kind {
    fn or(self, other: Self) -> Self {
        if self == other { self } else { Self::Unknown }
    }

    fn plus(self, other: Self) -> Self {
        if self == Self::String || other == Self::String { Self::String } else { self.or(other) }
    }
}

/// Whether a list of names, parted by spaces, has `name`.
pub(super) fn listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

/// The `b` of `a.b` or `a["b"]`. No name that a pass looks for holds a lone surrogate.
pub(super) fn member_name<'a>(member: &MemberExpression<'a>) -> Option<&'a str> {
    member.static_property_name()?.as_str()
}

/// The name of a key that is an identifier or a string.
pub(super) fn key_name<'a>(key: &PropertyKey<'a>) -> Option<&'a str> {
    let StaticPropertyName::Borrowed(name) = key.name()? else { return None };
    name.as_str()
}

pub(super) struct Facts<'a, 's> {
    pub(super) scoping: &'s Scoping,
    kinds: FxHashMap<SymbolId, Kind>,
    /// Constants whose value is a positive number.
    positive: FxHashSet<SymbolId>,
    /// The property names and globals that the program spells out, and `delete` and `extends`.
    words: FxHashSet<&'a str>,
    /// The names of the properties and methods that the program defines or assigns.
    keys: FxHashSet<&'a str>,
}

impl<'a, 's> Facts<'a, 's> {
    /// Takes each variable to keep the kind that it starts with, until an assignment shows otherwise.
    pub(super) fn gather(program: &Program<'a>, scoping: &'s Scoping) -> Self {
        let (kinds, positive, words, keys) = Default::default();
        let mut survey =
            Survey { facts: Self { scoping, kinds, positive, words, keys }, changed: true };
        for _ in 0..ROUNDS {
            survey.changed = false;
            survey.visit_program(program);
            if !survey.changed {
                return survey.facts;
            }
        }
        survey.facts.kinds.clear();
        survey.facts
    }

    /// Whether the program spells out any of these names.
    pub(super) fn mentions(&self, names: &str) -> bool {
        names.split(' ').any(|name| self.words.contains(name))
    }

    /// Whether a method of this name may be the program's own, and not the built-in one.
    pub(super) fn defines(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    /// The variable that a name refers to, unless it is a global or an added one.
    pub(super) fn symbol(&self, name: &IdentifierReference<'_>) -> Option<SymbolId> {
        self.scoping.get_reference(name.reference_id.get()?).symbol_id()
    }

    /// The name of the global that an expression is.
    pub(super) fn global<'e>(&self, expression: &Expression<'e>) -> Option<&'e str> {
        let Expression::Identifier(name) = expression else { return None };
        let is_global = self.symbol(name).is_none() && !name.name.starts_with(HELPERS);
        is_global.then(|| name.name.as_str())
    }

    pub(super) fn is_positive(&self, expression: &Expression<'_>) -> bool {
        match expression {
            Expression::NumericLiteral(literal) => literal.value > 0.0,
            Expression::BigIntLiteral(_) => true,
            Expression::Identifier(name) => {
                self.symbol(name).is_some_and(|symbol| self.positive.contains(&symbol))
            }
            Expression::BinaryExpression(it) => {
                matches!(it.operator.as_str(), "+" | "*" | "**")
                    && self.is_positive(&it.right)
                    && self.is_positive(&it.left)
            }
            _ => false,
        }
    }

    pub(super) fn kind_of_name(&self, name: &IdentifierReference<'_>) -> Kind {
        match self.symbol(name) {
            Some(symbol) => self.kinds.get(&symbol).copied().unwrap_or(Kind::Unknown),
            None if listed("NaN Infinity", &name.name) => Kind::Number,
            None => Kind::Unknown,
        }
    }

    pub(super) fn kind(&self, expression: &Expression<'_>) -> Kind {
        match expression {
            Expression::NumericLiteral(_)
            | Expression::BigIntLiteral(_)
            | Expression::UpdateExpression(_) => Kind::Number,
            Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => Kind::String,
            Expression::Identifier(name) => self.kind_of_name(name),
            Expression::StaticMemberExpression(it) if it.property.name == "length" => Kind::Number,
            Expression::UnaryExpression(it) => match it.operator.as_str() {
                "+" | "-" | "~" => Kind::Number,
                "typeof" => Kind::String,
                _ => Kind::Unknown,
            },
            Expression::BinaryExpression(it) => match it.operator {
                BinaryOperator::Addition => match self.kind(&it.right) {
                    Kind::String => Kind::String,
                    right => self.kind(&it.left).plus(right),
                },
                operator if operator.is_arithmetic() || operator.is_bitwise() => Kind::Number,
                _ => Kind::Unknown,
            },
            Expression::LogicalExpression(it) => self.kind(&it.left).or(self.kind(&it.right)),
            Expression::ConditionalExpression(it) => {
                self.kind(&it.consequent).or(self.kind(&it.alternate))
            }
            Expression::SequenceExpression(it) => {
                it.expressions.last().map_or(Kind::Unknown, |last| self.kind(last))
            }
            Expression::AssignmentExpression(it) => self.kind_assigned(it),
            Expression::CallExpression(it) => self.kind_returned(&it.callee),
            _ => Kind::Unknown,
        }
    }

    fn kind_assigned(&self, assignment: &AssignmentExpression<'_>) -> Kind {
        let old = match &assignment.left {
            AssignmentTarget::AssignmentTargetIdentifier(name) => self.kind_of_name(name),
            _ => Kind::Unknown,
        };
        match assignment.operator {
            AssignmentOperator::Assign => self.kind(&assignment.right),
            AssignmentOperator::Addition => old.plus(self.kind(&assignment.right)),
            operator if operator.is_logical() => old.or(self.kind(&assignment.right)),
            _ => Kind::Number,
        }
    }

    fn kind_returned(&self, callee: &Expression<'_>) -> Kind {
        if let Expression::StaticMemberExpression(member) = callee {
            let name = member.property.name.as_str();
            let is_ours = member.object.is_specific_id(HELPERS) && listed("plus power", name);
            if !is_ours && self.defines(name) {
                return Kind::Unknown;
            }
            if is_ours
                || self.global(&member.object) == Some("Math")
                || listed(NUMBER_METHODS, name)
            {
                return Kind::Number;
            }
            let keeps_kind =
                listed("concat slice", name) && self.kind(&member.object) == Kind::String;
            return if keeps_kind || listed(STRING_METHODS, name) {
                Kind::String
            } else {
                Kind::Unknown
            };
        }
        match self.global(callee) {
            Some("Number" | "BigInt" | "parseInt" | "parseFloat") => Kind::Number,
            Some("String") => Kind::String,
            _ => Kind::Unknown,
        }
    }
}

struct Survey<'a, 's> {
    facts: Facts<'a, 's>,
    changed: bool,
}

impl Survey<'_, '_> {
    fn note(&mut self, symbol: Option<SymbolId>, kind: Kind) {
        let Some(symbol) = symbol else { return };
        let known = self.facts.kinds.get(&symbol).copied();
        let merged = known.map_or(kind, |known| known.or(kind));
        self.changed |= known != Some(merged);
        self.facts.kinds.insert(symbol, merged);
    }
}

impl<'a> Visit<'a> for Survey<'a, '_> {
    fn visit_variable_declarator(&mut self, declarator: &VariableDeclarator<'a>) {
        let (BindingPattern::BindingIdentifier(name), Some(value)) =
            (&declarator.id, &declarator.init)
        else {
            return walk::walk_variable_declarator(self, declarator);
        };
        let symbol = name.symbol_id();
        if self.facts.scoping.symbol_flags(symbol).is_const_variable()
            && self.facts.is_positive(value)
        {
            self.facts.positive.insert(symbol);
        }
        self.note(Some(symbol), self.facts.kind(value));
        self.visit_expression(value);
    }

    fn visit_assignment_expression(&mut self, assignment: &AssignmentExpression<'a>) {
        let AssignmentTarget::AssignmentTargetIdentifier(name) = &assignment.left else {
            let member = assignment.left.as_member_expression();
            self.facts.keys.extend(member.and_then(member_name));
            return walk::walk_assignment_expression(self, assignment);
        };
        self.note(self.facts.symbol(name), self.facts.kind_assigned(assignment));
        self.visit_expression(&assignment.right);
    }

    fn visit_update_expression(&mut self, update: &UpdateExpression<'a>) {
        match &update.argument {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => {
                self.note(self.facts.symbol(name), Kind::Number);
            }
            _ => walk::walk_update_expression(self, update),
        }
    }

    // Any other way to bind or to write a variable may give it any value.
    fn visit_binding_identifier(&mut self, name: &BindingIdentifier<'a>) {
        self.note(name.symbol_id.get(), Kind::Unknown);
    }

    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        let reference = self.facts.scoping.get_reference(name.reference_id());
        if reference.symbol_id().is_none() {
            self.facts.words.insert(name.name.as_str());
        } else if reference.is_write() {
            self.note(reference.symbol_id(), Kind::Unknown);
        }
    }

    fn visit_property_key(&mut self, key: &PropertyKey<'a>) {
        self.facts.keys.extend(key_name(key).filter(|_| !key.is_private_identifier()));
        walk::walk_property_key(self, key);
    }

    fn visit_identifier_name(&mut self, name: &IdentifierName<'a>) {
        self.facts.words.insert(name.name.as_str());
    }

    fn visit_string_literal(&mut self, literal: &StringLiteral<'a>) {
        self.facts.words.extend(literal.value.as_str());
    }

    fn visit_big_int_literal(&mut self, _: &BigIntLiteral<'a>) {
        self.facts.words.insert("BigInt");
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        // `Object.create(null)` makes a plain dictionary, and does not count as `create`.
        if !(call.callee.is_specific_member_access("Object", "create")
            && matches!(call.arguments.as_slice(), [Argument::NullLiteral(_)]))
        {
            walk::walk_call_expression(self, call);
        }
    }

    fn visit_unary_expression(&mut self, unary: &UnaryExpression<'a>) {
        self.facts.words.insert(unary.operator.as_str());
        walk::walk_unary_expression(self, unary);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        if class.heritage.is_some() {
            self.facts.words.insert("extends");
        }
        walk::walk_class(self, class);
    }
}
