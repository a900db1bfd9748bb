//! Decides about one folder, from facts alone.

use std::path::PathBuf;
use std::time::Duration;

use mopup_base::text::{count, cut, list_paths};
use mopup_base::time::rough;

use super::history::{Cover, Standing};
use super::inside::Inside;
use super::users::User;

const MOST_NAMED: usize = 3;
/// [`Reason`] is public and can get no new variant, so this marks one kind of `Unknown`.
const STILL_NEEDED: &str = "still needed: ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Remove(Cover),
    Keep(Reason),
}

#[derive(Clone, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Reason {
    OnDefaultBranch,
    OutOfSight,
    LostItsGit,
    NoCommit,
    /// A probe failed.
    Unknown(String),
    InUse(User),
    InProgress(&'static str),
    Unmerged(Standing),
    Changed(Vec<PathBuf>),
    HiddenEdits(Vec<PathBuf>),
    Untracked(Vec<PathBuf>),
    Ignored(Vec<PathBuf>),
    Nested(Vec<PathBuf>),
    HasWorktrees(Vec<PathBuf>),
    Mounted(Vec<PathBuf>),
    SubmoduleCommits(Vec<PathBuf>),
    OwnRefs(Vec<String>),
    TooYoung(Duration),
    ChangedMeanwhile,
}

/// What is known of a folder that is within reach.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub is_on_default_branch: bool,
    pub is_finished: bool,
    pub age: Option<Duration>,
    /// `None` before its first commit.
    pub standing: Option<Standing>,
    pub operation: Option<&'static str>,
    pub user: Option<User>,
    /// Not looked at where the other facts already keep the folder and strand its work.
    pub inside: Option<Inside>,
}

impl Facts {
    /// Whether a live session works in it, or made it and has not finished it.
    pub fn has_session(&self) -> bool {
        matches!(self.user, Some(User::Session(_)))
    }
}

pub fn judge(facts: &Facts, min_age: Duration) -> Verdict {
    let keep = Verdict::Keep;
    if let Some(reason) = untouchable(facts) {
        return keep(reason);
    }
    let Some(standing) = facts.standing else { return keep(Reason::NoCommit) };
    let Some(cover) = standing.cover else { return keep(Reason::Unmerged(standing)) };
    let Some(inside) = &facts.inside else { return keep(Reason::Unknown("what it holds".into())) };
    if let Some(reason) = only_here(inside).or(facts.user.clone().map(Reason::InUse)) {
        return keep(reason);
    }
    match facts.age {
        _ if facts.is_finished => Verdict::Remove(cover),
        Some(age) if age >= min_age => Verdict::Remove(cover),
        Some(age) => keep(Reason::TooYoung(age)),
        None => keep(Reason::Unknown("its age".into())),
    }
}

/// Why not even a person's word removes it: saving its files would not save everything.
pub fn forbids_abandoning(facts: &Facts) -> Option<Reason> {
    untouchable(facts)
        .or(facts.user.clone().map(Reason::InUse))
        .or(facts.standing.is_none().then_some(Reason::NoCommit))
        .or(facts.inside.as_ref().and_then(not_its_own))
}

fn any(paths: &[PathBuf]) -> Option<Vec<PathBuf>> {
    (!paths.is_empty()).then(|| paths.to_vec())
}

/// What lies elsewhere too, and would be harmed there.
fn not_its_own(inside: &Inside) -> Option<Reason> {
    (any(&inside.dependents).map(Reason::HasWorktrees))
        .or_else(|| any(&inside.mounts).map(Reason::Mounted))
}

fn untouchable(facts: &Facts) -> Option<Reason> {
    match &facts.user {
        _ if facts.is_on_default_branch => Some(Reason::OnDefaultBranch),
        Some(user @ User::Session(_)) => Some(Reason::InUse(user.clone())),
        _ => facts.operation.map(Reason::InProgress),
    }
}

fn only_here(inside: &Inside) -> Option<Reason> {
    let contents = &inside.contents;
    (any(&contents.changed).map(Reason::Changed))
        .or_else(|| any(&contents.hidden).map(Reason::HiddenEdits))
        .or_else(|| any(&contents.untracked).map(Reason::Untracked))
        .or_else(|| any(&contents.precious).map(Reason::Ignored))
        .or_else(|| not_its_own(inside))
        .or_else(|| any(&contents.nested).map(Reason::Nested))
        .or_else(|| any(&inside.ahead_submodules).map(Reason::SubmoduleCommits))
        .or_else(|| (!inside.own_refs.is_empty()).then(|| Reason::OwnRefs(inside.own_refs.clone())))
}

impl Verdict {
    /// A stable name, for programs.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Remove(Cover::Ancestor) => "merged",
            Self::Remove(Cover::Rebased) => "rebased",
            Self::Remove(Cover::Squashed) => "squashed",
            Self::Remove(Cover::PullRequest(_)) => "pull-request",
            Self::Keep(reason) => reason.code(),
        }
    }

    /// `default` is the name of the default branch.
    pub fn explain(&self, default: &str) -> String {
        match self {
            Self::Remove(Cover::Ancestor) => format!("all its commits are on {default}"),
            Self::Remove(Cover::Rebased) => format!("rebased onto {default}"),
            Self::Remove(Cover::Squashed) => format!("squashed into {default}"),
            Self::Remove(Cover::PullRequest(number)) => format!("merged as pull request #{number}"),
            Self::Keep(reason) => reason.explain(default),
        }
    }
}

impl Reason {
    pub(super) fn still_needed(why: &str) -> Self {
        Self::Unknown(format!("{STILL_NEEDED}{why}"))
    }

    pub(crate) fn is_still_needed(&self) -> bool {
        matches!(self, Self::Unknown(what) if what.starts_with(STILL_NEEDED))
    }

    pub(crate) fn code(&self) -> &'static str {
        match self {
            _ if self.is_still_needed() => "still-needed",
            Self::OnDefaultBranch => "default-branch",
            Self::InUse(User::Unreadable { .. }) => "unknown",
            Self::InUse(User::Session(_)) => "session",
            Self::InUse(User::Lock(_)) => "locked",
            Self::InUse(User::Process { .. }) => "process",

            Self::Changed(_) => "changed-files",

            Self::Untracked(_) => "untracked-files",
            Self::Ignored(_) => "ignored-files",
            Self::Nested(_) => "nested-repository",
            reason => reason.into(),
        }
    }

    pub(crate) fn explain(&self, default: &str) -> String {
        let naming = |what: &str, paths| format!("{what}: {}", list_paths(paths, MOST_NAMED));
        match self {
            Self::OnDefaultBranch => format!("it is the worktree of {default}"),
            Self::OutOfSight => {
                "out of sight; if it is gone for good: `git worktree remove`".into()
            }
            Self::LostItsGit => "it has lost its .git; `git worktree repair` mends that".into(),
            Self::NoCommit => "its branch has no commit yet".into(),
            Self::Unknown(why) if self.is_still_needed() => cut(why, 300),
            Self::Unknown(what) => format!("cannot tell {}", cut(what, 300)),
            Self::InUse(user) => user.to_string(),
            Self::InProgress(operation) => format!("{operation} is in progress"),
            Self::Unmerged(Standing { ahead, unpushed: 0, .. }) => {
                format!("{} pushed, but not on {default}", count(*ahead, "commit"))
            }
            Self::Unmerged(Standing { ahead, .. }) => {
                format!("{} not on {default}", count(*ahead, "commit"))
            }
            Self::Changed(paths) => naming("uncommitted changes", paths),
            Self::HiddenEdits(paths) => naming("edits behind index flags", paths),
            Self::Untracked(paths) => naming("untracked files", paths),
            Self::Ignored(paths) => naming("ignored files that exist only here", paths),
            Self::Nested(paths) => naming("another repository inside", paths),
            Self::HasWorktrees(paths) => naming("other checkouts depend on it", paths),
            Self::Mounted(paths) => naming("something is mounted there", paths),
            Self::SubmoduleCommits(paths) => naming("a submodule has work of its own", paths),
            Self::OwnRefs(names) => {
                format!("only in this clone: {}", list_paths(names, MOST_NAMED))
            }
            Self::TooYoung(age) => format!("only {} old, and not marked finished", rough(*age)),
            Self::ChangedMeanwhile => "it changed while it was being checked".into(),
        }
    }
}

#[test]
fn a_folder_goes_only_when_nothing_keeps_it() {
    let rows: [(fn(&mut Facts), _); _] = [
        (|_| {}, "merged"),
        (|it| it.age = Some(Duration::ZERO), "too-young"),
        (|it| (it.age, it.is_finished) = (None, true), "merged"),
        (|it| it.age = None, "unknown"),
        (|it| it.inside = None, "unknown"),
        (|it| it.standing = Some(Standing::default()), "unmerged"),
        (|it| it.operation = Some("a merge"), "in-progress"),
        (|it| it.user = Some(User::Lock(String::new())), "locked"),
        (
            |it| it.inside.iter_mut().for_each(|it| it.contents.precious = vec![".env".into()]),
            "ignored-files",
        ),
    ];
    for (change, code) in rows {
        let standing = Some(Standing { cover: Some(Cover::Ancestor), ..Standing::default() });
        let mut facts = Facts { standing, age: Some(Duration::MAX), ..Facts::default() };
        facts.inside = Some(Inside::default());
        change(&mut facts);
        assert_eq!(judge(&facts, Duration::MAX).code(), code);
    }
}
