//! Writes that say what they change, to a file that the writer knows to be shared.

use mopup_test_support::{POSTER, Run, Session, World};
use serde_json::json;

use crate::{NO_HISTORY, shared};

fn ask_edit(session: &Session, old: &str, new: &str) -> Run {
    let input = json!({"file_path": session.cwd.join("a"), "old_string": old, "new_string": new});
    session.ask(&Session::call("Edit", input))
}

/// Adds a line to `a`, and leaves the rest.
fn ask_to_add(session: &Session) -> Run {
    ask_edit(session, "work of A\n", "work of A\nmore\n")
}

fn get_acquainted(session: &Session) {
    ask_to_add(session).denied();
    ask_to_add(session).passes();
    session.end_turn();
}

#[test]
fn a_new_claim_stops_an_edit_once() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    get_acquainted(&b);
    repo.mopup(&["claim", "--session", "A", "a"]).ok();
    ask_to_add(&b).denied().says("claimed it");
    ask_to_add(&b).passes();
}

#[test]
fn a_write_under_way_stops_an_overwrite_but_no_edit() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    get_acquainted(&b);
    a.ask_write("a").passes();
    ask_to_add(&b).passes();
    let input = json!({"file_path": repo.path("a"), "content": "work of A\nmore\n"});
    b.ask(&Session::call("Write", input)).denied().says("began writing it");
}

#[test]
fn without_a_history_each_new_write_of_the_neighbour_stops_an_edit_once() {
    let world = World::new();
    world.config(NO_HISTORY);
    let (_, a, b) = shared(&world);
    get_acquainted(&b);
    a.write("a", "work of A\nagain\n");
    ask_to_add(&b).denied().says("wrote it");
}

#[test]
fn an_edit_may_spell_out_the_line_ends_of_a_neighbours_lines() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.write("a", "one\r\ntwo\r\n");
    ask_edit(&b, "two\r\n", "").denied().says("2: two");
}

#[test]
fn a_read_counts_though_only_its_end_is_reported() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    let read = Session::call("Read", json!({"file_path": repo.path("a")}));
    b.send(POSTER, "PostToolUseFailure", read.clone()).passes();
    ask_to_add(&b).denied();
    let c = world.session("C", &repo);
    c.send(POSTER, "PostToolUse", read).passes();
    ask_to_add(&c).passes();
}

#[test]
fn a_writer_that_has_read_and_edited_a_shared_file_needs_no_telling_that_it_is_shared() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    b.ask_bash("cat a").passes();
    ask_to_add(&b).passes();
    b.end_turn();
    a.write("a", "work of A\nagain\n");
    ask_to_add(&b).passes();
}

#[test]
fn the_neighbours_crash_stops_an_edit_once() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    let a = a.with_client();
    a.start().passes();
    get_acquainted(&b);
    a.crash();
    ask_to_add(&b).denied().says("half-edited");
}

#[test]
fn an_mcp_tool_is_shown_the_lines_that_its_edit_would_change() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    let input = json!({"path": repo.path("a"), "edits": [{"oldText": "of A", "newText": "of B"}]});
    b.ask(&Session::call("mcp__filesystem__edit_file", input)).denied().says("1: work of A");
}
