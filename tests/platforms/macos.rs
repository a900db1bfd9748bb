//! Tables in the shape of macOS: launchd is the parent of services, applications and orphans alike.

use serde_json::json;

use crate::sim::*;

const PYTHON: &str =
    "/opt/homebrew/Frameworks/Python.framework/Resources/Python.app/Contents/MacOS/Python";

fn desktop() -> Vec<Row> {
    let application = |pid, name: &str| {
        row(pid, &format!("/Applications/{name}.app/Contents/MacOS/{name}"))
            .with("service", format!("application.com.example.{name}.1.2"))
    };
    vec![
        row(1, "/sbin/launchd").with("ppid", 0).with("start", 0).with("same_user", "no"),
        application(10, "Terminal"),
        row(11, "login -pf user").with("ppid", 10).with("same_user", "no").with("env", json!(null)),
        row(12, "-zsh").under(11).with("env", json!(null)).with("terminal", "background"),
        application(20, "Notes"),
    ]
}

fn on_desktop(rows: &[Row]) -> Vec<Row> {
    [&desktop(), rows].concat()
}

#[test]
fn of_launchds_children_only_the_orphan_is_ended() {
    let closed = json!({"stdin": "closed"});
    let rows = on_desktop(&[
        row(30, "npx chroma-mcp").with("links", closed.clone()),
        row(31, "npx chroma-mcp")
            .with("links", closed.clone())
            .with("service", "com.example.chroma"),
        row(32, "npx chroma-mcp").with("links", closed.clone()).with("service", "unknown"),
        row(33, "claude -p report").with("service", "com.example.nightly"),
        row(34, &format!("{PYTHON} -m mcp_server_git")).with("links", closed),
    ]);
    let orphan = "abandoned:stdin-closed";
    check(
        &rows,
        &[
            (30, orphan),
            (31, "keep:service"),
            (32, "keep:unknown"),
            (33, "keep:service"),
            (34, orphan),
            (10, "keep:terminal"),
            (20, "keep:application"),
        ],
    );
}

#[test]
fn a_client_below_roots_login_keeps_its_servers() {
    let rows = on_desktop(&[
        client(CLIENT).under(12).with("terminal", "foreground"),
        server(60, "npx chroma-mcp").under(CLIENT),
        job(61, "npx chroma-mcp"),
    ]);
    let alive = "keep:live-owner";
    Sim::new(&rows).status(CLIENT, json!({})).check(&[(60, alive), (61, alive)]);
}

#[test]
fn a_program_with_a_hidden_environment_is_ended_only_if_it_was_recorded() {
    let hidden = |pid| {
        row(pid, "/bin/sh serve.sh")
            .with("env", json!(null))
            .with("links", json!({"stdin": "closed"}))
    };
    let sim = Sim::new(&on_desktop(&[client(CLIENT).under(12), hidden(60).under(CLIENT)]));
    sim.record();
    sim.set(&on_desktop(&[hidden(60), hidden(61)]));
    sim.check(&[(60, HELPER), (61, "keep:no-signature")]);
}

#[test]
fn a_worker_of_homebrews_python_is_no_application() {
    let worker = row(31, &format!("{PYTHON} -c spawn_main() --multiprocessing-fork")).under(30);
    let server = server(30, &format!("{PYTHON} -m mcp_server_git"))
        .with("links", json!({"stdin": "closed", "clients": [31]}));
    check(&on_desktop(&[server, worker]), &[(30, HELPER), (31, HELPER), (20, "keep:application")]);
}
