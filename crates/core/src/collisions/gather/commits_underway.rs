//! Waits for a neighbour's commit, and finds what its hooks still keep from the files of a call.

use std::path::Path;

use crate::claims::File;
use crate::collisions::facts::{Facts, Threat};
use crate::ledger::Party;
use crate::{Context, history};

/// `is_hit` picks more checkouts than those of `files`.
pub fn wait(
    context: &Context,
    me: &Party,
    files: &[File],
    is_hit: impl Fn(&Path) -> bool,
) -> Facts {
    let is_hit = |root: &Path| files.iter().any(|file| file.area.root() == root) || is_hit(root);
    let mut facts = Facts::default();
    for slow in context.or_warn(history::wait_for_git(context, me, is_hit)).unwrap_or_default() {
        let files: Vec<_> =
            files.iter().filter(|it| it.area.root() == slow.root).cloned().collect();
        history::before_write(context, Some(&me.writer), files.clone());
        for (rewrite, _) in
            slow.stashed(context, &Vec::from_iter(files.iter().map(File::path)), false)
        {
            let File { area, relative: file, .. } = File::at(&rewrite.path);
            facts.at(&area).threats.push(Threat::Stashed { file, commit: slow.label(context) });
        }
    }
    facts
}
