//! git's own folder, and the folders that sessions work in.

use mopup_test_support::{RunExt, World};

use crate::{always_denied, permitted, shared};

#[test]
fn gits_folder_is_kept_while_a_neighbour_uses_it() {
    let world = World::new();
    let (repo, _a, b) = shared(&world);
    for command in [
        "rm -rf .git",
        "rm -r .git/objects",
        "rm -rf .git/refs/*",
        "cd .git && rm index",
        "mv .git ../backup",
        "echo x > .git/HEAD",
        "find .git -type f -delete",
        "find .git -name '*.pack' -delete",
        "find .git -name index -delete",
        "sed -i s/main/old/ .git/HEAD",
    ] {
        always_denied(&b, command).says(r#"session "A""#);
    }
    b.ask_write(".git/HEAD").denied();
    repo.write(".git/index.lock", "x");
    for command in [
        "rm .git/index.lock",
        "find .git -name '*.lock' -delete",
        "rm -rf .git/refs/remotes",
        "rm -f .git/hooks/pre-commit",
        "echo x >> .git/info/exclude",
        "cp -r .git ../backup",
        "du -s .git",
    ] {
        permitted(&b, command);
    }
    b.ask_write(".git/hooks/pre-commit").passes();
}

#[test]
fn alone_it_is_kept_while_it_holds_the_only_copy() {
    let world = World::new();
    let repo = world.repo("app");
    let session = world.session("A", &repo);
    always_denied(&session, "rm -rf .git").says("exist nowhere else");
    repo.git(&["clone", "-q", ".", "../clone"]);
    permitted(&session, "rm -rf ../clone/.git");
    permitted(&session, "git clone . ../template && rm -rf ../template/.git");
    let clone = world.folder("clone");
    clone.write("a", "stashed\n");
    clone.git(&["stash", "-q"]);
    always_denied(&session, "rm -rf ../clone/.git");
}

#[test]
fn a_live_sessions_folder_is_neither_moved_nor_found_and_removed() {
    let world = World::new();
    let repo = world.repo("app");
    let tree = repo.worktree("app/.worktrees/x", "x");
    let (a, b) = (world.session("A", &tree), world.session("B", &repo));
    a.start().passes();
    a.write("new", "work of A\n");
    for command in [
        "rm -rf .worktrees/*",
        "find .worktrees -mindepth 1 -maxdepth 1 -exec rm -rf {} +",
        "find .worktrees -mindepth 1 -maxdepth 1 -print0 | xargs -0 rm -rf",
        "find .worktrees -delete",
    ] {
        always_denied(&b, command).says("deleting the worktree");
    }
    for command in ["mv .worktrees/x ../elsewhere", "mv .worktrees old", "mv ../app ../renamed"] {
        always_denied(&b, command).says(r#"session "A""#);
    }
    for command in
        ["find .worktrees -name '*.pyc' -delete", "find .worktrees -maxdepth 1", "mv src lib"]
    {
        permitted(&b, command);
    }
}

#[test]
fn under_the_worktrees_policy_a_folder_that_has_lost_its_git_takes_no_writes() {
    let world = World::new();
    let repo = world.repo("app");
    repo.policy("worktrees");
    repo.write(".gitignore", ".claude/\ntarget/\n");
    let tree = repo.worktree("app/.claude/worktrees/x", "x");
    let session = world.session("A", &tree);
    session.write("a", "changed\n");
    mopup_test_support::files::remove_file(tree.path(".git")).unwrap();
    always_denied(&session, "echo x > a");
    let denial = session.ask_write("a").denied().says("has lost its .git").stderr;
    session.ask_write(repo.path("target/out")).passes();

    let cure = denial.split('`').nth(1).unwrap();
    permitted(&session, cure);
    session.command("sh").args(["-c", cure]).run();
    session.write("a", "again\n");
}

#[test]
fn an_abort_with_nothing_to_abort_passes() {
    let world = World::new();
    let (_repo, _a, b) = shared(&world);
    for verb in ["rebase", "merge", "cherry-pick", "revert", "am"] {
        permitted(&b, &format!("git {verb} --abort"));
    }
}
