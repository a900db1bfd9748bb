//! One-off clones, which take their whole repository with them.

use mopup_test_support::{Repo, World};

use crate::fixture::{RepoExt, files, world};

fn clone<'w>(world: &'w World, name: &str, script: &str) -> Repo<'w> {
    world.folder("").git(&["clone", "-q", "origin.git", name]);
    world.mopup(&["worktree", "register", name]).ok();
    let clone = world.folder(name);
    clone.sh(script);
    clone
}

const SIDE: &str =
    "git checkout -qb side; git commit -q --allow-empty -m \"$PWD\"; git checkout -q main";

#[test]
fn a_clone_goes_only_if_every_branch_and_stash_exists_elsewhere() {
    for url in [None, Some("https://host.invalid/app")] {
        let world = world();
        world.config("[sweep]\nask_github = false\n");
        world.repo("app").add_origin();
        let moved = url.map_or("true".into(), |url| format!("git remote set-url origin {url}"));
        let cases = [
            ("clean", "true", "merged"),
            ("pushed", &format!("{SIDE}; git push -q origin side"), "merged"),
            ("branch", SIDE, "own-refs"),
            ("tag", &format!("{SIDE}; git tag -am t t side; git branch -qD side"), "own-refs"),
            ("notes", "git notes add -m \"$PWD\"", "own-refs"),
            ("stash", "echo x > a; git stash -q", "own-refs"),
            ("ahead", "git commit -q --allow-empty -m own", "unmerged"),
            ("parent", "git worktree add -q ../child; echo x > ../child/x", "has-worktrees"),
        ];
        let clones =
            cases.map(|(name, script, _)| clone(&world, name, &format!("{script}; {moved}")));
        world.repo("app2").git(&[
            "remote",
            "add",
            "origin",
            url.unwrap_or(world.root.join("origin.git").to_str().unwrap()),
        ]);
        let before = files(&clones[1]);
        world.folder("app2").assert_sweep(&cases.map(|(name, _, code)| (name, code)));

        for rescue in clones[0].rescues() {
            world.mopup(&["restore", crate::fixture::text(&rescue["id"])]).ok();
        }
        assert_eq!((files(&clones[1]), clones[1].has_branch("side")), (before, true));
    }
}

#[test]
fn a_clone_whose_origin_is_gone_is_the_last_copy() {
    let world = world();
    world.repo("app").add_origin();
    world.config("[sweep]\nask_github = false\n");
    let last =
        clone(&world, "last", "rm -rf ../origin.git; git remote add fork https://host.invalid/app");
    world.folder("").sweep(&["--all", "--yes"]);
    assert_eq!(last.sweep(&[])["last"]["code"], "own-refs");
}

#[test]
fn work_that_the_origin_pulled_in_counts() {
    let world = world();
    let repo = world.repo("app");
    repo.sh("git clone -q . ../copy; cd ../copy; echo x > x; git add x; git commit -qm x; mopup worktree register .");
    repo.assert_sweep(&[("copy", "unmerged")]);
    repo.git(&["pull", "-q", "../copy", "main"]);
    repo.assert_sweep(&[("copy", "merged")]);
}

#[test]
fn an_abandoned_clone_comes_back_with_its_stash() {
    let world = world();
    world.repo("app").add_origin();
    let spike = clone(&world, "spike", "echo x > a; git stash -q; echo y > report");
    world.mopup(&["worktree", "abandon", "spike"]).ok();
    assert!(!spike.root.exists());
    spike.restore_latest().ok();
    spike.git(&["stash", "pop"]);
    assert_eq!((spike.read("a"), spike.read("report")), ("x\n".into(), "y\n".into()));
}

#[test]
fn only_a_registered_clone_is_ever_swept() {
    let world = world();
    let repo = world.repo("app");
    world.mopup(&["worktree", "register", "app"]).exits(1).says("has no remote");
    world.mopup(&["worktree", "register", "app/src"]).exits(1).says("is not the root");
    repo.add_origin();
    let replaced =
        clone(&world, "replaced", "cd ..; rm -rf replaced; git clone -q origin.git replaced");
    assert!(repo.sweep(&["--all", "--yes"]).is_empty() && replaced.root.exists());
}

#[test]
fn a_branch_that_the_origin_has_as_a_squash_exists_elsewhere() {
    let world = world();
    world.repo("app").add_origin();
    let script =
        "git checkout -qb side; echo x > x; git add x; git commit -qm side; git checkout -q main
                  git merge -q --squash side; git commit -qm squashed; git push -q";
    let copy = clone(&world, "copy", script);
    world.mopup(&["sweep", "--all", "--yes"]).ok().never_says("warning");
    assert!(!copy.root.exists());
}

#[test]
fn a_clone_stays_while_a_known_repository_borrows_its_objects() {
    let world = world();
    world.repo("app").add_origin();
    let lender = clone(&world, "lender", "git clone -q --shared . ../borrower");
    clone(&world, "unrelated", "true");
    world.session("A", world.folder("borrower")).start().passes();
    lender.assert_sweep(&[("lender", "has-worktrees"), ("unrelated", "merged")]);
    lender.mopup(&["worktree", "abandon", "."]).exits(1).says("borrower");

    world.folder("borrower").sh("git repack -qad; rm .git/objects/info/alternates");
    lender.assert_sweep(&[("lender", "merged")]);
}
