//! Whether an agent is idle: finished, waiting for nothing, and left alone for long enough. No I/O.

use std::fmt;
use std::time::Duration;

use mopup_base::time::{Timestamp, rough};
use mopup_core::ledger::identity::How;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum State {
    Active,
    Idle,
    Unknown,
    Ended,
}

#[derive(Clone, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    /// Thinking, in a tool call or at a permission prompt. A command is simply running.
    Working,
    BackgroundWork,
    Scheduled,
    UnreadMail,
    /// What shows that a person is there.
    InUse(&'static str),
    JustFinished {
        since: Timestamp,
        due: Timestamp,
    },
    Cancelling,
    Idle {
        since: Timestamp,
    },
    Unknown(String),
    Ended(How),
}

/// What is known of a teammate.
#[derive(Default)]
pub(super) struct Signs {
    /// When it finished. `None` while it is in a turn.
    pub stopped: Option<Timestamp>,
    pub has_background_work: bool,
    pub has_crons: bool,
    pub has_mail: bool,
    pub person: Option<&'static str>,
}

impl Signs {
    pub fn judge(&self, idle_after: Duration, now: Timestamp) -> Reason {
        let Some(since) = self.stopped else { return Reason::Working };
        match self.person {
            _ if self.has_background_work => Reason::BackgroundWork,
            _ if self.has_crons => Reason::Scheduled,
            _ if self.has_mail => Reason::UnreadMail,
            Some(sign) => Reason::InUse(sign),
            None if now.since(since) >= idle_after => Reason::Idle { since },
            None => Reason::JustFinished { since, due: since + idle_after },
        }
    }
}

impl Reason {
    pub(crate) fn state(&self) -> State {
        match self {
            Self::Idle { .. } => State::Idle,
            Self::Unknown(_) => State::Unknown,
            Self::Ended(_) => State::Ended,
            _ => State::Active,
        }
    }

    pub(super) fn waiting_since(&self) -> Option<Timestamp> {
        match self {
            Self::Idle { since } | Self::JustFinished { since, .. } => Some(*since),
            _ => None,
        }
    }

    /// A fixed name, for `--json` and the journal.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Ended(how) => how.into(),
            reason => reason.into(),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Working => out.write_str("it is working"),
            Self::BackgroundWork => out.write_str("it waits on its own background work"),
            Self::Scheduled => out.write_str("it has scheduled tasks"),
            Self::UnreadMail => out.write_str("it has unread mail"),
            Self::InUse(sign) => out.write_str(sign),
            Self::JustFinished { since, .. } => write!(out, "it finished only {}", since.ago()),
            Self::Cancelling => out.write_str("it is cancelled, and ends at its next tool call"),
            Self::Idle { since } => write!(out, "it has been idle for {}", rough(since.elapsed())),
            Self::Unknown(cause) => out.write_str(cause),
            Self::Ended(how) => write!(out, "it {how}"),
        }
    }
}

#[test]
fn a_teammate_is_idle_only_when_nothing_at_all_holds_it() {
    let waiting = || Signs { stopped: Some(Timestamp(0)), ..Signs::default() };
    for (signs, now, code) in [
        (waiting(), 1_000, "idle"),
        (waiting(), 999, "just-finished"),
        (Signs::default(), 1_000, "working"),
        (Signs { has_background_work: true, ..waiting() }, 1_000, "background-work"),
        (Signs { has_crons: true, ..waiting() }, 1_000, "scheduled"),
        (Signs { has_mail: true, ..waiting() }, 1_000, "unread-mail"),
        (Signs { person: Some("typing"), ..waiting() }, 1_000, "in-use"),
    ] {
        assert_eq!(signs.judge(Duration::from_secs(1), Timestamp(now)).code(), code);
    }
}
