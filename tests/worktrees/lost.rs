//! The guards on worktrees that have lost their `.git` or their repository.

use mopup_test_support::World;

use crate::fixture::{RepoExt, denied, permitted};

#[test]
fn a_worktree_of_a_moved_repository_is_not_deleted_while_git_can_mend_it() {
    let world = World::new();
    let repo = world.repo("app");
    repo.commit_file(".gitignore", ".worktrees/\n");
    repo.worktree("app/.worktrees/x", "x");
    repo.sh("mv ../app ../renamed");
    let repo = world.folder("renamed");
    for command in ["rm -rf .worktrees/x", "rm -rf .worktrees"] {
        denied(&repo, command).says("has been moved").says("git worktree repair");
    }
    repo.sh("rm -r .git/worktrees/x");
    permitted(&repo, "rm -rf .worktrees/x");
}

#[test]
fn its_place_its_record_or_its_dead_git_file_shows_that_a_folder_was_a_worktree() {
    let world = World::new();
    let repo = world.repo("app");
    repo.policy("worktrees");
    repo.write(".gitignore", ".claude/\nside/\n");
    let folders = [".claude/worktrees/usual", "side/recorded", "side/cut-off"];
    repo.sh(&format!("for it in {}; do git worktree add -q $it; done", folders.join(" ")));
    repo.sh("rm -r .claude/worktrees/usual/.git side/recorded/.git .git/worktrees/usual .git/worktrees/cut-off
             mkdir side/plain");
    let session = world.session("A", &repo);
    for folder in folders {
        session.ask_write(format!("{folder}/a")).denied().says("has lost its .git");
    }
    session.ask_write("side/plain/a").passes();
}
