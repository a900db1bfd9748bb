//! The files, folders and pipes that other processes have open, through copies of their handles.
#![allow(unsafe_code)]

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::File;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use windows_sys::Win32::Storage::FileSystem::{
    FILE_TYPE, FILE_TYPE_DISK, GetFileType, GetFinalPathNameByHandleW,
};
use windows_sys::Win32::System::IO::CancelSynchronousIo;

use super::blocking::each_unless_blocked;
use super::handle::LONGEST_PATH;
use super::snapshot;

/// `SystemExtendedHandleInformation`: a count, a spare word, and then an entry for each handle.
const ALL_HANDLES: i32 = 64;

/// A pipe that has not answered by then is taken to have a read waiting on it.
pub(super) const PIPE_DEADLINE: Duration = Duration::from_millis(250);

#[repr(C)]
struct Entry {
    _object: usize,
    pid: usize,
    value: usize,
    _access: u32,
    _trace: u16,
    kind: u16,
    _attributes: [u32; 2],
}

/// For each pid, the values of its handles to files, folders, pipes and devices.
pub(super) fn handles_by_process() -> Option<HashMap<u32, Vec<usize>>> {
    // The number for "file" differs between versions, so we look at one of our own.
    let sample = File::open("NUL").ok()?;
    let buffer = snapshot::system_table(ALL_HANDLES).ok()?;
    // SAFETY: the system has filled the buffer with that many entries after two words.
    let entries: &[Entry] = unsafe {
        let words = buffer.as_ptr().cast::<usize>();
        std::slice::from_raw_parts(words.add(2).cast(), *words)
    };
    let own = (std::process::id() as usize, sample.as_raw_handle().addr());
    let file_kind = entries.iter().find(|entry| (entry.pid, entry.value) == own)?.kind;
    let mut handles = HashMap::<u32, Vec<usize>>::new();
    for entry in entries.iter().filter(|entry| entry.kind == file_kind) {
        handles.entry(entry.pid as u32).or_default().push(entry.value);
    }
    Some(handles)
}

pub(super) fn kind(file: &OwnedHandle) -> FILE_TYPE {
    // SAFETY: the handle is open.
    unsafe { GetFileType(file.as_raw_handle()) }
}

/// With links and junctions resolved.
pub(super) fn path(file: &OwnedHandle) -> Option<PathBuf> {
    let mut path = vec![0; LONGEST_PATH];
    // SAFETY: the buffer has that many units.
    let length = unsafe {
        GetFinalPathNameByHandleW(file.as_raw_handle(), path.as_mut_ptr(), LONGEST_PATH as u32, 0)
    };
    let path = path.get(..length as usize).filter(|path| !path.is_empty())?;
    Some(crate::path::native(OsString::from_wide(path).as_ref()).into_owned())
}

/// The paths of those `handles` that are files or folders, and that answer.
pub(super) fn paths_on_disk(handles: Vec<OwnedHandle>) -> Option<Vec<PathBuf>> {
    let name = |file: OwnedHandle| (kind(&file) == FILE_TYPE_DISK).then(|| path(&file))?;
    Some(each_unless_blocked(handles, PIPE_DEADLINE, name, cancel)?.into_iter().flatten().collect())
}

fn cancel(asking: &thread::JoinHandle<()>) {
    // SAFETY: the thread is ours, and only its own call is cancelled.
    unsafe { CancelSynchronousIo(asking.as_raw_handle()) };
}

/// A question about a handle waits for any call that its owner is blocked in, which may be for
/// ever. So it is asked on a thread, and `None` comes back if that takes longer than `deadline`.
pub(super) fn unless_blocked<T: Send + 'static>(
    deadline: Duration,
    ask: impl FnOnce() -> T + Send + 'static,
) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    let asking = thread::Builder::new().spawn(move || _ = sender.send(ask())).ok()?;
    let answer = receiver.recv_timeout(deadline).ok();
    if answer.is_none() {
        cancel(&asking);
    }
    answer
}
