//! How the last exchange with the server went, and which repositories are followed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use mopup_base::paths;
use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use serde::{Deserialize, Serialize};

use super::REMOTE;
use crate::{Context, Result};

/// A copy that is older than this is called stale.
const FRESH_FOR: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Link {
    /// Without the password.
    pub server: String,
    /// Marks the process that made the last exchange.
    pub last_writer: String,
    /// When the server last answered.
    pub reached: Option<Timestamp>,
    pub problem: Option<String>,
    /// By [`crate::claims::Area::repository_key`].
    pub repositories: BTreeMap<String, Followed>,
}
mopup_base::stored!(Link, in REMOTE, version 1);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Followed {
    /// One of its checkouts.
    #[serde(with = "paths::lossless")]
    pub root: PathBuf,
    pub root_commit: Option<String>,
    /// Hashes of its remote and of its root commit. The server has a room for each.
    pub rooms: Vec<String>,
    /// Rooms that it has left, and that may still hold its claims.
    pub former_rooms: Vec<String>,
    /// When `rooms` were worked out.
    pub named: Timestamp,
    /// When a command last asked about it.
    pub asked: Timestamp,
    /// When the copy was last brought up to date.
    pub fetched: Option<Timestamp>,
}

impl Followed {
    pub fn is_fresh(&self) -> bool {
        self.fetched.is_some_and(|fetched| fetched.is_within(FRESH_FOR))
    }
}

impl Link {
    pub(crate) fn slot<'a>(context: &'a Context) -> Slot<'a, Self> {
        context.store().slot("link")
    }

    pub fn load(context: &Context) -> Result<Self> {
        Ok(Self::slot(context).load()?.unwrap_or_default())
    }

    pub fn save(&self, context: &Context) -> Result<()> {
        Self::slot(context).save(self)
    }
}
