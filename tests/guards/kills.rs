//! The commands are only judged, never run, and the table is simulated.

use mopup_test_support::sim::ms_ago;
use mopup_test_support::{CHECKER, POSTER, Run, RunExt, Session, World};
use serde_json::json;

use crate::MINUTE;

/// A (pid 100) and B (pid 200) each run a `node` server. 300 is a person's.
fn machine() -> World {
    machine_with(json!([]))
}

/// A row of `more` takes the place of the one with its pid.
fn machine_with(more: serde_json::Value) -> World {
    let world = World::new();
    let mut table = json!({"processes": [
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
    let rows = table["processes"].as_array_mut().unwrap();
    for new in more.as_array().unwrap() {
        rows.retain(|row| row["pid"] != new["pid"]);
        rows.push(new.clone());
    }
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

#[test]
fn a_group_or_the_oldest_match_may_be_ended_when_it_is_the_callers_own() {
    let world = machine_with(json!([
        {"pid": 230, "ppid": 200, "command": "node old.js", "group": 230, "start": 1},
    ]));
    as_b(&world, "kill -- -230").silent();
    as_b(&world, "pkill -o node").silent();
}

#[test]
fn a_kill_by_port_reaches_those_who_connected_but_not_the_servers_parents() {
    let world = machine_with(json!([
        {"pid": 130, "ppid": 100, "command": "curl"},
        {"pid": 200, "ppid": 110, "command": "claude"},
        {"pid": 211, "ppid": 200, "command": "node", "links": {"ports": [4000], "clients": [130]}},
        {"pid": 212, "ppid": 200, "command": "node", "links": {"ports": [5000], "clients": [110]}},
    ]));
    as_b(&world, "lsof -ti:4000 | xargs kill").denied().says("(pid 130)");
    as_b(&world, "lsof -ti:4000 -sTCP:LISTEN | xargs kill").silent();
    as_b(&world, "lsof -ti:5000 | xargs kill").silent();
}

#[test]
fn the_callers_own_client_is_never_offered_for_killing() {
    as_b(&machine(), "pkill claude").denied().says("run `kill 220`");
}

#[test]
fn a_tag_from_before_the_client_was_born_names_an_earlier_holder_of_its_pid() {
    let world = machine_with(json!([
        {"pid": 120, "ppid": 1, "command": "vite", "env": {"CLAUDE_PID": "100"}, "start": 1},
    ]));
    as_b(&world, "pkill vite").silent();
}

#[test]
fn a_kill_of_another_users_processes_reaches_no_session() {
    let world = machine();
    world.set_env("USER", "me");
    for command in ["pkill -u postgres", "pkill -u postgres,www node", "killall -u postgres"] {
        as_b(&world, command).silent();
    }
    for command in [
        "pkill -u me",
        "pkill -u $USER node",
        "pkill -u postgres,me node",
        "pkill -u 1000 node",
        "pkill -v -u root",
        "ps -e -u root | awk '{print $2}' | xargs kill",
    ] {
        as_b(&world, command).denied().says(r#"session "A""#);
    }
}

#[test]
fn a_session_that_no_hook_has_heard_from_is_active_by_its_status_file() {
    let world = machine_with(json!([{"pid": 400, "ppid": 1, "command": "claude"}]));
    let status = json!({
        "pid": 400, "procStart": "1000", "sessionId": "old", "cwd": world.root,
        "status": "idle", "statusUpdatedAt": ms_ago(60),
    });
    world.write("home/.claude/sessions/400.json", status.to_string());
    (0..2).for_each(|_| _ = as_b(&world, "kill 400").denied().says("old"));
}

#[test]
fn what_hosts_a_session_is_protected_like_the_session() {
    let world = machine_with(json!([
        {"pid": 80, "ppid": 1, "command": "SCREEN -S work"},
        {"pid": 81, "ppid": 1, "command": "SCREEN -S spare"},
        {"pid": 90, "ppid": 80, "command": "zsh"},
        {"pid": 91, "ppid": 80, "command": "fish"},
        {"pid": 100, "ppid": 90, "command": "claude"},
    ]));
    for command in ["kill 80", "pkill zsh", "screen -S work -X quit", "screen -X quit"] {
        as_b(&world, command).denied().says(r#"session "A""#);
    }
    for command in
        ["kill 81", "pkill -HUP init", "pkill fish", "screen -S spare -X quit", "screen -ls"]
    {
        as_b(&world, command).passes();
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs tmux"]
fn a_tmux_pane_with_a_neighbour_in_it_stays() {
    let world = World::new();
    let tmux = |args: &str| world.command("tmux").args(args.split(' ')).run().ok().stdout;
    for args in ["new -d -s theirs cat", "new -d -s spare cat", "-L other new -d cat"] {
        tmux(args);
    }
    let pane = tmux("list-panes -t theirs -F #{pane_pid}").trim().parse().unwrap();
    send(&world, "A", pane, POSTER, "SessionStart", json!({})).passes();
    let b = world.session("B", &world.root).with_client();
    for command in [
        "tmux kill-server",
        "tmux kill-session -t theirs",
        "tmux kill-session -a -t spare",
        "tmux killw -t theirs",
        "tmux ls \\; kill-pane -t theirs",
        "pkill tmux",
    ] {
        crate::always_denied(&b, command).says(r#"session "A""#);
    }
    for command in [
        "tmux -L other kill-server",
        "tmux -L none kill-server",
        "tmux kill-session -t spare",
        "tmux kill-session -a -t theirs",
        "tmux ls",
    ] {
        crate::permitted(&b, command);
    }
}

#[test]
fn on_macos_what_follows_pkills_first_pattern_is_another_pattern() {
    let mac = machine_with(json!([{"pid": 1, "ppid": 0, "command": "/sbin/launchd"}]));
    for command in ["pkill -f node -n", "pkill -f web.js api.js", "kill $(pgrep -f node -n)"] {
        as_b(&mac, command).denied().says(r#"session "A""#);
    }
    as_b(&mac, "pkill -n -f node").passes();
    as_b(&machine(), "pkill -f node -n").passes();
}

#[test]
fn a_process_is_also_known_by_its_first_argument() {
    let world = machine_with(json!([
        {"pid": 100, "ppid": 1, "name": "2.1.358", "command": "/Users/a/.local/bin/claude"},
        {"pid": 112, "ppid": 110, "name": "node", "command": "next-server"},
    ]));
    for command in ["pkill -x claude", "killall claude", "pkill next-server"] {
        as_b(&world, command).denied().says(r#"session "A""#);
    }
    as_b(&world, "pkill Users").passes();
}
