//! The claim poster and the two guards, through the built executables.

mod advice;
mod afterwards;
mod bad_input;
mod big_claims;
mod briefing;
mod collisions;
mod command_table;
mod commits;
mod edits;
mod endings;
mod faults;
mod git;
mod git_folder;
mod git_forms;
mod indirect;
mod kills;
mod manual;
mod mcp;
mod nested;
mod one_folder;
mod records;
mod removal;
mod saving;
mod sequences;
mod settings;
mod shell_writes;
mod stakes;
mod stash;
mod unclear;
mod underway;
mod worktrees_policy;

use std::time::Duration;

use mopup_test_support::{Repo, Session, World};

const MINUTE: Duration = Duration::from_secs(60);
const NO_HISTORY: &str = "[history]\nenabled = false";

/// Two sessions in one checkout. `A` has uncommitted work in `a`.
fn shared<'w>(world: &'w World) -> (Repo<'w>, Session<'w>, Session<'w>) {
    let repo = world.repo("app");
    let (a, b) = (world.session("A", &repo), world.session("B", &repo));
    a.start().passes();
    b.start().passes();
    a.write("a", "work of A\n");
    (repo, a, b)
}

/// Whether the file is on the session's claim as only inferred. `None` if it is not there.
fn is_inferred(repo: &Repo, session: &str, file: &str) -> Option<bool> {
    let report = repo.mopup(&["claims", "--json"]).ok().json();
    let claims = report["claims"].as_array().unwrap().iter();
    let here = |it: &&serde_json::Value| it["checkout"] == repo.root.to_str().unwrap();
    let files = claims.filter(here).find(|it| it["session"] == session)?["files"].as_array()?;
    files.iter().find(|it| it["path"] == file)?["inferred"].as_bool()
}

/// Denied now, and again in the next turn.
#[track_caller]
fn always_denied(session: &Session, command: &str) -> mopup_test_support::Run {
    assert_eq!(session.ask_bash(command).code, Some(2), "{command} passed");
    session.end_turn();
    let repeat = session.ask_bash(command);
    assert_eq!(repeat.code, Some(2), "{command} passed when repeated");
    repeat.denied()
}

/// Denied now, and let through in the next turn.
#[track_caller]
fn denied_once(session: &Session, command: &str) -> mopup_test_support::Run {
    let first = session.ask_bash(command);
    assert_eq!(first.code, Some(2), "{command} passed: {first:#?}");
    session.end_turn();
    permitted(session, command);
    first.denied()
}

#[track_caller]
fn permitted(session: &Session, command: &str) -> mopup_test_support::Run {
    let answer = session.ask_bash(command);
    assert_eq!(answer.code, Some(0), "{command}: {}", answer.stderr);
    session.end_turn();
    answer.passes()
}
