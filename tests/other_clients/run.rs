//! `mopup run`.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use mopup_os::Signal;
use mopup_test_support::client::Terminal;
use mopup_test_support::{Repo, RunExt, World, files, wait_until};

use crate::{DEV_SERVER, is_alive, process_in, write_script};

/// Runs `script`, and then waits for a line on its input.
fn start(repo: &Repo, options: &[&str], script: &str) -> Child {
    let mut run = repo.world.command("mopup");
    run.current_dir(repo).arg("run").args(options).args(["--", "sh", "-c"]);
    let child =
        run.arg(format!("{script}\necho $$ >../started; read line")).stdin(Stdio::piped()).spawn();
    process_in(repo.world, "started");
    child.unwrap()
}

fn finish(world: &World, mut child: Child) {
    writeln!(child.stdin.take().unwrap()).unwrap();
    assert!(child.wait().unwrap().success());
    world.wait_for_workers();
}

#[test]
fn arguments_streams_and_the_exit_code_pass_through() {
    let world = World::new();
    let script = "cat; printf '%s|' \"$@\" >&2; exit 42";
    let run = world
        .command("mopup")
        .args(["run", "sh", "-c", script, "sh", "--help", "a b", "-C"])
        .run_with("in")
        .exits(42);
    assert_eq!((&*run.stdout, &*run.stderr), ("in", "--help|a b|-C|"));
    world.mopup(&["run", "--", "no-such-program"]).exits(127).says("no-such-program");
    world.mopup(&["run", "--", "./home"]).exits(126);
    world.mopup(&["run"]).exits(2);
}

#[test]
fn a_signal_reaches_the_program_and_its_death_reaches_the_caller() {
    let world = World::new();
    let repo = world.repo("app");
    for (script, outcome) in [("trap 'exit 7' TERM", (Some(7), None)), ("", (None, Some(15)))] {
        let mut child = start(&repo, &[], script);
        let _input = child.stdin.take();
        let target = world.processes().into_iter().find(|target| target.id.pid == child.id());
        assert!(world.signal(&target.unwrap(), Signal::Term));
        let status = child.wait().unwrap();
        assert_eq!((status.code(), status.signal()), outcome);
        files::remove_file(world.root.join("started")).unwrap();
    }
}

#[test]
#[ignore = "needs tmux"]
fn the_program_has_the_terminal_and_what_it_leaves_there_is_ended() {
    let world = World::new();
    write_script(&world, "dev-server", DEV_SERVER);
    world.write("program", "./dev-server pid &\ntrap 'exit 9' INT\nread line </dev/tty; echo \"got $line\"\nwhile :; do read line; done");
    let terminal = Terminal::open(&world, "t", &world.root, &["bash", "--norc", "-i"]);
    let enter = |line| {
        terminal.type_text(line);
        terminal.press("Enter");
    };
    enter("mopup run -- sh program");
    let server = process_in(&world, "pid");
    terminal.press("C-z");
    terminal.wait_for("Stopped");
    enter("fg");
    enter("hello");
    terminal.wait_for("got hello");
    terminal.press("C-c");
    wait_until("the server is gone", || !is_alive(&world, &server));
    enter("echo code $?");
    terminal.wait_for("code 9");
}

#[test]
fn its_claims_hold_while_it_runs_and_outlast_their_ttl() {
    let world = World::new();
    let repo = world.repo("app");
    world.config("[claims]\nttl = \"8s\"\n");
    let child = start(&repo, &["--name", "migrate", "--claim", "src/**", "--exclusive"], "");
    let began = std::time::Instant::now();
    let api = world.session("api", &repo);
    wait_until("the first ttl is over and the claim stands", || {
        began.elapsed().as_secs() > 8 && api.ask_write("src/lib.rs").code == Some(2)
    });
    api.ask_write("src/lib.rs").denied().says("`mopup run` session \"migrate-").says("exclusive");
    repo.mopup(&["status"]).says("run migrate-");
    repo.mopup(&["run", "--claim", "src/lib.rs", "--", "touch", "ran"]).exits(125).says("migrate-");
    assert!(!repo.path("ran").exists());
    finish(&world, child);
    api.ask_write("src/lib.rs").passes();
}

#[test]
fn what_it_changes_is_claimed_and_is_its_own_to_commit() {
    let world = World::new();
    let repo = world.repo("app");
    repo.mopup(&["pre-commit", "--install"]).ok();
    let child = start(&repo, &[], "echo x >a");
    wait_until("the change is claimed", || {
        repo.mopup(&["claims", "--json"]).stdout.contains("\"a\"")
    });
    world.session("api", &repo).ask_write("a").denied().says("session \"sh-");
    finish(&world, child);
    repo.mopup(&["run", "--claim", "a", "--exclusive", "--", "git", "commit", "-qam", "x"])
        .silent();
    world.wait_for_workers();
    repo.mopup(&["run", "--name", "brief", "--", "sh", "-c", "echo x >b"]).silent();
    world.wait_for_workers();
    world.session("docs", &repo).start().says("brief-").says("ended, and left: \"b\"");
}

#[test]
fn its_leftovers_end_with_it_but_not_before_and_not_those_meant_to_stay() {
    let world = World::new();
    let repo = world.repo("app");
    write_script(&world, "dev-server", DEV_SERVER);
    world.command("sh").args(["-c", "./dev-server stranger >/dev/null 2>&1 &"]).run().ok();
    let script = "cd ..; exec >/dev/null 2>&1\n(./dev-server orphan &)\n./dev-server child &\nnohup ./dev-server nohup &\n\
                  setsid -f ./dev-server setsid\nsleep 600 & echo $! >work; cd app";
    let child = start(&repo, &[], script);
    let all = ["orphan", "child", "nohup", "setsid", "work", "stranger"]
        .map(|name| process_in(&world, name));
    let alive = || all.each_ref().map(|process| is_alive(&world, process));
    world.mopup(&["reap", "--yes"]).ok();
    assert_eq!(alive(), [true; 6]);
    finish(&world, child);
    assert_eq!(alive(), [false, false, true, true, true, true]);
    world.mopup(&["reap"]).ok().says("nohup, setsid or disown");
}

#[test]
fn a_fault_stops_only_a_program_that_counts_on_a_claim() {
    let world = World::new();
    world.write(world.state(), "not a folder");
    world.mopup(&["run", "--", "echo", "ran"]).ok().says("ran\n").says("without a session");
    world.mopup(&["run", "--claim", "a", "--", "echo", "ran"]).exits(125).never_says("ran\n");
}

#[test]
fn a_mopup_that_cannot_start_stops_only_a_program_that_counts_on_a_claim() {
    let world = World::new();
    world.set_env("MOPUP_PROCESS_TABLE", world.write("table.json", "not JSON"));
    world.mopup(&["run", "--", "echo", "ran"]).ok().says("ran\n").says("without a session");
    world.mopup(&["run", "--claim", "a", "--", "echo", "ran"]).exits(125).never_says("ran\n");
}
