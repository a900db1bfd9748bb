//! The executables act on the stored records as the release that wrote them did.

use std::fs;

use mopup_test_support::sim::verdict_of;
use mopup_test_support::{CHECKER, World};
use serde_json::{Value, json};

use crate::assert_has;
use crate::stored::with_stored;

/// A command's JSON, which must come without a warning.
#[track_caller]
fn report(world: &World, command: &str) -> Value {
    let args: Vec<_> = command.split(' ').chain(["--json"]).collect();
    let run = world.folder("app").mopup(&args).ok();
    assert_eq!(run.stderr, "");
    run.json()
}

fn sorted(list: &Value, field: &str) -> Value {
    let mut list = list.as_array().unwrap().clone();
    list.sort_by_key(|item| item[field].to_string());
    list.into()
}

#[test]
fn every_setting_applies() {
    with_stored(|world| {
        let config = report(world, "config");
        assert_eq!(config["problems"], json!([]));
        let settings = config["settings"].as_object().unwrap();
        assert_eq!(settings.values().filter(|it| it["source"]["kind"] == "file").count(), 31);
        assert_eq!(settings["reap.protect"]["value"], json!(["my-server"]));
    });
}

#[test]
fn the_journal_is_listed_as_it_was_written() {
    with_stored(|world| {
        let journal = fs::read_to_string(world.state().join("journal.jsonl")).unwrap();
        let mut written: Vec<Value> = journal.lines().map(|line| line.parse().unwrap()).collect();
        written.iter_mut().for_each(|entry| _ = entry.as_object_mut().unwrap().remove("version"));
        assert_eq!(written.len(), 12);
        assert_has(&report(world, "log")["entries"], &written.into());
    });
}

#[test]
fn claims_still_stop_a_neighbour() {
    with_stored(|world| {
        let claims = report(world, "claims")["claims"].as_array().unwrap().clone();
        let of = |session: &str, agent: Value| {
            claims.iter().find(|it| it["session"] == session && it["agent"] == agent).unwrap()
        };
        let wrote = |path| json!({"standing": "active", "files": [{"path": path}]});
        assert_has(of("api", Value::Null), &wrote("src/lib.rs"));
        assert_has(of("api", "a1".into()), &wrote("notes.md"));

        let newcomer = world.session("new", world.root.join("app"));
        let write = |path| newcomer.send(CHECKER, "PreToolUse", newcomer.write_call(path));
        write("src/lib.rs").denied().says("session \"api\" wrote it");
        write("notes.md").denied().says("subagent \"Explore\"");
        write("plan.md").denied().says("session \"alice\"");
        for _ in 0..2 {
            write("db/new.sql").denied().says("session \"dana\"");
        }
        write("a").passes();
    });
}

#[test]
fn the_ledger_knows_its_sessions_agents_and_processes() {
    with_stored(|world| {
        let sessions = json!([{"id": "alice", "pid": 60}, {"id": "api", "pid": 50}]);
        assert_has(&sorted(&report(world, "status")["sessions"], "id"), &sessions);
        let agents = json!([
            {"id": "a1", "kind": "subagent", "type": "Explore"},
            {"id": "alice@crew", "kind": "pane-teammate", "parent": {"pid": 50}},
            {"id": "b1", "kind": "command", "name": "serve"},
        ]);
        assert_has(&sorted(&report(world, "agents list --all")["agents"], "id"), &agents);

        // The client dies. Only the ledger tells that 51 was its helper.
        let table = json!({"processes": [
            {"pid": 1, "ppid": 0, "start": 0, "command": "/sbin/init"},
            {"pid": 51, "command": "notes serve", "links": {"stdin": "closed"}},
            {"pid": 70, "command": "npx kept-mcp", "links": {"stdin": "closed"}},
        ]});
        world.write("table.json", table.to_string());
        let trees = report(world, "reap --all");
        assert_eq!(verdict_of(&trees, 51), "abandoned:helper-of-dead-client");
        assert_eq!(verdict_of(&trees, 70), "keep:marked");
    });
}

#[test]
fn a_finished_mark_and_a_review_decision_stand() {
    with_stored(|world| {
        let surveyed = json!([{"removable": 1, "stranded": [{"name": "later"}]}]);
        assert_has(&report(world, "status")["repositories"], &surveyed);
        let swept = json!([{
            "worktrees": [{"name": "done", "finished": true, "verdict": "remove"}],
            "stranded_branches": [{"name": "later"}],
        }]);
        assert_has(&report(world, "sweep")["repositories"], &swept);
        assert_eq!(report(world, "review --here")["waiting"], 0);
    });
}

#[test]
fn a_rescue_of_each_kind_comes_back() {
    with_stored(|world| {
        let rescues = sorted(&report(world, "restore")["rescues"], "kind");
        let kinds = ["branch", "files", "moved", "stash", "worktree"];
        assert_has(&rescues, &kinds.map(|kind| json!({"kind": kind})).as_slice().into());
        let (app, old) = (world.folder("app"), world.folder("old"));
        for rescue in rescues.as_array().unwrap() {
            app.mopup(&["restore", rescue["id"].as_str().unwrap()]).ok();
        }
        assert_eq!(app.git(&["log", "-1", "--format=%s", "idea"]), "idea");
        assert_eq!(app.git(&["config", "branch.idea.description"]), "An idea");
        assert_eq!(app.git(&["status", "--porcelain"]), " M a\n D b\n?? server.pid");
        assert_eq!([app.read("a"), app.read("server.pid")], ["saved\n", "4242\n"]);
        assert_eq!(app.git(&["show", "stash:a"]), "stashed");
        assert_eq!(old.git(&["status", "--porcelain", "--branch"]), "## old\n D b\n?? draft");
        assert_eq!(old.read("draft"), "draft\n");
    });
}

#[test]
fn uninstall_puts_back_what_init_changed() {
    with_stored(|world| {
        let root = world.folder("");
        let hook = world.write("app/.git/hooks/pre-commit", root.read("pre-commit"));
        let config = root.read("mopup/config.toml");
        world.mopup(&["uninstall"]).ok();
        assert_eq!(
            root.read("home/.claude/settings.json"),
            "{\n  \"model\": \"small\",\n  \"hooks\": { },\n  \"worktree\": {\"bgIsolation\": \"worktree\"}\n}\n"
        );
        assert_eq!(root.read("mopup/config.toml"), config.replace("one-folder", "either"));
        assert!(!hook.exists());
    });
}
