//! Calls whose end no hook tells of: the user has interrupted or refused them, or is being asked.

use std::time::{Duration, SystemTime};

use mopup_test_support::{POSTER, Repo, Session, World};
use serde_json::{Value, json};

use crate::{Agent, Looking};

/// A time that lies clearly between the file times before and after it.
fn moment() -> chrono::DateTime<chrono::Utc> {
    std::thread::sleep(Duration::from_millis(30));
    let now = SystemTime::now();
    std::thread::sleep(Duration::from_millis(30));
    now.into()
}

fn client<'w>(world: &'w World) -> (Repo<'w>, Session<'w>) {
    let repo = world.repo("app");
    let a = world.session("A", &repo).with_client();
    let transcript = world.write("transcript", "");
    a.send(POSTER, "SessionStart", json!({"source": "startup", "transcript_path": transcript}))
        .ok();
    world.wait_for_workers();
    (repo, a)
}

fn note_stop(world: &World, mut entry: Value) {
    entry["timestamp"] = moment().to_rfc3339().into();
    world.write("transcript", format!("{}\n{entry}\n{{}}\n", "x".repeat(300_000)));
}

fn interrupted() -> Value {
    json!({"toolUseResult": "User rejected tool use", "toolCallEnded": "stopped_during_run"})
}

fn refused() -> Value {
    json!({"toolUseResult": "User rejected tool use", "toolDenialBeforeRun": true})
}

#[test]
fn a_call_has_what_changed_before_the_user_stopped_it_if_it_ran() {
    for (entry, has_replied, expected) in [
        (interrupted(), false, "A-"),
        (interrupted(), true, "A-"),
        (refused(), false, "--"),
        // An older client does not say which it was.
        (json!({"toolUseResult": "User rejected tool use"}), false, "A-"),
        (json!({"toolUseResult": "User rejected tool use"}), true, "--"),
        (json!({"toolUseResult": {"stdout": "User rejected tool use"}}), false, "AA"),
    ] {
        let world = World::new();
        let (repo, a) = client(&world);
        a.ask_bash("./generate.sh").passes();
        repo.write("early", "x\n");
        note_stop(&world, entry.clone());
        repo.sh("echo x > late; rm b");
        has_replied.then(|| a.end_turn());
        assert_eq!(repo.blame("early") + &repo.blame("late"), expected, "{entry}");
        assert_eq!(repo.changes("b")[0]["session"] == "A", expected == "AA", "{entry}");
    }
}

#[test]
fn a_stop_means_nothing_to_a_later_call_or_to_a_subagents() {
    let world = World::new();
    let (repo, a) = client(&world);
    note_stop(&world, interrupted());
    a.ask_bash("./generate.sh").passes();
    repo.write("one", "x\n");
    assert_eq!(repo.blame("one"), "A");
    a.end_turn();
    a.subagent("x").ask_bash("./generate.sh").passes();
    note_stop(&world, interrupted());
    repo.write("other", "x\n");
    assert_eq!(repo.blame("other"), "A");
}

#[test]
fn a_call_is_at_work_only_while_its_client_is_busy() {
    for (status, later_ms, expected) in [
        ("idle", 0, "A-"),
        ("shell", 0, "A-"),
        ("waiting", 0, "--"),
        ("busy", 1_000, "-A"),
        ("idle", -600_000, "AA"),
    ] {
        let world = World::new();
        let (repo, a) = client(&world);
        a.ask_bash("./generate.sh").passes();
        repo.write("early", "x\n");
        let at = moment().timestamp_millis() + later_ms;
        a.status_file(json!({"status": status, "statusUpdatedAt": at}));
        repo.write("late", "x\n");
        assert_eq!(repo.blame("early") + &repo.blame("late"), expected, "{status}");
    }
}

#[test]
fn beside_a_subagent_a_question_may_be_about_another_call() {
    for status in ["waiting", "busy"] {
        for (whose, has_stopped, expected) in
            [("A", false, "A"), ("A", true, "-"), ("B", false, "-")]
        {
            let world = World::new();
            let (repo, a) = client(&world);
            let agent =
                if whose == "A" { a.clone() } else { world.session("B", &repo) }.subagent("x");
            agent.start().ok();
            has_stopped.then(|| agent.end("other").ok());
            a.ask_bash("./generate.sh").passes();
            repo.write("made", "x\n");
            let at = moment().timestamp_millis() + 1_000;
            a.status_file(json!({"status": status, "statusUpdatedAt": at}));
            assert_eq!(repo.blame("made"), expected, "{status} {whose} {has_stopped}");
        }
    }
}

#[test]
fn who_refuses_an_edit_and_makes_it_by_hand_keeps_it() {
    let world = World::new();
    let (repo, a) = client(&world);
    a.ask(&a.write_call("a")).passes();
    note_stop(&world, refused());
    repo.write("a", "by hand\n");
    assert_eq!(repo.blame("a"), "-");
    repo.ask("undo --session A --yes");
    assert_eq!(repo.read("a"), "by hand\n");
}

#[test]
fn a_refused_write_stops_no_neighbour_but_an_interrupted_one_may_be_half_done() {
    for (entry, is_asked_again, is_stopped) in
        [(refused(), false, false), (refused(), true, true), (interrupted(), false, true)]
    {
        let world = World::new();
        let (repo, a) = client(&world);
        a.ask_write("other").passes();
        a.ask_write("new").passes();
        note_stop(&world, entry.clone());
        is_asked_again.then(|| a.ask_write("new").passes());
        let answer = world.session("B", &repo).ask_write("new");
        assert_eq!(answer.stdout.contains("began writing it"), is_stopped, "{entry}");
    }
}

#[test]
fn who_edits_a_file_while_a_write_to_it_waits_for_permission_keeps_the_edit() {
    let world = World::new();
    let (repo, a) = client(&world);
    a.ask_write("a").passes();
    a.status_file(json!({"status": "waiting", "statusUpdatedAt": moment().timestamp_millis()}));
    repo.write("a", "by hand\n");
    assert_eq!(repo.blame("a"), "-");
}

#[test]
fn a_call_whose_end_is_reported_was_not_the_one_refused() {
    let world = World::new();
    let (repo, a) = client(&world);
    a.insist(Session::bash_call("./generate.sh"), || {
        note_stop(&world, refused());
        repo.write("made", "x\n");
    });
    assert_eq!(repo.blame("made"), "A");
}
