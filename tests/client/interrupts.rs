//! What a person writes around a call that they interrupt, refuse or keep waiting is not the agent's.

use mopup_test_support::client::{Call, Claude, Window, cue};
use mopup_test_support::{Repo, World, wait_until};
use serde_json::json;

fn is_an_agents(repo: &Repo, file: &str) -> bool {
    repo.mopup(&["blame", file, "--json"]).ok().json()["lines"][0]["session"].is_string()
}

fn stop(window: &Window) {
    window.terminal.press("Escape");
    wait_until("it is at its prompt", || window.status()["status"] == "idle");
    // File times may lag by a tick.
    std::thread::sleep(std::time::Duration::from_millis(100));
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn an_interrupted_command_has_what_it_wrote_and_nothing_later() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let window = claude.open(&repo, "one", &[]);
    repo.write("slow.sh", "echo x > made; sleep 100");
    claude.model.script("slow", [Call::bash("sh slow.sh")]);
    window.enter(&cue("slow"));
    wait_until("it has written", || repo.path("made").exists());
    stop(&window);
    repo.write("by-hand", "x\n");
    window.play("next", [Call::read(repo.path("a"))]);
    assert_eq!(["made", "by-hand"].map(|it| is_an_agents(&repo, it)), [true, false]);
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn a_call_that_waits_for_permission_or_is_refused_has_written_nothing() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    claude.edit_settings(|settings| settings["permissions"] = json!({}));
    let window = claude.open(&repo, "one", &[]);
    for (name, call) in
        [("script", Call::bash("./generate.sh")), ("write", Call::write(repo.path("write"), "y\n"))]
    {
        claude.model.script(name, [call]);
        window.enter(&cue(name));
        wait_until("it asks", || window.status()["status"] == "waiting");
        window.terminal.wait_for("Do you want");
        for is_refused in [false, true] {
            repo.write(name, format!("{is_refused}\n"));
            is_refused.then(|| stop(&window));
            // The client writes its transcript a moment later.
            std::thread::sleep(std::time::Duration::from_millis(500));
            assert!(!is_an_agents(&repo, name), "{name} {is_refused}");
        }
    }
    world.session("neighbour", &repo).ask_write("write").passes();
}
