//! Files that are judged before they are opened, and files that exist only in memory.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, MemfdFlags, Mode, OFlags, ResolveFlags, memfd_create, openat2};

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

/// Opens a regular file whose path has no link in it, and so is its real one. This takes less than
/// half as long as pinning. Gives nothing for any other path.
pub(crate) fn open_direct(path: &Path) -> Option<(File, Metadata)> {
    fs::symlink_metadata(path).ok().filter(Metadata::is_file)?;
    // It may have been swapped for a FIFO since.
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    let file =
        File::from(openat2(CWD, path, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS).ok()?);
    let metadata = file.metadata().ok().filter(Metadata::is_file)?;
    Some((file, metadata))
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
