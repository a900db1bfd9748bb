//! Who is at the other end of a process's pipes.
//!
//! Windows names the processes that opened a pipe's two ends, not those that hold them now. For a
//! child's standard streams both are the process that made the pipe, which keeps one end.
#![allow(unsafe_code)]

use std::os::windows::io::{AsRawHandle, OwnedHandle};

use windows_sys::Wdk::Storage::FileSystem::{
    FILE_PIPE_CLOSING_STATE, FILE_PIPE_CONNECTED_STATE, FILE_PIPE_DISCONNECTED_STATE,
    FILE_PIPE_LOCAL_INFORMATION, FILE_PIPE_SERVER_END, FilePipeLocalInformation,
    NtQueryInformationFile,
};
use windows_sys::Win32::Foundation::{STATUS_PIPE_BROKEN, STATUS_PIPE_DISCONNECTED};
use windows_sys::Win32::Storage::FileSystem::FILE_TYPE_PIPE;
use windows_sys::Win32::System::IO::IO_STATUS_BLOCK;
use windows_sys::Win32::System::Pipes::{GetNamedPipeClientProcessId, GetNamedPipeServerProcessId};
use windows_sys::Win32::System::Threading::PROCESS_DUP_HANDLE;

use super::files;
use super::handle::Handle;
use super::standard_handles::standard_handles;
use crate::{Input, Links, Table};

enum Pipe {
    Connected {
        server: u32,
        client: u32,
        is_server_end: bool,
    },
    Closed,
    /// The process is waiting on it, which it would not be if the other end had closed.
    Awaited,
    /// A file, a console, a socket, or a pipe that nobody has connected to yet.
    Other,
}

/// `handles` are the process's file handles.
pub(super) fn links(pid: u32, handles: &[usize], table: &Table) -> Option<Links> {
    let process = Handle::try_open(pid, PROCESS_DUP_HANDLE)?;
    let [stdin, stdout, stderr] = standard_handles(pid)?;
    // Each of Git Bash's programs waits for ever on pipes of its own, which carry its signals.
    let is_git_bash = process.executable()?.with_file_name("msys-2.0.dll").exists();
    let is_wanted = |&&handle: &&usize| {
        handle == stdin || handle == stdout || (handle != stderr && !is_git_bash)
    };
    let start = table.get(pid)?.start;
    // Whoever handed it a pipe is older than it is. A younger one is a stranger on a reused pid.
    let maker = |other: u32| table.get(other).filter(|it| it.start <= start).map(|it| it.pid);
    let mut links = Links::default();
    for &handle in handles.iter().filter(is_wanted) {
        let pipe = process.copy_of(handle).map_or(Pipe::Other, |copy| {
            files::unless_blocked(files::PIPE_DEADLINE, move || inspect(&copy))
                .unwrap_or(Pipe::Awaited)
        });
        if handle == stdin {
            links.stdin = match pipe {
                Pipe::Connected { .. } | Pipe::Awaited => Input::Open,
                Pipe::Closed => Input::Closed,
                Pipe::Other => Input::Other,
            };
        }
        let is_output = handle == stdout && handle != stdin;
        match pipe {
            Pipe::Connected { server, .. } if is_output => links.readers.extend(maker(server)),
            _ if is_output => {}
            // It serves a pipe. One that it made for a child names itself, and is tidied away.
            Pipe::Connected { server, client, is_server_end: true } if server == pid => {
                links.add_clients(table.get(client).map(|it| it.pid));
            }
            // It has called a server.
            Pipe::Connected { client, .. } if client == pid => {}
            Pipe::Connected { server, .. } => links.add_clients(maker(server)),
            Pipe::Awaited if handle == stdin => {
                links.add_clients(table.parent(pid).map(|it| it.pid))
            }
            Pipe::Awaited => links.unnamed_client = true,
            Pipe::Closed | Pipe::Other => {}
        }
    }
    Some(links)
}

fn inspect(file: &OwnedHandle) -> Pipe {
    if files::kind(file) != FILE_TYPE_PIPE {
        return Pipe::Other;
    }
    let (handle, mut outcome) = (file.as_raw_handle(), IO_STATUS_BLOCK::default());
    let mut about = FILE_PIPE_LOCAL_INFORMATION::default();
    let (place, size) = ((&raw mut about).cast(), size_of_val(&about) as u32);
    // SAFETY: the structure has `size` bytes. The query completes before the call returns.
    let status = unsafe {
        NtQueryInformationFile(handle, &mut outcome, place, size, FilePipeLocalInformation)
    };
    match (status, about.NamedPipeState) {
        (STATUS_PIPE_BROKEN | STATUS_PIPE_DISCONNECTED, _)
        | (0, FILE_PIPE_CLOSING_STATE | FILE_PIPE_DISCONNECTED_STATE) => Pipe::Closed,
        (0, FILE_PIPE_CONNECTED_STATE) => {
            let (mut server, mut client) = (0, 0);
            // SAFETY: each pointer is to a u32, which stays 0 if there is no answer.
            unsafe {
                GetNamedPipeServerProcessId(handle, &mut server);
                GetNamedPipeClientProcessId(handle, &mut client);
            }
            Pipe::Connected {
                server,
                client,
                is_server_end: about.NamedPipeEnd == FILE_PIPE_SERVER_END,
            }
        }
        _ => Pipe::Other,
    }
}
