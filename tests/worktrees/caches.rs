//! What `mopup clean` takes from a worktree that stays.

use std::process::Stdio;

use mopup_test_support::{Repo, World};

use crate::fixture::{Holder, RepoExt};

fn with_cache(world: &World) -> (Repo<'_>, Repo<'_>) {
    let repo = world.repo("app");
    repo.commit_file(".gitignore", "node_modules/\ntarget/\n");
    let tree = repo.tree("x");
    tree.write("node_modules/x/index.js", "built");
    (repo, tree)
}

fn clean(tree: &Repo) -> mopup_test_support::Run {
    tree.world.mopup(&["clean", "trees/x", "--yes"]).ok()
}

#[test]
fn a_checkout_in_a_cache_stays_and_what_only_looks_like_one_goes() {
    let world = World::new();
    let (repo, tree) = with_cache(&world);
    repo.worktree("trees/x/node_modules/lost", "lost").sh("rm .git");
    world.repo("library").worktree("trees/x/api/node_modules/fork", "fork");
    let marks = [
        "web/node_modules/x/.git",
        "docs/node_modules/x/HEAD",
        "ui/node_modules/x/objects/a",
        "ui/node_modules/x/refs/a",
    ]
    .map(|it| tree.write(it, ""));
    tree.write("web/node_modules/x/index.js", "built");
    clean(&tree);
    assert_eq!(
        ["node_modules/lost/a", "api/node_modules/fork/a"].map(|it| tree.read(it)),
        ["a\n"; 2]
    );
    assert!(!tree.path("node_modules/x").exists() && !marks.iter().any(|it| it.exists()));
}

#[test]
fn beside_a_persons_file_a_tools_files_and_folders_go_and_are_counted() {
    let world = World::new();
    let (_repo, tree) = with_cache(&world);
    let report = tree.write("target/report.md", "a person's");
    let built = ["target/.rustc_info.json", "target/wasm32/debug/.fingerprint/x"];
    let built = built.map(|it| tree.write(it, "built"));
    assert_eq!(world.mopup(&["clean", "trees/x", "--json"]).ok().json()["items"][0]["bytes"], 15);
    clean(&tree);
    assert!(report.exists() && !built.iter().any(|it| it.exists()));
}

#[test]
fn its_own_links_and_a_link_to_its_source_keep_no_cache() {
    let world = World::new();
    let (repo, tree) = with_cache(&world);
    tree.sh("ln -s x node_modules/alias");
    repo.tree("other").sh("ln -s ../x/src source");
    clean(&tree);
    assert!(!tree.path("node_modules").exists());
}

#[test]
fn the_shell_of_another_terminal_keeps_the_cache() {
    let world = World::new();
    let (_repo, tree) = with_cache(&world);
    let _shell =
        Holder(world.command("sh").current_dir(&tree).stdin(Stdio::piped()).spawn().unwrap());
    clean(&tree).says("in use by process");
    assert!(tree.path("node_modules").exists());
}
