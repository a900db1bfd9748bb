//! Keeps the client's local settings file out of commits, through git's `info/exclude`.

use std::path::{Path, PathBuf};

use mopup_core::Result;
use mopup_core::claude::settings::LOCAL_SETTINGS;
use mopup_git::{self as git, Checkout};

use crate::record::{self, Rewritten};
use crate::{Setup, file};

const EXCLUDE_LINES: &str =
    "# mopup registers hooks here, by this machine's paths\n/.claude/settings.local.json\n";

pub(crate) fn exclude_file(checkout: &Checkout) -> PathBuf {
    checkout.common_dir.join("info").join("exclude")
}

impl Setup<'_> {
    pub(crate) fn exclude_local_settings(&mut self, checkout: &Checkout) -> Result<()> {
        // git refuses to say whether a path behind a link is ignored, and cannot add it either.
        let is_behind_link = checkout.root.join(".claude").is_symlink();
        if is_behind_link || !git::ignored(&checkout.root, &[LOCAL_SETTINGS])?.is_empty() {
            return Ok(());
        }
        let path = exclude_file(checkout);
        let before = file::read(&path)?;
        let text = before.as_deref().unwrap_or_default();
        if !text.contains(EXCLUDE_LINES) {
            let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
            let written = format!("{text}{line_end}{EXCLUDE_LINES}");
            self.stage(&path, before.clone(), Some(written.clone()));
            self.record
                .excludes
                .insert(record::key(&path), Rewritten { original: before, written });
        }
        Ok(())
    }

    pub(crate) fn undo_exclude(&mut self, path: &Path) -> Result<()> {
        let rewritten = self.record.excludes.remove(&record::key(path));
        // A file that cannot be read as text was never edited.
        let Ok(Some(text)) = file::read(path) else { return Ok(()) };
        let after = match rewritten {
            Some(Rewritten { original, written }) if written == text => original,
            _ => Some(text.replace(EXCLUDE_LINES, "")),
        };
        self.stage(path, Some(text), after);
        Ok(())
    }
}
