//! What each system cannot tell or do, and what that costs its user.

use serde::Serialize;

#[derive(Serialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// A sentence about the system.
    pub cannot_tell: &'static str,
    /// A sentence about what mopup does differently because of it.
    pub cost: &'static str,
}

/// The limits of the system that this was built for.
pub fn limits() -> &'static [Limit] {
    match std::env::consts::OS {
        "linux" => LINUX,
        "macos" => MACOS,
        "windows" => WINDOWS,
        _ => OTHER,
    }
}

const LINUX: &[Limit] = &[Limit {
    cannot_tell: "Linux hides the open files of other users' processes.",
    cost: "A worktree that only another user's program is using can be swept.",
}];

const MACOS: &[Limit] = &[
    Limit {
        cannot_tell: "macOS hides the environment of its own programs, such as /bin/sh and /bin/zsh.",
        cost: "One of these is kept unless it was recorded while its client ran.",
    },
    Limit {
        cannot_tell: "macOS has no handle that pins a process.",
        cost: "Identity is checked just before a signal, which leaves microseconds for a pid to be reused.",
    },
    Limit {
        cannot_tell: "macOS counts a process's writes to disk, but not those to pipes and terminals.",
        cost: "A process that only prints is known to be at work by its CPU time alone.",
    },
    Limit {
        cannot_tell: "On macOS, a connection is seen only while it is open.",
        cost: "A server that gets only short ones is known to be in use by its CPU time and its writes.",
    },
    Limit {
        cannot_tell: "macOS hides the open files of other users' processes.",
        cost: "A worktree that only another user's program is using can be swept.",
    },
];

const WINDOWS: &[Limit] = &[
    Limit {
        cannot_tell: "Windows proves that a window is gone only when its console has ended.",
        cost: "An idle session whose console lives on without its shell or terminal is only likely abandoned.",
    },
    Limit {
        cannot_tell: "Windows cannot ask a console program to exit.",
        cost: "A process is ended outright, with no chance to clean up.",
    },
    Limit {
        cannot_tell: "Git Bash's own programs have no live parent, and keep their environment out of sight.",
        cost: "They are kept. Other programs started from Git Bash are known by their environment.",
    },
    Limit {
        cannot_tell: "Windows does not name the other end of a pipe while a read is waiting on it.",
        cost: "A helper that is waiting on such a pipe counts as in use, and is kept.",
    },
    Limit {
        cannot_tell: "On Windows, a connection is seen only while it is open.",
        cost: "A server that gets only short ones is known to be in use by its CPU time and its writes.",
    },
    Limit {
        cannot_tell: "Windows hides elevated processes, other users' processes and those inside WSL.",
        cost: "They are kept, and are not named as holders of a folder. Install mopup inside WSL too.",
    },
];

const OTHER: &[Limit] = &[Limit {
    cannot_tell: "mopup cannot inspect processes on this system.",
    cost: "No process is ended and no worktree is swept.",
}];

/// The machine's memory, in bytes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Memory {
    pub total: u64,
    pub available: u64,
    pub swap_used: u64,
}

pub fn memory() -> Option<Memory> {
    let mut machine = sysinfo::System::new().ok()?;
    machine.refresh_memory();
    Some(Memory {
        total: machine.total_memory(),
        available: machine.available_memory(),
        swap_used: machine.used_swap(),
    })
}
