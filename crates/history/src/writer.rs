//! Whose work something is.

use mopup_base::store;
use serde::{Deserialize, Serialize};

/// A session, or one of its subagents.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Writer {
    pub session: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
}

impl Writer {
    pub fn main(session: &str) -> Self {
        Self { session: session.to_owned(), agent: None }
    }

    pub fn key(&self) -> String {
        store::key(&[&self.session, self.agent.as_deref().unwrap_or_default()])
    }

    /// Whether `other` is this writer, or one of its subagents.
    pub fn includes(&self, other: &Self) -> bool {
        self.session == other.session && (self.agent.is_none() || self.agent == other.agent)
    }
}
