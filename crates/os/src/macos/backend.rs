//! The answers for macOS.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use rustix::io::Errno;
use rustix::process as sys;

use super::decode::Row;
use super::{arguments, kernel, launchd, links, start_time};
use crate::backend::{Backend, Objection};
use crate::recent::Recent;
use crate::unix::kernel_pid;
use crate::{
    Answer, Delivery, Error, Links, Process, RunState, Service, Signal, Terminal, Use, portable,
};

const LAUNCHCTL_DEADLINE: Duration = Duration::from_secs(5);
const MOST_ANCESTORS: usize = 256;

static JOBS: Recent<HashMap<u32, String>> = Recent::new();

pub(crate) struct MacOs;

impl Backend for MacOs {
    /// Start times are absolute, so they already differ between boots.
    fn domain(&self) -> Result<String, Error> {
        Ok("absolute/macos".to_owned())
    }

    fn processes(&self) -> Result<Vec<Process>, Error> {
        JOBS.forget();
        let rows = kernel::all_rows().map_err(|error| Error::probe("the process table", error))?;
        Ok(rows.into_iter().filter(|row| row.pid != 0).map(described).collect())
    }

    fn process(&self, pid: u32) -> Result<Option<Process>, Error> {
        let Some(target) = kernel_pid(pid) else { return Ok(None) };
        match kernel::row(pid).map_err(|error| Error::probe(format!("process {pid}"), error))? {
            Some(row) => Ok(Some(described(row))),
            // A sandbox may hide a process that runs.
            None if sys::test_kill_process(target) == Err(Errno::PERM) => {
                Err(Error::probe(format!("process {pid}"), Errno::PERM))
            }
            None => Ok(None),
        }
    }

    fn argv(&self, pid: u32) -> Option<Vec<String>> {
        Some(arguments::parse(&kernel::arguments(pid)?)?.argv)
    }

    fn cwd(&self, pid: u32) -> Option<PathBuf> {
        portable::cwd(pid)
    }

    fn executable(&self, pid: u32) -> Option<PathBuf> {
        portable::executable(pid)
    }

    fn environment(&self, pid: u32) -> Option<Vec<u8>> {
        arguments::parse(&kernel::arguments(pid)?)?.environment
    }

    fn is_same_user(&self, pid: u32) -> Answer {
        row(pid).map(|row| is_ours(&row)).into()
    }

    /// Containers run in a virtual machine, whose processes are not in this table.
    fn is_same_namespace(&self, _pid: u32) -> Answer {
        Answer::Yes
    }

    fn terminal(&self, pid: u32) -> Terminal {
        let Some(row) = row(pid) else { return Terminal::Unknown };
        match row.terminal_group {
            Some(group) if group == row.group => Terminal::Foreground,
            Some(_) => Terminal::Background,
            // When a window closes its terminal is revoked, and is no longer among anyone's files.
            None => kernel::files(pid).map_or(Terminal::Unknown, |files| {
                let is_terminal = |(number, path): &(i32, PathBuf)| {
                    *number <= 2 && path.to_str().is_some_and(|path| path.starts_with("/dev/tty"))
                };
                if files.iter().any(is_terminal) { Terminal::Attached } else { Terminal::None }
            }),
        }
    }

    fn service(&self, pid: u32) -> Service {
        let parent = |child: &Row| Some(child.ppid).filter(|&ppid| ppid > 1).and_then(row);
        let lineage: Vec<Row> =
            std::iter::successors(row(pid), parent).take(MOST_ANCESTORS).collect();
        // A chain that stops short of launchd changed while it was read.
        if lineage.last().is_none_or(|top| top.ppid > 1) {
            return Service::Unknown;
        }
        let Some(jobs) = JOBS.get(|| launchd::jobs(&launchctl_list()?)) else {
            return Service::Unknown;
        };
        launchd::service(&lineage, |pid| {
            jobs.get(&pid).cloned().or_else(|| {
                // Every job leads a process group. A mere child of one may have inherited its label.
                row(pid).filter(|row| row.group == pid)?;
                launchd::label_in(&self.environment(pid)?)
            })
        })
    }

    /// Node resets ignored signals, but keeps the descriptors that it was given.
    fn looks_nohup(&self, pid: u32) -> bool {
        let is_nohup_out =
            |(number, path): &(i32, PathBuf)| *number == 1 && path.ends_with("nohup.out");
        row(pid).is_some_and(|row| row.ignores_hang_up)
            || kernel::files(pid).is_some_and(|files| files.iter().any(is_nohup_out))
    }

    /// The figure that Activity Monitor shows, which includes compressed and swapped pages.
    fn memory_bytes(&self, pid: u32) -> Option<u64> {
        kernel::usage(pid).map(|usage| usage.ri_phys_footprint)
    }

    fn bytes_written(&self, pid: u32) -> Option<u64> {
        kernel::usage(pid).map(|usage| usage.ri_logical_writes + usage.ri_diskio_byteswritten)
    }

    fn links(&self, pids: &[u32]) -> HashMap<u32, Links> {
        if pids.is_empty() {
            return HashMap::new();
        }
        let rows = kernel::all_rows().unwrap_or_default();
        let ends = rows.iter().filter_map(|row| Some((row.pid, kernel::ends(row.pid)?)));
        let machine = links::Machine::new(ends.collect());
        pids.iter().filter_map(|&pid| Some((pid, machine.links(pid)?))).collect()
    }

    fn has_connection(&self, pid: u32) -> bool {
        let is_connected = |end: &super::decode::End| matches!(end, super::decode::End::Tcp(it) if it.remote.is_some());
        kernel::ends(pid).into_iter().flatten().any(|(_, end)| is_connected(&end))
    }

    fn open_paths(&self, pid: u32) -> Option<Vec<(Use, PathBuf)>> {
        let files = kernel::files(pid)?;
        // Its descriptors could be listed, so with no folder it is the folder that is gone or closed to us.
        let cwd = portable::cwd(pid);
        let mut paths = Vec::from_iter(cwd.map(|path| (Use::Cwd, path)));
        paths.extend(portable::executable(pid).map(|path| (Use::Executable, path)));
        paths.extend(files.into_iter().map(|(_, path)| (Use::OpenFile, path)));
        paths.extend(kernel::mapped_files(pid).into_iter().map(|path| (Use::MappedFile, path)));
        Some(paths)
    }

    /// On a volume that tells case apart this can only find a holder too many.
    fn comparable(&self, path: &Path) -> PathBuf {
        let lower = PathBuf::from(path.to_string_lossy().to_lowercase());
        match lower.strip_prefix("/system/volumes/data") {
            Ok(inside) => Path::new("/").join(inside),
            Err(_) => lower,
        }
    }

    fn is_start(&self, start: u64, written: &str) -> Answer {
        start_time::matches(start, written)
    }

    /// Nothing pins a process here. Pids are handed out in order, so between the last check and the
    /// signal the process would have to exit just as the count comes round to its pid.
    fn signal(&self, pid: u32, signal: Signal, objection: &Objection) -> Result<Delivery, Error> {
        let Some(target) = kernel_pid(pid) else { return Ok(Delivery::Gone) };
        let signal = match signal {
            Signal::Term => sys::Signal::TERM,
            Signal::Kill => sys::Signal::KILL,
        };
        if let Some(refusal) = objection()? {
            return Ok(refusal);
        }
        match sys::kill_process(target, signal) {
            Ok(()) => Ok(Delivery::Sent),
            Err(Errno::SRCH) => Ok(Delivery::Gone),
            Err(error) => Err(Error::Signal { pid, source: error.into() }),
        }
    }
}

fn row(pid: u32) -> Option<Row> {
    kernel::row(pid).ok()?
}

fn is_ours(row: &Row) -> bool {
    row.users == [sys::geteuid().as_raw(); 3]
}

fn described(row: Row) -> Process {
    let pid = row.pid;
    let usage = is_ours(&row).then(|| kernel::usage(pid)).flatten();
    let ticks = usage.map_or(0, |used| {
        used.ri_user_time
            + used.ri_system_time
            + used.ri_child_user_time
            + used.ri_child_system_time
    });
    let is_running =
        row.state == RunState::Sleeping && usage.is_some() && kernel::has_running_thread(pid);
    let session = kernel_pid(pid).and_then(|pid| sys::getsid(Some(pid)).ok());
    let started = SystemTime::UNIX_EPOCH + Duration::from_micros(row.start);
    Process {
        pid,
        ppid: row.ppid,
        start: row.start,
        name: row.name,
        state: if is_running { RunState::Running } else { row.state },
        group: row.group,
        session: session.map_or(0, |leader| leader.as_raw_nonzero().get().unsigned_abs()),
        age: started.elapsed().unwrap_or_default(),
        cpu: kernel::from_ticks(ticks),
    }
}

#[allow(clippy::disallowed_methods, reason = "base's runner is built on this crate")]
fn launchctl_list() -> Option<String> {
    let mut command = Command::new("/bin/launchctl");
    command.arg("list").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let mut pipe = child.stdout.take()?;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        sender.send(pipe.read_to_end(&mut bytes).map(|_| bytes))
    });
    let listing = receiver.recv_timeout(LAUNCHCTL_DEADLINE);
    if listing.is_err() {
        let _ = child.kill();
    }
    child.wait().ok().filter(|status| status.success())?;
    Some(String::from_utf8_lossy(&listing.ok()?.ok()?).into_owned())
}
