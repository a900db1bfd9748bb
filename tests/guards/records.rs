//! What a claim says after each kind of write, and whom it concerns.

use std::time::Duration;

use mopup_test_support::{Session, World};

use crate::{MINUTE, shared};

/// Appends to `file` in a way that only the comparison afterwards can see.
pub fn by_script(session: &Session, file: &str) -> String {
    let script = session.world.write("script.sh", format!("echo x >> {file}"));
    // The change must be later than any mark, and file times lag by a tick.
    std::thread::sleep(Duration::from_millis(30));
    let answer = session.bash(&format!("sh '{}'", script.display()));
    session.world.wait_for_workers();
    answer.for_model() + &session.ask_bash("ls").for_model()
}

#[test]
fn the_same_name_in_another_repository_is_another_file() {
    let world = World::new();
    shared(&world);
    world.session("C", world.repo("other")).ask_write("a").silent();
}

#[test]
fn gits_own_files_are_neither_claimed_by_a_command_nor_closed_by_the_policy() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.bash("echo x >> .git/info/exclude");
    b.ask_bash("echo y >> .git/info/exclude").silent();
    repo.policy("worktrees");
    b.ask_write(".git/info/exclude").passes();
    b.ask_write("b").denied();
}

#[test]
fn a_write_after_the_claim_has_expired_revives_its_holds_alone() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    repo.mopup(&["claim", "--exclusive", "--ttl", "30d", "--session", "A", "src"]).ok();
    world.set_clock(MINUTE * 300);
    a.write("b", "x");
    b.ask_write("a").silent();
    b.ask_write("src/lib.rs").denied().says("exclusive");
}

#[test]
fn a_second_write_is_news_though_the_clock_was_set_back() {
    let world = World::new();
    world.set_clock(MINUTE);
    let (_, a, b) = shared(&world);
    b.ask_write("a").denied();
    world.set_clock(Duration::ZERO);
    a.write("a", "again");
    b.ask_write("a").denied();
}

#[test]
fn a_script_makes_no_write_more_certain_and_no_uncommitted_one_less() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    for file in ["a", "b", "b"] {
        by_script(&a, file);
    }
    b.ask_write("a").denied().says("wrote it");
    assert_eq!(crate::is_inferred(&repo, "A", "b"), Some(true));
    repo.commit_all("both");
    by_script(&a, "a");
    assert_eq!(crate::is_inferred(&repo, "A", "a"), Some(true));
}

#[test]
fn a_script_that_hits_no_live_neighbour_in_this_checkout_is_not_told_of() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    assert_eq!(by_script(&b.in_folder(repo.worktree("tree", "tree")), "a"), "");
    assert_eq!(by_script(&a.subagent("own"), "a"), "");
    a.end("other").passes();
    assert_eq!(by_script(&b, "a"), "");
    assert!(world.journal("overwritten").is_empty());
}

#[test]
fn a_session_whose_client_runs_stays_in_the_ledger_for_weeks() {
    let world = World::new();
    world.config("");
    let a = world.session("A", &world.root).with_client();
    a.start().passes();
    for (days, left) in [(9, 1), (60, 0)] {
        world.set_clock(MINUTE * 60 * 24 * days);
        world.mopup(&["reap", "--scheduled"]).ok();
        assert_eq!(world.state().join("sessions").read_dir().unwrap().count(), left);
    }
}

#[test]
fn a_read_does_not_cover_a_write_that_was_made_after_the_clock_was_set_back() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    world.set_clock(crate::MINUTE * 30);
    b.ask_bash("cat a").passes();
    world.set_clock(crate::MINUTE);
    a.write("a", "later\n");
    let overwrite = serde_json::json!({"file_path": repo.path("a"), "content": "mine\n"});
    b.ask(&mopup_test_support::Session::call("Write", overwrite)).denied().says("later");
}

#[test]
fn a_write_stops_a_neighbour_though_the_version_before_it_is_lost() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    world.wait_for_workers();
    let call = a.write_call("a");
    a.ask(&call).passes();
    mopup_test_support::files::remove_dir_all(world.state().join("history/loose")).unwrap();
    repo.write("a", "later\n");
    a.send(mopup_test_support::POSTER, "PostToolUse", call).passes();
    b.ask_write("a").denied().says(r#"session "A""#);
}
