//! Starts a program that holds nothing of its caller.
//!
//! The standard library lets a child inherit every inheritable handle, whatever its standard
//! streams are. A hook's own pipes would be among them, and the client would wait for the child.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::AsRawHandle;
use std::process::Command;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{CloseHandle, HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{
    CREATE_BREAKAWAY_FROM_JOB, CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW,
    CREATE_UNICODE_ENVIRONMENT, CreateProcessW, DeleteProcThreadAttributeList,
    EXTENDED_STARTUPINFO_PRESENT, InitializeProcThreadAttributeList,
    PROC_THREAD_ATTRIBUTE_HANDLE_LIST, PROCESS_INFORMATION, STARTF_USESTDHANDLES, STARTUPINFOEXW,
    UpdateProcThreadAttribute,
};

use super::command_line;
use super::handle::succeeded;

/// With no console at all, each git that the child runs would open a window. So it gets a hidden one.
const FLAGS: u32 = CREATE_NO_WINDOW
    | CREATE_NEW_PROCESS_GROUP
    | CREATE_UNICODE_ENVIRONMENT
    | EXTENDED_STARTUPINFO_PRESENT;

/// Starts a program that outlives its caller and holds nothing of it: it has its own console and
/// process group, null standard streams and no other handle. It gets the caller's environment with
/// the changes that `command` names; `env_clear` cannot be seen from here. An error means that the
/// program did not start.
pub fn spawn_detached(command: Command) -> io::Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let mut line = command_line::join(words.map(wide).collect::<io::Result<Vec<_>>>()?);
    line.push(0);
    let folder = command.get_current_dir().map(|folder| wide(folder.as_os_str())).transpose()?;
    let folder = folder.map(|units| [units, vec![0]].concat());
    let environment = environment(&command)?;

    let null = File::options().read(true).write(true).open("NUL")?;
    let inherited = [null.as_raw_handle()];
    let mut startup = STARTUPINFOEXW::default();
    startup.StartupInfo.cb = size_of::<STARTUPINFOEXW>() as u32;
    startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
    startup.StartupInfo.hStdInput = inherited[0];
    startup.StartupInfo.hStdOutput = inherited[0];
    startup.StartupInfo.hStdError = inherited[0];
    let mut child = PROCESS_INFORMATION::default();

    // SAFETY: every buffer outlives the calls, the strings end in NUL, and the attribute list has
    // the size that the system asked for. The two handles that come back are ours to close.
    unsafe {
        succeeded(SetHandleInformation(inherited[0], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))?;
        let mut size = 0;
        InitializeProcThreadAttributeList(ptr::null_mut(), 1, 0, &mut size);
        let mut storage = vec![0u64; size.div_ceil(8)];
        let attributes = storage.as_mut_ptr().cast();
        succeeded(InitializeProcThreadAttributeList(attributes, 1, 0, &mut size))?;
        startup.lpAttributeList = attributes;
        let mut create = |flags| {
            succeeded(CreateProcessW(
                ptr::null(),
                line.as_mut_ptr(),
                ptr::null(),
                ptr::null(),
                1,
                flags,
                environment.as_ptr().cast(),
                folder.as_ref().map_or(ptr::null(), Vec::as_ptr),
                (&raw const startup).cast(),
                &mut child,
            ))
        };
        let created = succeeded(UpdateProcThreadAttribute(
            attributes,
            0,
            PROC_THREAD_ATTRIBUTE_HANDLE_LIST as usize,
            inherited.as_ptr().cast(),
            size_of_val(&inherited),
            ptr::null_mut(),
            ptr::null(),
        ))
        // A job may end its members when the client exits. Not every job lets a process leave.
        .and_then(|()| create(FLAGS | CREATE_BREAKAWAY_FROM_JOB).or_else(|_| create(FLAGS)));
        DeleteProcThreadAttributeList(attributes);
        created?;
        CloseHandle(child.hThread);
        CloseHandle(child.hProcess);
    }
    Ok(())
}

/// Entries in order of their names, which ignore case, and then an empty one.
fn environment(command: &Command) -> io::Result<Vec<u16>> {
    let mut variables: BTreeMap<_, _> = std::env::vars_os()
        .map(|(name, value)| (name.to_ascii_uppercase(), (name, value)))
        .collect();
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => variables.insert(name.to_ascii_uppercase(), (name.into(), value.into())),
            None => variables.remove(&name.to_ascii_uppercase()),
        };
    }
    let mut block = Vec::new();
    for (name, value) in variables.values() {
        block.extend([wide(name)?, vec![b'='.into()], wide(value)?, vec![0]].concat());
    }
    block.extend([0, 0]);
    Ok(block)
}

fn wide(text: &OsStr) -> io::Result<Vec<u16>> {
    let units: Vec<u16> = text.encode_wide().collect();
    match units.contains(&0) {
        true => Err(io::Error::new(io::ErrorKind::InvalidInput, "an argument holds a NUL")),
        false => Ok(units),
    }
}
