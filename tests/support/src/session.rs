//! Plays a Claude Code session's side of the hook protocol.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::{CHECKER, CLEANER, GATE, POSTER, Run, RunExt, World};

static CALLS: AtomicU64 = AtomicU64::new(0);

#[derive(Clone)]
pub struct Session<'w> {
    pub world: &'w World,
    pub id: String,
    pub agent: Option<String>,
    pub cwd: PathBuf,
    client: Option<Arc<Mutex<Child>>>,
}

impl<'w> Session<'w> {
    pub(crate) fn new(world: &'w World, id: &str, cwd: &Path) -> Self {
        Self { world, id: id.to_owned(), agent: None, cwd: cwd.to_owned(), client: None }
    }

    /// Gives it a real process as its client, which waits until it is killed.
    pub fn with_client(self) -> Self {
        self.with_client_running(
            self.world.command("git").args(["hash-object", "--stdin"]).stdin(Stdio::piped()),
        )
    }

    pub fn with_client_running(&self, command: &mut Command) -> Self {
        let client = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        Self { client: Some(Arc::new(Mutex::new(client))), ..self.clone() }
    }

    pub fn client_pid(&self) -> u32 {
        self.client.as_ref().expect("the session has no client").lock().unwrap().id()
    }

    /// Kills the client, as a crash would: no hook fires.
    pub fn crash(&self) {
        let mut client = self.client.as_ref().expect("the session has no client").lock().unwrap();
        client.kill().and_then(|()| client.wait()).unwrap();
    }

    /// Writes the client's status file: an idle interactive session, with `fields` laid over it.
    pub fn status_file(&self, fields: Value) {
        let process = self.world.system().identify(self.client_pid()).unwrap().unwrap();
        let status = json!({
            "pid": process.pid, "procStart": proc_start(process.start), "sessionId": self.id, "cwd": self.cwd,
            "kind": "interactive", "entrypoint": "cli", "status": "idle",
        });
        let path = self.world.home.join(format!(".claude/sessions/{}.json", process.pid));
        self.world.write(path, merged(status, fields).to_string());
    }

    /// The same client under another session id, as after `/clear`.
    pub fn renamed(&self, id: &str) -> Self {
        Self { id: id.to_owned(), ..self.clone() }
    }

    pub fn subagent(&self, id: &str) -> Self {
        Self { agent: Some(id.to_owned()), ..self.clone() }
    }

    pub fn in_folder(&self, cwd: impl AsRef<Path>) -> Self {
        Self { cwd: cwd.as_ref().to_owned(), ..self.clone() }
    }

    /// A program as this session's client would start it.
    pub fn command(&self, program: &str) -> Command {
        let mut command = self.world.command(program);
        if self.cwd.is_dir() {
            command.current_dir(&self.cwd);
        }
        if self.client.is_some() {
            command.env("CLAUDECODE", "1").env("CLAUDE_CODE_SESSION_ID", &self.id);
            command.env("CLAUDE_PID", self.client_pid().to_string());
        }
        command
    }

    pub fn payload(&self, event: &str, fields: Value) -> Value {
        let mut payload = json!({"session_id": self.id, "cwd": self.cwd, "hook_event_name": event});
        if let Some(agent) = &self.agent {
            payload = merged(payload, json!({"agent_id": agent, "agent_type": "general-purpose"}));
        }
        merged(payload, fields)
    }

    pub fn send(&self, hook: &str, event: &str, fields: Value) -> Run {
        self.command(hook).run_with(self.payload(event, fields).to_string())
    }

    /// SessionStart, or SubagentStart, to the poster.
    pub fn start(&self) -> Run {
        let event = if self.agent.is_some() { "SubagentStart" } else { "SessionStart" };
        self.send(POSTER, event, json!({"source": "startup"}))
    }

    /// SessionEnd, or SubagentStop, to the cleaner.
    pub fn end(&self, reason: &str) -> Run {
        let event = if self.agent.is_some() { "SubagentStop" } else { "SessionEnd" };
        self.send(CLEANER, event, json!({"reason": reason}))
    }

    pub fn end_turn(&self) {
        self.send(POSTER, "PostToolBatch", json!({"tool_calls": []})).ok();
    }

    /// The fields of a new tool call.
    pub fn call(tool: &str, input: Value) -> Value {
        let id = format!("toolu_{}", CALLS.fetch_add(1, Ordering::Relaxed));
        json!({"tool_name": tool, "tool_input": input, "tool_use_id": id})
    }

    /// A Write of `path`, which is relative to the session's folder. It does not say what it writes.
    pub fn write_call(&self, path: impl AsRef<Path>) -> Value {
        Self::call("Write", json!({"file_path": self.cwd.join(path)}))
    }

    pub fn bash_call(command: &str) -> Value {
        Self::call("Bash", json!({"command": command}))
    }

    /// Asks both guards, and returns the answer that matters. At most one of them may deny.
    #[track_caller]
    pub fn ask(&self, call: &Value) -> Run {
        let gate = self.send(GATE, "PreToolUse", call.clone());
        let checker = self.send(CHECKER, "PreToolUse", call.clone());
        assert!(
            gate.code == Some(0) || checker.code == Some(0),
            "two objections: {gate:#?} {checker:#?}"
        );
        if gate.code != Some(0) || (checker.stdout.is_empty() && checker.code == Some(0)) {
            gate
        } else {
            checker
        }
    }

    #[track_caller]
    pub fn ask_write(&self, path: impl AsRef<Path>) -> Run {
        self.ask(&self.write_call(path))
    }

    #[track_caller]
    pub fn ask_bash(&self, command: &str) -> Run {
        self.ask(&Self::bash_call(command))
    }

    /// A whole turn with one Write, which the guards must let through.
    #[track_caller]
    pub fn write(&self, path: impl AsRef<Path>, content: &str) {
        let call = self.write_call(&path);
        self.ask(&call).passes();
        self.world.write(self.cwd.join(path), content);
        self.send(POSTER, "PostToolUse", call).passes();
        self.end_turn();
    }

    /// A whole turn with one command, which the guards must let through and which really runs.
    /// Returns the poster's answer.
    #[track_caller]
    pub fn bash(&self, command: &str) -> Run {
        let call = Self::bash_call(command);
        self.ask(&call).passes();
        let succeeded = self.command("bash").args(["-c", command]).run().code == Some(0);
        let answer = self
            .send(POSTER, if succeeded { "PostToolUse" } else { "PostToolUseFailure" }, call)
            .passes();
        self.end_turn();
        answer
    }
}

/// A start time as the client writes it on this system.
fn proc_start(start: u64) -> String {
    if cfg!(target_os = "macos") {
        let time = chrono::DateTime::from_timestamp_micros(start.try_into().unwrap()).unwrap();
        return time.format("%a %b %e %H:%M:%S %Y").to_string();
    }
    start.to_string()
}

fn merged(mut base: Value, over: Value) -> Value {
    base.as_object_mut().unwrap().extend(over.as_object().cloned().unwrap_or_default());
    base
}
