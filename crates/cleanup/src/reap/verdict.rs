//! What the reaper concluded about a tree, and why.

use std::fmt;
use std::time::Duration;

use mopup_base::time::rough;
use mopup_core::config::Settings;
use mopup_core::config::process_kind::Kind;
use mopup_core::protocol::Product;
use mopup_os::ProcessId;
use serde::Serialize;

#[derive(Serialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Ended automatically.
    Abandoned,
    /// Ended only when a person, or `reap.likely`, says so.
    Likely,
    Keep,
}

/// The one value from which the table, `--json`, `explain` and the journal are all written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    // Abandoned.
    HelperOfDeadClient,
    ShellOfDeadClient,
    DetachedHelper(Kind),
    BackgroundJob(Kind),
    FolderDeleted(Kind),
    StdinClosed(Kind),
    Windowless {
        idle: Duration,
    },
    Unfinished(String),
    // Likely.
    Orphan(Kind),
    OtherSource {
        pid: u32,
    },
    WindowlessButBusy {
        since: Duration,
    },
    // Kept, whatever it is.
    OutOfScope,
    OwnAncestry,
    OtherUser,
    OtherNamespace,
    Protected,
    Marked,
    Guarded(Kind),
    Under {
        label: String,
        pid: u32,
    },
    Service(String),
    InTerminal,
    Connected {
        pid: Option<u32>,
    },
    Unknown(&'static str),
    // Kept for its owner.
    LiveOwner {
        pid: u32,
    },
    LiveParent {
        pid: u32,
    },
    OwnerJustEnded,
    Heir {
        pid: u32,
    },
    MeantToOutlive,
    MayBeWork,
    Working,
    /// The verdict waits for a look at whether it computes or writes.
    NotWatched,
    // Kept for want of an owner.
    NoSignature,
    WithinGrace {
        setting: &'static str,
    },
    // Kept as a session.
    OpenWindow,
    BackgroundSession,
    NotInteractive,
    OtherProduct(Product),
    LaunchedThisPass,
    HasCrons,
    NotIdle,
}

impl Reason {
    pub(crate) fn verdict(&self) -> Verdict {
        match self {
            Self::HelperOfDeadClient
            | Self::ShellOfDeadClient
            | Self::DetachedHelper(_)
            | Self::BackgroundJob(_)
            | Self::FolderDeleted(_)
            | Self::StdinClosed(_)
            | Self::Windowless { .. }
            | Self::Unfinished(_) => Verdict::Abandoned,
            Self::Orphan(_) | Self::OtherSource { .. } | Self::WindowlessButBusy { .. } => {
                Verdict::Likely
            }
            _ => Verdict::Keep,
        }
    }

    /// Whether it is ended without a person having chosen it.
    pub(super) fn is_due(&self, settings: &Settings) -> bool {
        match self.verdict() {
            Verdict::Abandoned => true,
            Verdict::Likely => settings.reap.likely && !self.needs_a_person(),
            Verdict::Keep => false,
        }
    }

    /// Likely, and yet not for `reap.likely` to end.
    pub fn needs_a_person(&self) -> bool {
        matches!(self, Self::WindowlessButBusy { .. } | Self::OtherSource { .. })
    }

    pub(crate) fn idle(&self) -> Option<Duration> {
        match self {
            Self::Windowless { idle } => Some(*idle),
            _ => None,
        }
    }

    /// A stable name, for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::HelperOfDeadClient => "helper-of-dead-client",
            Self::ShellOfDeadClient => "shell-of-dead-client",
            Self::DetachedHelper(_) => "detached-helper",
            Self::BackgroundJob(_) => "background-job",
            Self::FolderDeleted(_) => "folder-deleted",
            Self::StdinClosed(_) => "stdin-closed",
            Self::Windowless { .. } => "windowless",
            Self::Unfinished(_) => "unfinished",
            Self::Orphan(_) => "orphan",
            Self::OtherSource { .. } => "other-source",
            Self::WindowlessButBusy { .. } => "windowless-but-busy",
            Self::OutOfScope => "out-of-scope",
            Self::OwnAncestry => "own-ancestry",
            Self::OtherUser => "other-user",
            Self::OtherNamespace => "other-namespace",
            Self::Protected => "protected",
            Self::Marked => "marked",
            Self::Guarded(kind) => kind.name(),
            Self::Under { .. } => "under",
            Self::Service(_) => "service",
            Self::InTerminal => "in-terminal",
            Self::Connected { .. } => "connected",
            Self::Unknown(_) | Self::NotWatched => "unknown",
            Self::LiveOwner { .. } => "live-owner",
            Self::LiveParent { .. } => "live-parent",
            Self::OwnerJustEnded => "owner-just-ended",
            Self::Heir { .. } => "heir",
            Self::MeantToOutlive => "meant-to-outlive",
            Self::MayBeWork => "may-be-work",
            Self::Working => "working",
            Self::NoSignature => "no-signature",
            Self::WithinGrace { .. } => "within-grace",
            Self::OpenWindow => "open-window",
            Self::BackgroundSession => "background-session",
            Self::OtherProduct(_) => "other-product",
            Self::NotInteractive => "not-interactive",
            Self::LaunchedThisPass => "launched-this-pass",
            Self::HasCrons => "has-crons",
            Self::NotIdle => "not-idle",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let text = match self {
            Self::HelperOfDeadClient => "helper of a dead client",
            Self::ShellOfDeadClient => "tool shell of a dead client",
            Self::DetachedHelper(kind) => &format!("{kind} of a dead client"),
            Self::BackgroundJob(kind) => {
                &format!("{kind} that a dead client started with a plain &")
            }
            Self::FolderDeleted(kind) => &format!("orphaned {kind} whose folder is deleted"),
            Self::StdinClosed(kind) => &format!("orphaned {kind} whose input is closed"),
            Self::Windowless { idle } => &format!("lost its window, idle for {}", rough(*idle)),
            Self::Unfinished(reason) => &format!("left by an interrupted pass: {reason}"),
            Self::Orphan(kind) => &format!("orphaned {kind} with no known owner"),
            Self::OtherSource { pid } => {
                &format!("its client is dead, but {pid} may have started it")
            }
            Self::WindowlessButBusy { since } => {
                &format!("lost its window, but has said busy for {}", rough(*since))
            }
            Self::OutOfScope => "outside MOPUP_SCOPE",
            Self::OwnAncestry => "mopup itself runs under it",
            Self::OtherUser => "belongs to another user",
            Self::OtherNamespace => "in another PID namespace",
            Self::Protected => "matches reap.protect",
            Self::Marked => "marked by mopup keep",
            Self::Guarded(Kind::Client | Kind::Agent) => {
                "live client with no status file that matches it"
            }
            Self::Guarded(kind) => &format!("{kind}: never ended"),
            Self::Under { label, pid } => &format!("runs under {label} ({pid})"),
            Self::Service(name) => {
                &format!("runs as the service {}", mopup_base::text::quote(name))
            }
            Self::InTerminal => "in use in a terminal",
            Self::Connected { pid: Some(pid) } => {
                &format!("process {pid} is still connected to it")
            }
            Self::Connected { pid: None } => "something is still connected to it",
            Self::Unknown(what) => &format!("cannot tell {what}"),
            Self::NotWatched => "cannot tell whether it is working",
            Self::LiveOwner { pid } => &format!("its client ({pid}) is alive"),
            Self::LiveParent { pid } => &format!("its parent ({pid}) is alive"),
            Self::OwnerJustEnded => "its client ended moments ago, and may have an heir",
            Self::Heir { pid } => &format!("the background session {pid} may have taken it over"),
            Self::MeantToOutlive => "started with nohup, setsid or disown",
            Self::MayBeWork => "detached job that may be work",
            Self::Working => "still computing or writing",
            Self::NoSignature => "no known owner and no signature",
            Self::WithinGrace { setting } => &format!("within {setting}"),
            Self::OpenWindow => "session in an open window",
            Self::BackgroundSession => "background session",
            Self::OtherProduct(product) => &format!("live {} session", product.title()),
            Self::NotInteractive => "desktop, IDE or -p session",
            Self::LaunchedThisPass => "session that launched this pass",
            Self::HasCrons => "lost its window, but has scheduled tasks",
            Self::NotIdle => "lost its window, but is not idle",
        };
        out.write_str(text)
    }
}

/// A tree of processes that share one fate.
#[derive(Clone, Debug)]
pub struct Finding {
    /// The process that the tree is named after.
    pub id: ProcessId,
    pub what: String,
    pub reason: Reason,
    pub owner: Option<OwnerName>,
    pub age: Duration,
    /// Parents first.
    pub members: Vec<Member>,
    /// What was observed, a sentence each.
    pub evidence: Vec<String>,
    /// The conversation that it holds, or that it came from.
    pub session: Option<String>,
    /// For a session: the command that takes up its conversation again.
    pub resume: Option<String>,
    /// Whether a person would want to see it: it is more than a live client's or a stranger's process.
    pub(crate) is_leftover: bool,
}

#[derive(Serialize, Clone, Debug)]
pub struct OwnerName {
    pub pid: u32,
    pub name: Option<String>,
    pub session: Option<String>,
    pub alive: mopup_os::Answer,
}

#[derive(Serialize, Clone, Debug)]
pub struct Member {
    pub pid: u32,
    pub what: String,
    pub kind: Option<Kind>,
    pub memory_bytes: Option<u64>,
    pub ports: Vec<u16>,
}

impl Finding {
    pub fn verdict(&self) -> Verdict {
        self.reason.verdict()
    }

    pub fn memory_bytes(&self) -> u64 {
        self.members.iter().filter_map(|member| member.memory_bytes).sum()
    }

    pub fn ports(&self) -> Vec<u16> {
        let ports: std::collections::BTreeSet<u16> =
            self.members.iter().flat_map(|member| &member.ports).copied().collect();
        ports.into_iter().collect()
    }

    pub(crate) fn contains(&self, pid: u32) -> bool {
        self.members.iter().any(|member| member.pid == pid)
    }
}
