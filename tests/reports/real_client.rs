//! What reaches the model under the real Claude Code client.

use mopup_test_support::World;
use mopup_test_support::client::{Call, Claude};

use crate::{hook_settings, script};

#[test]
#[ignore = "needs the Claude Code client"]
fn the_model_hears_of_an_empty_hook_and_of_a_git_command_that_was_cut_short() {
    let world = World::new();
    let repo = world.repo("app");
    let claude = Claude::with_mopup(&world, &[]);
    script(&repo, "guard.sh", "");
    repo.write(".claude/settings.json", hook_settings("./guard.sh").to_string());
    repo.commit_all("an empty guard");
    script(&repo, ".git/hooks/pre-commit", "#!/bin/sh\n: >a\nkill -9 $PPID\n");

    let shown =
        claude.headless(&repo, "commit", &[], [Call::bash("git commit --allow-empty -m x")]);
    let heard = format!("{}\n{}", shown.context, shown.results[0].text);
    for words in ["guard.sh\" is empty", "a git command was cut short", "Now empty: \"a\""] {
        assert!(
            heard.contains(words),
            "{words:?} is not in:\n{}\n{:?}",
            shown.briefing(),
            shown.results
        );
    }
}
