//! After random git operations and a sweep, every commit and every byte that was not a cache is
//! still on disk or restorable.

use mopup_test_support::RunExt;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::fixture::{RepoExt, files, text, world};

const TREES: [&str; 4] = ["t0", "t1", "t2", "t3"];
const FILES: [&str; 6] = ["a", "src/lib.rs", "new", "dir/with space", ".env", "target/cache"];

/// Scripts for a worktree. `$F` is a file, `$N` is unique, and `main` runs git in the main
/// checkout. Any of them may fail, and leave a conflict or an operation behind.
const OPERATIONS: &[&str] = &[
    "write",
    "write; git add \"$F\"",
    "write; commit",
    "write; commit; main merge --no-edit $(tip)",
    "write; commit; F=second; write; commit; main merge --squash $(tip); main commit -m $N",
    "write; commit; main cherry-pick $(tip)",
    "write; commit; git reset --hard HEAD~1",
    "write; git add -A; git commit --amend -m $N",
    "write; git stash -u",
    "write; cp \"$F\" \"$MAIN/$F\"",
    "git update-index --assume-unchanged \"$F\"",
    "git update-index --skip-worktree \"$F\"",
    "rm \"$F\"",
    "ln -s \"$MAIN/src\" \"$F\"",
    "git init \"$F.d\"",
    "git checkout --detach",
    "git checkout -b b$N",
    "git rebase --autostash main",
    "git merge --no-edit main",
    "git reset --hard main; git clean -ffdx",
    "main merge --no-edit $(tip)",
    "cd \"$MAIN\"; write; commit",
];

const HELPERS: &str = "write() { mkdir -p \"$(dirname \"$F\")\"; echo $N >> \"$F\"; }
    commit() { git add -A; git commit -m $N; }; tip() { git rev-parse HEAD; }
    main() { git -C \"$MAIN\" \"$@\" || git -C \"$MAIN\" reset --hard; }";

fn config() -> Config {
    let number =
        |name: &str, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    Config {
        cases: number("PROPTEST_CASES", 6) as u32,
        rng_seed: RngSeed::Fixed(number("PROPTEST_RNG_SEED", 5)),
        max_shrink_iters: 30,
        failure_persistence: None,
        ..Config::default()
    }
}

#[test]
fn a_sweep_and_an_abandon_lose_nothing() {
    let steps = prop::collection::vec((0..TREES.len(), 0..OPERATIONS.len(), 0..FILES.len()), 4..14);
    let (swept, kept) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let case = |steps: Vec<(usize, usize, usize)>| {
        let world = world();
        let repo = world.repo("app");
        let trees = TREES.map(|name| repo.tree(name));
        for (number, (tree, operation, file)) in steps.into_iter().enumerate() {
            let mut shell = world.command("sh");
            shell.env("F", FILES[file]).env("N", number.to_string()).env("MAIN", &repo.root);
            shell
                .current_dir(&trees[tree])
                .args(["-c", &format!("{HELPERS}; {}", OPERATIONS[operation])])
                .run();
        }
        let state = |tree: &mopup_test_support::Repo| {
            (files(tree), tree.sh("git rev-parse HEAD; git status -sb; git diff --cached").stdout)
        };
        let before = (trees.each_ref().map(state), files(&repo));
        let commits = repo.git(&["rev-list", "--all", "--reflog"]);

        let rows = repo.sweep(&["--yes"]);
        for (tree, name) in trees.iter().zip(TREES) {
            let counter = if tree.root.exists() { &kept } else { &swept };
            counter.set(counter.get() + 1);
            if tree.root.exists() && rows[name]["code"] != "in-progress" {
                repo.mopup(&["worktree", "abandon", name]).ok();
            }
        }
        repo.git(&["gc", "-q", "--prune=now"]);
        let mut present = world.command("git");
        present
            .current_dir(&repo)
            .args(["rev-list", "--objects", "--stdin"])
            .run_with(format!("{commits}\n"))
            .ok();
        for rescue in repo.rescues() {
            repo.mopup(&["restore", text(&rescue["id"])]).ok();
        }
        prop_assert_eq!((trees.each_ref().map(state), files(&repo)), before);
        Ok(())
    };
    proptest::test_runner::TestRunner::new(config()).run(&steps, case).unwrap();
    assert!(swept.get() > 0 && kept.get() > 0, "the cases should reach both verdicts");
}
