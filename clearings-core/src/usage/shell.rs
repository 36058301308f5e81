//! Enough of the shell's grammar to tell which programs a command line runs, and on what.

use std::mem;

/// Substitutions nested deeper than this are taken for an unknown program.
const MAX_DEPTH: usize = 8;

/// Words that only introduce the program that follows.
const PREFIXES: &[&str] = &[
    "do", "then", "else", "elif", "if", "while", "until", "!", "{", "time", "env", "nice", "npx",
    "command",
];

/// One simple command.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Stage {
    /// Its words, unquoted.
    words: Vec<String>,
    /// Whether it reads the stage before it.
    pub(crate) piped: bool,
    /// The files that its output is sent to.
    pub(crate) writes: Vec<String>,
    /// Its here-document.
    pub(crate) document: Option<String>,
}

impl Stage {
    /// The program's name, without its folder, and its arguments.
    pub(crate) fn call(&self) -> (&str, &[String]) {
        let is_assignment = |word: &str| {
            word.split_once('=').is_some_and(|(name, _)| name.chars().all(is_name_part))
        };
        let mut words = self.words.as_slice();
        loop {
            words = match words {
                [] => return ("", words),
                [word, rest @ ..] if PREFIXES.contains(&word.as_str()) || is_assignment(word) => {
                    rest
                }
                [word, _, rest @ ..] if word == "timeout" => rest,
                [tool, run, rest @ ..] if run == "run" && (tool == "uv" || tool == "poetry") => {
                    rest
                }
                [program, rest @ ..] => return (file_name(program), rest),
            };
        }
    }
}

/// Whether `c` may be part of a variable's name.
pub(crate) fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The last part of a path.
pub(crate) fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// Every simple command of a command line, with those of its substitutions.
pub(crate) fn stages(command: &str) -> Vec<Stage> {
    let mut parser = Parser { rest: command, ..Parser::default() };
    parser.list(None);
    parser.stages
}

/// What the next word is.
#[derive(Clone, Copy, Default)]
enum Role {
    #[default]
    Argument,
    Target,
    Delimiter,
}

#[derive(Default)]
struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    stages: Vec<Stage>,
    stage: Stage,
    word: Option<String>,
    role: Role,
    /// Here-documents that start on the next line: the stage's index and the delimiter.
    documents: Vec<(usize, String)>,
}

impl Parser<'_> {
    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    /// The text up to `end`, which is passed over.
    fn until(&mut self, end: &str) -> String {
        let (text, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        text.to_owned()
    }

    fn push(&mut self, c: char) {
        self.word.get_or_insert_default().push(c);
    }

    fn list(&mut self, end: Option<char>) {
        while let Some(c) = self.next().filter(|c| Some(*c) != end) {
            match c {
                ' ' | '\t' | '\r' => self.end_word(),
                '\n' => self.end_line(),
                '#' if self.word.is_none() => {
                    self.until("\n");
                    self.end_line();
                }
                '|' => {
                    let piped = !self.eat("|");
                    self.end_stage();
                    self.stage.piped = piped;
                }
                '&' if self.rest.starts_with('>') => self.end_word(),
                ';' | '&' | '(' | ')' => self.end_stage(),
                '<' if self.eat("(") => self.substitute(')'),
                '<' | '>' => self.redirect(c),
                '\'' => {
                    let text = self.until("'");
                    self.word.get_or_insert_default().push_str(&text);
                }
                '"' => self.quoted(),
                '\\' => self.next().into_iter().filter(|c| *c != '\n').for_each(|c| self.push(c)),
                _ => self.expand(c),
            }
        }
        self.end_stage();
    }

    fn quoted(&mut self) {
        self.word.get_or_insert_default();
        while let Some(c) = self.next().filter(|c| *c != '"') {
            match c {
                '\\' if self.rest.starts_with(['"', '\\', '$', '`']) => {
                    self.next().into_iter().for_each(|c| self.push(c));
                }
                _ => self.expand(c),
            }
        }
    }

    fn expand(&mut self, c: char) {
        match c {
            '$' if self.eat("((") => {
                self.until("))");
                self.push('0');
            }
            '$' if self.eat("(") => self.substitute(')'),
            '`' => self.substitute('`'),
            _ => self.push(c),
        }
    }

    fn substitute(&mut self, end: char) {
        let mut inner = Parser { rest: self.rest, depth: self.depth + 1, ..Parser::default() };
        if inner.depth > MAX_DEPTH {
            inner.rest = "?";
        }
        inner.list(Some(end));
        self.rest = inner.rest;
        self.stages.extend(inner.stages);
        self.push('$');
    }

    fn redirect(&mut self, arrow: char) {
        self.word.take_if(|descriptor| descriptor == "1" || descriptor == "2");
        self.end_word();
        if arrow == '<' {
            if !self.eat("<<") && (self.eat("<-") || self.eat("<")) {
                self.role = Role::Delimiter;
            }
        } else if !self.eat("&1") && !self.eat("&2") {
            self.eat(">");
            self.role = Role::Target;
        }
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        match mem::take(&mut self.role) {
            Role::Argument => self.stage.words.push(word),
            Role::Target => self.stage.writes.push(word),
            Role::Delimiter => self.documents.push((self.stages.len(), word)),
        }
    }

    fn end_stage(&mut self) {
        self.end_word();
        if !self.stage.words.is_empty() || !self.stage.writes.is_empty() {
            self.stages.push(mem::take(&mut self.stage));
        }
    }

    fn end_line(&mut self) {
        self.end_stage();
        for (index, delimiter) in mem::take(&mut self.documents) {
            let mut document = String::new();
            while !self.rest.is_empty() {
                let line = self.until("\n");
                if line.trim() == delimiter {
                    break;
                }
                document += &line;
                document.push('\n');
            }
            if let Some(stage) = self.stages.get_mut(index) {
                stage.document = Some(document);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn programs(command: &str) -> Vec<String> {
        stages(command).iter().map(|stage| stage.call().0.to_owned()).collect()
    }

    #[test]
    fn every_program_is_found_and_quoted_text_is_none() {
        let command =
            r#"cd a && X=1 /bin/grep 'a|b; rm' f 2>&1 | wc -l; echo "$(date) > \"x\"" # rm"#;
        assert_eq!(programs(command), ["cd", "grep", "wc", "date", "echo"]);
        assert!(stages(command).iter().all(|stage| stage.writes.is_empty()));
        assert_eq!(programs("for f in *; do timeout 5 jq . $f; done"), ["for", "jq", "done"]);
    }

    #[test]
    fn documents_and_redirections_go_to_their_stage() {
        let stages = stages("python3 - <<'END' | sort >> out\nprint(1 > 0)\nEND\nls");
        assert_eq!(stages[0].document.as_deref(), Some("print(1 > 0)\n"));
        assert!(stages[1].piped && stages[1].writes == ["out"]);
        assert_eq!(stages[2].call().0, "ls");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_text_is_parsed_into_no_more_stages_than_it_has_bytes(text in r#"[aé$()`'"<>|&;#\\ \n]{0,60}"#) {
            prop_assert!(stages(&text).len() <= text.len());
        }
    }
}
