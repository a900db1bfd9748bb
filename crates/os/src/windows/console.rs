//! Whether a process talks to a console.
//!
//! Nearly every process has one, if only hidden, so what counts is a standard stream that leads to
//! it. That keeps what a person runs in Git Bash, where a live program often has a dead parent.
#![allow(unsafe_code)]

use std::io::IsTerminal;
use std::os::windows::io::{AsRawHandle, OwnedHandle};

use windows_sys::Wdk::Storage::FileSystem::{
    FileFsDeviceInformation, NtQueryVolumeInformationFile,
};
use windows_sys::Win32::System::IO::IO_STATUS_BLOCK;
use windows_sys::Win32::System::Threading::PROCESS_DUP_HANDLE;

use super::files;
use super::handle::Handle;
use super::standard_handles::standard_handles;
use crate::Terminal;

/// `ProcessConsoleHostProcess`, which the public headers leave out.
const CONSOLE_HOST: i32 = 49;
const FILE_DEVICE_CONSOLE: u32 = 0x50;

pub(super) fn terminal(pid: u32) -> Option<Terminal> {
    let process = Handle::try_open(pid, PROCESS_DUP_HANDLE)?;
    let streams = standard_handles(pid)?;
    // Input goes last, since it is the one that a read may be waiting on.
    let mut copies = streams.into_iter().rev().filter_map(|handle| process.copy_of(handle));
    let is_attached = copies.any(|stream| {
        // `is_terminal` knows the pipes that stand for a terminal in Git Bash.
        let ask = move || is_console(&stream) || stream.is_terminal();
        files::unless_blocked(files::PIPE_DEADLINE, ask) == Some(true)
    });
    Some(if is_attached { Terminal::Attached } else { Terminal::Unsupported })
}

/// The pid of its console's host. The low bits of the answer are flags, and 1 says that it is a host's.
pub(super) fn host(pid: u32) -> Option<u32> {
    let answer: usize = Handle::try_open(pid, 0)?.query(CONSOLE_HOST).ok()?;
    u32::try_from(answer & !3).ok().filter(|host| answer & 3 == 1 && *host != 0)
}

/// The console functions answer only for the caller's own console, so this asks for the device.
fn is_console(stream: &OwnedHandle) -> bool {
    let (mut outcome, mut kind_and_traits) = (IO_STATUS_BLOCK::default(), [0u32; 2]);
    let (handle, place) = (stream.as_raw_handle(), kind_and_traits.as_mut_ptr().cast());
    // SAFETY: a FILE_FS_DEVICE_INFORMATION is these 8 bytes. On failure they stay 0.
    unsafe {
        NtQueryVolumeInformationFile(handle, &mut outcome, place, 8, FileFsDeviceInformation)
    };
    kind_and_traits[0] == FILE_DEVICE_CONSOLE
}
