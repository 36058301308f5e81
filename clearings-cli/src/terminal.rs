//! Output for people. Whatever text goes in, no escape sequence of its own comes out.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, ErrorKind, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use comfy_table::{ContentArrangement, Table, presets};

/// What a piece of text means, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Quiet,
    Accent,
    Good,
    Warn,
    Bad,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Quiet => Style::new().dimmed(),
            Self::Accent => AnsiColor::Cyan.on_default(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Warn => AnsiColor::Yellow.on_default(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Stdout,
    Stderr,
}

impl Stream {
    /// Writes text as it is. A reader that has gone is no error, but a full disk is.
    pub(crate) fn write(self, text: &str) {
        let mut stream: Box<dyn Write> = match self {
            Self::Stdout => Box::new(io::stdout()),
            Self::Stderr => Box::new(io::stderr()),
        };
        match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
            Err(error) if self == Self::Stdout && error.kind() != ErrorKind::BrokenPipe => {
                Self::Stderr.write(&format!("Error: Cannot write the answer: {error}.\n"));
                crate::report::Status::Failed.exit();
            }
            _ => {}
        }
    }
}

/// Text that is gathered and then shown at once.
#[derive(Debug)]
pub(crate) struct Screen {
    stream: Stream,
    colour: bool,
    text: String,
}

impl Screen {
    pub(crate) fn stdout() -> Self {
        Self::new(Stream::Stdout, AutoStream::choice(&io::stdout()))
    }

    pub(crate) fn stderr() -> Self {
        Self::new(Stream::Stderr, AutoStream::choice(&io::stderr()))
    }

    fn new(stream: Stream, colour: ColorChoice) -> Self {
        Self { stream, colour: colour != ColorChoice::Never, text: String::new() }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        match self.stream {
            Stream::Stdout => io::stdout().is_terminal(),
            Stream::Stderr => io::stderr().is_terminal(),
        }
    }

    pub(crate) fn show(self) {
        self.stream.write(&self.text);
    }

    /// Adds text to the current line.
    pub(crate) fn part(&mut self, tone: Tone, text: impl Display) -> &mut Self {
        let style = if self.colour { tone.style() } else { Style::new() };
        let _ = write!(self.text, "{style}{}{style:#}", inert(&text.to_string()));
        self
    }

    pub(crate) fn line(&mut self, text: impl Display) {
        self.toned(Tone::Plain, text);
    }

    pub(crate) fn toned(&mut self, tone: Tone, text: impl Display) {
        self.part(tone, text).text.push('\n');
    }

    pub(crate) fn labelled(&mut self, tone: Tone, label: impl Display, text: impl Display) {
        self.part(tone, label).line(format_args!(" {text}"));
    }

    /// Starts a section, after an empty line unless it is the first.
    pub(crate) fn heading(&mut self, text: impl Display) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.toned(Tone::Strong, text);
    }

    /// Names and values, with the values lined up.
    pub(crate) fn fields(&mut self, fields: &[(&str, String)]) {
        let width = fields.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        for (name, value) in fields {
            self.labelled(Tone::Quiet, format_args!("{name:width$} "), value);
        }
    }

    /// Columns under a header, wrapped to the terminal's width.
    pub(crate) fn table<Row: IntoIterator<Item = String>>(
        &mut self,
        header: &[&str],
        rows: impl IntoIterator<Item = Row>,
    ) {
        let cell = |text: &str| inert(text).replace('\t', " ");
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
        table.set_header(header.iter().map(|name| cell(name)));
        for row in rows {
            table.add_row(row.into_iter().map(|text| cell(&text)));
        }
        for column in table.column_iter_mut() {
            column.set_padding((0, 2));
        }
        for (index, line) in table.lines().enumerate() {
            self.toned(if index == 0 { Tone::Quiet } else { Tone::Plain }, line.trim_end());
        }
    }
}

/// Whether a terminal would obey this character, or reorder text around it, and not show it.
fn is_active(letter: char) -> bool {
    (letter.is_control() && !matches!(letter, '\n' | '\t'))
        || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells such characters out as JSON would, so that JSON text keeps its value.
fn inert(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return text.into();
    }
    let mut spelt = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_active(letter) {
            let _ = write!(spelt, "\\u{:04x}", u32::from(letter));
        } else {
            spelt.push(letter);
        }
    }
    spelt.into()
}

/// The same JSON value, safe to print. Its writer escapes only the first 32 control characters.
pub(crate) fn inert_json(text: String) -> String {
    match inert(&text) {
        Cow::Owned(spelt) => spelt,
        Cow::Borrowed(_) => text,
    }
}

/// `1 file`, `2 files`.
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_stay_text_and_json_keeps_its_value() {
        let hostile = "a\u{1b}[2J\u{9b}31m\r\u{202e}\u{7f}é\n";
        assert_eq!(inert(hostile), "a\\u001b[2J\\u009b31m\\u000d\\u202e\\u007fé\n");
        let json = inert_json(serde_json::to_string(hostile).unwrap());
        assert!(!json.contains(is_active));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), hostile);
    }
}
