//! `tests/fixtures/format-2` has the kinds of record that came after the first release. They speak of a
//! checkout in `/tmp/world` that is gone, as a user's may be.

use std::fs;
use std::path::Path;

use mopup_base::store::key;
use mopup_base::time::Timestamp;
use mopup_core::history::Underway;
use mopup_core::rescue::Rescue;
use mopup_history::{Change, Discard};
use mopup_test_support::{CHECKER, POSTER, RunExt, Session, World};
use serde_json::{Value, json};

use crate::{assert_has, files_below};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2");
/// A minute after the records were made.
const NOW_MS: i64 = 1_767_268_860_000;

fn records(folder: &str) -> Vec<String> {
    let files = files_below(&Path::new(FIXTURES).join("mopup/state").join(folder));
    let texts = files.iter().map(|file| fs::read_to_string(file).unwrap());
    texts.flat_map(|text| Vec::from_iter(text.lines().map(str::to_owned))).collect()
}

fn world() -> World {
    let world = World::new();
    world.set_env("MOPUP_TEST_CLOCK_MS", (NOW_MS - Timestamp::now().0).to_string());
    for file in files_below(Path::new(FIXTURES)) {
        world.write(file.strip_prefix(FIXTURES).unwrap(), fs::read(&file).unwrap());
    }
    world
}

#[test]
fn no_field_of_a_record_is_skipped() {
    macro_rules! check {
        ($($folder:literal: $kind:ty),+) => {$(
            for text in records($folder) {
                let (read, stored): ($kind, Value) = (serde_json::from_str(&text).unwrap(), text.parse().unwrap());
                let mut again = serde_json::to_value(read).unwrap();
                again["version"] = stored["version"].clone();
                assert_has(&again, &stored);
            }
        )+};
    }
    check!("history/changes": Change, "history/discards": Discard, "rescues": Rescue, "underway": Underway);
    check!("commits": mopup_core::claims::Commits, "resumes": mopup_core::resume::Resume);
}

#[test]
fn a_stored_task_runs_and_reads_what_passes_and_turns_have_stored() {
    let world = world();
    world.config("");
    world.mopup(&["doctor"]).never_says("last-scheduled");
    world.session("api", &world.root).ask(&Session::bash_call("npm test")).silent();
    let (stamp, task) = (world.state().join("last-scheduled.json"), world.root.join("task.json"));
    let before = fs::read(&stamp).unwrap();
    world.command("mopup-reaper-launcher").arg("--task").arg(task).run().ok();
    world.wait_for_workers();
    assert_ne!(fs::read(&stamp).unwrap(), before);
    assert!(!world.state().join("corrupt").exists());
}

#[test]
fn every_version_packed_or_not_can_be_had_back() {
    let world = world();
    let report = world.mopup(&["history", "--json"]).ok().json();
    let written = report["changes"].as_array().unwrap().iter().filter(|it| it["kind"] != "deleted");
    let show = |change: &Value| world.mopup(&["show", change["id"].as_str().unwrap()]).ok().stdout;
    let versions: Vec<_> = written.map(show).collect();
    assert_eq!(
        versions,
        ["x\n", "1\npacked\n3\nloose\n", "rescued\n", "wiped\n", "1\npacked\n3\n"]
    );

    let listed = world.mopup(&["restore", "--json"]).ok().json();
    for (rescue, (file, text)) in listed["rescues"]
        .as_array()
        .unwrap()
        .iter()
        .zip([("draft", "rescued\n"), ("notes", "wiped\n")])
    {
        world.mopup(&["restore", rescue["id"].as_str().unwrap(), "--to", file]).ok();
        assert_eq!(world.folder(file).read(file), text);
    }
    assert!(world.root.join("notes").exists() && !world.state().join("corrupt").exists());
}

#[test]
fn the_records_that_only_hooks_read_are_read() {
    let world = world();
    let repo = world.repo("app");
    let (api, docs) = (world.session("api", &repo), world.session("docs", &repo));
    api.write("a", "work\n");
    // A read is named after its writer and file.
    let name = key(&[key(&["docs", ""]), key(&[repo.path(".git").to_str().unwrap()]), "a".into()]);
    world.write(format!("mopup/state/reads/{name}.json"), &records("reads")[0]);
    docs.send(CHECKER, "PreToolUse", docs.write_call("a")).denied();
    let commit = json!({"tool_name": "Bash", "tool_use_id": "t", "tool_input": {"command": "git commit --allow-empty -m x"}});
    api.send(POSTER, "PostToolUse", commit).passes();
    world.wait_for_workers();
    let name = key(&[repo.root.to_str().unwrap()]);
    world.write(format!("mopup/state/glances/{name}.json"), &records("glances")[0]);
    api.ask(&Session::bash_call("make")).passes();
    world.mopup(&["reap", "--scheduled"]);
    world.mopup(&["history"]).ok();
    world.wait_for_workers();
    assert!(!world.state().join("corrupt").exists());
}
