//! The clients' JSON files, edited in place so that comments, order and spacing stay.

use std::collections::BTreeSet;
use std::path::Path;

use clearings_core::Error;
use jsonc_parser::cst::{CstArray, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};
use serde_json::Value;

use super::files::{Edit, TextFile};
use super::record::Record;
use super::{SERVER, are_ours, is_plugin, name_taken};
use crate::clients::unparsable;

const EVENTS: [&str; 2] = ["SessionStart", "UserPromptSubmit"];

/// JSON with comments and trailing commas. Anything looser is more likely a mistake.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) struct JsonFile {
    file: TextFile,
    root: CstRootNode,
    /// What it said when it was read.
    value: Value,
}

impl JsonFile {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let file = TextFile::read(path)?;
        let root = CstRootNode::parse(file.text(), &SYNTAX).map_err(|it| unparsable(path, &it))?;
        let value = root.to_serde_value().unwrap_or_default();
        Ok(Self { file, root, value })
    }

    pub(super) fn is_plain_json(&self) -> bool {
        self.file.text().trim().is_empty()
            || serde_json::from_str::<Value>(self.file.text()).is_ok()
    }

    pub(super) fn server_program(&self) -> Option<String> {
        let server = &self.value["mcpServers"][SERVER];
        let is_ours = are_ours(server["args"].as_array()?.iter().filter_map(Value::as_str));
        server["command"].as_str().filter(|_| is_ours).map(str::to_owned)
    }

    pub(super) fn enables_plugin(&self) -> bool {
        let mut plugins = self.value["enabledPlugins"].as_object().into_iter().flatten();
        plugins.any(|(name, enabled)| is_plugin(name) && enabled == true)
    }

    pub(super) fn has_hooks(&self, program: Option<&str>) -> bool {
        EVENTS.iter().all(|event| !self.our_hooks(event, program).is_empty())
    }

    /// Sets the server's program, keeping whatever else its entry has; with none, removes the entry.
    pub(super) fn with_server(
        self,
        program: Option<&str>,
        record: &mut Record,
    ) -> Result<Option<Edit>, Error> {
        let earlier = self.server_program();
        if earlier.as_deref() == program {
            return Ok(None);
        }
        let top = self.top(record)?;
        let servers = self.object(&top, "mcpServers", record)?;
        match (servers.get(SERVER), program) {
            (Some(_), Some(_)) if earlier.is_none() => return Err(name_taken(&self.file)),
            (Some(entry), Some(program)) => set_command(&entry.object_value_or_set(), program),
            (None, Some(program)) => {
                servers
                    .append(SERVER, json!({"type": "stdio", "command": program, "args": ["mcp"]}));
            }
            (entry, None) => entry.into_iter().for_each(|entry| entry.remove()),
        }
        self.prune(&top, "mcpServers", record);
        Ok(self.finish(&top, "MCP server", record))
    }

    /// Gives each event a hook that runs `program`, or one for each matcher that has one; with none, removes ours.
    pub(super) fn with_hooks(
        self,
        program: Option<&str>,
        earlier: Option<&str>,
        record: &mut Record,
    ) -> Result<Option<Edit>, Error> {
        if program.is_none() && EVENTS.iter().all(|event| self.our_hooks(event, earlier).is_empty())
        {
            return Ok(None);
        }
        let quoted = program.map(shlex::try_quote).transpose();
        let command =
            quoted.map_err(|it| Error::bad_request(it.to_string()))?.map(|it| it + " hook");
        let top = self.top(record)?;
        let hooks = self.object(&top, "hooks", record)?;
        for event in EVENTS {
            let groups = self.array(&hooks, event, record)?;
            let ours = self.our_hooks(event, earlier.or(program));
            if let Some(command) = command.as_deref().filter(|_| ours.is_empty()) {
                groups.append(
                    json!({"hooks": [{"type": "command", "command": command, "timeout": 5}]}),
                );
            }
            let mut matchers = BTreeSet::new();
            for (group, hook) in ours {
                let is_first = matchers.insert(text(&group, "matcher").unwrap_or_default());
                if let Some(command) = command.as_deref().filter(|_| is_first) {
                    set_command(&hook, command);
                    continue;
                }
                hook.remove();
                if group.array_value("hooks").is_some_and(|hooks| hooks.elements().is_empty()) {
                    group.remove();
                }
            }
            self.prune(&hooks, event, record);
        }
        self.prune(&top, "hooks", record);
        Ok(self.finish(&top, "hooks", record))
    }

    /// Each hook of ours for an event, with the group that holds it.
    fn our_hooks(&self, event: &str, program: Option<&str>) -> Vec<(CstObject, CstObject)> {
        let objects = |list: Option<CstArray>| -> Vec<CstObject> {
            list.iter().flat_map(CstArray::elements).filter_map(|it| it.as_object()).collect()
        };
        let is_ours = |hook: &CstObject| match text(hook, "command")
            .and_then(|it| shlex::split(&it))
            .as_deref()
        {
            Some([first, second]) if second == "hook" => {
                Path::new(first).ends_with("clearings") || Some(first.as_str()) == program
            }
            _ => false,
        };
        let groups =
            self.root.object_value().and_then(|top| top.object_value("hooks")?.array_value(event));
        (objects(groups).into_iter())
            .flat_map(|group| {
                let hooks = objects(group.array_value("hooks")).into_iter().filter(is_ours);
                hooks.map(move |hook| (group.clone(), hook))
            })
            .collect()
    }

    fn top(&self, record: &mut Record) -> Result<CstObject, Error> {
        if !self.file.exists() {
            record.note_made(&self.file.path, "");
        }
        let top = self.root.object_value_or_create();
        top.ok_or_else(|| unparsable(&self.file.path, &"it is not a JSON object"))
    }

    fn object(
        &self,
        parent: &CstObject,
        key: &str,
        record: &mut Record,
    ) -> Result<CstObject, Error> {
        self.note_if_new(parent, key, record);
        let object = parent.object_value_or_create(key);
        object.ok_or_else(|| unparsable(&self.file.path, &format!("`{key}` is not an object")))
    }

    fn array(&self, parent: &CstObject, key: &str, record: &mut Record) -> Result<CstArray, Error> {
        self.note_if_new(parent, key, record);
        let array = parent.array_value_or_create(key);
        array.ok_or_else(|| unparsable(&self.file.path, &format!("`{key}` is not a list")))
    }

    fn note_if_new(&self, parent: &CstObject, key: &str, record: &mut Record) {
        if parent.get(key).is_none() {
            record.note_made(&self.file.path, key);
        }
    }

    /// Removes a container that set-up made, once it is empty.
    fn prune(&self, parent: &CstObject, key: &str, record: &mut Record) {
        let Some(field) = parent.get(key) else { return };
        if field.value().is_some_and(|it| is_empty(&it)) && record.forget(&self.file.path, key) {
            field.remove();
        }
    }

    fn finish(self, top: &CstObject, what: &'static str, record: &mut Record) -> Option<Edit> {
        let is_gone = is_empty(&top.clone().into()) && record.forget(&self.file.path, "");
        self.file.becomes((!is_gone).then(|| self.root.to_string()), what)
    }
}

/// Whether a container holds nothing, not even a comment.
fn is_empty(node: &CstNode) -> bool {
    node.children_exclude_trivia_and_tokens().is_empty()
        && !node.children().iter().any(CstNode::is_comment)
}

fn text(entry: &CstObject, key: &str) -> Option<String> {
    entry.get(key)?.value()?.as_string_lit()?.decoded_value().ok()
}

fn set_command(entry: &CstObject, wanted: &str) {
    if let Some(field) =
        entry.get("command").filter(|_| text(entry, "command").as_deref() != Some(wanted))
    {
        field.set_value(wanted.into());
    }
}
