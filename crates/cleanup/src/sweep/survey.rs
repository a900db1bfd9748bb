//! Boils a plan down to the survey that `mopup status` and the next session read.

use std::path::Path;

use mopup_base::paths;
use mopup_core::worktrees::{KnownRepository, Stranded, Survey};
use mopup_core::{Context, Result};

use super::Repository;
use super::examine::{Ask, Examined, Plan};
use super::users::Sessions;
use crate::review;

/// Brings the survey up to date after something was landed, abandoned or decided.
pub fn refresh_survey(context: &Context, common_dir: &Path) {
    let refresh = || match common_dir.exists() {
        true => Plan::make(context, Repository::open(context, common_dir)?, Ask::None, &())?
            .store_survey(context)
            .map(drop),
        false => Survey::forget(context, common_dir),
    };
    context.or_warn(refresh());
}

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

    fn stranded(&self, context: &Context) -> Result<Vec<Stranded>> {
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

    pub fn store_survey(&self, context: &Context) -> Result<Survey> {
        let removable = || self.folders.iter().filter(|examined| examined.is_removable());
        if !self.repository.common_dir.exists() {
            return Survey::forget(context, &self.repository.common_dir)
                .map(|()| Survey::default());
        }
        KnownRepository::remember(context, &self.repository.common_dir)?;
        let survey = Survey {
            common_dir: self.repository.common_dir.clone(),
            root: self.repository.root().to_owned(),
            at: self.at,
            worktrees: self.folders.len(),
            removable: removable().count(),
            removable_bytes: removable().filter_map(Examined::bytes).sum(),
            in_review: review::items_in(context, self)?
                .iter()
                .filter(|item| review::is_waiting(context, item))
                .count(),
            stranded: self.stranded(context)?,
            pull_requests: self.pull_requests.clone(),
        };
        survey.store(context).map(|()| survey)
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
