//! What is written down about a live client's processes, for use once the client has gone.

use mopup_test_support::{CHECKER, POSTER, RunExt, Session};
use serde_json::{Value, json};

use crate::sim::*;

/// A client of `product`, whose hooks start when they are told to.
struct Client {
    sim: Sim,
    product: &'static str,
}

impl Client {
    fn of(product: &'static str) -> Self {
        Self { sim: Sim::new(&[]), product }
    }

    fn send(&self, now: u64, rows: &[Row], hook: &str, event: &str, fields: Value) {
        let own = [
            row(20, "bash").with("start", 10),
            row(CLIENT, self.product).with("start", 100).with("ppid", 20).with("session", 20),
            row(9, hook).under(CLIENT).with("start", now),
        ];
        self.sim.set_with(&[&own, rows].concat(), json!({"self": 9}));
        let world = &self.sim.world;
        if self.product == "claude" {
            self.sim.send(hook, event, fields);
        } else {
            let payload = world.session("api", &world.root).payload(event, fields);
            let mut command = world.command(hook);
            command.args(["--client", self.product]).env("GEMINI_SESSION_ID", "api");
            command.run_with(payload.to_string()).ok();
        }
        world.wait_for_workers();
    }

    /// Runs `command` from tick 900 to 1100, which leaves `rows`.
    fn runs(&self, command: &str, rows: &[Row]) -> &Self {
        let call = Session::bash_call(command);
        self.send(900, &[], CHECKER, "PreToolUse", call.clone());
        self.send(1100, rows, POSTER, "PostToolUse", call);
        self
    }

    fn rests_beside(&self, rows: &[Row]) -> &Self {
        let event = if self.product == "gemini" { "AfterAgent" } else { "Stop" };
        self.send(1200, rows, POSTER, event, json!({}));
        self
    }

    /// Each process on record but the hook, as its pid, its role and any intent.
    fn record(&self) -> Vec<String> {
        let files = self.sim.world.state().join("processes").read_dir().unwrap();
        let mut paths = files.map(|file| file.unwrap().path());
        let path = paths.find(|path| path.extension() == Some("json".as_ref())).unwrap();
        let record: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let others = record["descendants"].as_array().unwrap().iter().filter(|it| it["pid"] != 9);
        let lines = others.map(|it| format!("{} {} {}", it["pid"], it["role"], it["intent"]));
        let mut lines: Vec<_> =
            lines.map(|line| line.replace('"', "").replace(" null", "")).collect();
        lines.sort();
        lines
    }
}

#[test]
fn a_child_of_claude_code_is_a_shell_a_hook_or_else_a_helper() {
    let rows = [
        tool_shell(60).with("env", json!(null)),
        row(61, "wrapped-shell").tool_tags(),
        row(62, "upload").tool_tags().env("CLAUDE_PROJECT_DIR", "/app"),
        server(63, "notes-mcp"),
        row(64, "bridge").env("CLAUDE_PID", 30),
        // Forked, and still to become something.
        row(65, "claude"),
    ];
    assert_eq!(
        Client::of("claude").rests_beside(&rows.map(|row| row.under(CLIENT))).record(),
        ["60 tool-shell", "61 tool-shell", "62 job", "63 helper", "64 helper"]
    );
}

#[test]
fn a_helper_reaches_through_its_wrappers_and_no_further() {
    let rows = [
        row(60, "npx notes-mcp").under(CLIENT),
        row(61, "notes-mcp").under(60),
        row(62, "worker").under(61),
        row(63, "daemon").with("ppid", 60),
    ];
    assert_eq!(
        Client::of("claude").rests_beside(&rows).record(),
        ["60 helper", "61 helper", "62 helper-child", "63 helper-child"]
    );
}

#[test]
fn what_a_multiplexer_or_an_inner_session_runs_is_not_the_clients() {
    let rows = [
        tool_shell(60).with("ppid", CLIENT),
        job(61, "tmux").under(60),
        job(62, "make").under(61),
        job(63, "./renamed-client").under(60),
        job(64, "make").under(63),
        job(65, "make").under(60).with("group", 60),
    ];
    let client = Client::of("claude");
    client.sim.status(63, json!({}));
    assert_eq!(
        client.rests_beside(&rows).record(),
        ["60 tool-shell", "61 job", "63 job", "65 job"]
    );
}

#[test]
fn a_process_stays_on_record_until_it_dies() {
    let helper = |pid| row(pid, "bridge").under(CLIENT);
    let client = Client::of("claude");
    client.rests_beside(&[helper(60), helper(61), helper(62), helper(63), helper(64)]);
    let later = [
        row(60, "bridge"),
        row(62, "bridge").with("start", 1150),
        helper(63),
        row(30, "keeper"),
        row(64, "bridge").under(30),
    ];
    assert_eq!(client.rests_beside(&later).record(), ["60 helper", "63 helper", "64 helper"]);
}

#[test]
fn a_codex_command_is_its_whole_process_group_but_for_what_is_meant_to_outlive_it() {
    let in_group =
        |pid, command, parent, group: u32| row(pid, command).under(parent).with("group", group);
    let rows = [
        row(60, "bash").under(CLIENT).env("CODEX_SESSION_ID", "api").env("PWD", "/app"),
        in_group(61, "make", 60, 60),
        in_group(62, "make", 60, 62),
        in_group(63, "./train", 60, 60),
        row(70, "upload").under(CLIENT).env("PWD", "/app"),
        in_group(71, "curl", 70, 70),
        row(55, "notes-mcp").under(CLIENT),
        in_group(56, "worker", 55, 60),
    ];
    let client = Client::of("codex");
    client.send(900, &[], CHECKER, "PreToolUse", Session::bash_call("nohup ./train & make"));
    let expected = [
        "55 helper",
        "56 helper-child",
        "60 tool-shell",
        "61 tool-shell",
        "62 job",
        "63 job outlive",
        "70 job",
        "71 job",
    ];
    assert_eq!(client.rests_beside(&rows).record(), expected);
}

#[test]
fn a_child_of_gemini_is_a_shell_a_helper_or_else_a_job() {
    let rows = [
        tool_shell(60).with("env", json!({"GEMINI_CLI": "1"})),
        row(61, "notes-mcp").env("GEMINI_CLI", 1),
        row(62, "upload").env("GEMINI_CLI", 1).env("GEMINI_SESSION_ID", "api"),
        row(63, "updater"),
    ];
    assert_eq!(
        Client::of("gemini").rests_beside(&rows.map(|row| row.under(CLIENT))).record(),
        ["60 tool-shell", "61 helper", "62 job", "63 job"]
    );
}

#[test]
fn only_a_job_has_an_intent_and_only_outliving_is_handed_down() {
    let later = |pid, parent| job(pid, "worker").under(parent).with("start", 1150);
    let rows = [
        job(60, "./train"),
        later(61, 60),
        job(70, "vite"),
        later(71, 70),
        server(80, "./train").under(CLIENT),
    ];
    assert_eq!(
        Client::of("claude").runs("nohup ./train & vite &", &rows).record(),
        ["60 job outlive", "61 job outlive", "70 job background", "71 job", "80 helper"]
    );
}

#[test]
fn a_detached_process_is_the_clients_only_if_it_is_an_orphan_and_fits_a_launch() {
    let rows = [
        job(60, "vite"),
        row(61, "vite"),
        // Adopted by the shell above the client.
        row(62, "vite").with("ppid", 20),
        // A job of that shell, a stranger's child, another client's, and two that fit nothing.
        row(70, "vite").with("ppid", 20).with("session", 20),
        row(30, "make"),
        job(71, "vite").with("ppid", 30),
        job(72, "vite").env("CLAUDE_PID", 40),
        job(73, "make"),
        row(74, "make"),
    ];
    assert_eq!(
        Client::of("claude").runs("vite &", &rows).record(),
        ["60 job background", "61 job background", "62 job background"]
    );
}

#[test]
fn what_is_older_than_the_client_is_not_its_own_whatever_its_tags_say() {
    let (client, rows) =
        (Client::of("claude"), [job(60, "vite").with("start", 50), job(61, "vite")]);
    client.send(1100, &rows, POSTER, "PostToolUse", Session::bash_call("vite &"));
    assert_eq!(client.record(), ["61 job background"]);
}

#[test]
fn another_products_session_is_given_no_claude_command_to_resume_it() {
    let client = Client::of("codex");
    let report = client.rests_beside(&[]).sim.world.mopup(&["reap", "--all", "--json"]).ok().json();
    assert_eq!(tree_of(&report, CLIENT)["resume"], Value::Null);
}
