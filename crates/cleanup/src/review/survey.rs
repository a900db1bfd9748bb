//! Boils a plan down to the survey that `mopup status` and the next session read.

use std::path::Path;

use mopup_core::worktrees::{KnownRepository, Survey};
use mopup_core::{Context, Result};

use crate::sweep::{Ask, Examined, Plan, Repository};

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
            in_review: super::items_in(context, self)?
                .iter()
                .filter(|item| super::is_waiting(context, item))
                .count(),
            stranded: self.stranded(context)?,
            pull_requests: self.pull_requests.clone(),
        };
        survey.store(context).map(|()| survey)
    }
}
