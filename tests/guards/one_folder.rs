use mopup_test_support::{GATE, Session, World};
use serde_json::json;

use crate::{always_denied, permitted};

fn ways_to_a_worktree() -> Vec<serde_json::Value> {
    vec![
        Session::call("EnterWorktree", json!({"name": "x"})),
        Session::call("EnterWorktree", json!({"path": "/somewhere"})),
        Session::call("Agent", json!({"prompt": "p", "isolation": "worktree"})),
        Session::call(
            "Workflow",
            json!({"script": "await agent(\"x\",{isolation:\"worktree\"});"}),
        ),
        Session::call(
            "Workflow",
            json!({"script": "agent('x', {\n  'isolation' : `worktree`\n})"}),
        ),
        Session::bash_call("git -C . worktree add ../x"),
        Session::bash_call("sh -c '/usr/bin/git worktree add -b x ../x'"),
        Session::call("Monitor", json!({"command": "claude -w x -p hello"})),
    ]
}

#[test]
fn every_way_to_a_worktree_is_closed() {
    let world = World::new();
    let repo = world.repo("app");
    repo.policy("one-folder");
    let a = world.session("A", repo.path("src"));
    for call in ways_to_a_worktree() {
        a.ask(&call).denied().says("one-folder").says("`mopup policy either`");
    }
    let refusal = a.send(GATE, "WorktreeCreate", json!({"name": "x"})).exits(2).says("one-folder");
    assert_eq!(refusal.stdout, "");
    assert!(!repo.path(".claude").exists());
}

#[test]
fn the_other_policies_leave_them_open() {
    let world = World::new();
    let repo = world.repo("app");
    for policy in ["either", "worktrees"] {
        repo.policy(policy);
        ways_to_a_worktree()
            .iter()
            .for_each(|call| _ = world.session("A", &repo).ask(call).passes());
    }
}

#[test]
fn ordinary_agents_and_talk_of_worktrees_pass() {
    let world = World::new();
    let repo = world.repo("app");
    repo.policy("one-folder");
    let a = world.session("A", &repo);
    a.ask(&Session::call("Agent", json!({"prompt": "isolation: \"worktree\""}))).silent();
    a.ask(&Session::call(
        "Workflow",
        json!({"script": "// isolation: 'worktree'\nagent('worktree isolation')"}),
    ))
    .silent();
    permitted(&a, "git worktree list; echo git worktree add x");
    a.write("a", "x");
}

#[test]
fn a_folder_for_disposable_checkouts_is_exempt() {
    let world = World::new();
    let repo = world.repo("app");
    world.config("policy = \"one-folder\"\n[gate]\nexempt = [\"~/scratch\"]\n");
    let a = world.session("A", &repo);
    permitted(&a, "git worktree add --detach ~/scratch/old HEAD");
    always_denied(&a, "git worktree add ~/scratch/../elsewhere");
}

#[test]
fn without_its_client_settings_the_policy_says_so_and_lets_background_sessions_in() {
    let world = World::new();
    let repo = world.repo("app");
    repo.policy("one-folder");
    let (window, background) =
        (world.session("A", &repo).with_client(), world.session("B", &repo).with_client());
    window.status_file(json!({}));
    background.status_file(json!({"kind": "bg"}));
    let enter = Session::call("EnterWorktree", json!({"name": "x"}));
    assert!(window.start().for_user().contains("Run `mopup policy one-folder`"));
    window.ask(&enter).denied().says("stopped entering a worktree");
    background.ask(&enter).passes();
    background.send(GATE, "WorktreeCreate", json!({"name": "x"})).ok();

    repo.mopup(&["policy", "one-folder"]).ok();
    window.start().never_says("Run `mopup policy");
    background.ask(&enter).denied();
}
