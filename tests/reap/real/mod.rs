//! Real process trees, played by `actor.c` under the names of real programs.

mod endings;
mod over_time;
mod trees;
mod windows;

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::LazyLock;

use mopup_os::{Answer, ProcessId, Signal, Target};
use mopup_test_support::{POSTER, RunExt, World, files, wait_until};
use serde_json::{Value, json};

use crate::sim::{ms_ago, verdict_of};

static ACTOR: LazyLock<PathBuf> = LazyLock::new(|| {
    let world = World::new();
    let actor = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reap-actor");
    let draft = actor.with_extension(&world.scope);
    let source = world.write("actor.c", include_str!("actor.c"));
    world.command("cc").arg("-w").arg(source).arg("-o").arg(&draft).run().ok();
    files::rename(draft, &actor).unwrap();
    actor
});

/// What a client puts before the command of an MCP server that it starts with `child=`.
const AS_SERVER: &str = "exec env CLAUDE_CODE_MESSAGING_SOCKET=/socks/$PPID.sock CLAUDE_CODE_SESSION_ID=api CLAUDE_CODE_LAUNCHED_BY_SESSION_IDS=api";

struct Stage {
    world: World,
}

impl Stage {
    /// Each of `names` can then be run as `./name`.
    fn new(names: &[&str]) -> Self {
        let world = World::new();
        names
            .iter()
            .for_each(|name| mopup_os::fs::symlink(&*ACTOR, world.root.join(name)).unwrap());
        Self { world }
    }

    /// Starts `./program` as an orphan, with no input.
    fn orphan(&self, program: &str, args: &[&str]) {
        let mut shell = self.world.command("sh");
        shell.args(["-c", "\"$@\" &", "sh", &format!("./{program}")]).args(args);
        assert!(
            shell
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
                .unwrap()
                .success()
        );
    }

    /// Starts a client with these MCP servers. It is ready as `label`.
    fn client(&self, label: &str, servers: &[&str]) -> ProcessId {
        let children = servers.iter().map(|server| format!("child={AS_SERVER} {server}"));
        let args: Vec<String> = children.chain([format!("ready={label}")]).collect();
        self.orphan("claude", &args.iter().map(String::as_str).collect::<Vec<_>>());
        self.ready(label)
    }

    fn number(&self, file: &str) -> u32 {
        let read = || {
            std::fs::read_to_string(self.world.root.join(file))
                .ok()?
                .strip_suffix('\n')?
                .parse()
                .ok()
        };
        wait_until(&format!("{file} is written"), || read().is_some());
        read().unwrap()
    }

    /// The actor that was given `ready=label`.
    fn ready(&self, label: &str) -> ProcessId {
        self.world.system().identify(self.number(label)).unwrap().unwrap()
    }

    fn is_alive(&self, id: &ProcessId) -> bool {
        self.world.system().is_alive(id) == Answer::Yes
    }

    fn kill(&self, id: &ProcessId) {
        let target = Target { id: id.clone(), argv: self.world.system().argv(id.pid).unwrap() };
        assert!(self.world.signal(&target, Signal::Kill));
        wait_until("it is dead", || !self.is_alive(id));
    }

    /// Enters `client` in the ledger with what it has running now.
    fn record(&self, client: &ProcessId) {
        let payload = self.world.session("api", &self.world.root).payload("Stop", json!({}));
        let mut hook = self.world.command(POSTER);
        hook.env("CLAUDE_PID", client.pid.to_string()).env("CLAUDE_CODE_SESSION_ID", "api");
        hook.run_with(payload.to_string()).passes();
        self.world.wait_for_workers();
    }

    fn status(&self, client: &ProcessId, kind: &str, status: &str) {
        let status = json!({
            "pid": client.pid, "procStart": client.start.to_string(), "sessionId": "api", "kind": kind,
            "entrypoint": "cli", "status": status, "statusUpdatedAt": ms_ago(60),
        });
        self.world.write(format!("home/.claude/sessions/{}.json", client.pid), status.to_string());
    }

    /// Runs `mopup reap --yes`. Each actor must get its verdict, and have died only if it was abandoned.
    #[track_caller]
    fn check(&self, expected: &[(&str, &str)]) -> Value {
        let actors: Vec<ProcessId> = expected.iter().map(|(label, _)| self.ready(label)).collect();
        let report = self.world.mopup(&["reap", "--all", "--yes", "--json"]).ok().json();
        for (actor, (label, verdict)) in actors.iter().zip(expected) {
            assert_eq!(verdict_of(&report, actor.pid), *verdict, "for {label}");
            assert_eq!(self.is_alive(actor), !verdict.starts_with("abandoned"), "for {label}");
        }
        report
    }
}
