//! What machines see of each other.

use std::time::Duration;

use mopup_test_support::{World, wait_until};

use crate::{Machine, Server, goes_through, pair, seen_in, wait_for_mail};

#[test]
#[ignore = "needs redis-server"]
fn a_file_written_elsewhere_gives_one_heads_up_and_no_denial() {
    let (_server, desk, laptop) = pair();
    let (api, docs) = (desk.start("api"), laptop.start("docs"));
    api.write("src/lib.rs", "x");
    desk.mopup(&["claim", "--session", "api", "notes/"]).ok();
    laptop.wait_to_see(&["notes/**", "src/lib.rs"]);
    (docs.ask_write("src/lib.rs").passes())
        .says(r#"session "api" on machine "desk" has also changed "src/lib.rs""#)
        .says("merge conflict");
    goes_through(&docs, "src/lib.rs");
    docs.ask_write("notes/new.md").passes().says(r#"has also claimed "notes/new.md""#);
    goes_through(&docs, "src/other.rs");
    goes_through(&api, "src/lib.rs");
}

#[test]
#[ignore = "needs redis-server"]
fn briefings_claims_and_status_name_other_machines() {
    let (_server, desk, laptop) = pair();
    desk.start("api").write("a", "x");
    desk.mopup(&["claim", "--exclusive", "--session", "api", "b"]).ok();
    let line = r#"session "api" on machine "desk": wrote "a"; has an exclusive claim on "b""#;
    // The first session starts before there is a copy.
    wait_for_mail(&laptop.start("first"), line);
    laptop.world.session("second", laptop.app()).start().passes().says(line);
    (laptop.mopup(&["claims"]).ok())
        .says(r#"session "api" on machine "desk", since"#)
        .says("b  (exclusive, 4 h left)")
        .says("a  (written");
    laptop.mopup(&["status"]).ok().says(r#""desk": 1 session ("api"), 1 file, 1 exclusive claim"#);
    let status = laptop.mopup(&["status", "--json"]).ok().json();
    assert_eq!(status["machines"]["repositories"][0]["claims"][0]["machine"], "desk");
}

#[test]
#[ignore = "needs redis-server"]
fn a_repository_is_known_by_its_remote_or_its_root_commit() {
    let (_server, desk, laptop) = pair();
    desk.app().commit_all("second");
    desk.app().git(&["remote", "add", "origin", "git@example.invalid:team/app.git"]);
    let worktree = desk.app().worktree("far/away", "topic");
    worktree.mopup(&["-C", "src", "claim", "lib.rs"]).ok();
    assert_eq!(laptop.seen(), ["src/lib.rs"], "no remote, and the same root commit");

    let source = format!("file://{}", desk.app().root.display());
    laptop.world.folder("").git(&["clone", "-q", "--depth=1", &source, "shallow"]);
    let shallow = laptop.world.folder("shallow");
    shallow.git(&["remote", "set-url", "origin", "https://token@example.invalid/team/app"]);
    assert_eq!(seen_in(&shallow), ["src/lib.rs"], "no root commit, and the same remote");

    let other = laptop.world.empty_repo("other", &[]);
    other.mopup(&["claims"]).ok().says("neither a remote nor a commit");
    let unrelated = laptop.world.empty_repo("unrelated", &[]);
    unrelated.commit_all("another start");
    assert_eq!(seen_in(&unrelated), [""; 0]);
}

#[test]
#[ignore = "needs redis-server"]
fn a_change_of_remote_leaves_nothing_under_the_old_name() {
    let (server, desk, _) = pair();
    desk.app().git(&["remote", "add", "origin", "git@example.invalid:old"]);
    desk.mopup(&["claim", "a"]).ok();
    let before = server.rooms();
    desk.vanish();
    desk.app().git(&["remote", "set-url", "origin", "git@example.invalid:new"]);
    desk.world.set_clock(Duration::from_secs(120));
    desk.mopup(&["claim", "b"]).ok();
    let after = server.rooms();
    assert_eq!((after.len(), after.iter().filter(|room| before.contains(room)).count()), (2, 1));
}

#[test]
#[ignore = "needs redis-server"]
fn two_clones_on_one_machine_keep_their_claims_and_are_not_other_machines() {
    let (_server, desk, laptop) = pair();
    let second = desk.world.repo("second");
    desk.mopup(&["claim", "--exclusive", "a"]).ok();
    second.mopup(&["claim", "--exclusive", "b"]).ok();
    assert_eq!(laptop.seen(), ["a", "b"]);
    assert_eq!(seen_in(&second), [""; 0]);
}

#[test]
#[ignore = "needs redis-server"]
fn an_ending_withdraws_the_claims_and_then_the_keeper_leaves() {
    let (server, desk, laptop) = pair();
    let ends = desk.start("ends");
    let crashes = desk.world.session("crashes", desk.app()).with_client();
    crashes.start().passes();
    ends.write("a", "x");
    crashes.write("b", "x");
    laptop.wait_to_see(&["a", "b"]);
    wait_until("one keeper is left", || desk.keepers().len() == 1);
    ends.end("other").ok();
    laptop.wait_to_see(&["b"]);
    crashes.crash();
    laptop.wait_to_see(&[]);
    wait_until("the keeper has left", || desk.keepers().is_empty());
    assert_eq!(server.rooms(), [""; 0]);
}

#[test]
#[ignore = "needs redis-server"]
fn expiry_is_the_servers_whatever_the_clocks_say() {
    let (_server, desk, laptop) = pair();
    let day_ms = 24 * 60 * 60 * 1000;
    desk.world.set_env("MOPUP_TEST_CLOCK_MS", (-3 * day_ms).to_string());
    laptop.world.set_env("MOPUP_TEST_CLOCK_MS", (2 * day_ms).to_string());
    desk.mopup(&["claim", "--exclusive", "--ttl", "3h 10m", "a"]).ok();
    let docs = laptop.start("docs");
    laptop.wait_to_see(&["a"]);
    docs.ask_write("a").denied().says("for another 3 h");

    laptop.mopup(&["claim", "--exclusive", "--ttl", "3h 10m", "b"]).ok();
    desk.mopup(&["claim", "--exclusive", "b"]).exits(1).says("for another 3 h");
}

#[test]
#[ignore = "needs redis-server"]
fn a_machine_that_vanishes_loses_its_claims_at_their_ttl() {
    let (_server, desk, laptop) = pair();
    let docs = laptop.start("docs");
    desk.mopup(&["claim", "--exclusive", "b"]).ok();
    desk.mopup(&["claim", "--exclusive", "--ttl", "20s", "a"]).ok();
    desk.vanish();
    laptop.wait_to_see(&["a", "b"]);
    laptop.wait_to_see(&["b"]);
    goes_through(&docs, "a");
    docs.ask_write("b").denied();
    laptop.mopup(&["claim", "--exclusive", "a"]).ok();
}

#[test]
#[ignore = "needs redis-server"]
fn the_server_is_left_empty_by_a_machine_that_vanishes() {
    let (server, desk, _) = pair();
    desk.mopup(&["claim", "--ttl", "1h", "a"]).ok();
    let seconds: u32 = server.ask(&["TTL", &server.rooms()[0]]).parse().unwrap();
    assert!((3000..=3600).contains(&seconds), "{seconds}");
}

#[test]
#[ignore = "needs redis-server"]
fn removing_the_url_stops_the_keeper_and_the_denials() {
    let (_server, desk, laptop) = pair();
    desk.mopup(&["claim", "--exclusive", "a"]).ok();
    let docs = laptop.start("docs");
    laptop.wait_to_see(&["a"]);
    docs.ask_write("a").denied();
    wait_until("the keeper runs", || !laptop.keepers().is_empty());
    laptop.world.config("");
    goes_through(&docs, "a");
    wait_until("the keeper has left", || laptop.keepers().is_empty());
}

#[test]
#[ignore = "needs redis-server"]
fn a_repository_cannot_make_mopup_connect() {
    let server = Server::start(&[]);
    let desk = Machine::new("desk", "");
    desk.app().write(".mopup.toml", format!("board.url = '{}'", server.url()));
    desk.mopup(&["claim", "a"]).ok().says("board.url is ignored");
    desk.world.session("api", desk.app()).start().ok();
    desk.world.wait_for_workers();
    assert!(server.ask(&["INFO", "stats"]).contains("total_connections_received:1\r"));
}

#[test]
fn without_a_url_nothing_changes() {
    let world = World::new();
    let app = world.repo("app");
    let api = world.session("api", &app);
    api.start().silent();
    api.write("a", "x");
    app.mopup(&["claim", "--exclusive", "b"]).ok();
    app.mopup(&["release"]).ok();
    app.mopup(&["claims"]).ok().never_says("machine");
    for command in ["claims", "status"] {
        assert!(app.mopup(&[command, "--json"]).json().get("machines").is_none());
    }
    app.mopup(&["release", "--machine", "desk"]).exits(2).says("board.url");
    world.wait_for_workers();
    assert!(!world.state().join("remote").exists());
}
