//! Files that are judged before they are opened, and files that exist only in memory.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use rustix::fs::{MemfdFlags, Mode, OFlags, memfd_create};

/// A hold on whatever a path led to, which has not been opened for reading: a FIFO does not block
/// and a device sees nothing. Swapping a link afterwards cannot change what it stands for.
#[derive(Debug)]
pub(crate) struct Pinned {
    /// Where it really is, with every link followed.
    pub(crate) real_path: PathBuf,
    pub(crate) metadata: Metadata,
    handle: File,
}

impl Pinned {
    pub(crate) fn new(path: &Path) -> io::Result<Self> {
        let handle =
            File::from(rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?);
        let (real_path, metadata) = (fs::read_link(link_to(&handle))?, handle.metadata()?);
        // The name of a file deleted just now ends in " (deleted)", and would pass for another.
        if std::os::unix::fs::MetadataExt::nlink(&metadata) == 0 {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(Self { real_path, metadata, handle })
    }

    /// Opens this very file, read-only.
    pub(crate) fn open(&self) -> io::Result<File> {
        read_only(&self.handle)
    }
}

fn link_to(handle: &File) -> String {
    format!("/proc/self/fd/{}", handle.as_raw_fd())
}

/// A read-only regular file with these bytes, which touches no disk.
pub(crate) fn memory_file(bytes: &[u8]) -> io::Result<File> {
    let mut file = File::from(memfd_create("clearings", MemfdFlags::CLOEXEC)?);
    file.write_all(bytes)?;
    read_only(&file)
}

/// Another handle to an open file, through which it cannot be written.
pub(crate) fn read_only(file: &File) -> io::Result<File> {
    File::open(link_to(file))
}
