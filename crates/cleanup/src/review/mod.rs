//! The queue of what has no safe automatic answer: worktrees, branches and processes.

mod decisions;
mod processes;
mod summary;
mod survey;

use std::fs;
use std::time::Duration;

pub(crate) use decisions::expire;
pub use decisions::leave;
use mopup_base::text::count;
use mopup_base::{paths, store};
use mopup_core::ledger::Party;
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result};
pub use processes::{end_processes, left_behind, process_items};
pub use summary::{Summary, diff};
pub use survey::refresh_survey;

use crate::reap::Finding;
use crate::sweep::{Examined, Plan, Reason, Verdict, Work};

const ID_LENGTH: usize = 8;

#[derive(Clone, Debug)]
pub struct Item {
    /// The same for as long as the worktree, branch or process lasts.
    pub id: String,
    pub name: String,
    /// Why it was kept.
    pub reason: String,
    pub code: &'static str,
    pub owner: Option<String>,
    pub age: Option<Duration>,
    /// On disk, or for processes in memory.
    pub bytes: Option<u64>,
    /// Its commits that the default branch lacks.
    pub commits: usize,
    /// False where `abandon` would refuse it as it stands.
    pub can_abandon: bool,
    pub subject: Subject,
    /// Changes when a decision should be asked for again.
    facts: String,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Work(Work),
    /// A tree of processes that is likely abandoned.
    Processes(Box<Finding>),
}

fn id_of(parts: &[String]) -> String {
    store::key(parts)[..ID_LENGTH].to_owned()
}

/// Whether it is undecided, or has changed since it was decided. Asking keeps a decision from expiring.
pub fn is_waiting(context: &Context, item: &Item) -> bool {
    context.or_warn(decisions::is_decided(context, item)) != Some(true)
}

/// Every doubtful worktree and stranded branch of one repository, decided or not, stranded work first.
pub fn items_in(context: &Context, plan: &Plan) -> Result<Vec<Item>> {
    let repository = &plan.repository;
    let mut doubtful: Vec<_> =
        plan.folders.iter().filter(|examined| needs_a_person(examined)).collect();
    doubtful.sort_by_cached_key(|examined| (examined.stranded().is_none(), examined.folder.born));
    let mut items: Vec<_> =
        doubtful.into_iter().map(|examined| folder_item(context, plan, examined)).collect();
    for (name, commits) in plan.stranded_branches(context)? {
        let (tip, default) = (repository.branches[name].clone(), repository.default_name());
        items.push(Item {
            id: id_of(&[paths::encode(&repository.common_dir), name.to_owned()]),
            name: name.to_owned(),
            reason: format!("{} on neither {default} nor a remote", count(commits, "commit")),
            code: "unmerged",
            owner: None,
            age: None,
            bytes: None,
            commits,
            can_abandon: repository.main.as_ref().is_none_or(|main| !main.is_on(name)),
            facts: tip.clone(),
            subject: Subject::Work(Work::Branch { name: name.to_owned(), tip }),
        });
    }
    Ok(items)
}

/// What is in use, or will be swept in time, needs no decision.
fn needs_a_person(examined: &Examined) -> bool {
    match &examined.verdict {
        Verdict::Remove(_)
        | Verdict::Keep(Reason::OnDefaultBranch | Reason::TooYoung(_) | Reason::ChangedMeanwhile)
        | Verdict::Keep(Reason::InUse(_)) => false,
        Verdict::Keep(reason) if reason.is_still_needed() => false,
        _ if examined.facts.has_session() => false,
        Verdict::Keep(Reason::OutOfSight) => examined.stranded().is_some(),
        Verdict::Keep(_) => true,
    }
}

fn folder_item(context: &Context, plan: &Plan, examined: &Examined) -> Item {
    let (folder, facts) = (&examined.folder, &examined.facts);
    let stamp = |file: &std::path::PathBuf| {
        let found = fs::symlink_metadata(folder.root.join(file)).ok();
        format!("{file:?} {:?}", found.map(|found| (found.len(), found.modified().ok())))
    };
    let files = facts.inside.iter().flat_map(|inside| inside.contents.irreplaceable()).map(stamp);
    let state =
        [examined.verdict.code().to_owned(), folder.head.commit.clone().unwrap_or_default()];
    let label =
        |owner: &Writer| context.or_warn(Party::load(context, owner)).map(|party| party.label());
    Item {
        id: id_of(&[paths::encode(&folder.git_dir), format!("{:?}", folder.born)]),
        name: folder.name.clone(),
        reason: examined.verdict.explain(&plan.repository.default_name()),
        code: examined.verdict.code(),
        owner: folder.owner().and_then(label),
        age: facts.age,
        bytes: examined.bytes(),
        commits: facts.standing.filter(|it| it.cover.is_none()).map_or(0, |it| it.ahead),
        can_abandon: examined.can_abandon(),
        facts: store::key(&state.into_iter().chain(files).collect::<Vec<_>>()),
        subject: Subject::Work(Work::Folder(Box::new(folder.clone()))),
    }
}
