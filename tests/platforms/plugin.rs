//! The Claude Code plugin and its marketplace file.

use std::fs;

use mopup_test_support::{POSTER, RunExt, World};
use serde_json::Value;

use crate::in_checkout;

fn json(path: &str) -> Value {
    serde_json::from_slice(&fs::read(in_checkout(path)).unwrap()).unwrap()
}

#[test]
fn it_registers_what_init_does_and_has_this_version() {
    assert_eq!(json("plugin/hooks/hooks.json")["hooks"], json("settings.example.json")["hooks"]);
    assert_eq!(json("plugin/.claude-plugin/plugin.json")["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn only_the_other_copy_of_a_hook_is_taken_for_its_twin() {
    let world = World::new();
    let repo = world.repo("repo");
    world.session("api", &repo).write("a", "theirs");
    let docs = world.session("docs", &repo);
    let is_briefed = |plugin_root: &str| {
        let start = docs.payload("SessionStart", serde_json::json!({"source": "compact"}));
        let mut poster = docs.command(POSTER);
        poster
            .env("CLAUDE_PLUGIN_ROOT", plugin_root)
            .run_with(start.to_string())
            .for_model()
            .contains("api")
    };
    assert_eq!(
        ["", "", "/plugin", "/plugin", ""].map(is_briefed),
        [true, true, false, true, false]
    );
}

#[cfg(unix)]
mod under_the_client {
    use mopup_test_support::client::{Call, Claude, Turn};

    use super::*;

    fn add_plugin(claude: &Claude) {
        let plugin = || {
            let mut command = claude.command(&claude.world.root);
            command.arg("plugin");
            command
        };
        // A copy, since the client may copy the whole folder, and the checkout holds the build.
        let market = claude.world.root.join("my market");
        fs::create_dir(&market).unwrap();
        let parts = [".claude-plugin", "plugin"].map(in_checkout);
        claude.world.command("cp").arg("-R").args(parts).arg(&market).run().ok();
        plugin().args(["marketplace", "add"]).arg(&market).run().ok();
        plugin().args(["install", "mopup@mopup"]).run().ok();
    }

    /// A neighbour has written `a`. The session must be briefed once, stopped once, and then let by.
    fn check_a_session_beside_a_neighbour(claude: &Claude) {
        let world = claude.world;
        let repo = world.repo("repo");
        let neighbour = world.session("neighbour", &repo).with_client();
        neighbour.start().ok();
        neighbour.write("a", "theirs");

        repo.write("b", "a person's edit");

        let write = Call::write(repo.path("a"), "mine");
        let turns: [Turn; 5] = [
            Call::bash("git reset --hard").into(),
            write.clone().into(),
            Call::read(repo.path("a")).into(),
            write.into(),
            Call::bash("git checkout -- b").into(),
        ];
        let shown = claude.headless(&repo, "work", &[], turns);
        assert_eq!(shown.failures(), [true, true, false, false, false], "{:#?}", shown.results);
        assert!(shown.results[2].text.contains("theirs"));
        assert_eq!(repo.read("a"), "mine");
        assert_eq!(shown.context.matches("`mopup restore ").count(), 1, "{}", shown.context);
        let briefings = shown.context.lines().filter(|line| line.contains("neighbou"));
        assert_eq!(briefings.count(), 1, "{}", shown.context);
        assert_eq!(world.journal("denied").len(), 2, "{:#?}", world.journal("denied"));
        assert_eq!(world.journal("fault"), [Value::Null; 0]);
    }

    #[test]
    #[ignore = "needs the Claude Code client"]
    fn it_passes_strict_validation() {
        let world = World::new();
        let claude = Claude::alone(&world);
        for manifest in [".", "plugin"] {
            let mut validate = claude.command(&world.root);
            validate.args(["plugin", "validate", "--strict"]).arg(in_checkout(manifest)).run().ok();
        }
    }

    #[test]
    #[ignore = "needs the Claude Code client"]
    fn alone_it_briefs_and_guards() {
        let world = World::new();
        let claude = Claude::alone(&world);
        add_plugin(&claude);
        check_a_session_beside_a_neighbour(&claude);
    }

    #[test]
    #[ignore = "needs the Claude Code client"]
    fn beside_init_nothing_happens_twice() {
        let world = World::new();
        let claude = Claude::with_mopup(&world, &[]);
        add_plugin(&claude);
        check_a_session_beside_a_neighbour(&claude);
    }
}
