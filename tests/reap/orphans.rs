//! Processes with no known owner.

use serde_json::json;

use crate::sim::*;

const LIKELY: &str = "likely:orphan";
const CUT_OFF: &str = "abandoned:stdin-closed";
const YOUNG: &str = "keep:within-grace";

fn cut_off(pid: u32, command: &str) -> Row {
    row(pid, command).with("links", json!({"stdin": "closed"}))
}

#[test]
fn an_orphan_with_a_signature_is_likely_and_ends_only_when_asked() {
    let commands = [
        "mcp-server-git",
        "npx -y notes-mcp",
        "uvx notes-mcp",
        "tsx mcp-server.ts",
        "python -m notes_mcp",
        "/h/.unity/relay/relay_mac_arm64 --mcp",
        "agent-browser",
        "chrome-headless-shell",
        "node /x/node_modules/playwright/cli.js run-driver",
        "claude --print x",
        "codex exec x",
        "npm exec x",
        "npx x",
    ];
    let rows: Vec<Row> = (60..).zip(commands).map(|(pid, command)| row(pid, command)).collect();
    let pids: Vec<u32> = (60..).take(rows.len()).collect();
    let sim = Sim::new(&rows);
    sim.check(&pids.iter().map(|&pid| (pid, LIKELY)).collect::<Vec<_>>());
    sim.world.mopup(&["reap", "--likely"]).ok();
    assert_eq!(sim.signals(), []);
    sim.world.mopup(&["reap", "--yes", "--likely"]).ok();
    assert_eq!(sim.signalled(), pids);
}

#[test]
fn a_second_sign_past_the_grace_makes_it_abandoned() {
    let rows = [
        cut_off(60, "notes-mcp"),
        cut_off(61, "notes-mcp").with("age_secs", 60),
        row(62, "notes-mcp").with("links", json!({"stdin": "closed", "ports": [8000]})),
        cut_off(63, "claude -p"),
        cut_off(64, "npx migrate"),
        cut_off(65, "sh -c start"),
        cut_off(66, "notes-mcp").under(65),
    ];
    check(
        &rows,
        &[
            (60, CUT_OFF),
            (61, LIKELY),
            (62, LIKELY),
            (63, LIKELY),
            (64, LIKELY),
            (65, CUT_OFF),
            (66, CUT_OFF),
        ],
    );
}

#[test]
fn a_process_with_a_live_parent_is_no_orphan_unless_that_parent_only_adopted_it() {
    let rows = [
        row(20, "-bash"),
        cut_off(60, "notes-mcp").with("ppid", 20).with("session", 20),
        cut_off(61, "notes-mcp").with("ppid", 20).with("session", 98),
        row(30, "codex"),
        cut_off(62, "notes-mcp").with("ppid", 30).with("session", 98),
        cut_off(63, "notes-mcp").with("ppid", 0),
    ];
    check(
        &rows,
        &[
            (60, "keep:live-parent"),
            (61, CUT_OFF),
            (62, "keep:live-owner"),
            (63, "keep:no-signature"),
        ],
    );
}

#[test]
fn the_first_process_and_any_init_only_adopt() {
    let first = row(1, "sleep infinity").with("ppid", 0);
    let rows = [first, row(20, "tini"), cut_off(60, "a-mcp"), cut_off(61, "b-mcp").under(20)];
    check(&rows, &[(60, CUT_OFF), (61, CUT_OFF)]);
}

#[test]
fn a_server_that_is_cut_off_stays_while_its_job_works() {
    let rows = [cut_off(60, "notes-mcp"), row(61, "reindex").under(60).with("computing", true)];
    check(&rows, &[(60, "keep:working"), (61, "keep:working")]);
}

#[test]
fn build_tools_and_agent_scripts_count_after_their_grace_or_above_the_memory_limit() {
    let commands = [
        "esbuild --watch",
        "vite",
        "next dev",
        "webpack serve",
        "node /h/.claude/plugins/x/worker.js",
    ];
    let (mut rows, mut expected) = (Vec::new(), Vec::new());
    for (pid, command) in (60..).step_by(3).zip(commands) {
        rows.extend([
            row(pid, command),
            row(pid + 1, command).with("age_secs", 25 * HOUR),
            row(pid + 2, command).with("memory_mb", 600),
        ]);
        expected.extend([(pid, YOUNG), (pid + 1, LIKELY), (pid + 2, LIKELY)]);
    }
    let in_deleted_folder =
        |pid| row(pid, "vite").with("cwd", "/no/such/folder").with("memory_mb", 600);
    rows.extend([in_deleted_folder(90), in_deleted_folder(91).with("age_secs", 25 * HOUR)]);
    rows.push(row(92, "node /app/job.js").with("age_secs", 99 * HOUR).with("memory_mb", 9000));
    expected.extend([(90, LIKELY), (91, "abandoned:folder-deleted"), (92, "keep:no-signature")]);
    check(&rows, &expected);
}

#[test]
fn a_users_own_jobs_are_neither() {
    let rows = [
        row(60, "npx notes-mcp --port 8000").with("nohup", true),
        row(61, "claude -p report").with("nohup", true),
        row(62, "npx notes-mcp").with("terminal", "foreground"),
        row(63, "notes-mcp").with("service", "unknown"),
        row(64, "codex exec x").with("links", json!({"readers": [20]})),
        row(20, "tee result"),
    ];
    let outlives = "keep:meant-to-outlive";
    check(
        &rows,
        &[
            (60, outlives),
            (61, outlives),
            (62, "keep:in-terminal"),
            (63, "keep:unknown"),
            (64, "keep:connected"),
        ],
    );
}

#[test]
fn what_vs_code_started_has_its_own_grace() {
    let from_editor = |pid| cut_off(pid, "notes-mcp").env("VSCODE_PID", 7);
    check(
        &[from_editor(60), from_editor(61).with("age_secs", 49 * HOUR)],
        &[(60, YOUNG), (61, CUT_OFF)],
    );
    let from_terminal = |pid, name| cut_off(pid, "notes-mcp").env("TERM_PROGRAM", name);
    check(&[from_terminal(60, "vscode"), from_terminal(61, "tmux")], &[(60, YOUNG), (61, CUT_OFF)]);
}

#[test]
fn users_can_add_signatures_of_any_kind() {
    let sim = Sim::new(&[
        cut_off(60, "node /x/my-bridge.js serve"),
        cut_off(61, "node /x/my-bridge.js export"),
        server(62, "cache-mcp"),
    ]);
    sim.world.config("[reap.signatures]\nrelay = [\"*\"]");
    sim.world.mopup(&["reap", "--yes"]).exits(1).says("must begin with a program's name");
    sim.world.config("[reap.signatures]\nmcp = [\"x\"]");
    sim.world.mopup(&["reap", "--yes"]).exits(1).says("\"mcp\" is not a kind");
    sim.world
        .config("[reap.signatures]\nmcp-server = [\"my-bridge serve\"]\ndaemon = [\"cache-*\"]");
    sim.check(&[(60, CUT_OFF), (61, "keep:no-signature"), (62, "keep:daemon")]);
}

#[test]
fn the_first_process_an_init_and_a_parent_in_another_session_have_only_adopted_their_children() {
    let rows = [
        row(1, "sleep infinity").with("ppid", 0).with("start", 0),
        cut_off(60, "notes-mcp"),
        row(20, "/usr/lib/systemd/systemd --user"),
        cut_off(61, "notes-mcp").with("ppid", 20),
        row(30, "keeper"),
        cut_off(62, "notes-mcp").with("ppid", 30).with("session", 99),
        cut_off(63, "notes-mcp").with("ppid", 30),
    ];
    check(&rows, &[(60, CUT_OFF), (61, CUT_OFF), (62, CUT_OFF), (63, "keep:live-parent")]);
}

#[test]
fn a_plain_run_lists_neither_an_orphan_with_no_signature_nor_a_helper_with_a_parent() {
    let sim = Sim::new(&[row(20, "tmux"), row(30, "editor"), row(60, "notes-mcp").under(30)]);
    assert_eq!(sim.world.mopup(&["reap", "--json"]).ok().json()["trees"], json!([]));
}
