//! Following a denial's advice to the letter does the job, and harms nobody.

use mopup_test_support::World;

use crate::{Agent, Looking, advice, both_edited, shared};

const BOTH: &str = "1 alpha 3 4 5 6 7 beta 9";
const ONLY_A: &str = "1 alpha 3 4 5 6 7 8 9";

/// The command; then what `f`, `b` and the new file `n` hold, and the files in the last local commit.
#[test]
fn the_advice_against_a_git_command_touches_only_the_callers_work() {
    for (command, f, b_file, has_new, committed) in [
        ("git add -A", BOTH, "own", true, "b f n"),
        ("git commit -am x", BOTH, "own", true, "b f n"),
        ("git add f && git commit -m x", BOTH, "own", true, "b f n"),
        ("git reset --hard", ONLY_A, "b", true, "f"),
        ("git checkout -- .", ONLY_A, "b", true, "f"),
        ("git checkout -- f", ONLY_A, "own", true, "f"),
        ("git checkout -- a b", BOTH, "b", true, "f"),
        ("git clean -fd", BOTH, "own", false, "f"),
        ("git stash -u", BOTH, "b", false, "f"),
        ("git pull --rebase", BOTH, "own", true, "up"),
        ("git pull --autostash", BOTH, "own", true, "up"),
        ("git rebase origin/main", BOTH, "own", true, "up"),
    ] {
        let world = World::new();
        let (repo, a, b) = both_edited(&world);
        repo.with_remote().person("echo x > up; git add up; git commit -qm up; git push -q").ok();
        a.edit("a", "a", "theirs");
        a.try_write("m", "theirs\n").passes();
        b.edit("b", "b", "own");
        b.try_write("n", "own\n").passes();

        let b = b.in_folder(repo.path("src"));
        let denial = b.sh(&format!("cd .. && {command}")).denied().never_says("YOUR").stderr;
        b.sh(advice(&denial).first().expect(&denial)).ok();
        let found = [repo.text("f"), repo.text("b"), repo.text("a"), repo.text("m")];
        assert_eq!(found, [f, b_file, "theirs", "theirs"], "{denial}");
        assert_eq!(repo.path("n").exists(), has_new, "{denial}");
        assert_eq!(
            crate::words(&repo.git(&["show", "--name-only", "--format="])),
            committed,
            "{denial}"
        );
        assert!(
            !repo.git(&["log", "--all", "-p", "--first-parent"]).contains("theirs"),
            "{denial}"
        );
        assert!(
            !repo.text("HEAD:f").contains("alpha") && !a.hears().contains("removed"),
            "{denial}"
        );
    }
}

#[test]
fn a_stash_is_answered_with_the_commands_that_need_none() {
    let world = World::new();
    let (repo, _a, b) = both_edited(&world);
    repo.with_remote();
    let denial = b.sh("git stash").denied().stderr;
    assert_eq!(advice(&denial), ["mopup pull", "mopup commit -m MESSAGE"]);
    advice(&denial).into_iter().for_each(|command| _ = b.sh(command).ok());
    assert_eq!([repo.text("f"), repo.text("HEAD:f")], [BOTH, "1 2 3 4 5 6 7 beta 9"]);
}

#[test]
fn no_advice_has_a_placeholder_for_files() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", "2", "alpha");
    b.sh("git reset --hard").denied().says("None of the files that it reaches is yours");
    b.sh("for n in {1..30}; do echo x > new$n; done").ok();
    b.sh(advice(&b.sh("git add -A").denied().stderr)[0]).ok();
    b.sh("for n in {1..30}; do echo y > new$n; done").ok();
    b.sh(advice(&b.sh("git reset --hard").denied().stderr)[0]).ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), " M f");

    repo.write("unclaimed", "x");
    b.sh(advice(&b.sh("git add unclaimed && git commit -am x").denied().stderr)[0]).ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), " M f");
}

#[test]
fn what_is_left_after_a_neighbour_commits_its_hunk_belongs_to_the_other() {
    let world = World::new();
    let (repo, a, b) = both_edited(&world);
    repo.mopup(&["pre-commit", "--install"]).ok();
    repo.person("printf 's\\nn\\ny\\n' | git add -p f").ok();
    b.sh("git commit -qm beta").ok();
    assert_eq!(repo.text("HEAD:f"), "1 2 3 4 5 6 7 beta 9");
    b.sh("git reset --hard").denied().never_says("restore").never_says("undo");
    b.sh("git commit -qam x").denied();
    a.sh("git commit -qam alpha").ok();
    let stats = repo.mopup(&["stats", "--json"]).ok().json();
    assert_eq!(stats["destructive_commands_denied"], 1);
}

#[test]
fn what_no_hook_foresaw_counts_as_a_rescue() {
    let world = World::new();
    let (repo, _a, b) = both_edited(&world);
    world.write("wipe.sh", "git checkout -q .");
    b.sh("sh ../wipe.sh").ok();
    world.wait_for_workers();
    repo.mopup(&["restore", "f"]).ok();
    let stats = repo.mopup(&["stats", "--json"]).ok().json();
    assert_eq!([&stats["rescues"], &stats["restores"]], [1, 1]);
}
