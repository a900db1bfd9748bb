//! What `init` does to `config.toml`.

use mopup_os::simulated::recorded_signals;
use mopup_test_support::World;
use serde_json::json;

use crate::{text, user_settings};

const ZCLEAN: &str = "home/.zclean/config.json";

fn config(world: &World) -> String {
    text(world.mopup_home.join("config.toml"))
}

#[test]
fn a_new_config_explains_each_key_and_goes_with_uninstall_unless_edited() {
    let world = World::new();
    world.mopup(&["init", "--policy", "worktrees"]).ok();
    let written = config(&world);
    assert!(
        written.contains("overrides this.\npolicy = \"worktrees\"\n")
            && written.contains("\n# idle_after = \"2h\"\n"),
        "{written}"
    );
    world.mopup(&["uninstall"]).ok();
    assert!(!world.mopup_home.join("config.toml").exists());

    world.mopup(&["init"]).ok();
    let edited = config(&world).replace("# protect = []", "protect = ['mine']");
    world.config(&edited);
    world.mopup(&["policy", "--user", "worktrees"]).ok();
    world.mopup(&["uninstall"]).ok();
    assert_eq!(config(&world), edited);

    world.mopup(&["policy", "--user", "worktrees"]).ok();
    world.config("dry_run = true");
    world.mopup(&["uninstall"]).ok().says("config.toml");
    assert_eq!(config(&world), "dry_run = true");
}

#[test]
fn only_the_value_changes_in_the_users_own_config() {
    let world = World::new();
    let original =
        "\u{feff}# mine\r\npolicy   = 'either' # for now\r\n\r\n[reap]\r\nidle_after = '4H'\r\n";
    world.config(original);
    world.mopup(&["init", "--policy", "either"]).ok();
    assert_eq!(config(&world), original);
    world.mopup(&["init", "--policy", "worktrees"]).ok();
    assert_eq!(config(&world), original.replace("'either'", "\"worktrees\""));
}

#[test]
fn a_faulty_config_stops_init_before_any_change() {
    for (faulty, complaint) in [
        ("\n[reap]\nprotect = 3", "line 3: reap.protect"),
        ("[schedule]\nevery = '14m'", "line 2: schedule.every must be between 15m"),
    ] {
        let world = World::new();
        world.config(faulty);
        world.mopup(&["init"]).exits(1).says(complaint);
        assert!(!user_settings(&world).exists());
    }
}

#[test]
fn zcleans_whitelist_is_taken_over_once() {
    let world = World::new();
    world.write(ZCLEAN, r#"{"whitelist": ["my-server", 4242, "", "node a.js"], "maxAge": "24h"}"#);
    world.mopup(&["init"]).ok().says("zclean").says("4242");
    assert!(
        config(&world).contains("\nprotect = [\"my-server\", \"node a.js\"]\n"),
        "{}",
        config(&world)
    );

    world.config("reap.protect = ['own', 'node a.js']\n");
    world.write(ZCLEAN, r#"{"whitelist": ["my-server", "node a.js", "own", "new"]}"#);
    world.mopup(&["init"]).ok();
    assert_eq!(config(&world), "reap.protect = ['own', 'node a.js', \"new\"]\n");
}

#[test]
fn init_shows_what_a_pass_would_end_and_ends_nothing() {
    let world = World::new();
    let orphan =
        json!({"pid": 20, "command": "npx -y mcp-server-git", "env": {"MOPUP_SCOPE": world.scope}});
    let table = world.write(
        "table.json",
        json!({"processes": [{"pid": 1, "ppid": 0, "command": "init"}, orphan]}).to_string(),
    );
    world.set_env("MOPUP_PROCESS_TABLE", &table);
    world.mopup(&["init"]).ok().says("mcp-server-git");
    assert!(recorded_signals(&table).is_empty());

    world.write(ZCLEAN, r#"{"whitelist": ["server-git"]}"#);
    world.mopup(&["init"]).ok();
    world.mopup(&["reap", "--yes", "--likely"]).ok();
    assert!(recorded_signals(&table).is_empty(), "the whitelist protects it");
    world.config("");
    world.mopup(&["reap", "--yes", "--likely"]).ok();
    assert!(!recorded_signals(&table).is_empty());
}

#[test]
fn a_broken_zclean_config_is_a_warning() {
    let world = World::new();
    world.write(ZCLEAN, r#"{"whitelist": ["#);
    world.mopup(&["init"]).ok().says("warning").says("config.json");
}

#[cfg(unix)]
#[test]
#[ignore = "needs tmux"]
fn on_a_terminal_init_asks_and_an_interrupt_changes_nothing() {
    use mopup_test_support::client::Terminal;
    let world = World::new();
    let init = ["sh", "-c", "trap : INT; mopup init; echo exit $?"];
    let interrupted = Terminal::open(&world, "interrupted", &world.root, &init);
    interrupted.wait_for("Which worktree policy?");
    interrupted.press("C-c");
    interrupted.wait_for("exit 1");
    assert!(!user_settings(&world).exists());

    let terminal = Terminal::open(&world, "answered", &world.root, &init);
    terminal.wait_for("> either");
    terminal.press("Up");
    terminal.wait_for("> worktrees");
    terminal.press("Enter");
    terminal.wait_for("automatically?");
    terminal.type_text("n");
    terminal.wait_for("[y/N]");
    terminal.press("Enter");
    terminal.wait_for("exit 0");
    let written = config(&world);
    assert!(
        written.contains("\npolicy = \"worktrees\"\n") && written.contains("\ndry_run = true\n"),
        "{written}"
    );
}
