//! What a dead session left, and no pass will end.

use serde_json::{Value, json};

use crate::sim::*;

fn review(sim: &Sim) -> Vec<Value> {
    sim.world.mopup(&["review", "--json"]).ok().json()["items"].as_array().unwrap().clone()
}

fn leftovers() -> Sim {
    let server = job(70, "vite").with("nohup", true).with("links", json!({"ports": [5173]}));
    Sim::new(&[job(60, "bash").with("computing", true).with("memory_mb", 300), server])
}

#[test]
fn it_is_on_the_status_screen_and_in_review_until_it_is_ended() {
    let sim = leftovers();
    sim.world.mopup(&["reap", "--yes"]).ok().says("2 kept trees").says("mopup review");
    assert_eq!(sim.signals(), []);
    let screen = sim.world.mopup(&[]).ok().never_says("Nothing to do");
    screen.says("LEFT BY DEAD SESSIONS").says("5173").says("300").says("mopup review");

    for (item, pid) in review(&sim).iter().zip([60, 70]) {
        assert_eq!(item["ports"] == json!([5173]), pid == 70, "{item:#}");
        sim.world.mopup(&["review", "--abandon", item["id"].as_str().unwrap()]).ok().says("Ended");
        assert_eq!(sim.signalled().last(), Some(&pid));
    }
    assert_eq!(sim.world.journal("ended").len(), 2);
    assert_eq!(sim.world.mopup(&["status", "--json"]).ok().json()["left"], json!([]));
}

#[test]
fn what_a_person_has_kept_is_not_brought_up_again() {
    let sim = leftovers();
    sim.world.mopup(&["keep", "60"]).ok();
    let [item] = &review(&sim)[..] else { panic!("{:#?}", review(&sim)) };
    sim.world.mopup(&["review", "--keep", item["id"].as_str().unwrap()]).ok();
    sim.world.mopup(&[]).ok().never_says("LEFT BY");
}

#[test]
fn a_live_sessions_job_and_a_persons_are_not_listed() {
    let spinning = |row: Row| row.with("computing", true);
    let sim = Sim::new(&[
        row(CLIENT, "claude").with("start", 900).with("terminal", "foreground"),
        spinning(job(60, "bash")),
        spinning(row(61, "bash")),
    ]);
    sim.status(CLIENT, json!({"procStart": "900", "status": "busy"}));
    assert_eq!(review(&sim), [] as [Value; 0]);
    sim.world.mopup(&[]).ok().never_says("LEFT BY");
}

#[cfg(unix)]
#[test]
#[ignore = "needs tmux"]
fn on_a_terminal_one_key_ends_it() {
    let sim = leftovers();
    let review = ["sh", "-c", "mopup review; exec cat"];
    let terminal =
        mopup_test_support::client::Terminal::open(&sim.world, "review", &sim.world.root, &review);
    terminal.wait_for("[q]uit");
    terminal.type_text("a");
    terminal.wait_for("Ended");
    assert_eq!(sim.signalled(), [60]);
}

#[test]
fn what_cannot_be_judged_is_listed() {
    let sim = Sim::new(&[server(60, "notes-mcp").with("links", Value::Null)]);
    assert_eq!(review(&sim).len(), 1);
}

#[test]
fn a_dead_sessions_daemon_is_listed_but_not_a_client_or_a_crash_reporter() {
    let sim =
        Sim::new(&[job(60, "sccache"), job(61, "claude"), job(62, "chrome_crashpad_handler")]);
    let [item] = &review(&sim)[..] else { panic!("{:#?}", review(&sim)) };
    assert!(item.to_string().contains("sccache"), "{item:#}");
}

#[cfg(unix)]
#[test]
#[ignore = "needs tmux"]
fn what_is_in_use_takes_a_second_key() {
    let used = server(60, "notes-mcp").with("links", json!({"stdin": "closed", "clients": [30]}));
    let sim = Sim::new(&[row(30, "editor"), used]);
    let review = ["sh", "-c", "mopup review; exec cat"];
    let terminal =
        mopup_test_support::client::Terminal::open(&sim.world, "review", &sim.world.root, &review);
    terminal.wait_for("[q]uit");
    terminal.type_text("a");
    terminal.wait_for("End these processes?");
    assert_eq!(sim.signals(), []);
}
