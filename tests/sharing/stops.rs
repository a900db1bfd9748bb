//! Which writes to a shared file are stopped.

use mopup_test_support::{Session, World};
use serde_json::json;

use crate::{Agent, COMMITTED, Looking, both_edited, join, lines, shared};

#[test]
fn writers_who_take_turns_in_different_places_are_each_stopped_once_at_most() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let c = join(&repo, "C");
    let mut stops = [0; 3];
    for round in 0..3 {
        for (index, session) in [&a, &b, &c].into_iter().enumerate() {
            let old = (index * 3 + round + 1).to_string();
            while session.try_edit("f", &old, &session.id).code == Some(2) {
                stops[index] += 1;
            }
        }
    }
    assert_eq!((stops, repo.blame("f").as_str()), ([1; 3], "AAABBBCCC"));
    let stats = repo.mopup(&["stats", "--json"]).ok().json();
    assert_eq!([&stats["notices"], &stats["collisions_stopped"]], [3, 0]);
}

#[test]
fn a_read_since_the_neighbours_work_spares_the_first_stop() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.read("f");
    a.edit("f", "2", "alpha");
    b.try_edit("f", "8", "beta").denied().says("session \"A\" wrote it");
    for (command, is_read) in [
        ("cat f", true),
        ("cd src && cat -n ../f | head -50", true),
        ("sed -n 1,20p f", true),
        ("tail f; make --version", true),
        ("nl f", true),
        ("cat f | wc -l", false),
        ("cat f > /dev/null", false),
        ("x=$(cat f)", false),
        ("cat a", false),
        ("wc f", false),
    ] {
        let reader = world.session(command, &repo);
        reader.sh(command);
        let input = json!({"file_path": repo.path("f"), "old_string": "8", "new_string": "x"});
        assert_eq!(
            reader.turn(Session::call("Edit", input), || ()).code == Some(0),
            is_read,
            "{command}"
        );
    }
}

#[test]
fn an_edit_of_a_neighbours_lines_is_stopped_once_and_shows_them() {
    for end in ["\n", "\r\n"] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        repo.write("f", lines(COMMITTED).replace('\n', end));
        repo.commit_all("ends");
        a.edit("f", "2 3", "alpha gamma");
        b.read("f");
        b.try_edit("f", "1 alpha gamma 4", "one alpha gamma four").silent();
        b.try_edit("f", "alpha", "beta").denied().says("2: alpha").never_says("gamma");
        b.try_edit("f", "gamma", "delta").denied().says("3: gamma");
        b.try_edit("f", "gamma", "delta").passes();
        assert!(a.hears().contains("removed 1 uncommitted line"));
        assert!(!repo.mopup(&["log", "--json"]).ok().stdout.contains("gamma"));
    }
}

#[test]
fn an_overwrite_is_stopped_until_the_lines_that_it_drops_have_been_read() {
    let world = World::new();
    let (repo, a, b) = both_edited(&world);
    let stale = lines("1 2 3 4 5 6 7 beta 9");
    for _ in 0..2 {
        b.try_write("f", &stale)
            .denied()
            .says("would drop 1 uncommitted line of session \"A\"")
            .says("2: alpha");
        b.sh("echo x > f").denied().says("2: alpha");
    }
    b.sh("head -1 f; tail -n 3 f; sed -n 3,9p f").ok();
    b.ask(&Session::call("Read", json!({"file_path": repo.path("f"), "offset": 3, "limit": 2})))
        .passes();
    b.end_turn();
    b.try_write("f", &stale).denied();

    // The model wrote both calls before it had seen the answer to the first.
    b.ask_bash("cat f").passes();
    b.try_write("f", &stale).denied();
    a.edit("f", "4", "gamma");
    b.try_write("f", &stale).denied().says("4: gamma").never_says("alpha");
    b.read("f");
    b.try_write("f", &stale).passes();
}

#[test]
fn a_write_that_keeps_the_lines_passes_and_one_that_undoes_a_deletion_does_not() {
    let world = World::new();
    let (_, a, b) = both_edited(&world);
    a.edit("f", "4", "gamma");
    b.try_write("f", &lines("1 alpha 3 gamma 5 6 7 beta nine").replace("alpha", "  alpha"))
        .silent();
    a.edit("f", "6", "");
    b.try_write("f", &lines("1 alpha 3 gamma 5 6 7 beta 9"))
        .denied()
        .says("put back what session \"A\" removed");
}

#[test]
fn a_write_that_does_not_say_what_it_writes_is_stopped_once_for_each_new_write_of_the_neighbour() {
    let world = World::new();
    let (_, a, b) = both_edited(&world);
    for old in ["3", "4"] {
        a.edit("f", old, "more");
        b.turn(b.write_call("f"), || ()).denied();
        b.turn(b.write_call("f"), || ()).passes();
    }
}

#[test]
fn committed_work_stops_nobody_with_or_without_a_history() {
    for config in ["", "[history]\nenabled = false"] {
        let world = World::new();
        world.config(config);
        let (repo, a, b) = shared(&world);
        a.edit("f", "2", "alpha");
        repo.mopup(&["explain", "f"]).ok().says("stopped once");
        repo.commit_all("by a person");
        repo.mopup(&["explain", "f"]).ok().never_says("stopped once");
        b.try_write("f", "all new\n").silent();
    }
}

#[test]
fn a_guess_stops_nobody() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", "2", "alpha");
    a.turn(Session::bash_call("npm test"), || {
        _ = repo.person("echo mine > b; sed s/7/person/ f > g; mv g f").ok();
    });
    world.wait_for_workers();
    b.try_write("b", "x").silent();
    b.read("f");
    b.try_edit("f", "person", "beta").passes();
}

#[test]
fn no_line_of_an_ignored_file_is_shown() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.try_write(".env", "hunter2\n").passes();
    b.try_write(".env", "x").denied().says("from line 1 on").never_says("hunter2");
}

#[test]
fn releasing_a_live_neighbours_claim_is_stopped_once_and_that_neighbour_is_told() {
    let world = World::new();
    let (_, a, b) = both_edited(&world);
    b.sh("mopup release --session B b && mopup undo --session A").ok();
    for command in [
        "mopup commit -m x --session=A a",
        "mopup undo --yes --session A",
        "mopup release --session A",
    ] {
        b.sh(command).denied().says("for a person to decide");
    }
    b.sh("mopup release --session A").ok();
    assert!(a.hears().contains("session \"B\" released your claim"));
}

#[test]
fn the_briefing_names_the_commands_and_the_policy() {
    let world = World::new();
    let (repo, _a, _b) = shared(&world);
    repo.policy("one-folder");
    world
        .session("C", &repo)
        .start()
        .says("policy is one-folder")
        .says("`mopup commit -m")
        .says("`mopup pull`");
}
