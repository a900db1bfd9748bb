//! What a process has open.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use bstr::ByteSlice;
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};

use super::{read, without_deleted_mark};
use crate::Terminal;

pub(super) struct Descriptor {
    pub number: u32,
    target: PathBuf,
}

/// One end of a pipe, or one socket, by inode.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum End {
    PipeReader(u64),
    PipeWriter(u64),
    Socket(u64),
}

impl Descriptor {
    pub fn end(&self, pid: u32) -> Option<End> {
        let (kind, inode) = self.target.to_str()?.strip_suffix(']')?.split_once(":[")?;
        let inode = inode.parse().ok()?;
        match kind {
            "socket" => Some(End::Socket(inode)),
            "pipe" => {
                let is_reader = mode_of(pid, self.number)? & 0o200 == 0;
                Some(if is_reader { End::PipeReader(inode) } else { End::PipeWriter(inode) })
            }
            _ => None,
        }
    }
}

pub(super) fn list(pid: u32) -> Option<Vec<Descriptor>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(format!("/proc/{pid}/fd")).ok()? {
        let entry = entry.ok()?;
        match fs::read_link(entry.path()) {
            Ok(target) => {
                found.push(Descriptor { number: entry.file_name().to_str()?.parse().ok()?, target })
            }
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            Err(_) => return None,
        }
    }
    Some(found)
}

pub(super) fn open_files(pid: u32) -> Option<Vec<PathBuf>> {
    let targets = list(pid)?.into_iter().map(|descriptor| descriptor.target);
    Some(targets.filter(|target| target.is_absolute()).map(without_deleted_mark).collect())
}

pub(super) fn mapped_files(pid: u32) -> Option<Vec<PathBuf>> {
    let maps = read(pid, "maps")?;
    let paths = maps.split_str("\n").filter_map(|line| Some(&line[line.find_byte(b'/')?..]));
    let mut paths: Vec<_> = paths.collect();
    paths.dedup();
    // `maps` spells a newline in a path as `\012`.
    let unescaped = |path: &[u8]| OsString::from_vec(path.replace(r"\012", "\n")).into();
    Some(paths.into_iter().map(unescaped).map(without_deleted_mark).collect())
}

/// The link's own mode shows how the descriptor was opened.
fn mode_of(pid: u32, number: u32) -> Option<u32> {
    Some(fs::symlink_metadata(format!("/proc/{pid}/fd/{number}")).ok()?.permissions().mode())
}

/// For a process with no controlling terminal. A pseudo-terminal's node is unlinked when its window closes.
pub(super) fn terminal_without_control(pid: u32) -> Terminal {
    let Some(descriptors) = list(pid) else { return Terminal::Unknown };
    let is_open_terminal = |target: &str| {
        ["/dev/pts/", "/dev/tty", "/dev/console"].iter().any(|device| target.starts_with(device))
            && !target.ends_with(" (deleted)")
    };
    let mut standard = descriptors.iter().filter(|descriptor| descriptor.number <= 2);
    if standard.any(|descriptor| descriptor.target.to_str().is_some_and(is_open_terminal)) {
        Terminal::Attached
    } else {
        Terminal::None
    }
}

/// On a terminal, `nohup` sends output to `nohup.out`, and makes input the null device, opened for writing only.
pub(super) fn are_from_nohup(pid: u32) -> bool {
    let leads_to = |number: &str, name: &str| {
        super::read_link(pid, number).is_some_and(|target| target.ends_with(name))
    };
    let is_write_only = || mode_of(pid, 0).is_some_and(|mode| mode & 0o600 == 0o200);
    leads_to("fd/1", "nohup.out") || (leads_to("fd/0", "/dev/null") && is_write_only())
}

/// Asks the pipe itself, which also knows of writers that we may not inspect. Nothing is read from it.
pub(super) fn pipe_has_writer(pid: u32, number: u32) -> Option<bool> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC | OFlags::NOCTTY;
    let pipe = rustix::fs::open(format!("/proc/{pid}/fd/{number}"), flags, Mode::empty()).ok()?;
    let mut polled = [PollFd::new(&pipe, PollFlags::IN)];
    rustix::event::poll(&mut polled, Some(&Timespec::default())).ok()?;
    Some(!polled[0].revents().contains(PollFlags::HUP))
}
