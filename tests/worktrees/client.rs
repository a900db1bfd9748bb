//! Worktrees under the real Claude Code.

use mopup_test_support::client::{Call, Claude};
use mopup_test_support::{GATE, Repo, World};
use serde_json::json;

use crate::fixture::{RepoExt, files, pass};

/// The client with mopup, and with the gate making and removing its worktrees.
fn with_gate_in_charge(world: &World) -> Claude<'_> {
    let claude = Claude::with_mopup(world, &["--no-schedule"]);
    let entry =
        json!([{"hooks": [{"type": "command", "command": World::executable(GATE), "args": []}]}]);
    claude.edit_settings(|settings| {
        settings["hooks"]["WorktreeCreate"] = entry.clone();
        settings["hooks"]["WorktreeRemove"] = entry;
    });
    claude
}

fn enter(name: &str) -> Call {
    Call::new("EnterWorktree", json!({"name": name}))
}

fn exit_and_remove() -> Call {
    Call::new("ExitWorktree", json!({"action": "remove", "discard_changes": true}))
}

/// Its remote is ahead of what it has fetched, and it has a commit of its own.
fn diverged(world: &World) -> Repo<'_> {
    let repo = world.repo("app");
    repo.sh("printf '.env\\nsecrets/\\nnode_modules/\\n*.key\\n' > .gitignore
             printf '.env\\nsecrets/\\nplain\\n*.key\\n' > .worktreeinclude; git add -A; git commit -qm lists
             mkdir -p secrets node_modules/x; touch .env secrets/s plain src/a.key node_modules/x/b.key; ln -s a l.key");
    repo.add_origin();
    repo.sh("git clone -q ../origin.git ../other; cd ../other; touch remote; git add -A; git commit -qm remote; git push -q");

    repo.commit_file("unpushed", "");
    repo
}

#[test]
#[ignore = "needs the Claude Code client"]
fn the_gate_makes_the_worktree_that_the_client_would() {
    for base in ["fresh", "head"] {
        let [own, ours] = [false, true].map(|is_hooked| {
            let world = World::new();
            let claude =
                if is_hooked { with_gate_in_charge(&world) } else { Claude::alone(&world) };
            claude.edit_settings(|settings| settings["worktree"] = json!({"baseRef": base}));
            let repo = diverged(&world);
            assert_eq!(
                claude.headless(&repo, "main", &[], [enter("feat/one")]).failures(),
                [false]
            );
            assert_eq!(world.journal("worktree-made").len(), usize::from(is_hooked));
            let tree = world.folder("app/.claude/worktrees/feat+one");
            (files(&tree), tree.sh("git status -sb; git log --format=%s").stdout)
        });
        assert_eq!(ours, own);
    }
}

#[test]
#[ignore = "needs the Claude Code client"]
fn exit_worktree_removes_a_finished_folder_and_keeps_one_with_work() {
    let world = World::new();
    let (claude, repo) = (with_gate_in_charge(&world), world.repo("app"));
    let turns = [
        enter("done"),
        exit_and_remove(),
        enter("busy"),
        Call::bash("echo x > report"),
        exit_and_remove(),
    ];
    claude.headless(&repo, "main", &[], turns);
    assert!(!repo.path(".claude/worktrees/done").exists() && world.journal("swept").len() == 1);
    assert_eq!(repo.read(".claude/worktrees/busy/report"), "x\n");
}

#[test]
#[ignore = "needs the Claude Code client"]
fn an_isolated_subagents_unchanged_worktree_is_swept() {
    let world = World::new();
    let (claude, repo) = (with_gate_in_charge(&world), world.repo("app"));
    claude.model.script("reader", [Call::bash("ls")]);
    claude.model.script("writer", [Call::bash("echo x > report")]);
    claude.headless(
        &repo,
        "main",
        &[],
        ["reader", "writer"].map(|script| Call::agent(script).with("isolation", "worktree")),
    );
    pass(&world);
    let left = repo.sweep(&[]);
    assert_eq!((world.journal("worktree-made").len(), left.len()), (2, 1), "{left:#?}");
    assert!(left.values().all(|row| row["code"] == "untracked-files"));
}

#[test]
#[ignore = "needs the Claude Code client"]
fn work_left_in_the_clients_own_worktree_is_told_of_then_landed_and_swept_despite_its_lock() {
    let world = World::new();
    let (claude, repo) = (Claude::with_mopup(&world, &["--no-schedule"]), world.repo("app"));
    claude.headless(
        &repo,
        "first",
        &[],
        [enter("api"), Call::bash("touch api; git add api; git commit -qm api")],
    );
    pass(&world);
    assert!(repo.read(".git/worktrees/api/locked").starts_with("claude session"));
    assert!(repo.sweep(&[])["api"]["session"].is_string());

    let briefing =
        claude.headless(&repo, "second", &[], [Call::bash("mopup worktree land api")]).briefing();
    assert!(
        briefing.contains("stranded work") && briefing.contains("\"api\" (1 commit)"),
        "{briefing}"
    );
    pass(&world);
    assert!(repo.path("api").exists() && !repo.path(".claude/worktrees/api").exists());
}
