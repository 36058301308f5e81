//! Codex's `config.toml`, edited in place so that comments, order and spacing stay.

use std::collections::BTreeSet;
use std::path::Path;

use clearings_core::Error;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, value};

use super::files::{Edit, TextFile};
use super::record::Record;
use super::{SERVER, Wiring, is_plugin, name_taken};
use crate::clients::unparsable;

const SERVERS: &str = "mcp_servers";

pub(super) struct Config {
    file: TextFile,
    document: DocumentMut,
}

impl Config {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let file = TextFile::read(path)?;
        let document = file.text().parse().map_err(|error| unparsable(path, &error))?;
        Ok(Self { file, document })
    }

    fn server(&self) -> Option<&Item> {
        self.document.get(SERVERS)?.get(SERVER)
    }

    pub(super) fn server_program(&self) -> Option<String> {
        let server = self.server()?;
        let is_ours =
            super::are_ours(server.get("args")?.as_array()?.iter().filter_map(|it| it.as_str()));
        server.get("command")?.as_str().filter(|_| is_ours).map(str::to_owned)
    }

    pub(super) fn enables_plugin(&self) -> bool {
        let plugins = self.document.get("plugins").and_then(Item::as_table_like);
        plugins.into_iter().flat_map(TableLike::iter).any(|(name, plugin)| {
            is_plugin(name) && plugin.get("enabled").and_then(Item::as_bool) != Some(false)
        })
    }

    /// Sets the server's program and variables, keeping whatever else its entry has; with no wiring,
    /// removes the entry.
    pub(super) fn with_server(
        mut self,
        wiring: Option<&Wiring>,
        record: &mut Record,
    ) -> Result<Option<Edit>, Error> {
        let (before, is_ours) = (self.document.to_string(), self.server_program().is_some());
        match wiring {
            Some(_) if !is_ours && self.server().is_some() => return Err(name_taken(&self.file)),
            Some(wiring) => self.set_server(wiring, record)?,
            None if is_ours => self.remove_server(record),
            None => {}
        }
        let after = self.document.to_string();
        if after == before {
            return Ok(None);
        }
        let is_gone = after.is_empty() && record.forget(&self.file.path, "");
        let after = (!is_gone).then(|| with_line_ends_of(self.file.text(), &after));
        Ok(self.file.becomes(after, "MCP server"))
    }

    fn set_server(&mut self, wiring: &Wiring, record: &mut Record) -> Result<(), Error> {
        let path = &self.file.path;
        if !self.file.exists() {
            record.note_made(path, "");
        }
        let mut parent = Table::new();
        parent.set_implicit(true);
        let servers = self.document.entry(SERVERS).or_insert(parent.into());
        let new = match servers.is_inline_table() {
            true => value(toml_edit::InlineTable::new()),
            false => toml_edit::table(),
        };
        let server = (servers.as_table_like_mut())
            .and_then(|servers| servers.entry(SERVER).or_insert(new).as_table_like_mut())
            .ok_or_else(|| unparsable(path, &format!("`{SERVERS}` is not a table")))?;
        if server.get("command").and_then(Item::as_str) != Some(&wiring.program) {
            server.insert("command", value(&wiring.program));
        }
        server.entry("args").or_insert(value(Array::from_iter(["mcp"])));
        let listed = server.entry("env_vars").or_insert(value(Array::new())).as_array_mut();
        let listed = listed.ok_or_else(|| unparsable(path, &"`env_vars` is not a list"))?;
        set_variables(listed, &wiring.variables, path, record);
        Ok(())
    }

    fn remove_server(&mut self, record: &mut Record) {
        let servers = self.document.get_mut(SERVERS).and_then(Item::as_table_like_mut);
        let Some(mut server) = servers.and_then(|servers| servers.remove(SERVER)) else { return };
        if let Some(listed) = server.get_mut("env_vars").and_then(Item::as_array_mut) {
            set_variables(listed, &BTreeSet::new(), &self.file.path, record);
        }
        // Comments above a table's header belong to it, and these are somebody else's.
        let above = server.as_table().and_then(|table| table.decor().prefix()?.as_str());
        if let Some(comments) = above.filter(|above| above.contains('#')) {
            let ending = self.document.trailing().as_str().unwrap_or_default();
            self.document.set_trailing(format!("{comments}{ending}"));
        }
    }
}

/// Adds what is wanted, and drops what was added earlier and is wanted no more. The user's own stay.
fn set_variables(listed: &mut Array, wanted: &BTreeSet<String>, path: &Path, record: &mut Record) {
    let part = |name: &str| format!("env_vars.{name}");
    listed.retain(|it| {
        it.as_str().is_none_or(|it| wanted.contains(it) || !record.forget(path, &part(it)))
    });
    for name in wanted {
        if !listed.iter().any(|it| it.as_str() == Some(name)) {
            listed.push(name);
            record.note_made(path, &part(name));
        }
    }
}

/// `toml_edit` ends every line, the last one too, with a line feed.
fn with_line_ends_of(original: &str, text: &str) -> String {
    let is_open = !original.is_empty() && !original.ends_with('\n');
    let text = text.strip_suffix('\n').filter(|_| is_open).unwrap_or(text);
    match original.contains("\r\n") {
        true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
        false => text.to_owned(),
    }
}
