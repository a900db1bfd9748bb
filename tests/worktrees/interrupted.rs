//! What becomes of a removal that was cut short, when the world has moved on since.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use mopup_test_support::{Repo, World};

use crate::fixture::{Node, RepoExt, before_git, files, pass, world};

const WHEN_SET_ASIDE: (&str, &str) = ("*", "[ -d $W/trees/.mopup-removing-* ]");
const AT_THE_BRANCH: (&str, &str) = ("*'update-ref --no-deref -d'*", "true");

/// Kills an `abandon` of the worktree `x` at one git command. Returns the files that it had.
fn cut_short<'w>(
    world: &'w World,
    (pattern, condition): (&str, &str),
) -> (Repo<'w>, BTreeMap<PathBuf, Node>) {
    // A reftable makes mopup ask git after the rename too.
    let repo = world.repo_with("app", &["--ref-format=reftable"]);
    let tree = repo.tree("x");
    tree.write("report", "only here");
    let before = files(&tree);
    before_git(world, pattern, &format!("{condition} && kill -9 $PPID && exit 1"));
    assert_eq!(repo.mopup(&["worktree", "abandon", "x"]).code, None);
    before_git(world, "*", ":");
    assert!(!tree.root.exists());
    (repo, before)
}

#[test]
fn restore_settles_the_removal_first() {
    for moment in [WHEN_SET_ASIDE, AT_THE_BRANCH] {
        let world = world();
        let (repo, before) = cut_short(&world, moment);
        repo.restore_latest().ok().says("trees/x\"");
        assert_eq!(files(world.root.join("trees/x")), before);
        assert_eq!(std::fs::read_dir(world.root.join("trees")).unwrap().count(), 1);
    }
}

#[test]
fn while_its_disk_is_away_it_is_neither_settled_nor_forgotten() {
    let world = world();
    let (repo, before) = cut_short(&world, WHEN_SET_ASIDE);
    repo.sh("mv ../trees ../unmounted");
    for days in [31, 33] {
        world.set_clock(Duration::from_secs(days * 86_400));
        pass(&world);
    }
    repo.restore_latest().exits(1).says("cannot be settled yet");
    repo.sh("mv ../unmounted ../trees");
    pass(&world);
    assert_eq!(files(world.root.join("trees/x")), before);
}

#[test]
fn a_new_worktree_in_its_place_and_a_branch_that_moved_are_left_alone() {
    let world = world();
    let (repo, _) = cut_short(&world, AT_THE_BRANCH);
    let later = repo.worktree("trees/x", "newer").commit_file("newer", "");
    repo.git(&["branch", "--force", "x", &later]);
    repo.mopup(&["sweep", "--yes"]).ok().never_says("warning");
    assert_eq!([repo.tip("x"), world.folder("trees/x").tip("HEAD")], [later.clone(), later]);
}

/// A state folder that ignores letter case has a namesake for `Report` once it has `report`.
#[test]
fn a_namesake_on_the_shelf_is_not_taken_for_the_saved_file() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    tree.write("report", "only here");
    let shelf =
        format!("shelf=$(ls '{}'/rescues/*.json | sed 's/.json$//')", world.state().display());
    let plant = format!("{shelf}; mkdir -p \"$shelf/files\"; echo other > \"$shelf/files/report\"");
    before_git(&world, "*fast-import*", &plant);
    repo.mopup(&["worktree", "abandon", "x"]).exits(1).says("cannot move a file to");
    repo.sh(&format!("{shelf}; rm \"$shelf/files/report\""));
    repo.restore_latest().ok();
    assert_eq!(tree.read("report"), "only here");
}
