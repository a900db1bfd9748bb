//! Looking through a checkout that changes meanwhile, or that git cannot see all of.

use mopup_test_support::World;

use crate::fixture::{RepoExt, before_git, text, world};

/// Each `git status` lists a file that is gone when git has ended.
fn with_fleeting_file(world: &World, folder: &str) {
    let file = format!("\"$W/{folder}/fleeting\"");
    before_git(world, "*status*", &format!("touch {file}; $REAL \"$@\"; rm -f {file}; exit"));
}

#[test]
fn a_worktree_stays_if_some_of_it_could_not_be_seen() {
    let world = world();
    let repo = world.repo("app");
    repo.tree("x");
    let reason = || text(&repo.assert_sweep(&[("x", "unknown")])["x"]["reason"]).to_owned();
    before_git(&world, "*status*", "echo \"warning: could not open directory 'private/'\" >&2");
    assert!(reason().contains("private"));
    with_fleeting_file(&world, "trees/x");
    assert!(reason().contains("fleeting"));
}

#[test]
fn the_history_passes_over_a_file_that_vanishes_and_stores_the_others() {
    let world = World::new();
    let repo = world.repo("app");
    world.write("script.sh", "echo work > notes");
    with_fleeting_file(&world, "app");
    world.session("A", &repo).bash("sh ../script.sh");
    world.wait_for_workers();
    let changes = repo.mopup(&["history", "--json", "notes"]).ok().json()["changes"].clone();
    assert_eq!(repo.mopup(&["show", text(&changes[0]["id"])]).ok().stdout, "work\n");
    assert!(world.journal("fault").is_empty());
}

#[test]
fn a_scan_packs_a_history_that_has_grown_large_since_the_last_pass() {
    let world = World::new();
    let repo = world.repo("app");
    let session = world.session("A", &repo);
    session.start().passes();
    world.wait_for_workers();
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..5 {
        session.write("churn", &String::from_iter((0..60_000).map(|_| random.alphanumeric())));
    }
    world.wait_for_workers();
    let stored = || {
        let count = repo.sh("find ../mopup/state/history -type f -exec cat {} + | wc -c");
        count.stdout.trim().parse::<u64>().unwrap()
    };
    assert!(stored() > 200_000);
    world.config("[history]\nmax_size = \"200KB\"");
    world.mopup(&["scan", "idle"]).ok();
    assert!(stored() <= 200_000);
}
