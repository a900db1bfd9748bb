//! The real Codex and Gemini CLI, beside the real Claude Code.

use mopup_test_support::client::{Call, Claude, Terminal, cue, kill};
use mopup_test_support::other_clients::{Other, Step};
use mopup_test_support::{World, wait_until};
use serde_json::Value;

use crate::{DEV_SERVER, is_alive, process_in, write_script};

const STUBBORN_SERVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/client/stubborn-server");

fn is_stopped_and_stops_claude_code(name: &'static str, title: &str) {
    let world = World::new();
    let repo = world.repo("app");
    let claude = Claude::with_mopup(&world, &["--no-schedule"]);
    let other = Other::new(&world, name, &[]);
    other.install_mopup(&[]);
    let api = claude.open(&repo, "api", &[]);
    api.play(
        "first",
        [Call::write(repo.path("held"), "claude\n"), Call::write(repo.path("shared"), "claude\n")],
    );

    let steps = [
        other.write("held", "other"),
        other.shell("git clean -fd", false),
        other.write("shared", "other"),
        other.write("shared", "other"),
        other.write("own", "other"),
        Step::Hang,
    ];
    let (_running, shown) = other.start(&repo, "second", &steps);
    let stopped: Vec<_> =
        shown.results.iter().map(|result| result.contains("mopup: stopped")).collect();
    assert_eq!(stopped, [true, true, true, false, false], "{:#?}", shown.results);
    assert!(
        shown.results[0].contains("api") && shown.conversation.contains("others are working in")
    );
    assert_eq!(["held", "shared"].map(|file| repo.read(file)), ["claude\n", "other\n"]);

    let shown = api.play("third", [Call::bash("echo claude > own")]);
    assert_eq!(shown.failures(), [true]);
    assert!(shown.results[0].text.contains(&format!("{title} session")), "{shown:#?}");
    assert_eq!(repo.read("own"), "other\n");
    let status = repo.mopup(&["status", "--json"]).json();
    let mut clients: Vec<_> = status["sessions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["client"].as_str().unwrap())
        .collect();
    clients.sort();
    assert_eq!(clients, ["claude", name]);
    repo.mopup(&["doctor"]).ok().says(format!("registered with {title}"));
}

#[test]
#[ignore = "needs Codex, Claude Code and tmux"]
fn codex_and_claude_code_stop_each_other() {
    is_stopped_and_stops_claude_code("codex", "Codex");
}

#[test]
#[ignore = "needs Gemini CLI, Claude Code and tmux"]
fn gemini_and_claude_code_stop_each_other() {
    is_stopped_and_stops_claude_code("gemini", "Gemini CLI");
}

/// The one record in a folder of the state.
fn only_record(world: &World, folder: &str) -> Value {
    let files = std::fs::read_dir(world.state().join(folder)).into_iter().flatten().flatten();
    let mut records =
        files.filter_map(|file| serde_json::from_slice(&std::fs::read(file.path()).ok()?).ok());
    records.next().unwrap_or_default()
}

fn the_next_session_ends_what_a_killed_one_left(name: &'static str) {
    let world = World::new();
    let repo = world.repo("app");
    write_script(&world, "job", DEV_SERVER);
    let server_pid = world.root.join("server");
    let other = Other::new(
        &world,
        name,
        &["sh", "-c", "\"$@\"; true", "sh", STUBBORN_SERVER, server_pid.to_str().unwrap()],
    );
    other.install_mopup(&[]);
    let steps = [
        other.shell("../job ../task; true", true),
        other.shell("setsid -f ../job ../detached >/dev/null 2>&1; sleep 1", false),
        Step::Hang,
    ];
    let (_running, _) = other.start(&repo, "first", &steps);
    let all = ["server", "task", "detached"].map(|name| process_in(&world, name));
    let alive = || all.each_ref().map(|process| is_alive(&world, process));
    world.wait_for_workers();
    world.mopup(&["reap", "--yes"]).ok();
    assert_eq!(alive(), [true; 3]);

    kill(
        &world,
        only_record(&world, "clients")["process"]["pid"].as_u64().unwrap().try_into().unwrap(),
    );
    world.mopup(&["reap"]).ok().says("helper of a dead client").says("tool shell of a dead client");
    assert_eq!(alive(), [true; 3]);
    other.play(&repo, "second", &[]);
    wait_until("the server and the task are gone", || alive()[..2] == [false; 2]);
    world.wait_for_workers();
    assert!(alive()[2], "a detached job was ended");
    assert_eq!(world.journal("fault"), [] as [Value; 0]);
}

#[test]
#[ignore = "needs Codex"]
fn what_a_killed_codex_left_is_ended() {
    the_next_session_ends_what_a_killed_one_left("codex");
}

#[test]
#[ignore = "needs Gemini CLI"]
fn what_a_killed_gemini_left_is_ended() {
    the_next_session_ends_what_a_killed_one_left("gemini");
}

#[test]
#[ignore = "needs Gemini CLI"]
fn geminis_background_server_ends_with_its_session_and_a_nohup_one_stays() {
    let world = World::new();
    let repo = world.repo("app");
    write_script(&world, "dev-server", DEV_SERVER);
    let gemini = Other::new(&world, "gemini", &[]);
    gemini.install_mopup(&[]);
    let steps = [
        gemini.shell("../dev-server ../plain >/dev/null 2>&1 & sleep 1", false),
        gemini.shell("nohup ../dev-server ../nohup >/dev/null 2>&1 & sleep 1", false),
        gemini.shell("sleep 1", false),
    ];
    gemini.play(&repo, "first", &steps);
    wait_until("the server is ended", || !world.journal("ended").is_empty());
    world.wait_for_workers();
    assert_eq!(
        world.journal("ended")[0]["details"]["pid"].to_string(),
        repo.read("../plain").trim()
    );
    assert!(is_alive(&world, &process_in(&world, "nohup")));
}

#[test]
#[ignore = "needs Codex and Gemini CLI"]
fn a_missing_hook_stops_calls_only_when_strict() {
    for name in ["codex", "gemini"] {
        for (flag, is_written) in [("--no-strict", true), ("--strict", false)] {
            let world = World::new();
            let repo = world.repo("app");
            let other = Other::new(&world, name, &[]);
            world.mopup(&["init", "--no-schedule", flag, "--client", name]).ok();
            let file = world.home.join(if name == "codex" {
                ".codex/hooks.json"
            } else {
                ".gemini/settings.json"
            });
            world.write(
                &file,
                std::fs::read_to_string(&file).unwrap().replace("mopup-collision-checker", "gone"),
            );
            if name == "codex" {
                other.trust_codex_hooks();
            }
            let _running = other.start(&repo, "first", &[other.write("new", "x"), Step::Hang]);
            assert_eq!(repo.path("new").exists(), is_written, "{name} {flag}");
        }
    }
}

#[test]
#[ignore = "needs Codex"]
fn codex_runs_the_hooks_exactly_when_mopup_says_that_they_are_trusted() {
    let world = World::new();
    let repo = world.repo("app");
    let codex = Other::new(&world, "codex", &[]);
    let init = |flag| world.mopup(&["init", "--no-schedule", "--client", "codex", flag]).ok();
    init("--no-strict").says("Codex skips 9 hooks");
    codex.play(&repo, "first", &[codex.write("one", "x")]);
    repo.mopup(&["claims", "--json"]).never_says("\"one\"");
    codex.trust_codex_hooks();
    init("--no-strict").never_says("skips");
    codex.play(&repo, "second", &[codex.write("two", "x")]);
    world.session("api", &repo).start().says("ended, and left: \"two\"");
    init("--strict").says("Codex skips 2 hooks");
}

#[test]
#[ignore = "needs Codex and tmux"]
fn two_codex_windows_share_a_server_and_are_still_neighbours() {
    let world = World::new();
    let repo = world.repo("app");
    let codex = Other::new(&world, "codex", &[]);
    codex.install_mopup(&[]);
    codex.configure_codex(&format!("[projects.{:?}]\ntrust_level = 'trusted'\n[notice.model_migrations]\n'gpt-5.5' = 'gpt-6-sol'\n", repo.root));
    let results = ["first", "second"].map(|name| {
        codex.model.script(name, &[codex.write("held", name)]);
        let terminal = Terminal::open(
            &world,
            name,
            &repo.root,
            &[codex.program.to_str().unwrap(), &cue(name)],
        );
        terminal.wait_for("• done");
        codex.model.wait_for_end(name).results.concat()
    });
    assert!(results[1].contains("mopup: stopped"), "{results:#?}");
    assert_eq!(repo.read("held"), "first\n");
    assert_eq!(only_record(&world, "clients")["sessions"].as_array().unwrap().len(), 2);
}
