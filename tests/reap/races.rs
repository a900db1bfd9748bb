//! What changes between the scan and the signals.

use mopup_test_support::Run;
use serde_json::json;

use crate::pause::while_reading;
use crate::sim::*;

/// The list of unfinished endings is read after the scan, the marks and the status files.
fn reap_while(sim: &Sim, change: impl FnOnce()) -> Run {
    let list = sim.world.state().join("reaper/ending.json");
    let empty = r#"{"version": 1, "condemned": []}"#;
    while_reading(&sim.world, &["reap", "--yes", "--json"], (&list, empty), change)
}

#[test]
fn a_session_that_wakes_and_a_tree_that_is_marked_at_the_last_moment_stay() {
    let sim =
        Sim::new(&[client(40), client(41), client(42), server(60, "a-mcp"), server(61, "b-mcp")]);
    (40..43).for_each(|pid| _ = sim.status(pid, json!({})));
    let run = reap_while(&sim, || {
        sim.status(40, json!({"status": "busy"})).status(41, json!({"statusUpdatedAt": ms_ago(0)}));
        sim.world.mopup(&["keep", "60"]).ok();
    });
    let report = run.exits(1).json();
    for pid in [40, 41, 60] {
        assert_eq!(tree_of(&report, pid)["problem"], "it came into use after it was judged");
    }
    assert_eq!(sim.signalled(), [42, 61]);
    let [way_back] = sim.world.journal("ending").try_into().unwrap();
    assert_eq!(way_back["details"]["pid"], 42);
}

#[test]
fn what_exits_during_the_scan_is_not_listed() {
    let sim = Sim::new(&[server(60, "notes-mcp")]);
    assert_eq!(reap_while(&sim, || sim.set(&[])).ok().json()["trees"], json!([]));
}

/// Its SessionEnd and its heir may both have come too late for this pass to see.
#[test]
fn a_client_that_exits_during_the_scan_counts_as_alive() {
    let sim = Sim::new(&[client(CLIENT), server(60, "notes-mcp")]);
    let status = sim.world.home.join(".claude/sessions/50.json");
    let args = ["reap", "--all", "--yes", "--json"];
    let exit = || sim.set(&[server(60, "notes-mcp")]);
    let report = while_reading(&sim.world, &args, (&status, "{}"), exit).ok().json();
    assert_eq!(verdict_of(&report, 60), "keep:live-owner");
    sim.check(&[(60, HELPER)]);
}
