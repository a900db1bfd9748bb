//! Commands that end the terminal in which a neighbour works. They are only judged, never run.

use mopup_test_support::{POSTER, RunExt, World};
use serde_json::json;

use crate::fixture::{denied, permitted, simulate};

fn start_neighbour(world: &World, client: &str) {
    let payload = world.session("A", &world.root).payload("SessionStart", json!({}));
    let mut poster = world.command(POSTER);
    poster.env("CLAUDE_CODE_SESSION_ID", "A").env("CLAUDE_PID", client);
    poster.run_with(payload.to_string()).passes();
}

#[test]
fn a_zellij_or_screen_session_with_a_neighbour_in_it_stays() {
    for (server, ending, harmless) in [
        (
            "zellij --server /run/zellij/theirs",
            ["zellij kill-all-sessions -y", "zellij kill-session theirs"],
            ["zellij list-sessions", "zellij kill-session spare", "zellij attach theirs"],
        ),
        (
            "SCREEN -S theirs",
            ["screen -X quit", "screen -S theirs -X quit"],
            ["screen -S quit", "screen -S spare -X quit", "screen -S theirs -X detach"],
        ),
    ] {
        let world = World::new();
        let table = json!({"processes": [
            {"pid": 1, "ppid": 0, "command": "init"},
            {"pid": 50, "ppid": 1, "command": server},
            {"pid": 100, "ppid": 50, "command": "claude"},
        ]});
        simulate(&world, table);
        start_neighbour(&world, "100");
        let here = world.folder("");
        for command in ending {
            denied(&here, command).says(r#"session "A""#);
        }
        for command in harmless {
            permitted(&here, command);
        }
    }
}

#[test]
#[ignore = "needs tmux"]
fn tmux_may_end_the_panes_and_windows_beside_a_neighbours() {
    let world = World::new();
    let tmux = |args: &str| world.command("tmux").args(args.split(' ')).run().ok().stdout;
    // The neighbour is in %0. %1 shares its window, and %2 its session.
    let client = tmux("new -d -s theirs -P -F #{pane_pid} cat");
    tmux("split-window -t theirs cat");
    tmux("new-window -t theirs: cat");
    start_neighbour(&world, client.trim());
    let here = world.folder("");
    for command in [
        "killp -t %0",
        "respawn-pane -k -t %0",
        "kill-window -t %1",
        "respawn-window -k -t %1",
        "respawnw -k -t %1",
    ] {
        denied(&here, &format!("tmux {command}")).says(r#"session "A""#);
    }
    for command in [
        "kill-pane -t %1",
        "kill-window -t %2",
        "kill-session -C -t theirs",
        "respawn-pane -t %0",
        "respawn-pane -k -t %1",
        "respawn-window -t %1",
        "select-pane -t %0",
    ] {
        permitted(&here, &format!("tmux {command}"));
    }
}
