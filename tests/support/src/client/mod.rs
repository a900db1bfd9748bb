//! The real Claude Code client, in a [`World`], against a scripted model.
//!
//! `CLAUDE_CODE_BIN` names the client. It is given a made-up key and a home of its own.

mod model;
mod terminal;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use model::{Call, Model, Shown, ToolResult, Turn, cue};
use mopup_os::{Answer, Signal};
use serde_json::{Value, json};
pub use terminal::Terminal;

use crate::{Run, RunExt, World, wait_until};

/// The version that the tests were written against.
pub const VERSION: &str = include_str!("../../../client/version").trim_ascii();
const KEY: &str = "sk-ant-not-a-real-key-0123456789abcdef";
/// In its own default mode the client asks a model whether each call is safe.
const MANUAL_MODE: &[&str] = &["--permission-mode", "default"];
const TOOLS: &str = "Bash,Read,Write,Edit,NotebookEdit,Agent,EnterWorktree,ExitWorktree,Monitor,SendMessage,TaskStop";

/// `install/install.sh`, set to install the executables under test into the world's home.
pub fn installer(world: &World) -> Command {
    let mut command =
        world.command(concat!(env!("CARGO_MANIFEST_DIR"), "/../../install/install.sh"));
    command.env("PREBUILT_DIR", World::executables());
    command
}

pub struct Claude<'w> {
    pub world: &'w World,
    pub model: Model,
    program: PathBuf,
}

impl<'w> Claude<'w> {
    /// The client with mopup installed by `install.sh`, which is given `init_args`.
    pub fn with_mopup(world: &'w World, init_args: &[&str]) -> Self {
        let claude = Self::alone(world);
        installer(world).args(init_args).run().ok();
        claude
    }

    /// The client without mopup.
    pub fn alone(world: &'w World) -> Self {
        Self::of_version(world, "CLAUDE_CODE_BIN", VERSION)
    }

    /// The client that `variable` names, without mopup.
    pub fn of_version(world: &'w World, variable: &str, version: &str) -> Self {
        let program = std::env::var_os(variable).unwrap_or_else(|| {
            panic!("set {variable} to the `claude` of @anthropic-ai/claude-code@{version}")
        });
        let (program, model) = (std::path::absolute(program).unwrap(), Model::start());
        for (name, value) in [
            ("ANTHROPIC_BASE_URL", &*model.url()),
            ("ANTHROPIC_API_KEY", KEY),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ("LANG", "C.UTF-8"),
            ("SHELL", "/bin/bash"),
            ("TERM", "xterm-256color"),
        ] {
            world.set_env(name, value);
        }
        world.set_env("CLAUDE_CODE_TMPDIR", world.root.join("tmp"));
        world.set_env("XDG_RUNTIME_DIR", world.root.join("tmp"));
        world.command(&program).arg("--version").run().ok().says(format!("{version} "));

        let permissions = json!({"allow": TOOLS.split(',').collect::<Vec<_>>()});
        let claude = Self { world, model, program };
        claude.edit_settings(|settings| settings["permissions"] = permissions);
        claude
    }

    /// Changes the user's `settings.json`.
    pub fn edit_settings(&self, change: impl FnOnce(&mut Value)) {
        self.edit_json(&self.world.home.join(".claude/settings.json"), change);
    }

    fn edit_json(&self, path: &Path, change: impl FnOnce(&mut Value)) {
        let mut value = read_json(path).unwrap_or(json!({}));
        let before = value.clone();
        change(&mut value);
        if value != before {
            fs::rename(
                self.world.write(path.with_extension("draft"), format!("{value:#}\n")),
                path,
            )
            .unwrap();
        }
    }

    /// Answers the first-run dialogs for `folder`.
    pub fn trust(&self, folder: &Path) {
        self.edit_json(&self.world.home.join(".claude.json"), |state| {
            state["hasCompletedOnboarding"] = true.into();
            state["customApiKeyResponses"] =
                json!({"approved": [KEY[KEY.len() - 20..]], "rejected": []});
            state["projects"][folder.to_str().unwrap()]["hasTrustDialogAccepted"] = true.into();
        });
    }

    pub fn command(&self, folder: impl AsRef<Path>) -> Command {
        self.trust(folder.as_ref());
        let mut command = self.world.command(&self.program);
        command.args(MANUAL_MODE).current_dir(folder);
        command
    }

    /// Runs `command` to its end. Its output goes through files, since what it leaks would hold a pipe open.
    pub fn finish(&self, command: &mut Command) -> Run {
        let folder = tempfile::tempdir_in(&self.world.root).unwrap();
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| folder.path().join(name));
        command
            .stdin(Stdio::null())
            .stdout(File::create(&stdout).unwrap())
            .stderr(File::create(&stderr).unwrap());
        let mut child = command.spawn().unwrap();
        wait_until("the client has exited", || child.try_wait().unwrap().is_some());
        let [stdout, stderr] = [stdout, stderr].map(|path| fs::read_to_string(path).unwrap());
        Run { code: child.wait().unwrap().code(), stdout, stderr }
    }

    /// A whole `-p` session that plays `turns` as the script `name`.
    pub fn headless<T: Into<Turn>>(
        &self,
        folder: impl AsRef<Path>,
        name: &str,
        args: &[&str],
        turns: impl IntoIterator<Item = T>,
    ) -> Shown {
        self.model.script(name, turns);
        self.finish(self.command(folder).args(["-p", &cue(name)]).args(args)).ok();
        self.wait_for_end(name)
    }

    /// A `--bg` session that plays `turns`, and then idles until the world ends.
    pub fn background<T: Into<Turn>>(
        &self,
        folder: impl AsRef<Path>,
        name: &str,
        turns: impl IntoIterator<Item = T>,
    ) -> Shown {
        self.model.script(name, turns);
        self.finish(self.command(folder).args(["--bg", &cue(name)])).ok();
        self.wait_for_end(name)
    }

    pub fn wait_for_end(&self, script: &str) -> Shown {
        wait_until(&format!("script {script} has been played"), || {
            self.model.shown(script).finished
        });
        self.model.shown(script)
    }

    /// An interactive session called `name`, at its prompt in a terminal of that name.
    pub fn open(&self, folder: impl AsRef<Path>, name: &str, args: &[&str]) -> Window<'_> {
        self.open_under(folder, name, &[], args)
    }

    /// The same, started through a `launcher` that takes the client's command as its last arguments.
    pub fn open_under(
        &self,
        folder: impl AsRef<Path>,
        name: &str,
        launcher: &[&str],
        args: &[&str],
    ) -> Window<'_> {
        self.trust(folder.as_ref());
        let words =
            [launcher, &[self.program.to_str().unwrap(), "--name", name], MANUAL_MODE, args]
                .concat();
        let terminal = Terminal::open(self.world, name, folder.as_ref(), &words);
        let is_this = |status: &Value| status["name"] == name && status["status"] == "idle";
        let mut pid = None;
        terminal.wait_until("the session is at its prompt", |screen| {
            pid =
                self.statuses().into_iter().find(is_this).and_then(|status| status["pid"].as_u64());
            pid.is_some() && screen.contains('❯')
        });
        Window { claude: self, terminal, pid: pid.unwrap().try_into().unwrap() }
    }

    /// The status files of the world's clients.
    pub fn statuses(&self) -> Vec<Value> {
        let files =
            fs::read_dir(self.world.home.join(".claude/sessions")).into_iter().flatten().flatten();
        files
            .filter_map(|file| read_json(&file.path()))
            .filter(|status| status["pid"].is_u64())
            .collect()
    }
}

/// An interactive session.
pub struct Window<'c> {
    claude: &'c Claude<'c>,
    pub terminal: Terminal<'c>,
    /// The client's.
    pub pid: u32,
}

impl Window<'_> {
    /// Its status file, or null.
    pub fn status(&self) -> Value {
        self.claude
            .statuses()
            .into_iter()
            .find(|status| status["pid"] == self.pid)
            .unwrap_or_default()
    }

    /// Kills the client, so that no hook fires.
    pub fn crash(&self) {
        kill(self.claude.world, self.pid);
    }

    /// Types a prompt or a slash command, and enters it.
    pub fn enter(&self, text: &str) {
        self.terminal.type_text(text);
        let is_in_prompt_box = |screen: &str| {
            screen
                .lines()
                .rfind(|line| line.starts_with('❯'))
                .is_some_and(|line| line.contains(text))
        };
        self.terminal.wait_until("the text is in the prompt box", is_in_prompt_box);
        self.terminal.press("Enter");
    }

    /// Plays `turns` as the script `name`, and waits until the session is back at its prompt.
    pub fn play<T: Into<Turn>>(&self, name: &str, turns: impl IntoIterator<Item = T>) -> Shown {
        let model = &self.claude.model;
        model.script(name, turns);
        self.enter(&cue(name));
        self.terminal.wait_until(&format!("script {name} has been played"), |_| {
            model.shown(name).finished
                && matches!(self.status()["status"].as_str(), Some("idle" | "shell"))
        });
        model.shown(name)
    }
}

/// Kills one of the world's processes, and waits until it is gone.
pub fn kill(world: &World, pid: u32) {
    let target = world.processes().into_iter().find(|target| target.id.pid == pid).unwrap();
    world.system().signal(&target, Signal::Kill).unwrap();
    wait_until("the process is gone", || world.system().is_alive(&target.id) == Answer::No);
}

fn read_json(path: &Path) -> Option<Value> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}
