//! One writer's claim in one area.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;
use std::path::PathBuf;
use std::time::Duration;

use mopup_base::time::{MINUTE, Timestamp};
use mopup_base::{paths, store};
use mopup_git::Head;
use serde::{Deserialize, Serialize};

use super::{Area, File, Hold, Mark, Marks};
use crate::ledger::Party;
use crate::protocol::Writer;

/// An interrupted turn has no end that a hook hears of.
const RESERVED_FOR: Duration = MINUTE.saturating_mul(10);
/// Beyond this many files, or warnings, the oldest are forgotten.
const MOST_ENTRIES: usize = 5_000;

/// It is stored with a digest in front.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Claim {
    pub writer: Writer,
    /// Empty outside any repository.
    #[serde(with = "paths::lossless")]
    pub root: PathBuf,
    pub since: Timestamp,
    /// When everything but `holds` stops counting.
    pub expires: Timestamp,
    /// Where the writer believes HEAD to be.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub head: Option<Head>,
    /// What it left behind has been named in a briefing.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub announced: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holds: Vec<Hold>,
    /// The commits of the stash entries that it made.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stashes: Vec<String>,
    pub files: Marks,
    /// By [`File::key`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub reserved: BTreeMap<String, Reservation>,
    /// By a hash of the topic.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub warned: BTreeMap<String, Warning>,
}
mopup_base::stored!(Claim, in "board", version 1);

/// A write that has passed the checker and has not been reported done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reservation {
    pub at: Timestamp,
    pub stamp: i64,
    pub turn: u64,
}

impl Reservation {
    pub fn stands(&self, writer: &Party) -> bool {
        self.turn == writer.turn() && self.at.is_within(RESERVED_FOR)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    pub at: Timestamp,
    pub turn: u64,
    /// Hashes of the facts that the writer was warned of.
    pub facts: BTreeSet<String>,
    /// The call has been repeated since.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub repeated: bool,
}

impl Claim {
    pub(crate) fn new(writer: &Writer, area: &Area, ttl: Duration) -> Self {
        let now = Timestamp::now();
        Self {
            writer: writer.clone(),
            root: area.root().to_owned(),
            since: now,
            expires: now + ttl,
            head: None,
            announced: false,
            holds: Vec::new(),
            stashes: Vec::new(),
            files: Marks::default(),
            reserved: BTreeMap::new(),
            warned: BTreeMap::new(),
        }
    }

    pub fn has_expired(&self) -> bool {
        self.expires <= Timestamp::now()
    }

    pub fn live_holds(&self) -> impl Iterator<Item = &Hold> {
        self.holds.iter().filter(|hold| hold.expires > Timestamp::now())
    }

    /// Its write to the file, unless the claim has expired.
    pub fn mark(&self, key: &str) -> Option<Mark<'_>> {
        self.files.get(key).filter(|_| !self.has_expired())
    }

    /// Names one version of something on this claim, for [`Warning::facts`].
    pub(crate) fn fact(&self, stamp: i64) -> String {
        Self::fact_of(&self.writer, stamp)
    }

    pub(crate) fn fact_of(writer: &Writer, stamp: i64) -> String {
        store::key(&[writer.key(), stamp.to_string()])
    }

    pub(crate) fn reserve(&mut self, files: &[File], writer: &Party) {
        self.reserved.retain(|_, reservation| reservation.stands(writer));
        for file in files {
            let (at, stamp) = (Timestamp::now(), self.next_stamp(file));
            self.reserved.insert(file.key.clone(), Reservation { at, stamp, turn: writer.turn() });
        }
    }

    pub(crate) fn add(&mut self, file: &File, head: Option<&Head>, inferred: bool) {
        let reserved = self.reserved.remove(&file.key);
        let stamp = reserved.map_or_else(|| self.next_stamp(file), |reserved| reserved.stamp);
        let commit = head.and_then(|head| head.commit.as_deref());
        let base = commit.map(|commit| commit.get(..12).unwrap_or(commit));
        // Its own formatter does not make a write that it is known to have made less certain.
        let earlier = self.files.get(&file.key);
        let is_known = earlier.is_some_and(|earlier| !earlier.inferred && earlier.base == base);
        let inferred = inferred && !is_known;
        self.files.set(file, Mark { at: Timestamp::now(), stamp, base, inferred });
        self.head = self.head.take().or_else(|| head.cloned());
        self.announced = false;
    }

    fn next_stamp(&self, file: &File) -> i64 {
        let written = self.files.get(&file.key).map(|mark| mark.stamp);
        let latest = written.max(self.reserved.get(&file.key).map(|reserved| reserved.stamp));
        Timestamp::now().0.max(latest.map_or(0, |stamp| stamp + 1))
    }

    pub(super) fn forget_oldest(&mut self) {
        fn trim<T>(entries: &mut BTreeMap<String, T>, at: fn(&T) -> Timestamp) {
            if entries.len() > MOST_ENTRIES {
                let mut newest_first: Vec<_> = std::mem::take(entries).into_iter().collect();
                newest_first.sort_by_key(|(_, entry)| std::cmp::Reverse(at(entry)));
                entries.extend(newest_first.into_iter().take(MOST_ENTRIES));
            }
        }
        self.files.keep_latest(MOST_ENTRIES);
        trim(&mut self.reserved, |reservation| reservation.at);
        trim(&mut self.warned, |warning| warning.at);
    }
}
