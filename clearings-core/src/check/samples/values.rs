//! Proposes a value for one place in a schema.

use fastrand::Rng;
use serde_json::{Map, Value};

use super::text;
use crate::schema::Node;

/// Below this depth nothing optional is added, so that a recursive schema ends.
const OPTIONAL_DEPTH: usize = 4;
const MAX_DEPTH: usize = 24;
/// The most values and characters in one proposal.
const BUDGET: usize = 2 * text::MAX_LENGTH;

/// How much of what is optional a value has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fill {
    Least,
    Most,
    Random,
}

/// A seeded source of proposals.
pub(crate) struct Maker {
    rng: Rng,
    budget: usize,
}

/// Schemas that all apply to one value: a node, and the branches chosen for it.
struct Shape<'a>(Vec<Node<'a>>);

impl<'a> Shape<'a> {
    fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.0.iter().rev().find_map(|node| node.get(keyword))
    }

    fn node(&self, keyword: &str) -> Option<Node<'a>> {
        self.get(keyword).map(|schema| self.0[0].at(schema))
    }

    fn list(&self, keyword: &str) -> &'a [Value] {
        self.get(keyword).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    fn number(&self, keyword: &str) -> Option<f64> {
        self.get(keyword)?.as_f64()
    }

    fn count(&self, keyword: &str) -> Option<usize> {
        self.get(keyword)?.as_u64()?.try_into().ok()
    }

    fn types(&self) -> Vec<&'a str> {
        let stated = self.0.iter().rev().map(|node| node.types()).find(|it| !it.is_empty());
        let has = |keywords: &[&str]| keywords.iter().any(|it| self.get(it).is_some());
        stated.unwrap_or_else(|| match () {
            () if has(&["properties", "required"]) => vec!["object"],
            () if has(&["items", "prefixItems"]) => vec!["array"],
            () if has(&["minimum", "maximum"]) => vec!["number"],
            () if has(&["pattern", "format", "minLength"]) => vec!["string"],
            () => vec!["string", "integer", "boolean"],
        })
    }
}

impl Maker {
    pub(crate) fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), budget: 0 }
    }

    /// A value that is likely to satisfy `node`.
    pub(crate) fn make(&mut self, node: Node<'_>, fill: Fill) -> Option<Value> {
        self.budget = BUDGET;
        self.value(node, fill, 0)
    }

    /// A string or an array for `node`, of this length whatever its bounds say.
    pub(super) fn sized(&mut self, node: Node<'_>, kind: &str, length: usize) -> Option<Value> {
        self.budget = BUDGET;
        let shape = Shape(vec![node]);
        match kind {
            "string" => {
                let text = self.string(&shape, length)?;
                let padded = text.chars().chain(std::iter::repeat('a'));
                Some(padded.take(length).collect::<String>().into())
            }
            _ => self.array(&shape, length, Fill::Least, 0),
        }
    }

    fn spend(&mut self, amount: usize) -> Option<()> {
        self.budget = self.budget.checked_sub(amount)?;
        Some(())
    }

    fn value(&mut self, node: Node<'_>, fill: Fill, depth: usize) -> Option<Value> {
        self.spend(1).filter(|()| depth <= MAX_DEPTH && node.schema != &Value::Bool(false))?;
        let fill = if depth >= OPTIONAL_DEPTH { Fill::Least } else { fill };
        let mut shape = Shape(vec![node]);
        while let Some(branch) = self.rng.choice(shape.0[shape.0.len() - 1].branches()) {
            self.spend(BUDGET / 1000)?;
            shape.0.push(branch);
        }
        if let Some(value) = shape.get("const").or_else(|| self.rng.choice(shape.list("enum"))) {
            return Some(value.clone());
        }
        let suggested = shape.get("default").or(shape.list("examples").first());
        if let Some(value) = suggested.filter(|_| fill != Fill::Random) {
            return Some(value.clone());
        }
        match self.rng.choice(shape.types())? {
            "null" => Some(Value::Null),
            "boolean" => Some(self.rng.bool().into()),
            "integer" => Some(self.number(&shape, true)),
            "number" => Some(self.number(&shape, false)),
            "string" => {
                let length = self.length(&shape, ["minLength", "maxLength"], 1..=8);
                self.string(&shape, length).map(Value::from)
            }
            "array" => {
                let usual = match fill {
                    Fill::Least => 0..=0,
                    Fill::Most => 2..=2,
                    Fill::Random => 0..=3,
                };
                let length = self.length(&shape, ["minItems", "maxItems"], usual);
                self.array(&shape, length, fill, depth)
            }
            _ => self.object(&shape, fill, depth),
        }
    }

    fn length(
        &mut self,
        shape: &Shape<'_>,
        [min, max]: [&str; 2],
        usual: std::ops::RangeInclusive<usize>,
    ) -> usize {
        let length = self.rng.usize(usual).max(shape.count(min).unwrap_or(0));
        length.min(shape.count(max).unwrap_or(usize::MAX))
    }

    fn number(&mut self, shape: &Shape<'_>, whole: bool) -> Value {
        let low = shape.number("minimum").or(shape.number("exclusiveMinimum"));
        let high = shape.number("maximum").or(shape.number("exclusiveMaximum"));
        let step = shape.number("multipleOf").or(whole.then_some(1.0));
        let reach = 9.0 * step.unwrap_or(1.0);
        let low = low.unwrap_or(high.map_or(1.0, |high| (high - reach).min(1.0)));
        let high = high.unwrap_or(f64::INFINITY).min(low + reach);
        let fraction = f64::from(self.rng.u8(1..8)) / 8.0;
        let within = low + (high - low) * fraction;
        let Some(step) = step else { return number(within) };
        let (first, last) = ((low / step).ceil(), (high / step).floor());
        let count = (within / step).round().max(first).min(last);
        // Rounding takes the binary error out of a product such as 3 * 0.1.
        number(format!("{:.12}", count * step).parse().unwrap_or(within))
    }

    fn string(&mut self, shape: &Shape<'_>, length: usize) -> Option<String> {
        self.spend(length).filter(|()| length <= text::MAX_LENGTH)?;
        let word = |keyword| shape.get(keyword).and_then(Value::as_str);
        let rng = &mut self.rng;
        let formatted = word("format").and_then(|format| text::formatted(format, rng));
        let matching = word("pattern").and_then(|pattern| text::matching(pattern, length, rng));
        let either = rng.choice(formatted.into_iter().chain(matching).collect::<Vec<_>>());
        Some(either.unwrap_or_else(|| text::letters(length, rng)))
    }

    fn array(
        &mut self,
        shape: &Shape<'_>,
        length: usize,
        fill: Fill,
        depth: usize,
    ) -> Option<Value> {
        let root = shape.0[0];
        self.spend(length)?;
        let prefix = [shape.list("prefixItems"), shape.list("items")].concat();
        let rest = shape.node("items").filter(|it| !it.schema.is_array());
        let contained =
            shape.get("contains").map_or(0, |_| shape.count("minContains").unwrap_or(1));
        let unique = shape.get("uniqueItems") == Some(&Value::Bool(true));
        let mut items = Vec::new();
        for index in 0..length.max(contained) {
            let node = (prefix.get(index).map(|schema| root.at(schema)))
                .or(shape.node("contains").filter(|_| index < prefix.len() + contained))
                .or(rest)
                .unwrap_or(root.at(&Value::Null));
            let mut item = self.value(node, fill, depth + 1)?;
            for _ in 0..if unique { 20 } else { 0 } {
                self.spend(items.len() / 16)?;
                if !items.contains(&item) {
                    break;
                }
                item = self.value(node, Fill::Random, depth + 1)?;
            }
            items.push(item);
        }
        Some(items.into())
    }

    fn object(&mut self, shape: &Shape<'_>, fill: Fill, depth: usize) -> Option<Value> {
        let root = shape.0[0];
        let declared = shape.0.iter().flat_map(|node| node.properties()).map(|(name, _)| name);
        let listed = shape.0.iter().filter_map(|node| node.get("required")?.as_array());
        let least = shape.count("minProperties").unwrap_or(0);
        let mut fields = Map::new();
        for name in declared.chain(listed.flatten().filter_map(Value::as_str)) {
            let required = shape.0.iter().any(|node| node.requires(name));
            let wanted = fill == Fill::Most || (fill == Fill::Random && self.rng.bool());
            if fields.contains_key(name) || !(required || wanted || fields.len() < least) {
                continue;
            }
            let node = shape.0.iter().rev().find_map(|node| node.property(name));
            match self.value(node.unwrap_or(root.at(&Value::Null)), fill, depth + 1) {
                Some(value) => drop(fields.insert(name.to_owned(), value)),
                None if required => return None,
                None => {}
            }
        }
        let open = shape.node("additionalProperties").filter(|it| it.schema.is_object());
        let wanted = least.max(usize::from(open.is_some() && fill == Fill::Most));
        while fields.len() < wanted {
            let patterns = shape.get("patternProperties").and_then(Value::as_object);
            let (name, node) = match patterns.and_then(|it| self.rng.choice(it)) {
                Some((pattern, schema)) => {
                    (text::matching(pattern, 6, &mut self.rng)?, root.at(schema))
                }
                None => {
                    let names = shape.node("propertyNames").unwrap_or(root.at(&Value::Null));
                    (self.string(&Shape(vec![names]), 6)?, open.unwrap_or(root.at(&Value::Null)))
                }
            };
            fields.insert(name, self.value(node, fill, depth + 1)?);
        }
        Some(fields.into())
    }
}

/// A JSON number, written without a fraction where it has none.
pub(super) fn number(value: f64) -> Value {
    serde_json::from_str(&value.to_string()).unwrap_or_default()
}
