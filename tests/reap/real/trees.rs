//! Ownership, links and activity, as the real system shows them.

use std::net::TcpStream;
use std::os::unix::net::UnixListener;
use std::process::Stdio;

use mopup_test_support::{LAUNCHER, files, wait_until};
use serde_json::json;

use super::{AS_SERVER, Stage};
use crate::sim::{HELPER, SHELL, tree_of};

#[test]
fn the_next_session_start_ends_a_crashed_clients_chain_and_not_a_live_ones() {
    let stage = Stage::new(&["claude", "npm", "node"]);
    let chain = |label| {
        format!(
            "./npm exec chrome-devtools-mcp 'child=exec ./node \"child=exec ./node ready={label}-watchdog\"' ready={label}"
        )
    };
    let (crashed, _) =
        (stage.client("a", &[&chain("leaked")]), stage.client("b", &[&chain("used")]));
    let leaked = ["leaked", "leaked-watchdog"].map(|label| stage.ready(label));
    stage.kill(&crashed);
    stage
        .world
        .session("docs", &stage.world.root)
        .send(LAUNCHER, "SessionStart", json!({}))
        .silent();
    wait_until("the chain is gone", || !leaked.iter().any(|id| stage.is_alive(id)));
    stage.world.wait_for_workers();
    let ended = &stage.world.journal("ended")[0]["details"];
    assert_eq!(
        json!([ended["name"], ended["processes"], ended["died"]]),
        json!(["chrome-devtools-mcp", 3, true])
    );
    assert!(ended["freed_bytes"].as_u64().unwrap() > 0);
    stage.check(&[("used", "keep:live-owner"), ("used-watchdog", "keep:live-owner")]);
}

#[test]
fn ownership_survives_a_subreaper_and_an_emptied_environment() {
    let stage = Stage::new(&["keeper", "claude", "bridge", "chroma-mcp"]);
    stage.world.write("tagged", format!("{AS_SERVER} ./bridge ready=tagged-server"));
    stage.world.write("bare", "exec env -i MOPUP_SCOPE=$MOPUP_SCOPE ./bridge ready=bare-server");
    let client = "child=exec ./claude 'child=. ./tagged' 'child=. ./bare' ready=client";
    stage.orphan(
        "keeper",
        &["subreaper", client, "child=exec ./chroma-mcp ready=beside", "ready=adopter"],
    );
    let (client, bare, _) =
        (stage.ready("client"), stage.ready("bare-server"), stage.ready("tagged-server"));
    stage.record(&client);
    stage.kill(&client);
    assert_eq!(
        stage.world.system().process(bare.pid).unwrap().unwrap().ppid,
        stage.ready("adopter").pid
    );
    stage.check(&[
        ("tagged-server", HELPER),
        ("bare-server", HELPER),
        ("beside", "keep:live-parent"),
        ("adopter", "keep:no-signature"),
    ]);
}

#[test]
fn what_a_tool_call_detached_is_judged_by_its_command() {
    let stage = Stage::new(&["vite", "notes-mcp", "train", "agent-browser", "chrome", "sccache"]);
    let session = stage.world.session("api", &stage.world.root).with_client();
    for command in [
        "./vite listen=port ready=server >/dev/null 2>&1 &",
        "./vite listen=other-port ready=visited >/dev/null 2>&1 &",
        "nohup ./notes-mcp ready=lasting >/dev/null 2>&1 &",
        "./train ready=training >/dev/null 2>&1 &",
        "./sccache setsid ready=cache >/dev/null 2>&1 &",
        "./agent-browser 'child=exec ./chrome --headless ready=headless' ready=daemon >/dev/null 2>&1 &",
    ] {
        session.bash(command);
    }
    stage.orphan("chrome", &["ready=users-chrome"]);
    stage.world.wait_for_workers();
    stage.check(&[
        ("server", "keep:live-owner"),
        ("daemon", "keep:live-owner"),
        ("headless", "keep:live-owner"),
    ]);
    let _tab = TcpStream::connect(("127.0.0.1", stage.number("other-port") as u16)).unwrap();
    let visited = stage.ready("visited").pid;
    wait_until("the visit is accepted", || {
        !stage.world.system().links(&[visited])[&visited].clients.is_empty()
    });
    session.crash();
    let report = stage.check(&[
        ("server", "abandoned:background-job"),
        ("visited", "keep:connected"),
        ("lasting", "keep:meant-to-outlive"),
        ("training", "keep:may-be-work"),
        ("cache", "keep:daemon"),
        ("daemon", "abandoned:detached-helper"),
        ("headless", "abandoned:detached-helper"),
        ("users-chrome", "keep:application"),
    ]);
    assert_eq!(tree_of(&report, stage.number("server"))["ports"], json!([stage.number("port")]));
}

#[test]
fn a_tool_shell_ends_unless_its_job_computes_or_writes() {
    let stage = Stage::new(&["claude", "job"]);
    let shell = |job: &str| {
        format!("child=CLAUDE_PID=$PPID exec setsid sh -c '{job} && pwd -P >| cwd' </dev/null")
    };
    let writer = "echo $$ > writing; while echo line >> log; do sleep 0.05; done";
    stage.orphan(
        "claude",
        &[
            &shell("./job ready=idle"),
            &shell("./job ready=computing spin"),
            &shell(writer),
            "ready=client",
        ],
    );
    ["idle", "computing", "writing"].into_iter().for_each(|label| _ = stage.ready(label));
    stage.kill(&stage.ready("client"));
    stage.check(&[("idle", SHELL), ("computing", "keep:working"), ("writing", "keep:working")]);
}

#[test]
fn an_unowned_server_ends_only_once_the_other_end_of_its_pipe_is_closed() {
    let stage = Stage::new(&["notes-mcp", "tail", "vim", "docker"]);
    stage.world.config("[reap]\nhelper_grace = \"0s\"");
    let mut shell = stage.world.command("sh");
    shell.args(["-c", "exec 3<&0; ./notes-mcp ready=piped <&3 3<&- &"]).stdin(Stdio::piped());
    let mut shell = shell.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let pipe = shell.stdin.take();
    shell.wait().unwrap();
    stage.orphan("notes-mcp", &["ready=unpiped"]);
    stage.orphan("notes-mcp", &["ignore-hup", "ready=nohup"]);
    stage.orphan("tail", &["-f", "mcp-server.log", "ready=tailing"]);
    stage.orphan("vim", &["mcp-server.ts", "ready=editing"]);
    stage.orphan("docker", &["run", "-i", "mcp-server-git", "ready=container"]);
    stage.check(&[("piped", "keep:connected")]);
    drop(pipe);
    // Another test's child may hold a copy of the pipe between its fork and its exec.
    let piped = stage.ready("piped").pid;
    wait_until("the pipe is closed", || {
        stage.world.system().links(&[piped])[&piped].stdin == mopup_os::Input::Closed
    });
    stage.check(&[
        ("piped", "abandoned:stdin-closed"),
        ("unpiped", "likely:orphan"),
        ("nohup", "keep:meant-to-outlive"),
        ("tailing", "keep:no-signature"),
        ("editing", "keep:editor"),
        ("container", "keep:container"),
    ]);
}

#[test]
fn a_dev_server_whose_folder_is_deleted_ends() {
    let stage = Stage::new(&["claude", "next"]);
    let folder = stage.world.write("web/file", "").with_file_name("");
    let start =
        "child=cd web; CLAUDE_PID=$PPID ../next dev listen=../port ready=../server </dev/null &";
    stage.orphan("claude", &[start, "ready=client"]);
    stage.ready("server");
    stage.kill(&stage.ready("client"));
    stage.check(&[("server", "keep:may-be-work")]);
    files::remove_dir_all(folder).unwrap();
    stage.check(&[("server", "abandoned:folder-deleted")]);
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_folder_that_only_a_toolbox_container_can_see_is_not_deleted() {
    let stage = Stage::new(&["claude", "next"]);
    stage.world.write("mount/file", "");
    let inside = "mount -t tmpfs none mount && mkdir mount/web && cd mount/web && \
                  exec ../../next dev listen=../../port ready=../../server";
    let start = format!("child=CLAUDE_PID=$PPID unshare -rm sh -c '{inside}' </dev/null &");
    stage.orphan("claude", &[&start, "ready=client"]);
    stage.ready("server");
    stage.kill(&stage.ready("client"));
    stage.check(&[("server", "keep:may-be-work")]);
}

#[test]
fn odd_names_neither_confuse_the_scan_nor_reach_the_terminal() {
    let name = "a) Z 1 \n\u{1b}[2J";
    let stage = Stage::new(&["claude", name]);
    let client = stage.client("client", &[&format!("'./{name}' ready=server")]);
    stage.ready("server");
    stage.kill(&client);
    stage.world.mopup(&["reap"]).ok().says("a) Z 1 ??[2J").never_says("\u{1b}");
    stage.check(&[("server", HELPER)]);
}

#[test]
fn a_process_outside_the_scope_is_never_signalled() {
    let (stage, other) = (Stage::new(&["claude", "notes-mcp"]), Stage::new(&[]));
    let client = stage.client("client", &["./notes-mcp ready=server"]);
    let server = stage.ready("server");
    stage.kill(&client);
    let report = other.world.mopup(&["reap", "--all", "--yes", "--likely", "--json"]).ok().json();
    assert_eq!(tree_of(&report, server.pid)["code"], "out-of-scope");
    stage.check(&[("server", HELPER)]);
}

#[test]
fn a_window_that_a_server_opened_stays_but_calling_a_database_keeps_nothing() {
    let stage = Stage::new(&["claude", "notes-mcp", "viewer", "indexer"]);
    let sockets = ["wayland-0", "database"]
        .map(|name| UnixListener::bind(stage.world.root.join(name)).unwrap());
    let children = "'child=exec ./viewer connect=wayland-0 ready=window </dev/null' 'child=exec ./indexer connect=database ready=caller'";
    let client = stage.client("client", &[&format!("./notes-mcp {children} ready=server")]);
    let _connections = sockets.each_ref().map(|socket| socket.accept().unwrap());
    ["window", "caller", "server"].into_iter().for_each(|label| _ = stage.ready(label));
    stage.kill(&client);
    stage.check(&[("server", HELPER), ("caller", HELPER), ("window", "keep:application")]);
}
