//! A session with a real client process, whose hooks are sometimes killed.

use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use mopup_os::{Answer, ProcessId};
use mopup_test_support::{CHECKER, Repo, Run, Session, World, wait_until};
use serde_json::{Value, json};

/// The share of hooks that are sent SIGKILL, in percent.
const KILLED: u8 = 4;

pub struct Member<'w> {
    world: &'w World,
    pub session: Session<'w>,
    server: ProcessId,
}

impl<'w> Member<'w> {
    /// A client with one MCP server, which does not end when the client is killed.
    pub fn start(repo: &Repo<'w>, id: &str) -> Self {
        let world = repo.world;
        let script = "CLAUDE_CODE_MESSAGING_SOCKET=/socks/$$.sock CLAUDE_CODE_SESSION_ID=$0 \
                      CLAUDE_CODE_LAUNCHED_BY_SESSION_IDS=$0 ./mcp-server-soak 1d & echo $! > pid-$0; read line";
        let mut client = world.command("sh");
        let session = world
            .session(id, repo)
            .with_client_running(client.args(["-c", script, id]).stdin(Stdio::piped()));
        let pid = || {
            std::fs::read_to_string(world.root.join(format!("pid-{id}")))
                .ok()?
                .strip_suffix('\n')?
                .parse()
                .ok()
        };
        let has_begun =
            |pid| world.system().argv(pid).is_some_and(|argv| argv[0].contains("mcp-server"));
        wait_until("the server runs", || pid().is_some_and(has_begun));
        session.status_file(json!({"status": "busy"}));
        session.start().ok();
        Self { world, server: world.system().identify(pid().unwrap()).unwrap().unwrap(), session }
    }

    pub fn assert_is_alive(&self) {
        let (system, id) = (self.world.system(), &self.session.id);
        assert!(
            system.identify(self.session.client_pid()).unwrap().is_some(),
            "{id}'s client was killed"
        );
        assert_eq!(system.is_alive(&self.server), Answer::Yes, "{id}'s server was killed");
    }

    pub fn assert_server_is_gone(&self) {
        let why = || self.world.mopup(&["explain", &self.server.pid.to_string()]).stdout;
        assert_eq!(self.world.system().is_alive(&self.server), Answer::No, "{}", why());
    }
}

pub fn send(rng: &mut Rng, session: &Session, hook: &str, event: &str, fields: Value) -> Run {
    let mut command = session.command(hook);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(session.payload(event, fields).to_string().as_bytes())
        .unwrap();
    if rng.u8(..100) < KILLED {
        std::thread::sleep(Duration::from_micros(rng.u64(..3_000)));
        child.kill().unwrap();
    }
    let run = Run::from(child.wait_with_output().unwrap());
    let fault = run.for_user();
    let may_deny = hook == CHECKER;
    assert!(matches!(run.code, None | Some(0)) || (may_deny && run.code == Some(2)), "{run:#?}");
    assert!(!fault.contains("corrupt") && !fault.contains("internal error"), "{run:#?}");
    run
}
