//! The rarer forms of git commands, and commands of several operations.

use mopup_test_support::World;

use crate::{always_denied, denied_once, permitted, shared};

#[test]
fn a_word_that_could_be_a_path_or_a_commit_is_looked_up() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    repo.worktree("other", "other").commit_all("ahead");
    for command in [
        "git reset other",
        "git checkout -",
        "git checkout only-on-a-remote",
        "git update-ref main-worktree/HEAD other",
    ] {
        always_denied(&b, command).says("would move the branch under");
    }
    always_denied(&b, "git checkout a b").says("would discard");
    for command in ["git checkout b", "git checkout '[b]' src", "git reset b"] {
        permitted(&b, command).silent();
    }
}

#[test]
fn what_leaves_a_neighbours_file_alone_passes() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    for command in [
        "git add",
        "git -C src checkout -- .",
        "git checkout-index -f",
        "git checkout-index -f b",
        "git bisect good",
    ] {
        permitted(&b, command).silent();
    }
    always_denied(&b, "git checkout-index -f a").says("stopped `git checkout-index`");
    denied_once(&b, "git rm -f a").says("wrote it");
}

#[test]
fn a_private_index_holds_nobodys_work() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.bash("git add a");
    a.write("a", "staged, then changed again");
    for command in ["git add -A", "git rm --cached a", "git commit -m x", "git read-tree HEAD"] {
        always_denied(&b, command);
        permitted(&b, &format!("GIT_INDEX_FILE=../index {command}")).silent();
    }
}

#[test]
fn ending_a_merge_or_a_replay_reaches_what_a_neighbour_staged() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.bash("git add a");
    repo.write(".git/MERGE_HEAD", repo.git(&["rev-parse", "HEAD"]));
    for command in
        ["git merge --abort", "git rebase --abort", "git cherry-pick --abort", "git revert --skip"]
    {
        always_denied(&b, command).says("would discard");
    }
    always_denied(&b, "git merge --continue").says("would commit");
}

#[test]
fn a_new_file_is_guarded_only_from_what_is_known_to_reach_it() {
    let world = World::new();
    let repo = world.repo("app");
    repo.git(&["branch", "other"]);
    let (a, b) = (world.session("A", &repo), world.session("B", &repo));
    a.write(".env", "x");
    always_denied(&b, "git stash --all").says("would stash");
    a.write("new", "x");
    permitted(&b, "git checkout other -- .").silent();
    b.ask_bash("git clean -f $(cat list)").denied().says("cannot be told");
    b.end_turn();
    permitted(&b, "git clean -f $(cat list)").says("mopup restore");
    always_denied(&b, "git clean -f new $(cat list)");
}

#[test]
fn an_earlier_operation_excuses_a_later_one_only_if_it_surely_keeps_the_work() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    always_denied(&b, "git commit -m x -- $(cat list) && git reset --hard").says("would discard");
    a.bash("git commit -am done");
    a.write("new", "x");
    b.ask_write("new").denied();
    b.write("new", "both");
    always_denied(&b, "git clean -f");
    always_denied(&b, "git add new && git reset --hard").says("would discard");
    denied_once(&b, "git add new && git clean -f").says("would stage");
}

#[test]
fn only_the_exclusive_claim_of_a_live_session_guards_a_persons_changes() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    repo.write("b", "a person's");
    repo.mopup(&["claim", "--session", "A", "b"]).ok();
    permitted(&b, "git add b");
    repo.mopup(&["claim", "--exclusive", "--session", "A", "b"]).ok();
    always_denied(&b, "git add b");
    a.end("other").passes();
    permitted(&b, "git add b");
}

#[test]
fn the_advice_fits_the_policy_and_names_no_file_of_anybody_else() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    b.write("b", "x");
    repo.write("src/lib.rs", "a person's");
    b.ask_write("a").denied();
    always_denied(&b, "git reset --hard").says("`git restore --staged --worktree -- b`");
    b.write("a", "work of A\nand of B\n");
    always_denied(&b, "git reset --hard").says("`mopup undo --yes -- a b`");
    always_denied(&b, "git switch -c new").says("mopup worktree new");
    repo.policy("one-folder");
    always_denied(&b, "git switch -c new").says("Stay on this branch");
}

/// Any look at the files would trip over the damaged index, and be reported.
#[test]
fn beside_an_idle_neighbour_what_discards_nothing_is_not_looked_into() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.write(".git/index", "damaged");
    for command in [
        "git add -A && git commit -m x",
        "git stash",
        "git switch -c new",
        "git reset --soft HEAD~1",
        "git rebase main",
        "git rm --cached a",
        "rm -rf $(./what)",
    ] {
        permitted(&a, command).silent();
    }
}

#[test]
fn moving_along_a_branch_does_not_hide_that_someone_switched_to_it() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let ahead = repo.worktree("other", "other").commit_all("ahead");
    repo.git(&["switch", "-qc", "elsewhere"]);
    a.bash("git merge other");
    assert_eq!(repo.git(&["rev-parse", "HEAD"]), ahead);
    denied_once(&a, "git commit -am x").says(r#"from "main" to "elsewhere""#);
}
