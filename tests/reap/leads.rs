//! Whether a team's lead is gone, which decides whether its teammates are closed unasked.

use mopup_test_support::POSTER;
use serde_json::{Value, json};

use crate::sim::*;

/// Writes a team that [`CLIENT`] leads as the session `api`, with `fields` laid over its process.
fn team(sim: &Sim, fields: Value) {
    let mut lead = json!({"pid": CLIENT, "procStart": "1000"});
    lead.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let member = json!({"agentId": "docs@crew", "name": "docs", "tmuxPaneId": "in-process"});
    let config = json!({"leadSessionId": "api", "leadProcess": lead, "members": [member]});
    sim.world.write("home/.claude/teams/crew/config.json", config.to_string());
}

fn lead(sim: &Sim) -> Value {
    sim.world.mopup(&["agents", "list", "--all", "--json"]).ok().json()["agents"][0]["parent"]
        .take()
}

#[test]
fn a_lead_is_dead_only_if_its_very_process_is_seen_to_be_gone() {
    let sim = Sim::new(&[]);
    for (rows, fields, life) in [
        (&[client(CLIENT)][..], json!({}), "alive"),
        (&[client(CLIENT)], json!({"procStart": "500"}), "dead"),
        (&[client(CLIENT)], json!({"procStart": "a new form"}), "unknown"),
        (&[], json!({"pidSpace": "host#simulated"}), "dead"),
        (&[], json!({"pidSpace": "host#container"}), "unknown"),
    ] {
        sim.set(rows);
        team(&sim, fields.clone());
        assert_eq!(lead(&sim)["life"], life, "{fields}");
    }
}

#[test]
fn a_live_client_that_has_run_the_leads_session_is_the_lead() {
    let sim = Sim::new(&[client(40)]);
    team(&sim, json!({}));
    ["api", "cleared"].into_iter().for_each(|session| sim.enter(40, session));
    sim.status(40, json!({"sessionId": "cleared", "name": "heir"}));
    assert_eq!(
        lead(&sim),
        json!({"pid": 40, "session": "cleared", "name": "heir", "life": "alive"})
    );
}

#[test]
fn neither_a_new_client_on_the_leads_pid_nor_a_stale_status_file_is_the_lead() {
    let sim = Sim::new(&[client(CLIENT)]);
    team(&sim, json!({}));
    ["api", "cleared"].into_iter().for_each(|session| sim.enter(CLIENT, session));
    sim.set(&[client(CLIENT).with("start", 2000)]);
    sim.enter(CLIENT, "another");
    sim.status(41, json!({"sessionId": "api", "procStart": "0"}));
    assert_eq!(lead(&sim), json!({"pid": 50, "session": "cleared", "name": null, "life": "dead"}));
}

#[test]
fn a_stranger_on_the_pid_of_a_subagents_client_is_not_its_parent() {
    let sim = Sim::new(&[client(CLIENT)]);
    sim.send(POSTER, "SubagentStart", json!({"agent_id": "a1", "agent_type": "Explore"}));
    assert_eq!(lead(&sim)["life"], "alive");
    sim.set(&[row(CLIENT, "stranger").with("start", 2000)]);
    assert_eq!(lead(&sim)["life"], "dead");
}
