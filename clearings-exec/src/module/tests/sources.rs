use std::io::Write;
use std::os::unix::fs::FileExt;

use clearings_core::FailureCode;
use serde_json::json;

use super::world::{World, read, refuses};
use crate::module::as_failure;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn text_keeps_line_ends_and_lines_drop_them() {
    let found =
        read("\u{feff}a\r\n\nb", "[f.text(), f.lines().toArray(), f.lines().count(), f.size]");
    assert_eq!(found, json!(["a\r\n\nb", ["a", "", "b"], 3, 8]));
    assert_eq!(read("", "[f.text(), [...f.lines()], f.lines().count()]"), json!(["", [], 0]));
}

#[test]
fn a_bare_return_ends_a_line_only_where_nothing_else_does() {
    assert_eq!(read("a\rb\r", "[...f.lines()]"), json!(["a", "b"]));
    assert_eq!(read("10%\r90%\ndone\n", "[...f.lines()]"), json!(["10%\r90%", "done"]));
}

#[test]
fn digest_covers_the_stored_bytes() {
    let abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    assert_eq!(read("abc", "[f.sha256(), source('abc').sha256()]"), json!([abc, abc]));
    assert_ne!(read("\u{feff}abc", "f.sha256()"), abc);
}

#[test]
fn other_encodings_are_read_by_mark_or_by_name() {
    assert_eq!(read(utf16("\u{feff}é😀\r\n", u16::to_le_bytes), "[...f.lines()]"), json!(["é😀"]));
    assert_eq!(read(utf16("\u{feff}é", u16::to_be_bytes), "f.text()"), "é");
    assert_eq!(read(b"\x80 caf\xe9", "file('f', {encoding: 'windows-1252'}).text()"), "€ café");
    refuses(utf16("level", u16::to_le_bytes), "f.lines().count()", &["encoding: \"utf-16le\""]);
    refuses("", "file('f', {encoding: 'klingon'})", &["`encoding`", "klingon"]);
}

#[test]
fn an_invalid_byte_is_an_error_that_names_its_line() {
    for reader in
        ["text()", "json()", "yaml()", "toml()", "xml()", "csv().count()", "jsonl().count()"]
    {
        refuses(b"1\n2\n\"caf\xe9\"\n", &format!("f.{reader}"), &["`f` line 3", "encoding"]);
    }
}

#[test]
fn an_invalid_byte_in_a_log_is_replaced_and_listed_once() {
    let mut world = World::with(b"ok\nbad \xff\n");
    assert_eq!(
        world.get("[[...f.lines()], f.lines().count()]"),
        json!([["ok", "bad \u{fffd}"], 2])
    );
    assert_eq!(
        world.problems(),
        json!([{"kind": "invalid_bytes", "path": "f", "count": 1, "samples": ["line 2"],
            "message": "Invalid bytes in `f` were replaced."}])
    );
}

#[test]
fn archives_are_unpacked_to_their_last_member() {
    let mut world = World::new();
    world.put("a.gz", [gzip(b"a\n"), gzip(b"b\n")].concat());
    world.put("a.zst", zstd::encode_all(&b"a\nb\n"[..], 1).unwrap());
    let found = world.get("[file('a.gz').text(), file('a.zst').lines().count()]");
    assert_eq!(found, json!(["a\nb\n", 2]));
}

#[test]
fn an_archive_cut_anywhere_is_a_failed_read() {
    let content = b"one\ntwo\nthree\n";
    let packed = [("a.gz", gzip(content)), ("a.zst", zstd::encode_all(&content[..], 1).unwrap())];
    for (path, bytes) in packed {
        let mut world = World::new();
        for length in 0..bytes.len() {
            world.put(path, &bytes[..length]);
            let thrown = world.value(&format!("file('{path}').lines().count()")).unwrap_err();
            assert_eq!(as_failure(&thrown).unwrap().code, FailureCode::ReadFailed);
        }
        assert_eq!(world.problems()[0]["kind"], "read_failed");
    }
}

#[test]
fn an_expanding_archive_is_refused_at_the_limit() {
    let mut world = World::new();
    world.put("a.zst", zstd::encode_all(&[b'a'; 1 << 20][..], 1).unwrap().repeat(200));
    world.refuses("file('a.zst').text()", &["128 MiB"]);
    world.refuses("file('a.zst').lines().count()", &["line 1 is longer than 64 MiB"]);
    assert_eq!(world.problems().as_array().unwrap().len(), 2);
}

#[test]
fn a_source_ends_where_its_file_ended_when_it_was_opened() {
    let mut world = World::with("a\n");
    assert_eq!(world.get("(globalThis.log = f).size"), 2);
    world.host.files.borrow()["f"].write_all_at(b"b\n", 2).unwrap();
    assert_eq!(world.get("[log.text(), f.text()]"), json!(["a\n", "a\nb\n"]));

    world.host.files.borrow()["f"].set_len(1).unwrap();
    world.refuses("log.text()", &["shrank"]);
    assert_eq!(world.problems()[0]["kind"], "read_failed");
}

#[test]
fn an_old_source_gives_up_its_descriptor_and_still_reads() {
    let mut world = World::with("a\n");
    world.value("var all = Array.from({length: 300}, () => f); all.map((s) => s.text())").unwrap();
    assert_eq!(world.get("all[299].text()"), "a\n");
    assert_eq!(world.host.opened.borrow().len(), 300);
    assert_eq!(world.get("all[0].text()"), "a\n");
    assert_eq!(world.host.opened.borrow().len(), 301);
}

#[test]
fn a_stream_is_lazy_and_can_be_used_again() {
    let script = "((s) => [Iterator.from(s).take(1).toArray(), [...s], s])(f.lines())";
    assert_eq!(read("a\nb\n", script), json!([["a"], ["a", "b"], ["a", "b"]]));
    refuses("a\n", "f.lines().length", &["count()"]);
}

#[test]
fn a_failed_read_keeps_its_code_and_hint_and_a_parse_error_is_ordinary() {
    let mut world = World::with("{");
    let thrown = world.value("try { file('x').text() } catch (e) { throw e }").unwrap_err();
    let failure = as_failure(&thrown).unwrap();
    assert_eq!((failure.code, failure.hint.as_deref()), (FailureCode::Denied, Some("Ask.")));
    let caught =
        "(() => { try { file('x').size } catch (e) { return [e instanceof Error, e.code] } })()";
    assert_eq!(world.get(caught), json!([true, "denied"]));
    assert_eq!(as_failure(&world.value("f.json()").unwrap_err()), None);
    assert_eq!(world.get("[f.exists(), file('x').exists()]"), json!([true, false]));
}

#[test]
fn crlf_after_a_long_progress_bar_is_one_line_end() {
    // One of the paddings puts the end of a piece between the two characters.
    for padding in ["", "y", "yy"] {
        let text = format!("{padding}{}{}", "x\r".repeat(40_000), "a\r\n".repeat(40_000));
        assert_eq!(read(text, "f.lines().count()"), json!(80_000));
    }
}
