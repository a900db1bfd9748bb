//! A server that is down, slow, restarted or full.

use std::time::Duration;

use mopup_test_support::wait_until;

use crate::server::free_port;
use crate::{Machine, goes_through, pair, wait_for_mail};

/// Two sessions of one machine are kept apart as ever, and told of no fault.
#[track_caller]
fn guards_locally(machine: &Machine, file: &str) {
    let (one, other) = (machine.start("one"), machine.start("other"));
    one.write(file, "x");
    other.ask_write(file).denied().says(r#"session "one" wrote it"#);
}

#[test]
fn a_server_that_was_never_there_changes_nothing_locally() {
    let desk = Machine::new("desk", &format!("redis://127.0.0.1:{}", free_port()));
    guards_locally(&desk, "a");
    desk.mopup(&["claim", "--exclusive", "b"]).ok().says("The claim counts on this machine");
    desk.start("api").ask_write("b").denied();
    desk.mopup(&["release"]).ok().says("when the server is back");
    desk.mopup(&["claims"]).ok().says("cannot reach the server").says("there is no copy yet");
    assert_eq!(desk.world.journal("board").len(), 1);
}

#[test]
#[ignore = "needs redis-server"]
fn claims_are_published_again_after_a_restart() {
    let (mut server, desk, laptop) = pair();
    let docs = laptop.start("docs");
    desk.mopup(&["claim", "--exclusive", "a", "b"]).ok();
    laptop.wait_to_see(&["a", "b"]);
    server.stop();
    guards_locally(&desk, "src/lib.rs");
    desk.mopup(&["release", "b"]).ok();
    laptop.wait_for_problem("cannot reach");
    docs.ask_write("b").denied();
    laptop.mopup(&["claim", "--exclusive", "a"]).exits(1);
    wait_until("the copy is stale", || laptop.view()["repositories"][0]["stale"] == true);
    laptop.mopup(&["status"]).ok().says("stale: the copy is from").says("cannot reach the server");
    laptop.world.session("late", laptop.app()).start().passes().says("on other machines (as of");

    server.resume();
    laptop.wait_to_see(&["a", "src/lib.rs"]);
    docs.ask_write("a").denied();
    goes_through(&docs, "b");
    assert!(laptop.view()["problem"].is_null());
}

#[test]
#[ignore = "needs redis-server"]
fn a_stale_copy_neither_traps_nor_outlives_its_claims() {
    let (mut server, desk, laptop) = pair();
    let docs = laptop.start("docs");
    desk.mopup(&["claim", "--exclusive", "a", "b"]).ok();
    laptop.wait_to_see(&["a", "b"]);
    server.stop();
    laptop.mopup(&["release", "--machine", "desk", "a"]).ok().says("Lifted");
    goes_through(&docs, "a");
    docs.ask_write("b").denied();
    laptop.vanish();
    laptop.world.set_clock(Duration::from_secs(5 * 60 * 60));
    goes_through(&docs, "b");
}

#[test]
#[ignore = "needs redis-server"]
fn of_two_claims_made_during_an_outage_one_wins_and_the_other_is_told() {
    let (mut server, desk, laptop) = pair();
    server.stop();
    let sessions = [&desk, &laptop].map(|machine| {
        let session = machine.start("api");
        machine.mopup(&["claim", "--exclusive", "--session", "api", "a"]).ok().says("warning");
        session
    });
    server.resume();
    let mut loser = None;
    wait_until("one has lost", || {
        loser = [&desk, &laptop].iter().position(|machine| machine.seen() == ["a"]);
        loser.is_some()
    });
    let loser = loser.unwrap();
    wait_for_mail(&sessions[loser], r#"claim on "a" does not count on other machines"#);
    sessions[loser].ask_write("a").denied();
    goes_through(&sessions[1 - loser], "a");
}

#[test]
#[ignore = "needs redis-server"]
fn a_server_that_does_not_answer_holds_up_no_hook() {
    let (server, desk, laptop) = pair();
    desk.start("api");
    server.signal("STOP");
    guards_locally(&desk, "a");
    desk.wait_for_problem("does not answer in time");
    desk.mopup(&["claim", "--exclusive", "b"]).ok().says("The claim counts on this machine");
    server.signal("CONT");
    laptop.wait_to_see(&["a", "b"]);
}

#[test]
#[ignore = "needs redis-server"]
fn a_full_server_is_still_read_and_still_takes_releases() {
    let (server, desk, laptop) = pair();
    desk.mopup(&["claim", "--exclusive", "a", "b"]).ok();
    server.ask(&["CONFIG", "SET", "maxmemory", "1"]);
    guards_locally(&desk, "src/lib.rs");
    desk.mopup(&["claim", "--exclusive", "c"]).ok().says("the server is full");
    desk.mopup(&["release", "b"]).ok();
    assert_eq!(laptop.seen(), ["a"]);
    desk.mopup(&["claims"]).ok().says("the server is full");
    server.ask(&["CONFIG", "SET", "maxmemory", "0"]);
    laptop.wait_to_see(&["a", "c", "src/lib.rs"]);
}

#[test]
#[ignore = "needs redis-server"]
fn a_killed_keeper_is_replaced_and_mends_a_damaged_copy() {
    let (_server, desk, laptop) = pair();
    let docs = laptop.start("docs");
    desk.mopup(&["claim", "--exclusive", "a"]).ok();
    laptop.wait_to_see(&["a"]);
    laptop.vanish();
    let folders = std::fs::read_dir(laptop.world.state().join("remote")).unwrap();
    let copy = folders.map(|entry| entry.unwrap().path()).find(|path| path.is_dir()).unwrap();
    laptop.world.write(copy.join("index.json"), "{");
    docs.ask_write("b").ok();
    wait_until("the claim blocks again", || docs.ask_write("a").code == Some(2));
}
