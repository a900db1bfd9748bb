//! An open process. While it is open, its pid cannot pass to another.
#![allow(unsafe_code)]

use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::PathBuf;
use std::{io, ptr};

use windows_sys::Wdk::System::Threading::{
    NtQueryInformationProcess, PROCESSINFOCLASS, ProcessBasicInformation,
};
use windows_sys::Win32::Foundation::{
    DUPLICATE_SAME_ACCESS, DuplicateHandle, ERROR_INVALID_PARAMETER, FILETIME, HANDLE, NTSTATUS,
    RtlNtStatusToDosError, WAIT_OBJECT_0,
};
use windows_sys::Win32::Security::{
    GetLengthSid, GetTokenInformation, TOKEN_QUERY, TOKEN_USER, TokenElevation, TokenUser,
};
use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
use windows_sys::Win32::System::ProcessStatus::{
    K32EnumProcessModulesEx, K32GetModuleFileNameExW, LIST_MODULES_ALL,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, GetProcessTimes, OpenProcess, OpenProcessToken, PROCESS_ACCESS_RIGHTS,
    PROCESS_BASIC_INFORMATION, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE,
    QueryFullProcessImageNameW, TerminateProcess, WaitForSingleObject,
};

use super::snapshot;
use crate::{Process, RunState};

/// In UTF-16 units.
pub(super) const LONGEST_PATH: usize = 32 * 1024;

pub(super) struct Handle(OwnedHandle);

/// Whom a process runs as. An elevated one differs from its user as `sudo` does.
#[derive(PartialEq, Eq)]
pub(super) struct Account {
    pub user: Vec<u8>,
    pub is_elevated: bool,
}

impl Handle {
    /// With `rights`, and those needed to identify it. `Ok(None)` if there is no such process.
    pub fn open(pid: u32, rights: PROCESS_ACCESS_RIGHTS) -> io::Result<Option<Self>> {
        // The system ignores the two lowest bits, and would open a neighbour.
        if !pid.is_multiple_of(4) {
            return Ok(None);
        }
        let rights = rights | PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE;
        // SAFETY: the call takes no pointers, and a handle that it returns is ours to close.
        unsafe {
            match OpenProcess(rights, 0, pid) {
                handle if !handle.is_null() => Ok(Some(Self(OwnedHandle::from_raw_handle(handle)))),
                _ => match io::Error::last_os_error() {
                    error if error.raw_os_error() == Some(ERROR_INVALID_PARAMETER as i32) => {
                        Ok(None)
                    }
                    error => Err(error),
                },
            }
        }
    }

    /// `None` if it is gone or closed to us.
    pub fn try_open(pid: u32, rights: PROCESS_ACCESS_RIGHTS) -> Option<Self> {
        Self::open(pid, rights).ok()?
    }

    pub fn raw(&self) -> HANDLE {
        self.0.as_raw_handle()
    }

    /// `T` must be the plain structure that `class` fills.
    pub fn query<T: Default>(&self, class: PROCESSINFOCLASS) -> io::Result<T> {
        let (mut value, size) = (T::default(), size_of::<T>() as u32);
        // SAFETY: the system writes at most `size` bytes.
        checked(unsafe {
            NtQueryInformationProcess(
                self.raw(),
                class,
                (&raw mut value).cast(),
                size,
                ptr::null_mut(),
            )
        })?;
        Ok(value)
    }

    /// Only a snapshot tells whether it is running or suspended.
    pub fn describe(&self) -> io::Result<Process> {
        let basic: PROCESS_BASIC_INFORMATION = self.query(ProcessBasicInformation)?;
        let mut times = [FILETIME::default(); 4];
        let [created, exited, kernel, user] = &mut times;
        // SAFETY: each pointer is to a FILETIME.
        succeeded(unsafe { GetProcessTimes(self.raw(), created, exited, kernel, user) })?;
        let [created, _, kernel, user] =
            times.map(|time| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime));
        let (pid, ppid) = (basic.UniqueProcessId as u32, basic.InheritedFromUniqueProcessId as u32);
        let program = self.executable().unwrap_or_default();
        Ok(Process {
            name: program.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            // One that has exited can be opened for as long as anyone has a handle to it.
            state: if self.has_exited() { RunState::Defunct } else { RunState::Sleeping },
            ..snapshot::timed(pid, ppid, created, kernel + user)
        })
    }

    pub fn has_exited(&self) -> bool {
        // SAFETY: the handle is open.
        unsafe { WaitForSingleObject(self.raw(), 0) == WAIT_OBJECT_0 }
    }

    pub fn executable(&self) -> Option<PathBuf> {
        let (mut path, mut length) = (vec![0; LONGEST_PATH], LONGEST_PATH as u32);
        // SAFETY: the buffer has `length` units.
        succeeded(unsafe {
            QueryFullProcessImageNameW(self.raw(), 0, path.as_mut_ptr(), &mut length)
        })
        .ok()?;
        Some(OsString::from_wide(&path[..length as usize]).into())
    }

    /// The libraries that it has loaded. Needs `PROCESS_QUERY_INFORMATION` and `PROCESS_VM_READ`.
    pub fn modules(&self) -> Vec<PathBuf> {
        let (mut modules, mut filled) = (vec![ptr::null_mut(); 4096], 0);
        let size = size_of_val(modules.as_slice()) as u32;
        // SAFETY: the buffer has `size` bytes. On failure `filled` stays 0.
        unsafe {
            K32EnumProcessModulesEx(
                self.raw(),
                modules.as_mut_ptr(),
                size,
                &mut filled,
                LIST_MODULES_ALL,
            )
        };
        modules.truncate(filled as usize / size_of::<HANDLE>());
        let mut path = vec![0; LONGEST_PATH];
        let name = |module| {
            // SAFETY: the buffer has that many units.
            let length = unsafe {
                K32GetModuleFileNameExW(self.raw(), module, path.as_mut_ptr(), LONGEST_PATH as u32)
            };
            (length > 0).then(|| OsString::from_wide(&path[..length as usize]).into())
        };
        modules.into_iter().filter_map(name).collect()
    }

    pub fn account(&self) -> io::Result<Account> {
        let (mut token, mut filled) = (ptr::null_mut(), 0);
        // Room for a TOKEN_USER and the longest SID.
        let (mut user, mut elevation) = ([0u64; 16], 0u32);
        // SAFETY: the token is ours to close, each buffer has the size given, and the SID lies
        // inside `user`.
        unsafe {
            succeeded(OpenProcessToken(self.raw(), TOKEN_QUERY, &mut token))?;
            let _closed_on_return = OwnedHandle::from_raw_handle(token);
            let size = size_of_val(&user) as u32;
            succeeded(GetTokenInformation(
                token,
                TokenUser,
                user.as_mut_ptr().cast(),
                size,
                &mut filled,
            ))?;
            let place = (&raw mut elevation).cast();
            succeeded(GetTokenInformation(token, TokenElevation, place, 4, &mut filled))?;
            let sid = (*user.as_ptr().cast::<TOKEN_USER>()).User.Sid;
            let user = std::slice::from_raw_parts(sid.cast(), GetLengthSid(sid) as usize).to_vec();
            Ok(Account { user, is_elevated: elevation != 0 })
        }
    }

    /// Needs `PROCESS_VM_READ`.
    pub fn read(&self, address: usize, length: usize) -> Option<Vec<u8>> {
        let mut bytes = vec![0u8; length];
        let (from, to) = (ptr::without_provenance(address), bytes.as_mut_ptr().cast());
        // SAFETY: the buffer has `length` bytes. The address is the other process's, and is checked.
        succeeded(unsafe { ReadProcessMemory(self.raw(), from, to, length, ptr::null_mut()) })
            .ok()?;
        Some(bytes)
    }

    /// Our own copy of one of its handles. Needs `PROCESS_DUP_HANDLE`.
    pub fn copy_of(&self, its_handle: usize) -> Option<OwnedHandle> {
        let (source, mut copy) = (ptr::without_provenance_mut(its_handle), ptr::null_mut());
        // SAFETY: the source is left open, and the copy is ours to close.
        unsafe {
            let own = GetCurrentProcess();
            succeeded(DuplicateHandle(
                self.raw(),
                source,
                own,
                &mut copy,
                0,
                0,
                DUPLICATE_SAME_ACCESS,
            ))
            .ok()?;
            Some(OwnedHandle::from_raw_handle(copy))
        }
    }

    /// Needs `PROCESS_TERMINATE`.
    pub fn terminate(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        succeeded(unsafe { TerminateProcess(self.raw(), 1) })
    }
}

pub(super) fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

pub(super) fn checked(status: NTSTATUS) -> io::Result<()> {
    match status {
        0.. => Ok(()),
        // SAFETY: the call only looks a number up.
        _ => Err(io::Error::from_raw_os_error(unsafe { RtlNtStatusToDosError(status) } as i32)),
    }
}
