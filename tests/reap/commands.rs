//! What `reap` and `keep` show and take.

use serde_json::json;

use crate::sim::*;

fn mixed() -> Sim {
    let other = |row: Row| row.env("CLAUDE_CODE_MESSAGING_SOCKET", "/tmp/40.sock");
    let sim = Sim::new(&[
        server(60, "npx notes-mcp").with("memory_mb", 700),
        row(61, "node notes-mcp").under(60).with("links", json!({"ports": [8080]})),
        row(70, "chrome-headless-shell").with("memory_mb", 250).with("age_secs", 30 * HOUR),
        job(80, "python train.py"),
        client(40).with("terminal", "foreground"),
        other(server(41, "live-mcp")).under(40),
        row(90, "firefox"),
    ]);
    sim.status(40, json!({"name": "docs"}));
    sim
}

#[test]
fn reap_is_a_dry_run_that_prints_the_trees_and_the_total() {
    let sim = mixed();
    let expected = "\
VERDICT    PID  WHAT                   OWNER    AGE     MEMORY    PORTS  REASON
abandoned  60   notes-mcp +1           50 dead  60 min  710.0 MB  8080   helper of a dead client
likely     70   chrome-headless-shell  -        30 h    250.0 MB  -      orphaned automation browser with no known owner
keep       80   python train.py        50 dead  60 min  10.0 MB   -      detached job that may be work

710.0 MB can be freed in 1 abandoned tree: mopup reap --yes
250.0 MB more in 1 likely tree: mopup reap --yes --likely
Dead sessions left 1 kept tree for you to decide on: mopup review
";
    assert_eq!(sim.world.mopup(&["reap"]).ok().stdout, expected);
    let report = sim.world.mopup(&["reap", "--json"]).ok().json();
    assert_eq!(
        json!([report["version"], report["dry_run"], report["abandoned_bytes"]]),
        json!([1, true, 710_000_000])
    );
    assert_eq!(sim.signals(), []);
}

#[test]
fn session_pid_limits_it_to_one_client_dead_or_alive() {
    let sim = mixed();
    let alive = sim.world.mopup(&["reap", "--session-pid", "40", "--yes", "--likely"]).ok();
    alive.says("live-mcp").says("40 docs").says("Nothing was ended").never_says("notes-mcp");
    sim.world
        .mopup(&["reap", "--session-pid", "50", "--yes", "--likely"])
        .ok()
        .never_says("chrome");
    assert_eq!(sim.signalled(), [60, 61]);
}

#[test]
fn a_mark_holds_for_one_process_and_can_be_undone() {
    let sim =
        Sim::new(&[server(60, "notes-mcp"), server(61, "notes-mcp"), server(62, "notes-mcp")]);
    sim.world.mopup(&["keep", "60", "999", "61", "62"]).exits(1).says("no process 999");
    sim.world.mopup(&["keep", "--undo", "61"]).ok();
    sim.world.mopup(&["keep", "--undo", "61"]).exits(1).says("has no mark");
    sim.set(&[
        server(60, "notes-mcp"),
        server(61, "notes-mcp"),
        server(62, "notes-mcp").with("start", 2000),
    ]);
    sim.check(&[(60, "keep:marked"), (61, HELPER), (62, HELPER)]);
}

#[test]
fn an_unreadable_mark_stops_the_reaper() {
    let sim = Sim::new(&[server(60, "notes-mcp")]);
    sim.world.write("mopup/state/kept/a.json", "{");
    sim.world.mopup(&["reap", "--yes"]).exits(1).says("a.json");
    assert_eq!(sim.signals(), []);
}

#[test]
fn names_never_reach_the_terminal_raw() {
    let evil = "a) b\n\u{1b}[2J";
    let sim = Sim::new(&[
        server(60, "x").with("name", evil),
        server(61, "").with("command", json!(["node", format!("{evil}-mcp")])),
        client(40),
    ]);
    sim.status(40, json!({"cwd": evil, "sessionId": evil, "name": evil}));
    sim.world.mopup(&["keep", "60"]).ok().never_says("\u{1b}");
    sim.world
        .mopup(&["reap", "--all", "--yes"])
        .ok()
        .says("a) b??[2J")
        .never_says("\u{1b}")
        .never_says("b\n");
}

#[test]
fn explain_gives_any_member_of_a_live_clients_tree_the_verdict_of_that_tree() {
    let sim = Sim::new(&[
        client(CLIENT).with("terminal", "foreground"),
        server(60, "notes-mcp").with("ppid", CLIENT),
        row(61, "worker").under(60),
    ]);
    sim.status(CLIENT, json!({}));
    let report = sim.check(&[]);
    let reason = tree_of(&report, 61)["reason"].as_str().unwrap();
    for pid in ["60", "61"] {
        sim.world.mopup(&["explain", pid]).ok().says(reason);
    }
}
