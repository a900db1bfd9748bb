//! Other machines as `mopup claims` and `mopup status` show them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use mopup_base::time::Timestamp;
use mopup_core::claims::Hold;
use mopup_core::remote::{Link, Who};
use mopup_core::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::copy::LocalCopy;
use crate::local::{self, Machine};
use crate::plan::Others;
use crate::record::Body;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Written {
    /// Relative to the repository, with `/` between its parts. It is text, never a path on disk.
    pub path: String,
    pub at: Timestamp,
}

/// One writer on another machine.
#[derive(Clone, Debug)]
pub struct Presence {
    pub who: Who,
    pub since: Timestamp,
    pub expires: Timestamp,
    /// The latest first.
    pub files: Vec<Written>,
    pub holds: Vec<Hold>,
}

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

/// Those with exclusive claims come first, and then the latest.
pub(crate) fn presences(others: &Others) -> Vec<Presence> {
    let mut by_writer = BTreeMap::new();
    for record in &others.records {
        let (who, since, files) = match &record.body {
            Body::Work { who, since, files } => (who, *since, files.as_slice()),
            Body::Hold(held) => (&held.who, held.hold.since, [].as_slice()),
            Body::Lift { .. } => continue,
        };
        let presence = by_writer.entry((record.id.machine, who)).or_insert_with(|| Presence {
            who: who.clone(),
            since,
            expires: record.expires,
            files: Vec::new(),
            holds: Vec::new(),
        });
        presence.since = presence.since.min(since);
        presence.expires = presence.expires.max(record.expires);
        presence.holds.extend(record.held().map(|held| held.hold.clone()));
        let has_others = !presence.files.is_empty();
        presence.files.extend_from_slice(files);
        if has_others {
            let mut seen = BTreeSet::new();
            presence.files.sort_by_key(|file| Reverse(file.at));
            presence.files.retain(|file| seen.insert(file.path.clone()));
        }
    }
    let mut presences: Vec<_> = by_writer.into_values().collect();
    presences.sort_by_key(|presence| {
        Reverse((presence.holds.iter().any(|hold| hold.exclusive), presence.expires))
    });
    presences
}
