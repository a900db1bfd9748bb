//! Gathers the facts about a repository's folders and judges each. It changes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use mopup_base::time::Timestamp;
use mopup_core::worktrees::Survey;
use mopup_core::{Context, Result};

use super::history::{Cover, Standing, Standings, standings};
use super::inside::{Inside, lasting_origin, operation_in};
use super::needed::{self, Pointers};
use super::users::{self, Caller, User};
use super::verdict::{Facts, Reason, Verdict, forbids_abandoning, judge};
use super::walk::{Walk, walk};
use super::{Folder, Repository, github};

const MOST_THREADS: usize = 8;

/// Is told how far a long run has come.
pub trait Progress: Sync {
    fn begin(&self, _doing: &str, _steps: usize) {}
    fn step(&self) {}
}

impl Progress for () {}

/// For which unmerged worktrees `gh` is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    All,
    Finished,
    None,
}

#[derive(Clone, Debug)]
pub struct Examined {
    pub folder: Folder,
    pub(crate) facts: Facts,
    /// `None` if the folder could not be walked.
    pub(crate) walk: Option<Walk>,
    pub verdict: Verdict,
}

/// All that the sweep knows of one repository.
#[derive(Clone, Debug)]
pub struct Plan {
    pub repository: Repository,
    pub(crate) at: Timestamp,
    pub folders: Vec<Examined>,
    /// Branches that are not covered, and that no linked worktree is on.
    pub branches: Vec<(String, Standing)>,
    pub(crate) pull_requests: BTreeMap<String, u64>,
}

impl Plan {
    pub fn make(
        context: &Context,
        repository: Repository,
        ask: Ask,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let at = Timestamp::now();
        let folders = repository.folders(context)?;
        progress.begin("Examining", folders.len());
        let mut lone = repository.branches.clone();
        let taken = folders.iter().filter_map(|folder| folder.head.branch.as_ref());
        taken.chain(&repository.default).for_each(|branch| _ = lone.remove(branch));
        let (standings, pull_requests) =
            history(context, &repository, &folders, lone.values(), ask)?;
        let users = users::of_folders(context, &folders, None);
        let pointers = OnceLock::new();
        let examine = |place: usize| {
            let folder = &folders[place];
            let standing = folder.head.commit.as_ref().map(|tip| standings[tip]);
            let user =
                users.as_ref().map(|users| users[place].clone()).map_err(ToString::to_string);
            let examined = Examined::of(context, &repository, folder, standing, user, false)
                .unless_needed(context, &repository, &pointers);
            progress.step();
            examined
        };
        let folders = in_parallel(folders.len(), examine);
        let uncovered = |(name, tip): (String, String)| {
            Some((name, standings[&tip])).filter(|(_, standing)| standing.cover.is_none())
        };
        let branches = lone.into_iter().filter_map(uncovered).collect();
        Ok(Self { repository, at, folders, branches, pull_requests })
    }
}

/// How the tips of `folders` and the `other` tips stand, and which are in merged pull requests.
fn history<'a>(
    context: &Context,
    repository: &Repository,
    folders: &'a [Folder],
    other: impl IntoIterator<Item = &'a String>,
    ask: Ask,
) -> Result<(Standings, BTreeMap<String, u64>)> {
    let tips = folders.iter().filter_map(|folder| folder.head.commit.as_ref()).chain(other);
    let tips: BTreeSet<_> = tips.cloned().collect();
    let mut found = standings_or_warn(context, repository, &tips)?;
    // Work that its origin took in by fetching has reached none of a clone's own refs.
    if repository.is_clone
        && let Some(origin) = lasting_origin(context, repository)?
    {
        for (tip, standing) in found.iter_mut().filter(|(_, standing)| standing.cover.is_none()) {
            let there = standings(&origin, &BTreeSet::from([tip.clone()]));
            standing.cover = there.ok().and_then(|there| there[tip].cover);
        }
    }
    let survey = context.or_warn(Survey::load(context, &repository.common_dir)).flatten();
    let mut merged = survey.map(|survey| survey.pull_requests).unwrap_or_default();
    let is_open = |tip: &&String| found.get(*tip).is_some_and(|standing| standing.cover.is_none());
    let is_asked_for =
        |folder: &&Folder| ask == Ask::All || (ask == Ask::Finished && folder.is_finished());
    let mut asked =
        folders.iter().filter(is_asked_for).filter_map(|folder| folder.head.commit.as_ref());
    let is_worth_asking = asked.any(|tip| is_open(&tip) && !merged.contains_key(tip));
    if is_worth_asking && context.settings().sweep.ask_github {
        let open = Vec::from_iter(tips.iter().filter(is_open));
        merged.extend(github::merged(context, repository, &open));
    }
    merged.retain(|tip, _| is_open(&tip));
    for (tip, number) in &merged {
        found.entry(tip.clone()).or_default().cover = Some(Cover::PullRequest(*number));
    }
    Ok((found, merged))
}

/// One damaged branch must not halt the sweep of the others. It counts as not covered.
fn standings_or_warn(
    context: &Context,
    repository: &Repository,
    tips: &BTreeSet<String>,
) -> Result<Standings> {
    standings(repository, tips).or_else(|_| {
        let alone = |tip: &String| {
            let found = context.or_warn(standings(repository, &BTreeSet::from([tip.clone()])));
            let unknown = Standing { cover: None, ahead: 1, unpushed: 1 };
            (tip.clone(), found.map_or(unknown, |found| found[tip]))
        };
        Ok(tips.iter().map(alone).collect())
    })
}

impl Examined {
    /// Examines one folder to the last file. `known` is how its tip stands, if that is known.
    pub fn alone(
        context: &Context,
        repository: &Repository,
        folder: &Folder,
        known: Option<Standing>,
        ask: Ask,
        caller: Option<&Caller>,
    ) -> Result<Self> {
        let folders = std::slice::from_ref(folder);
        let standing = match (known, &folder.head.commit) {
            (None, Some(tip)) => Some(history(context, repository, folders, [], ask)?.0[tip]),
            _ => known,
        };
        let user = users::of_folders(context, folders, caller)?.pop().flatten();
        Ok(Self::of(context, repository, folder, standing, Ok(user), true).unless_needed(
            context,
            repository,
            &OnceLock::new(),
        ))
    }

    fn of(
        context: &Context,
        repository: &Repository,
        folder: &Folder,
        standing: Option<Standing>,
        user: Result<Option<User>, String>,
        is_thorough: bool,
    ) -> Self {
        let is_default = folder.head.branch.is_some() && folder.head.branch == repository.default;
        let facts = Facts {
            is_on_default_branch: is_default && !folder.is_clone(),
            is_finished: folder.is_finished(),
            age: folder.born.map(Timestamp::elapsed),
            standing,
            user: user.clone().unwrap_or_default(),
            ..Facts::default()
        };
        let verdict = Verdict::Keep(match folder.root.is_dir() {
            true => Reason::LostItsGit,
            false => Reason::OutOfSight,
        });
        let mut examined = Self { folder: folder.clone(), facts, walk: None, verdict };
        if folder.checkout.is_some() {
            let unknown = |what: String| Verdict::Keep(Reason::Unknown(what));
            examined.verdict = match (examined.look_inside(context, repository, is_thorough), user)
            {
                (_, Err(error)) => unknown(format!("who uses it: {error}")),
                // Files come and go under a session that is at work.
                (Err(_), Ok(Some(user @ User::Session(_)))) => Verdict::Keep(Reason::InUse(user)),
                (Err(error), _) => unknown(format!("what it holds: {error}")),
                _ => judge(&examined.facts, context.settings().sweep.min_age),
            };
        }
        examined
    }

    /// Only what would go is asked about.
    fn unless_needed(
        mut self,
        context: &Context,
        repository: &Repository,
        pointers: &OnceLock<Result<Pointers, String>>,
    ) -> Self {
        if self.is_removable() {
            let pointers = pointers
                .get_or_init(|| Pointers::of(context, repository).map_err(|it| it.to_string()));
            let ask =
                |it| needed::reason(repository, it, &self.folder).map_err(|it| it.to_string());
            match pointers.as_ref().map_err(String::clone).and_then(ask) {
                Ok(None) => {}
                Ok(Some(why)) => self.verdict = Verdict::Keep(Reason::still_needed(&why)),
                Err(error) => {
                    self.verdict = Verdict::Keep(Reason::Unknown(format!("what needs it: {error}")))
                }
            }
        }
        self
    }

    /// The walk comes first, so that its fingerprint vouches for all that is found after it.
    fn look_inside(
        &mut self,
        context: &Context,
        repository: &Repository,
        is_thorough: bool,
    ) -> Result<()> {
        let (checkout, facts) = (self.folder.require_checkout()?, &mut self.facts);
        let walk = self.walk.insert(walk(&checkout.root)?);
        facts.operation = operation_in(&checkout.git_dir)?;
        let is_settled = facts.is_on_default_branch
            || facts.has_session()
            || facts.standing.is_some_and(|standing| standing.stranded() > 0);
        if is_thorough || !is_settled {
            facts.inside = Some(Inside::of(context, repository, checkout, walk)?);
        }
        Ok(())
    }

    pub fn bytes(&self) -> Option<u64> {
        self.walk.as_ref().map(|walk| walk.bytes)
    }

    pub(crate) fn can_abandon(&self) -> bool {
        self.folder.checkout.is_some() && forbids_abandoning(&self.facts).is_none()
    }

    pub fn is_removable(&self) -> bool {
        matches!(self.verdict, Verdict::Remove(_))
    }
}

/// `work` for each of `0..count`, in that order, on several threads.
fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|place| *place < count);
    let worker = || std::iter::from_fn(take).map(|place| (place, work(place))).collect::<Vec<_>>();
    let mut done: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads.min(count)).map(|_| scope.spawn(worker)).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined
            .flat_map(|done| done.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    done.sort_by_key(|(place, _)| *place);
    done.into_iter().map(|(_, result)| result).collect()
}
