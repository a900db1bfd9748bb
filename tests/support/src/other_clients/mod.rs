//! The real Codex and Gemini CLI, in a [`World`], against a scripted model.
//!
//! `CODEX_BIN` and `GEMINI_BIN` name them. They get made-up keys, and neither telemetry nor updates.

mod model;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

pub use model::{Model, Shown, Step};
use serde_json::{Value, json};

use crate::client::cue;
use crate::{RunExt, World, wait_until};

pub struct Other<'w> {
    pub world: &'w World,
    pub model: Model,
    pub program: PathBuf,
    /// As `--client` takes it.
    pub name: &'static str,
}

impl<'w> Other<'w> {
    /// The client called `name`, without mopup. `server` is the command of an MCP server for it.
    pub fn new(world: &'w World, name: &'static str, server: &[&str]) -> Self {
        let version = format!("{}/../fixtures/{name}/version", env!("CARGO_MANIFEST_DIR"));
        let version = fs::read_to_string(version).unwrap();
        let variable = format!("{}_BIN", name.to_uppercase());
        let program = std::env::var_os(&variable)
            .unwrap_or_else(|| panic!("set {variable} to the `{name}` of version {version}"));
        let program = std::path::absolute(program).unwrap();
        let manifest =
            program.canonicalize().unwrap().parent().unwrap().with_file_name("package.json");
        let manifest: Value = serde_json::from_slice(&fs::read(manifest).unwrap()).unwrap();
        assert_eq!(manifest["version"], version.trim());

        world.set_env("SHELL", "/bin/bash");
        world.set_env("TERM", "xterm-256color");
        let other = Self { world, model: Model::start(), program, name };
        if name == "codex" {
            other.set_up_codex(server)
        } else {
            other.set_up_gemini(server)
        }
        other
    }

    fn set_up_codex(&self, server: &[&str]) {
        self.world.set_env("SCRIPTED_KEY", "not-a-real-key");
        self.configure_codex(&format!(
            "model = 'gpt-5.5'\nmodel_provider = 'scripted'\ncheck_for_update_on_startup = false\n\
             approval_policy = 'never'\nsandbox_mode = 'danger-full-access'\n\
             analytics.enabled = false\nfeedback.enabled = false\n\
             features = {{ apps = false, plugins = false, daemon_updates = false, mcp_lazy_stdio_startup = false }}\n\
             [model_providers.scripted]\nname = 'scripted'\nbase_url = '{}/v1'\nenv_key = 'SCRIPTED_KEY'\n",
            self.model.url()
        ));
        if let [command, args @ ..] = server {
            self.configure_codex(&format!(
                "[mcp_servers.s]\ncommand = {}\nargs = {}\nenv_vars = ['MOPUP_SCOPE']\nrequired = true\n",
                json!(command),
                json!(args)
            ));
        }
    }

    /// Appends to Codex's `config.toml`.
    pub fn configure_codex(&self, text: &str) {
        let path = self.world.home.join(".codex/config.toml");
        self.world.write(&path, fs::read_to_string(&path).unwrap_or_default() + text);
    }

    fn set_up_gemini(&self, server: &[&str]) {
        self.world.set_env("GEMINI_API_KEY", "not-a-real-key");
        self.world.set_env("GOOGLE_GEMINI_BASE_URL", self.model.url());
        let mut settings = json!({
            "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
            "privacy": {"usageStatisticsEnabled": false},
            "telemetry": {"enabled": false},
            "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}},
        });
        if let [command, args @ ..] = server {
            settings["mcpServers"] = json!({"s": {"command": command, "args": args}});
        }
        let path = self.world.home.join(".gemini/settings.json");
        self.world.write(path, format!("// Gemini allows comments.\n{settings:#}\n"));
    }

    /// Runs `mopup init` for it, and gives the trust that Codex would ask its user for.
    pub fn install_mopup(&self, init_args: &[&str]) {
        let mut init = self.world.command("mopup");
        init.args(["init", "--no-schedule", "--client", self.name]).args(init_args).run().ok();
        if self.name == "codex" {
            self.trust_codex_hooks();
        }
    }

    /// With the keys and hashes that Codex itself gives.
    pub fn trust_codex_hooks(&self) {
        let mut server = self.world.command(&self.program);
        server.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = server.spawn().unwrap();
        let mut requests = server.stdin.take().unwrap();
        let hello = json!({"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}});
        let list = json!({"id": 2, "method": "hooks/list", "params": {"cwds": [self.world.root]}});
        writeln!(requests, "{hello}\n{list}").unwrap();
        let mut answers = BufReader::new(server.stdout.take().unwrap())
            .lines()
            .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        let listed = &answers.find(|answer| answer["id"] == 2).unwrap()["result"]["data"][0];
        assert_eq!([&listed["warnings"], &listed["errors"]], [&json!([]); 2]);
        for hook in listed["hooks"].as_array().unwrap() {
            self.configure_codex(&format!(
                "[hooks.state.{}]\ntrusted_hash = {}\n",
                hook["key"], hook["currentHash"]
            ));
        }
        drop(requests);
        server.wait().unwrap();
    }

    /// A turn that writes `content` to a file with the client's own editing tool.
    pub fn write(&self, path: &str, content: &str) -> Step {
        Step::Calls(vec![match self.name {
            "codex" => (
                "apply_patch",
                json!(format!(
                    "*** Begin Patch\n*** Add File: {path}\n+{content}\n*** End Patch\n"
                )),
            ),
            _ => ("write_file", json!({"file_path": path, "content": format!("{content}\n")})),
        }])
    }

    /// A turn that runs a command, and waits for it unless it is for the `background`.
    pub fn shell(&self, command: &str, background: bool) -> Step {
        Step::Calls(vec![match self.name {
            "codex" => (
                "exec_command",
                json!({"cmd": command, "yield_time_ms": if background { 500 } else { 30_000 }}),
            ),
            _ => ("run_shell_command", json!({"command": command, "is_background": background})),
        }])
    }

    /// Starts a session with no terminal, and waits until it has played `steps`.
    pub fn start(&self, folder: impl AsRef<Path>, script: &str, steps: &[Step]) -> (Child, Shown) {
        self.model.script(script, steps);
        let options: &[&str] = if self.name == "codex" {
            &["exec"]
        } else {
            &["--yolo", "-m", "gemini-2.5-pro", "-p"]
        };
        let log = File::create(self.world.root.join(format!("{script}.output"))).unwrap();
        let mut command = self.world.command(&self.program);
        command.current_dir(folder).args(options).arg(cue(script)).stdin(Stdio::null());
        let child = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
        (child, self.model.wait_for_end(script))
    }

    /// A whole session.
    pub fn play(&self, folder: impl AsRef<Path>, script: &str, steps: &[Step]) -> Shown {
        let (mut child, shown) = self.start(folder, script, steps);
        wait_until("the client has exited", || child.try_wait().unwrap().is_some());
        let output = fs::read_to_string(self.world.root.join(format!("{script}.output"))).unwrap();
        assert!(child.wait().unwrap().success(), "{output}");
        // How each tells of a hook that it could not run or understand.
        assert!(
            ![" Failed\n", "failed for event"].iter().any(|sign| output.contains(sign)),
            "{output}"
        );
        shown
    }
}
