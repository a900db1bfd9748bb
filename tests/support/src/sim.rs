//! A world whose process table is simulated.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use mopup_os::Signal;
use mopup_os::simulated::{Recorded, recorded_signals};
use serde_json::{Value, json};

use crate::{POSTER, Run, RunExt, World};

pub const HOUR: u64 = 3600;
/// The client that the rows made here came from. It is dead unless a test adds its row.
pub const CLIENT: u32 = 50;

#[derive(Clone)]
pub struct Row(pub Value);

/// An orphan that is an hour old, with no tags.
pub fn row(pid: u32, command: &str) -> Row {
    Row(json!({"pid": pid, "command": command, "env": {}}))
}

/// A stdio server as the client starts it, after its other end has closed.
pub fn server(pid: u32, command: &str) -> Row {
    row(pid, command).server_tags().with("links", json!({"stdin": "closed"}))
}

/// What a tool shell left behind when it exited.
pub fn job(pid: u32, command: &str) -> Row {
    row(pid, command).tool_tags().with("session", 99).with("group", 99)
}

pub fn tool_shell(pid: u32) -> Row {
    let script =
        "source /h/.claude/shell-snapshots/snapshot-bash-1.sh && eval 'x' && pwd -P >| /tmp/cwd";
    row(pid, "").with("command", json!(["/bin/bash", "-c", script])).tool_tags()
}

/// An interactive client whose terminal is gone. It needs a [`Sim::status`].
pub fn client(pid: u32) -> Row {
    row(pid, "claude").with("age_secs", 100 * HOUR)
}

impl Row {
    pub fn with(mut self, field: &str, value: impl Into<Value>) -> Self {
        self.0[field] = value.into();
        self
    }

    pub fn env(mut self, name: &str, value: impl ToString) -> Self {
        self.0["env"][name] = value.to_string().into();
        self
    }

    /// Makes it a child in its parent's session.
    pub fn under(self, parent: u32) -> Self {
        self.with("ppid", parent).with("session", 0)
    }

    fn common_tags(self) -> Self {
        self.env("CLAUDE_CODE_SESSION_ID", "api")
            .env("CLAUDE_CODE_MESSAGING_SOCKET", format!("/tmp/cc-socks/{CLIENT}.sock"))
    }

    pub fn server_tags(self) -> Self {
        self.common_tags()
            .env("CLAUDE_CODE_LAUNCHED_BY_SESSION_IDS", "api")
            .env("CLAUDE_PROJECT_DIR", "/app")
    }

    pub fn tool_tags(self) -> Self {
        self.common_tags().env("CLAUDE_PID", CLIENT)
    }
}

pub struct Sim {
    pub world: World,
    table: PathBuf,
}

impl Sim {
    pub fn new(rows: &[Row]) -> Self {
        let world = World::new();
        let sim = Self { table: world.root.join("table.json"), world };
        sim.world.set_env("MOPUP_PROCESS_TABLE", &sim.table);
        sim.set(rows);
        sim
    }

    pub fn set(&self, rows: &[Row]) {
        self.set_with(rows, json!({}));
    }

    /// An init process is added unless the rows have a first process.
    pub fn set_with(&self, rows: &[Row], mut table: Value) {
        let init = rows
            .iter()
            .all(|row| row.0["pid"] != 1)
            .then(|| row(1, "/sbin/init").with("ppid", 0).with("start", 0));
        table["processes"] = rows.iter().chain(&init).map(|row| row.0.clone()).collect();
        std::fs::rename(self.world.write("table.draft", table.to_string()), &self.table).unwrap();
    }

    /// Writes the status file of an interactive session that has been idle for three hours, with `fields` laid over it.
    pub fn status(&self, pid: u32, fields: Value) -> &Self {
        let mut status = json!({
            "pid": pid, "procStart": "1000", "sessionId": format!("session-{pid}"), "cwd": "/my app",
            "kind": "interactive", "entrypoint": "cli", "status": "idle", "statusUpdatedAt": ms_ago(3 * HOUR),
        });
        status.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.world.write(format!("home/.claude/sessions/{pid}.json"), status.to_string());
        self
    }

    /// Sends an event of the session `api`, as [`CLIENT`] would.
    pub fn send(&self, hook: &str, event: &str, fields: Value) -> Run {
        self.send_as(CLIENT, "api", hook, event, fields)
    }

    pub fn send_as(&self, pid: u32, session: &str, hook: &str, event: &str, fields: Value) -> Run {
        let payload = self.world.session(session, &self.world.root).payload(event, fields);
        let mut command = self.world.command(hook);
        command.env("CLAUDE_PID", pid.to_string()).env("CLAUDE_CODE_SESSION_ID", session);
        command.run_with(payload.to_string()).ok()
    }

    /// Enters [`CLIENT`] in the ledger with what it has running now.
    pub fn record(&self) {
        self.enter(CLIENT, "api");
    }

    /// The same for any client and session.
    pub fn enter(&self, pid: u32, session: &str) {
        self.send_as(pid, session, POSTER, "Stop", json!({})).passes();
        self.world.wait_for_workers();
    }

    pub fn signals(&self) -> Vec<(u32, Signal)> {
        recorded_signals(&self.table)
            .into_iter()
            .map(|Recorded { pid, signal }| (pid, signal))
            .collect()
    }

    pub fn signalled(&self) -> Vec<u32> {
        let pids: std::collections::BTreeSet<u32> =
            self.signals().into_iter().map(|(pid, _)| pid).collect();
        pids.into_iter().collect()
    }

    /// Runs `mopup reap --yes` and checks the verdict and reason, as `verdict:code`, of the tree that
    /// holds each pid. Exactly the abandoned must have been signalled.
    #[track_caller]
    pub fn check(&self, expected: &[(u32, &str)]) -> Value {
        let report = self.world.mopup(&["reap", "--all", "--yes", "--json"]).ok().json();
        for (pid, verdict) in expected {
            assert_eq!(verdict_of(&report, *pid), *verdict, "for {pid} in {report:#}");
        }
        let mut abandoned: Vec<u32> = expected
            .iter()
            .filter(|(_, verdict)| verdict.starts_with("abandoned"))
            .map(|(pid, _)| *pid)
            .collect();
        abandoned.sort_unstable();
        assert_eq!(self.signalled(), abandoned, "in {report:#}");
        report
    }
}

#[track_caller]
pub fn check(rows: &[Row], expected: &[(u32, &str)]) -> Value {
    Sim::new(rows).check(expected)
}

#[track_caller]
pub fn tree_of(report: &Value, pid: u32) -> &Value {
    let holds = |tree: &&Value| {
        tree["members"].as_array().unwrap().iter().any(|member| member["pid"] == pid)
    };
    report["trees"]
        .as_array()
        .unwrap()
        .iter()
        .find(holds)
        .unwrap_or_else(|| panic!("{pid} was not seen: {report:#}"))
}

#[track_caller]
pub fn verdict_of(report: &Value, pid: u32) -> String {
    let tree = tree_of(report, pid);
    format!("{}:{}", tree["verdict"].as_str().unwrap(), tree["code"].as_str().unwrap())
}

pub fn ms_ago(seconds: u64) -> u64 {
    let time = SystemTime::now() - Duration::from_secs(seconds);
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap().as_millis() as u64
}

pub const HELPER: &str = "abandoned:helper-of-dead-client";
pub const SHELL: &str = "abandoned:shell-of-dead-client";
pub const WINDOWLESS: &str = "abandoned:windowless";
