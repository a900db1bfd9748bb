//! What the worktree tests share.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

use mopup_test_support::{Repo, Run, RunExt, World};
use serde_json::Value;

/// A world in which no worktree is too young to be swept.
pub fn world() -> World {
    let world = World::new();
    world.set_env("MOPUP_SWEEP_MIN_AGE", "0s");
    world
}

pub trait RepoExt<'w> {
    /// Runs a shell script in the checkout. It must succeed.
    fn sh(&self, script: &str) -> Run;
    /// A worktree `trees/NAME` on the branch `NAME`.
    fn tree(&self, name: &str) -> Repo<'w>;
    /// The same, with one commit that adds the file `NAME`.
    fn tree_with_commit(&self, name: &str) -> Repo<'w>;
    fn commit_file(&self, file: &str, content: &str) -> String;
    fn tip(&self, revision: &str) -> String;
    fn has_branch(&self, name: &str) -> bool;
    /// Gives it a bare `origin` that has `main`.
    fn add_origin(&self);
    /// The rows of `mopup sweep --json`, by name.
    fn sweep(&self, args: &[&str]) -> BTreeMap<String, Value>;
    /// Sweeps, and checks the code of each named folder, and that it is gone just if that says so.
    fn assert_sweep(&self, expected: &[(&str, &str)]) -> BTreeMap<String, Value>;
    fn rescues(&self) -> Vec<Value>;
    fn restore_latest(&self) -> Run;
    /// Drops every object that no ref reaches.
    fn prune(&self);
}

impl<'w> RepoExt<'w> for Repo<'w> {
    #[track_caller]
    fn sh(&self, script: &str) -> Run {
        self.world.command("sh").current_dir(&self.root).args(["-ec", script]).run().ok()
    }

    fn tree(&self, name: &str) -> Repo<'w> {
        self.worktree(&format!("trees/{name}"), name)
    }

    fn tree_with_commit(&self, name: &str) -> Repo<'w> {
        let tree = self.tree(name);
        tree.commit_file(name, name);
        tree
    }

    fn commit_file(&self, file: &str, content: &str) -> String {
        self.write(file, content);
        self.git(&["add", "--", file]);
        self.git(&["commit", "-qm", &format!("write {file}")]);
        self.tip("HEAD")
    }

    fn tip(&self, revision: &str) -> String {
        self.git(&["rev-parse", revision])
    }

    fn has_branch(&self, name: &str) -> bool {
        !self.git(&["branch", "--list", name]).is_empty()
    }

    fn add_origin(&self) {
        self.sh("git clone -q --bare . ../origin.git; git remote add origin \"$PWD/../origin.git\"; git fetch -q origin");
    }

    #[track_caller]
    fn sweep(&self, args: &[&str]) -> BTreeMap<String, Value> {
        let report = self.mopup(&[&["sweep", "--json"], args].concat()).ok().json();
        let repositories = report["repositories"].as_array().unwrap().iter();
        let rows = repositories.flat_map(|repository| repository["worktrees"].as_array().unwrap());
        rows.map(|row| (text(&row["name"]).to_owned(), row.clone())).collect()
    }

    #[track_caller]
    fn assert_sweep(&self, expected: &[(&str, &str)]) -> BTreeMap<String, Value> {
        let rows = self.sweep(&["--yes"]);
        for (name, code) in expected {
            let row = rows.get(*name).unwrap_or_else(|| panic!("no {name} in {rows:#?}"));
            let goes = ["merged", "rebased", "squashed", "pull-request"].contains(code);
            let verdict = if goes { "removed" } else { "keep" };
            assert_eq!((text(&row["code"]), text(&row["verdict"])), (*code, verdict), "{row:#}");
            let is_there = Path::new(text(&row["path"])).exists();
            assert_eq!(is_there, !goes && *code != "out-of-sight", "{row:#}");
        }
        rows
    }

    fn rescues(&self) -> Vec<Value> {
        self.world.mopup(&["restore", "--json"]).ok().json()["rescues"].as_array().unwrap().clone()
    }

    fn restore_latest(&self) -> Run {
        self.world.mopup(&["restore", text(&self.rescues()[0]["id"])])
    }

    fn prune(&self) {
        self.sh(
            "git reflog expire --expire=now --expire-unreachable=now --all; git gc -q --prune=now",
        );
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[derive(Debug, PartialEq, Eq)]
pub enum Node {
    File { content: Vec<u8>, mode: u32 },
    Link(PathBuf),
}

/// Every file and link below `root`, but for git's own and those in `target`.
pub fn files(root: impl AsRef<Path>) -> BTreeMap<PathBuf, Node> {
    let (root, mut found) = (root.as_ref(), BTreeMap::new());
    let mut waiting = vec![root.to_owned()];
    while let Some(path) = waiting.pop() {
        let (facts, name) =
            (fs::symlink_metadata(&path).unwrap(), path.strip_prefix(root).unwrap());
        if name.ends_with(".git") || name == Path::new("target") {
        } else if facts.is_dir() {
            waiting.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if facts.is_symlink() {
            found.insert(name.to_owned(), Node::Link(fs::read_link(&path).unwrap()));
        } else {
            let mode = facts.permissions().mode() & 0o777;
            found.insert(name.to_owned(), Node::File { content: fs::read(&path).unwrap(), mode });
        }
    }
    found
}

/// Puts a shell script first on the world's PATH. `$REAL` is the program that it stands in for.
pub fn stand_in(world: &World, program: &str, script: &str) {
    let path = std::env::var_os("PATH").unwrap();
    let folders: Vec<_> = std::env::split_paths(&path).collect();
    let real = folders.iter().map(|folder| folder.join(program)).find(|file| file.is_file());
    let body = format!(
        "#!/bin/sh\nREAL='{}'\nW='{}'\n{script}\n",
        real.unwrap_or_default().display(),
        world.root.display()
    );
    // A child writes it: a file that this process had open may be busy in another test's fork.
    let write = "mkdir -p bin; cat > bin/$0; chmod +x bin/$0";
    world.command("sh").args(["-ec", write, program]).run_with(body).ok();
    let first = [world.root.join("bin"), World::executables()];
    world.set_env("PATH", std::env::join_paths(first.into_iter().chain(folders)).unwrap());
}

/// Runs `script` before each git whose arguments match the shell `pattern`.
pub fn before_git(world: &World, pattern: &str, script: &str) {
    stand_in(
        world,
        "git",
        &format!("case \"$*\" in {pattern}) {script};; esac\nexec $REAL \"$@\""),
    );
}

/// Has mopup see `table` in place of the real processes.
pub fn simulate(world: &World, table: Value) {
    world.set_env("MOPUP_PROCESS_TABLE", world.write("table.json", table.to_string()));
}

/// A process that stays until it is dropped.
pub struct Holder(pub Child);

impl Holder {
    pub fn in_folder(world: &World, folder: impl AsRef<Path>) -> Self {
        Self(world.command("cat").current_dir(folder).stdin(Stdio::piped()).spawn().unwrap())
    }

    pub fn of_file(world: &World, file: impl AsRef<Path>) -> Self {
        let output = fs::File::options().append(true).open(file).unwrap();
        Self(world.command("cat").stdin(Stdio::piped()).stdout(output).spawn().unwrap())
    }
}

impl Drop for Holder {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Runs one automatic pass to its end.
pub fn pass(world: &World) {
    world.wait_for_workers();
    world.mopup(&["worker", "pass"]).ok();
}

/// Asks the guards about `command` for a session that has had no warning yet.
#[track_caller]
fn ask_anew(folder: &Repo, command: &str, code: i32) -> Run {
    static SESSIONS: AtomicUsize = AtomicUsize::new(0);
    let id = format!("new-{}", SESSIONS.fetch_add(1, Ordering::Relaxed));
    let session = folder.world.session(&id, folder);
    let answer = session.ask_bash(command);
    assert_eq!(answer.code, Some(code), "{command}: {answer:#?}");
    session.end_turn();
    answer
}

#[track_caller]
pub fn denied(folder: &Repo, command: &str) -> Run {
    ask_anew(folder, command, 2).denied()
}

#[track_caller]
pub fn permitted(folder: &Repo, command: &str) -> Run {
    ask_anew(folder, command, 0).passes()
}
