//! Programs written inline: whether they only read, and what is left of them without their values.

use crate::usage::shell::is_name_part;

/// Names by which a script changes something or starts another program.
const CHANGES: &[&str] = &[
    "write_text",
    "write_bytes",
    "writelines",
    "writeFile",
    "writeFileSync",
    "appendFile",
    "appendFileSync",
    "createWriteStream",
    "to_csv",
    "to_parquet",
    "to_excel",
    "to_pickle",
    "to_sql",
    "savefig",
    "save",
    "savez",
    "remove",
    "unlink",
    "unlinkSync",
    "rm",
    "rmSync",
    "rmdir",
    "rename",
    "renameSync",
    "mkdir",
    "mkdirSync",
    "makedirs",
    "copyFileSync",
    "cpSync",
    "chmod",
    "touch",
    "symlink",
    "truncate",
    "extractall",
    "shutil",
    "subprocess",
    "system",
    "popen",
    "exec",
    "execSync",
    "execFileSync",
    "spawn",
    "spawnSync",
    "post",
    "put",
    "patch",
    "execute",
    "commit",
    "kill",
    "inplace",
    "urlretrieve",
    "FileUtils",
];
/// Names by which a script in a general language takes data in.
const READS: &[&str] = &[
    "open",
    "stdin",
    "STDIN",
    "fileinput",
    "read_text",
    "read_bytes",
    "read_csv",
    "read_json",
    "read_parquet",
    "read_excel",
    "readFile",
    "readFileSync",
    "createReadStream",
    "readdirSync",
    "readlines",
    "glob",
    "rglob",
    "listdir",
    "walk",
    "parse",
    "load",
    "loadtxt",
    "require",
    "File",
];
const KEYWORDS: &[&str] = &[
    "for", "while", "if", "else", "elif", "in", "of", "not", "and", "or", "import", "from", "with",
    "def", "lambda", "return", "try", "except", "BEGIN", "END", "print", "printf", "NR", "NF",
];

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Name(&'a str),
    Text(&'a str),
    Number,
    Sign(&'a str),
}

/// An inline program.
pub(super) struct Script<'a> {
    language: &'a str,
    tokens: Vec<Token<'a>>,
}

impl<'a> Script<'a> {
    pub(super) fn new(language: &'a str, mut rest: &'a str) -> Self {
        let mut tokens = Vec::new();
        let comment = if language == "node" { "//" } else { "#" };
        while let Some(first) = rest.chars().next() {
            let end_of = |found: Option<usize>| found.unwrap_or(rest.len());
            let (token, length) = match first {
                _ if rest.starts_with(comment) => (None, end_of(rest.find('\n'))),
                _ if first.is_whitespace() || first == ';' => (None, first.len_utf8()),
                '"' | '\'' | '`' => {
                    let end = end_of(rest[1..].find([first, '\n']).map(|at| at + 1));
                    (Some(Token::Text(&rest[1..end])), rest.len().min(end + 1))
                }
                _ if first.is_ascii_digit() => {
                    (Some(Token::Number), end_of(rest.find(|c| !is_name_part(c) && c != '.')))
                }
                _ if is_name_part(first) => {
                    let end = end_of(rest.find(|c| !is_name_part(c)));
                    (Some(Token::Name(&rest[..end])), end)
                }
                _ => (Some(Token::Sign(&rest[..first.len_utf8()])), first.len_utf8()),
            };
            tokens.extend(token);
            rest = &rest[length..];
        }
        Self { language, tokens }
    }

    /// Whether the language exists to filter the files or text that it is given.
    pub(super) fn is_filter(&self) -> bool {
        matches!(self.language, "awk" | "gawk" | "jq" | "yq" | "perl")
    }

    pub(super) fn len(&self) -> usize {
        self.tokens.len()
    }

    /// Whether it takes in any data. One that does not is a calculation.
    pub(super) fn reads(&self) -> bool {
        let only_begins = self.names(&["BEGIN"])
            && !self.names(&["END", "NR"])
            && !self.tokens.contains(&Token::Sign("$"));
        if self.is_filter() { !only_begins } else { self.names(READS) }
    }

    /// Whether it may change anything.
    pub(super) fn changes(&self) -> bool {
        use Token::{Name, Sign, Text};
        let is_mode = |text: &str| {
            matches!(
                text.trim_matches(['b', 't']),
                "w" | "a" | "x" | "w+" | "r+" | "a+" | ">" | ">>"
            )
        };
        let is_awk = self.language.ends_with("awk");
        let writes = |(at, tokens): (usize, &[Token<'_>])| match tokens {
            [Name(stream), Sign("."), Name("write")] => !matches!(*stream, "stdout" | "stderr"),
            [Name("os"), Sign("."), Name("replace")] => true,
            [Sign("," | "=" | "("), Text(text), Sign(")" | ",")] if is_mode(text) => self.tokens
                [..at]
                .iter()
                .rev()
                .take(12)
                .any(|it| matches!(it, Name("open" | "openSync"))),
            [Sign(">" | "|"), Text(text), _] if is_awk => {
                !text.starts_with(|c: char| c.is_ascii_digit())
            }
            _ => false,
        };
        !matches!(self.language, "jq" | "yq")
            && (self.names(CHANGES) || self.tokens.windows(3).enumerate().any(writes))
    }

    fn names(&self, any: &[&str]) -> bool {
        self.tokens.iter().any(|token| matches!(token, Token::Name(name) if any.contains(name)))
    }

    /// Its words without its values, and without the names that its author was free to choose.
    pub(super) fn skeleton(&self) -> impl Iterator<Item = &'a str> {
        let is_sign = |at: Option<usize>, sign| {
            at.and_then(|at| self.tokens.get(at)) == Some(&Token::Sign(sign))
        };
        self.tokens.iter().enumerate().map(move |(at, token)| match *token {
            Token::Name(name)
                if KEYWORDS.contains(&name)
                    || is_sign(at.checked_sub(1), ".")
                    || is_sign(Some(at + 1), "(")
                    || matches!(self.language, "jq" | "yq") =>
            {
                name
            }
            Token::Name(_) => "v",
            Token::Text(_) | Token::Number => "_",
            Token::Sign(sign) => sign,
        })
    }
}
