//! What the reaper concluded about a tree, and why.

use std::time::Duration;

use mopup_base::text::quote;
use mopup_base::time::rough;
use mopup_core::config::Settings;
use mopup_core::config::process_kind::Kind;
use mopup_core::protocol::Product;
use mopup_os::ProcessId;
use serde::Serialize;
use strum::IntoStaticStr;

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
#[derive(Clone, Debug, PartialEq, Eq, IntoStaticStr, thiserror::Error)]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    // Abandoned.
    #[error("helper of a dead client")]
    HelperOfDeadClient,
    #[error("tool shell of a dead client")]
    ShellOfDeadClient,
    #[error("{0} of a dead client")]
    DetachedHelper(Kind),
    #[error("{0} that a dead client started with a plain &")]
    BackgroundJob(Kind),
    #[error("orphaned {0} whose folder is deleted")]
    FolderDeleted(Kind),
    #[error("orphaned {0} whose input is closed")]
    StdinClosed(Kind),
    #[error("lost its window, idle for {}", rough(*idle))]
    Windowless { idle: Duration },
    #[error("left by an interrupted pass: {0}")]
    Unfinished(String),

    // Likely.
    #[error("{}", why_likely(*.0))]
    Orphan(Kind),
    #[error("its client is dead, but {pid} may have started it")]
    OtherSource { pid: u32 },
    #[error("lost its window, but has said busy for {}", rough(*since))]
    WindowlessButBusy { since: Duration },

    // Kept, whatever it is.
    #[error("outside MOPUP_SCOPE")]
    OutOfScope,
    #[error("mopup itself runs under it")]
    OwnAncestry,
    #[error("belongs to another user")]
    OtherUser,
    #[error("in another PID namespace")]
    OtherNamespace,
    #[error("matches reap.protect")]
    Protected,
    #[error("marked by mopup keep")]
    Marked,
    #[error("{}", why_guarded(*.0))]
    Guarded(Kind),
    #[error("runs under {label} ({pid})")]
    Under { label: String, pid: u32 },
    #[error("runs as the service {}", quote(.0))]
    Service(String),
    #[error("in use in a terminal")]
    InTerminal,
    #[error("{} is still connected to it", pid.map_or("something".into(), |pid| format!("process {pid}")))]
    Connected { pid: Option<u32> },
    #[error("cannot tell {0}")]
    Unknown(&'static str),

    // Kept for its owner.
    #[error("its client ({pid}) is alive")]
    LiveOwner { pid: u32 },
    #[error("its parent ({pid}) is alive")]
    LiveParent { pid: u32 },
    #[error("its client ended moments ago, and may have an heir")]
    OwnerJustEnded,
    #[error("the background session {pid} may have taken it over")]
    Heir { pid: u32 },
    #[error("started with nohup, setsid or disown")]
    MeantToOutlive,
    #[error("detached job that may be work")]
    MayBeWork,
    #[error("still computing or writing")]
    Working,
    /// The verdict waits for a look at whether it computes or writes.
    #[error("cannot tell whether it is working")]
    NotWatched,

    // Kept for want of an owner.
    #[error("no known owner and no signature")]
    NoSignature,
    #[error("within {setting}")]
    WithinGrace { setting: &'static str },

    // Kept as a session.
    #[error("session in an open window")]
    OpenWindow,
    #[error("background session")]
    BackgroundSession,
    #[error("desktop, IDE or -p session")]
    NotInteractive,
    #[error("live {} session", .0.title())]
    OtherProduct(Product),
    #[error("session that launched this pass")]
    LaunchedThisPass,
    #[error("lost its window, but has scheduled tasks")]
    HasCrons,
    #[error("lost its window, but is not idle")]
    NotIdle,
}

impl Reason {
    /// Its window may still be open, or its client is too old to tell of scheduled tasks.
    pub(crate) const DOUBTFUL_SESSION: Self = Self::Orphan(Kind::Client);
    pub(crate) const WATCHED: Self =
        Self::WithinGrace { setting: "the time for which a quiet job is watched" };

    /// Whether it stays only for as long as it is working or in use.
    pub(crate) fn may_go_quiet(&self) -> bool {
        matches!(self, Self::Working | Self::Connected { .. }) || *self == Self::WATCHED
    }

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
            || *self == Self::DOUBTFUL_SESSION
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
            Self::Guarded(kind) => kind.name(),
            Self::NotWatched => "unknown",
            reason => reason.into(),
        }
    }
}

fn why_likely(kind: Kind) -> String {
    match kind {
        Kind::Client => "idle session that seems to have lost its window".into(),
        _ => format!("orphaned {kind} with no known owner"),
    }
}

fn why_guarded(kind: Kind) -> String {
    match kind.is_client() {
        true => "live client with no status file that matches it".into(),
        false => format!("{kind}: never ended"),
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
    /// Whether the user has asked to keep some of it, or an agent is at work in it.
    pub(crate) is_held: bool,
    pub(crate) cpu: Duration,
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

    /// The CPU time that the tree has used, as a share of one core over its life.
    pub fn cpu_percent(&self) -> u32 {
        (100.0 * self.cpu.as_secs_f64() / self.age.as_secs_f64().max(1.0)).round() as u32
    }

    /// Whether a dead session left it, nobody has asked to keep it, and no pass will end it as it is.
    pub fn is_left_behind(&self) -> bool {
        let is_ownerless = self.owner.as_ref().is_some_and(|it| it.alive == mopup_os::Answer::No);
        let is_stray = match self.reason {
            Reason::Guarded(kind) => !kind.is_client() && kind != Kind::Companion,
            Reason::Unknown(_) => true,
            _ => self.can_be_ended_by_name(),
        };
        is_ownerless && self.is_leftover && is_stray && !self.is_held
    }

    pub fn is_in_use(&self) -> bool {
        matches!(self.reason, Reason::Connected { .. })
    }

    /// For one that is left behind.
    pub fn can_be_ended_by_name(&self) -> bool {
        self.reason.may_go_quiet()
            || matches!(self.reason, Reason::MeantToOutlive | Reason::MayBeWork)
    }

    pub(crate) fn contains(&self, pid: u32) -> bool {
        self.members.iter().any(|member| member.pid == pid)
    }
}
