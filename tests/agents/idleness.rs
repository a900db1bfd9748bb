//! Which pane teammates count as idle.

use mopup_test_support::{World, wait_until};
use serde_json::json;

use crate::team::{LATER, Team};
use crate::{agent, code};

#[test]
#[ignore = "needs tmux"]
fn a_teammate_from_before_the_install_is_listed_and_closed_once() {
    let world = World::new();
    let team = Team::new(&world);
    let api = team.mate("api");
    assert_eq!(code(&world, "api"), "just-finished");
    world.mopup(&["agents", "cleanup", "--yes"]).ok().says("No idle teammate");

    world.set_clock(LATER);
    let row = agent(&world, "api");
    assert_eq!((&row["pid"], &row["pane"]), (&json!(api.process.pid), &json!(api.pane)));
    assert!(row["memory_bytes"].as_u64() > Some(0) && row["idle_ms"].as_u64() >= Some(600_000));
    let table = world.mopup(&["agents", "list"]).ok().stdout;
    let header: Vec<_> = table.lines().next().unwrap().split_whitespace().collect();
    assert_eq!(header.join(" "), "ID NAME KIND TYPE STATE IDLE PID MEMORY TEAM PANE MODEL PARENT");
    world.mopup(&["agents", "status"]).ok().says("1 agent: 0 active, 1 idle");
    world.mopup(&["agents", "cleanup", "--force"]).ok().says("Would close 1 teammate");
    api.assert_untouched();

    world.mopup(&["agents", "cleanup", "--yes"]).ok().says("closed teammate \"api\"");
    assert!(!api.is_alive() && api.keys() == "exit<Enter>");
    assert!(team.lead_hears().contains("\"api\" (api@crew) was closed"));
    world.mopup(&["agents", "cancel", "api"]).ok().says("skipped");
    let [entry] = world.journal("cancelled").try_into().unwrap();
    assert!(entry["reason"].as_str().unwrap().contains("claude --resume"));
}

#[test]
#[ignore = "needs tmux"]
fn only_a_teammate_that_waits_for_nothing_is_idle() {
    let world = World::new();
    let team = Team::new(&world);
    let names = ["idle", "busy", "mail", "agents", "cron", "copy", "seen", "slow", "kept"];
    let [idle, busy, mail, agents, cron, copy, seen, slow, kept] =
        names.map(|name| team.mate(name));
    let asking = team.mate_with("asking", "asking", &[]);
    let draft = team.mate("draft");
    busy.set("isActive", true);
    world.write(team.file("inboxes/mail.json"), r#"[{"read": true}, {"read": false}]"#);
    world.write(team.file("inboxes/idle.json"), r#"[{"read": true}]"#);
    agents.stop(json!({"background_tasks": [{"id": "a1", "type": "subagent"}]}));
    cron.stop(json!({"session_crons": [{}]}));
    team.tmux(&["copy-mode", "-t", &copy.pane]);
    team.tmux(&["send-keys", "-t", &draft.pane, "-l", "do not "]);
    team.attach("seen");
    world.mopup(&["keep", &kept.process.pid.to_string()]).ok();
    world.config("[agents]\nidle_after_by_type = { slow = \"1h\" }");
    world.set_clock(LATER);
    wait_until("the draft is on screen", || code(&world, "draft") == "in-use");

    world.mopup(&["agents", "cleanup", "--yes", "--force"]).ok().says("marked by `mopup keep`");
    assert!(!idle.is_alive());
    assert!(draft.is_alive() && draft.keys() == "do not ");
    for (mate, expected) in [
        (busy, "working"),
        (mail, "unread-mail"),
        (agents, "background-work"),
        (cron, "scheduled"),
        (copy, "in-use"),
        (seen, "in-use"),
        (asking, "in-use"),
        (slow, "just-finished"),
        (kept, "idle"),
    ] {
        assert_eq!(code(&world, &mate.name), expected, "{}", mate.name);
        mate.assert_untouched();
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_person_uses_the_selected_pane_and_on_a_hidden_server_all_that_they_see() {
    for (server, unselected) in [("default", "idle"), ("claude-swarm-1", "in-use")] {
        let world = World::new();
        let mut team = Team::new(&world);
        team.server = server;
        let [api, docs] = ["api", "docs"].map(|name| team.mate(name));
        team.tmux(&["join-pane", "-d", "-s", &docs.pane, "-t", &api.pane]);
        team.attach("api");
        world.set_clock(LATER);
        assert_eq!([code(&world, "api"), code(&world, "docs")], ["in-use", unselected]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_teammate_with_scheduled_tasks_is_idle_only_once_they_are_gone() {
    let world = World::new();
    let team = Team::new(&world);
    let api = team.mate("api");
    for (round, crons, expected) in [(1, json!([{}]), "scheduled"), (2, json!([]), "idle")] {
        api.stop(json!({"session_crons": crons}));
        world.set_clock(LATER * round);
        assert_eq!(code(&world, "api"), expected);
    }
}

#[test]
#[ignore = "needs tmux"]
fn the_most_recent_are_kept_whatever_the_rest_of_the_team_does() {
    let world = World::new();
    let team = Team::new(&world);
    let [new, old] = ["new", "old"].map(|name| team.mate(name));
    old.stop(json!({}));
    new.stop(json!({}));
    world.set_clock(LATER);
    let touched = std::fs::File::open(team.file("config.json")).unwrap();
    touched.set_modified(std::time::SystemTime::now() + LATER).unwrap();
    world.config("[agents]\nkeep_recent = 2");
    world.mopup(&["agents", "cleanup", "--yes"]).ok().says("No idle teammate");
    let report = world.mopup(&["agents", "cleanup", "--yes", "--keep", "1", "--json"]).ok().json();
    assert_eq!([0, 1].map(|at| report["results"][at]["outcome"].clone()), ["exited", "kept"]);
    assert!(!old.is_alive());
    new.assert_untouched();
}

#[test]
#[ignore = "needs tmux"]
fn torn_or_unknown_team_files_give_a_warning_and_close_nothing() {
    let world = World::new();
    let team = Team::new(&world);
    let [recorded, found] = ["recorded", "found"].map(|name| team.mate(name));
    recorded.stop(json!({}));
    team.lead.crash();
    world.set_clock(LATER);
    for (files, text, warning) in [
        (&["config.json"][..], "{\"members\": [{\"na", "is torn"),
        (&["config.json"], "", "is torn"),
        (&["config.json"], "{\"format\": 9, \"crew\": []}", "has an unknown format"),
        (&["inboxes/recorded.json", "inboxes/found.json"], "[{\"rea", "is torn"),
    ] {
        team.edit(|_| {});
        assert_eq!([code(&world, "recorded"), code(&world, "found")], ["idle"; 2]);
        files.iter().for_each(|file| _ = world.write(team.file(file), text));
        let cleanup = world.mopup(&["agents", "cleanup", "--yes", "--force"]).ok();
        assert!(cleanup.stderr.contains("warning") && cleanup.stderr.contains(warning));
        world.mopup(&["agents", "cancel", "recorded"]).exits(1);
        world.mopup(&["agents", "cancel", "found", "--force"]).exits(1);
        team.pass();
        recorded.assert_untouched();
        found.assert_untouched();
    }
}
