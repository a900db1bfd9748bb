//! A merge, rebase or the like that was begun and not finished. mopup only ever tells of one.

use std::path::PathBuf;

use mopup_base::paths;
use mopup_base::text::{quote_path, shell_word};
use mopup_base::time::Timestamp;
use mopup_git::Checkout;

use super::Fault;

/// What git leaves in its folder, the command that ends it, and what may have left it. The first that
/// is there counts.
pub const MARKERS: &[(&str, &str, &str)] = &[
    ("rebase-apply/applying", "am", "git am"),
    ("rebase-apply", "rebase", "a rebase or git am"),
    ("rebase-merge", "rebase", "a rebase"),
    ("MERGE_HEAD", "merge", "a merge"),
    ("MERGE_AUTOSTASH", "merge", "a merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick", "a cherry-pick"),
    ("REVERT_HEAD", "revert", "a revert"),
    ("sequencer", "cherry-pick", "a cherry-pick or revert"),
    ("BISECT_LOG", "bisect", "a bisect"),
];

#[derive(Clone, Debug)]
pub struct Operation {
    pub command: &'static str,
    marker: PathBuf,
}

pub fn unfinished(checkout: &Checkout) -> Option<Operation> {
    let mut all = MARKERS.iter().map(|&(name, command, _)| Operation::new(checkout, name, command));
    all.find(|operation| operation.marker.exists())
}

/// Also finds the markers that a reftable keeps as refs, for which it has to start git.
pub fn unfinished_asking_git(checkout: &Checkout) -> Option<Operation> {
    let is_ref = |name: &str| {
        checkout.uses_reftable()
            && !name.contains(char::is_lowercase)
            && mopup_git::commit_of(&checkout.root, name).is_ok_and(|commit| commit.is_some())
    };
    unfinished(checkout).or_else(|| {
        let &(_, command, _) = MARKERS.iter().find(|(name, ..)| is_ref(name))?;
        Some(Operation::new(checkout, "reftable/tables.list", command))
    })
}

impl Operation {
    fn new(checkout: &Checkout, marker: &str, command: &'static str) -> Self {
        Self { command, marker: checkout.git_dir.join(marker) }
    }

    pub fn fault(&self, checkout: &Checkout) -> Fault {
        let (command, root) = (self.command, shell_word(&checkout.root));
        let mut problem = format!("{} has an unfinished git {command}", quote_path(&checkout.root));
        if let Some(time) = paths::modified(&self.marker) {
            problem += &format!(", last touched {}", Timestamp::from(time).ago());
        }
        if self.marker.join("autostash").exists()
            || checkout.git_dir.join("MERGE_AUTOSTASH").exists()
        {
            problem += "; its autostash is the only copy of edits that were not committed";
        }
        let step = match command {
            "bisect" => "bisect reset".to_owned(),
            _ if self.marker.ends_with("MERGE_AUTOSTASH") => "stash apply MERGE_AUTOSTASH".into(),
            _ => format!("{command} --continue"),
        };
        let cure = format!(
            "whoever began it should read `git -C {root} status` and end with `git {step}`"
        );
        Fault::new("unfinished-operation", problem, cure).at(&self.marker)
    }
}
