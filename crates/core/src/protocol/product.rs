//! The agent programs whose sessions mopup keeps, and what sets them apart.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::adapter::Adapter;
use super::{codex, gemini};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Product {
    #[default]
    Claude,
    Codex,
    Gemini,
    /// Any program under `mopup run`.
    Run,
}

impl Product {
    /// Those that run mopup's hooks.
    pub const WITH_HOOKS: [Self; 3] = [Self::Claude, Self::Codex, Self::Gemini];

    /// As `--client` and `--json` spell it.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::WITH_HOOKS.into_iter().find(|product| product.name() == name)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Run => "`mopup run`",
        }
    }

    pub fn is_claude(&self) -> bool {
        *self == Self::Claude
    }

    /// Whether one process runs unrelated sessions side by side, as Codex's background server does.
    pub(crate) fn shares_its_process(self) -> bool {
        self == Self::Codex
    }

    /// Whether the hooks hear when the model has been shown the results of its calls.
    pub(crate) fn reports_turns(self) -> bool {
        matches!(self, Self::Claude | Self::Gemini)
    }

    /// mopup's name for one of its events. `None` if mopup has no use for the event.
    pub fn our_event(self, theirs: &str) -> Option<&str> {
        let Some(adapter) = self.adapter() else { return Some(theirs) };
        adapter.events.iter().find(|(name, _)| *name == theirs).map(|(_, ours)| *ours)
    }

    /// `None` where the events are mopup's own already.
    pub(crate) fn adapter(self) -> Option<&'static Adapter> {
        match self {
            Self::Claude | Self::Run => None,
            Self::Codex => Some(&codex::ADAPTER),
            Self::Gemini => Some(&gemini::ADAPTER),
        }
    }
}
