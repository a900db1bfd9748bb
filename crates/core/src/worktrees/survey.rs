//! What the last look at a repository's worktrees found. It is cheap to read, and may be out of date.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::{count, quote};
use mopup_base::time::Timestamp;
use mopup_git::Checkout;
use serde::{Deserialize, Serialize};

use super::key;
use crate::{Context, Result};

const MOST_REMEMBERED: usize = 2_000;
const MOST_NAMED: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    #[serde(with = "paths::lossless")]
    pub common_dir: PathBuf,
    /// The main checkout, or the git folder of a bare repository.
    #[serde(with = "paths::lossless")]
    pub root: PathBuf,
    /// When the look began.
    pub at: Timestamp,
    /// Linked worktrees, or 1 for a registered clone.
    pub worktrees: usize,
    /// How many of them `mopup sweep --yes` would remove.
    pub removable: usize,
    pub removable_bytes: u64,
    /// Worktrees and branches that wait in `mopup review`.
    pub in_review: usize,
    pub stranded: Vec<Stranded>,
    /// Tips that a merged pull request contains, and its number.
    pub pull_requests: BTreeMap<String, u64>,
}
listed!(Survey, in "surveys", version 1);

/// Work that is on neither the default branch nor a remote, and that no live session is at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stranded {
    /// What to give to `mopup worktree land` or `abandon`.
    pub name: String,
    /// The worktree, as [`paths::encode`] spells it. `None` for a branch without one.
    pub path: Option<String>,
    pub tip: String,
    pub commits: usize,
    /// Uncommitted files. They are not counted where the commits already strand it.
    pub files: usize,
    /// The session that made the worktree.
    pub session: Option<String>,
}

impl Stranded {
    /// "2 commits", "1 uncommitted file".
    fn amount(&self) -> String {
        match self.commits {
            0 => count(self.files, "uncommitted file"),
            commits => count(commits, "commit"),
        }
    }

    fn topic(&self) -> String {
        mopup_base::store::key(&[&self.name, &self.tip, &self.amount()])
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Told {
    topics: Vec<String>,
}
mopup_base::stored!(Told, in "stranded-told", version 1);

impl Survey {
    pub fn load(context: &Context, common_dir: &Path) -> Result<Option<Self>> {
        context.store().slot(&key(common_dir)).load()
    }

    pub fn store(&self, context: &Context) -> Result<()> {
        context.store().slot(&key(&self.common_dir)).save(self)
    }

    pub fn forget(context: &Context, common_dir: &Path) -> Result<()> {
        context.store().slot::<Self>(&key(common_dir)).remove()?;
        context.store().slot::<Told>(&key(common_dir)).remove()
    }
}

/// The line for a session that starts in `checkout`, if there is stranded work that no session has
/// been told of in its present state.
pub(super) fn take_news(context: &Context, checkout: &Checkout) -> Result<Option<String>> {
    let Some(survey) = Survey::load(context, &checkout.common_dir)? else { return Ok(None) };
    let mut stranded = survey.stranded;
    stranded.retain(|work| {
        let path = work.path.as_deref().map(paths::decode);
        path.is_none_or(|path| path != checkout.root && path.exists())
    });
    if stranded.is_empty() {
        return Ok(None);
    }
    let slot = context.store().slot(&key(&checkout.common_dir));
    let is_news = slot.change(|Told { topics }| {
        let known = topics.len();
        stranded.sort_by_cached_key(|work| topics.contains(&work.topic()));
        let fresh = stranded.iter().map(Stranded::topic).filter(|topic| !topics.contains(topic));
        topics.extend(fresh.collect::<Vec<_>>());
        let is_news = topics.len() > known;
        topics.drain(..topics.len().saturating_sub(MOST_REMEMBERED.max(stranded.len())));
        is_news
    })?;
    Ok(is_news.then(|| line(&stranded)))
}

fn line(stranded: &[Stranded]) -> String {
    let name = |work: &Stranded| format!("{} ({})", quote(&work.name), work.amount());
    let named = stranded.iter().take(MOST_NAMED).map(name).collect::<Vec<_>>().join(", ");
    let more = match stranded.len().saturating_sub(MOST_NAMED) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    format!(
        "stranded work in this repository, on neither the default branch nor a remote: \
         {named}{more}. Tell the user, who can settle it with `mopup review`."
    )
}
