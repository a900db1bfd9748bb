//! Whose a port is.

use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::process::{Child, Command, Stdio};

use mopup_test_support::{POSTER, Session, World};
use serde_json::json;

/// A process that holds a listening socket.
fn serve(command: &mut Command) -> (Child, u16) {
    let socket = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = socket.local_addr().unwrap().port();
    (command.stdin(Stdio::piped()).stdout(OwnedFd::from(socket)).spawn().unwrap(), port)
}

fn note(session: &Session, port: u16) -> String {
    session.ask_bash(&format!("curl -s localhost:{port}/health")).passes().for_model()
}

#[test]
fn an_agent_is_told_once_of_anothers_server_and_never_of_its_own() {
    let world = World::new();
    let repo = world.repo("app");
    let tree = repo.worktree("tree", "side");
    let (a, b) = (world.session("A", &repo).with_client(), world.session("B", &tree).with_client());
    [&a, &b].into_iter().for_each(|it| _ = it.start());
    let (_server, port) = serve(&mut a.command("cat"));
    assert_eq!(note(&a, port), "");
    let told = note(&b, port);
    assert!(told.contains(r#"of session "A""#) && told.contains("/app"), "{told}");
    let free: u16 = told.split(' ').rev().nth(2).unwrap().parse().unwrap();
    TcpListener::bind(("127.0.0.1", free)).unwrap();
    assert_eq!([note(&b, port), note(&b, free)], ["", ""]);
    assert_ne!(note(&a.subagent("x").in_folder(&tree), port), "");

    let listed = world.mopup(&["ports", "--json"]).ok().json();
    let row = listed["ports"].as_array().unwrap().iter().find(|it| it["port"] == port).unwrap();
    assert_eq!(json!([row["session"], row["checkout"]]), json!(["A", repo.root]));
    world.mopup(&["explain", &format!(":{port}")]).ok().says(r#"session "A""#).says("is free");
    world.mopup(&["explain", ":70000"]).exits(2);
    let free = world.mopup(&["ports", "--free"]).ok().stdout;
    TcpListener::bind(("127.0.0.1", free.trim().parse().unwrap())).unwrap();
}

#[test]
fn a_persons_server_matters_in_another_checkout_or_when_it_is_in_the_way() {
    let world = World::new();
    let repo = world.repo("app");
    let session = world.session("A", &repo);
    let folders = [repo.root.clone(), world.root.clone(), repo.worktree("tree", "side").root];
    let [here, nowhere, there] = folders.map(|it| serve(world.command("cat").current_dir(it)));
    assert_eq!([note(&session, here.1), note(&session, nowhere.1)], ["", ""]);
    assert!(note(&session, there.1).contains("/tree"));

    let mut call = Session::bash_call("npm start");
    call["error"] =
        format!("Error: listen EADDRINUSE: address already in use :::{}", here.1).into();
    session
        .send(POSTER, "PostToolUseFailure", call)
        .passes()
        .says(format!("port {} belongs to", here.1))
        .says("is free");
}
