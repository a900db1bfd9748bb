//! The work in a plan that exists nowhere else, and that nobody is at.

use mopup_base::paths;
use mopup_core::worktrees::{Stranded, Survey};
use mopup_core::{Context, Result};

use super::examine::{Examined, Plan};
use super::users::Sessions;

impl Plan {
    /// The branches with commits that exist nowhere else, and how many. One that a live session is
    /// on in the main checkout, or that is being rebased, is still in hand.
    pub(crate) fn stranded_branches(&self, context: &Context) -> Result<Vec<(&str, usize)>> {
        let mut stranded = Vec::new();
        let main = self.repository.main.as_ref();
        let on_main = main.map(|main| main.branch()).transpose()?.flatten();
        for (name, standing) in self.branches.iter().filter(|(_, standing)| standing.stranded() > 0)
        {
            let is_in_hand = match main.filter(|_| on_main.as_ref() == Some(name)) {
                Some(main) => Sessions::load(context, None)?.is_anyone_in(&main.root),
                None => self.may_be_rebasing() && self.repository.being_rebased(name)?.is_some(),
            };
            stranded.extend((!is_in_hand).then_some((name.as_str(), standing.stranded())));
        }
        Ok(stranded)
    }

    fn may_be_rebasing(&self) -> bool {
        let main = self.repository.main.as_ref();
        main.is_some_and(|main| matches!(main.branch(), Ok(None)))
            || self.folders.iter().any(|examined| examined.facts.operation.is_some())
    }

    pub(crate) fn stranded(&self, context: &Context) -> Result<Vec<Stranded>> {
        let branch = |(name, commits): (&str, usize)| Stranded {
            name: name.to_owned(),
            path: None,
            tip: self.repository.branches[name].clone(),
            commits,
            files: 0,
            session: None,
        };
        let branches = self.stranded_branches(context)?.into_iter().map(branch);
        Ok(self.folders.iter().filter_map(Examined::stranded).chain(branches).collect())
    }

    /// A second look takes merged pull requests from the survey, and so need not ask for them again.
    pub(super) fn note_pull_requests(&self, context: &Context) -> Result<()> {
        let (common_dir, root) =
            (self.repository.common_dir.clone(), self.repository.root().to_owned());
        let known = Survey::load(context, &common_dir)?.unwrap_or(Survey {
            common_dir,
            root,
            ..Survey::default()
        });
        Survey { pull_requests: self.pull_requests.clone(), ..known }.store(context)
    }
}

impl Examined {
    pub fn stranded(&self) -> Option<Stranded> {
        let (folder, facts) = (&self.folder, &self.facts);
        let commits = facts.standing.map_or(0, |standing| standing.stranded());
        let files = facts.inside.as_ref().map_or(0, |inside| inside.contents.uncommitted().count());
        let is_in_hand = facts.is_on_default_branch || facts.has_session();
        (commits + files > 0 && !is_in_hand).then(|| Stranded {
            name: folder.name.clone(),
            path: folder.checkout.as_ref().map(|checkout| paths::encode(&checkout.root)),
            tip: folder.head.commit.clone().unwrap_or_default(),
            commits,
            files,
            session: folder.owner_session(),
        })
    }
}
