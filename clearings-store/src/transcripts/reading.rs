//! Reading one transcript: in constant memory, and from where the last reading ended.

use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::sync::LazyLock;

use clearings_core::usage::{Client, Detail, Ledger, Recorder, fingerprint};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memmem::Finder;
use memchr::{memchr_iter, memrchr};
use serde::{Deserialize, Serialize};

use super::claude;
use super::codex::Rollout;
use super::json::{Cursor, Stop};

/// Small enough to stay in the processor's cache while its lines are searched.
const CHUNK_BYTES: usize = 128 << 10;
/// A longer line is passed over, and reported.
const MAX_LINE_BYTES: usize = 32 << 20;
/// How much of what was last read is compared, to tell a file that grew from one that was replaced.
const SEAM_BYTES: usize = 1024;

/// Every record of either client that carries counters holds this.
static COUNTERS: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(r#"usage":"#));

/// Changes whenever a file does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Stamp {
    pub(super) bytes: u64,
    inode: u64,
    changed: (i64, i64),
}

impl From<&Metadata> for Stamp {
    fn from(file: &Metadata) -> Self {
        Self { bytes: file.len(), inode: file.ino(), changed: (file.ctime(), file.ctime_nsec()) }
    }
}

/// Lines that were lost in one way.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Lost {
    count: u64,
    first: u64,
}

impl Lost {
    fn add(&mut self, line: u64) {
        self.first = if self.count == 0 { line } else { self.first };
        self.count += 1;
    }

    fn describe(self, fault: &str) -> Option<String> {
        match self.count {
            0 => None,
            1 => Some(format!("line {} is {fault}", self.first)),
            count => Some(format!("{count} lines are {fault}, from line {}", self.first)),
        }
    }
}

/// How far a transcript has been read, and what it said.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Reading {
    pub(super) recorder: Recorder,
    rollout: Rollout,
    pub(super) stamp: Stamp,
    offset: u64,
    /// The length and fingerprint of what came just before `offset`.
    seam: (usize, u64),
    lines: u64,
    malformed: Lost,
    too_long: Lost,
}

impl Reading {
    pub(super) fn new(path: &Path, client: Client, detail: Detail) -> Self {
        Self {
            recorder: Recorder::new(Ledger::new(path.display().to_string(), client), detail),
            rollout: Rollout::default(),
            stamp: Stamp::default(),
            offset: 0,
            seam: (0, 0),
            lines: 0,
            malformed: Lost::default(),
            too_long: Lost::default(),
        }
    }

    /// Whether the file is what was read, with more after it. A packed or transcoded one never is.
    pub(super) fn can_go_on(&self, path: &Path, stamp: Stamp) -> bool {
        let mut seam = vec![0; self.seam.0];
        let start = self.offset.saturating_sub(seam.len() as u64);
        (stamp.inode == self.stamp.inode && stamp.bytes > self.stamp.bytes)
            && File::open(path).and_then(|file| file.read_exact_at(&mut seam, start)).is_ok()
            && fingerprint(&seam) == self.seam.1
    }

    /// Reads what is new, and gives its size. What goes wrong is among the ledger's problems.
    pub(super) fn read(&mut self, path: &Path, stamp: Stamp, buffer: &mut Vec<u8>) -> u64 {
        let start = self.offset;
        let ending = open(path, start).and_then(|mut text| self.read_lines(&mut text, buffer));
        self.stamp = if ending.is_ok() { stamp } else { Stamp::default() };
        let ending = match ending {
            Ok(true) => None,
            Ok(false) => Some(format!("line {}, the last, is unfinished", self.lines + 1)),
            Err(error) => Some(format!("it cannot be read after line {}: {error}", self.lines)),
        };
        let too_long = self.too_long.describe(&format!("longer than {} MiB", MAX_LINE_BYTES >> 20));
        let problems = [self.malformed.describe("not JSON"), too_long, ending];
        self.recorder.ledger.problems = problems.into_iter().flatten().collect();
        self.offset - start
    }

    /// Whether the text ends with a whole record.
    fn read_lines(&mut self, text: &mut dyn Read, buffer: &mut Vec<u8>) -> io::Result<bool> {
        // `held` bytes of an unfinished line are in the buffer, after `dropped` that did not fit.
        let (mut held, mut dropped) = (0, 0);
        loop {
            if held > MAX_LINE_BYTES {
                dropped += std::mem::take(&mut held) as u64;
            }
            if buffer.len() < held + CHUNK_BYTES {
                buffer.resize(held + CHUNK_BYTES, 0);
            }
            let (new, read) = (held, text.read(&mut buffer[held..held + CHUNK_BYTES])?);
            if read == 0 {
                return Ok(dropped == 0 && self.finish(&buffer[..held]));
            }
            held += read;
            let Some(last) = memrchr(b'\n', &buffer[new..held]) else { continue };
            let (whole, mut start) = (new + last + 1, 0);
            for end in memchr_iter(b'\n', &buffer[new..whole]).map(|end| new + end) {
                self.lines += 1;
                match std::mem::take(&mut dropped) {
                    0 => self.line(&buffer[start..end], self.lines),
                    bytes => {
                        self.offset += bytes;
                        self.too_long.add(self.lines);
                    }
                }
                start = end + 1;
            }
            self.advance(&buffer[..whole]);
            buffer.copy_within(whole..held, 0);
            held -= whole;
        }
    }

    /// Takes a last line that has no line end, unless it is still being written.
    fn finish(&mut self, rest: &[u8]) -> bool {
        let is_whole = Cursor(rest).is_whole_object();
        if is_whole {
            self.line(rest, self.lines + 1);
            self.advance(rest);
        }
        is_whole || rest.trim_ascii().is_empty()
    }

    fn advance(&mut self, over: &[u8]) {
        let seam = &over[over.len().saturating_sub(SEAM_BYTES)..];
        self.seam = (seam.len(), fingerprint(seam));
        self.offset += over.len() as u64;
    }

    fn line(&mut self, line: &[u8], number: u64) {
        let line = line.trim_ascii();
        if line.is_empty() {
            return;
        }
        let mut json = Cursor(line);
        let walked = match self.recorder.ledger.client {
            _ if !line.starts_with(b"{") || !line.ends_with(b"}") => Err(Stop::Malformed),
            Client::Claude => claude::read(&mut json, &mut self.recorder),
            Client::Codex => self.rollout.read(&mut json, &mut self.recorder),
        };
        let is_sound = match walked {
            Ok(()) => json.0.is_empty(),
            Err(Stop::Malformed) => false,
            // A torn line runs into the next record, whose counters would be lost without a word.
            Err(Stop::Enough) => COUNTERS.find(line).is_none() || Cursor(line).is_whole_object(),
        };
        if !is_sound {
            self.malformed.add(number);
        }
    }
}

fn open(path: &Path, offset: u64) -> io::Result<Box<dyn Read>> {
    let mut file = File::open(path)?;
    if path.extension().is_some_and(|it| it == "zst") {
        return Ok(Box::new(zstd::Decoder::new(file)?));
    }
    file.seek(SeekFrom::Start(offset))?;
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)))
}
