//! What is at a path at one time: in memory, and as the name under which it is stored.

use std::fs::{self, Metadata};
use std::io::Read;
use std::path::Path;

use bstr::ByteSlice;
use mopup_base::text::{quote_path, size};
use mopup_base::{IoResultExt, Result, bail, paths};
use serde::{Deserialize, Serialize};
use sha1::{Digest, Sha1};

const LINK: u32 = 0o120_000;
const FILE: u32 = 0o100_000;
/// Begins the id of a version that was never read.
const UNREAD: &str = "unread-";
/// How far git looks for a NUL before it takes a file for text.
const BINARY_PROBE_BYTES: usize = 8_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// The id that git would give these bytes, so that git2 can pack them.
    pub id: String,
    /// As in git, but with all of the file's permissions.
    pub mode: u32,
    pub size: u64,
}

impl Version {
    /// One that is only noted. `mark` tells it from the file's other versions.
    pub(crate) fn unread(mark: &str, mode: u32, size: u64) -> Self {
        Self { id: format!("{UNREAD}{mark}"), mode, size }
    }

    pub fn was_read(&self) -> bool {
        !self.id.starts_with(UNREAD)
    }
}

pub(crate) fn id_of(bytes: &[u8]) -> String {
    let hash = Sha1::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes);
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A file, a link, or nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    /// `None` if nothing is there.
    pub mode: Option<u32>,
    /// For a link, where it points.
    pub bytes: Vec<u8>,
}

/// The two things that a change can change. Each is a list of lines, with owners of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// One line that says what kind of thing is at the path, or none if nothing is.
    Kind,
    Lines,
}

impl Content {
    /// A folder, a FIFO and a device all count as nothing, and are not opened.
    pub fn at(path: &Path, largest: u64) -> Result<Self> {
        let Some(found) = file_or_link(path)? else { return Ok(Self::default()) };
        let mut bytes = Vec::new();
        if found.is_symlink() {
            bytes = fs::read_link(path).cannot("read", path)?.into_os_string().into_encoded_bytes();
        } else if found.len() <= largest {
            bytes.reserve(usize::try_from(found.len()).unwrap_or(0) + 1);
            let read =
                |file: fs::File| file.take(largest.saturating_add(1)).read_to_end(&mut bytes);
            fs::File::open(path).and_then(read).cannot("read", path)?;
        }
        if found.len().max(bytes.len() as u64) > largest {
            bail!("{} is over the size limit of {}", quote_path(path), size(largest));
        }
        Ok(Self { mode: Some(mode_of(&found)), bytes })
    }

    pub fn version(&self) -> Option<Version> {
        Some(Version { mode: self.mode?, id: id_of(&self.bytes), size: self.bytes.len() as u64 })
    }

    pub fn is_link(&self) -> bool {
        self.mode == Some(LINK)
    }

    pub fn is_text(&self) -> bool {
        let start = &self.bytes[..self.bytes.len().min(BINARY_PROBE_BYTES)];
        !self.is_link() && start.find_byte(0).is_none()
    }

    /// The mode as git records it.
    pub fn git_mode(&self) -> Option<&'static str> {
        self.mode.map(|mode| match mode {
            LINK => "120000",
            _ if mode & 0o100 != 0 => "100755",
            _ => "100644",
        })
    }

    /// Whether git would take the two for the same.
    pub fn is_like(&self, other: &Self) -> bool {
        self.git_mode() == other.git_mode() && self.bytes == other.bytes
    }

    /// What is no text is one line.
    pub(crate) fn part(&self, part: Part) -> Vec<&[u8]> {
        match part {
            Part::Kind => Vec::from_iter(self.git_mode().map(str::as_bytes)),
            Part::Lines if self.is_text() => self.bytes.lines_with_terminator().collect(),
            Part::Lines => vec![&self.bytes],
        }
    }
}

/// A mode of the kind that git records as `kind`, with the permissions of `like` as far as they fit.
pub(crate) fn mode_like(kind: u32, like: Option<u32>) -> u32 {
    match like {
        Some(like) if like == LINK || kind == LINK => kind,
        Some(like) if (like ^ kind) & 0o100 == 0 => like,
        Some(like) if kind & 0o100 == 0 => like & !0o111,
        Some(like) => like | 0o100 | (like & 0o444) >> 2,
        None => kind,
    }
}

pub(crate) fn file_or_link(path: &Path) -> Result<Option<Metadata>> {
    match fs::symlink_metadata(path) {
        Err(error) if paths::is_absent(&error) => Ok(None),
        found => Ok(Some(found.cannot("read", path)?).filter(|it| it.is_file() || it.is_symlink())),
    }
}

pub(crate) fn mode_of(found: &Metadata) -> u32 {
    match found.is_symlink() {
        true => LINK,
        false => FILE | mopup_os::fs::permission_bits(found).unwrap_or(0o644),
    }
}
