use mopup_test_support::{Repo, Session, World};
use serde_json::json;

use crate::{denied_once, permitted, shared};

#[track_caller]
pub fn restore_latest(repo: &Repo) {
    let rescue = repo.world.journal("rescued").pop().expect("nothing was rescued");
    repo.mopup(&["restore", rescue["details"]["rescue"].as_str().unwrap()]).ok();
}

#[test]
fn a_persons_edits_come_back_after_any_command_that_discards_them() {
    let cases = [
        ("a", "git reset --hard"),
        ("a", "git checkout -- ."),
        ("a", "git restore a"),
        ("a", "git checkout -- $(echo a)"),
        ("a", "git switch -f main"),
        ("a", "rm a"),
        ("a", "git rm -qf a"),
        ("src/new", "rm -r src"),
        ("src/new", "git clean -fd"),
        (".env", "git clean -fdx"),
    ];
    for (file, command) in cases {
        let world = World::new();
        let repo = world.repo("app");
        repo.write(file, "precious");
        world.session("A", &repo).bash(command);
        assert_ne!(
            std::fs::read_to_string(repo.path(file)).unwrap_or_default(),
            "precious",
            "{command}"
        );
        restore_latest(&repo);
        assert_eq!(repo.read(file), "precious", "{command}");
    }
}

#[test]
fn a_rescue_touches_neither_the_index_nor_the_files_nor_the_stash() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.git(&["add", "a"]);
    repo.write("a", "changed again");
    let state = || {
        (
            std::fs::read(repo.path(".git/index")).unwrap(),
            repo.read("a"),
            repo.git(&["stash", "list"]),
        )
    };
    let before = state();
    permitted(&a, "git reset --hard").says("mopup restore");
    assert_eq!(state(), before);
}

#[test]
fn nothing_is_saved_where_nothing_would_be_lost() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("target/big", "cache");
    let a = world.session("A", &repo);
    a.write("mine", "x");
    for command in
        ["git reset --hard", "git clean -fdX", "rm b", "echo y > mine", "git checkout -- src"]
    {
        permitted(&a, command).silent();
    }
    repo.write("mine", "edited by a person");
    repo.write("theirs", "x");
    permitted(&a, "echo y > theirs").says("mopup restore");
}

#[test]
fn a_rescue_over_the_limit_stops_the_command_once() {
    let world = World::new();
    let repo = world.repo("app");
    std::fs::File::create(repo.path("huge")).unwrap().set_len(101 << 20).unwrap();
    denied_once(&world.session("A", &repo), "git clean -f")
        .says("could not be saved")
        .says("size limit");
}

#[test]
fn a_rescue_that_fails_stops_the_command_once() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.write(".git/index", "damaged");
    denied_once(&a, "git reset --hard").says("could not be saved");
}

#[test]
fn a_worktrees_ignored_files_are_saved_before_it_is_removed() {
    let world = World::new();
    let repo = world.repo("app");
    let (x, y) = (repo.worktree("x", "x"), repo.worktree("y", "y"));
    x.write(".env", "secret");
    y.write("notes", "x");
    world
        .session("B", &y)
        .ask(&Session::call("ExitWorktree", json!({"action": "remove"})))
        .passes()
        .says("mopup restore");
    world.session("A", &repo).bash("git worktree remove ../x");
    assert!(!x.root.exists());
    restore_latest(&repo);
    assert_eq!(x.read(".env"), "secret");
}
