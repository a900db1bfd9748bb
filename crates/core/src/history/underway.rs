//! A commit or pull that is under way in a checkout. Git hooks may stash everyone's files for a
//! while, so writes wait for it, and what is missing afterwards is put back.

use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::paths;
use mopup_base::store::{self, Slot};
use mopup_base::time::Timestamp;
use mopup_git::{Checkout, git, stash_entries};
use serde::{Deserialize, Serialize};

use crate::ledger::Party;
use crate::protocol::Writer;
use crate::{Context, Result};

/// Set for the git hooks of `mopup commit` and `mopup pull`.
pub const OWN_COMMIT: &str = "MOPUP_RUNS_GIT_HOOKS";
/// Between the checker's answer and the start of git.
const TO_START: Duration = Duration::from_secs(2);

#[derive(Clone, Serialize, Deserialize)]
pub struct Underway {
    #[serde(with = "paths::lossless")]
    pub root: PathBuf,
    pub began: Timestamp,
    pub ended: Option<Timestamp>,
    pub writer: Option<Writer>,
    /// The model's turn. `None` for mopup's own commands, which hold the checkout's lock.
    pub turn: Option<u64>,
    /// The commit that HEAD was on.
    pub head: Option<String>,
    /// It has hooks, and its command discards nothing on purpose.
    pub may_put_back: bool,
    /// The stash's entries when it began.
    pub stashes: Vec<String>,
    /// The commit to which a pull has begun to bring the files.
    pub pulls_to: Option<String>,
}
mopup_base::stored!(Underway, in "underway", version 1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The call waits for permission, or has other things to do first.
    Waiting,
    Running,
    /// It has ended or was killed, and has yet to be cleared up after.
    Over,
}

impl Underway {
    pub fn new(checkout: &Checkout, writer: Option<Writer>) -> Self {
        let (root, began) = (checkout.root.clone(), Timestamp::now());
        let stashes = stash_entries(&root).unwrap_or_default();
        let head = checkout.head().ok().and_then(|head| head.commit);
        Self {
            root,
            began,
            head,
            ended: None,
            writer,
            turn: None,
            may_put_back: true,
            stashes,
            pulls_to: None,
        }
    }

    /// Whether git may run a hook before a commit there. Since 2.54 its config can name one.
    pub fn has_hooks(checkout: &Checkout) -> bool {
        let file = git(&checkout.root).args(["rev-parse", "--git-path", "hooks"]).text();
        let is_there = |folder: String| {
            let names = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"];
            names.iter().any(|name| checkout.root.join(&folder).join(name).exists())
        };
        file.is_ok_and(is_there)
            || git(&checkout.root)
                .args(["config", "--get-regexp", r"^hook\..*\.event$"])
                .succeed()
                .is_ok()
    }

    /// A private folder of `mopup commit` and `mopup pull`, inside git's own.
    pub fn scratch(checkout: &Checkout) -> PathBuf {
        checkout.git_dir.join("mopup-scratch")
    }

    /// The index that the hooks of `mopup commit` see.
    pub fn own_index(checkout: &Checkout) -> PathBuf {
        Self::scratch(checkout).join("commit-index")
    }

    /// Names it in a message.
    pub fn label(&self, context: &Context) -> String {
        let party = self.writer.as_ref().and_then(|writer| Party::load(context, writer).ok());
        party.map_or("a commit".into(), |party| format!("a commit of {}", party.label()))
    }

    /// Held by `mopup commit` and `mopup pull`, and to clear up after anyone.
    pub fn lock_name(root: &Path) -> String {
        format!("git-{}", store::key(&[paths::encode(root)]))
    }

    pub fn slot<'a>(&self, context: &'a Context) -> Slot<'a, Self> {
        let by = self.writer.as_ref().filter(|_| self.turn.is_some());
        let by = by.map_or_else(|| "own".into(), Writer::key);
        context.store().slot(&format!("{}-{by}", store::key(&[paths::encode(&self.root)])))
    }

    pub fn all(context: &Context) -> Result<Vec<Self>> {
        context.store().all()
    }

    pub fn phase(&self, context: &Context) -> Phase {
        let (Some(turn), Some(writer)) = (self.turn, &self.writer) else {
            let is_held =
                matches!(context.store().try_lock(&Self::lock_name(&self.root)), Ok(None));
            return if is_held { Phase::Running } else { Phase::Over };
        };
        let has_left = |party: Party| party.turn() != turn || !party.standing.is_live();
        let is_over = self.ended.is_some() || Party::load(context, writer).is_ok_and(has_left);
        match is_over {
            false if self.began.is_within(TO_START) => Phase::Running,
            _ if self.git_is_committing(context) => Phase::Running,
            false => Phase::Waiting,
            true => Phase::Over,
        }
    }

    fn git_is_committing(&self, context: &Context) -> bool {
        let system = &context.system;
        let is_it = |pid| {
            system.argv(pid).is_some_and(|argv| argv.iter().any(|word| word == "commit"))
                && system.cwd(pid).is_none_or(|cwd| cwd == self.root)
        };
        let is_git = |name: &str| ["git", "git.exe"].contains(&name);
        system.scan().is_ok_and(|table| table.iter().any(|it| is_git(&it.name) && is_it(it.pid)))
    }
}
