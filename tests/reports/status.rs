//! `mopup status`, on a simulated process table and real repositories.

use std::time::Duration;

use mopup_test_support::{POSTER, RunExt, World};
use serde_json::json;

use crate::sim::{HOUR, Sim, client, ms_ago, row, server};
use crate::{codes, install};

const MB: u64 = 1_000_000;
const NAMES: [&str; 6] = ["api", "billing", "docs", "search", "tests", "login"];

/// Thirty sessions in two repositories, 18 of them with an editor relay, and some of everything to do.
fn busy_machine() -> Sim {
    let pid = |number: u32| 4000 + number * 10;
    let mut rows = vec![server(60, "node mcp-server.js").with("memory_mb", 1200)];
    for number in 0..30 {
        let terminal = if number == 7 { "none" } else { "foreground" };
        let memory = 210 + number * 37 % 190;
        rows.push(client(pid(number)).with("terminal", terminal).with("memory_mb", memory));
        let helper = |offset, command| row(pid(number) + offset, command).under(pid(number));
        rows.extend((number < 18).then(|| helper(1, RELAY).with("memory_mb", 500)));
        if number % 3 == 0 {
            rows.push(helper(2, "npx @playwright/mcp").with("memory_mb", 40));
            rows.push(
                helper(3, "node /n/@playwright/mcp/cli.js")
                    .under(pid(number) + 2)
                    .with("memory_mb", 50),
            );
        }
    }
    let sim = Sim::new(&rows);
    let world = &sim.world;
    install(world);
    let (shop, site) = (world.repo("home/src/shop"), world.repo("home/src/site"));
    let mut folders = vec![shop.clone(), site.clone()];
    folders.extend(
        ["fix-cart", "new-search"]
            .map(|name| shop.worktree(&format!("home/src/trees/{name}"), name)),
    );
    shop.worktree("home/src/trees/merged", "merged").write("target/app", vec![1; 4_000_000]);
    let stranded = shop.worktree("home/src/trees/retry-payments", "retry-payments");
    stranded.write("c", "c");
    stranded.commit_all("retry");
    let later = 3 * 24 * HOUR;
    world.set_clock(Duration::from_secs(later));
    for number in 0..30 {
        let (id, folder) = (format!("session-{}", pid(number)), &folders[number as usize % 4]);
        let state = ["busy", "idle", "idle", "busy", "idle"][number as usize % 5];
        let idle_secs = u64::from(number) * 397 % 5000;
        sim.status(pid(number), json!({
            "cwd": folder.root, "name": format!("{}-{}", NAMES[number as usize % 6], number / 6 + 1),
            "status": if number == 4 { "waiting" } else { state },
            "statusUpdatedAt": ms_ago(idle_secs) + later * 1000,
        }));
        let session = world.session(&id, folder);
        let send = |event, fields| {
            let mut hook = session.command(POSTER);
            hook.env("CLAUDE_PID", pid(number).to_string()).env("CLAUDE_CODE_SESSION_ID", &id);
            hook.run_with(session.payload(event, fields).to_string()).ok();
        };
        send("SessionStart", json!({"source": "startup"}));
        (0..number % 4)
            .for_each(|file| send("PostToolUse", session.write_call(format!("{id}-{file}"))));
    }
    world.wait_for_workers();
    shop.mopup(&["sweep"]).ok();
    crate::age(site.write(".git/index.lock", ""));
    sim
}

const RELAY: &str = "/home/me/.unity/relay/relay_linux --mcp";

#[test]
fn an_empty_machine_takes_three_lines() {
    let sim = Sim::new(&[]);
    sim.world.mopup(&[]).ok().says("No session is running.").says("mopup init");
    install(&sim.world);
    assert_eq!(sim.world.mopup(&[]).ok().stdout, "No session is running.\n\nNothing to do.\n");
    assert_eq!(sim.world.mopup(&["--json"]).stdout, sim.world.mopup(&["status", "--json"]).stdout);
    sim.world.mopup(&["--json", "log"]).exits(2);
}

#[test]
fn a_busy_machine_shows_sessions_helpers_worktrees_and_what_to_do() {
    let sim = busy_machine();
    let run = sim.world.mopup(&["status", "--json"]).ok();
    let report = run.json();
    let sessions = report["sessions"].as_array().unwrap();
    assert_eq!(sessions.len(), 30);
    assert_eq!((&sessions[0]["pid"], &sessions[0]["state"]), (&json!(4070), &json!("windowless")));
    let session = sessions.iter().find(|session| session["pid"] == 4060).unwrap();
    for (field, value) in [
        ("name", json!("api-2")),
        ("branch", json!("fix-cart")),
        ("state", json!("idle")),
        ("processes", json!(4)),
        ("memory_bytes", json!((242 + 500 + 90) * MB)),
        ("files_claimed", json!(2)),
    ] {
        assert_eq!(session[field], value, "{field}");
    }
    assert!((2382..3000).contains(&session["idle_secs"].as_u64().unwrap()));
    let helpers = report["helpers"].as_array().unwrap().iter();
    let helpers: Vec<_> =
        helpers.map(|it| json!([it["kind"], it["count"], it["memory_bytes"]])).collect();
    assert_eq!(helpers, [json!(["relay", 18, 9000 * MB]), json!(["mcp-server", 10, 900 * MB])]);
    assert_eq!(report["abandoned"], json!({"trees": 1, "memory_bytes": 1200 * MB}));
    assert_eq!(report["repositories"][0]["stranded"][0]["name"], "retry-payments");
    assert_eq!(codes(&run), ["stale-lock"]);

    let text = sim.world.mopup(&[]).ok().never_says("\u{1b}").says("login-5").stdout;
    for (problem, command) in [
        ("9.0 GB is held by 18 × editor relay", "mopup explain"),
        ("free 1.2 GB", "mopup reap --yes"),
        ("1 finished worktree", "mopup sweep --all --yes"),
        ("retry-payments", "mopup review"),
        ("1 session without a window", "mopup explain 4070"),
    ] {
        assert!(
            text.lines().any(|line| line.contains(problem) && line.contains(command)),
            "{problem}:\n{text}"
        );
    }
    assert!(mopup_os::simulated::recorded_signals(&sim.world.root.join("table.json")).is_empty());
}

#[test]
fn a_real_client_is_listed_until_it_dies_and_its_name_stays_text() {
    let world = World::new();
    let repo = world.repo("app");
    let api = world.session("api", &repo).with_client();
    api.status_file(json!({"name": "a\u{1b}[2Jb", "status": "busy", "entrypoint": "sdk-cli"}));
    api.write("a", "x");
    let session = &world.mopup(&["--json"]).ok().json()["sessions"][0];
    assert!(session["memory_bytes"].as_u64() > Some(0) && session["state"] == "busy", "{session}");
    world.mopup(&[]).ok().says("a?[2Jb").never_says("\u{1b}");
    api.crash();
    world.mopup(&[]).ok().says("No session is running.");
}

#[cfg(unix)]
mod in_a_terminal {
    use super::*;

    fn tmux(world: &World, args: &[&str]) -> String {
        let mut tmux = world.command("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S"]).arg(world.root.join("tmux")).args(args);
        tmux.run().ok().stdout
    }

    /// Runs `command` in a new terminal of 80 columns.
    fn open(world: &World, name: &str, rows: &str, command: &str) {
        let line = format!("{command}; read -r _");
        tmux(world, &["new-session", "-d", "-x", "80", "-y", rows, "-s", name, "sh", "-c", &line]);
    }

    /// The screen with its colours and all that scrolled off it, once it shows `text`.
    fn screen(world: &World, name: &str, text: &str) -> String {
        let capture = || tmux(world, &["capture-pane", "-peJ", "-S", "-", "-t", name]);
        mopup_test_support::wait_until(text, || capture().contains(text));
        capture().trim_end().to_owned()
    }

    #[test]
    #[ignore = "needs tmux"]
    fn thirty_sessions_fit_80_columns_and_the_rows_there_are() {
        let sim = busy_machine();
        let world = &sim.world;
        for (name, rows) in [("tall", 60), ("short", 24)] {
            open(world, name, &rows.to_string(), "NO_COLOR=1 mopup");
            let plain = screen(world, name, "repair`");
            assert!(!plain.contains('\u{1b}') && plain.lines().count() < rows, "{plain}");
            assert!(plain.lines().all(|line| line.chars().count() <= 80), "{plain}");
            assert_eq!(plain.contains("more: mopup status --all"), name == "short", "{plain}");
            assert!(plain.contains("18 × editor relay"));
        }
        open(world, "colour", "34", "mopup");
        let coloured = screen(world, "colour", "repair`");
        assert!(coloured.contains("\u{1b}[33m"), "{coloured}");
        // docs/status.svg is made from this.
        std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/status.ansi"), coloured).unwrap();
    }

    #[test]
    #[ignore = "needs tmux"]
    fn watch_redraws_in_place() {
        let sim = Sim::new(&[]);
        install(&sim.world);
        open(&sim.world, "watch", "24", "mopup status --watch");
        screen(&sim.world, "watch", "Nothing to do.");
        sim.set(&[server(60, "node mcp-server.js")]);
        screen(&sim.world, "watch", "mopup reap --yes");
        let now = tmux(&sim.world, &["capture-pane", "-p", "-t", "watch"]);
        assert!(now.starts_with("No session") && now.matches("No session").count() == 1, "{now}");
        assert!(!now.contains("Nothing to do."), "{now}");
    }
}

#[cfg(unix)]
#[test]
fn watch_ends_when_its_reader_does() {
    let sim = Sim::new(&[]);
    let run = sim.world.command("sh").args(["-c", "mopup --watch | head -1"]).run().ok();
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("No session is running.\n", ""));
}
