//! Unusual repositories get the same verdicts as a plain one.

use mopup_test_support::Repo;

use crate::fixture::{RepoExt, files, text, world};

/// `prepare` runs in each new worktree.
fn check(repo: &Repo, prepare: &str) {
    let tree = |name: &str, script: &str| {
        let tree = repo.tree(name);
        tree.sh(&format!("{prepare}; {script}"));
        tree
    };
    let commit = "commit() { echo $1 > $1; git add $1; git commit -qm $1; }; commit";
    let squashed = tree("squashed", &format!("{commit} one; commit two"));
    tree("merged", &format!("{commit} merged"));
    tree("open", &format!("{commit} open"));
    tree("changed", "echo x > a");
    tree("untracked", "echo x > report");
    tree("hidden", "git update-index --assume-unchanged a; echo x > a");
    repo.sh("git merge -q --squash squashed; git commit -qm squashed; echo later > one; git commit -qam later");
    repo.mopup(&["worktree", "land", "merged"]).ok();
    let before = files(&squashed);

    let rows = repo.assert_sweep(&[
        ("squashed", "squashed"),
        ("merged", "merged"),
        ("open", "unmerged"),
        ("changed", "changed-files"),
        ("untracked", "untracked-files"),
        ("hidden", "hidden-edits"),
    ]);
    repo.prune();
    repo.mopup(&["restore", text(&rows["squashed"]["rescue"])]).ok();
    assert_eq!(
        (files(&squashed), squashed.git(&["status", "-sb"])),
        (before, "## squashed".into())
    );
}

#[test]
fn reftable() {
    check(&world().repo_with("app", &["--ref-format=reftable"]), "true");
}

#[test]
fn sha_256() {
    check(&world().repo_with("app", &["--object-format=sha256"]), "true");
}

#[test]
fn sparse_index() {
    check(&world().repo("app"), "git sparse-checkout set --sparse-index docs");
}

#[test]
fn split_index() {
    check(&world().repo("app"), "git update-index --split-index");
}

#[test]
fn partial_clone() {
    let world = world();
    let source = world.repo("source");
    source.commit_file("a", "newer\n");
    source.sh("git config uploadpack.allowFilter true; git clone -q --filter=blob:none \"file://$PWD\" ../app");
    check(&world.folder("app"), "true");
}

#[test]
fn bare_layout() {
    let world = world();
    world
        .repo("source")
        .sh("git clone -q --bare . ../app.git; git -C ../app.git worktree add -q ../main main");
    check(&world.folder("main"), "true");
    world.folder("app.git").assert_sweep(&[("main", "default-branch"), ("open", "unmerged")]);
}

#[test]
#[ignore = "needs git-lfs"]
fn lfs() {
    let world = world();
    let repo = world.repo("app");
    repo.sh("git lfs install; git lfs track '*.bin' one; echo big > data.bin; git add -A; git commit -qm lfs");
    check(&repo, "true");
}
