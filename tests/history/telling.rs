//! A writer hears once of the lines that it has lost, and the command in the message brings them back.

use mopup_test_support::{POSTER, Session, World};

use crate::{Agent, Looking, advice, lines, shared};

const MINE: &str = "1 2 mine 4 5 6 7 8 9 mine-too";

#[test]
fn the_advice_brings_back_the_lines_and_keeps_the_removers_own() {
    for (theirs, expected, owners) in [
        ("1 2 3 4 5 6 7 8 9", MINE, "--A------A"),
        ("1 2 3 4 5 theirs 7 8 9", "1 2 mine 4 5 theirs 7 8 9 mine-too", "--A--B---A"),
        ("1 2 mine 4 5 6 7 8 9 theirs", "1 2 mine 4 5 6 7 8 9 mine-too theirs", "--A------AB"),
        ("clobbered", MINE, "--A------A"),
    ] {
        for is_script in [false, true] {
            let world = World::new();
            let (repo, a, b) = shared(&world);
            a.edit("f", lines(MINE));
            if is_script {
                b.script(&format!("printf '{}' > f", lines(theirs)))
            } else {
                b.edit("f", lines(theirs))
            };
            let told = a.hears();
            assert!(told.contains("session \"B\" removed") && !told.contains("mine"), "{told}");
            assert_eq!(a.hears(), "");
            repo.ask(advice(&told)).ok();
            assert_eq!(
                (repo.read("f"), repo.blame("f").as_str()),
                (lines(expected), owners),
                "{theirs}"
            );
        }
    }
}

#[test]
fn the_advice_still_works_after_other_edits_and_else_puts_the_version_beside_the_file() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines("1 mine 3 4 5 6 7 8 9"));
    a.edit("b", "mine\n");
    b.script("git checkout -q .");
    let told = a.hears();
    b.edit("f", lines("1 2 3 4 5 6 7 8 later"));
    b.edit("b", "later\n");
    let restored = repo.ask(&format!("{} --json", advice(&told))).ok().json();
    assert_eq!(repo.read("f"), lines("1 mine 3 4 5 6 7 8 later"));
    assert_eq!(restored["files"], serde_json::json!(["f"]));
    assert_eq!(
        [repo.read("b"), repo.read(crate::text(&restored["beside"][0]["restored_as"]))],
        ["later\n", "mine\n"]
    );
}

#[test]
fn each_writer_gets_back_its_own_lines_alone() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines("1 of-a 3 4 5 6 7 8 9"));
    b.edit("f", lines("1 of-a 3 4 5 6 7 of-b 9"));
    repo.sh("git checkout -q f");
    let told = a.script("true");
    assert!(told.contains("a person"), "{told}");
    repo.ask(advice(&told)).ok();
    assert_eq!(repo.read("f"), lines("1 of-a 3 4 5 6 7 8 9"));
    repo.ask(advice(&b.hears())).ok();
    assert_eq!(repo.blame("f"), "-A-----B-");
}

#[test]
fn nobody_is_told_where_nothing_of_theirs_is_lost() {
    for command in [
        "echo more >> f",
        "sed -i.bak 's/^/    /' f",
        "sed -i.bak s/9/nine/ f",
        "sort -r f > sorted; cat sorted > f",
        "mv f g",
        "git commit -qam all; echo other > f",
        "git switch -qc side; git commit -qam all; git switch -q main",
        "git stash -q; git stash pop -q",
    ] {
        let world = World::new();
        let (_, a, b) = shared(&world);
        a.edit("f", lines("1 2 mine 4 5 6 7 8 9"));
        b.script(command);
        assert!(!a.hears().contains("removed"), "{command}");
    }
}

#[test]
fn a_session_is_not_told_of_its_own_or_its_subagents_changes_nor_of_a_rewritten_log() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.edit("f", "one\n");
    let told = a.subagent("x").edit("f", "two\n") + &a.edit("f", "three\n");
    a.script("echo one > run.log");
    b.script("echo two > run.log");
    assert_eq!(told + &a.hears() + &a.subagent("x").hears(), "");
}

#[test]
fn a_write_that_a_scan_sees_first_is_still_its_writers() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let call = a.write_call("new");
    a.ask(&call).passes();
    // Its reservation is gone, as after a wait of minutes.
    a.end_turn();
    repo.write("new", "x\n");
    assert_eq!(repo.blame("new"), "-");
    a.send(POSTER, "PostToolUse", call).passes();
    assert_eq!((repo.blame("new").as_str(), repo.changes("new").len()), ("A", 1));
}

#[test]
fn of_two_commands_at_once_a_change_goes_to_the_one_that_names_the_file_or_to_nobody() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.insist(Session::bash_call("npm test"), || {
        b.insist(Session::bash_call("python3 tool.py src/named"), || {
            repo.sh("echo x | tee src/named other")
        });
    });
    assert_eq!(repo.blame("src/named") + &repo.blame("other"), "B-");
}

#[test]
fn a_writer_that_comes_back_to_a_file_hears_at_once_what_a_person_did_to_it() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("f", lines(MINE));
    repo.sh("git checkout -q f");
    a.ask_write("f").passes().says("removed 2 uncommitted lines of yours");
}

fn write_unreported(session: &Session, file: &str, content: &str) {
    session.ask_write(file).passes();
    // File times may lag by a tick, and a write that seems older than its reservation is nobody's.
    std::thread::sleep(std::time::Duration::from_millis(30));
    session.world.write(session.cwd.join(file), content);
}

#[test]
fn each_write_that_is_never_reported_is_still_its_writers_and_a_call_of_its_own() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    for file in ["a", "b"] {
        write_unreported(&a, file, "of-a\n");
    }
    assert_eq!(repo.blame("a") + &repo.blame("b"), "AA");
    assert_ne!(repo.changes("a")[0]["call"], repo.changes("b")[0]["call"]);
}

#[test]
fn an_edit_that_drops_lines_is_told_of_at_once_though_they_were_once_committed() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines(MINE));
    repo.sh("git commit -qam all; git reset -q HEAD~1");
    b.edit("f", lines("1 2 3 4 5 6 7 8 9"));
    assert!(a.hears().contains("removed 2 uncommitted lines"));
}

#[test]
fn a_loss_is_told_of_though_a_scan_saw_the_owners_write_first() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let call = a.write_call("new");
    a.ask(&call).passes();
    a.end_turn();
    repo.write("new", "of-a\n");
    repo.changes("new");
    a.send(POSTER, "PostToolUse", call).passes();
    b.edit("new", "of-b\n");
    assert!(a.hears().contains("removed 1 uncommitted line"));
}

#[test]
fn a_write_that_is_never_reported_is_the_author_of_a_line_that_it_types_again() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.edit("new", lines("again last"));
    a.edit("new", lines("last"));
    write_unreported(&a, "new", &lines("again last more"));
    assert_eq!(repo.blame("new"), "ABA");
}
