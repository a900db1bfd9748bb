//! Whose the processes of Codex and Gemini CLI are, where the real clients are hard to steer.

use mopup_test_support::{POSTER, World, wait_until};

use crate::stand_in::StandIn;
use crate::{DEV_SERVER, is_alive, process_in, write_script};

#[test]
fn of_a_dead_clients_children_a_server_ends_and_a_hook_or_an_updater_stays() {
    for (client, stop, server, others) in [
        ("codex", "stop", "env -u PWD", ["env", "env"]),
        (
            "gemini",
            "after-agent",
            "env GEMINI_CLI=1",
            ["env", "env GEMINI_CLI=1 GEMINI_SESSION_ID=one"],
        ),
    ] {
        let world = World::new();
        let stand_in = StandIn::start(&world.repo("app"), client, "one");
        let children = [("server", server), ("updater", others[0]), ("hook", others[1])];
        let children =
            children.map(|(name, env)| stand_in.spawn(name, &format!("{env} sleep 600")));
        stand_in.send(POSTER, &stand_in.recorded(stop)).silent();
        world.wait_for_workers();
        stand_in.crash();
        world.mopup(&["reap", "--yes"]).ok().says("may be work");
        assert_eq!(children.map(|child| is_alive(&world, &child)), [false, true, true], "{client}");
    }
}

#[test]
fn a_live_geminis_helper_stays_although_its_tags_name_a_dead_claude_code() {
    let world = World::new();
    let repo = world.repo("app");
    write_script(&world, "some-mcp", DEV_SERVER);
    let outer = world.session("outer", &repo).with_client();
    world.set_env("CLAUDE_PID", outer.client_pid().to_string());
    let gemini = StandIn::start(&repo, "gemini", "one");
    let command = "../some-mcp ../pid >/dev/null 2>&1 &";
    let side = |name| gemini.with_input(name, "command", command);
    gemini.send(mopup_test_support::CHECKER, &side("before-tool-shell")).silent();
    gemini.shell(command).ok();
    let helper = process_in(&world, "pid");
    gemini.send(POSTER, &side("after-tool-shell")).silent();
    world.wait_for_workers();
    outer.crash();
    world.mopup(&["reap", "--yes", "--likely"]).ok().never_says("some-mcp");
    assert!(is_alive(&world, &helper));
    gemini.crash();
    world.mopup(&["reap", "--yes"]).ok();
    assert!(!is_alive(&world, &helper));
}

#[test]
fn a_helper_ends_when_its_codex_is_dead_whatever_became_of_an_outer_client() {
    let world = World::new();
    let repo = world.repo("app");
    write_script(&world, "bin/some-mcp", DEV_SERVER);
    let outer = world.session("outer", &repo).with_client();
    let codex = StandIn::start(&repo, "codex", "one");
    let tags = format!(
        "CODEX_SESSION_ID=one CLAUDE_CODE_SESSION_ID=outer CLAUDE_PID={}",
        outer.client_pid()
    );
    codex.shell(&format!("{tags} ../bin/some-mcp ../pid >/dev/null 2>&1 &")).ok();
    let helper = process_in(&world, "pid");
    outer.crash();
    world.mopup(&["reap", "--yes"]).ok();
    assert!(is_alive(&world, &helper));
    codex.crash();
    world.mopup(&["reap", "--yes"]).ok().says("MCP server of a dead client");
    wait_until("the helper is gone", || !is_alive(&world, &helper));
}
