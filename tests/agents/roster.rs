//! Who is listed and in what state, on simulated tables.

use std::time::Duration;

use mopup_test_support::sim::*;
use mopup_test_support::{CLEANER, POSTER, Session, World};
use serde_json::{Value, json};

use crate::{agent, code};

const FLAGS: &str = "--agent-id docs@crew --team-name crew --parent-session-id api";

/// Writes a team that [`CLIENT`] leads as the session `api`.
fn team(sim: &Sim, members: Value) {
    let lead = json!({"pid": CLIENT, "procStart": "1000"});
    let config = json!({"leadSessionId": "api", "leadProcess": lead, "members": members});
    sim.world.write("home/.claude/teams/crew/config.json", config.to_string());
}

fn member(name: &str, pane: &str) -> Value {
    json!({
        "agentId": format!("{name}@crew"), "name": name, "tmuxPaneId": pane,
        "agentType": "writer", "model": "m", "joinedAt": 7_000,
    })
}

fn listed(world: &World) -> Vec<Value> {
    let list = world.mopup(&["agents", "list", "--all", "--json"]).ok().json();
    list["agents"].as_array().unwrap().clone()
}

/// The record that the hooks keep of the one pane teammate.
fn teammate_record(sim: &Sim) -> Option<Value> {
    let file = sim.world.state().join("teammates").read_dir().ok()?.next()?.unwrap();
    Some(serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap())
}

/// The teammate `docs` runs as 60, and has started its session.
fn with_pane_teammate(lead: Row) -> (Sim, Row) {
    let docs = row(60, &format!("claude {FLAGS}")).with("start", 2000);
    let sim = Sim::new(&[lead, docs.clone()]);
    sim.world.config("");
    sim.send(POSTER, "SessionStart", json!({}));
    sim.send_as(60, "docs", POSTER, "SessionStart", json!({}));
    (sim, docs)
}

#[test]
fn a_subagent_with_no_client_of_its_own_lasts_as_long_as_its_session() {
    let world = World::new();
    for (reason, expected) in [("clear", "working"), ("other", "with-parent")] {
        let lead = world.session(reason, &world.root);
        lead.subagent(reason).start().ok();
        assert_eq!(code(&world, reason), "working");
        lead.end(reason).ok();
        assert_eq!(code(&world, reason), expected);
    }
    let by_hand = world.session("lead", &world.root);
    let lead = by_hand.clone().with_client();
    lead.start().ok();
    by_hand.subagent("piped").start().ok();
    let row = agent(&world, "piped");
    assert_eq!([&row["code"], &row["type"]], ["working", "general-purpose"]);
    assert!(row["started_at"].is_number());
    lead.crash();
    assert_eq!(code(&world, "piped"), "with-parent");
}

#[test]
fn an_in_process_teammate_has_the_type_and_the_place_that_its_team_file_gives() {
    let sim = Sim::new(&[client(CLIENT)]);
    sim.world.config("[agents]\nidle_after_by_type = { writer = \"1h\" }");
    team(&sim, json!([member("docs", "in-process")]));
    let fields = json!({"agent_id": "a1", "teammate_name": "docs", "team_name": "crew"});
    sim.send(CLEANER, "TeammateIdle", fields.clone());
    sim.world.set_clock(Duration::from_secs(600));
    let [row] = listed(&sim.world).try_into().unwrap();
    assert_eq!([&row["code"], &row["type"], &row["team"]], ["just-finished", "writer", "crew"]);
    team(&sim, json!([]));
    assert_eq!(code(&sim.world, "a1"), "stopped");
    sim.send(POSTER, "SubagentStart", fields);
    assert_eq!(code(&sim.world, "a1"), "working");
}

#[test]
fn a_member_that_no_hook_has_heard_from_has_ended_only_if_that_can_be_seen() {
    let sim = Sim::new(&[]);
    team(&sim, json!([member("inside", "in-process"), member("pane", "%1")]));
    let codes = || ["inside", "pane"].map(|name| code(&sim.world, name));
    assert_eq!(codes(), ["with-parent", "gone"]);
    sim.set(&[client(CLIENT)]);
    assert_eq!(codes(), ["unknown", "gone"]);
    let row = agent(&sim.world, "inside");
    assert_eq!([&row["kind"], &row["type"], &row["model"]], ["in-process-teammate", "writer", "m"]);
    assert_eq!(row["started_at"], 7_000);

    let file = sim.world.home.join(".claude/teams/crew/config.json");
    let text = std::fs::read_to_string(&file).unwrap();
    sim.world.write(file, text.replace("\"1000\"", "\"a new form\""));
    assert_eq!(codes(), ["unknown"; 2]);
}

#[test]
fn of_the_processes_that_carry_a_teammates_flags_only_the_client_is_it() {
    let docs = format!("node --no-warnings cli.js {FLAGS}");
    let sim = Sim::new(&[
        client(CLIENT),
        row(59, &format!("tmux new-session claude {FLAGS}")),
        row(60, &format!("launcher {FLAGS}")),
        row(61, &docs).under(60),
        row(62, &docs).under(61),
        row(63, "make").under(61),
    ]);
    team(&sim, json!([member("docs", "%1")]));
    let [row] = listed(&sim.world).try_into().unwrap();
    assert_eq!(row["pid"], 61);
    assert!(row["started_at"].as_u64().is_some_and(|at| at <= ms_ago(HOUR)), "{row}");
}

#[test]
fn a_client_younger_than_a_teammate_is_not_its_lead() {
    for (start, life) in [(1000, "alive"), (3000, "unknown")] {
        let (sim, _) = with_pane_teammate(client(CLIENT).with("start", start));
        assert_eq!(agent(&sim.world, "docs")["parent"]["life"], life);
    }
}

#[test]
fn only_a_teammates_own_events_say_that_it_has_finished() {
    let (sim, _) = with_pane_teammate(client(CLIENT));
    sim.send_as(60, "docs", CLEANER, "TeammateIdle", json!({"agent_id": "a1"}));
    assert!(teammate_record(&sim).unwrap()["stopped"].is_null());
    sim.send_as(60, "docs", CLEANER, "TeammateIdle", json!({}));
    assert!(teammate_record(&sim).unwrap()["stopped"].is_number());
}

#[test]
fn a_cancellation_outranks_the_exit_that_the_teammate_reports() {
    let (sim, _) = with_pane_teammate(client(CLIENT));
    sim.send_as(60, "docs", CLEANER, "SessionEnd", json!({"reason": "prompt_input_exit"}));
    sim.world.mopup(&["agents", "cancel", "docs", "--force"]).ok();
    assert_eq!(code(&sim.world, "docs"), "cancelled");
}

#[test]
fn a_teammate_or_a_command_is_forgotten_a_day_after_its_end_or_a_month_out_of_sight() {
    const DAY: u64 = 24 * HOUR;
    for (domain, is_running, times) in [
        ("boot/simulated", true, &[(40 * DAY, true)][..]),
        ("boot/simulated", false, &[(0, true), (HOUR, true), (2 * DAY, false)]),
        ("boot/container", false, &[(2 * DAY, true), (40 * DAY, false)]),
    ] {
        let (sim, docs) = with_pane_teammate(client(CLIENT));
        let mut call = Session::call("Monitor", json!({"command": "x"}));
        call["tool_response"] = json!({"taskId": "tail"});
        sim.send(POSTER, "PostToolUse", call);
        sim.world.wait_for_workers();
        let shell = tool_shell(70).with("ppid", CLIENT).with("open_files", json!(["/tail.output"]));
        let rows = if is_running { vec![client(CLIENT), docs, shell] } else { Vec::new() };
        sim.set_with(&rows, json!({"domain": domain}));
        for &(seconds, is_known) in times {
            sim.world.set_clock(Duration::from_secs(seconds));
            sim.world.mopup(&["reap", "--scheduled"]).ok();
            let known = [teammate_record(&sim).is_some(), code(&sim.world, "tail") != "absent"];
            assert_eq!(known, [is_known; 2], "{domain}, {is_running}, after {seconds} s");
        }
    }
}
