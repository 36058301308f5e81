//! Reads a schema's structure, seeing through local `$ref`s and `allOf`.

use serde_json::Value;

/// One place in a schema document.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'a> {
    root: &'a Value,
    pub(crate) schema: &'a Value,
}

impl<'a> Node<'a> {
    pub(crate) fn root(root: &'a Value) -> Self {
        Self { root, schema: root }
    }

    pub(crate) fn at(self, schema: &'a Value) -> Self {
        Self { schema, ..self }
    }

    /// This schema and all that apply along with it, each once.
    fn parts(self) -> Vec<&'a Value> {
        let mut parts = vec![self.schema];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            let pointer = part["$ref"].as_str().and_then(|target| target.strip_prefix('#'));
            let target = pointer.and_then(|pointer| self.root.pointer(pointer));
            for more in target.into_iter().chain(part["allOf"].as_array().into_iter().flatten()) {
                if !parts.iter().any(|seen| std::ptr::eq(*seen, more)) {
                    parts.push(more);
                }
            }
            next += 1;
        }
        parts
    }

    /// A keyword's value.
    pub(crate) fn get(self, keyword: &str) -> Option<&'a Value> {
        self.parts().into_iter().find_map(|part| part.get(keyword))
    }

    pub(crate) fn properties(self) -> Vec<(&'a str, Self)> {
        let maps = self.parts().into_iter().filter_map(|part| part["properties"].as_object());
        maps.flatten().map(|(name, schema)| (name.as_str(), self.at(schema))).collect()
    }

    pub(crate) fn property(self, name: &str) -> Option<Self> {
        let named = self.parts().into_iter().find_map(|part| part["properties"].get(name));
        named
            .or_else(|| self.get("additionalProperties").filter(|it| it.is_object()))
            .map(|it| self.at(it))
    }

    pub(crate) fn requires(self, name: &str) -> bool {
        let lists = self.parts().into_iter().filter_map(|part| part["required"].as_array());
        lists.flatten().any(|required| required == name)
    }

    pub(crate) fn items(self) -> Option<Self> {
        self.get("items").filter(|items| items.is_object()).map(|items| self.at(items))
    }

    /// The branches of `anyOf` or `oneOf`.
    pub(crate) fn branches(self) -> Vec<Self> {
        let branches = self.get("anyOf").or_else(|| self.get("oneOf")).and_then(Value::as_array);
        branches.into_iter().flatten().map(|branch| self.at(branch)).collect()
    }

    /// The names under `type`; empty when it is not stated.
    pub(crate) fn types(self) -> Vec<&'a str> {
        match self.get("type") {
            Some(Value::Array(names)) => names.iter().filter_map(Value::as_str).collect(),
            other => other.and_then(Value::as_str).into_iter().collect(),
        }
    }

    /// Visits `value` and everything in it that the schema describes, outermost first.
    pub(crate) fn walk(self, value: &mut Value, visit: &mut dyn FnMut(Self, &mut Value)) {
        self.walk_within(value, visit, &mut Vec::new());
    }

    /// `added` holds the schemas whose values a visit has added on the way here. Entering one twice
    /// would never end, as with a default that contains itself.
    fn walk_within(
        self,
        value: &mut Value,
        visit: &mut dyn FnMut(Self, &mut Value),
        added: &mut Vec<&'a Value>,
    ) {
        let given = value.as_object().map_or(0, serde_json::Map::len);
        visit(self, value);
        match value {
            Value::Object(fields) => {
                for (index, (name, value)) in fields.iter_mut().enumerate() {
                    let Some(property) = self.property(name) else { continue };
                    if index < given && added.is_empty() {
                        property.walk_within(value, visit, added);
                    } else if !added.iter().any(|seen| std::ptr::eq(*seen, property.schema)) {
                        added.push(property.schema);
                        property.walk_within(value, visit, added);
                        added.pop();
                    }
                }
            }
            Value::Array(items) => {
                if let Some(node) = self.items() {
                    items.iter_mut().for_each(|item| node.walk_within(item, visit, added));
                }
            }
            _ => {}
        }
    }
}
