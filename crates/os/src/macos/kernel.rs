//! The system calls, each behind a safe function.
#![allow(unsafe_code)]

use std::ffi::{OsStr, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Duration;
use std::{io, mem, ptr};

use super::decode::{self, End, Row};
use super::layout as at;

/// `PROC_PIDREGIONPATHINFO2`, as lsof uses it: the next region that maps a file, skipping the
/// thousands that do not. It is in the kernel's sources but not in the public header.
const NEXT_MAPPED_FILE: c_int = 22;

/// Reads a value whose size may grow between asking for the size and asking for the value.
fn sysctl(name: &mut [c_int]) -> io::Result<Vec<u8>> {
    let mut ask = |buffer: *mut u8, size: &mut usize| {
        let (length, name) = (name.len() as u32, name.as_mut_ptr());
        // SAFETY: `buffer` is null or has `size` bytes, and no new value is given.
        match unsafe { libc::sysctl(name, length, buffer.cast(), size, ptr::null_mut(), 0) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    };
    for _ in 0..8 {
        let mut size = 0;
        ask(ptr::null_mut(), &mut size)?;
        // `KERN_PROCARGS2` gives the wrong part of the block to a buffer that is only just enough.
        size += size / 8 + 4096;
        let mut buffer = vec![0; size];
        match ask(buffer.as_mut_ptr(), &mut size) {
            Ok(()) => {
                buffer.truncate(size);
                return Ok(buffer);
            }
            Err(error) if error.raw_os_error() == Some(libc::ENOMEM) => {}
            Err(error) => return Err(error),
        }
    }
    Err(io::Error::from_raw_os_error(libc::ENOMEM))
}

fn rows(name: &mut [c_int]) -> io::Result<Vec<Row>> {
    let rows: Option<_> = sysctl(name)?
        .chunks(at::PROCESS_SIZE)
        .map(|bytes| decode::row(bytes).filter(|_| bytes.len() == at::PROCESS_SIZE))
        .collect();
    rows.ok_or_else(|| io::Error::other("its rows have an unknown layout"))
}

pub(super) fn all_rows() -> io::Result<Vec<Row>> {
    rows(&mut [libc::CTL_KERN, libc::KERN_PROC, libc::KERN_PROC_ALL])
}

pub(super) fn row(pid: u32) -> io::Result<Option<Row>> {
    let Ok(number) = c_int::try_from(pid) else { return Ok(None) };
    Ok(rows(&mut [libc::CTL_KERN, libc::KERN_PROC, libc::KERN_PROC_PID, number])?.pop())
}

pub(super) fn arguments(pid: u32) -> Option<Vec<u8>> {
    sysctl(&mut [libc::CTL_KERN, libc::KERN_PROCARGS2, pid.try_into().ok()?]).ok()
}

/// Fills as much of `buffer` as there is to tell, and returns that part.
fn info(pid: u32, flavor: c_int, argument: u64, buffer: &mut [u8]) -> io::Result<&[u8]> {
    let (start, size) = (buffer.as_mut_ptr().cast(), buffer.len() as c_int);
    // SAFETY: the kernel writes at most `size` bytes at `start`. `errno` is this thread's own, and
    // is cleared because 0 is returned both for a failure and for an empty list.
    let filled = unsafe {
        *libc::__error() = 0;
        libc::proc_pidinfo(pid as c_int, flavor, argument, start, size)
    };
    match (filled, io::Error::last_os_error()) {
        (..=0, error) if error.raw_os_error() != Some(0) => Err(error),
        _ => Ok(&buffer[..filled.max(0) as usize]),
    }
}

/// `Ok(None)` if the descriptor has been closed since it was listed, or its device was revoked.
fn descriptor_info<const SIZE: usize>(
    pid: u32,
    number: c_int,
    flavor: c_int,
) -> io::Result<Option<[u8; SIZE]>> {
    let mut buffer = [0; SIZE];
    let start = buffer.as_mut_ptr().cast();
    // SAFETY: the kernel writes at most `SIZE` bytes at `start`.
    if unsafe { libc::proc_pidfdinfo(pid as c_int, number, flavor, start, SIZE as c_int) } > 0 {
        return Ok(Some(buffer));
    }
    match io::Error::last_os_error() {
        error if matches!(error.raw_os_error(), Some(libc::EBADF | libc::ENOENT)) => Ok(None),
        error => Err(error),
    }
}

/// The number and kind of each descriptor.
fn descriptors(pid: u32) -> Option<Vec<(c_int, c_int)>> {
    const ENTRY: usize = size_of::<libc::proc_fdinfo>();
    let mut size = 256 * ENTRY;
    loop {
        let mut buffer = vec![0; size];
        let list = info(pid, libc::PROC_PIDLISTFDS, 0, &mut buffer).ok()?;
        if list.len() < size {
            let entry = |bytes| {
                Some((decode::u32_at(bytes, 0)? as c_int, decode::u32_at(bytes, 4)? as c_int))
            };
            return list.chunks_exact(ENTRY).map(entry).collect();
        }
        size *= 8;
    }
}

/// Its pipes and sockets, by descriptor number.
pub(super) fn ends(pid: u32) -> Option<Vec<(c_int, End)>> {
    let mut ends = Vec::new();
    for (number, kind) in descriptors(pid)? {
        let end = match kind {
            libc::PROX_FDTYPE_PIPE => {
                descriptor_info::<{ at::PIPE_SIZE }>(pid, number, at::PIPE_FLAVOR)
                    .ok()?
                    .and_then(|bytes| decode::pipe(&bytes))
            }
            libc::PROX_FDTYPE_SOCKET => {
                descriptor_info::<{ at::SOCKET_SIZE }>(pid, number, at::SOCKET_FLAVOR)
                    .ok()?
                    .and_then(|bytes| decode::socket(&bytes))
            }
            _ => None,
        };
        ends.extend(end.map(|end| (number, end)));
    }
    Some(ends)
}

/// Its open files, folders and devices, by descriptor number.
///
/// One that we may not `stat` is left out. Privacy protection closes such folders as
/// `~/Library/Mail` to us, and a folder that is closed to us cannot be one that we would remove.
pub(super) fn files(pid: u32) -> Option<Vec<(c_int, PathBuf)>> {
    let mut files = Vec::new();
    for (number, kind) in descriptors(pid)? {
        if kind != libc::PROX_FDTYPE_VNODE {
            continue;
        }
        match descriptor_info::<{ at::FILE_SIZE }>(pid, number, at::FILE_FLAVOR) {
            Ok(found) => {
                let path = found.and_then(|bytes| path_at(&bytes, at::FILE_PATH));
                files.extend(path.map(|path| (number, path)));
            }
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
            Err(_) => return None,
        }
    }
    Some(files)
}

pub(super) fn mapped_files(pid: u32) -> Vec<PathBuf> {
    let (mut paths, mut address, mut buffer) = (Vec::new(), 0, [0; at::REGION_SIZE]);
    // Asking past the last region is an error.
    while let Ok(region) = info(pid, NEXT_MAPPED_FILE, address, &mut buffer) {
        paths.extend(path_at(region, at::REGION_PATH));
        let number = |offset| decode::u64_at(region, offset).unwrap_or(0);
        match number(at::REGION_ADDRESS).checked_add(number(at::REGION_LENGTH)) {
            Some(end) if end > address => address = end,
            _ => break,
        }
    }
    paths.dedup();
    paths
}

fn path_at(bytes: &[u8], offset: usize) -> Option<PathBuf> {
    let path = decode::text_at(bytes, offset, at::PATH_SIZE)?;
    path.starts_with(b"/").then(|| OsStr::from_bytes(path).into())
}

pub(super) fn has_running_thread(pid: u32) -> bool {
    let mut buffer = [0; size_of::<libc::proc_taskinfo>()];
    let running = mem::offset_of!(libc::proc_taskinfo, pti_numrunning);
    info(pid, libc::PROC_PIDTASKINFO, 0, &mut buffer)
        .is_ok_and(|task| decode::u32_at(task, running).is_some_and(|threads| threads > 0))
}

pub(super) fn usage(pid: u32) -> Option<libc::rusage_info_v4> {
    // SAFETY: the structure holds only integers, and is the one that this flavor fills. The
    // parameter is declared as a pointer to a pointer, but is used as the structure's address.
    unsafe {
        let mut usage: libc::rusage_info_v4 = mem::zeroed();
        let failed =
            libc::proc_pid_rusage(pid as c_int, libc::RUSAGE_INFO_V4, (&raw mut usage).cast());
        (failed == 0).then_some(usage)
    }
}

/// CPU times are in Mach ticks, which are nanoseconds only on Intel.
pub(super) fn from_ticks(ticks: u64) -> Duration {
    unsafe extern "C" {
        safe fn mach_timebase_info(numerator_and_denominator: &mut [u32; 2]) -> c_int;
    }
    let mut ratio = [1, 1];
    mach_timebase_info(&mut ratio);
    let nanos = u128::from(ticks) * u128::from(ratio[0]) / u128::from(ratio[1].max(1));
    Duration::from_nanos(nanos.try_into().unwrap_or(u64::MAX))
}
