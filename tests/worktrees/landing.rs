//! `mopup worktree land`.

use mopup_test_support::{Repo, World};

use crate::fixture::{RepoExt, before_git, files, pass};

fn state(repo: &Repo) -> impl PartialEq + std::fmt::Debug + use<> {
    (
        files(repo),
        repo.sh("git status --porcelain; git for-each-ref; git worktree list; ls .git").stdout,
    )
}

#[test]
fn work_is_merged_never_pushed_and_then_swept() {
    let world = World::new();
    let repo = world.repo("app");
    repo.add_origin();
    let (first, (api, docs)) =
        (repo.tip("main"), (repo.tree_with_commit("api"), repo.tree_with_commit("docs")));
    api.mopup(&["worktree", "land"])
        .ok()
        .says("Landed \"api\" on \"main\": 1 commit")
        .says("worktree.baseRef");
    assert_eq!([repo.tip("main"), repo.tip("ORIG_HEAD")], [api.tip("HEAD"), first.clone()]);
    world.write("home/.claude/settings.json", r#"{"worktree": {"baseRef": "head"}}"#);
    repo.mopup(&["worktree", "land", "docs"]).ok().never_says("baseRef");

    assert_eq!(repo.tip("main^2"), docs.tip("HEAD"));
    assert_eq!(repo.git(&["log", "-1", "--format=%s"]), "Merge branch 'docs'");
    assert_eq!(
        (repo.read("docs"), repo.git(&["status", "--porcelain"])),
        ("docs".into(), String::new())
    );
    assert_eq!(world.folder("origin.git").tip("main"), first);
    repo.mopup(&["worktree", "land", "docs"]).ok().says("already");
    assert_eq!(world.journal("landed").len(), 2);
    pass(&world);
    assert!(!api.root.exists() && !docs.root.exists());
}

#[test]
fn a_conflict_changes_nothing_and_names_its_files() {
    let world = World::new();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    tree.commit_file("src/lib.rs", "mine\n");
    repo.commit_file("src/lib.rs", "theirs\n");
    let before = (state(&repo), files(&tree));
    repo.mopup(&["worktree", "land", "x"])
        .exits(1)
        .says("conflicts with \"main\" in \"src/lib.rs\"");
    assert_eq!((state(&repo), files(&tree)), before);
}

#[test]
fn all_goes_on_after_a_failure_and_leaves_live_sessions_alone() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree("clashing").commit_file("a", "mine\n");
    repo.commit_file("a", "theirs\n");
    repo.tree_with_commit("fine").write("report", "not committed");
    world.session("A", repo.tree_with_commit("busy")).start().passes();
    repo.mopup(&["worktree", "land", "--all"])
        .exits(1)
        .says("\"clashing\" was not landed")
        .says("1 uncommitted file");
    assert_eq!(["fine", "busy"].map(|file| repo.path(file).exists()), [true, false]);
}

#[test]
fn the_check_runs_on_the_merged_result_and_only_from_the_users_config() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree_with_commit("x");
    repo.tree_with_commit("y");
    repo.commit_file(".mopup.toml", "[sweep]\nland_check = \"false\"\n");
    world.config("[sweep]\nland_check = \"if test -e x && test -e .mopup.toml; then echo both are here; exit 1; fi\"\n");
    let before = state(&repo);
    repo.mopup(&["worktree", "land", "x"]).exits(1).says("\n  both are here");
    assert_eq!(state(&repo), before);
    repo.mopup(&["worktree", "land", "y"]).ok();
    world.config("");
    repo.mopup(&["worktree", "land", "x"]).ok();
}

#[test]
fn a_commit_to_main_during_the_check_is_not_lost() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree_with_commit("x");
    world.config(format!(
        "[sweep]\nland_check = \"git -C {} commit -q --allow-empty -m meanwhile\"\n",
        repo.root.display()
    ));
    repo.mopup(&["worktree", "land", "x"]).exits(1).says("has moved");
    assert_eq!(repo.git(&["log", "-1", "--format=%s"]), "meanwhile");
}

#[test]
fn an_edit_at_the_last_moment_is_not_overwritten_and_is_named() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree("x").commit_file("a", "mine\n");
    let before = repo.tip("main");
    world.config("[sweep]\nland_check = \"touch ~/checked\"\n");
    before_git(&world, "*diff-tree*", "[ ! -e $W/home/checked ] || echo meanwhile > $W/app/a");
    repo.mopup(&["worktree", "land", "x"]).exits(1).says("overwrite uncommitted work: \"a\"");
    assert_eq!((repo.tip("main"), repo.read("a")), (before, "meanwhile\n".into()));
}

#[test]
fn neighbours_work_in_the_main_checkout_is_respected() {
    let world = World::new();
    let repo = world.repo("app");
    repo.sh("git config merge.autoStash true; git config branch.main.mergeOptions --squash");
    repo.tree("edits").commit_file("a", "mine\n");
    repo.tree("adds").sh("echo mine > .env; git add -f .env; git commit -qm env");
    repo.tree("claimed").commit_file("src/lib.rs", "mine\n");
    let beside = repo.tree_with_commit("beside");
    world.session("A", &repo).write("a", "uncommitted\n");
    repo.sh("echo secret > .env; echo staged > b; git add b");
    repo.mopup(&["claim", "--exclusive", "--session", "B", "src"]).ok();

    let before = state(&repo);
    repo.mopup(&["worktree", "land", "edits"]).exits(1).says("by session \"A\"").says("\"a\"");
    repo.mopup(&["worktree", "land", "adds"]).exits(1).says("uncommitted work in").says("\".env\"");
    repo.mopup(&["worktree", "land", "claimed"]).exits(1).says("session \"B\"");
    assert_eq!(state(&repo), before);
    repo.mopup(&["worktree", "land", "beside"]).ok();
    assert_eq!(
        (repo.tip("main"), repo.git(&["status", "--porcelain"])),
        (beside.tip("HEAD"), " M a\nM  b".into())
    );
}

#[test]
fn a_branch_lands_while_the_main_checkout_is_on_another() {
    let world = World::new();
    let repo = world.repo("app");
    let tip = repo.tree_with_commit("idea").tip("HEAD");
    repo.sh("git worktree remove ../trees/idea; git checkout -qb side");
    repo.mopup(&["worktree", "land", "idea"]).ok();
    assert_eq!((repo.tip("main"), repo.path("idea").exists()), (tip, false));
    repo.mopup(&["worktree", "land", "nothing"]).exits(1).says("no worktree or branch");
}

#[test]
fn nothing_lands_during_an_operation_on_either_side() {
    let world = World::new();
    let repo = world.repo("app");
    let tree = repo.tree_with_commit("x");
    for side in [&tree, &repo] {
        side.git(&["bisect", "start"]);
        repo.mopup(&["worktree", "land", "x"]).exits(1).says("a bisect is in progress");
        side.git(&["bisect", "reset"]);
    }
}

#[test]
fn a_check_that_outruns_its_limit_lands_nothing() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree_with_commit("x");
    world.config("[sweep]\nland_check = \"exec sleep 600\"\nland_check_limit = \"1s\"\n");
    let before = state(&repo);
    repo.mopup(&["worktree", "land", "x"]).exits(1).says("\"x\" was not landed");
    assert_eq!(state(&repo), before);
}

#[test]
fn work_that_only_the_remotes_default_branch_has_is_still_landed() {
    let world = World::new();
    let repo = world.repo("app");
    repo.add_origin();
    let tree = repo.tree_with_commit("x");
    tree.git(&["push", "-q", "origin", "HEAD:main"]);
    repo.mopup(&["worktree", "land", "x"]).ok().says("1 commit");
    assert_eq!(repo.tip("main"), tree.tip("HEAD"));
}

#[test]
fn a_git_that_cannot_try_the_merge_is_not_taken_for_a_conflict() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree_with_commit("x");
    let before = repo.commit_file("b", "moved on\n");
    for (code, said) in [(129, "needs git 2.38"), (1, "cannot merge it: no luck")] {
        before_git(&world, "*merge-tree*", &format!("echo no luck >&2; exit {code}"));
        repo.mopup(&["worktree", "land", "x"]).exits(1).says(said);
    }
    assert_eq!(repo.tip("main"), before);
}

#[test]
fn an_exclusive_claim_stops_a_landing_unless_it_is_the_owners() {
    let world = World::new();
    let repo = world.repo("app");
    world
        .session("A", &repo)
        .bash("git worktree add -q ../trees/x; git worktree add -q ../trees/y");
    world.folder("trees/x").commit_file("a", "mine\n");
    world.folder("trees/y").commit_file("b", "mine\n");
    repo.mopup(&["claim", "--exclusive", "--session", "A", "a"]).ok();
    repo.mopup(&["claim", "--exclusive", "--session", "B", "b"]).ok();
    repo.mopup(&["worktree", "land", "x", "y"]).exits(1).says("session \"B\"");
    assert_eq!([repo.read("a"), repo.read("b")], ["mine\n", "b\n"]);
    assert_eq!(world.journal("landed")[0]["session"], "A");
}

#[test]
fn the_files_arrive_wherever_the_default_branch_is_checked_out() {
    let world = World::new();
    let (repo, library) = (world.repo("app"), world.repo("library"));
    repo.git(&["submodule", "add", "-q", library.root.to_str().unwrap(), "lib"]);
    library.sh("git checkout -qb side; git worktree add -q ../linked main");
    for (name, place) in [("x", "app/lib"), ("y", "linked")] {
        let checkout = world.folder(place);
        checkout.tree_with_commit(name).mopup(&["worktree", "land"]).ok();
        assert_eq!(checkout.read(name), name);
        assert_eq!(checkout.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn a_failure_while_the_files_are_updated_changes_nothing() {
    let world = World::new();
    let repo = world.repo("app");
    repo.commit_file(".gitattributes", "*.bin filter=absent\n");
    repo.tree("x").sh("echo new > a; git rm -q b; echo new > m.bin; echo new > z; git add -A; git commit -qm work");
    repo.sh(
        "git config filter.absent.smudge no-such-program; git config filter.absent.required true",
    );
    repo.write("src/lib.rs", "uncommitted\n");
    let before = state(&repo);
    repo.mopup(&["worktree", "land", "x"]).exits(1).says("filter");
    assert_eq!(state(&repo), before);
}
