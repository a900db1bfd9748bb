//! Parking a session whose screen can be read: a stand-in for the client, in a real tmux pane.

use mopup_os::ProcessId;
use mopup_test_support::client::Terminal;
use mopup_test_support::sim::{HOUR, ms_ago};
use mopup_test_support::{POSTER, RunExt, World, wait_until};
use serde_json::json;

const EMPTY: &str = "────\n❯\n────\n  plan mode on\n";
/// On a loaded machine, the old process and the new shell may each take longer than they are given.
const PATIENCE: &str = r#"case "$*" in
    *display-message*'#{pane_dead}') until [ "$(tmux "$@")" = 1 ]; do sleep 0.1; done ;;
    *pane_current_command*) until tmux -S "$3" capture-pane -p | grep -q 'ready>'; do sleep 0.1; done ;;
esac"#;

/// A session that has been idle for three hours.
struct Pane<'w> {
    world: &'w World,
    name: &'static str,
    client: ProcessId,
}

#[track_caller]
fn tmux(world: &World, args: &[&str]) -> String {
    let mut tmux = world.command("tmux");
    tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(world.root.join("panes")).args(args);
    tmux.run().ok().stdout.trim().to_owned()
}

/// Runs `script` before each call of tmux.
fn before_tmux(world: &World, script: &str) {
    let path = format!("PATH=${{PATH#{}/bin:}}", world.root.display());
    world.stand_in("tmux", &format!("{path}\n{script}\nexec tmux \"$@\""));
}

impl<'w> Pane<'w> {
    fn open(world: &'w World, name: &'static str, screen: &str) -> Self {
        world.set_env("LANG", "C.UTF-8");
        world.set_env("TERM", "xterm");
        world.set_env("SHELL", "/bin/sh");
        world.write(format!("{name}.screen"), screen);
        let script = format!("cat {name}.screen; read -r _");
        let open = ["new-session", "-d", "-P", "-F", "#{pane_pid}", "-s", name];
        let pid = tmux(world, &[&open[..], &["sh", "-c", &script]].concat());
        let client = world.system().identify(pid.parse().unwrap()).unwrap().unwrap();
        let pane = Self { world, name, client };
        wait_until("it has drawn its screen", || pane.screen() == screen.trim());
        let status = json!({
            "pid": pane.client.pid, "procStart": pane.client.start.to_string(), "sessionId": name,
            "cwd": world.root, "kind": "interactive", "entrypoint": "cli", "status": "idle",
            "statusUpdatedAt": ms_ago(3 * HOUR),
        });
        world.write(format!("home/.claude/sessions/{pid}.json"), status.to_string());
        world.write(format!("home/.claude/projects/app/{name}.jsonl"), "{}\n");
        let stop = world.session(name, &world.root).payload("Stop", json!({}));
        let mut hook = world.command(POSTER);
        hook.env("CLAUDE_PID", pid).env("CLAUDE_CODE_SESSION_ID", name);
        hook.run_with(stop.to_string()).passes();
        world.wait_for_workers();
        pane
    }

    fn screen(&self) -> String {
        tmux(self.world, &["capture-pane", "-p", "-t", &format!("={}:", self.name)])
    }

    #[track_caller]
    fn assert_nothing_was_typed(&self) {
        tmux(self.world, &["send-keys", "."]);
        wait_until("it has had every key", || self.screen().ends_with('.'));
        assert!(self.screen().ends_with("\n."), "{}", self.screen());
    }

    fn is_alive(&self) -> bool {
        !self.world.system().is_dead(&self.client)
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_draft_a_stashed_draft_or_an_open_question_keeps_a_session() {
    let world = World::new();
    for (name, screen, why) in [
        ("draft", "────\n❯ do not\n────\n", "unsent text"),
        ("stash", "› Draft stashed\n────\n❯\n────\n", "stashed draft"),
        ("asking", "────\n Delete it?\n ❯ 1. Yes\n", "a menu or a question open"),
    ] {
        let pane = Pane::open(&world, name, screen);
        world.mopup(&["park", name, "--yes"]).exits(1).says(why);
        assert!(pane.is_alive(), "{name}");
    }
}

#[test]
#[ignore = "needs tmux"]
fn the_pane_stays_open_with_the_way_back_typed_and_the_mode_on_screen_is_kept() {
    let world = World::new();
    world.write("home/.profile", "PS1='ready> '");
    let pane = Pane::open(&world, "api", EMPTY);
    before_tmux(&world, PATIENCE);
    let report = world.mopup(&["park", "api", "--yes", "--json"]).ok().json();
    let row = &report["sessions"][0];
    assert!(row["resume"].as_str().unwrap().ends_with("--permission-mode plan"), "{row:#}");
    assert_eq!(row["loses"], json!(["whatever it and its servers hold only in memory"]));
    assert!(!pane.is_alive());
    wait_until("the line is typed", || pane.screen().ends_with("ready> mopup resume api"));
    assert_eq!(tmux(&world, &["show-options", "-p", "remain-on-exit"]), "");
}

#[test]
#[ignore = "needs tmux"]
fn nothing_is_typed_at_a_program_that_is_no_shell() {
    let world = World::new();
    world.write("home/.profile", "echo 'ready>' > ~/prompt; exec cat ~/prompt -");
    let pane = Pane::open(&world, "api", EMPTY);
    before_tmux(&world, PATIENCE);
    world.mopup(&["park", "api", "--yes"]).ok();
    pane.assert_nothing_was_typed();
}

#[test]
#[ignore = "needs tmux"]
fn nothing_is_typed_at_a_session_that_came_back_into_use() {
    let world = World::new();
    let pane = Pane::open(&world, "api", EMPTY);
    let status = world.home.join(format!(".claude/sessions/{}.json", pane.client.pid));
    before_tmux(&world, &format!("case $4 in set-option) sed -i s/idle/busy/ {status:?}; esac"));
    world.mopup(&["park", "api", "--yes"]).exits(1).says("came back into use");
    pane.assert_nothing_was_typed();
}

#[test]
#[ignore = "needs tmux"]
fn a_pass_does_not_park_the_session_that_a_person_is_looking_at() {
    let world = World::new();
    let [watched, other] = ["watched", "other"].map(|name| Pane::open(&world, name, EMPTY));
    let attach = ["env", "-u", "TMUX", "tmux", "-S", "panes", "attach", "-t", "watched"];
    Terminal::open(&world, "person", &world.root, &attach).wait_for("[watched]");
    world.config("[turns]\nreserve = \"100%\"\n[park]\nidle_after = \"2h\"");
    world.mopup(&["reap", "--scheduled"]).ok();
    assert_eq!([watched.is_alive(), other.is_alive()], [true, false]);
}
