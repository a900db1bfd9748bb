//! What happens to pane teammates unasked.

use mopup_test_support::{World, files, wait_until};
use serde_json::json;

use crate::code;
use crate::team::{LATER, Team};

#[test]
#[ignore = "needs tmux"]
fn a_live_lead_is_told_once_and_keeps_its_teammates() {
    let world = World::new();
    let team = Team::new(&world);
    let api = team.mate("api");
    world.set_clock(LATER);
    for config in ["dry_run = true", "[agents]\nkeep_recent = 1"] {
        world.config(config);
        team.pass();
        assert_eq!(team.lead_hears(), "", "{config}");
    }
    world.config("");
    team.pass();
    assert!(team.lead_hears().contains("idle teammates: \"api\" (10 min)"));
    team.pass();
    assert_eq!(team.lead_hears(), "");
    api.assert_untouched();
}

#[test]
#[ignore = "needs tmux"]
fn auto_close_waits_for_the_time_to_be_up_and_needs_no_further_event() {
    let world = World::new();
    let team = Team::new(&world);
    world.config("[agents]\nauto_close = true\nidle_after = \"3s\"");
    let [api, docs] = ["api", "docs"].map(|name| team.mate(name));
    docs.set("isActive", true);
    api.fall_idle();
    docs.fall_idle();
    wait_until("both are closed", || world.journal("cancelled").len() == 2);
    assert!(!api.is_alive() && !docs.is_alive());
    for entry in world.journal("cancelling") {
        assert!(entry["details"]["idle_ms"].as_u64() >= Some(3_000));
        let session = entry["details"]["name"].as_str().unwrap();
        assert!(entry["reason"].as_str().unwrap().contains(&format!("claude --resume {session} ")));
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_teammate_at_work_when_its_lead_dies_is_closed_once_it_falls_idle() {
    let world = World::new();
    let team = Team::new(&world);
    world.config("[agents]\nidle_after = \"1s\"\nkeep_recent = 5");
    let api = team.mate("api");
    api.set("isActive", true);
    team.lead.crash();
    team.pass();
    team.pass();
    api.assert_untouched();
    let [snapshot] = world.journal("agents-left").try_into().unwrap();
    assert_eq!(snapshot["details"]["agents"][0]["pid"], api.process.pid);

    api.fall_idle();
    wait_until("it is closed", || !api.is_alive());
}

#[test]
#[ignore = "needs tmux"]
fn a_teammate_that_outlives_a_clean_exit_and_its_team_files_is_closed() {
    let world = World::new();
    let team = Team::new(&world);
    let api = team.mate("api");
    api.stop(json!({}));
    files::remove_file(team.file("config.json")).unwrap();
    world.set_clock(LATER);
    team.lead.end("prompt_input_exit").ok();
    team.lead.crash();
    wait_until("it is closed", || !api.is_alive());
}

#[test]
#[ignore = "needs tmux"]
fn a_team_that_a_live_session_took_over_stays() {
    let world = World::new();
    let team = Team::new(&world);
    let api = team.mate("api");
    team.lead.crash();
    let resumed = world.session("lead", &world.root).with_client();
    resumed.start().ok();
    world.set_clock(LATER);
    team.pass();
    assert_eq!(code(&world, "api"), "idle");
    api.assert_untouched();
    resumed.crash();
    team.pass();
    assert!(!api.is_alive());
    let [entry] = world.journal("cancelled").try_into().unwrap();
    assert!(entry["reason"].as_str().unwrap().contains("and its lead is dead"), "{entry:#}");
    let idle_ms = entry["details"]["idle_ms"].as_u64().unwrap();
    assert!((500_000..86_400_000).contains(&idle_ms), "{entry:#}");
}

#[test]
#[ignore = "needs tmux"]
fn a_dry_run_a_protect_list_and_a_bad_config_each_close_nothing() {
    let world = World::new();
    let team = Team::new(&world);
    let api = team.mate("api");
    team.lead.crash();
    world.set_clock(LATER);
    for config in ["dry_run = true", "[reap]\nprotect = [\"api@crew\"]"] {
        world.config(config);
        team.pass();
    }
    assert_eq!(world.journal("would-cancel").len(), 1);
    world.config("[reap");
    for args in
        [&["reap", "--scheduled"][..], &["agents", "cleanup", "-y"], &["agents", "cancel", "api"]]
    {
        world.mopup(args).exits(1).says("nothing is ended");
    }
    api.assert_untouched();
}
