//! How an agent is named in messages, and the journal's entries for its launch and its end.

use std::fmt;

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{cut, quote};
use mopup_base::time::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum AgentKind {
    Subagent,
    #[strum(to_string = "teammate")]
    InProcessTeammate,
    #[strum(to_string = "teammate")]
    PaneTeammate,
    /// A Bash call in the background.
    Command,
    Monitor,
}

impl AgentKind {
    pub fn is_teammate(self) -> bool {
        matches!(self, Self::InProcessTeammate | Self::PaneTeammate)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// When it happened, or when it was first noticed.
    pub at: Timestamp,
    pub how: How,
}

impl Ending {
    pub(crate) fn now(how: How) -> Self {
        Self { at: Timestamp::now(), how }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum How {
    Finished,
    Stopped,
    Cancelled,
    WithParent,
    Gone,
}

impl fmt::Display for How {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Finished => "has finished",
            Self::Stopped => "was stopped by its parent",
            Self::Cancelled => "was cancelled",
            Self::WithParent => "ended with its parent",
            Self::Gone => "is no longer running",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The client's own id for it.
    pub id: String,
    pub name: String,
    pub kind: AgentKind,
    /// The session that launched it.
    pub parent: String,
}

impl Identity {
    pub fn entry_of(&self, kind: Logged, sentence: String) -> Entry {
        Entry::of(kind, sentence)
            .with("id", &self.id)
            .with("name", &self.name)
            .with("kind", self.kind)
            .by(Some(self.parent.clone()).filter(|parent| !parent.is_empty()))
    }

    pub(crate) fn started(&self) -> Entry {
        self.entry_of(Logged::AgentStarted, format!("{self} started"))
    }

    pub(crate) fn ended(&self, how: How) -> Entry {
        self.entry_of(Logged::AgentEnded, format!("{self} {how}")).with("how", how)
    }
}

/// `teammate "api" (api@session-6a439f0e)`.
impl fmt::Display for Identity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(out, "{} {}", self.kind, quote(&self.id)),
            name => write!(out, "{} {} ({})", self.kind, quote(name), cut(&self.id, 60)),
        }
    }
}
