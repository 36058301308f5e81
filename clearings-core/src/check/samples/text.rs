//! Strings for a `format` or a `pattern`.

use fastrand::Rng;
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind};

/// The longest string that is made.
pub(super) const MAX_LENGTH: usize = 100_000;

/// A string in a known format.
pub(super) fn formatted(format: &str, rng: &mut Rng) -> Option<String> {
    let n = rng.u8(10..29);
    Some(match format {
        "date" => format!("2024-02-{n}"),
        "time" => format!("12:30:{n}Z"),
        "date-time" => format!("2024-02-{n}T12:30:00Z"),
        "duration" => format!("P{n}D"),
        "email" | "idn-email" => format!("a{n}@example.com"),
        "hostname" | "idn-hostname" => format!("a{n}.example.com"),
        "ipv4" => format!("192.0.2.{n}"),
        "ipv6" => format!("2001:db8::{n}"),
        "uri" | "iri" | "uri-reference" | "iri-reference" => format!("https://example.com/{n}"),
        "uuid" => format!("00000000-0000-4000-8000-0000000000{n}"),
        "json-pointer" => format!("/a/{n}"),
        "relative-json-pointer" => format!("0/{n}"),
        _ => return None,
    })
}

/// Lower-case letters.
pub(super) fn letters(length: usize, rng: &mut Rng) -> String {
    (0..length).map(|_| rng.lowercase()).collect()
}

/// A string that `pattern` is likely to match, as near to `length` characters as it allows.
pub(super) fn matching(pattern: &str, length: usize, rng: &mut Rng) -> Option<String> {
    let hir = regex_syntax::parse(&without_lookaround(pattern)).ok()?;
    let shortest = hir.properties().minimum_len().filter(|it| *it <= MAX_LENGTH)?;
    let mut text = String::new();
    spell(&hir, &mut length.saturating_sub(shortest), rng, &mut text);
    let padding = letters(length.saturating_sub(text.chars().count()), rng);
    Some(match (pattern.starts_with('^'), pattern.ends_with('$')) {
        (true, true) => text,
        (true, false) => text + &padding,
        (false, _) => padding + &text,
    })
}

/// `spare` is how many characters beyond the shortest match the repetitions may still add.
fn spell(hir: &Hir, spare: &mut usize, rng: &mut Rng, text: &mut String) {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
        HirKind::Literal(bytes) => text.push_str(&String::from_utf8_lossy(&bytes.0)),
        HirKind::Class(Class::Unicode(class)) => text.extend(member(class, rng)),
        HirKind::Capture(group) => spell(&group.sub, spare, rng, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| spell(part, spare, rng, text)),
        HirKind::Alternation(parts) => spell(&parts[rng.usize(..parts.len())], spare, rng, text),
        HirKind::Repetition(repeat) => {
            let unit = repeat.sub.properties().minimum_len().unwrap_or(1).max(1);
            let room = repeat.max.map_or(usize::MAX, |max| (max - repeat.min) as usize);
            let extra = room.min(*spare / unit);
            *spare -= extra * unit;
            for _ in 0..(repeat.min as usize + extra).min(MAX_LENGTH) {
                if text.len() <= MAX_LENGTH {
                    spell(&repeat.sub, spare, rng, text);
                }
            }
        }
    }
}

/// Prefers ASCII, where JavaScript's `\d` and `\w` agree with this parser's.
fn member(class: &ClassUnicode, rng: &mut Rng) -> Option<char> {
    let ascii = class.iter().flat_map(|range| range.start().max(' ')..=range.end().min('~'));
    rng.choice(ascii.collect::<Vec<_>>()).or_else(|| class.iter().next().map(|range| range.start()))
}

/// The parser has no lookaround. Leaving it out only widens the pattern.
fn without_lookaround(pattern: &str) -> String {
    let (mut kept, mut depth, mut escaped, mut in_class) = (String::new(), 0, false, false);
    for (at, c) in pattern.char_indices() {
        let plain = !escaped && !in_class;
        let opens =
            || ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|it| pattern[at..].starts_with(it));
        if plain && c == '(' && (depth > 0 || opens()) {
            depth += 1;
        }
        if depth == 0 {
            kept.push(c);
        } else if plain && c == ')' {
            depth -= 1;
        }
        in_class = if escaped { in_class } else { c == '[' || (in_class && c != ']') };
        escaped = !escaped && c == '\\';
    }
    kept
}
