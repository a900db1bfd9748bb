//! All that was found out about a call. The judge sees nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

use mopup_base::time::Timestamp;
use mopup_git::{Checkout, Head};
use mopup_history::{Deed, Undone};
use mopup_os::Process;

use super::intent::Intent;
use super::reads::Read;
use crate::Error;
use crate::claims::commits::Commit;
use crate::claims::{Area, File, Posted, by_area};
use crate::config::Loaded;
use crate::ledger::Party;
use crate::remote::Seen;

#[derive(Default)]
pub struct Facts {
    pub places: Vec<Place>,
    pub losses: Losses,
}

/// What the call does in one area. The writer's claim there keeps the warnings about it.
pub struct Place {
    pub area: Area,
    pub files: Vec<File>,
    /// By the key of the file.
    pub intents: BTreeMap<String, Intent>,
    pub threats: Vec<Threat>,
}

impl Place {
    pub fn new(area: Area) -> Self {
        Self { area, files: Vec::new(), intents: BTreeMap::new(), threats: Vec::new() }
    }

    pub fn intent(&self, file: &File) -> &Intent {
        self.intents.get(&file.key).unwrap_or(&Intent::Unknown)
    }
}

impl Facts {
    pub fn at(&mut self, area: &Area) -> &mut Place {
        let known = self.places.iter().position(|place| place.area.checkout == area.checkout);
        match known {
            Some(index) => &mut self.places[index],
            None => self.places.push_mut(Place::new(area.clone())),
        }
    }

    pub fn add_writes(&mut self, files: Vec<File>, intent: impl Fn(&File) -> Intent) {
        for (area, files) in by_area(files) {
            let place = self.at(&area);
            place.intents.extend(files.iter().map(|file| (file.key.clone(), intent(file))));
            place.files.extend(files);
        }
    }
}

/// What others have on the files of a [`Place`].
pub struct Surroundings<'a> {
    pub settings: &'a Loaded,
    pub remote: &'a Seen,
    pub claims: Vec<Posted>,
    /// By key, for the files that someone else has written.
    pub insides: BTreeMap<String, Inside>,
}

/// What is in a file, and what the caller knows of that.
#[derive(Default)]
pub struct Inside {
    /// From when on the history can tell whose work is in it.
    pub watched_since: Option<Timestamp>,
    /// The changes that are uncommitted.
    pub deeds: Vec<Deed>,
    /// What the call would take back of them.
    pub undone: Vec<Undone>,
    pub length: usize,
    pub is_text: bool,
    /// It is not to be quoted.
    pub is_secret: bool,
    /// Whether git has it as it is. git is asked only where the history will not do.
    pub is_clean: Option<bool>,
    /// The commit that HEAD is on.
    pub head: Option<String>,
    pub reads: Vec<Read>,
}

impl Inside {
    /// Whether git has taken it in since HEAD was at `base`, which is the start of a commit's id.
    pub fn is_committed_since(&self, base: Option<&str>) -> bool {
        let has_moved = |head: &String| base.is_none_or(|base| !head.starts_with(base));
        self.is_clean == Some(true) && self.head.as_ref().is_some_and(has_moved)
    }
}

/// Something of somebody else's that the call would hit, other than by writing a file.
pub enum Threat {
    /// A git operation reaches neighbours' uncommitted files.
    Git {
        verb: &'static str,
        harm: Harm,
        stakes: Vec<Stake>,
        /// A sentence on how to do the job with the caller's own files alone.
        instead: String,
    },
    /// The caller commits, and HEAD has left the line of history that it began its work on.
    HeadMoved { then: Head, now: Head },
    /// An entry of the stash is taken away. `own` names the caller's entry.
    Stash { owner: Party, commit: String, name: String, own: Option<String> },
    /// A signal reaches another session's processes, and the caller's `own`.
    Kill { owner: Party, processes: Vec<Process>, own: BTreeSet<u32>, is_certain: bool },
    /// A destructive step of this call cannot be followed, and may reach these.
    Doubt { call: String, stakes: Vec<Stake> },
    /// A neighbour's unpushed commits would be on no branch.
    Commits { verb: &'static str, owner: Party, commits: Vec<Commit> },
    /// The hooks of this commit keep uncommitted lines out of a file that is to be written.
    Stashed { file: PathBuf, commit: String },
    /// `mopup` is told to act in the name of a live neighbour.
    InOthersName { verb: &'static str, owner: Party },
    /// Uncommitted work is discarded, and could not be saved.
    Unsaved { call: String, error: Error },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    Discard,
    /// Gives up a merge or rebase, and with it the changes that it made itself.
    Abort,
    Stash,
    Stage,
    Commit,
    MoveBranch,
}

/// One neighbour's stake in one uncommitted file.
#[derive(Clone)]
pub struct Stake {
    pub owner: Rc<Party>,
    pub file: PathBuf,
    /// The file's name in claims, and the stamp of this version of it.
    pub key: String,
    pub stamp: i64,
    pub is_exclusive: bool,
    /// It only changed while the owner was at work.
    pub is_inferred: bool,
    /// Something has changed the file since the owner did.
    pub is_overlaid: bool,
    /// The caller has written it too.
    pub is_shared: bool,
    /// The owner is one of the caller's pane teammates.
    pub is_teammates: bool,
}

/// The uncommitted work that the call discards, whoever's it is. It is saved before the call runs.
#[derive(Default)]
pub struct Losses {
    pub each: Vec<(Checkout, Loss)>,
    /// Folders that the call deletes. A rescue in a repository under one goes with it.
    pub doomed: Vec<PathBuf>,
    /// Why it is not known what would be lost.
    pub unknown: Option<Error>,
}

pub enum Loss {
    /// With `may_be_caches`, only those that cannot be rebuilt are worth saving.
    Files {
        files: BTreeSet<PathBuf>,
        may_be_caches: bool,
    },
    Stash(String),
    /// The branch has commits of these neighbours.
    Commits {
        branch: String,
        tip: String,
        owners: Vec<Party>,
    },
    Worktree,
}
