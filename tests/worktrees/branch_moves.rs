//! Commands that move or delete a branch with a neighbour's unpushed commit on it.

use mopup_test_support::{Repo, World};

use crate::fixture::{RepoExt, denied, permitted};

/// `A` has an unpushed commit on `feat`, and one on `main`, below a person's.
fn with_commits(world: &World) -> Repo<'_> {
    let repo = world.repo("app");
    repo.add_origin();
    repo.sh("git branch -qu origin/main; git branch old");
    let a = world.session("A", &repo);
    a.start().passes();
    for branch in ["feat", "main"] {
        a.bash(&format!("git checkout -qB {branch} old"));
        a.write("a", branch);
        a.bash(&format!("git commit -qm 'work on {branch}' a"));
    }
    repo.commit_all("by a person");
    repo
}

#[test]
fn a_branch_is_not_overwritten_by_a_rename_or_a_copy() {
    let world = World::new();
    let repo = with_commits(&world);
    for command in ["git branch -M feat", "git branch -C old feat", "git branch -f -m old feat"] {
        denied(&repo, command).says("work on feat");
    }
    for command in ["git branch -m old feat", "git branch -f -m feat feat", "git branch -rD feat"] {
        permitted(&repo, command);
    }
}

#[test]
fn only_a_step_that_really_keeps_the_commits_lets_their_branch_go() {
    let world = World::new();
    let repo = with_commits(&world);
    for (step, keeps) in [
        ("git merge feat", true),
        ("git push origin feat", true),
        ("git tag kept feat", true),
        ("git push --dry-run origin feat", false),
        ("git push --delete origin feat", false),
        ("git branch --list other feat", false),
        ("git switch feat && git switch main", false),
    ] {
        let command = format!("{step} && git branch -D feat");
        match keeps {
            true => permitted(&repo, &command),
            false => denied(&repo, &command).says("work on feat"),
        };
    }
}

#[test]
fn what_stops_short_of_the_neighbours_commit_passes() {
    let world = World::new();
    let repo = with_commits(&world);
    for command in [
        "git rebase -i HEAD~1",
        "git reset old -- b",
        "git update-ref refs/heads/main HEAD~1",
        "git commit --allow-empty -m mine && git reset --soft HEAD^^",
        "git fetch --dry-run . +main:feat",
    ] {
        permitted(&repo, command);
    }
    for command in ["git rebase -i HEAD~2", "git checkout old -- b && git reset --hard old"] {
        denied(&repo, command).says("work on main");
    }
}

#[test]
fn a_neighbours_commit_may_be_replayed_and_not_skipped() {
    let world = World::new();
    let repo = with_commits(&world);
    let tree = world.folder("tree");
    repo.git(&["worktree", "add", "-q", "../tree", "feat"]);
    permitted(&tree, "git rebase --root");
    permitted(&tree, "git checkout --detach && git reset --hard old");
    tree.sh("! git rebase main");
    denied(&tree, "git rebase --skip").says("work on feat");
}
