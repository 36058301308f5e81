//! As much of SQLite's spelling as it takes to compare and splice its statements.

use std::ops::Range;

/// A name, quoted.
pub(super) fn name(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// A string literal.
pub(super) fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// Where each token is. Spaces and comments are none.
fn spans(sql: &str) -> Vec<Range<usize>> {
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(&first) = sql.as_bytes().get(at) {
        let rest = &sql[at..];
        let through = |end: &str, from: usize| {
            rest[from..].find(end).map_or(rest.len(), |it| from + it + end.len())
        };
        let (length, is_token) = match first {
            _ if first.is_ascii_whitespace() => (1, false),
            _ if rest.starts_with("--") => (through("\n", 2), false),
            _ if rest.starts_with("/*") => (through("*/", 2), false),
            b'\'' | b'"' | b'`' => (quoted(rest), true),
            b'x' | b'X' if rest[1..].starts_with('\'') => (1 + quoted(&rest[1..]), true),
            b'[' => (through("]", 1), true),
            _ => (word(rest.as_bytes()).max(1), true),
        };
        spans.extend(is_token.then_some(at..at + length));
        at += length;
    }
    spans
}

/// The length of quoted text, in which a doubled quote stands for one.
fn quoted(text: &str) -> usize {
    let (quote, mut at) = (&text[..1], 0);
    while text[at..].starts_with(quote) {
        at = text[at + 1..].find(quote).map_or(text.len(), |end| at + end + 2);
    }
    at
}

/// The length of a word or a number.
fn word(text: &[u8]) -> usize {
    let is_number = matches!(text, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
    let belongs = |at: usize| match text[at] {
        b'.' => is_number,
        b'+' | b'-' => is_number && text[at - 1].eq_ignore_ascii_case(&b'e'),
        byte => byte.is_ascii_alphanumeric() || !byte.is_ascii() || matches!(byte, b'_' | b'$'),
    };
    (0..text.len()).take_while(|at| belongs(*at)).count()
}

/// The tokens, with all that is in parentheses as one.
pub(super) fn terms(sql: &str) -> Vec<&str> {
    let (mut terms, mut depth, mut start) = (Vec::new(), 0_usize, 0);
    for span in spans(sql) {
        start = if depth == 0 { span.start } else { start };
        match &sql[span.clone()] {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            _ => {}
        }
        terms.extend((depth == 0).then(|| &sql[start..span.end]));
    }
    terms
}

/// What is between the parentheses of a term that has them.
pub(super) fn inside(term: &str) -> Option<&str> {
    term.strip_circumfix('(', ')')
}

/// The tokens, spelt so that case and the quoting of names make no difference.
pub(super) fn words(sql: &str) -> Vec<String> {
    spans(sql).into_iter().map(|span| plain(&sql[span])).collect()
}

/// The words in double quotes, in lower case.
pub(super) fn double_quoted(sql: &str) -> Vec<String> {
    spans(sql)
        .into_iter()
        .map(|span| &sql[span])
        .filter(|it| it.starts_with('"'))
        .map(plain)
        .collect()
}

fn plain(token: &str) -> String {
    match token.as_bytes()[0] {
        b'\'' => token.to_owned(),
        b'"' | b'`' | b'[' => {
            let name = token.get(1..token.len() - 1).unwrap_or_default();
            name.replace(&token[..1].repeat(2), &token[..1]).to_ascii_lowercase()
        }
        _ => token.to_ascii_lowercase(),
    }
}

/// Whether two pieces of SQL differ only in spelling. A double-quoted word is text where it names
/// nothing, so its case counts.
pub(super) fn are_alike(one: &str, other: &str) -> bool {
    fn tokens(sql: &str) -> Vec<&str> {
        let all = spans(sql).into_iter().map(|span| &sql[span]);
        all.filter(|token| !token.eq_ignore_ascii_case("asc")).collect()
    }
    let is_alike = |(a, b): (&&str, &&str)| match a.starts_with('"') && b.starts_with('"') {
        true => a == b,
        false => plain(a) == plain(b),
    };
    let (one, other) = (tokens(one), tokens(other));
    one.len() == other.len() && one.iter().zip(&other).all(is_alike)
}

/// A statement as SQLite keeps it, ended. It may have kept a comment after the last token.
pub(super) fn ended(statement: &str) -> String {
    format!("{};", &statement[..spans(statement).last().map_or(0, |span| span.end)])
}

/// A user's statements, without those that tune a connection or make SQLite's own tables.
/// Refuses any that could reach another file.
pub(super) fn self_contained(sql: &str) -> Result<String, String> {
    if sql.contains('\0') {
        return Err("it is neither text nor a SQLite database".to_owned());
    }
    let spans = spans(sql);
    // A parameter such as `$a(')` hides a quote from SQLite and not from `spans`.
    if spans.iter().any(|span| sql[span.clone()].starts_with(['$', '@', ':', '#'])) {
        return Err("it has a parameter, which no schema can".to_owned());
    }
    let mut kept = String::new();
    for statement in spans.split_inclusive(|span| &sql[span.clone()] == ";") {
        let start = |count: usize| {
            words(&sql[statement[0].start..statement[count.min(statement.len()) - 1].end])
        };
        match start(3).iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["attach", ..] => return Err("it attaches another database".to_owned()),
            ["pragma", name, ..] if name != "writable_schema" => {}
            ["vacuum" | "explain", ..] => {}
            ["create", "table", name] if name.starts_with("sqlite_") => {}
            _ => kept.extend([&sql[statement[0].start..statement[statement.len() - 1].end], "\n"]),
        }
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_comments_and_parentheses_hide_what_is_in_them() {
        let sql = "a 'b'',(' /* c) */ \"d e\" (f, (g)) -- h\n x'00' - 1.5e-3, [é;]";
        assert_eq!(
            terms(sql),
            ["a", "'b'',('", "\"d e\"", "(f, (g))", "x'00'", "-", "1.5e-3", ",", "[é;]"]
        );
        assert_eq!(words("A `B``c` 'D' \"\" \""), ["a", "b`c", "'D'", "", ""]);
    }

    #[test]
    fn a_file_of_statements_reaches_no_other_file() {
        assert!(self_contained("SELECT 1; /**/ AtTaCh 'a' AS b").is_err());
        assert!(self_contained("SELECT $a('); ATTACH 'a' AS b; --')").is_err());
        let sql = "PRAGMA journal_mode=OFF; VACUUM INTO 'a'; CREATE TABLE sqlite_sequence(a); SELECT 'attach';";
        assert_eq!(self_contained(sql).unwrap(), "SELECT 'attach';\n");
    }
}
