//! Linux: everything comes from `/proc`, and signals go through a pidfd.

mod cgroup;
mod descriptors;
mod links;
mod sockets;
mod stat;

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use bstr::ByteSlice;
use rustix::io::Errno;
use rustix::process::{self as sys, PidfdFlags};

use crate::backend::{Backend, Objection};
use crate::unix::kernel_pid;
use crate::{Answer, Delivery, Error, Links, Process, Service, Signal, Terminal, Use};

pub(crate) struct Linux;

impl Backend for Linux {
    fn domain(&self) -> Result<String, Error> {
        const BOOT_ID: &str = "/proc/sys/kernel/random/boot_id";
        let own_entry =
            fs::read_link("/proc/self").map_err(|error| Error::probe("/proc/self", error))?;
        if own_entry.as_os_str() != OsStr::new(&std::process::id().to_string()) {
            return Err(Error::probe("/proc", io::Error::other("it shows another PID namespace")));
        }
        let boot = fs::read_to_string(BOOT_ID).map_err(|error| Error::probe(BOOT_ID, error))?;
        Ok(format!("{}/{}", boot.trim(), own_namespace().unwrap_or_default()))
    }

    fn processes(&self) -> Result<Vec<Process>, Error> {
        stat::read_all()
    }

    fn process(&self, pid: u32) -> Result<Option<Process>, Error> {
        match stat::read(pid)? {
            Some(stat) => Ok(Some(stat.process)),
            // With `hidepid`, another user's process has no entry although it runs.
            None if kernel_pid(pid)
                .is_some_and(|pid| sys::test_kill_process(pid) == Err(Errno::PERM)) =>
            {
                Err(Error::probe(format!("process {pid}"), Errno::PERM))
            }
            None => Ok(None),
        }
    }

    fn argv(&self, pid: u32) -> Option<Vec<String>> {
        let block = read_from_memory(pid, "cmdline")?;
        // A program that sets its title pads the rest with NULs.
        let end = block.iter().rposition(|&byte| byte != 0)?;
        Some(block[..=end].split_str("\0").map(|word| word.to_str_lossy().into_owned()).collect())
    }

    fn cwd(&self, pid: u32) -> Option<PathBuf> {
        read_link(pid, "cwd").map(without_deleted_mark)
    }

    /// A path that is missing here may only be in another mount namespace, so the kernel's mark is
    /// needed too.
    fn is_cwd_deleted(&self, pid: u32) -> bool {
        read_link(pid, "cwd").is_some_and(|link| {
            let cwd = without_deleted_mark(link.clone());
            cwd != link && matches!(cwd.try_exists(), Ok(false))
        })
    }

    fn executable(&self, pid: u32) -> Option<PathBuf> {
        read_link(pid, "exe").map(without_deleted_mark)
    }

    fn environment(&self, pid: u32) -> Option<Vec<u8>> {
        read_from_memory(pid, "environ")
    }

    fn is_same_user(&self, pid: u32) -> Answer {
        let own = sys::geteuid().as_raw().to_string();
        let Some(status) = read_text(pid, "status") else { return Answer::Unknown };
        // Real, effective, saved and file system ids must all be ours: `sudo` is not.
        field(&status, "Uid:").map(|ids| ids.split_whitespace().all(|id| id == own)).into()
    }

    fn is_same_namespace(&self, pid: u32) -> Answer {
        // `NSpid` lists one pid for each namespace, from that of `/proc` inwards.
        let depth = read_text(pid, "status")
            .and_then(|status| Some(field(&status, "NSpid:")?.split_whitespace().count()));
        match depth {
            Some(depth) => (depth == 1).into(),
            None => read_link(pid, "ns/pid")
                .zip(own_namespace())
                .map(|(its, ours)| its.as_os_str() == &*ours)
                .into(),
        }
    }

    fn terminal(&self, pid: u32) -> Terminal {
        let Ok(Some(stat)) = stat::read(pid) else { return Terminal::Unknown };
        match stat.foreground_group {
            Some(group) if group == stat.process.group => Terminal::Foreground,
            Some(_) => Terminal::Background,
            None => descriptors::terminal_without_control(pid),
        }
    }

    fn service(&self, pid: u32) -> Service {
        read_text(pid, "cgroup").map_or(Service::Unknown, |groups| cgroup::service(&groups))
    }

    fn looks_nohup(&self, pid: u32) -> bool {
        let ignored = read_text(pid, "status")
            .and_then(|status| u128::from_str_radix(field(&status, "SigIgn:")?.trim(), 16).ok());
        // Node resets ignored signals, but keeps the descriptors that it was given.
        ignored.is_some_and(|mask| mask & 1 << (libc::SIGHUP - 1) != 0)
            || descriptors::are_from_nohup(pid)
    }

    fn memory_bytes(&self, pid: u32) -> Option<u64> {
        let rollup = read_text(pid, "smaps_rollup")?;
        Some((number(&rollup, "Pss:")? + number(&rollup, "SwapPss:").unwrap_or(0)) * 1024)
    }

    fn bytes_written(&self, pid: u32) -> Option<u64> {
        number(&read_text(pid, "io")?, "wchar:")
    }

    fn links(&self, pids: &[u32]) -> HashMap<u32, Links> {
        links::of(pids)
    }

    fn listeners(&self, wanted: &dyn Fn(u16) -> bool) -> Vec<(u16, u32)> {
        links::listeners(wanted)
    }

    fn has_connection(&self, pid: u32) -> bool {
        links::has_connection(pid)
    }

    fn last_calls(&self) -> HashMap<u16, std::time::Duration> {
        sockets::last_calls()
    }

    fn open_paths(&self, pid: u32) -> Option<Vec<(Use, PathBuf)>> {
        let mut paths = vec![(Use::Cwd, self.cwd(pid)?)];
        paths.extend(self.executable(pid).map(|path| (Use::Executable, path)));
        paths.extend(descriptors::open_files(pid)?.into_iter().map(|path| (Use::OpenFile, path)));
        paths.extend(
            descriptors::mapped_files(pid)?.into_iter().map(|path| (Use::MappedFile, path)),
        );
        Some(paths)
    }

    fn signal(&self, pid: u32, signal: Signal, objection: &Objection) -> Result<Delivery, Error> {
        let Some(target) = kernel_pid(pid) else { return Ok(Delivery::Gone) };
        let handle = match sys::pidfd_open(target, PidfdFlags::empty()) {
            Ok(handle) => Some(handle),
            // The last two are what a pid gives that now belongs to a thread.
            Err(Errno::SRCH | Errno::INVAL | Errno::NOENT) => return Ok(Delivery::Gone),
            // Before Linux 5.3, and under some sandboxes, the check just before the signal has to do.
            Err(Errno::NOSYS | Errno::PERM) => None,
            Err(error) => return Err(Error::Signal { pid, source: error.into() }),
        };
        if let Some(refusal) = objection()? {
            return Ok(refusal);
        }
        let signal = match signal {
            Signal::Term => sys::Signal::TERM,
            Signal::Kill => sys::Signal::KILL,
        };
        match handle.map_or_else(
            || sys::kill_process(target, signal),
            |handle| sys::pidfd_send_signal(handle, signal),
        ) {
            Ok(()) => Ok(Delivery::Sent),
            Err(Errno::SRCH) => Ok(Delivery::Gone),
            Err(error) => Err(Error::Signal { pid, source: error.into() }),
        }
    }
}

fn own_namespace() -> Option<String> {
    fs::read_link("/proc/self/ns/pid").ok()?.into_os_string().into_string().ok()
}

fn pids() -> io::Result<Vec<u32>> {
    let mut pids = Vec::new();
    for entry in fs::read_dir("/proc")? {
        pids.extend(entry?.file_name().to_str().and_then(|name| name.parse::<u32>().ok()));
    }
    Ok(pids)
}

fn read(pid: u32, file: &str) -> Option<Vec<u8>> {
    let mut content = Vec::with_capacity(8192);
    // `take` hides the file from `read_to_end`, which would ask for a size that /proc does not give.
    let file = fs::File::open(format!("/proc/{pid}/{file}")).ok()?;
    file.take(u64::MAX).read_to_end(&mut content).ok().map(|_| content)
}

/// For the files that the kernel copies out of a process's memory, where a short read is the end.
fn read_from_memory(pid: u32, file: &str) -> Option<Vec<u8>> {
    let mut content = Vec::with_capacity(16 * 1024);
    let file = fs::File::open(format!("/proc/{pid}/{file}")).ok()?;
    rustix::io::read(&file, rustix::buffer::spare_capacity(&mut content)).ok()?;
    if content.len() == content.capacity() {
        (&file).read_to_end(&mut content).ok()?;
    }
    Some(content)
}

fn read_text(pid: u32, file: &str) -> Option<String> {
    read(pid, file).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

fn read_link(pid: u32, link: &str) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/{link}")).ok()
}

/// The kernel appends a mark to the path of what has been unlinked.
fn without_deleted_mark(path: PathBuf) -> PathBuf {
    match path.as_os_str().as_bytes().strip_suffix(b" (deleted)") {
        Some(rest) if path.symlink_metadata().is_err() => OsStr::from_bytes(rest).into(),
        _ => path,
    }
}

fn field<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(label))
}

fn number(text: &str, label: &str) -> Option<u64> {
    field(text, label)?.split_whitespace().next()?.parse().ok()
}
