//! Passwords and TLS.

use std::path::Path;

use mopup_test_support::{RunExt, World};

use crate::server::free_port;
use crate::{Machine, Server};

const PASSWORD: &str = "hunter2/x#y@z=";

#[track_caller]
fn holds_no_password(folder: &Path) {
    for path in std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
    {
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        assert!(!text.contains("hunter2"), "{path:?} holds the password");
        holds_no_password(&path);
    }
}

#[track_caller]
fn never_tells(machine: &Machine) {
    let reports = ["config", "claims", "log", "status"]
        .map(|command| [vec![command], vec![command, "--json"]]);
    for args in reports.concat().into_iter().chain([vec!["claim", "a"], vec!["release"]]) {
        machine.mopup(&args).never_says("hunter2");
    }
    machine.world.session("api", machine.app()).start().ok().never_says("hunter2");
    assert!(!format!("{:?}", machine.world.processes()).contains("hunter2"));
    holds_no_password(&machine.world.state());
}

#[test]
#[ignore = "needs redis-server"]
fn a_password_is_used_and_never_shown() {
    let server = Server::start(&["--requirepass", PASSWORD]);
    let with = |login: &str| format!("redis://{login}@127.0.0.1:{}/3", server.port);
    let desk = Machine::new("desk", &with(&format!(":{PASSWORD}")));
    let laptop = Machine::new("laptop", &with("default:hunter2%2Fx%23y%40z%3D"));
    desk.mopup(&["claim", "b"]).ok().never_says("warning");
    assert_eq!(laptop.seen(), ["b"]);
    desk.mopup(&["config"]).ok().says("redis://***@127.0.0.1");
    never_tells(&desk);

    let wrong = Machine::new("wrong", &with(":hunter2"));
    wrong.wait_for_problem("refused the user name or password");
    never_tells(&wrong);
    wrong.mopup(&["doctor"]).never_says("hunter2");
    Machine::new("none", &server.url()).wait_for_problem("wants a password");
}

#[test]
#[ignore = "needs redis-server"]
fn a_server_that_repeats_the_password_is_not_quoted() {
    // Without the command, the server's error lists the arguments that it was given.
    let server = Server::start(&["--rename-command", "AUTH", ""]);
    let desk = Machine::new("desk", &format!("redis://:hunter2@127.0.0.1:{}", server.port));
    desk.wait_for_problem("server");
    never_tells(&desk);
}

#[test]
fn a_mistyped_url_is_not_repeated() {
    let desk = Machine::new("desk", "");
    for line in [
        "url = 'http://:hunter2@localhost'",
        "url = 'redis://:hunter2'",
        "url = 'redis://hunter2@localhost'",
        "url = 'redis://localhost?password=hunter2'",
        "url = ['redis://:hunter2@localhost']",
        "url = redis://:hunter2@localhost",
        "url: 'redis://:hunter2=@localhost'",
    ] {
        desk.world.config(format!("[board]\n{line}\n"));
        desk.mopup(&["config"]).exits(1).says("line 2");
        never_tells(&desk);
    }
}

#[test]
fn setting_up_copies_the_password_nowhere() {
    let world = World::new();
    let url = format!("redis://:{PASSWORD}@127.0.0.1:{}", free_port());
    let scheduler =
        world.write("home/scheduler/systemctl", include_str!("../install/fake-scheduler"));
    mopup_os::fs::set_executable(&scheduler, true).unwrap();
    world.set_env("MOPUP_SCHEDULER", scheduler);
    world.set_env("MOPUP_BOARD_URL", &url);
    world.config(format!("[board]\nurl = '{url}'\n"));
    for args in [&["init", "--dry-run"][..], &["init", "--policy", "worktrees"]] {
        world.mopup(args).ok().never_says("hunter2");
    }
    assert!(world.home.join(".config/systemd/user/mopup-reap.service").exists());
    holds_no_password(&world.home);
    holds_no_password(&world.state());
    world.mopup(&["uninstall"]).ok().never_says("hunter2");
    assert!(std::fs::read_to_string(world.mopup_home.join("config.toml")).unwrap().contains(&url));
}

#[test]
#[ignore = "needs redis-server and openssl"]
fn tls_trusts_the_system_or_the_ca_file_and_nothing_else() {
    let keys = World::new();
    let openssl = |words: &str| keys.command("openssl").args(words.split(' ')).run().ok();
    let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2";
    openssl(&format!("{new} -subj /CN=authority -keyout ca.key -out ca.pem"));
    openssl(&format!(
        "{new} -subj /CN=server -CA ca.pem -CAkey ca.key -keyout server.key -out server.pem \
         -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE"
    ));
    let (file, port) = (|name| keys.root.join(name).display().to_string(), free_port().to_string());
    let _server = Server::start(&[
        "--tls-port",
        &port,
        "--tls-auth-clients",
        "no",
        "--requirepass",
        "hunter2",
        "--tls-cert-file",
        &file("server.pem"),
        "--tls-key-file",
        &file("server.key"),
    ]);
    let machine = |host: &str, variable: &str, value: &str| {
        let machine = Machine::new(host, &format!("rediss://:hunter2@{host}:{port}"));
        machine.world.set_env(variable, value);
        machine
    };
    let desk = machine("127.0.0.1", "MOPUP_BOARD_CA_FILE", &file("ca.pem"));
    desk.mopup(&["claim", "a"]).ok().never_says("warning");
    assert_eq!(machine("127.0.0.1", "SSL_CERT_FILE", &file("ca.pem")).seen(), ["a"]);
    machine("127.0.0.1", "MOPUP_BOARD_CA_FILE", "").wait_for_problem("certificate");
    machine("localhost", "MOPUP_BOARD_CA_FILE", &file("ca.pem")).wait_for_problem("certificate");
    machine("127.0.0.1", "MOPUP_BOARD_CA_FILE", "absent").wait_for_problem("board.ca_file");
}
