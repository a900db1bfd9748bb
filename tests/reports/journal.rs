//! `mopup log` and `mopup stats`.

use std::time::Duration;

use mopup_test_support::World;
use serde_json::json;

use crate::sim::{Sim, server};

#[test]
fn log_filters_by_time_kind_and_session() {
    let world = World::new();
    let repo = world.repo("app");
    world.mopup(&["log"]).ok().says("empty");
    let docs = world.session("docs-1234", &repo).with_client();
    world.session("api", &repo).write("a", "x");
    docs.ask_write("a").denied();
    docs.status_file(json!({"name": "manual"}));
    world.set_clock(Duration::from_secs(2 * 3600));
    repo.mopup(&["claim", "b", "--session", "api"]).ok();

    let kinds = |filter: &[&str]| {
        let report = world.mopup(&[&["log", "--json"], filter].concat()).ok().json();
        let entries = report["entries"].as_array().unwrap().iter();
        entries.map(|entry| entry["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(kinds(&[]), "denied claimed");
    assert_eq!(kinds(&["--since", "1h"]), "claimed");
    assert_eq!(kinds(&["--until", "90 min"]), "denied");
    assert_eq!(kinds(&["--since", "2001-02-03", "--until", "2999-01-01 10:30"]), "denied claimed");
    assert_eq!(kinds(&["--until", "2001-02-03T04:05:06+02:00"]), "");
    assert_eq!(kinds(&["--kind", "denied,fault"]), "denied");
    assert_eq!(kinds(&["--session", "docs"]), "denied");
    assert_eq!(kinds(&["--session", "manual"]), "denied");
    assert_eq!(kinds(&["-n", "1"]), "claimed");
    world.mopup(&["log"]).ok().says("stopped this write to \"a\"").says("rule: collision");
    world.mopup(&["log", "--kind", "denyed"]).ok().says("claimed, denied");
    world.mopup(&["log", "--since", "lately"]).exits(2).says("2026-03-01");
}

#[test]
fn log_keeps_a_damaged_or_hostile_journal_off_the_terminal() {
    let world = World::new();
    let entry = json!({"at": 1, "kind": "x\u{1b}[2J", "reason": "a\u{1b}]0;b", "details": {"k\u{7}": "\u{1b}"}});
    let line = entry.to_string().replacen('{', "{\"version\":1,", 1);
    world.write(world.state().join("journal.jsonl"), format!("{{\"version\":1,\"at\n{line}\n"));
    world.mopup(&["log"]).ok().says("a?]0;b").never_says("\u{1b}").never_says("\u{7}");
}

#[test]
fn stats_add_up_what_really_happened() {
    let leaked = |pid| server(pid, "node mcp-server.js").with("memory_mb", 300);
    let sim = Sim::new(&[leaked(60), leaked(61)]);
    let world = &sim.world;
    let repo = world.repo("app");
    world.mopup(&["reap", "--yes"]).ok();
    let (api, docs) = (world.session("api", &repo), world.session("docs", &repo));
    ["a", "b"].into_iter().for_each(|file| api.write(file, "mine"));
    docs.ask_bash("git reset --hard").denied();
    docs.ask_write("a").denied();
    docs.ask_write("a").passes();
    docs.ask_write("b").denied();
    [api, docs].iter().for_each(|session| _ = session.end("other").ok());
    repo.commit_all("work");
    let tree = repo.worktree("tree", "feature");
    tree.write("c", "c");
    tree.commit_all("feature");
    world.wait_for_workers();
    repo.mopup(&["worktree", "land", "feature"]).ok();
    world.set_clock(Duration::from_secs(3 * 86_400));
    repo.mopup(&["sweep", "--yes"]).ok();
    assert!(!tree.root.exists());

    let stats = world.mopup(&["stats", "--json"]).ok().json();
    for (name, figure) in [
        ("memory_freed_bytes", 600_000_000),
        ("processes_ended", 2),
        ("worktrees_removed", 1),
        ("collisions_stopped", 2),
        ("collisions_retried", 1),
        ("destructive_commands_denied", 1),
        ("landings", 1),
        ("commits_landed", 1),
    ] {
        assert_eq!(stats[name], figure, "{name} in {stats:#}");
    }
    assert!(stats["disk_freed_bytes"].as_u64() > Some(0));
    world.mopup(&["stats"]).ok().says("600.0 MB").says("1 retried");
    assert_eq!(world.mopup(&["stats", "--since", "1d", "--json"]).json()["processes_ended"], 0);
}

#[test]
fn the_log_is_in_sentences_and_calls_a_session_what_the_status_screen_does() {
    let world = World::new();
    let repo = world.repo("app");
    let id = "6a439f0e-b98b-4249-8682-61e34cdf5d69";
    let session = world.session(id, &repo).with_client();
    session.status_file(json!({"name": "manual"}));
    session.start().ok();
    world.session("api", &repo).write("a", "x");
    session.ask_write("a").denied();
    world.mopup(&[]).ok().says("manual");
    world.wait_for_workers();
    session.crash();
    world.mopup(&["log", "--session", "manual"]).ok().says("session manual").never_says(id);

    repo.worktree("spike", "spike").write("idea", "x");
    let listed = repo.mopup(&["worktree", "list", "--json"]).ok().json();
    assert_eq!(listed["worktrees"][0]["branch"], "spike");
    repo.mopup(&["worktree", "abandon", "spike"]).ok();
    let rescue = world.journal("abandoned")[0]["details"]["rescue"].clone();
    repo.mopup(&["restore", rescue.as_str().unwrap()]).ok();
    world.mopup(&["log"]).ok().says("and removed it, as it was abandoned.").says("brought back \"");
}
