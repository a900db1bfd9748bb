//! Records that no mopup would have written.

use mopup_test_support::{RunExt, wait_until};
use serde_json::{Value, json};

use crate::{Machine, Server, goes_through};

const FAR: u64 = 99_999_999_999_999;

/// A server with one room, that room's name, and a machine that is in it.
fn room() -> (Server, String, Machine) {
    let server = Server::start(&[]);
    let desk = Machine::new("desk", &server.url());
    desk.mopup(&["claim", "own"]).ok();
    let room = server.rooms().remove(0);
    (server, room, desk)
}

fn put(server: &Server, room: &str, kind: char, number: usize, record: &str) {
    server.ask(&["HSET", room, &format!("{kind}.1.1.{number:x}.1.{FAR}"), record]);
}

fn hold(name: &str, path: &str, glob: Option<&str>) -> Value {
    let hold = json!({"path": path, "glob": glob, "exclusive": true, "since": i64::MIN, "expires": i64::MAX});
    json!({"version": 1, "body": {"hold": {"who": {"machine": name, "session": name}, "hold": hold}}})
}

fn work(name: &str, paths: &[String]) -> Value {
    let files: Vec<_> = paths.iter().map(|path| json!({"path": path, "at": i64::MAX})).collect();
    let who = json!({"machine": name, "session": name, "agent": name, "name": name});
    json!({"version": 1, "body": {"work": {"who": who, "since": -1, "files": files}}})
}

#[test]
#[ignore = "needs redis-server"]
fn text_from_the_server_stays_text() {
    let (server, room, desk) = room();
    let name = "-\u{1b}[2J\n\u{202e}'; touch ran; '$(touch ran)../../escape";
    let outside = desk.world.write("outside", "kept").display().to_string();
    let paths = ["../outside", &outside, "b", "\u{1b}]0;x\u{7}\u{9b}"].map(str::to_owned);
    put(&server, &room, 'w', 1, &work(name, &paths).to_string());
    put(&server, &room, 'x', 2, &hold(name, "a", None).to_string());
    put(&server, &room, 'x', 3, &hold(name, "../../escape", Some("[{")).to_string());
    put(&server, &room, 'x', 4, &hold(name, &outside, None).to_string());
    let api = desk.start("api");
    wait_until("all have arrived", || desk.seen().len() == 7);

    let denial = api.ask_write("a").denied().says("for another 30 d");
    let heads_up = api.ask_write("b").passes().says("has also changed");
    let briefing = desk.world.session("new", desk.app()).start().passes().says("escape");
    let reports =
        [&["claims"][..], &["claims", "--json"], &["status"]].map(|args| desk.mopup(args));
    for run in reports.into_iter().chain([denial.clone(), heads_up, briefing]) {
        run.never_says("\u{1b}").never_says("\\u001b").never_says("\u{202e}").never_says("\u{9b}");
    }
    goes_through(&api, &outside);

    let advice = denial.stderr.split('`').nth(1).unwrap();
    api.command("sh").args(["-c", advice]).run().ok().says("Lifted");
    goes_through(&api, "a");
    assert_eq!(std::fs::read_to_string(outside).unwrap(), "kept");
    let strays =
        desk.world.command("find").args([".", "-name", "ran", "-o", "-name", "*escape*"]).run();
    strays.silent();
}

#[test]
#[ignore = "needs redis-server"]
fn malformed_and_oversized_records_are_ignored_and_counted() {
    let (server, room, desk) = room();
    let mut newer = hold("m", "a", None);
    newer["version"] = 2.into();
    let padded = format!("{}{}", hold("m", "a", None), " ".repeat(5_000));
    let unacceptable = [
        "not JSON".to_owned(),
        "[".repeat(3_000),
        newer.to_string(),
        padded,
        hold("m", "", Some(&"{a,b}".repeat(100))).to_string(),
        work("m", &["a".into()]).to_string(),
    ];
    for (number, record) in unacceptable.iter().enumerate() {
        put(&server, &room, 'x', number, record);
    }
    server.ask(&[
        "HSET",
        &room,
        "no field of ours",
        "x",
        &"x.1".repeat(9_000),
        "x",
        "z.1.1.1.1.9",
        "x",
    ]);
    let many: Vec<_> = (0..600).map(|number| number.to_string()).collect();
    put(&server, &room, 'w', 9, &work(&"m".repeat(500), &many).to_string());
    wait_until("the good record has arrived", || desk.seen().len() == 300);
    desk.mopup(&["claims"]).ok().says("6 records ignored").never_says("m".repeat(61));
    goes_through(&desk.start("api"), "a");
    desk.mopup(&["claim", "--exclusive", "a"]).ok().never_says("warning");
}

#[test]
#[ignore = "needs redis-server"]
fn a_flooded_or_foreign_room_is_reported_and_not_read() {
    let (server, room, desk) = room();
    let flood = "for n = 1, 9000 do redis.call('HSET', KEYS[1], 'w.1.1.' .. n .. '.1.' .. ARGV[1], 'x') end";
    server.ask(&["EVAL", flood, "1", &room, &FAR.to_string()]);
    desk.wait_for_problem("too many records");
    server.ask(&["SET", &room, "someone else's"]);
    desk.wait_for_problem("WRONGTYPE");
    desk.start("api").write("a", "x");
    assert_eq!(server.ask(&["GET", &room]), "someone else's");
}
