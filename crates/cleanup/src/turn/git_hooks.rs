//! Runs the repository's git hooks, as `git commit` and `git pull` would.

use std::ffi::OsStr;

use mopup_base::env;
use mopup_base::program::Program;
use mopup_core::Result;
use mopup_core::history::{OWN_COMMIT, Underway};

use super::{Turn, mend};

/// git has a command for this from 2.36 on. An alias gets older ones to start it from their own shell.
const BY_ALIAS: &str = r#"alias.mopup-hook=!run() { hook=$(git rev-parse --git-path "hooks/$1"); shift; [ ! -x "$hook" ] || "$hook" "$@"; }; run"#;

impl Turn<'_> {
    /// Returns whether a commit has any hooks. What they hide is put back from now on.
    pub fn expect_commit_hooks(&mut self) -> Result<bool> {
        self.underway.may_put_back = Underway::has_hooks(self.checkout);
        self.note().map(|()| self.underway.may_put_back)
    }

    /// Returns whether it agrees. `git` may name the index that it is to see.
    pub fn run_hook(&self, git: Program, name: &str, args: &[&OsStr]) -> Result<bool> {
        let git = git.env("GIT_EDITOR", ":").env(OWN_COMMIT, &self.checkout.root);
        let git = match env::text("LC_ALL") {
            Some(locale) => git.env("LC_ALL", locale),
            None => git.without_env(&["LC_ALL"]),
        };
        // It answers an option that it does not know with 129.
        let has_command = self.git().args(["hook", "run", "--mopup"]).output()?.code == Some(129);
        let git = match has_command {
            true => git.args(["hook", "run", "--ignore-missing", name, "--"]),
            false => git.args(["-c", BY_ALIAS, "mopup-hook", name]),
        };
        git.args(args).attend()
    }

    /// For when the hooks have agreed, and the files must be whole again before the turn ends.
    pub fn put_back(&self) -> Result<()> {
        mend::put_back(self.context, &self.underway, true)?
            .into_iter()
            .for_each(|it| self.context.warn(it));
        Ok(())
    }
}
