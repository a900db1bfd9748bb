//! A git operation is judged on what the earlier steps of its command leave.

use mopup_test_support::World;

use crate::{always_denied, denied_once, permitted, shared};

#[test]
fn what_an_earlier_step_unstages_is_within_reach_of_a_later_one() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    repo.git(&["add", "a"]);
    permitted(&b, "git checkout -- .");
    always_denied(&b, "git reset && git checkout -- .").says(r#""a""#);
    permitted(&b, "git reset && git clean -fd");

    a.write("new", "x");
    repo.git(&["add", "new"]);
    for command in ["git clean -fd", "git reset a && git clean -fd", "git reset && git clean -fX"] {
        permitted(&b, command);
    }
    always_denied(&b, "git reset && git clean -fd").says(r#""new""#);
}

#[test]
fn what_an_earlier_step_begins_a_later_one_may_abort() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    repo.git(&["add", "a"]);
    permitted(&b, "git merge --abort");
    for command in ["git merge x || git merge --abort", "git revert HEAD; git revert --abort"] {
        always_denied(&b, command).says("would discard");
    }
}

#[test]
fn a_clean_reaches_ignored_work_only_if_an_earlier_step_may_take_its_rule_away() {
    let world = World::new();
    let repo = world.repo("app");
    let bare = repo.worktree("bare", "no-rules");
    bare.write(".gitignore", "");
    bare.commit_all("no rules");
    world.session("A", &repo).write(".env", "x");
    let b = world.session("B", &repo);
    for step in ["echo x > b", "echo x >> .gitignore", "git checkout main -- b"] {
        permitted(&b, &format!("{step} && git clean -fd"));
    }
    for step in [
        "rm .gitignore",
        "git checkout no-rules -- .gitignore",
        "git restore --source no-rules .gitignore",
    ] {
        denied_once(&b, &format!("{step} && git clean -fd")).says(r#"".env""#);
    }
}
