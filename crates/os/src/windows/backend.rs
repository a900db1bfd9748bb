//! The answers for Windows.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use windows_sys::Win32::Storage::FileSystem::FILE_TYPE_DISK;
use windows_sys::Win32::System::Threading::{
    PROCESS_DUP_HANDLE, PROCESS_QUERY_INFORMATION, PROCESS_TERMINATE, PROCESS_VM_READ,
};

use super::handle::Handle;
use super::host::{self, Window};
use super::standard_handles::standard_handles;
use super::{console, files, pipes, service, snapshot, sockets, start_time};
use crate::backend::{Backend, Objection};
use crate::recent::Recent;
use crate::{
    Answer, Delivery, Error, Links, Process, RunState, Service, Signal, Table, Terminal, Use, path,
    portable, tcp,
};

/// For naming all of one process's files, some of which may be on a share that does not answer.
const FILES_DEADLINE: Duration = Duration::from_secs(5);

static FILE_HANDLES: Recent<HashMap<u32, Vec<usize>>> = Recent::new();
/// The process table, and each pid's logon session.
static FOREST: Recent<(Table, HashMap<u32, u32>)> = Recent::new();

pub(crate) struct Windows;

impl Windows {
    fn window(&self, pid: u32) -> Option<Window> {
        let live = |pid| Some(self.process(pid).ok()?.filter(|it| it.state != RunState::Defunct));
        let Some(host) = live(console::host(pid)?)? else {
            return Some(host::window(None, &[], None));
        };
        Some(host::window(Some(&host), &self.argv(host.pid)?, live(host.ppid)?.as_ref()))
    }
}

impl Backend for Windows {
    /// Start times are absolute, so they already differ between boots.
    fn domain(&self) -> Result<String, Error> {
        Ok("absolute/windows".to_owned())
    }

    fn processes(&self) -> Result<Vec<Process>, Error> {
        FILE_HANDLES.forget();
        FOREST.forget();
        let entries = entries()?;
        portable::share();
        Ok(entries.into_iter().map(|entry| entry.process).collect())
    }

    fn process(&self, pid: u32) -> Result<Option<Process>, Error> {
        match Handle::open(pid, 0).and_then(|found| found.map(|it| it.describe()).transpose()) {
            Ok(found) => Ok(found),
            // It is closed to us, but the table still lists it.
            Err(_) => {
                Ok(entries()?.into_iter().map(|entry| entry.process).find(|it| it.pid == pid))
            }
        }
    }

    fn argv(&self, pid: u32) -> Option<Vec<String>> {
        portable::argv(pid)
    }

    fn cwd(&self, pid: u32) -> Option<PathBuf> {
        portable::cwd(pid).map(resolved)
    }

    /// Windows refuses to delete a working folder. One that we cannot find is on a drive that only
    /// another logon has mapped.
    fn is_cwd_deleted(&self, _pid: u32) -> bool {
        false
    }

    fn executable(&self, pid: u32) -> Option<PathBuf> {
        Handle::try_open(pid, 0)?.executable()
    }

    fn environment(&self, pid: u32) -> Option<Vec<u8>> {
        portable::environment(pid)
    }

    fn is_same_user(&self, pid: u32) -> Answer {
        let account = |pid| Handle::open(pid, 0)?.ok_or(io::ErrorKind::NotFound)?.account();
        match (account(pid), account(self.own_pid())) {
            (Ok(its), Ok(ours)) => {
                (its.user == ours.user && (ours.is_elevated || !its.is_elevated)).into()
            }
            // These are the rights that every process grants to its own user.
            (Err(error), Ok(_)) if error.kind() == io::ErrorKind::PermissionDenied => Answer::No,
            _ => Answer::Unknown,
        }
    }

    /// WSL's processes are not in this table, and a container's belong to other accounts.
    fn is_same_namespace(&self, _pid: u32) -> Answer {
        Answer::Yes
    }

    fn terminal(&self, pid: u32) -> Terminal {
        match console::terminal(pid).unwrap_or(Terminal::Unknown) {
            Terminal::Attached if self.window(pid) == Some(Window::HostGone) => Terminal::None,
            terminal => terminal,
        }
    }

    fn has_lost_terminal(&self, pid: u32) -> bool {
        self.window(pid) == Some(Window::TerminalGone)
    }

    fn service(&self, pid: u32) -> Service {
        let judge = || {
            let (table, sessions) = &*FOREST.get(forest)?;
            let ancestors = table.ancestors(pid).map(|it| it.name.as_str());
            Some(service::service(*sessions.get(&pid)?, ancestors))
        };
        let judge_afresh = || {
            FOREST.forget();
            judge()
        };
        judge().or_else(judge_afresh).unwrap_or(Service::Unknown)
    }

    fn looks_nohup(&self, pid: u32) -> bool {
        let output = || {
            let [_, stdout, _] = standard_handles(pid)?;
            let copy = Handle::try_open(pid, PROCESS_DUP_HANDLE)?.copy_of(stdout)?;
            let name =
                move || files::path(&Some(copy).filter(|it| files::kind(it) == FILE_TYPE_DISK)?);
            files::unless_blocked(FILES_DEADLINE, name)?
        };
        output().is_some_and(|path| path.ends_with("nohup.out"))
    }

    fn memory_bytes(&self, pid: u32) -> Option<u64> {
        portable::private_bytes(pid)
    }

    fn bytes_written(&self, pid: u32) -> Option<u64> {
        Handle::try_open(pid, 0).and_then(|_| portable::bytes_written(pid))
    }

    fn links(&self, pids: &[u32]) -> HashMap<u32, Links> {
        let all = || {
            pids.first()?;
            let ((table, _), sockets) = (forest()?, sockets::tcp()?);
            let handles = files::handles_by_process()?;
            let links = |&pid: &u32| {
                let held = handles.get(&pid).map_or(&[][..], Vec::as_slice);
                let mut links = pipes::links(pid, held, &table)?;
                tcp::follow(pid, &sockets, &mut links);
                Some((pid, links.tidied(pid)))
            };
            Some(pids.iter().filter_map(links).collect())
        };
        all().unwrap_or_default()
    }

    fn listeners(&self, wanted: &dyn Fn(u16) -> bool) -> Vec<(u16, u32)> {
        let listening = sockets::tcp().into_iter().flatten().filter(|(_, it)| it.remote.is_none());
        listening
            .map(|(pid, it)| (it.local.port(), pid))
            .filter(|(port, _)| wanted(*port))
            .collect()
    }

    fn has_connection(&self, pid: u32) -> bool {
        sockets::tcp().into_iter().flatten().any(|(owner, it)| owner == pid && it.remote.is_some())
    }

    fn open_paths(&self, pid: u32) -> Option<Vec<(Use, PathBuf)>> {
        let rights = PROCESS_DUP_HANDLE | PROCESS_QUERY_INFORMATION | PROCESS_VM_READ;
        let (process, cwd) = (Handle::try_open(pid, rights)?, portable::cwd(pid)?);
        let handles = FILE_HANDLES.get(files::handles_by_process)?;
        let copies = handles.get(&pid).into_iter().flatten().filter_map(|&it| process.copy_of(it));
        // A handle that blocks is a pipe or a device that is being read. And were it a file, Windows
        // would refuse to rename its folder.
        let open = files::paths_on_disk(copies.collect())?;
        files::unless_blocked(FILES_DEADLINE, move || {
            let mut paths = vec![(Use::Cwd, resolved(cwd))];
            paths.extend(process.executable().map(|path| (Use::Executable, resolved(path))));
            paths.extend(open.into_iter().map(|path| (Use::OpenFile, path)));
            let libraries = process.modules().into_iter().filter(|path| !is_system_library(path));
            paths.extend(libraries.map(|path| (Use::MappedFile, resolved(path))));
            paths
        })
    }

    fn comparable(&self, path: &Path) -> PathBuf {
        path::native(path).to_string_lossy().to_uppercase().into()
    }

    fn is_start(&self, start: u64, written: &str) -> Answer {
        start_time::matches(start, written)
    }

    /// Both signals end it outright: Ctrl-C would reach everything else on its console too.
    fn signal(&self, pid: u32, _signal: Signal, objection: &Objection) -> Result<Delivery, Error> {
        portable::stop_sharing();
        let process = match Handle::open(pid, PROCESS_TERMINATE) {
            Ok(Some(process)) => process,
            Ok(None) => return Ok(Delivery::Gone),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                return Ok(objection()?.unwrap_or(Delivery::Forbidden));
            }
            Err(source) => return Err(Error::Signal { pid, source }),
        };
        if let Some(refusal) = objection()? {
            return Ok(refusal);
        }
        match process.terminate() {
            Ok(()) => Ok(Delivery::Sent),
            // We were granted the right, so this is what a process gives that is already exiting.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                Ok(if process.has_exited() { Delivery::Gone } else { Delivery::Sent })
            }
            Err(source) => Err(Error::Signal { pid, source }),
        }
    }
}

fn entries() -> Result<Vec<snapshot::Entry>, Error> {
    snapshot::read().map_err(|error| Error::probe("the process table", error))
}

fn forest() -> Option<(Table, HashMap<u32, u32>)> {
    let entries = snapshot::read().ok()?;
    let sessions = entries.iter().map(|entry| (entry.process.pid, entry.logon_session)).collect();
    let processes = entries.into_iter().map(|entry| entry.process).collect();
    Some((Table::new(String::new(), processes).ok()?, sessions))
}

fn resolved(path: PathBuf) -> PathBuf {
    path::canonicalize(&path).unwrap_or(path)
}

/// Each process has dozens of these, and resolving them all would take seconds.
fn is_system_library(path: &Path) -> bool {
    let path = path.to_string_lossy().to_ascii_lowercase();
    [r"\windows\system32\", r"\windows\syswow64\", r"\windows\winsxs\"]
        .iter()
        .any(|folder| path.get(2..).is_some_and(|rest| rest.starts_with(folder)))
}
