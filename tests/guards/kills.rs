//! The commands are only judged, never run, and the table is simulated.

use mopup_test_support::{CHECKER, POSTER, Run, RunExt, Session, World};
use serde_json::json;

use crate::MINUTE;

/// A (pid 100) and B (pid 200) each run a `node` server. 300 is a person's.
fn machine() -> World {
    let world = World::new();
    let table = json!({"processes": [
        {"pid": 1, "ppid": 0, "command": "init"},
        {"pid": 100, "ppid": 1, "command": "claude"},
        {"pid": 110, "ppid": 100, "command": "bash -c serve", "group": 110},
        {"pid": 111, "ppid": 110, "command": "node api.js", "group": 110, "links": {"ports": [3000]}},
        {"pid": 120, "ppid": 1, "command": "vite", "env": {"CLAUDE_PID": "100"}},
        {"pid": 200, "ppid": 1, "command": "claude"},
        {"pid": 211, "ppid": 200, "command": "node web.js", "start": 2000, "links": {"ports": [4000]}},
        {"pid": 220, "ppid": 200, "command": "claude -p review"},
        {"pid": 300, "ppid": 1, "command": "node mine.js"},
    ]});
    world.set_env("MOPUP_PROCESS_TABLE", world.write("table.json", table.to_string()));
    for (session, client) in [("A", 100), ("B", 200), ("nested", 220)] {
        send(&world, session, client, POSTER, "SessionStart", json!({})).passes();
    }
    world
}

fn send(
    world: &World,
    session: &str,
    client: u32,
    hook: &str,
    event: &str,
    fields: serde_json::Value,
) -> Run {
    let payload = world.session(session, &world.root).payload(event, fields);
    world
        .command(hook)
        .env("CLAUDE_CODE_SESSION_ID", session)
        .env("CLAUDE_PID", client.to_string())
        .run_with(payload.to_string())
}

fn as_b(world: &World, command: &str) -> Run {
    let answer = send(world, "B", 200, CHECKER, "PreToolUse", Session::bash_call(command));
    send(world, "B", 200, POSTER, "PostToolBatch", json!({})).passes();
    answer
}

#[test]
fn a_kill_that_reaches_another_session_is_denied_every_time() {
    let world = machine();
    for command in [
        "pkill node",
        "killall node",
        "taskkill /F /IM node.exe",
        "kill -9 $(pgrep node)",
        "ps aux | grep node | awk '{print $2}' | xargs kill",
    ] {
        as_b(&world, command).denied();
        as_b(&world, command)
            .denied()
            .says(r#"session "A""#)
            .says("(pid 111)")
            .says("run `kill 211`");
    }
    for command in [
        "kill 100",
        "kill 111",
        "kill -- -110",
        "kill -9 -1",
        "pkill -f api.js",
        "pkill vite",
        "lsof -ti:3000 | xargs kill",
        "pkill -P 110",
        "pkill -o node",
    ] {
        as_b(&world, command).denied().says(r#"session "A""#);
    }
}

#[test]
fn a_session_may_end_its_own_and_nobodys_processes() {
    let world = machine();
    for command in [
        "kill 211",
        "pkill -f web.js",
        "fuser -k 4000/tcp",
        "kill 300",
        "kill 220",
        "kill -0 111",
        "pkill python",
        "kill 999",
        "pkill -n node",
        "pkill -P 200 node",
    ] {
        let answer = as_b(&world, command);
        assert_eq!(answer.code, Some(0), "{command}: {}", answer.stderr);
    }
}

#[test]
fn a_forgotten_tab_earns_one_warning() {
    let world = machine();
    world.set_clock(MINUTE * 16);
    as_b(&world, "pkill node").denied().says("once");
    as_b(&world, "pkill node").passes();
}

#[test]
fn a_real_client_is_guarded_until_it_is_gone() {
    let world = World::new();
    let (a, b) = (world.session("A", &world.root).with_client(), world.session("B", &world.root));
    a.start().passes();
    let command = format!("kill {}", a.client_pid());
    b.ask_bash(&command).denied();
    a.crash();
    b.ask_bash(&command).silent();
}
