//! What was written, or lay uncommitted, can be had back whatever destroys it.

use mopup_test_support::{POSTER, RunExt, Session, World, wait_until};
use serde_json::json;

use crate::{Agent, Looking, lines, shared, text};

#[test]
fn a_persons_work_survives_whatever_an_agent_runs() {
    for (file, is_script, command) in [
        ("f", true, "git checkout -q ."),
        ("f", true, "echo other > f"),
        ("f", false, "sed -i.bak s/precious/other/ f"),
        ("notes", true, "git clean -qfd"),
        ("notes", true, "mkdir ../x; echo other > ../x/notes; tar cC ../x . | tar x"),
        ("notes", false, "cp a notes"),
        ("notes", false, "mv a notes"),
        ("notes", false, ": > notes"),
        ("deep/er/notes", false, "find . -name notes -delete"),
        (".env", false, "rm .env"),
        (".env", true, "rm .env"),
        ("logs/run.log", false, "rm -rf logs"),
        ("../outside", false, "echo other > ../outside"),
        ("../plain/inner/notes", false, "rm -rf ../plain"),
        ("../plain/notes", false, "cd ../plain && sh -c \"$(echo rm notes)\""),
    ] {
        let world = World::new();
        let (repo, a, _) = shared(&world);
        repo.write(file, "precious\n");
        if is_script {
            a.script(command)
        } else {
            a.shell(command)
        };
        assert_ne!(std::fs::read(repo.path(file)).unwrap_or_default(), b"precious\n", "{command}");
        repo.mopup(&["restore", file]).ok();
        assert_eq!(repo.read(file), "precious\n", "{command}");
    }
}

#[test]
fn an_edit_behind_an_index_flag_or_in_a_submodule_survives() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    world.repo("library");
    repo.sh("git submodule add -q ../library; git commit -qm library; git update-index --assume-unchanged b
             echo precious | tee b library/a");
    a.script("rm b; git -C library checkout -q .");
    for file in ["b", "library/a"] {
        repo.mopup(&["restore", file]).ok();
        assert_eq!(repo.read(file), "precious\n");
    }
}

#[test]
fn every_version_of_a_file_that_is_written_again_and_again_is_kept() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    repo.write("notes", "a person's");
    [(&a, "one"), (&a, "two"), (&b, "three")]
        .into_iter()
        .for_each(|(by, it)| _ = by.edit("notes", it));
    assert_eq!(repo.versions("notes"), ["three", "two", "two", "one", "one", "a person's"]);
    let changes = repo.changes("notes");
    assert_eq!((text(&changes[0]["session"]), text(&changes[0]["tool"])), ("B", "Edit"));
    assert_eq!(changes[0]["inferred"], false);
    assert_eq!(repo.changes("--session A").len(), 2);
}

#[test]
fn an_agents_work_survives_a_person_and_the_end_of_its_session() {
    for command in [
        "git checkout -q .; git clean -qfd",
        "git stash -qu; git stash drop -q",
        "echo old | tee f new",
    ] {
        let world = World::new();
        let (repo, a, _) = shared(&world);
        a.edit("f", lines("1 2 3 4 mine 6 7 8 9"));
        a.script("echo made > new");
        let before = repo.files();
        a.end("other").ok();
        repo.sh(command);
        ["f", "new"].into_iter().for_each(|file| _ = repo.mopup(&["restore", file]).ok());
        assert_eq!(repo.files(), before, "{command}");
        assert_eq!(repo.blame("f") + &repo.blame("new"), "----A----A", "{command}");
    }
}

#[test]
fn what_is_written_while_a_neighbours_command_runs_survives_its_end() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.insist(Session::bash_call("npm test || git checkout ."), || {
        a.edit("f", "written meanwhile\n");
        repo.sh("git checkout -q .");
    });
    let told = a.hears();
    assert!(
        told.contains("session \"B\" removed 1 uncommitted line of yours from \"f\""),
        "{told}"
    );
    repo.ask(crate::advice(&told)).ok();
    assert_eq!(repo.read("f"), "written meanwhile\n");
}

#[test]
fn work_outlives_its_repository() {
    for is_script in [false, true] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        b.end("other").ok();
        a.edit("src/new", "an agent's");
        repo.write("f", "a person's");
        if is_script {
            a.script("cd ..; rm -rf app")
        } else {
            a.in_folder(&world.root).shell("rm -rf app")
        };
        let root = world.folder("");
        assert!(root.versions("app/f").contains(&"a person's".to_owned()));
        root.mopup(&["restore", "app"]).ok();
        assert_eq!([repo.read("src/new"), repo.read("f")], ["an agent's", "a person's"]);
    }
}

#[test]
fn a_rescue_outlives_its_repository() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.write("f", "a person's");
    let told = a.shell("git reset -q --hard");
    repo.sh("cd ..; rm -rf app");
    world.folder("").ask(crate::advice(&told)).ok();
    assert_eq!(repo.read("f"), "a person's");
}

#[test]
fn a_folder_that_is_no_repository_has_a_history_but_the_home_folder_is_not_scanned() {
    let world = World::new();
    let (plain, home) = (world.folder("plain"), world.folder("home"));
    for folder in [&plain, &home] {
        folder.write("notes", "precious");
        folder.write(".ssh/key", "private");
        world.session("A", folder).script("echo made > made; echo other > notes");
    }
    assert!(home.changes(".").is_empty() && plain.changes(".ssh").is_empty());
    plain.ask("undo --session A --yes").ok();
    assert_eq!((plain.read("notes").as_str(), plain.path("made").exists()), ("precious", false));
}

#[test]
fn a_persons_change_is_found_when_a_session_starts_or_rests() {
    for event in ["SessionStart", "Stop"] {
        let world = World::new();
        let (repo, a, _) = shared(&world);
        repo.write("notes", "precious");
        a.send(POSTER, event, json!({})).ok();
        world.wait_for_workers();
        repo.sh("rm notes");
        repo.ask("restore notes").ok();
        assert_eq!(repo.read("notes"), "precious");
        assert!(repo.changes("notes").iter().all(|change| change["session"].is_null()));
    }
}

#[test]
fn what_a_script_wrote_before_its_client_crashed_is_that_sessions() {
    let world = World::new();
    let repo = world.repo("app");
    let a = world.session("A", &repo).with_client();
    a.ask_bash("python3 tool.py").passes();
    repo.write("made", "x\n");
    a.crash();
    assert_eq!(repo.blame("made"), "A");
}

#[test]
fn a_command_that_was_never_let_run_explains_nothing() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.ask_bash("python3 tool.py").passes();
    a.end_turn();
    repo.write("made", "x\n");
    assert_eq!(repo.blame("made"), "-");
}

#[test]
fn a_program_under_run_has_a_history() {
    let world = World::new();
    let (repo, ..) = shared(&world);
    repo.write("notes", "precious\n");
    let mut run = world.command("mopup");
    run.current_dir(&repo).args(["run", "--", "sh", "-c", "echo other > notes"]).run().ok();
    wait_until("the change is found", || repo.changes("notes")[0]["tool"] == "run");
    repo.ask(&format!("undo --yes --session {}", text(&repo.changes("notes")[0]["session"]))).ok();
    assert_eq!(repo.read("notes"), "precious\n");
}

#[test]
fn a_write_through_an_mcp_tool_is_its_callers_and_a_read_is_nothing() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    for (tool, file) in [("mcp__fs__read_file", "theirs"), ("mcp__fs__write_file", "notes")] {
        repo.write(file, "precious\n");
        a.ask(&Session::call(tool, json!({"path": file, "content": "x"}))).silent();
        repo.write(file, "other\n");
        a.end_turn();
    }
    assert_eq!(repo.blame("theirs") + &repo.blame("notes"), "-A");
    assert_eq!(repo.versions("notes"), ["other\n", "precious\n"]);
}

#[test]
fn what_git_clean_really_removes_is_saved_even_above_the_limit_of_a_scan() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.write(".git/info/exclude", "data/\n");
    repo.write("data/tools/w.pyc", "cache");
    repo.write("data/app.db", "x".repeat(1_500_000));
    let told = a.shell("git clean -fX -- data/tools/w.pyc");
    repo.ask(crate::advice(&told)).ok();
    assert_eq!(repo.read("data/app.db").len(), 1_500_000);
}

#[test]
fn a_file_outside_any_checkout_is_watched_once_an_agent_has_written_it() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let notes = world.root.join("home/notes");
    a.edit(notes.to_str().unwrap(), "of-a\n");
    for version in ["second", "third"] {
        b.script(&format!("echo {version} > {}", notes.display()));
    }
    let versions = repo.versions(notes.to_str().unwrap());
    assert!(versions.contains(&"second\n".into()), "{versions:?}");
}
