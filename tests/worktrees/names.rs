//! Which repository and which worktree a command means.

use crate::fixture::{RepoExt, world};

#[test]
fn a_folders_name_wins_over_a_branchs_and_one_that_is_shared_picks_none() {
    let world = world();
    let repo = world.repo("app");
    let trees = [("trees/api", "first"), ("trees/other", "api"), ("trees/fix+login", "second")]
        .map(|(path, branch)| repo.worktree(path, branch));
    repo.mopup(&["worktree", "abandon", "api", "fix/login"]).ok();
    assert_eq!(trees.map(|tree| tree.root.exists()), [false, true, false]);

    let twins = [repo.worktree("one/twin", "one"), repo.worktree("two/twin", "two")];
    repo.mopup(&["worktree", "abandon", "twin"]).says("several worktrees");
    let rows = repo.sweep(&[]);
    assert!(twins.iter().all(|twin| rows.contains_key(twin.root.to_str().unwrap())), "{rows:#?}");
}

#[test]
fn a_bare_repository_in_a_checkout_is_its_own_and_a_folder_called_objects_is_none() {
    let world = world();
    let repo = world.repo("app");
    repo.commit_file("objects/cube", "");
    repo.tree("outer");
    repo.sh("git clone -q --bare . inner.git; git -C inner.git worktree add -q ../../trees/inner");
    let bare = world.folder("app/inner.git");
    let report = bare.mopup(&["sweep", "--json"]).ok().json();
    assert_eq!(report["repositories"][0]["root"], bare.root.to_str().unwrap());
    assert_eq!(Vec::from_iter(bare.sweep(&[]).into_keys()), ["inner"]);
    assert_eq!(Vec::from_iter(repo.sweep(&[]).into_keys()), ["outer"]);
}

#[test]
fn the_folders_of_other_tools_are_searched_three_deep_and_not_through_links() {
    let world = world();
    world.repo("one").worktree("home/.codex/worktrees/a/b/near", "near");
    world.repo("two").worktree("home/.codex/worktrees/a/b/c/deep", "deep");
    world.repo("three").tree("linked");
    let home = world.folder("home");
    home.sh("ln -s ../../../trees .codex/worktrees/link");
    assert_eq!(Vec::from_iter(home.sweep(&["--all"]).into_keys()), ["near"]);
}

#[test]
fn a_worktree_that_is_out_of_sight_is_still_known_by_its_path() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    repo.sh("mv ../trees ../unmounted");
    repo.mopup(&["worktree", "abandon", tree.root.to_str().unwrap()]).exits(1).says("out of sight");
}
