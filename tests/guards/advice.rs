//! What a denial tells its caller to do instead.

use mopup_test_support::World;

use crate::shared;

#[test]
fn the_advised_restore_discards_what_the_command_would_and_no_more() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.write("b", "staged");
    repo.git(&["add", "a", "b"]);
    a.write("a", "changed again");
    b.write("b", "changed again");
    for (command, options) in [
        ("git reset", "--staged "),
        ("git restore --staged .", "--staged "),
        ("git restore .", ""),
        ("git checkout-index -fa", ""),
        ("git checkout -- .", ""),
        ("git checkout .", ""),
        ("git checkout a b", ""),
        ("git checkout -f -- .", ""),
        ("git checkout -f .", ""),
        ("git checkout HEAD -- .", "--staged --worktree "),
        ("git checkout HEAD .", "--staged --worktree "),
        ("git checkout -f", "--staged --worktree "),
        ("git checkout -f main", "--staged --worktree "),
    ] {
        let denial = b.ask_bash(command).denied().stderr;
        assert!(denial.contains(&format!("`git restore {options}-- b`")), "{command}: {denial}");
    }
}

#[test]
fn everything_is_to_be_undone_only_where_the_command_reaches_all_of_the_callers_files() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.write("src/lib.rs", "of A\n");
    b.write("b", "x");
    b.bash("for n in {1..24}; do echo x > src/new$n; done");
    repo.git(&["add", "src"]);
    b.ask_bash("git checkout HEAD -- src").denied().says("--worktree -- src/new1 ");
    b.ask_bash("git reset --hard").denied().says("undo --yes -- .`");

    b.ask_write("src/lib.rs").denied();
    b.write("src/lib.rs", "of A\nof B\n");
    b.ask_bash("git checkout HEAD -- src").denied().says("undo --yes -- src/lib.rs src/new1 ");
    b.ask_bash("git reset --hard").denied().says("undo --yes -- .`");
}

#[test]
fn acting_in_a_neighbours_name_is_stopped_with_what_it_would_do() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    for (verb, harm) in
        [("release", "lift what protects"), ("commit -m x", "commit"), ("undo --yes", "take out")]
    {
        b.ask_bash(&format!("mopup {verb} --session A")).denied().says(format!("{harm} the work"));
    }
}

#[test]
fn a_commit_by_name_is_advised_only_for_a_file_that_mopup_commit_would_leave_out() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    b.write("b", "x");
    repo.write("src/lib.rs", "x");
    b.ask_bash("git add b && git commit -am x").denied().says("`mopup commit -m MESSAGE`");
    b.ask_bash("git add src/lib.rs && git commit -am x").denied().says("MESSAGE -- b src/lib.rs`");
}
