use mopup_test_support::World;

use crate::{MINUTE, always_denied, denied_once, permitted, shared};

#[test]
fn another_sessions_entry_is_safe_in_every_worktree() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.bash("git stash");
    let c = world.session("C", repo.worktree("linked", "x"));
    for command in [
        "git stash pop",
        "git stash drop",
        "git stash clear",
        "git stash drop stash@{0}",
        "git stash branch x 0",
    ] {
        always_denied(&b, command).says(r#"session "A""#);
        always_denied(&c, command).says("`mopup release --session A`");
    }
    permitted(&c, "git stash list; git stash apply");
    c.write("b", "x");
    permitted(&c, "git stash && git stash pop");
    permitted(&a, "git stash pop");
    world.set_clock(MINUTE * 16);
    denied_once(&c, "git stash pop");
}

#[test]
fn a_session_is_shown_where_its_own_entry_went() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    b.write("b", "x");
    b.bash("git stash push -- b");
    a.bash("git stash");
    always_denied(&b, "git stash pop").says("take away stash@{0}").says("Yours is stash@{1}");
    permitted(&b, "git stash pop stash@{1}");
}

#[test]
fn a_push_that_stashes_nothing_does_not_excuse_the_pop_after_it() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.bash("git stash");
    always_denied(&b, "git stash && git pull; git stash pop");
    b.bash("git stash");
    always_denied(&b, "git stash pop");
    b.write("b", "x");
    permitted(&b, "git stash && git pull; git stash pop");
}

#[test]
fn a_persons_entry_is_saved_before_it_is_dropped() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("a", "stashed");
    repo.git(&["stash", "-q"]);
    world.session("A", &repo).bash("git stash clear");
    crate::saving::restore_latest(&repo);
    repo.git(&["stash", "pop", "-q"]);
    assert_eq!(repo.read("a"), "stashed");
}
