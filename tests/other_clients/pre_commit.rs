//! The git pre-commit hook.

use std::fs;
use std::time::Duration;

use mopup_test_support::{Repo, RunExt, World, files};

use crate::write_script;

fn guarded(world: &World) -> Repo<'_> {
    let repo = world.repo("app");
    repo.mopup(&["pre-commit", "--install"]).ok();
    repo
}

#[test]
fn a_live_neighbours_file_is_refused_however_it_gets_into_the_commit() {
    let world = World::new();
    let repo = guarded(&world);
    let api = world.session("api", &repo);
    api.write("a", "theirs");
    repo.write("b", "mine");
    for args in [
        &["commit", "-am", "x"][..],
        &["commit", "-m", "x", "a"],
        &["-C", "src", "commit", "-am", "x"],
    ] {
        repo.try_git(args)
            .exits(1)
            .says("uncommitted work of session \"api\": \"a\"")
            .says("mopup release --session api");
    }
    repo.git(&["add", "a"]);
    repo.try_git(&["commit", "-m", "x"]).exits(1);
    repo.git(&["commit", "-m", "only mine", "b"]);
    api.end("other");
    repo.git(&["commit", "-m", "after it has ended"]);
    assert_eq!(world.journal("denied").len(), 4);
}

#[test]
fn a_session_commits_its_own_files_in_any_worktree_and_not_its_neighbours() {
    let world = World::new();
    let tree = guarded(&world).worktree("tree", "topic");
    let [api, docs] = ["api", "docs"].map(|id| world.session(id, &tree).with_client());
    api.write("a", "api");
    docs.command("git").args(["commit", "-am", "x"]).run().exits(1).says("api");
    api.command("git").args(["commit", "-am", "x"]).run().ok();
    // What is uncommitted now is no longer the session's.
    tree.write("a", "a person");
    tree.git(&["commit", "-am", "x"]);
}

#[test]
fn a_forgotten_session_earns_one_warning_and_an_exclusive_claim_lasts() {
    let world = World::new();
    let repo = guarded(&world);
    world.session("api", &repo).write("a", "theirs");
    world.set_clock(Duration::from_secs(3600));
    repo.try_git(&["commit", "-am", "x"]).exits(1).says("once");
    repo.git(&["commit", "-am", "x"]);
    repo.mopup(&["claim", "--exclusive", "--session", "docs", "b"]).ok();
    repo.git(&["mv", "b", "c"]);
    (0..2).for_each(|_| _ = repo.try_git(&["commit", "-m", "x"]).exits(1).says("exclusive"));
}

#[test]
fn existing_hooks_keep_running_and_come_back_as_they_were() {
    let shell = "#!/bin/sh -e\necho \"$0\" >ran.log\ntest ! -e veto.log\n";
    let other = "#!/usr/bin/env perl\nopen(F, '>ran.log'); exit(-e 'veto.log' ? 1 : 0);\n";
    for (text, is_link, hooks_path) in [
        (shell, false, None),
        (other, false, None),
        (other, true, None),
        (shell, false, Some("../hooks")),
        (shell, false, Some(".githooks")),
    ] {
        let world = World::new();
        let repo = world.repo("app");
        hooks_path
            .into_iter()
            .for_each(|folder| _ = repo.git(&["config", "core.hooksPath", folder]));
        let hook = repo.path(hooks_path.unwrap_or(".git/hooks")).join("pre-commit");
        write_script(&world, if is_link { repo.path("check") } else { hook.clone() }, text);
        if is_link {
            fs::create_dir_all(hook.parent().unwrap()).unwrap();
            mopup_os::fs::symlink("../../check", &hook).unwrap();
        }
        (0..2).for_each(|_| _ = repo.mopup(&["pre-commit", "--install"]).ok());
        let installed = fs::read_to_string(&hook).unwrap();
        assert_eq!(installed.matches("added by mopup").count(), 1);
        assert_eq!(
            installed.contains(World::executables().to_str().unwrap()),
            hooks_path != Some(".githooks")
        );

        repo.commit_all("passes both");
        assert!(text == other || repo.read("ran.log").ends_with("/pre-commit\n"));
        files::remove_file(repo.path("ran.log")).unwrap();
        world.session("api", &repo).write("a", "theirs");
        repo.try_git(&["commit", "-am", "x"]).exits(1).says("api");
        repo.write("veto.log", "");
        repo.try_git(&["commit", "--allow-empty", "-m", "x"]).exits(1).never_says("api");

        world.mopup(&["uninstall", "--dry-run"]).ok().says("Would take mopup out");
        world.mopup(&["uninstall"]).ok().says("Took mopup out");
        assert_eq!(
            (fs::read_to_string(&hook).unwrap().as_str(), hook.is_symlink()),
            (text, is_link)
        );
        assert!(
            mopup_os::fs::is_executable(&hook) && !hook.with_extension("before-mopup").exists()
        );
    }
}

#[test]
fn a_hook_that_renaming_could_break_is_left_alone_and_a_disabled_one_stays_off() {
    let world = World::new();
    let repo = world.repo("app");
    let text = "#!/usr/bin/env ruby\nrun(File.basename($0))\n";
    write_script(&world, repo.path(".git/hooks/pre-commit"), text);
    repo.mopup(&["pre-commit", "--install"]).exits(1).says("Have it run `mopup pre-commit`");
    assert_eq!(repo.read(".git/hooks/pre-commit"), text);

    files::remove_file(repo.path(".git/hooks/pre-commit")).unwrap();
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n");
    repo.mopup(&["pre-commit", "--install"]).ok();
    repo.commit_all("passes");
}

#[test]
fn neither_a_fault_nor_a_missing_mopup_stops_a_commit_and_remove_leaves_nothing() {
    let world = World::new();
    let repo = guarded(&world);
    let hook = repo.read(".git/hooks/pre-commit");
    repo.write(
        ".git/hooks/pre-commit",
        hook.replacen("mopup pre-commit ||", "gone pre-commit ||", 1),
    );
    repo.try_git(&["commit", "--allow-empty", "-m", "x"]).ok().says("gone");
    repo.write(".git/hooks/pre-commit", hook);
    world.write(world.state().join("board"), "not a folder");
    repo.try_git(&["commit", "--allow-empty", "-m", "x"]).ok().says("mopup: warning");
    repo.mopup(&["pre-commit", "--remove"]).ok();
    assert!(!repo.path(".git/hooks/pre-commit").exists());
}

#[test]
fn a_mopup_that_cannot_start_stops_no_commit() {
    let world = World::new();
    let repo = guarded(&world);
    world.set_env("MOPUP_PROCESS_TABLE", world.write("table.json", "not JSON"));
    repo.try_git(&["commit", "--allow-empty", "-m", "x"]).ok().says("the commit is not checked");
    repo.mopup(&["pre-commit", "--remove"]).exits(1).says("table.json");
}

#[test]
fn a_checkout_that_only_git_can_find_stops_no_commit() {
    let world = World::new();
    let git_dir = guarded(&world).path(".git");
    let dotfiles = world.folder("dotfiles");
    dotfiles.write(".profile", "");
    let elsewhere = ["--git-dir", git_dir.to_str().unwrap(), "--work-tree", "."];
    (dotfiles.try_git(&[&elsewhere[..], &["commit", "--allow-empty", "-m", "x"]].concat()).ok())
        .says("the commit is not checked");
}

#[test]
fn doctor_tells_when_a_hook_manager_has_dropped_the_line() {
    let world = World::new();
    let repo = guarded(&world);
    world.mopup(&["doctor", "--json"]).never_says("git-hook-lost");
    repo.write(".git/hooks/pre-commit", "#!/bin/sh\n");
    world.mopup(&["doctor", "--json"]).exits(1).says("git-hook-lost");
    repo.mopup(&["pre-commit", "--remove"]).ok();
    world.mopup(&["doctor", "--json"]).never_says("git-hook-lost");
}

#[test]
fn a_hook_that_is_read_only_or_a_link_is_never_edited() {
    let world = World::new();
    let repo = guarded(&world);
    let (hook, shared) = (repo.path(".git/hooks/pre-commit"), world.root.join("shared"));
    files::rename(&hook, &shared).unwrap();
    mopup_os::fs::symlink(&shared, &hook).unwrap();
    repo.mopup(&["pre-commit", "--remove"]).ok();
    assert!(hook.is_symlink() && repo.read(&shared).contains("added by mopup"));

    let text = "#!/bin/sh\ntrue\n";
    fs::write(&shared, text).unwrap();
    (["--install", "--remove"].into_iter()).for_each(|it| _ = repo.mopup(&["pre-commit", it]).ok());
    assert!(hook.is_symlink() && repo.read(&shared) == text);

    files::rename(&shared, &hook).unwrap();
    mopup_os::fs::set_permission_bits(&hook, 0o555).unwrap();
    repo.mopup(&["pre-commit", "--install"]).exits(1).says("is read-only");
    assert_eq!(repo.read(&hook), text);
}
