//! Merged pull requests, as a stand-in for `gh` reports them.

use mopup_test_support::{Repo, World};
use serde_json::{Value, json};

use crate::fixture::{RepoExt, pass, stand_in, world};

fn hosted(world: &World) -> Repo<'_> {
    let repo = world.repo("app");
    repo.git(&["remote", "add", "origin", "https://github.invalid/team/app"]);
    repo
}

fn merged(head: &str) -> Value {
    json!({"number": 7, "state": "MERGED", "baseRefName": "main", "headRefOid": head})
}

fn replies(world: &World, reply: impl ToString, code: i32) {
    world.write("reply", reply.to_string());
    stand_in(world, "gh", &format!("echo \"$*\" >> $W/asked; cat $W/reply; exit {code}"));
}

#[test]
fn only_a_pull_request_with_that_very_tip_counts_and_one_question_serves_all() {
    let world = world();
    let repo = hosted(&world);
    let exact = repo.tree_with_commit("exact").tip("HEAD");
    let behind = repo.tree_with_commit("behind");
    let last = behind.commit_file("fix", "");
    behind.git(&["reset", "-q", "--hard", "HEAD~1"]);
    let ahead = repo.tree_with_commit("ahead");
    let earlier = ahead.tip("HEAD");
    ahead.commit_file("more", "");
    let (mut stacked, mut open) = (
        merged(&repo.tree_with_commit("stacked").tip("HEAD")),
        merged(&repo.tree_with_commit("open").tip("HEAD")),
    );
    (stacked["baseRefName"], open["state"]) = ("other".into(), "OPEN".into());
    replies(
        &world,
        json!([
            merged(&exact),
            merged(&last),
            merged(&earlier),
            merged(&"f".repeat(40)),
            merged(&"-".repeat(40)),
            stacked,
            open
        ]),
        0,
    );

    let rows = repo.assert_sweep(&[
        ("exact", "pull-request"),
        ("behind", "pull-request"),
        ("ahead", "unmerged"),
        ("stacked", "unmerged"),
        ("open", "unmerged"),
    ]);
    assert_eq!(rows["exact"]["reason"], "merged as pull request #7");
    assert_eq!(world.folder("").read("asked").lines().count(), 1);
}

#[test]
fn a_failing_cut_off_or_paged_reply_keeps_the_folder_and_is_told_of() {
    let world = world();
    let repo = hosted(&world);
    let whole = json!([merged(&repo.tree_with_commit("topic").tip("HEAD"))]).to_string();
    let page = Value::from(vec![merged(&"f".repeat(40)); 500]).to_string();
    for (reply, code, said) in [
        (whole.as_str(), 1, "gh failed"),
        (&whole[..whole.len() - 1], 0, "not a list"),
        (&page, 0, "only the latest 500"),
    ] {
        replies(&world, reply, code);
        repo.mopup(&["sweep", "--yes"]).ok().says("1 commit not on main").says(said);
    }
    replies(&world, "", 4);
    repo.mopup(&["sweep", "--yes"]).ok().says("1 commit not on main").never_says("warning");
}

#[test]
fn gh_is_not_asked_when_that_is_turned_off() {
    let world = world();
    let repo = hosted(&world);
    replies(&world, json!([merged(&repo.tree_with_commit("topic").tip("HEAD"))]), 0);
    world.config("[sweep]\nask_github = false\n");
    repo.assert_sweep(&[("topic", "unmerged")]);
    assert!(!world.root.join("asked").exists());
}

fn questions(world: &World) -> usize {
    std::fs::read_to_string(world.root.join("asked")).unwrap_or_default().lines().count()
}

#[test]
fn gh_is_not_asked_without_a_hosted_origin_or_an_unmerged_worktree() {
    let world = world();
    replies(&world, "[]", 0);
    let (repo, local) = (hosted(&world), world.repo("local"));
    repo.tree("merged");
    repo.sweep(&[]);
    local.tree_with_commit("open");
    local.sweep(&[]);
    local.add_origin();
    local.sweep(&[]);
    assert_eq!(questions(&world), 0);
}

#[test]
fn a_pass_asks_only_about_finished_work_and_not_again_while_its_survey_is_fresh() {
    let world = World::new();
    let repo = hosted(&world);
    let tree = repo.tree_with_commit("topic");
    replies(&world, "[]", 0);
    tree.mopup(&["worktree", "register", "."]).ok();
    pass(&world);
    assert_eq!(questions(&world), 0);

    tree.mopup(&["worktree", "finish"]).ok();
    world.set_clock(std::time::Duration::from_secs(31 * 60));
    pass(&world);
    let asked = questions(&world);
    pass(&world);
    assert!(asked > 0 && questions(&world) == asked && tree.root.exists());

    replies(&world, json!([merged(&tree.tip("HEAD"))]), 0);
    world.set_clock(std::time::Duration::from_secs(62 * 60));
    pass(&world);
    assert!(!tree.root.exists());
}

#[test]
fn a_machine_without_gh_gets_no_warning() {
    let world = world();
    let repo = hosted(&world);
    repo.tree_with_commit("topic");
    stand_in(&world, "git", "exec $REAL \"$@\"");
    world.set_env("PATH", world.root.join("bin"));
    repo.mopup(&["sweep", "--yes"]).ok().says("1 commit not on main").never_says("warning");
}
