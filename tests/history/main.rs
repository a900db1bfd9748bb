//! The history, through the hooks and `mopup`, on real repositories.
#![cfg(unix)]

mod glances;
mod halfway;
mod model;
mod owners;
mod restoring;
mod store;
mod survival;
mod telling;
mod undo;
mod unheard;
mod upkeep;

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use mopup_test_support::{POSTER, Repo, RunExt, Session, World};
use serde_json::{Value, json};

/// Two sessions in a checkout whose file `f` is committed with the lines 1 to 9.
fn shared<'w>(world: &'w World) -> (Repo<'w>, Session<'w>, Session<'w>) {
    let repo = world.repo("app");
    repo.write("f", lines("1 2 3 4 5 6 7 8 9"));
    repo.commit_all("f");
    let (a, b) = (world.session("A", &repo), world.session("B", &repo));
    [&a, &b].into_iter().for_each(|session| _ = session.start().ok());
    world.wait_for_workers();
    (repo, a, b)
}

/// A line for each word.
fn lines(words: &str) -> String {
    words.split(' ').map(|word| format!("{word}\n")).collect()
}

trait Agent {
    /// Makes a call, and repeats it after a read if it is stopped. Returns what the model was told.
    fn insist(&self, call: Value, work: impl FnOnce()) -> String;
    fn edit(&self, file: &str, content: impl AsRef<[u8]>) -> String;
    fn shell(&self, command: &str) -> String;
    /// Runs `command` from a script, so that no hook can foresee what it does.
    fn script(&self, command: &str) -> String;
    /// What it is told with its next call.
    fn hears(&self) -> String;
}

impl Agent for Session<'_> {
    #[track_caller]
    fn insist(&self, call: Value, work: impl FnOnce()) -> String {
        let mut asked = self.ask(&call);
        if asked.code == Some(2) {
            let file = asked.stderr.split('"').nth(1).unwrap_or_default();
            self.ask(&Session::call("Read", json!({"file_path": self.cwd.join(file)}))).ok();
            self.end_turn();
            asked = self.ask(&call);
        }
        let before = asked.ok().for_model();
        work();
        let after = self.send(POSTER, "PostToolUse", call).ok().for_model();
        self.end_turn();
        before + &after
    }

    #[track_caller]
    fn edit(&self, file: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.cwd.join(file);
        self.insist(Session::call("Edit", json!({"file_path": path})), || {
            _ = self.world.write(&path, content)
        })
    }

    #[track_caller]
    fn shell(&self, command: &str) -> String {
        let run = || _ = self.command("bash").args(["-ec", command]).run().ok();
        let told = self.insist(Session::bash_call(command), run);
        self.world.wait_for_workers();
        told
    }

    #[track_caller]
    fn script(&self, command: &str) -> String {
        self.shell(&format!(
            "sh {}",
            self.world.write("home/script.sh", format!("set -e\n{command}")).display()
        ))
    }

    fn hears(&self) -> String {
        self.world.wait_for_workers();
        self.ask_bash("ls").passes().for_model()
    }
}

trait Looking {
    /// What a person does, which fires no hook.
    fn sh(&self, command: &str);
    fn ask(&self, line: &str) -> mopup_test_support::Run;
    fn changes(&self, options: &str) -> Vec<Value>;
    /// Every version of a file that `show` prints.
    fn versions(&self, file: &str) -> Vec<String>;
    /// Each line's session, or `-`.
    fn blame(&self, file: &str) -> String;
    /// Every file and link but git's, with its mode and bytes.
    fn files(&self) -> BTreeMap<PathBuf, (u32, String)>;
}

impl Looking for Repo<'_> {
    #[track_caller]
    fn sh(&self, command: &str) {
        self.world.command("bash").current_dir(self).args(["-ec", command]).run().ok();
    }

    fn ask(&self, line: &str) -> mopup_test_support::Run {
        self.mopup(&line.split_whitespace().collect::<Vec<_>>())
    }

    #[track_caller]
    fn changes(&self, options: &str) -> Vec<Value> {
        self.ask(&format!("history --json {options}")).ok().json()["changes"]
            .as_array()
            .unwrap()
            .clone()
    }

    fn versions(&self, file: &str) -> Vec<String> {
        let changes = self.changes(file);
        let asked = changes
            .iter()
            .flat_map(|it| ["", "--before"].map(|side| format!("show {} {side}", text(&it["id"]))));
        asked
            .map(|line| self.ask(&line))
            .filter(|run| run.code == Some(0))
            .map(|run| run.stdout)
            .collect()
    }

    #[track_caller]
    fn blame(&self, file: &str) -> String {
        let report = self.mopup(&["blame", file, "--json"]).ok().json();
        report["lines"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["session"].as_str().unwrap_or("-"))
            .collect()
    }

    fn files(&self) -> BTreeMap<PathBuf, (u32, String)> {
        let describe = |path: PathBuf| {
            let bytes = fs::read_link(&path).map_or_else(
                |_| fs::read(&path).unwrap(),
                |to| to.into_os_string().into_encoded_bytes(),
            );
            let mode = path.symlink_metadata().unwrap().permissions().mode();
            (path.strip_prefix(self).unwrap().to_owned(), (mode, bytes.escape_ascii().to_string()))
        };
        files_below(&self.root).into_iter().map(describe).collect()
    }
}

fn files_below(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        _ if path.ends_with(".git") => Vec::new(),
        Ok(entries) if !path.is_symlink() => {
            entries.flat_map(|it| files_below(&it.unwrap().path())).collect()
        }
        _ => vec![path.to_owned()],
    }
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The arguments of the command that a message advises.
#[track_caller]
fn advice(message: &str) -> &str {
    let command = message.split('`').find_map(|part| part.strip_prefix("mopup "));
    command.unwrap_or_else(|| panic!("no command in {message:?}"))
}
