//! Whose work a changed file is, where more has happened to it than one write.

use std::time::Duration;

use mopup_test_support::World;

use crate::records::by_script;
use crate::{NO_HISTORY, always_denied, denied_once, permitted, shared};

#[test]
fn without_a_history_an_edited_file_is_its_writers_until_a_commit_takes_it() {
    let world = World::new();
    world.config(NO_HISTORY);
    let (repo, a, b) = shared(&world);
    a.write("b", "work of A\n");
    repo.git(&["commit", "-qm", "b", "b"]);
    // The edits must be later than the marks, and file times lag by a tick.
    std::thread::sleep(Duration::from_millis(30));
    ["a", "b"].into_iter().for_each(|file| _ = repo.write(file, "work of A\nand of a person\n"));
    always_denied(&b, "git checkout -- a");
    permitted(&b, "git checkout -- b");
}

#[test]
fn known_lines_stay_guarded_when_their_writers_script_changes_the_file_after_a_commit() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    repo.git(&["commit", "-q", "--allow-empty", "-m", "other work"]);
    by_script(&a, "a");
    assert_eq!(crate::is_inferred(&repo, "A", "a"), Some(true));
    denied_once(&b, "git reset --hard").says(r#"session "A", or of a person who edited"#);
}

#[test]
fn a_write_that_adds_no_line_is_work_too() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.write("b", "    b\n");
    always_denied(&b, "git checkout -- b");
    a.bash("mv src/lib.rs moved");
    world.wait_for_workers();
    always_denied(&b, "git clean -f moved");
    always_denied(&b, "git checkout -- src");
}

#[test]
fn work_that_was_committed_before_the_history_began_stops_nobody() {
    let world = World::new();
    world.config(NO_HISTORY);
    let (repo, _, b) = shared(&world);
    repo.commit_all("of A");
    world.config("[history]\nenabled = true");
    b.write("a", "work of B\n");
    repo.commit_all("of B");
    b.ask_write("a").silent();
}

#[test]
fn a_file_whose_lines_a_person_has_replaced_is_its_writers_only_under_an_exclusive_claim() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    // The edit must be later than the mark, and file times lag by a tick.
    std::thread::sleep(Duration::from_millis(30));
    repo.write("a", "all by a person\n");
    permitted(&b, "git checkout -- a");
    repo.mopup(&["claim", "--exclusive", "--session", "A", "a"]).ok();
    always_denied(&b, "git checkout -- a");
}

#[test]
fn without_a_history_an_ignored_file_is_not_taken_for_committed() {
    let world = World::new();
    world.config(NO_HISTORY);
    let (repo, a, b) = shared(&world);
    a.write(".env", "x");
    repo.commit_all("all that git sees");
    b.ask_write(".env").denied();
}
