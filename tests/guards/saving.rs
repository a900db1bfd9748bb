use mopup_test_support::{CHECKER, Repo, RunExt, Session, World, files, wait_until};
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
        ("a", "git checkout -- $(cat ../list)"),
        ("a", "git checkout b $(cat ../list)"),
        ("a", "git restore b $(cat ../list)"),
        ("src/new", "git clean -f b $(cat ../list)"),
        ("a", "git switch -f main"),
        ("a", "rm a"),
        ("a", "git rm -qf a"),
        ("src/new", "rm -r src"),
        ("src/new", "git clean -fd"),
        ("src/new", "git add -A && git reset --hard"),
        ("src/new", "git reset --hard && git add -A && git reset --hard"),
        ("src/new", "git add src/new mistyped; git clean -f"),
        (".env", "git clean -fdx"),
    ];
    for (file, command) in cases {
        let world = World::new();
        let repo = world.repo("app");
        repo.write(file, "precious");
        world.write("list", file);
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
    repo.mopup(&["log"]).ok().says("its worktree was about to be removed");
    restore_latest(&repo);
    assert_eq!(x.read(".env"), "secret");
}

#[test]
fn every_git_operation_that_can_discard_is_looked_into_with_nobody_else_there() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("a", "staged");
    repo.git(&["add", "a"]);
    repo.write("a", "changed again");
    repo.write("new", "x");
    repo.write(".git/MERGE_HEAD", repo.git(&["rev-parse", "HEAD"]));
    let a = world.session("A", &repo);
    for command in [
        "git reset",
        "git reset --merge",
        "git checkout a",
        "git checkout -- a",
        "git checkout -- a ../outside",
        "git switch -f main",
        "git rebase --abort",
        "git merge --abort",
        "git cherry-pick --skip",
        "git rm -f '[a]'",
        "git restore .",
        "git clean -f",
        "git read-tree HEAD",
        "git checkout-index -fa",
    ] {
        assert!(permitted(&a, command).for_model().contains("mopup restore"), "{command}");
    }
}

#[test]
fn work_is_saved_in_case_the_commit_before_the_discard_fails() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.write("of-a-neighbour", "x");
    a.bash("git commit -am ''; git reset --hard");
    assert_eq!(repo.read("a"), "a\n");
    restore_latest(&repo);
    assert_eq!(repo.read("a"), "work of A\n");
}

#[test]
fn one_command_leaves_one_rescue_for_each_checkout_and_one_for_what_it_cleans() {
    let world = World::new();
    let (repo, other) = (world.repo("app"), world.repo("other"));
    let files = ["app/a", "app/b", "other/src/lib.rs", "app/.env"];
    files.iter().chain(&["app/target/cache"]).for_each(|file| _ = world.write(file, "precious"));
    world
        .session("A", &repo)
        .bash("git checkout -- a; git -C ../other reset --hard; git clean -fdx; git checkout -- b");
    let rescues = world.journal("rescued");
    assert_eq!(rescues.len(), 3, "{rescues:#?}");
    for rescue in rescues {
        other.mopup(&["restore", rescue["details"]["rescue"].as_str().unwrap()]).ok();
    }
    files.iter().for_each(|file| assert_eq!(world.folder("").read(file), "precious", "{file}"));
    assert!(!repo.path("target").exists());
}

#[test]
fn an_edit_on_top_of_the_callers_own_write_is_saved_before_it_is_overwritten() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    // A file's time may lag by a tick, and so not yet be later than the write.
    wait_until("the edit is saved", || {
        repo.write("a", "edited by a person");
        permitted(&a, "echo y > a").for_model().contains("was saved first")
    });
    permitted(&a, "echo y >> a").silent();
}

#[test]
fn with_both_the_plugin_and_init_a_rescue_is_told_of_once() {
    let world = World::new();
    let (_, a, _) = shared(&world);
    let call = a.payload("PreToolUse", Session::bash_call("git reset --hard")).to_string();
    a.command(CHECKER).run_with(&call).passes().says("mopup restore");
    a.command(CHECKER).env("CLAUDE_PLUGIN_ROOT", "/plugin").run_with(&call).silent();
}

#[test]
fn a_repository_that_git_does_not_see_is_saved_with_the_worktree_around_it() {
    for place in ["target/vendored/library", "src"] {
        let world = World::new();
        let repo = world.repo("app");
        let x = repo.worktree("x", "x");
        let library = world.empty_repo(&format!("x/{place}"), &[]);
        let commit = library.commit_all("only here");
        library.write("draft", "uncommitted");
        repo.write(".git/info/exclude", "draft\n");
        x.write(".env", "secret");
        x.write("target/cache", "x");
        world.session("A", &repo).bash("git worktree remove ../x");
        assert!(!x.root.exists());
        restore_latest(&repo);
        assert_eq!([library.read("draft"), x.read(".env")], ["uncommitted", "secret"]);
        assert_eq!(library.git(&["rev-parse", "HEAD"]), commit);
        assert!(!x.path("target/cache").exists());
    }
}

#[test]
fn a_nested_repository_is_saved_before_the_clean_that_deletes_it() {
    for (place, command) in [
        ("library", "git clean -ffd"),
        ("target/library", "git clean -ffdx"),
        ("target/library", "git clean -ffdX"),
    ] {
        let world = World::new();
        let (repo, library) = (world.repo("app"), world.repo(&format!("app/{place}")));
        library.write("a", "uncommitted");
        let a = world.session("A", &repo);
        for sparing in ["git clean -fdx", "git clean -ffx"] {
            permitted(&a, sparing).silent();
        }
        a.bash(command);
        assert!(!library.root.exists(), "{command}");
        restore_latest(&repo);
        assert_eq!(library.git(&["status", "--porcelain"]), " M a", "{command}");
    }
}

#[cfg(unix)]
#[test]
fn neither_a_submodule_nor_a_linked_repository_is_saved_without_need() {
    let world = World::new();
    let (repo, library) = (world.repo("app"), world.repo("library"));
    repo.git(&["submodule", "add", "-q", "../library", "library"]);
    repo.commit_all("submodule");
    let x = repo.worktree("x", "x");
    x.git(&["submodule", "update", "-q", "--init"]);
    std::fs::create_dir(x.path("target")).unwrap();
    std::os::unix::fs::symlink(&library.root, x.path("target/link")).unwrap();
    let exit = Session::call("ExitWorktree", json!({"action": "remove"}));
    world.session("A", &x).ask(&exit).silent();
    repo.write("library/a", "out of a reset's reach");
    permitted(&world.session("B", &repo), "git reset --hard").silent();
}

#[test]
fn each_version_of_a_file_gets_a_rescue_and_one_that_lost_its_ref_is_made_again() {
    let world = World::new();
    let repo = world.repo("app");
    let a = world.session("A", &repo);
    let discard = |content| {
        repo.write("a", content);
        a.bash("git reset --hard");
        let entry = world.journal("rescued").pop().unwrap();
        assert!(
            entry["reason"].as_str().unwrap().starts_with("saved 1 file: a command was about"),
            "{entry}"
        );
        entry["details"]["rescue"].as_str().unwrap().to_owned()
    };
    let [one, two] = ["one", "two"].map(discard);
    assert!(one != two && one.len() == 8, "{one} {two}");
    repo.git(&["update-ref", "-d", &format!("refs/mopup/rescues/{two}")]);
    assert_eq!(discard("two"), two);
    restore_latest(&repo);
    assert_eq!(repo.read("a"), "two");
}

#[test]
fn a_rescue_holds_only_the_deletions_that_the_command_undoes() {
    let world = World::new();
    let repo = world.repo("app");
    ["a", "b"].into_iter().for_each(|file| files::remove_file(repo.path(file)).unwrap());
    world.session("A", &repo).bash("git checkout -- a");
    repo.git(&["checkout", "--", "b"]);
    restore_latest(&repo);
    assert_eq!(["a", "b"].map(|file| repo.path(file).exists()), [false, true]);
}

#[test]
fn a_clean_worktree_is_saved_for_a_commit_that_nothing_else_keeps() {
    let world = World::new();
    let repo = world.repo("app");
    let x = repo.worktree("x", "x");
    x.git(&["checkout", "-q", "--detach"]);
    let commit = x.commit_all("only here");
    world.session("A", &repo).bash("git worktree remove ../x");
    assert!(world.journal("rescued")[0]["reason"].as_str().unwrap().starts_with("saved commits:"));
    assert!(repo.git(&["for-each-ref", "--contains", &commit]).contains("refs/mopup/rescues"));
}

#[test]
fn a_clean_of_an_ignored_file_may_name_it_by_its_absolute_path() {
    let world = World::new();
    let repo = world.repo("app");
    let command = format!("git clean -fX '{}'", repo.write(".env", "secret").display());
    permitted(&world.session("A", &repo), &command).says("was saved first");
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_read_does_not_stop_the_discard_of_a_file_beside_it() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("a", "precious");
    // Its path is too long for the system.
    let deep = "name=$(printf %0200d 0); for _ in {1..25}; do mkdir $name && cd $name; done; : > x";
    world.command("bash").current_dir(&repo).args(["-c", deep]).run().ok();
    permitted(&world.session("A", &repo), "git checkout -- a").says("was saved first");
}
