//! The third check: is anybody using a folder? Nothing is ever ended to free one.

use std::fmt;
use std::path::{Path, PathBuf};

use mopup_base::store;
use mopup_base::text::quote;
use mopup_core::ledger::{Client, Whereabouts};
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, ledger};
use mopup_git::Checkout;
use mopup_os::{Answer, Holder, ProcessId, System, Table};

use super::Folder;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum User {
    /// A live session works in it, or made it and has not finished it.
    Session(String),
    Lock(String),
    Process {
        pid: u32,
        name: String,
    },
    /// A process that may hold it, for all that can be seen.
    Unreadable {
        pid: u32,
        name: String,
    },
}

impl fmt::Display for User {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Session(label) => write!(out, "in use by {label}"),
            Self::Lock(reason) if reason.is_empty() => {
                write!(out, "locked (`git worktree unlock`)")
            }
            Self::Lock(reason) => write!(out, "locked: {}", quote(reason)),
            Self::Process { pid, name } => write!(out, "in use by process {pid} ({})", quote(name)),
            Self::Unreadable { pid, name } => write!(
                out,
                "cannot tell whether process {pid} ({}) uses it; see sweep.ignore_unreadable",
                quote(name)
            ),
        }
    }
}

/// The writer that asked for a removal through WorktreeRemove. Its own use does not count.
#[derive(Clone, Debug)]
pub struct Caller {
    pub writer: Writer,
    pub client: Option<ProcessId>,
}

/// Who uses each of `folders`, in the same order.
pub(super) fn of_folders(
    context: &Context,
    folders: &[Folder],
    caller: Option<&Caller>,
) -> Result<Vec<Option<User>>> {
    if folders.is_empty() {
        return Ok(Vec::new());
    }
    let roots: Vec<_> = folders.iter().map(|folder| folder.root.clone()).collect();
    let (processes, sessions) = (
        by_processes(context, &roots, part_of(context, caller))?,
        Sessions::load(context, caller)?,
    );
    let user = |(folder, process): (&Folder, Option<User>)| {
        Ok(sessions.holding(folder).or(by_lock(context, &folder.git_dir, caller)?).or(process))
    };
    folders.iter().zip(processes).map(user).collect()
}

/// Where each live session and running subagent works.
pub(super) struct Sessions(Vec<Whereabouts>);

impl Sessions {
    pub fn load(context: &Context, caller: Option<&Caller>) -> Result<Self> {
        let mut places = ledger::whereabouts(context)?;
        places.retain(|place| caller.is_none_or(|caller| caller.writer != place.party.writer));
        Ok(Self(places))
    }

    pub fn holding(&self, folder: &Folder) -> Option<User> {
        let holds = |place: &&Whereabouts| {
            place.folder.starts_with(&folder.root)
                || (folder.owner() == Some(&place.party.writer) && !folder.is_finished())
        };
        self.0.iter().find(holds).map(|place| User::Session(place.party.label()))
    }

    /// Whether a session works in the checkout at `root` itself, not in a worktree nested in it.
    pub fn is_anyone_in(&self, root: &Path) -> bool {
        let mut checkouts =
            self.0.iter().filter_map(|place| Checkout::containing_resolved(&place.folder));
        checkouts.any(|checkout| checkout.outermost().root == root)
    }
}

pub(super) fn by_lock(
    context: &Context,
    git_dir: &Path,
    caller: Option<&Caller>,
) -> Result<Option<User>> {
    let Some(reason) = store::read_bytes(&git_dir.join("locked"))? else { return Ok(None) };
    let reason = String::from_utf8_lossy(&reason).trim().to_owned();
    let Some((pid, start)) = locking_client(&reason) else { return Ok(Some(User::Lock(reason))) };
    let system = &context.system;
    let began_at = |id: &ProcessId, start| match system.began_at(id, start) {
        // The system cannot tell for another PID namespace, where the start is in ticks.
        Answer::Unknown => id.start.to_string() == start,
        answer => answer == Answer::Yes,
    };
    let is_it = |id: &ProcessId| id.pid == pid && start.is_none_or(|start| began_at(id, start));
    if caller.and_then(|caller| caller.client.as_ref()).is_some_and(is_it) {
        return Ok(None);
    }
    // The ledger knows of clients in other PID namespaces, whose pid means nothing in ours.
    let may_live = |client: &Client| is_it(&client.process) && !system.is_dead(&client.process);
    let is_reused =
        |found: &ProcessId| start.is_some_and(|start| system.began_at(found, start) == Answer::No);
    let is_dead = system.identify(pid)?.as_ref().is_none_or(is_reused)
        && !Client::all(context)?.iter().any(may_live);
    Ok((!is_dead).then_some(User::Lock(reason)))
}

/// The pid and start time in `claude session NAME (pid N start TICKS)`.
fn locking_client(reason: &str) -> Option<(u32, Option<&str>)> {
    let rest = reason.strip_prefix("claude session ").or(reason.strip_prefix("claude agent "))?;
    let process = rest.strip_suffix(')')?.rsplit_once("(pid ")?.1;
    match process.split_once(" start ") {
        Some((pid, start)) => Some((pid.parse().ok()?, Some(start))),
        None => Some((process.parse().ok()?, None)),
    }
}

pub(super) fn by_processes(
    context: &Context,
    roots: &[PathBuf],
    is_asker: impl Fn(&Table, u32) -> bool,
) -> Result<Vec<Option<User>>> {
    let system = &context.system;
    let found = system.holders(roots)?;
    let harmless = &context.settings().sweep.ignore_unreadable;
    let unreadable = found.unreadable.into_iter().find(|process| {
        let name = process.name.to_lowercase();
        process.same_user == Answer::Yes
            && !harmless.iter().any(|start| name.starts_with(&start.to_lowercase()))
            && !is_sandboxed_helper(system, process.pid)
            && system.in_scope(process.pid)
            && is_still_unreadable(system, process.pid)
    });
    let unreadable =
        unreadable.map(|process| User::Unreadable { pid: process.pid, name: process.name });
    let has_holders = found.by_folder.iter().any(|holders| !holders.is_empty());
    let table = has_holders.then(|| system.scan()).transpose()?;
    let counts = |holder: &Holder| {
        table
            .as_ref()
            .is_none_or(|it| !is_harmless(system, it, holder.pid) && !is_asker(it, holder.pid))
    };
    let first = |holders: Vec<Holder>| {
        let holder = holders.into_iter().find(counts);
        holder
            .map(|holder| User::Process { pid: holder.pid, name: holder.name })
            .or(unreadable.clone())
    };
    Ok(found.by_folder.into_iter().map(first).collect())
}

/// Chromium and Electron programs shut their helpers off from the file system. The main process,
/// which does their file work, can be read.
fn is_sandboxed_helper(system: &System, pid: u32) -> bool {
    let argv = system.argv(pid).unwrap_or_default();
    // Such a helper rewrites its command line into one word.
    let mut words = argv.iter().flat_map(|arg| arg.split(' '));
    words.any(|word| {
        matches!(
            word,
            "--type=zygote"
                | "--type=renderer"
                | "--type=gpu-process"
                | "--type=utility"
                | "--type=broker"
        )
    })
}

/// A process is unreadable for a moment as it starts or exits.
fn is_still_unreadable(system: &System, pid: u32) -> bool {
    std::thread::sleep(std::time::Duration::from_millis(50));
    system
        .holders(&[])
        .map_or(true, |again| again.unreadable.iter().any(|process| process.pid == pid))
}

fn is_harmless(system: &System, table: &Table, pid: u32) -> bool {
    let Some(process) = table.get(pid) else { return true };
    let argv = system.argv(pid).unwrap_or_default();
    let is_git_with =
        |word: &str| process.name.starts_with("git") && argv.iter().any(|arg| arg == word);
    let is_our_probe = is_git_with("--no-optional-locks")
        && table.parent(pid).is_some_and(|parent| parent.name.starts_with("mopup"));
    // git's file monitor leaves when its folder does.
    pid == system.own_pid() || is_our_probe || is_git_with("fsmonitor--daemon")
}

/// Tells the processes that belong to the caller.
pub(super) fn part_of(context: &Context, caller: Option<&Caller>) -> impl Fn(&Table, u32) -> bool {
    move |table, pid| caller.is_some_and(|it| it.includes(&context.system, table, pid))
}

impl Caller {
    fn includes(&self, system: &System, table: &Table, pid: u32) -> bool {
        let Some(process) = table.get(pid) else { return false };
        let (is_above_us, is_mopup) =
            (table.is_below(system.own_pid(), pid), process.name.starts_with("mopup"));
        let Some(client) = self.client.as_ref().and_then(|client| table.find(client)) else {
            return is_above_us && is_mopup;
        };
        // Its MCP servers share its process group. Its shell commands, which may be at work, do not.
        let is_below_client = table.is_below(pid, client.pid);
        let is_helper = is_below_client && process.group == client.group && process.group != 0;
        pid == client.pid || is_helper || (is_above_us && (is_below_client || is_mopup))
    }
}
