//! What a process has open.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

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
                // The link's own mode shows how the descriptor was opened.
                let mode = fs::symlink_metadata(format!("/proc/{pid}/fd/{}", self.number))
                    .ok()?
                    .permissions()
                    .mode();
                Some(if mode & 0o200 == 0 {
                    End::PipeReader(inode)
                } else {
                    End::PipeWriter(inode)
                })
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
    let mut paths: Vec<&[u8]> = maps
        .split(|&byte| byte == b'\n')
        .filter_map(|line| Some(&line[line.iter().position(|&byte| byte == b'/')?..]))
        .collect();
    paths.dedup();
    Some(
        paths
            .into_iter()
            .map(|path| without_deleted_mark(OsStr::from_bytes(&with_newlines(path)).into()))
            .collect(),
    )
}

/// `maps` spells a newline in a path as `\012`.
fn with_newlines(mut escaped: &[u8]) -> Vec<u8> {
    let mut path = Vec::with_capacity(escaped.len());
    while let [first, rest @ ..] = escaped {
        let (byte, rest) =
            escaped.strip_prefix(br"\012").map_or((*first, rest), |rest| (b'\n', rest));
        path.push(byte);
        escaped = rest;
    }
    path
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
    let is_write_only = || {
        fs::symlink_metadata(format!("/proc/{pid}/fd/0"))
            .is_ok_and(|link| link.permissions().mode() & 0o600 == 0o200)
    };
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
