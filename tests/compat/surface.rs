//! Scripts and settings that were written against a release work with this build.

use std::collections::BTreeSet;
use std::fs::File;

use mopup_test_support::{CHECKER, RunExt, Session, World, files};
use serde_json::{Value, json};

use crate::stored::with_stored;

const COMMAND_LINES: &str = include_str!("../fixtures/release-0.1.0/command-lines.txt");
/// What the release answered among the stored records: exit codes, and JSON fields with their types.
const ANSWERS: &str = include_str!("../fixtures/release-0.1.0/answers.json");
const PLUGIN_HOOKS: &str = include_str!("../fixtures/release-0.1.0/plugin-hooks.json");

/// The parser stops at `--help`, so it has accepted every word in front.
#[test]
fn every_command_and_flag_is_accepted() {
    let world = World::new();
    let parse = |line: &str| world.mopup(&line.split(' ').chain(["--help"]).collect::<Vec<_>>());
    for line in COMMAND_LINES.lines() {
        parse(line).ok();
    }
    parse("reap --no-such-flag").exits(2);
}

fn fields(value: &Value, path: &str) -> BTreeSet<String> {
    let typed = |kind| [format!("{path} {kind}")].into();
    match value {
        Value::Object(map) => {
            map.iter().flat_map(|(name, it)| fields(it, &format!("{path}.{name}"))).collect()
        }
        Value::Array(list) => list.iter().flat_map(|it| fields(it, &format!("{path}[]"))).collect(),
        Value::Null => typed("null"),
        Value::Bool(_) => typed("bool"),
        Value::Number(_) => typed("number"),
        Value::String(_) => typed("text"),
    }
}

#[test]
fn exit_codes_and_json_fields_stay() {
    let answers: Vec<Value> = serde_json::from_str(ANSWERS).unwrap();
    with_stored(|world| {
        for answer in &answers {
            let line = answer["line"].as_str().unwrap();
            let run = world.folder("app").mopup(&line.split(' ').collect::<Vec<_>>());
            let found = fields(&run.stdout.parse().unwrap_or(json!([])), "");
            run.exits(answer["exit"].as_i64().unwrap() as i32);
            for field in answer["fields"].as_array().unwrap() {
                assert!(found.contains(field.as_str().unwrap()), "{line} lacks {field}");
            }
        }
    });
}

#[test]
fn a_variable_overrides_each_setting() {
    with_stored(|world| {
        let read = || world.mopup(&["config", "--json"]).ok().json()["settings"].clone();
        let from_file = read();
        let mut stored = from_file.as_object().unwrap().clone();
        // JSON spells everything but a table as TOML does.
        let has_table = |it: &Value| it["value"].is_object() || it["value"][0].is_object();
        stored.retain(|_, it| it["source"]["kind"] == "file" && !has_table(it));
        // An empty variable counts as unset.
        stored.retain(|_, it| it["value"] != "");
        for (name, setting) in &stored {
            let value = &setting["value"];
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            world.set_env(&format!("MOPUP_{}", name.replace('.', "_").to_uppercase()), text);
        }
        let from_variables = read();
        for (name, setting) in &stored {
            assert_eq!(from_variables[name]["value"], setting["value"], "{name}");
            assert_ne!(from_variables[name]["source"]["kind"], "file", "{name}");
        }
    });
}

/// Runs the entries of `event` as the client would, whatever their matcher, and joins the replies.
fn fire(session: &Session, settings: &Value, event: &str, fields: Value) -> String {
    let groups = settings["hooks"][event].as_array().unwrap();
    let entries = groups.iter().flat_map(|group| group["hooks"].as_array().unwrap());
    let run = |entry: &Value| {
        assert_eq!(entry["args"], json!([]));
        let name = entry["command"].as_str().unwrap().rsplit('/').next().unwrap();
        session.send(name, event, fields.clone()).stdout
    };
    entries.map(run).collect()
}

#[test]
fn installed_hook_entries_still_guard() {
    let by_init = include_str!("../fixtures/format-1/home/.claude/settings.json");
    for settings in [by_init, PLUGIN_HOOKS] {
        let settings: Value = settings.parse().unwrap();
        let world = World::new();
        let app = world.repo("app");
        let [one, other] = ["one", "other"].map(|id| world.session(id, app.path("")).with_client());
        for session in [&one, &other] {
            fire(session, &settings, "SessionStart", json!({"source": "startup"}));
        }
        let call = one.write_call("a");
        assert_eq!(fire(&one, &settings, "PreToolUse", call.clone()), "");
        app.write("a", "one's\n");
        fire(&one, &settings, "PostToolUse", call);
        fire(&one, &settings, "Stop", json!({}));
        let reset = || Session::bash_call("git reset --hard");
        assert!(fire(&other, &settings, "PreToolUse", reset()).contains("\"deny\""));
        fire(&one, &settings, "SessionEnd", json!({"reason": "other"}));
        assert_eq!(world.journal("fault"), [] as [Value; 0]);
    }
}

#[test]
fn the_installed_git_hook_still_stops_a_commit() {
    with_stored(|world| {
        std::os::unix::fs::symlink(World::executables(), world.root.join("bin")).unwrap();
        let app = world.folder("app");
        let hook = || {
            let mut shell = world.command("sh");
            shell.arg(world.root.join("pre-commit")).current_dir(app.path("")).run()
        };
        hook().ok();
        app.write("db/new.sql", "held by dana\n");
        app.git(&["add", "db"]);
        hook().exits(1).says("dana");
    });
}

/// During an upgrade, old and new executables run side by side. The release locks with
/// `File::lock`, on the files named here.
#[test]
fn a_lock_that_the_release_holds_is_respected() {
    with_stored(|world| {
        let newcomer = world.session("new", world.root.join("app"));
        let write = || newcomer.send(CHECKER, "PreToolUse", newcomer.write_call("a"));
        let locks = "0123456789abcdef".chars().map(|shard| {
            let path = world.write(format!("mopup/state/locks/board-{shard}.lock"), "");
            let file = File::open(path).unwrap();
            file.lock().unwrap();
            file
        });
        let locks: Vec<_> = locks.collect();
        write().says("another process is holding the lock");
        locks.into_iter().for_each(mopup_test_support::unlock);
        write().never_says("holding the lock");
        files::remove_file(world.state().join("journal.jsonl")).unwrap();
    });
}
