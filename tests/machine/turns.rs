//! Heavy commands take turns. Memory is made short by asking for all of it.

use mopup_test_support::{CHECKER, POSTER, Session, World, wait_until};
use serde_json::{Value, json};

const SHORT: &str = "[turns]\nreserve = \"100%\"\nwait = \"0s\"";

fn running(session: &Session, command: &str) -> Value {
    let call = Session::bash_call(command);
    session.ask(&call).passes();
    call
}

fn queue_length(world: &World) -> usize {
    std::fs::read_to_string(world.state().join("turns.json"))
        .unwrap_or_default()
        .matches("\"what\"")
        .count()
}

#[test]
fn with_enough_memory_nothing_waits() {
    let world = World::new();
    world.config("[turns]\nreserve = \"0\"\nwait = \"0s\"");
    ["A", "B", "C"]
        .into_iter()
        .for_each(|id| _ = running(&world.session(id, &world.root), "cargo test"));
}

#[test]
fn after_its_wait_it_is_stopped_once_and_told_who_runs_what() {
    for (config, why) in [
        (SHORT, "of memory is available"),
        ("[turns]\nreserve = \"0\"\nmax = 1\nwait = \"0s\"", "turns.max is 1"),
    ] {
        let world = World::new();
        world.config(config);
        let [a, b] = ["A", "B"].map(|id| world.session(id, &world.root));
        running(&a, "cd . && TOKEN=hush npm test -- --key hush");
        running(&a, "cargo build");
        for light in [
            "ls",
            "git status",
            "npm run dev",
            "echo cargo test",
            "npx webpack -w",
            "make build serve",
            "npm ci && npm run dev:web",
            "cargo build && cargo run input.txt",
        ] {
            running(&b, light);
        }
        b.ask_bash("pytest -x")
            .denied()
            .says(why)
            .says(r#"session "A" has been running `npm test`"#)
            .never_says("hush");
        b.end_turn();
        running(&b, "pytest -x");
        b.ask_bash("make").denied();
        b.ask_bash("npx tsc").denied();
        b.end_turn();
        b.ask_bash("pytest -x").denied();
    }
}

#[test]
fn a_turn_ends_with_its_call_a_denial_a_refused_prompt_or_a_crash() {
    let endings: [fn(&Session, Value); 7] = [
        |a, call| _ = a.send(POSTER, "PostToolUse", call),
        |a, call| _ = a.send(POSTER, "PostToolUseFailure", call),
        |a, _| a.end_turn(),
        |a, _| a.crash(),
        |a, _| _ = a.end("other"),
        |a, _| a.status_file(json!({"status": "idle", "statusUpdatedAt": i64::MAX / 1_000_000})),
        |a, _| a.status_file(json!({"status": "waiting"})),
    ];
    for end in endings {
        let world = World::new();
        world.config(SHORT);
        let a = world.session("A", &world.root).with_client();
        let call = running(&a, "cargo test");
        world.session("B", &world.root).ask_bash("make").denied();
        end(&a, call);
        running(&world.session("C", &world.root), "make");
    }
    let world = World::new();
    world.config(SHORT);
    let repo = world.repo("app");
    let [a, b, c] = ["A", "B", "C"].map(|id| world.session(id, &repo));
    a.write("a", "work\n");
    b.ask_bash("git reset --hard && cargo test").denied();
    b.ask_bash("cargo test; rm -rf .git").denied();
    running(&b, "npm ci && npm run dev");
    running(&c, "make");
}

#[test]
fn those_who_wait_go_in_the_order_in_which_they_came_and_hold_up_nothing_else() {
    let world = World::new();
    world.config("[turns]\nreserve = \"100%\"\ncommands = [\"just ci\"]");
    let repo = world.repo("app");
    let [a, b, c] = ["A", "B", "C"].map(|id| world.session(id, &repo));
    let first = running(&a, "just ci");
    let (second, third) = (Session::bash_call("cargo test"), Session::bash_call("go test ./..."));
    std::thread::scope(|scope| {
        let waits_b = scope.spawn(|| b.send(CHECKER, "PreToolUse", second.clone()));
        wait_until("B waits", || queue_length(&world) == 2);
        let waits_c = scope.spawn(|| c.send(CHECKER, "PreToolUse", third.clone()));
        wait_until("C waits", || queue_length(&world) == 3);
        world.session("D", &repo).write("a", "meanwhile\n");
        assert!(!waits_b.is_finished());
        a.send(POSTER, "PostToolUse", first).passes();
        waits_b.join().unwrap().passes().never_says("updatedInput");
        world.session("D", &repo).write("a", "again\n");
        assert!(!waits_c.is_finished());
        b.send(POSTER, "PostToolUse", second.clone()).passes();
        waits_c.join().unwrap().passes();
    });
}

#[test]
fn the_wait_ends_before_the_client_would_end_the_hook() {
    let world = World::new();
    world.config("[turns]\nmax = 1\nwait = \"1d\"");
    let entry = json!({"type": "command", "command": CHECKER, "timeout": 20});
    world.write(
        "home/.claude/settings.json",
        json!({"hooks": {"PreToolUse": [{"hooks": [entry]}]}}).to_string(),
    );
    running(&world.session("A", &world.root), "make");
    world.session("B", &world.root).ask_bash("make").denied();
}

#[test]
fn a_turn_outlasts_its_sessions_other_calls() {
    let world = World::new();
    world.config(SHORT);
    let a = world.session("A", &world.root);
    running(&a, "cargo test");
    a.send(POSTER, "PostToolUse", running(&a, "ls")).passes();
    world.session("B", &world.root).ask_bash("make").denied();
}

#[test]
fn one_who_waits_keeps_its_place_for_as_long_as_its_hook_lives() {
    let world = World::new();
    world.config("[turns]\nreserve = \"100%\"");
    let [a, b, c, d] = ["A", "B", "C", "D"].map(|id| world.session(id, &world.root));
    let first = running(&a, "cargo test");
    let payload = b.payload("PreToolUse", Session::bash_call("make"));
    let input = std::fs::File::open(world.write("payload", payload.to_string())).unwrap();
    let hook = b.with_client_running(b.command(CHECKER).stdin(input));
    wait_until("B waits", || queue_length(&world) == 2);
    world.config(SHORT);
    c.ask_bash("pytest").denied().says(r#"session "B" has been waiting to run `make`"#);
    hook.crash();
    a.send(POSTER, "PostToolUse", first).passes();
    running(&d, "pytest");
}
