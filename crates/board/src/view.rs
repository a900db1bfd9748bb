//! Other machines as `mopup claims` and `mopup status` show them.

use std::path::PathBuf;

use mopup_base::time::Timestamp;
use mopup_core::remote::Link;
use mopup_core::{Context, Result};

use crate::copy::LocalCopy;
use crate::local::{self, Machine};
use crate::presence::{Presence, presences};

#[derive(Clone, Debug)]
pub struct Repository {
    /// As `Area::repository_key` gives it.
    pub key: String,
    /// One of its checkouts on this machine.
    pub root: PathBuf,
    /// False while it has neither a remote nor a commit.
    pub is_shared: bool,
    pub fetched: Option<Timestamp>,
    pub is_stale: bool,
    /// How many records on the server were not acceptable.
    pub ignored: usize,
    pub writers: Vec<Presence>,
}

#[derive(Clone, Debug)]
pub struct View {
    /// Without the password.
    pub server: String,
    /// What the others call this machine.
    pub machine: String,
    /// When the server last answered.
    pub reached: Option<Timestamp>,
    pub problem: Option<String>,
    pub repositories: Vec<Repository>,
}

impl View {
    /// From the copy alone.
    pub(crate) fn load(context: &Context) -> Result<Self> {
        let Link { reached, problem, repositories: followed, .. } = Link::load(context)?;
        let mut repositories = Vec::new();
        for (key, followed) in followed {
            let copy = LocalCopy::load(context, &key)?;
            let is_shared = !followed.rooms.is_empty();
            repositories.push(Repository {
                is_shared,
                is_stale: is_shared && !followed.is_fresh(),
                fetched: followed.fetched,
                root: followed.root,
                ignored: copy.ignored(),
                writers: presences(&copy.others(&local::lifts(context, &key)?)),
                key,
            });
        }
        repositories.sort_by(|one, other| one.root.cmp(&other.root));
        let server = context.settings().board.url.to_string();
        Ok(Self { server, machine: Machine::name(context), reached, problem, repositories })
    }
}
