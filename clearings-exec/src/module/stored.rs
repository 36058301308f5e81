//! The bytes behind a `Source`.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::rc::Rc;

use clearings_core::{Failure, FailureCode, Problem, ProblemKind};
use encoding_rs::Encoding;

use super::call::Call;
use super::error::{Error, Result};
use crate::protocol::{Note, Opened, Origin};

/// A source's bytes, opened when they are first needed.
pub(super) struct Stored {
    pub(super) call: Rc<Call>,
    /// What messages call the source.
    pub(super) name: String,
    /// The encoding that the routine asked for.
    pub(super) encoding: Option<&'static Encoding>,
    place: Place,
    file: RefCell<Option<File>>,
    /// As it was at the first opening.
    size: Cell<Option<u64>>,
    exit_code: Cell<Option<i32>>,
}

/// Where the bytes are.
pub(super) enum Place {
    Host(Origin),
    Memory(String),
}

/// The archive formats that are unpacked, by the end of a path.
#[derive(Clone, Copy)]
enum Packing {
    Gzip,
    Zstandard,
}

impl Stored {
    pub(super) fn new(
        call: Rc<Call>,
        place: Place,
        encoding: Option<&'static Encoding>,
    ) -> Rc<Self> {
        let name = match &place {
            Place::Host(Origin::File { path }) => path.clone(),
            Place::Host(Origin::Piped) => "piped()".to_owned(),
            Place::Host(Origin::Git { rev, path }) => format!("{rev}:{path}"),
            Place::Host(Origin::Http { name, .. }) => format!("http:{name}"),
            Place::Memory(_) => "source()".to_owned(),
        };
        let (file, size, exit_code) = <_>::default();
        Rc::new(Self { call, name, encoding, place, file, size, exit_code })
    }

    /// The number of stored bytes. Opens the source if that is not known yet.
    pub(super) fn size(self: &Rc<Self>) -> Result<u64> {
        match (&self.place, self.size.get()) {
            (Place::Memory(text), _) => Ok(text.len() as u64),
            (Place::Host(_), Some(size)) => Ok(size),
            (Place::Host(origin), None) => Ok(self.open(origin)?),
        }
    }

    /// Where the host gets the bytes, unless they are a string.
    pub(super) fn origin(&self) -> Option<&Origin> {
        if let Place::Host(origin) = &self.place { Some(origin) } else { None }
    }

    /// The exit status of the command that wrote an opened source.
    pub(super) fn exit_code(&self) -> Option<i32> {
        self.exit_code.get()
    }

    /// Whether the bytes are a string of the routine's, and so text whatever they hold or declare.
    pub(super) fn is_string(&self) -> bool {
        matches!(self.place, Place::Memory(_))
    }

    pub(super) fn is_packed(&self) -> bool {
        self.packing().is_some()
    }

    /// The stored bytes. Pass what goes wrong in reading them to [`Self::failed`].
    pub(super) fn bytes(self: &Rc<Self>) -> Result<impl Read + 'static> {
        Ok(Bytes { stored: Rc::clone(self), offset: 0, size: self.size()? })
    }

    /// The same, unpacked. An archive that is cut short or damaged gives an error, not an end.
    pub(super) fn unpacked(self: &Rc<Self>) -> Result<Box<dyn Read>> {
        let bytes = self.bytes()?;
        Ok(match self.packing() {
            None => Box::new(bytes),
            Some(Packing::Gzip) => Box::new(flate2::read::MultiGzDecoder::new(bytes)),
            Some(Packing::Zstandard) => {
                Box::new(zstd::Decoder::new(bytes).map_err(|error| self.failed(error))?)
            }
        })
    }

    /// Tells the host that reading went wrong, so that catching the error hides nothing.
    pub(super) fn failed(&self, error: io::Error) -> Error {
        let error = match error.downcast::<Failure>() {
            Ok(known_to_host) => return known_to_host.into(),
            Err(error) => error,
        };
        let verb = if self.is_packed() { "unpacked" } else { "read" };
        let message = format!("`{}` could not be {verb} to its end: {error}.", self.name);
        let problem = Problem::new(ProblemKind::ReadFailed, &self.name, &message);
        self.call.host.tell(&Note::Problem(problem));
        Failure::new(FailureCode::ReadFailed, message).into()
    }

    /// Gives up the descriptor until the next read.
    pub(super) fn close(&self) {
        self.file.take();
    }

    fn open(self: &Rc<Self>, origin: &Origin) -> std::result::Result<u64, Failure> {
        Ok(self.adopt(self.call.host.open(origin)?))
    }

    /// Takes what the host has opened for this source, and gives the number of stored bytes.
    pub(super) fn adopt(self: &Rc<Self>, opened: Opened) -> u64 {
        self.call.note_open(self);
        self.file.replace(Some(opened.file));
        self.exit_code.set(opened.exit_code);
        let size = self.size.get().unwrap_or(opened.size);
        self.size.set(Some(size));
        size
    }

    fn packing(&self) -> Option<Packing> {
        let (Origin::File { path } | Origin::Git { path, .. }) = self.origin()? else {
            return None;
        };
        match path.rsplit_once('.')?.1 {
            "gz" | "GZ" => Some(Packing::Gzip),
            "zst" | "ZST" => Some(Packing::Zstandard),
            _ => None,
        }
    }

    fn read_at(self: &Rc<Self>, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let origin = match &self.place {
            Place::Host(origin) => origin,
            Place::Memory(text) => {
                let offset = usize::try_from(offset).map_err(io::Error::other)?;
                return (&text.as_bytes()[offset..]).read(buffer);
            }
        };
        if self.file.borrow().is_none() {
            self.open(origin).map_err(io::Error::other)?;
        }
        self.file.borrow().as_ref().expect("it was just opened").read_at(buffer, offset)
    }
}

/// One pass over the stored bytes, up to where they ended when they were first opened.
struct Bytes {
    stored: Rc<Stored>,
    offset: u64,
    size: u64,
}

impl Read for Bytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = usize::try_from(self.size - self.offset).unwrap_or(usize::MAX);
        let wanted = buffer.len().min(left);
        if wanted == 0 {
            return Ok(0);
        }
        match self.stored.read_at(&mut buffer[..wanted], self.offset)? {
            0 => Err(io::Error::other("it shrank while it was being read")),
            read => {
                self.offset += read as u64;
                Ok(read)
            }
        }
    }
}
