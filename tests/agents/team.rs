//! A lead, and stand-ins for its teammates in real tmux panes.

use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use mopup_os::{Answer, ProcessId};
use mopup_test_support::client::Terminal;
use mopup_test_support::{CHECKER, CLEANER, POSTER, RunExt, Session, World, wait_until};
use serde_json::{Value, json};

pub const STAND_IN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/agents/stand-in");
pub const LATER: Duration = Duration::from_secs(600);

pub struct Team<'w> {
    pub world: &'w World,
    pub lead: Session<'w>,
    /// The name of the tmux socket. By default it is that of a team's hidden server.
    pub server: &'static str,
    config: RefCell<Value>,
}

pub struct Mate<'t> {
    team: &'t Team<'t>,
    pub name: String,
    pub pane: String,
    pub process: ProcessId,
}

impl<'w> Team<'w> {
    pub fn new(world: &'w World) -> Self {
        world.set_env("LANG", "C.UTF-8");
        world.set_env("TERM", "xterm");
        world.config("");
        let lead = world.session("lead", &world.root).with_client();
        lead.start().ok();
        lead.status_file(json!({}));
        let status = world.home.join(format!(".claude/sessions/{}.json", lead.client_pid()));
        let status: Value = serde_json::from_slice(&fs::read(status).unwrap()).unwrap();
        let process = json!({"pid": status["pid"], "procStart": status["procStart"]});
        let config = json!({"leadSessionId": "lead", "leadProcess": process, "members": []});
        Self { world, lead, server: "claude-swarm-1", config: RefCell::new(config) }
    }

    pub fn socket(&self) -> PathBuf {
        self.world.root.join(self.server)
    }

    #[track_caller]
    pub fn tmux(&self, args: &[&str]) -> String {
        let mut tmux = self.world.command("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(self.socket()).args(args);
        tmux.run().ok().stdout.trim().to_owned()
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.world.home.join(".claude/teams/crew").join(name)
    }

    pub fn edit(&self, change: impl FnOnce(&mut Value)) {
        change(&mut self.config.borrow_mut());
        self.world.write(self.file("config.json"), self.config.borrow().to_string());
    }

    /// A finished teammate from before the install, which has fired no hook.
    pub fn mate(&self, name: &str) -> Mate<'_> {
        self.mate_with(name, "obedient", &[])
    }

    /// `launcher` is given the teammate's command as its last arguments.
    pub fn mate_with(&self, name: &str, manner: &str, launcher: &[&str]) -> Mate<'_> {
        let (id, keys) = (format!("{name}@crew"), self.world.write(format!("{name}.keys"), ""));
        let (manner, keys) = (format!("MANNER={manner}"), format!("KEYS={}", keys.display()));
        let open = ["new-session", "-d", "-P", "-F", "#{pane_id}", "-s", name, "--"];
        let flags = ["--agent-id", &id, "--team-name", "crew", "--parent-session-id", "lead"];
        let pane =
            self.tmux(&[&open[..], launcher, &["env", &manner, &keys, STAND_IN], &flags].concat());
        wait_until("it has drawn its screen", || {
            self.tmux(&["capture-pane", "-p", "-t", &pane]).contains('❯')
        });
        let system = mopup_os::System::open(None, None).unwrap();
        let first = self.tmux(&["display", "-p", "-t", &pane, "#{pane_pid}"]).parse().unwrap();
        let table = system.scan().unwrap();
        let process = table.descendants(first).pop().or(table.get(first)).unwrap();
        let member = json!({
            "agentId": id, "name": name, "agentType": name, "model": "m", "tmuxPaneId": pane, "isActive": false,
        });
        self.edit(|config| config["members"].as_array_mut().unwrap().push(member));
        Mate { team: self, name: name.to_owned(), pane, process: table.id(process) }
    }

    /// A person attaches to the session that was opened for the teammate `name`.
    pub fn attach(&self, name: &str) {
        let socket = self.socket();
        let attach =
            ["env", "-u", "TMUX", "tmux", "-S", socket.to_str().unwrap(), "attach", "-t", name];
        let terminal = Terminal::open(self.world, "person", &self.world.root, &attach);
        terminal.wait_for(&format!("[{name}]"));
    }

    /// What the lead's model is told at its next call.
    pub fn lead_hears(&self) -> String {
        self.lead.send(CHECKER, "PreToolUse", Session::call("Read", json!({}))).ok().for_model()
    }

    /// One automatic pass, and those that it asks for.
    pub fn pass(&self) {
        self.world.mopup(&["reap", "--scheduled"]).ok();
    }
}

impl Mate<'_> {
    pub fn is_alive(&self) -> bool {
        self.team.world.system().is_alive(&self.process) == Answer::Yes
    }

    pub fn keys(&self) -> String {
        fs::read_to_string(self.team.world.root.join(format!("{}.keys", self.name))).unwrap()
    }

    /// `script` runs inside the stand-in, where `$text` is what its prompt shows.
    pub fn after_each_key(&self, script: &str) {
        self.team.world.write(format!("{}.keys.sh", self.name), script);
    }

    #[track_caller]
    pub fn assert_untouched(&self) {
        assert!(self.is_alive() && self.keys().is_empty(), "{}: {:?}", self.name, self.keys());
    }

    pub fn set(&self, field: &str, value: impl Into<Value>) {
        self.team.edit(|config| {
            let mut members = config["members"].as_array_mut().unwrap().iter_mut();
            members.find(|member| member["name"] == self.name).unwrap()[field] = value.into();
        });
    }

    /// Sends an event of its own session, which has its name for an id.
    pub fn send(&self, hook: &str, event: &str, fields: Value) {
        let world = self.team.world;
        let payload = world.session(&self.name, &world.root).payload(event, fields);
        let mut command = world.command(hook);
        command.env("CLAUDE_PID", self.process.pid.to_string());
        command.env("CLAUDE_CODE_SESSION_ID", &self.name).run_with(payload.to_string()).passes();
    }

    pub fn stop(&self, fields: Value) {
        self.send(POSTER, "Stop", fields);
    }

    pub fn fall_idle(&self) {
        self.set("isActive", false);
        self.stop(json!({}));
        self.send(
            CLEANER,
            "TeammateIdle",
            json!({"teammate_name": self.name, "team_name": "crew"}),
        );
    }
}
