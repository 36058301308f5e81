//! What the programs on a command line do. One that is not known here may change anything.

/// The part that a program plays in a piece of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part<'a> {
    /// Nothing worth a routine: moving about, printing, arithmetic.
    Idle,
    /// Shows data as it is.
    Shows,
    /// Picks lines out.
    Picks,
    /// Counts, reshapes or compares.
    Computes,
    /// Runs tests or checks, whose output a routine can be piped.
    Tests,
    /// Runs this program text.
    Script(&'a str),
    /// Changes something, or may.
    Changes,
}

const IDLE: &[&str] = &[
    "", "cd", "pwd", "echo", "printf", "true", "test", "[", "[[", "for", "done", "fi", "}", "read",
    "set", "export", "date", "expr", "bc", "seq", "basename", "dirname", "realpath", "which",
    "continue", "break",
];
const SHOWS: &[&str] = &[
    "cat", "zcat", "zstdcat", "head", "tail", "nl", "tac", "ls", "tree", "stat", "file", "du",
    "column",
];
const COMPUTES: &[&str] = &[
    "wc",
    "cut",
    "tr",
    "uniq",
    "paste",
    "join",
    "comm",
    "diff",
    "cmp",
    "rev",
    "sha256sum",
    "md5sum",
    "datamash",
    "csvcut",
    "csvgrep",
    "csvstat",
];
const TESTS: &[&str] = &["pytest", "jest", "vitest", "mypy"];
const TEST_RUNNERS: &[&str] =
    &["cargo", "npm", "pnpm", "yarn", "bun", "go", "make", "mvn", "gradle"];
const GIT_READS: &[&str] = &[
    "log",
    "diff",
    "show",
    "status",
    "blame",
    "shortlog",
    "grep",
    "ls-files",
    "ls-tree",
    "rev-list",
    "rev-parse",
    "describe",
    "merge-base",
];

/// The part that `program` plays, given its arguments and here-document.
pub(super) fn part<'a>(
    program: &str,
    arguments: &'a [String],
    document: Option<&'a str>,
) -> Part<'a> {
    let has = |options: &[&str]| {
        arguments.iter().any(|word| options.iter().any(|it| is_option(word, it)))
    };
    let mut operands = arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-'));
    let after = |options: &[&str]| {
        let place = arguments.iter().position(|word| options.contains(&word.as_str()))?;
        arguments.get(place + 1).map(String::as_str)
    };
    let script = |text: Option<&'a str>| text.map_or(Part::Changes, Part::Script);
    match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        name if IDLE.contains(&name) => Part::Idle,
        name if SHOWS.contains(&name) => Part::Shows,
        name if COMPUTES.contains(&name) => Part::Computes,
        name if TESTS.contains(&name) => Part::Tests,
        name if TEST_RUNNERS.contains(&name) => match (operands.next(), operands.next()) {
            (Some("test" | "nextest"), _) | (Some("run"), Some("test")) => Part::Tests,
            _ => Part::Changes,
        },
        "grep" | "egrep" | "zgrep" | "rg" if has(&["-c", "--count"]) => Part::Computes,
        "grep" | "egrep" | "zgrep" | "rg" => Part::Picks,
        "sort" if !has(&["-o", "--output"]) => Part::Computes,
        "sed" if has(&["-i", "--in-place"]) => Part::Changes,
        "sed"
            if operands.any(|word| {
                word.contains("s/") && word.matches('/').count() > 2 && word.starts_with('s')
            }) =>
        {
            Part::Computes
        }
        "sed" => Part::Shows,
        "find" if has(&["-delete", "-ok", "-execdir", "-fprint"]) => Part::Changes,
        "find" => after(&["-exec"]).map_or(Part::Shows, |inner| called(inner, arguments)),
        "xargs" => operands
            .find(|word| word.starts_with(char::is_alphabetic))
            .map_or(Part::Idle, |inner| called(inner, arguments)),
        "git"
            if operands.next().is_some_and(|verb| GIT_READS.contains(&verb))
                && !has(&["--output"]) =>
        {
            Part::Shows
        }
        "curl"
            if !has(&[
                "-X",
                "-d",
                "-F",
                "-T",
                "-o",
                "-O",
                "--request",
                "--data",
                "--json",
                "--form",
                "--upload",
                "--output",
            ]) =>
        {
            Part::Shows
        }
        "awk" | "gawk" | "jq" | "yq" if !has(&["-i", "-f"]) => {
            script(operands.max_by_key(|word| {
                word.matches(['{', '|', '[', '(', '$', ' ']).count() * 2
                    + usize::from(word.starts_with('.'))
            }))
        }
        "python"
            if after(&["-m"]).is_some_and(|module| module == "pytest" || module == "unittest") =>
        {
            Part::Tests
        }
        "python" => script(after(&["-c"]).or(document)),
        "node" | "ruby" | "perl" if !has(&["-i"]) => {
            script(after(&["-e", "-p", "-ne", "-lne"]).or(document))
        }
        _ => Part::Changes,
    }
}

/// The part of a program that another one runs for each file.
fn called<'a>(program: &str, arguments: &'a [String]) -> Part<'a> {
    let place = arguments.iter().position(|word| word == program).unwrap_or_default();
    match (program, &arguments[place + 1..]) {
        ("xargs" | "find", _) => Part::Changes,
        (_, rest) if rest.iter().any(|word| word == "-exec") => Part::Changes,
        (_, rest) => part(program, rest, None),
    }
}

/// Whether `word` is `option`, has it with a value, or has its letter among others.
fn is_option(word: &str, option: &str) -> bool {
    let letters = word.strip_prefix('-').filter(|rest| !rest.starts_with('-')).unwrap_or_default();
    let letters = letters.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    word.starts_with(option) || (option.len() == 2 && letters.contains(&option[1..]))
}
