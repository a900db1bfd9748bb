//! Exclusive claims across machines.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Barrier};
use std::thread;

use crate::{Machine, Server, goes_through, pair, wait_for_mail};

#[test]
#[ignore = "needs redis-server"]
fn an_exclusive_claim_blocks_other_machines_until_it_is_released() {
    let (_server, desk, laptop) = pair();
    let docs = laptop.start("docs");
    desk.mopup(&["claim", "--exclusive", "--session", "api", "src/*.rs", "db/", "a"]).ok();
    laptop.wait_to_see(&["a", "db/**", "src/*.rs"]);
    for path in ["a", "a", "src/new.rs", "db/deep/down.sql", "DB/other-case.sql"] {
        docs.ask_write(path).denied().says(r#"session "api" on machine "desk" has an exclusive"#);
    }
    docs.ask_bash("echo x > a").denied();
    for path in ["ab", "src/new.md", "dbx/a"] {
        goes_through(&docs, path);
    }
    desk.mopup(&["release", "--session", "api", "a"]).ok();
    laptop.wait_to_see(&["db/**", "src/*.rs"]);
    goes_through(&docs, "a");
}

#[test]
#[ignore = "needs redis-server"]
fn explain_tells_of_other_machines_claims_as_the_checker_judges_them() {
    let (_server, desk, laptop) = pair();
    desk.start("docs").write("b", "theirs");
    desk.mopup(&["claim", "--exclusive", "--session", "api", "db/"]).ok();
    laptop.wait_to_see(&["b", "db/**"]);
    (laptop.mopup(&["explain", "db/up.sql"]).ok())
        .says(r#"session "api" on machine "desk" claimed "db/**" exclusively"#)
        .says("is denied every time");
    let report = laptop.mopup(&["explain", "b", "--json"]).ok().json();
    assert_eq!(report["claims"][0]["machine"], "desk");
    assert_eq!(report["effect"], "passes");
    laptop.mopup(&["explain", "a"]).ok().says("Nobody claims it");
}

#[test]
#[ignore = "needs redis-server"]
fn explain_tells_of_what_other_machines_wrote_in_a_folder() {
    let (_server, desk, laptop) = pair();
    let (docs, paths) = (desk.start("docs"), ["src/deep/x.rs", "src/lib.rs", "srcs"]);
    for path in paths {
        docs.write(path, "theirs");
    }
    laptop.wait_to_see(&paths);
    laptop.mopup(&["explain", "src"]).ok().says(r#"on machine "desk" wrote 2 files in it"#);
    laptop.mopup(&["explain", "."]).ok().says("wrote 3 files in it");
    let report = laptop.mopup(&["explain", "src/deep/", "--json"]).ok().json();
    assert_eq!(report["claims"][0]["how"], "wrote-inside");
    assert_eq!(report["effect"], "passes");
    laptop.mopup(&["explain", "src/lib.rs"]).ok().says("wrote it").never_says(" in it");
}

#[test]
#[ignore = "needs redis-server"]
fn a_claim_that_loses_takes_nothing_and_keeps_what_was_held() {
    let (_server, desk, laptop) = pair();
    laptop.mopup(&["claim", "b"]).ok();
    desk.mopup(&["claim", "--exclusive", "src"]).ok();
    (laptop.mopup(&["claim", "--exclusive", "a", "b", "**/*.rs"]).exits(1))
        .says(r#"cannot claim "**/*.rs""#)
        .says(r#"on machine "desk""#);
    laptop.mopup(&["claim", "src/lib.rs"]).exits(1);
    let holds = laptop.mopup(&["claims", "--json"]).json()["claims"][0]["holds"].take();
    assert_eq!(holds.as_array().unwrap().len(), 1);
    assert_eq!((&holds[0]["pattern"], &holds[0]["exclusive"]), (&"b".into(), &false.into()));
    desk.mopup(&["claim", "--exclusive", "a"]).ok();

    laptop.mopup(&["run", "--exclusive", "--claim", "a", "--", "touch", "ran"]).exits(125);
    assert!(!laptop.app().path("ran").exists());
}

/// The URL of a relay to `server`. It holds back the first change of each of `racers` connections
/// until all have sent theirs, so each machine has seen an empty board.
fn starting_line(server: &Server, racers: usize) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, port) = (format!("redis://{}", listener.local_addr().unwrap()), server.port);
    let line = Arc::new(Barrier::new(racers));
    thread::spawn(move || {
        for (number, mut client) in listener.incoming().flatten().enumerate() {
            let Ok(mut server) = TcpStream::connect(("127.0.0.1", port)) else { return };
            let (mut answers, mut back) =
                (server.try_clone().unwrap(), client.try_clone().unwrap());
            thread::spawn(move || io::copy(&mut answers, &mut back));
            let mut line = (number < racers).then(|| line.clone());
            thread::spawn(move || {
                let mut bytes = vec![0; 1 << 16];
                while let Ok(length @ 1..) = client.read(&mut bytes) {
                    let is_change = String::from_utf8_lossy(&bytes[..length]).contains("HSET");
                    line.take_if(|_| is_change).inspect(|line| _ = line.wait());
                    let _ = server.write_all(&bytes[..length]);
                }
            });
        }
    });
    url
}

/// How many of the machines that claim `patterns` at the same instant get them.
fn winners(patterns: &[&str]) -> usize {
    let server = Server::start(&[]);
    let url = starting_line(&server, patterns.len());
    let machines: Vec<_> = patterns.iter().map(|_| Machine::new("same-name", &url)).collect();
    let race = |machine: &Machine, pattern| {
        let run = machine.mopup(&["claim", "--exclusive", pattern]).never_says("warning");
        assert!(run.code == Some(0) || run.stderr.contains("cannot claim"), "{run:#?}");
        run.code == Some(0)
    };
    thread::scope(|scope| {
        let start = |(machine, &pattern)| scope.spawn(move || race(machine, pattern));
        let racers: Vec<_> = machines.iter().zip(patterns).map(start).collect();
        racers.into_iter().map(|racer| usize::from(racer.join().unwrap())).sum()
    })
}

#[test]
#[ignore = "needs redis-server"]
fn of_machines_that_race_for_overlapping_paths_one_wins() {
    assert_eq!(winners(&["db/", "db/x.sql", "**/*.sql"]), 1);
    assert_eq!(winners(&["db/", "a", "src/*.md"]), 3);
}

#[test]
#[ignore = "needs redis-server"]
fn a_person_can_lift_another_machines_claim_for_good() {
    let (mut server, desk, laptop) = pair();
    let (api, docs) = (desk.start("api"), laptop.start("docs"));
    desk.mopup(&["claim", "--exclusive", "--session", "api", "a", "b"]).ok();
    laptop.wait_to_see(&["a", "b"]);
    docs.ask_write("a").denied().says("`mopup release --machine desk --session api`");
    laptop.mopup(&["release", "--machine", "other"]).ok().says("Nothing to lift");
    laptop.mopup(&["release", "--machine", "desk", "--session", "x"]).ok().says("Nothing to lift");
    laptop.mopup(&["release", "--machine", "desk", "--session", "api", "a"]).ok().says("Lifted");
    goes_through(&docs, "a");
    docs.ask_write("b").denied();
    wait_for_mail(&api, r#"a person on machine "laptop" lifted it"#);
    let third = Machine::new("third", &server.url());
    assert_eq!(third.seen(), ["b"]);
    // A record from the server removes nothing, so the claim still counts on its own machine.
    desk.start("beside").ask_write("a").denied();

    server.stop();
    server.resume();
    third.wait_to_see(&["b"]);
    laptop.mopup(&["release", "--machine", "desk"]).ok();
    third.wait_to_see(&[]);
    desk.mopup(&["claim", "--exclusive", "--session", "api", "b"]).ok();
    assert_eq!(third.seen(), ["b"]);
}
