//! What a commit, a pull and a landing share: one at a time has its turn in a checkout.

mod swap;

mod incoming;
mod mend;

mod advance;
mod forward;
mod git_hooks;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub(crate) use forward::Forward;
pub use mend::mend_all;
use mopup_base::env;
use mopup_base::program::Program;
use mopup_base::store::Lock;
use mopup_base::time::MINUTE;
use mopup_core::claims::Area;
use mopup_core::claims::ClaimFolder;
use mopup_core::health::operation::unfinished_asking_git;
use mopup_core::history::{self, OWN_COMMIT, Phase, Underway};
use mopup_core::{Context, IoResultExt, Result, bail, sandbox};
use mopup_git::{Checkout, git};

use crate::destroy;

const LONGEST_WAIT: Duration = MINUTE.saturating_mul(10);
/// For a write that the checker has just let through.
const WRITE_TAKES: Duration = Duration::from_secs(1);

pub(crate) struct Turn<'a> {
    pub context: &'a Context,
    pub checkout: &'a Checkout,
    /// A private folder inside git's own, which goes with the turn.
    pub scratch: PathBuf,
    underway: Underway,
    _lock: Lock,
}

impl<'a> Turn<'a> {
    pub fn take(context: &'a Context, checkout: &'a Checkout) -> Result<Self> {
        let root = &checkout.root;
        if env::path(OWN_COMMIT).as_ref() == Some(root) {
            bail!("a git hook of `mopup commit` or `mopup pull` cannot run one of them itself");
        }
        let lock = Self::lock(context, &Underway::lock_name(root))?;
        let is_running = |it: &Underway| {
            it.root == *root && it.turn.is_some() && it.phase(context) == Phase::Running
        };
        wait_while(MINUTE, || Underway::all(context).is_ok_and(|all| all.iter().any(is_running)));
        mend::mend_in(context, root);
        if let Some(operation) = unfinished_asking_git(checkout).filter(|it| it.command != "bisect")
        {
            let fault = operation.fault(checkout);
            bail!("{}: {}", fault.problem, fault.cure);
        }
        let scratch = Underway::scratch(checkout);
        let made = destroy::delete(&scratch)
            .and_then(|()| mopup_os::fs::create_private_dir(&scratch).cannot("create", &scratch));
        made.map_err(|error| sandbox::advise(error, &checkout.common_dir))?;
        let mut underway = Underway::new(checkout, history::caller(context));
        underway.may_put_back = false;
        let turn = Self { context, checkout, scratch, underway, _lock: lock };
        turn.note().map_err(|error| sandbox::advise(error, &context.dirs.state))?;
        turn.let_writes_finish();
        if history::open(context).limits.is_enabled {
            history::catch_up(context, &[root.clone()].into());
        }
        Ok(turn)
    }

    pub fn lock(context: &Context, name: &str) -> Result<Lock> {
        context
            .store()
            .lock(name, LONGEST_WAIT)
            .map_err(|it| sandbox::advise(it, &context.dirs.state))
    }

    fn let_writes_finish(&self) {
        let area = Area::of(self.checkout.clone());
        wait_while(WRITE_TAKES, || {
            let claims = ClaimFolder::of(self.context, &area).claims_here().unwrap_or_default();
            claims.iter().any(|posted| {
                let mut reserved = posted.claim.reserved.values();
                Some(&posted.claim.writer) != self.underway.writer.as_ref()
                    && reserved.any(|it| it.stands(&posted.party) && it.at.is_within(WRITE_TAKES))
            })
        });
    }

    fn note(&self) -> Result<()> {
        self.underway.slot(self.context).save(&self.underway)
    }

    /// From here on, a kill leaves files that have to be put back. `None` once there are none.
    fn note_pull(&mut self, commit: Option<&str>) -> Result<()> {
        self.underway.pulls_to = commit.map(str::to_owned);
        self.note()
    }

    pub fn git(&self) -> Program {
        git(&self.checkout.root).deadline(LONGEST_WAIT)
    }

    /// git with the index of this name in the scratch folder.
    pub fn git_with(&self, index: &str) -> Program {
        self.git().env("GIT_INDEX_FILE", self.scratch.join(index))
    }

    /// `commit`, or before the first one the empty tree.
    pub fn tree_of(&self, commit: Option<&str>) -> Result<String> {
        match commit {
            Some(commit) => self.git().args(["rev-parse", &format!("{commit}^{{tree}}")]).text(),
            None => self.git().args(["hash-object", "-t", "tree", "--stdin"]).text(),
        }
    }

    pub fn is_set(&self, setting: &str) -> Option<bool> {
        let value = self.git().args(["config", "--type=bool", "--get", setting]).text();
        value.ok().map(|value| value == "true")
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.underway.ended = Some(mopup_base::time::Timestamp::now());
        mend::mend(self.context, &self.underway, |news| self.context.warn(news));
    }
}

fn wait_while(longest: Duration, is_so: impl Fn() -> bool) {
    let began = Instant::now();
    while began.elapsed() < longest && is_so() {
        std::thread::sleep(Duration::from_millis(20));
    }
}
