//! Several sessions in one folder: what stops a write, `mopup commit`, `mopup pull` and git's hooks.
#![cfg(unix)]

mod advice;
mod commit;
mod git_hooks;
mod pull;
mod stops;
mod waiting;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use mopup_test_support::{POSTER, Repo, Run, RunExt, Session, World};
use serde_json::{Value, json};

const COMMITTED: &str = "1 2 3 4 5 6 7 8 9";

/// Two sessions in a checkout whose file `f` has a line for each word of [`COMMITTED`].
fn shared<'w>(world: &'w World) -> (Repo<'w>, Session<'w>, Session<'w>) {
    let repo = world.repo("app");
    repo.write("f", lines(COMMITTED));
    repo.commit_all("f");
    let (a, b) = (join(&repo, "A"), join(&repo, "B"));
    (repo, a, b)
}

fn join<'w>(repo: &Repo<'w>, name: &str) -> Session<'w> {
    let session = repo.world.session(name, repo).with_client();
    session.start().ok();
    repo.world.wait_for_workers();
    session
}

/// The same, where A has changed line 2 and B line 8.
fn both_edited<'w>(world: &'w World) -> (Repo<'w>, Session<'w>, Session<'w>) {
    let (repo, a, b) = shared(world);
    a.edit("f", "2", "alpha");
    b.edit("f", "8", "beta");
    (repo, a, b)
}

/// A line for each word.
fn lines(words: &str) -> String {
    words.split_whitespace().map(|word| format!("{word}\n")).collect()
}

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

trait Agent {
    /// A whole turn with one call. Returns the checker's answer.
    fn turn(&self, call: Value, work: impl FnOnce()) -> Run;
    /// Replaces the lines `old` with `new`, unless it is stopped.
    fn try_edit(&self, file: &str, old: &str, new: &str) -> Run;
    fn try_write(&self, file: &str, content: &str) -> Run;
    /// The same, repeated if it is stopped once.
    fn edit(&self, file: &str, old: &str, new: &str);
    fn read(&self, file: &str);
    /// The command's own result, or else the denial.
    fn sh(&self, command: &str) -> Run;
    /// What it is told with its next call.
    fn hears(&self) -> String;
}

impl Agent for Session<'_> {
    fn turn(&self, call: Value, work: impl FnOnce()) -> Run {
        let asked = self.ask(&call);
        if asked.code == Some(0) {
            work();
            self.send(POSTER, "PostToolUse", call).ok();
        }
        self.end_turn();
        asked
    }

    fn try_edit(&self, file: &str, old: &str, new: &str) -> Run {
        let (path, old, new) = (self.cwd.join(file), lines(old), lines(new));
        let input = json!({"file_path": path, "old_string": old, "new_string": new});
        self.turn(Session::call("Edit", input), || {
            let text = fs::read_to_string(&path).unwrap();
            let end = if text.contains('\r') { "\r\n" } else { "\n" };
            let [old, new] = [&old, &new].map(|it| it.replace('\n', end));
            assert!(text.contains(&old), "{old:?} is not in {text:?}");
            fs::write(&path, text.replacen(&old, &new, 1)).unwrap();
        })
    }

    fn try_write(&self, file: &str, content: &str) -> Run {
        let path = self.cwd.join(file);
        let call = Session::call("Write", json!({"file_path": path, "content": content}));
        self.turn(call, || _ = self.world.write(&path, content))
    }

    #[track_caller]
    fn edit(&self, file: &str, old: &str, new: &str) {
        if self.try_edit(file, old, new).code != Some(0) {
            self.try_edit(file, old, new).passes();
        }
    }

    fn read(&self, file: &str) {
        self.ask(&Session::call("Read", json!({"file_path": self.cwd.join(file)}))).passes();
        self.end_turn();
    }

    fn sh(&self, command: &str) -> Run {
        let (call, mut run) = (Session::bash_call(command), None);
        let asked = self.ask(&call);
        if asked.code == Some(0) {
            let mut ran = self.command("bash").args(["-c", command]).run();
            let event = if ran.code == Some(0) { "PostToolUse" } else { "PostToolUseFailure" };
            ran.stderr += &self.send(POSTER, event, call).ok().for_model();
            run = Some(ran);
        }
        self.end_turn();
        run.unwrap_or(asked)
    }

    fn hears(&self) -> String {
        self.world.wait_for_workers();
        self.ask_bash("ls").passes().for_model()
    }
}

trait Looking {
    /// The words of a file on disk, or with a `:` of one that git has.
    fn text(&self, name: &str) -> String;
    /// Each line's session, or `-`.
    fn blame(&self, file: &str) -> String;
    fn hook(&self, name: &str, script: &str);
    /// HEAD, the index, the stash, the worktrees and every uncommitted line.
    fn state(&self) -> Vec<String>;
    /// Gives it a remote, and returns another clone of that.
    fn with_remote(&self) -> Self;
    /// Runs `command` as a person would, with no hook.
    fn person(&self, command: &str) -> Run;
}

impl Looking for Repo<'_> {
    #[track_caller]
    fn text(&self, name: &str) -> String {
        words(&if name.contains(':') { self.git(&["show", name]) } else { self.read(name) })
    }

    fn blame(&self, file: &str) -> String {
        let report = self.mopup(&["blame", file, "--json"]).ok().json();
        let lines = report["lines"].as_array().unwrap().iter();
        lines.map(|it| it["session"].as_str().unwrap_or("-")).collect()
    }

    fn hook(&self, name: &str, script: &str) {
        let hook = self.write(format!(".git/hooks/{name}"), format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(hook, fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn state(&self) -> Vec<String> {
        let questions = [
            "rev-parse HEAD",
            "ls-files --stage",
            "stash list",
            "worktree list",
            "diff",
            "status -suall",
        ];
        questions.map(|it| self.git(&Vec::from_iter(it.split(' ')))).into()
    }

    fn with_remote(&self) -> Self {
        self.person("git clone -q --bare . ../origin.git && git remote add origin ../origin.git")
            .ok();
        self.person(
            "git fetch -q && git branch -qu origin/main && git clone -q ../origin.git ../other",
        )
        .ok();
        self.world.folder("other")
    }

    fn person(&self, command: &str) -> Run {
        self.world.command("bash").current_dir(self).args(["-ec", command]).run()
    }
}

/// The commands that a message advises an agent to run.
fn advice(message: &str) -> Vec<&str> {
    let parts: Vec<_> = message.split('`').collect();
    let commands = parts.chunks_exact(2).filter(|pair| pair[0].ends_with("run "));
    commands.map(|pair| pair[1]).collect()
}
