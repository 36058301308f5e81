//! Read-then-summarise: a request that is answered by reading data, and nothing else.

use std::collections::BTreeSet;

use crate::usage::shell::file_name;

/// Reading these is gathering facts. Reading source code is finding one's way, which no routine does.
const DATA: &[&str] = &[
    "csv", "tsv", "json", "jsonl", "ndjson", "log", "out", "txt", "xml", "yaml", "yml", "toml",
    "ini", "lock", "info", "sarif", "tap", "gz", "md",
];

/// What was read, in two ways: by the files' names, and by their top folders and types.
/// Either may be what stays the same from one time to the next.
pub(super) fn shapes(paths: &[&str], folder: &str) -> Option<[Option<String>; 2]> {
    let kind = |path: &str| {
        path.rsplit_once('.').map(|it| it.1.to_owned()).filter(|it| DATA.contains(&it.as_str()))
    };
    let (mut names, mut places, mut data) = (BTreeSet::new(), Some(BTreeSet::new()), 0);
    for path in paths {
        let relative = path.strip_prefix(folder).unwrap_or(path).trim_start_matches(['.', '/']);
        let (name, place) = match kind(path) {
            _ if path.starts_with("git ") => ((*path).to_owned(), Some((*path).to_owned())),
            Some(kind) => {
                // Notes and the like are read to find one's way too, unless they are the same ones.
                let top = relative.split_once('/').filter(|_| kind != "md").map(|it| it.0);
                (
                    without_numbers(file_name(path)),
                    top.map(|top| format!("{}/*.{kind}", without_numbers(top))),
                )
            }
            None => continue,
        };
        data += usize::from(!path.starts_with("git "));
        names.insert(name);
        places = places.zip(place).map(|(mut places, place)| {
            places.insert(place);
            places
        });
    }
    let others = paths.iter().filter(|path| !path.starts_with("git ")).count() - data;
    let is_gathering = data > others || (others == 0 && names.len() > 1);
    let spell = |set: BTreeSet<String>| format!("read {}", Vec::from_iter(set).join(", "));
    is_gathering.then(|| [Some(spell(names)), places.map(spell)])
}

/// The text with `#` for each run of digits.
pub(super) fn without_numbers(text: &str) -> String {
    let mut letters: Vec<_> =
        text.chars().map(|c| if c.is_ascii_digit() { '#' } else { c }).collect();
    letters.dedup_by(|a, b| *a == '#' && *b == '#');
    letters.into_iter().collect()
}
