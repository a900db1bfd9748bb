use mopup_test_support::{Session, World};
use serde_json::json;

use crate::{always_denied, permitted};

#[test]
fn no_policy_lets_a_worktree_be_removed_by_force() {
    let world = World::new();
    let repo = world.repo("app");
    repo.worktree("trees/x", "x");
    repo.worktree("app/.claude/worktrees/y", "y");
    let a = world.session("A", &repo);
    let forceful = [
        "git worktree remove --force ../trees/x",
        "git worktree remove -f \"$unknown\"",
        "rm -rf ../trees/x",
        "rm -r ../trees/x/",
        "rm -rf ../trees",
        "rm -rf .claude",
        "for tree in ../trees/*; do rm -rf $tree; done",
        "git clean -ffd",
        "fuser -k ../trees/x",
        "lsof -t +D ../trees/x | xargs kill",
    ];
    for policy in ["either", "one-folder", "worktrees"] {
        repo.policy(policy);
        forceful.iter().for_each(|command| _ = always_denied(&a, command).says("mopup sweep"));
    }
    always_denied(&world.session("B", &world.home), "rm -rf ../trees");
}

#[test]
fn ordinary_folders_and_scratch_repositories_may_go() {
    let world = World::new();
    let repo = world.repo("app");
    repo.worktree("app/.claude/worktrees/x", "x");
    world.repo("scratch/repo").worktree("scratch/linked", "x");
    let a = world.session("A", &repo);
    for command in [
        "rm -rf .claude/worktrees/x/target",
        "rm -rf ../scratch",
        "git clean -ffd src",
        "git clean -ffdX",
        "git clean -fd",
    ] {
        permitted(&a, command);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_worktree_may_go() {
    let world = World::new();
    let repo = world.repo("app");
    std::os::unix::fs::symlink(repo.worktree("linked", "x").root, world.root.join("link")).unwrap();
    let a = world.session("A", &repo);
    permitted(&a, "rm -rf ../link");
    always_denied(&a, "rm -rf ../link/");
}

#[test]
fn a_worktree_stays_while_a_live_session_is_in_it() {
    let world = World::new();
    let repo = world.repo("app");
    let linked = repo.worktree("trees/x", "x");
    let (a, b) = (world.session("A", &repo), world.session("B", linked.path("src")).with_client());
    b.start().passes();
    for command in [
        "git worktree remove ../trees/x",
        "git worktree remove x",
        "git worktree move ../trees/x ../y",
    ] {
        always_denied(&a, command).says(r#"session "B" is working in it"#);
    }
    always_denied(&b, "git worktree remove x").says("you are in it");
    let exit = Session::call("ExitWorktree", json!({"action": "remove"}));
    b.ask(&exit).passes();
    world.session("C", &linked).ask(&exit).denied();
    world
        .session("C", &linked)
        .ask(&Session::call("ExitWorktree", json!({"action": "keep"})))
        .silent();
    world.session("C", &linked).end("other").passes();
    b.crash();
    permitted(&a, "git worktree remove ../trees/x");
}

#[test]
fn subagents_and_sessions_from_before_the_install_count_as_occupants() {
    let world = World::new();
    let repo = world.repo("app");
    let (x, y) = (repo.worktree("x", "x"), repo.worktree("y", "y"));
    let a = world.session("A", &repo);
    a.start().passes();
    a.subagent("helper").in_folder(&x).start().passes();
    always_denied(&a, "git worktree remove ../x").says("(helper)");
    let unheard = world.session("old", &y).with_client();
    unheard.status_file(json!({}));
    always_denied(&a, "git worktree remove ../y").says(r#"session "old""#);
    always_denied(&world.session("B", &world.root), "rm -rf app x y");
}

#[test]
fn a_repository_is_not_deleted_from_under_a_session() {
    let world = World::new();
    let a = world.session("A", world.repo("app"));
    a.start().passes();
    let b = world.session("B", &world.root);
    always_denied(&b, "rm -rf app").says(r#"session "A""#);
    a.end("other").passes();
    permitted(&b, "rm -rf app");
}

#[test]
fn a_sessions_own_folder_stays_but_one_that_it_stepped_into_may_go() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("target/out", "");
    world.write("notes/plan", "");
    let a = world.session("A", repo.path("src")).with_client();
    a.status_file(json!({}));
    a.in_folder(repo.path("target")).start().passes();
    world.session("B", world.root.join("notes")).start().passes();
    let c = world.session("C", &repo);
    always_denied(&c, "rm -rf src").says(r#"session "A""#);
    always_denied(&c, "rm -rf ../notes").says(r#"session "B""#);
    permitted(&c, "rm -rf target");
}
