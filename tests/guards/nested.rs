//! Repositories inside a folder that a command removes.

use mopup_test_support::{Repo, RunExt, World};

use crate::saving::restore_latest;
use crate::{denied_once, permitted};

/// A checkout, and a fresh clone at `place` in it.
fn with_clone<'w>(world: &'w World, place: &str) -> (Repo<'w>, Repo<'w>) {
    let (repo, library) = (world.repo("app"), world.repo("library"));
    library.git(&["checkout", "-q", "--detach"]);
    library.write("a", "on no branch");
    library.commit_all("release");
    library.git(&["tag", "v1"]);
    library.git(&["checkout", "-q", "main"]);
    repo.git(&["clone", "-q", "../library", place]);
    (repo, world.folder(format!("app/{place}")))
}

#[test]
fn a_repository_with_work_of_its_own_comes_back_after_its_folder_is_removed() {
    let commit = "git commit -qam own";
    for (work, command) in [
        ("true", "rm -rf vendor"),
        ("true", "rm -rf vendor/library"),
        (commit, "rm -rf vendor"),
        (commit, "rm -rf vendor/library/"),
        (commit, "rm -rf vendor/*"),
        (commit, "rm -rf vendor/library/.git"),
        (commit, "find vendor -delete"),
        (commit, "find . -type d -name library -prune -exec rm -rf {} +"),
        ("git stash -q", "rm -rf vendor"),
        ("git commit -qam own && git tag v2", "rm -rf vendor"),
        ("git checkout -q --detach && git commit -qam own", "rm -rf vendor"),
        ("git checkout -qb side && git commit -qam own && git checkout -q -", "rm -rf vendor"),
        ("git commit -qam own && git -C ../.. add vendor", "rm -rf vendor"),
    ] {
        let world = World::new();
        let (repo, clone) = with_clone(&world, "vendor/library");
        clone.write("a", "only here");
        world.command("sh").current_dir(&clone.root).args(["-c", work]).run().ok();
        let state = || (clone.read("a"), clone.git(&["log", "--all", "--format=%H %D"]));
        let before = state();
        let a = world.session("A", &repo);
        let told = permitted(&a, command).for_model();
        assert_eq!(told.matches("mopup restore").count(), 1, "{work}; {command}: {told}");
        a.bash(command);
        assert!(!clone.path(".git").exists(), "{command}");
        restore_latest(&repo);
        assert_eq!(state(), before, "{work}; {command}");
    }
}

#[test]
fn a_clone_with_nothing_of_its_own_goes_in_silence() {
    let world = World::new();
    let (repo, clone) = with_clone(&world, "vendor/library");
    clone.write("target/built", "cache");
    let a = world.session("A", &repo);
    for revision in ["main", "v1"] {
        clone.git(&["checkout", "-q", revision]);
        permitted(&a, "rm -rf vendor").silent();
        permitted(&a, "rm -rf vendor/library").silent();
    }
    assert!(world.journal("rescued").is_empty());
}

#[test]
fn no_rescue_is_promised_for_a_repository_that_is_ignored_or_in_no_checkout() {
    let world = World::new();
    let (repo, clone) = with_clone(&world, "target/library");
    clone.write("a", "only here");
    world.write("library/a", "only here");
    let a = world.session("A", &repo);
    for command in ["rm -rf target", "rm -rf target/library", "rm -rf ../library"] {
        permitted(&a, command).silent();
    }
    permitted(&a, "git -C ../library rm -rf .").says("mopup restore");
}

#[test]
fn a_repository_too_big_to_save_stops_its_removal_once() {
    let world = World::new();
    let (repo, clone) = with_clone(&world, "vendor/library");
    std::fs::File::create(clone.path("huge")).unwrap().set_len(101 << 20).unwrap();
    denied_once(&world.session("A", &repo), "rm -rf vendor").says("size limit");
}

#[test]
fn a_submodule_whose_commits_outlast_its_folder_is_not_saved() {
    let world = World::new();
    let (repo, _) = (world.repo("app"), world.repo("library"));
    repo.git(&["submodule", "add", "-q", "../library", "library"]);
    repo.commit_all("submodule");
    world.folder("app/library").commit_all("kept in the parent's git folder");
    permitted(&world.session("A", &repo), "rm -rf library").silent();
}

#[cfg(unix)]
#[test]
fn a_pipe_is_left_out_of_a_rescue_but_a_file_that_cannot_be_looked_at_stops_the_call() {
    let world = World::new();
    let (repo, clone) = with_clone(&world, "vendor/library");
    let sh =
        |script| world.command("bash").current_dir(&clone.root).args(["-c", script]).run().ok();
    let a = world.session("A", &repo);
    sh("echo own > a; mkfifo pipe");
    permitted(&a, "rm -rf vendor").says("mopup restore");
    // Its path is too long for the system.
    sh(
        "name=$(printf %0200d 0); for _ in {1..25}; do mkdir $name && cd $name; done; echo x > deep",
    );
    denied_once(&a, "rm -rf vendor").says("could not be saved");
}

#[test]
fn what_else_the_command_removes_is_saved_with_the_repository() {
    let world = World::new();
    let (repo, clone) = with_clone(&world, "vendor/library");
    clone.write("a", "only here");
    repo.write("a", "precious");
    world.session("A", &repo).bash("rm -rf vendor a");
    restore_latest(&repo);
    assert_eq!([repo.read("a"), clone.read("a")], ["precious", "only here"]);
}
