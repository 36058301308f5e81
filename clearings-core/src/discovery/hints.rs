//! The text that tells an agent about routines before it has asked.

use std::path::Path;

use super::rank::{Query, Strictness};
use super::{Entry, Moment, Offer};
use crate::json::abridge;
use crate::schema::brief_signature;
use crate::{Error, Library, Origin, Project};

const MAX_HINTS: usize = 3;
/// How many of the index's best are ranked for a prompt.
const CANDIDATES: u32 = 24;
const INDEX_ROUTINES: u32 = 24;
const INDEX_BYTES: usize = 900;
/// Both clients cut a server's instructions at 2 KB.
const INSTRUCTIONS_BYTES: usize = 2000;
/// Three lines of this length stay within the 10,000 characters that both clients take from a hook.
const SIGNATURE_CHARS: usize = 2400;

const INSTRUCTIONS: &str = "Clearings runs saved, tested, read-only routines over this project's files in \
one call. Before you write a script or read many files to count, compare or summarise, use one that fits: \
clearings_run {name, input}. clearings_library searches them. For such work that may recur, use \
clearings_try, then keep it with clearings_save {name, description, from_run}.";
const INDEX_HEADING: &str =
    "Clearings routines here (clearings_library {name} gives the input; call with clearings_run):";
const HINT_HEADING: &str = "Saved Clearings routines that may do this in one call. If one fits, call the \
MCP tool clearings_run {name, input} before reading files or writing a script:";

/// One conversation of a coding client, in one project.
#[derive(Clone, Copy, Debug)]
pub struct Conversation<'a> {
    /// Where it takes place.
    pub project: &'a Project,
    /// The folder that the agent works in, if it is known.
    pub folder: Option<&'a Path>,
    /// The client's id for it. Without one, nothing is known of what it has been told.
    pub id: Option<&'a str>,
}

impl Library {
    /// The MCP server's instructions. They name the most useful routines, if the library can be read.
    pub fn instructions(&self, project: Option<&Project>) -> String {
        let Some(project) = project else {
            return format!("{INSTRUCTIONS} This folder is no project, so give `project`.");
        };
        let entries = self.most_useful(project, INDEX_ROUTINES).unwrap_or_default();
        let line = |entry: &Entry| {
            let signature = brief_signature(&entry.listing.name, &entry.terms);
            match entry.listing.origin == Origin::Builtin || signature.len() > 300 {
                true => format!("\n- {}: {}", entry.listing.name, summary(entry, 70)),
                false => format!("\n- {signature}: {}", summary(entry, 100)),
            }
        };
        let root = abridge(&project.root.to_string_lossy(), 200);
        let heading = format!("{INSTRUCTIONS} Paths are relative to {root}. Routines:");
        let lines = lines_within(&entries, INSTRUCTIONS_BYTES - heading.len(), line);
        lines.iter().fold(heading, |text, (_, line)| text + line)
    }

    /// A short index for the start of a conversation; none if it has had one and not `forgotten` it.
    pub fn opening_index(
        &self,
        conversation: Conversation<'_>,
        forgotten: bool,
    ) -> Result<Option<String>, Error> {
        if !forgotten && !self.offered(conversation, Moment::Start)?.is_empty() {
            return Ok(None);
        }
        let entries = self.most_useful(conversation.project, INDEX_ROUTINES)?;
        // The server's instructions describe the built-in routines, so a name is enough here.
        let line = |entry: &Entry| match entry.listing.origin {
            Origin::Builtin => format!("\n- {}", entry.listing.name),
            _ => format!("\n- {}: {}", entry.listing.name, summary(entry, 80)),
        };
        let lines = lines_within(&entries, INDEX_BYTES, line);
        Ok(self.offer(conversation, Moment::Start, INDEX_HEADING, &lines))
    }

    /// Up to three routines that fit a prompt and that this conversation has not been offered yet.
    pub fn hint(
        &self,
        conversation: Conversation<'_>,
        prompt: &str,
    ) -> Result<Option<String>, Error> {
        let entries = self.fitting(conversation.project, prompt)?;
        if entries.is_empty() {
            return Ok(None);
        }
        let offered = self.offered(conversation, Moment::Prompt)?;
        let lines: Vec<_> = (entries.iter())
            .filter(|entry| offered.iter().all(|offer| offer.routine != entry.id))
            .map(|entry| {
                let signature = brief_signature(&entry.listing.name, &entry.terms);
                let signature = abridge(&signature, SIGNATURE_CHARS);
                (entry, format!("\n- {signature}\n  {}", summary(entry, 300)))
            })
            .collect();
        Ok(self.offer(conversation, Moment::Prompt, HINT_HEADING, &lines))
    }

    /// The few routines that fit a prompt well enough to be mentioned unasked, best first.
    pub(crate) fn fitting(&self, project: &Project, prompt: &str) -> Result<Vec<Entry>, Error> {
        let query = Query::new(prompt, Strictness::Hint);
        let mut entries = self.ranked(project, &query, CANDIDATES)?;
        entries.retain(|entry| !entry.listing.paused);
        entries.truncate(MAX_HINTS);
        Ok(entries)
    }

    fn offered(&self, conversation: Conversation<'_>, moment: Moment) -> Result<Vec<Offer>, Error> {
        let Some(id) = conversation.id else { return Ok(Vec::new()) };
        let mut offers = self.store.offers(&conversation.project.id, Some(id))?;
        offers.retain(|offer| offer.moment == moment);
        Ok(offers)
    }

    /// Puts the lines under their heading, and records each.
    fn offer(
        &self,
        conversation: Conversation<'_>,
        moment: Moment,
        heading: &str,
        lines: &[(&Entry, String)],
    ) -> Option<String> {
        // The server may have been started before the client moved into a worktree.
        let Project { id: main, root } = conversation.project;
        let mut ending = match root.as_os_str() == main.as_str() {
            true => String::new(),
            false => {
                format!("\nThis is a worktree, so give each call `project`: {}", root.display())
            }
        };
        // From a subfolder, `package.json` would name the wrong file, and the call would succeed.
        if conversation.folder.is_some_and(|folder| folder != root) {
            ending += &format!("\nGive paths from {}, or absolute ones.", root.display());
        }
        let share = (heading.len() + ending.len()).checked_div(lines.len())?;
        let id = conversation.id.map_or_else(|| self.clock.new_id(), str::to_owned);
        let offers: Vec<_> = (lines.iter())
            .map(|(entry, line)| Offer {
                conversation: id.clone(),
                routine: entry.id.clone(),
                name: entry.listing.name.clone(),
                moment,
                at: self.clock.now(),
                bytes: u32::try_from(line.len() + share).unwrap_or(u32::MAX),
                used_by: None,
            })
            .collect();
        // A library that is locked or read-only still gives its hint, and may give it again.
        let _ = self.store.record_offers(&conversation.project.id, &offers);
        Some(lines.iter().fold(heading.to_owned(), |text, (_, line)| text + line) + &ending)
    }
}

/// A line for each routine that can be called, as far as `bytes` go.
fn lines_within(
    entries: &[Entry],
    mut bytes: usize,
    line: impl Fn(&Entry) -> String,
) -> Vec<(&Entry, String)> {
    (entries.iter().filter(|entry| !entry.listing.paused))
        .map_while(|entry| {
            let line = line(entry);
            bytes = bytes.checked_sub(line.len())?;
            Some((entry, line))
        })
        .collect()
}

/// A description on one line, so that it cannot pass for anything but a description.
fn summary(entry: &Entry, max_chars: usize) -> String {
    let words = entry.listing.description.split(|c: char| c.is_whitespace() || c.is_control());
    abridge(&words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "), max_chars)
}
