//! What `mopup commit` waits for, and what not.

use std::thread;
use std::time::{Duration, Instant};

use mopup_test_support::{RunExt, World, wait_until};

use crate::git_hooks::{PAUSES, STASHES, until_paused};
use crate::{Agent, Looking, both_edited, shared};

#[test]
fn it_waits_for_a_plain_commit_whose_hook_has_stashed_but_only_in_that_checkout() {
    let world = World::new();
    let (repo, a, b) = both_edited(&world);
    let other = world.repo("other");
    other.write("new", "x");
    b.edit("b", "b", "own");
    repo.git(&["add", "b"]);
    world.write("check.sh", PAUSES);
    repo.hook("pre-commit", STASHES);
    thread::scope(|scope| {
        scope.spawn(|| b.sh("git commit -qm x").ok());
        until_paused(&world);
        let began = Instant::now();
        let here = scope.spawn(|| a.command("mopup").args(["commit", "--dry-run"]).run());
        let elsewhere = other.mopup(&["commit", "-m", "x"]);
        // It gets twice the time that the other one needed, in which it must not finish.
        let enough = 2 * began.elapsed();
        wait_until("it has had its chance", || here.is_finished() || began.elapsed() > enough);
        world.write("go", "");
        elsewhere.ok();
        here.join().unwrap().ok().says("+alpha");
    });
}

#[test]
fn a_write_that_was_just_let_through_gets_a_second_to_land() {
    let world = World::new();
    let (repo, a, _b) = shared(&world);
    let began = Instant::now();
    a.ask_write("f").passes();
    repo.mopup(&["commit", "-m", "x", ".."]).exits(1).says("outside this checkout");
    assert!(began.elapsed() > Duration::from_millis(900));
}

#[test]
fn a_lock_of_gits_that_stays_is_named_in_the_end_and_left_alone() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("a", "changed");
    let (before, lock) = (repo.state(), repo.write(".git/index.lock", ""));
    repo.mopup(&["commit", "-m", "x"]).exits(1).says("git holds").says("mopup repair");
    assert!(lock.exists());
    assert_eq!(repo.state(), before);
}

#[test]
fn a_commit_in_another_checkout_clears_nothing_away_from_under_it() {
    let world = World::new();
    let (repo, other) = (world.repo("app"), world.repo("other"));
    [&repo, &other].into_iter().for_each(|it| _ = it.write("a", "changed"));
    repo.hook("pre-commit", PAUSES);
    thread::scope(|scope| {
        scope.spawn(|| repo.mopup(&["commit", "-m", "x"]).ok());
        until_paused(&world);
        let elsewhere = other.mopup(&["commit", "-m", "x"]);
        world.write("go", "");
        elsewhere.ok();
    });
    assert_eq!(repo.text("HEAD:a"), "changed");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a user namespace"]
fn a_lock_that_cannot_be_made_is_not_taken_for_gits() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("a", "changed");
    repo.hook("commit-msg", "chmod a-w .git");
    // In there, permissions bind root too.
    let commit = repo.person("unshare -U mopup commit -m x");
    repo.person("chmod u+w .git").ok();
    commit.exits(1).says("index.lock").never_says("git holds");
}
