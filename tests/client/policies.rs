//! The two worktree policies, and the worktrees that the gate makes in the client's place.

use mopup_test_support::client::{Call, Claude, cue};
use mopup_test_support::{Repo, World};
use serde_json::json;

use crate::assert_holds;

fn enter_worktree(name: &str) -> Call {
    Call::new("EnterWorktree", json!({"name": name}))
}

fn checkouts(repo: &Repo) -> usize {
    repo.git(&["worktree", "list"]).lines().count()
}

#[test]
#[ignore = "needs the Claude Code client"]
fn one_folder_refuses_every_way_to_a_worktree_at_either_scope() {
    for scope in [&["--user"][..], &[]] {
        let world = World::new();
        let repo = world.repo("repo");
        let claude = Claude::with_mopup(&world, &[]);
        repo.mopup(&[&["policy", "one-folder"], scope].concat()).ok();

        let isolated = Call::agent("helper").with("isolation", "worktree");
        let shown = claude.headless(
            &repo,
            "main",
            &[],
            [enter_worktree("topic"), isolated, Call::write(repo.path("new"), "x")],
        );
        assert_eq!(shown.failures(), [true, true, false], "{:#?}", shown.results);
        shown.results[..2].iter().for_each(|result| assert_holds(&result.text, &["one-folder"]));
        let flag = ["-p", &cue("main"), "--worktree", "topic"];
        claude.finish(claude.command(repo.path("src")).args(flag)).exits(1).says("one-folder");
        assert_eq!(checkouts(&repo), 1);

        repo.mopup(&[&["policy", "either"], scope].concat()).ok();
        claude.finish(claude.command(&repo).args(["-p", "hello", "--worktree", "topic"])).ok();
        assert_eq!(checkouts(&repo), 2);
    }
}

#[test]
#[ignore = "needs the Claude Code client"]
fn a_background_session_can_write_under_one_folder_at_either_scope() {
    for scope in [&["--user"][..], &[]] {
        let world = World::new();
        let repo = world.repo("repo");
        let claude = Claude::with_mopup(&world, &[]);
        repo.mopup(&[&["policy", "one-folder"], scope].concat()).ok();
        let shown = claude.background(
            &repo,
            "main",
            [Call::write(repo.path("new"), "x"), enter_worktree("topic")],
        );
        assert_eq!(shown.failures(), [false, true], "{:#?}", shown.results);
        assert_eq!((repo.read("new").as_str(), checkouts(&repo)), ("x", 1));
    }
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn one_folder_that_came_with_a_clone_is_announced_and_traps_no_background_session() {
    let world = World::new();
    let repo = world.repo("repo");
    repo.policy("one-folder");
    repo.commit_all("one folder");
    let claude = Claude::with_mopup(&world, &[]);
    let inside = repo.path(".claude/worktrees/topic/new");
    let shown = claude.background(
        &repo,
        "main",
        [Call::write(repo.path("new"), "x"), enter_worktree("topic"), Call::write(inside, "x")],
    );
    assert_eq!(shown.failures(), [true, false, false], "{:#?}", shown.results);

    let window = claude.open(&repo, "window", &[]);
    window.terminal.wait_for("mopup policy one-folder");
    assert_eq!(window.play("enter", [enter_worktree("other")]).failures(), [true]);
}

#[test]
#[ignore = "needs the Claude Code client"]
fn worktrees_keeps_writes_out_of_the_main_checkout_and_shows_the_way() {
    let world = World::new();
    let repo = world.repo_with("repo", &["-b", "trunk"]);
    let claude = Claude::with_mopup(&world, &["--policy", "worktrees"]);
    let write = |path: &str| Call::write(repo.path(path), "x");
    let turns = [
        write("new"),
        write("build.log"),
        enter_worktree("topic"),
        write(".claude/worktrees/topic/new"),
    ];
    let shown = claude.headless(&repo, "main", &[], turns);
    assert_eq!(shown.failures(), [true, false, false, false], "{:#?}", shown.results);
    assert_holds(&shown.results[0].text, &["EnterWorktree"]);
    assert!(!repo.path("new").exists());

    let flagged = claude.headless(
        &repo,
        "flag",
        &["--worktree", "flag"],
        [write(".claude/worktrees/flag/new")],
    );
    assert_eq!(flagged.failures(), [false], "{:#?}", flagged.results);
    let background =
        claude.background(&repo, "bg", [enter_worktree("bg"), write(".claude/worktrees/bg/new")]);
    assert_eq!(background.failures(), [false, false], "{:#?}", background.results);
}

/// Has a session make a worktree in a clone that is ahead of its origin, and describes the result.
fn worktree_made(by_gate: bool, base_ref: Option<&str>) -> Vec<String> {
    let world = World::new();
    let origin = world.repo("origin");
    origin.write(".worktreeinclude", ".env\ntarget/cache/\nuntracked\n");
    origin.commit_all("pushed");
    origin.git(&["clone", "-q", ".", "../repo"]);
    let repo = world.folder("repo");
    repo.policy("either");
    repo.commit_all("not pushed");
    for file in [".env", "src/.env", "target/cache/x", "target/other", "unlisted.log", "untracked"]
    {
        repo.write(file, file);
    }
    let claude = if by_gate {
        Claude::with_mopup(&world, &["--policy", "one-folder"])
    } else {
        Claude::alone(&world)
    };
    if let Some(base_ref) = base_ref {
        claude.edit_settings(|settings| settings["worktree"]["baseRef"] = base_ref.into());
    }
    let shown =
        claude.headless(&repo, "main", &[], [enter_worktree("fix/login"), Call::bash("pwd")]);
    assert_eq!(shown.failures(), [false, false], "{:#?}", shown.results);
    let is_locked_by_client =
        repo.git(&["worktree", "list", "--porcelain"]).contains("locked claude");
    assert_eq!(is_locked_by_client, !by_gate, "the wrong party made it");

    let made = world.folder(shown.results[1].text.lines().next().unwrap());
    vec![
        made.root.strip_prefix(&repo).unwrap().display().to_string(),
        made.git(&["status", "--branch", "--porcelain", "--ignored", "-uall"]),
        made.git(&["log", "--format=%s"]),
    ]
}

#[test]
#[ignore = "needs the Claude Code client"]
fn the_gates_worktree_has_the_place_branch_base_and_files_of_the_clients() {
    for (base_ref, tip) in [(None, "pushed"), (Some("head"), "not pushed")] {
        let clients = worktree_made(false, base_ref);
        assert!(clients[1].contains("!! .env") && clients[2].starts_with(tip), "{clients:#?}");
        assert_eq!(worktree_made(true, base_ref), clients);
    }
}
