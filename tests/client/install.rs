//! Whether the client takes the settings as they were meant.

use std::fs;

use mopup_test_support::client::{Call, Claude, installer};
use mopup_test_support::{CHECKER, GATE, RunExt, World};

use crate::assert_holds;

#[test]
#[ignore = "needs the Claude Code client"]
fn the_example_settings_work_as_they_are_until_uninstall() {
    let world = World::new();
    let repo = world.repo("repo");
    repo.policy("worktrees");
    let claude = Claude::alone(&world);
    world.write("home/.claude/settings.json", include_str!("../../settings.example.json"));
    let write = |name| {
        claude.headless(
            &repo,
            name,
            &["--allowedTools", "Write"],
            [Call::write(repo.path("new"), "x")],
        )
    };
    assert_holds(&write("guarded").results[0].text, &["hook error", "worktree"]);
    world.mopup(&["uninstall"]).ok();
    assert_eq!(write("unguarded").failures(), [false]);
}

#[test]
#[ignore = "needs the Claude Code client"]
fn an_emptied_guard_blocks_calls_only_under_strict() {
    for (guard, args, blocks) in
        [(GATE, &["--strict"][..], true), (CHECKER, &["--strict"], true), (GATE, &[], false)]
    {
        let world = World::new();
        let repo = world.repo("repo");
        let claude = Claude::with_mopup(&world, args);
        let empty_it = Call::bash(&format!(
            "truncate -s 0 {}",
            world.home.join(".local/bin").join(guard).display()
        ));
        let shown =
            claude.headless(&repo, "main", &[], [empty_it, Call::write(repo.path("new"), "x")]);
        assert_eq!(shown.failures(), [false, blocks], "{guard}: {:#?}", shown.results);
        assert_eq!(fs::exists(repo.path("new")).unwrap(), !blocks);
    }
}

#[test]
#[ignore = "needs the Claude Code client"]
fn hooks_for_one_project_run_from_its_subfolders_and_from_a_path_with_spaces() {
    let world = World::new();
    let [guarded, other] = ["guarded", "other"].map(|name| world.repo(name));
    other.policy("worktrees");
    let claude = Claude::alone(&world);
    let mut install = installer(&world);
    install.env("INSTALL_DIR", world.root.join("my $tools")).current_dir(&guarded);
    install.args(["--project", "--policy", "worktrees"]).run().ok();
    for (repo, is_denied) in [(guarded, true), (other, false)] {
        let shown = claude.headless(
            repo.path("src"),
            "main",
            &[],
            [Call::write(repo.path("src/new"), "x")],
        );
        assert_eq!(shown.failures(), [is_denied], "{:#?}", shown.results);
    }
}
