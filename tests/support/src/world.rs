//! A temporary home, state folder and process scope.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

use mopup_os::{Signal, System, Target};
use serde_json::Value;
use tempfile::TempDir;

use crate::{Repo, Run, RunExt, Session};

pub struct World {
    /// Resolved. Everything below is inside it.
    pub root: PathBuf,
    pub home: PathBuf,
    pub mopup_home: PathBuf,
    pub scope: String,
    env: Mutex<BTreeMap<String, OsString>>,
    _folder: TempDir,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("mopup-").rand_bytes(10).tempdir().unwrap();
        let root = mopup_os::path::canonicalize(folder.path()).unwrap();
        let (home, mopup_home, tmp) = (root.join("home"), root.join("mopup"), root.join("tmp"));
        [&home, &mopup_home, &tmp].into_iter().for_each(|folder| fs::create_dir(folder).unwrap());
        let identity = "[user]\nname = Test\nemail = test@example.invalid\n";
        let quiet = "[init]\ndefaultBranch = main\n[maintenance]\nauto = false\n[protocol \"file\"]\nallow = always\n";
        fs::write(home.join(".gitconfig"), format!("{identity}{quiet}")).unwrap();

        let scope = root.file_name().unwrap().to_string_lossy().into_owned();
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(
            [Self::executables()]
                .into_iter()
                .chain(std::env::split_paths(&inherited).map(|it| without_clients(it, &tmp))),
        )
        .unwrap();
        let world = Self { root, home, mopup_home, scope, env: Mutex::default(), _folder: folder };
        ["HOME", "USERPROFILE"].into_iter().for_each(|name| world.set_env(name, &world.home));
        ["TMPDIR", "TMUX_TMPDIR", "TEMP", "TMP"]
            .into_iter()
            .for_each(|name| world.set_env(name, &tmp));
        world.set_env("MOPUP_HOME", &world.mopup_home);
        world.set_env("MOPUP_SCOPE", &world.scope);
        world.set_env("PATH", path);
        world.set_env("GIT_CONFIG_NOSYSTEM", "1");
        world.set_env("GIT_CEILING_DIRECTORIES", &world.root);
        world.set_env("TZ", "UTC");
        world.set_env("MOPUP_TEST_SYSTEM_ROOT", world.root.join("system"));
        world.set_env("MOPUP_TEST_SCAN_WAIT_MS", "10000");
        std::env::var_os("SystemRoot")
            .into_iter()
            .for_each(|windows| world.set_env("SystemRoot", windows));
        world
    }

    /// The folder that holds the built executables.
    pub fn executables() -> PathBuf {
        std::env::current_exe().unwrap().ancestors().nth(2).unwrap().to_owned()
    }

    pub fn executable(name: &str) -> PathBuf {
        Self::executables().join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
    }

    /// Sets a variable for every program started from now on.
    pub fn set_env(&self, name: &str, value: impl AsRef<OsStr>) {
        self.env.lock().unwrap().insert(name.to_owned(), value.as_ref().to_owned());
    }

    /// Puts a shell script first on the PATH, under the name `program`.
    pub fn stand_in(&self, program: &str, script: &str) {
        // A child writes it: a file that this process had open may be busy in another test's fork.
        let write = "mkdir -p bin; cat > bin/$0; chmod +x bin/$0";
        self.command("sh")
            .args(["-ec", write, program])
            .run_with(format!("#!/bin/sh\n{script}\n"))
            .ok();
        self.put_on_path(self.root.join("bin"));
    }

    pub fn put_on_path(&self, folder: PathBuf) {
        let path = self.env.lock().unwrap()["PATH"].clone();
        self.set_env(
            "PATH",
            std::env::join_paths([folder].into_iter().chain(std::env::split_paths(&path))).unwrap(),
        );
    }

    /// Moves mopup's clock to `ahead` of the real one.
    pub fn set_clock(&self, ahead: Duration) {
        self.set_env("MOPUP_TEST_CLOCK_MS", ahead.as_millis().to_string());
    }

    /// Writes the user's `config.toml`.
    pub fn config(&self, text: impl AsRef<[u8]>) {
        fs::write(self.mopup_home.join("config.toml"), text).unwrap();
    }

    pub fn state(&self) -> PathBuf {
        self.mopup_home.join("state")
    }

    /// Writes a file, relative to the root of the world, making its folders.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Any program, sealed in this world. One of mopup's own is the one just built.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let program = program.as_ref();
        let own = program.to_str().filter(|name| name.starts_with("mopup")).map(Self::executable);
        let mut command = Command::new(own.as_deref().map_or(program, Path::as_os_str));
        command.env_clear().envs(&*self.env.lock().unwrap()).current_dir(&self.root);
        command
    }

    pub fn mopup(&self, args: &[&str]) -> Run {
        self.command("mopup").args(args).run()
    }

    /// Pipes `payload` into a hook by hand: there is no client.
    pub fn hook(&self, name: &str, payload: &Value) -> Run {
        self.command(name).run_with(payload.to_string())
    }

    /// The journal's entries of one kind.
    pub fn journal(&self, kind: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.state().join("journal.jsonl")).unwrap_or_default();
        text.lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|entry| entry["kind"] == kind)
            .collect()
    }

    /// A repository on `main` whose one commit holds `a`, `b`, `src/lib.rs` and a `.gitignore` for
    /// `target/`, `*.log` and `.env`.
    pub fn repo(&self, name: &str) -> Repo<'_> {
        self.repo_with(name, &[])
    }

    /// The same, with more options for `git init`.
    pub fn repo_with(&self, name: &str, init_options: &[&str]) -> Repo<'_> {
        let repo = self.empty_repo(name, init_options);
        for (file, content) in [
            ("a", "a\n"),
            ("b", "b\n"),
            ("src/lib.rs", "\n"),
            (".gitignore", "target/\n*.log\n.env\n"),
        ] {
            repo.write(file, content);
        }
        repo.commit_all("first");
        repo
    }

    pub fn empty_repo(&self, name: &str, init_options: &[&str]) -> Repo<'_> {
        self.command("git").args(["init", "-q"]).args(init_options).arg(name).run().ok();
        self.folder(name)
    }

    /// A handle on a folder, relative to the root of the world.
    pub fn folder(&self, path: impl AsRef<Path>) -> Repo<'_> {
        Repo { world: self, root: self.root.join(path) }
    }

    /// A session whose events are piped in by hand. See [`Session::with_client`].
    pub fn session(&self, id: &str, cwd: impl AsRef<Path>) -> Session<'_> {
        Session::new(self, id, cwd.as_ref())
    }

    pub fn system(&self) -> System {
        System::open(None, Some(&self.scope)).unwrap()
    }

    /// Signals a process of this world. `false` if that failed.
    pub fn signal(&self, target: &Target, signal: Signal) -> bool {
        self.system().signal(target, signal).is_ok()
    }

    /// The live processes that were started in this world.
    pub fn processes(&self) -> Vec<Target> {
        let system = self.system();
        let target =
            |pid| Some(Target { id: system.identify(pid).ok()??, argv: system.argv(pid)? });
        let table = system.scan().unwrap();
        table
            .iter()
            .map(|process| process.pid)
            .filter(|pid| system.in_scope(*pid))
            .filter_map(target)
            .collect()
    }

    /// Waits until no detached `mopup` of this world is running, but for the watcher, which stays for minutes.
    pub fn wait_for_workers(&self) {
        let is_worker = |target: &Target| {
            target
                .argv
                .first()
                .and_then(|program| Path::new(program).file_stem()?.to_str())
                .is_some_and(|name| name.starts_with("mopup"))
                && !target.argv.ends_with(&["worker".into(), "watch".into()])
        };
        // A process in the middle of an exec shows no environment for a moment.
        let mut quiet_scans = 0;
        crate::wait_until("the workers have finished", || {
            quiet_scans = if self.processes().iter().any(is_worker) { 0 } else { quiet_scans + 1 };
            quiet_scans == 3
        });
    }
}

/// `folder`, or if it has one of the user's agent programs, a folder of links to all else in it.
fn without_clients(folder: PathBuf, tmp: &Path) -> PathBuf {
    let is_client = |path: &Path| {
        path.file_stem()
            .is_some_and(|it| ["claude", "codex", "gemini"].iter().any(|name| it == *name))
    };
    if !["claude", "claude.exe", "claude.cmd", "codex", "gemini"]
        .iter()
        .any(|name| folder.join(name).exists())
    {
        return folder;
    }
    let links = tempfile::tempdir_in(tmp).unwrap().keep();
    for entry in
        fs::read_dir(folder).into_iter().flatten().flatten().filter(|it| !is_client(&it.path()))
    {
        let _ = mopup_os::fs::symlink(entry.path(), links.join(entry.file_name()));
    }
    links
}

impl Drop for World {
    /// Ends what the test left running. The scope keeps this to processes that the test started.
    fn drop(&mut self) {
        let system = self.system();
        for _ in 0..50 {
            let left = self.processes();
            if left.is_empty() {
                break;
            }
            left.iter().for_each(|target| _ = system.signal(target, Signal::Kill));
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
