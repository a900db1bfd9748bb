//! The facts about a process that sysinfo has, for macOS and Windows. An empty answer from it means
//! that it could not tell.
#![cfg_attr(not(windows), allow(dead_code))]

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use sysinfo::UpdateKind::Always;
use sysinfo::{Pid, Process, ProcessRefreshKind as Wanted, ProcessesToUpdate, System};

/// On Windows every question walks the whole table, so those that follow a scan share one reading.
static SHARED: Mutex<Option<System>> = Mutex::new(None);

/// Until [`stop_sharing`], questions are answered as of now.
pub(crate) fn share() {
    let wanted =
        Wanted::nothing().with_cmd(Always).with_environ(Always).with_cwd(Always).with_memory();
    *SHARED.lock().unwrap_or_else(PoisonError::into_inner) = read(ProcessesToUpdate::All, wanted);
}

pub(crate) fn stop_sharing() {
    SHARED.lock().unwrap_or_else(PoisonError::into_inner).take();
}

fn read(which: ProcessesToUpdate, wanted: Wanted) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(which, false, wanted);
    Some(system)
}

fn ask_afresh<T>(pid: u32, wanted: Wanted, fact: impl Fn(&Process) -> Option<T>) -> Option<T> {
    let pid = Pid::from_u32(pid);
    fact(read(ProcessesToUpdate::Some(&[pid]), wanted)?.process(pid)?)
}

fn ask<T>(pid: u32, wanted: Wanted, fact: impl Fn(&Process) -> Option<T>) -> Option<T> {
    let shared =
        SHARED.lock().ok()?.as_ref().and_then(|all| all.process(Pid::from_u32(pid)).map(&fact));
    shared.unwrap_or_else(|| ask_afresh(pid, wanted, fact))
}

pub(crate) fn argv(pid: u32) -> Option<Vec<String>> {
    ask(pid, Wanted::nothing().with_cmd(Always), |process| {
        process.cmd().first()?;
        Some(process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect())
    })
}

pub(crate) fn environment(pid: u32) -> Option<Vec<u8>> {
    ask(pid, Wanted::nothing().with_environ(Always), |process| {
        process.environ().first()?;
        let entries = process.environ().iter();
        Some(entries.flat_map(|entry| [entry.as_encoded_bytes(), b"\0"].concat()).collect())
    })
}

pub(crate) fn cwd(pid: u32) -> Option<PathBuf> {
    let cwd = ask(pid, Wanted::nothing().with_cwd(Always), |it| Some(it.cwd()?.to_owned()))?;
    cwd.is_absolute().then(|| cwd.components().collect())
}

/// On macOS it is as the process was started: a relative path says nothing.
#[cfg(not(windows))]
pub(crate) fn executable(pid: u32) -> Option<PathBuf> {
    let path =
        ask_afresh(pid, Wanted::nothing().with_exe(Always), |it| Some(it.exe()?.to_owned()))?;
    path.is_absolute().then(|| path.canonicalize().unwrap_or(path))
}

/// On Windows, the memory committed for it alone, whether resident or paged out.
pub(crate) fn private_bytes(pid: u32) -> Option<u64> {
    ask(pid, Wanted::nothing().with_memory(), |it| {
        Some(it.virtual_memory()).filter(|bytes| *bytes > 0)
    })
}

/// Zero too if it cannot be read.
pub(crate) fn bytes_written(pid: u32) -> Option<u64> {
    ask_afresh(pid, Wanted::nothing().with_disk_usage(), |it| {
        Some(it.disk_usage().total_written_bytes)
    })
}

#[test]
fn it_knows_this_process_and_nothing_of_one_that_is_not_there() {
    for step in [share, stop_sharing] {
        step();
        let (own, absent) = (std::process::id(), 0x7fff_fff0);
        assert_eq!(argv(own), Some(std::env::args().collect()));
        assert_eq!(cwd(own), std::env::current_dir().ok());
        assert!(environment(own).unwrap().ends_with(b"\0"));
        assert_eq!((argv(absent), environment(absent), cwd(absent)), (None, None, None));
    }
}
