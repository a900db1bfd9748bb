//! The whole process table in one call, which needs no right to any process.
#![allow(unsafe_code)]

use std::io;
use std::time::{Duration, SystemTime};

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SYSTEM_INFORMATION_CLASS, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::handle::checked;
use crate::{Process, RunState};

/// From 1601, where a FILETIME counts from, to 1970.
const UNIX_EPOCH_AS_FILETIME: u64 = 116_444_736_000_000_000;

// Places in `Reserved1`, where the public header leaves the times unnamed.
const CREATED: usize = 24;
const USER_TIME: usize = 32;
const KERNEL_TIME: usize = 40;

const THREAD_READY: u32 = 1;
const THREAD_RUNNING: u32 = 2;
const THREAD_WAITING: u32 = 5;
const WAIT_SUSPENDED: u32 = 5;

/// What a snapshot holds, with no pointers left in it.
pub(super) struct Entry {
    pub process: Process,
    /// The logon session, which has nothing to do with [`Process::session`].
    pub logon_session: u32,
}

/// One of the system's tables, in a buffer that is aligned for it.
pub(super) fn system_table(class: SYSTEM_INFORMATION_CLASS) -> io::Result<Vec<u64>> {
    let mut size: u32 = 512 * 1024;
    loop {
        let (mut buffer, mut needed) = (vec![0u64; size.div_ceil(8) as usize], 0);
        // SAFETY: the buffer has at least `size` bytes.
        match unsafe {
            NtQuerySystemInformation(class, buffer.as_mut_ptr().cast(), size, &mut needed)
        } {
            STATUS_INFO_LENGTH_MISMATCH if size < 1 << 29 => {
                size = (size * 2).max(needed.saturating_add(needed / 8));
            }
            status => return checked(status).map(|()| buffer),
        }
    }
}

pub(super) fn read() -> io::Result<Vec<Entry>> {
    let buffer = system_table(SystemProcessInformation)?;
    let mut entries = Vec::new();
    let mut next = buffer.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>();
    loop {
        // SAFETY: the system has filled the buffer with a chain of these structures, each followed
        // by its threads and pointing at a name in the same buffer. Wine does not align them.
        let (row, threads, name) = unsafe {
            let row = next.read_unaligned();
            let first = next.add(1).cast::<SYSTEM_THREAD_INFORMATION>();
            let thread = |index| first.add(index).read_unaligned();
            let threads: Vec<_> = (0..row.NumberOfThreads as usize).map(thread).collect();
            let name = match usize::from(row.ImageName.Length) / 2 {
                0 => &[][..],
                length => std::slice::from_raw_parts(row.ImageName.Buffer, length),
            };
            (row, threads, name)
        };
        let time =
            |at: usize| row.Reserved1[at..].first_chunk().map_or(0, |it| u64::from_le_bytes(*it));
        let process = Process {
            name: String::from_utf16_lossy(name),
            state: state(&threads),
            ..timed(
                row.UniqueProcessId as u32,
                row.Reserved2 as u32,
                time(CREATED),
                time(USER_TIME) + time(KERNEL_TIME),
            )
        };
        // Pid 0 stands for idle processors.
        if process.pid != 0 {
            entries.push(Entry { process, logon_session: row.SessionId });
        }
        if row.NextEntryOffset == 0 {
            return Ok(entries);
        }
        next = next.wrapping_byte_add(row.NextEntryOffset as usize);
    }
}

/// A process with no name yet. Its times are in steps of 100 ns.
pub(super) fn timed(pid: u32, ppid: u32, created: u64, cpu: u64) -> Process {
    let span = |steps: u64| Duration::from_micros(steps / 10);
    let started = SystemTime::UNIX_EPOCH + span(created.saturating_sub(UNIX_EPOCH_AS_FILETIME));
    Process {
        pid,
        ppid,
        start: created,
        name: String::new(),
        state: RunState::Sleeping,
        group: 0,
        session: 0,
        age: started.elapsed().unwrap_or_default(),
        cpu: span(cpu),
    }
}

fn state(threads: &[SYSTEM_THREAD_INFORMATION]) -> RunState {
    let is_suspended = |thread: &SYSTEM_THREAD_INFORMATION| {
        (thread.ThreadState, thread.WaitReason) == (THREAD_WAITING, WAIT_SUSPENDED)
    };
    if threads.is_empty() {
        RunState::Defunct
    } else if threads.iter().any(|it| matches!(it.ThreadState, THREAD_READY | THREAD_RUNNING)) {
        RunState::Running
    } else if threads.iter().all(is_suspended) {
        RunState::Stopped
    } else {
        RunState::Sleeping
    }
}
