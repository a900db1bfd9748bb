//! A real git checkout inside a [`World`].

use std::path::{Path, PathBuf};

use crate::{Run, RunExt, World};

#[derive(Clone)]
pub struct Repo<'w> {
    pub world: &'w World,
    pub root: PathBuf,
}

impl AsRef<Path> for Repo<'_> {
    fn as_ref(&self) -> &Path {
        &self.root
    }
}

impl Repo<'_> {
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    pub fn write(&self, relative: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        self.world.write(self.path(relative), content)
    }

    #[track_caller]
    pub fn read(&self, relative: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Runs git, which must succeed, and returns its output without the last line break.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        self.try_git(args).ok().stdout.trim_end().to_owned()
    }

    pub fn try_git(&self, args: &[&str]) -> Run {
        self.world.command("git").current_dir(&self.root).args(args).run()
    }

    /// Commits everything and returns the commit.
    #[track_caller]
    pub fn commit_all(&self, message: &str) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// A linked worktree on a new branch, at a path relative to the root of the world.
    #[track_caller]
    pub fn worktree(&self, path: &str, branch: &str) -> Self {
        let root = self.world.root.join(path);
        self.git(&["worktree", "add", "-q", "-b", branch, root.to_str().unwrap()]);
        Self { world: self.world, root }
    }

    /// Writes `.mopup.toml` with this policy.
    pub fn policy(&self, policy: &str) {
        self.write(".mopup.toml", format!("policy = \"{policy}\"\n"));
    }

    /// Runs `mopup` in this folder.
    pub fn mopup(&self, args: &[&str]) -> Run {
        self.world.command("mopup").current_dir(&self.root).args(args).run()
    }
}
