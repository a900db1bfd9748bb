//! Other machines' claims, as the hooks see them: a copy on disk, never the network.
//!
//! A detached `mopup`, the keeper, writes the copy. Without `board.url` nothing here makes a system
//! call. Every file is named by a hash, so no text from the server becomes part of a path.

mod link;
mod seen;
pub mod shards;

use std::path::PathBuf;

pub use link::{Followed, Link};
use mopup_base::program::Program;
use mopup_base::text::{clean, quote, quote_path, shell_word};
use mopup_base::time::{Timestamp, rough};
pub(crate) use seen::Seen;
use serde::{Deserialize, Serialize};

use crate::claims::Hold;
pub use crate::released::in_remote::*;
use crate::{Context, background};

pub const REMOTE: &str = "remote";

/// The keeper holds this lock for as long as it runs.
pub const KEEPER_LOCK: &str = "remote-keeper";

/// Whether this machine shares its claims.
pub fn is_on(context: &Context) -> bool {
    context.settings().board.url.is_set()
}

/// Starts the keeper, unless it is running or there is no server.
pub fn wake(context: &Context) {
    let is_free = || context.store().try_lock(KEEPER_LOCK).map(|lock| lock.is_some());
    if is_on(context) && context.or_warn(is_free()) == Some(true) {
        context.or_warn(background::untagged(context, &["keep-board"]).and_then(Program::detach));
    }
}

/// Where the copy lies for the repository that has this key on this machine.
pub fn folder(context: &Context, repository: &str) -> PathBuf {
    context.store().path(REMOTE).join(repository)
}

/// A path as machines compare it. One of them may ignore case, so all do.
pub fn fold(path: &str) -> String {
    clean(&path.to_lowercase())
}

/// A hold as machines compare it.
pub fn fold_hold(hold: &Hold) -> Hold {
    Hold { path: fold(&hold.path), glob: hold.glob.as_deref().map(fold), ..hold.clone() }
}

/// A writer on another machine.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Who {
    pub machine: String,
    /// What to give to `--session`.
    pub session: String,
    pub agent: Option<String>,
    /// The name that its client shows.
    pub name: Option<String>,
}

impl Who {
    pub fn label(&self) -> String {
        let agent = self.agent.as_ref().map(|id| format!("subagent {} of ", quote(id)));
        let name = self.name.as_ref().map(|name| format!(" ({})", quote(name)));
        format!(
            "{}session {}{} on machine {}",
            agent.unwrap_or_default(),
            quote(&self.session),
            name.unwrap_or_default(),
            quote(&self.machine)
        )
    }
}

/// A hold on another machine, with its times on this machine's clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Held {
    pub who: Who,
    pub hold: Hold,
}

impl Held {
    /// Who holds it, for how long, and how that is lifted.
    pub fn reason(&self) -> String {
        format!(
            "{} has an exclusive claim on {} for another {}. \
             A person can lift this with `mopup release --machine {} --session {}`.",
            self.who.label(),
            quote_path(self.hold.to_string()),
            rough(self.hold.expires.since(Timestamp::now())),
            shell_word(&self.who.machine),
            shell_word(&self.who.session)
        )
    }
}
