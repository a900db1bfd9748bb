//! A file that is read halfway through a write counts as if only the finished write had been seen.

use std::time::Duration;

use mopup_test_support::{POSTER, Repo, Session, World};
use serde_json::json;

use crate::{Agent, Looking, advice, lines, shared};

const THEIRS: &str = "1 2 theirs 3 4 5 6 7 8 9";
const BOTH: &str = "1 mine 2 theirs 3 4 5 6 8 9";

/// A has written `mine` and removed `7`, and has done nothing else.
#[track_caller]
fn assert_a_has_only_its_own(repo: &Repo, case: &str) {
    assert_eq!(repo.blame("f"), "-A-B------", "{case}");
    let patch = repo.ask("diff --session A").ok().stdout;
    let changed = patch.lines().skip_while(|it| !it.starts_with("@@"));
    let changed = Vec::from_iter(changed.filter(|it| it.starts_with(['+', '-'])));
    assert_eq!(changed, ["+mine", "-7"], "{case}");
    repo.ask("undo --session A --yes").ok();
    assert_eq!(repo.read("f"), lines(THEIRS), "{case}");
}

/// What is seen of the file before it is whole. `None` is for no file.
const HALVES: &[&[Option<&str>]] = &[
    &[Some("")],
    &[None],
    &[Some("1\n")],
    &[Some("1\nmine\n2\nthe")],
    &[
        None,
        Some("1\nmi"),
        Some("1\nmine\n2\ntheirs\n3\n"),
        Some("1\nmine\n2\ntheirs\n3\n4\n5\n6\n8"),
    ],
];

fn write_in_parts(repo: &Repo, halves: &[Option<&str>], look: impl Fn()) {
    for half in halves {
        match half {
            Some(text) => _ = repo.write("f", text),
            None => repo.sh("rm f"),
        }
        look();
    }
    repo.write("f", lines(BOTH));
}

#[test]
fn the_writer_gets_only_what_it_changed() {
    for halves in HALVES {
        for kind in ["script", "named", "edit"] {
            let world = World::new();
            let (repo, a, b) = shared(&world);
            b.edit("f", lines(THEIRS));
            let call = match kind {
                "script" => Session::bash_call("./generate.sh"),
                "named" => Session::bash_call("./generate.sh > f"),
                _ => Session::call("Edit", json!({"file_path": repo.path("f")})),
            };
            a.insist(call, || write_in_parts(&repo, halves, || _ = repo.changes("f")));
            assert_a_has_only_its_own(&repo, &format!("{kind} {halves:?}"));
        }
    }
}

#[test]
fn it_does_not_matter_to_whom_the_half_was_put_down() {
    for halves in &HALVES[..4] {
        for is_neighbours in [false, true] {
            let world = World::new();
            let (repo, a, b) = shared(&world);
            b.edit("f", lines(THEIRS));
            // The half is nobody's beside a third session's command, and B's beside one of B's.
            let other = if is_neighbours { b } else { world.session("C", &repo) };
            let call = Session::bash_call("npm test");
            other.ask(&call).passes();
            a.insist(Session::bash_call("./generate.sh"), || {
                write_in_parts(&repo, halves, || {
                    repo.changes("f");
                    other.send(POSTER, "PostToolUse", call.clone()).ok();
                    world.wait_for_workers();
                });
            });
            assert_a_has_only_its_own(&repo, &format!("{is_neighbours} {halves:?}"));
        }
    }
}

#[test]
fn a_file_that_was_cut_before_the_call_began_keeps_its_owners_when_it_is_written_back() {
    for half in ["", "1\n2\nthe"] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        b.edit("f", lines(THEIRS));
        repo.write("f", half);
        repo.changes("f");
        world.set_clock(Duration::from_secs(600));
        a.script(&format!("printf '{}' > f", lines(&format!("{THEIRS} mine"))));
        assert_eq!(repo.blame("f"), "--B-------A", "{half:?}");
        repo.ask("undo --session A --yes").ok();
        assert_eq!(repo.read("f"), lines(THEIRS), "{half:?}");
    }
}

#[test]
fn a_neighbours_hook_may_be_what_sees_the_empty_file() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.edit("f", lines(THEIRS));
    b.edit("f", "");
    a.edit("f", lines(BOTH));
    assert_a_has_only_its_own(&repo, "");
}

#[test]
fn a_formatter_that_is_seen_halfway_makes_nobody_an_author() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.edit("f", "1\ncall('one')\n3\n");
    a.script(r#": > f; mopup history; printf '  1\n  call("one");\n  3\n' > f"#);
    assert_eq!(repo.blame("f"), "-B-");
}

#[test]
fn undo_gives_back_the_whole_of_a_file_that_is_no_text() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.edit("new", "old\0picture");
    let call = Session::bash_call("npm test");
    b.ask(&call).passes();
    a.insist(Session::bash_call("./generate.sh"), || {
        repo.write("new", "new\0");
        b.send(POSTER, "PostToolUse", call).ok();
        world.wait_for_workers();
        repo.write("new", "new\0picture");
    });
    repo.ask("undo --session A --yes").ok();
    assert_eq!(repo.read("new"), "old\0picture");
}

#[test]
fn what_somebody_meant_stays_theirs() {
    let script = |text: &str| format!("printf '{}' > f", lines(text));
    for (first, second, owners, undone) in [
        // An ending that is written anew, with a line that happens to be the same.
        (script("1 of-b"), "printf 'x\\ny\\n9\\n' >> f".into(), "-BAAA", "1 of-b"),
        // The ending comes back, after a change that did more than cut it.
        (script("1 of-b 3"), script("1 of-b 3 4 5 6 7 8 9"), "-B-------", "1 of-b 3"),
        (": > f".into(), script("x y z"), "AAA", ""),
        (": > f".into(), script("1 y"), "AA", ""),
        (": > f; git commit -qam empty".into(), script("1 2 3 4 5 6 7 8 9"), "AAAAAAAAA", ""),
    ] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        b.script(&first);
        world.set_clock(Duration::from_secs(600));
        a.script(&second);
        assert_eq!(repo.blame("f"), owners, "{first}");
        repo.ask("undo --session A --yes").ok();
        assert_eq!(repo.read("f").split_whitespace().collect::<Vec<_>>().join(" "), undone);
    }
}

#[test]
fn work_that_a_person_threw_away_is_not_its_writers_when_another_writes_the_like() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines("1 2 3 4 5 6 7 8 9 fn body of-a"));
    repo.sh("git checkout -q f");
    repo.changes("f");
    world.set_clock(Duration::from_secs(600));
    b.edit("f", lines("1 2 3 4 5 6 7 8 9 fn body of-b"));
    assert_eq!(repo.blame("f"), "---------BBB");
}

#[test]
fn a_new_file_where_one_was_moved_away_takes_nobodys_lines() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.edit("f", lines(THEIRS));
    a.script("mv f g; mopup history; echo see g > f");
    assert_eq!((repo.blame("g").as_str(), losses(&b.hears())), ("--B-------", 0));
}

/// What it is told around a command, which has the folder scanned.
fn news(session: &Session) -> String {
    session.script("true") + &session.hears()
}

fn losses(told: &str) -> usize {
    told.matches("removed 1 uncommitted line").count()
}

#[test]
fn nobody_is_told_of_lines_that_a_running_command_has_yet_to_write() {
    for halves in HALVES {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        b.edit("f", lines(THEIRS));
        a.insist(Session::bash_call("./generate.sh"), || {
            write_in_parts(&repo, halves, || assert_eq!(losses(&news(&b)), 0));
        });
        assert_eq!(losses(&b.hears()), 0, "{halves:?}");
        repo.ask("restore").ok().never_says("generate.sh");
    }
}

#[test]
fn lines_that_do_not_come_back_are_told_of_once() {
    for end in ["it ends", "it writes the rest", "a minute passes", "someone asks"] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        b.edit("f", lines(THEIRS));
        let call = Session::bash_call("./generate.sh");
        a.ask(&call).passes();
        repo.write("f", "1\n");
        assert_eq!(losses(&news(&b)), 0);
        let finish = || _ = a.send(POSTER, "PostToolUse", call.clone()).ok();
        match end {
            "it ends" => finish(),
            "it writes the rest" => _ = (repo.write("f", lines("1 2 3 4 5 6 7 8 9")), finish()),
            "a minute passes" => world.set_clock(Duration::from_secs(61)),
            _ => _ = repo.ask("restore").ok().says("generate.sh"),
        }
        let told = if end.starts_with("it") { b.hears() } else { news(&b) };
        assert_eq!(losses(&told), 1, "{end}");
        repo.write("f", lines("1 2 3 4 5 6 7 8 9"));
        finish();
        assert_eq!(losses(&b.hears()), 0, "{end}");
        repo.ask(advice(&told)).ok();
    }
}

#[test]
fn a_loss_that_is_no_half_is_told_of_while_the_command_runs() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.edit("f", lines(THEIRS));
    a.ask_bash("./generate.sh").passes();
    repo.write("f", lines("1 2 something-else 3 4 5 6 7 8 9"));
    assert_eq!(losses(&news(&b)), 1);
}

#[test]
fn an_emptied_file_is_being_written_back_if_more_than_half_of_its_lines_return() {
    for (written, owners) in [("1 2 3 4 5", "-----"), ("1 2 3 4 x", "AAAAA")] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        b.edit("f", "");
        a.edit("f", lines(written));
        assert_eq!(repo.blame("f"), owners);
    }
}
