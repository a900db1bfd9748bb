//! What `mopup restore` lists of the history, and how that comes back.

use mopup_test_support::{Repo, Session, World};
use serde_json::{Value, json};

use crate::{Agent, Looking, advice, lines, shared, text};

fn rows(repo: &Repo) -> Vec<Value> {
    repo.ask("restore --json").ok().json()["rescues"].as_array().unwrap().clone()
}

#[test]
fn a_row_has_the_files_the_command_the_sessions_name_and_a_preview() {
    for command in ["git reset -q --hard", "sh ../wipe.sh"] {
        let world = World::new();
        let (repo, ..) = shared(&world);
        let a = world.session("C", &repo).with_client();
        a.start().ok();
        a.status_file(json!({"name": "api-work"}));
        world.write("wipe.sh", "git checkout -q .");
        repo.write("f", lines("1 precious"));
        a.shell(command);
        a.crash();
        let [row] = rows(&repo).try_into().unwrap();
        let shown = ["files", "command", "session_name", "preview"].map(|field| row[field].clone());
        assert_eq!(shown, [json!(["f"]), json!(command), json!("api-work"), json!("precious")]);
        repo.ask("restore").ok().says(command).says("api-work").says("precious").says("\"f\"");
        repo.mopup(&["restore", text(&row["id"])]).ok();
        assert_eq!(repo.read("f"), lines("1 precious"));
    }
}

#[test]
fn an_agents_own_scratch_files_and_everyday_edits_get_no_row_and_a_secret_no_preview() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("scratch", "x");
    a.script("echo x > made; echo x > gone.log");
    a.shell("rm scratch made");
    a.script("rm gone.log");
    repo.write("f", "a person's\n");
    a.edit("f", "reworded\n");
    assert_eq!(rows(&repo), [Value::Null; 0]);
    repo.ask("restore scratch").ok();

    repo.write(".env", "hunter2");
    assert!(!a.shell("rm .env").contains("hunter2"));
    repo.ask("restore").ok().says(".env").never_says("hunter2");
}

#[test]
fn git_sees_nothing_that_is_saved() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let tree = repo.worktree("x", "x");
    tree.sh("echo precious > staged; git add staged; echo other > staged");
    repo.sh("echo precious | tee a .env; git stash -q; echo precious | tee b new; git add b");
    for command in ["git stash drop -q", "git reset -q --hard; git clean -qfdx"] {
        a.shell(command);
    }
    repo.ask("worktree abandon x").ok();
    repo.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
    assert!(!repo.git(&["log", "--all", "-p", "-m"]).contains("precious"));

    rows(&repo).iter().for_each(|row| _ = repo.mopup(&["restore", text(&row["id"])]).ok());
    let back =
        [repo.git(&["show", "stash:a"]), repo.git(&["show", ":b"]), tree.git(&["show", ":staged"])];
    assert_eq!(
        (back, repo.read(".env").as_str()),
        (["precious"; 3].map(String::from), "precious\n")
    );
}

#[test]
fn a_rescue_from_another_branch_needs_a_yes_and_a_held_file_refuses() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.sh("echo precious > a; rm b");
    let told = a.shell("git reset -q --hard");
    repo.sh("git switch -qc other");
    let asked = repo.ask(advice(&told)).exits(1).says("saved on the branch \"main\"");
    repo.ask("claim --exclusive --session B a").ok();
    repo.ask(advice(&asked.stderr)).exits(1).says("exclusive claim");
    repo.ask("restore a").exits(1).says("exclusive claim").never_says("Restored");
    assert_eq!(repo.git(&["status", "--short"]), "");
    repo.ask("release --session B").ok();
    repo.ask(advice(&asked.stderr))
        .ok()
        .says("Restored 1 file: \"a\"")
        .says("Deleted again, as they were then: \"b\"");
}

#[test]
fn a_version_goes_beside_a_file_with_a_very_long_name() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let long = "n".repeat(250);
    [&*long, "short"].into_iter().for_each(|file| _ = repo.write(file, "precious"));
    let told = a.shell("git clean -qf");
    repo.write(&long, "newer");
    let restored = repo.ask(&format!("{} --json", advice(&told))).ok().json();
    let copy = text(&restored["beside"][0]["restored_as"]);
    assert_eq!(
        [copy, &long, "short"].map(|file| repo.read(file)),
        ["precious", "newer", "precious"]
    );
}

#[test]
fn a_change_gives_back_what_it_wrote_and_a_deletion_what_it_took() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("new", "one\n");
    a.edit("new", "two\n");
    a.shell("rm new");
    let ids: Vec<_> =
        repo.changes("new").iter().map(|change| text(&change["id"]).to_owned()).collect();
    for (id, expected) in ids.iter().zip(["two\n", "two\n", "one\n"]) {
        (0..2).for_each(|_| _ = repo.mopup(&["restore", id]).ok());
        assert_eq!(repo.read("new"), expected);
        repo.sh("rm new");
    }
    repo.mopup(&["restore", &ids[2], "--to", "../copy"]).ok().says("Restored 1 file");
    let copy = world.folder("copy");
    assert_eq!((copy.read("new").as_str(), repo.path("new").exists()), ("one\n", false));
    repo.mopup(&["restore", &ids[1], "--to", "../copy"]).ok();
    assert_eq!(
        [copy.read("new"), copy.read(format!("new.rescued-{}", ids[1]))],
        ["one\n", "two\n"]
    );
}

#[test]
fn a_change_is_merged_into_todays_file_and_only_the_latest_gives_back_what_it_lost() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let edit = |session: &Session, words: &str| {
        session.edit("f", lines(words));
        text(&repo.changes("f")[0]["id"]).to_owned()
    };
    let restore = |id: &str, words: &str| {
        repo.mopup(&["restore", id]).ok();
        assert_eq!(repo.read("f"), lines(words));
    };
    let written = edit(&a, "1 mine 3 4 5 6 7 8 9");
    restore(&edit(&b, "1 2 3 4 5 6 7 8 9"), "1 mine 3 4 5 6 7 8 9");
    edit(&b, "1 2 3 4 5 6 7 8 9");
    restore(&edit(&b, "1 2 3 4 5 6 7 8 later"), "1 2 3 4 5 6 7 8 later");
    restore(&written, "1 mine 3 4 5 6 7 8 later");
}

#[test]
fn a_lost_line_comes_back_beside_its_twin() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    for (session, words) in [(&a, "twin"), (&b, "twin twin"), (&a, "twin")] {
        session.edit("f", lines(&format!("1 2 {words} 3 4 5 6 7 8 9")));
    }
    repo.ask("restore f").ok();
    assert_eq!(repo.read("f"), lines("1 2 twin twin 3 4 5 6 7 8 9"));
}

#[test]
fn a_path_finds_a_deleted_file_that_was_committed_and_one_that_only_a_rescue_has() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.shell("rm b");
    let deletion = text(&repo.changes("b")[0]["id"]).to_owned();
    repo.ask("restore b").ok();
    assert_eq!(repo.read("b"), "b\n");
    repo.write("b", "newer");
    repo.mopup(&["restore", &deletion]).ok().says("has changed since");
    assert_eq!(repo.read("b"), "newer");

    let large = "x".repeat(1_500_000);
    repo.write("large.log", &large);
    a.shell("git clean -qfx");
    repo.ask("restore typo").exits(1);
    repo.ask("restore large.log").ok();
    assert!(repo.read("large.log") == large);
}

#[test]
fn an_empty_id_and_a_session_for_a_rescue_are_refused() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("new", "mine\n");
    b.script("rm new");
    repo.mopup(&["restore", ""]).exits(2);
    assert!(!repo.path("new").exists());

    repo.write("a", "precious");
    let told = a.shell("git reset -q --hard");
    repo.ask(&format!("{} --session A", advice(&told))).exits(2).says("comes back whole");
}

#[test]
fn a_staged_version_that_goes_beside_a_newer_one_keeps_its_mode() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.sh("echo staged | tee a b; chmod +x a; git add a b; echo later | tee a b");
    let told = a.shell("git reset -q --hard");
    repo.sh("echo newer | tee a b; git add a b");
    repo.ask(advice(&told)).ok();
    let staged = repo.files().into_values().filter(|(_, bytes)| bytes.starts_with("staged"));
    assert_eq!(Vec::from_iter(staged.map(|(mode, _)| mode & 0o100 != 0)), [true, false]);
}

#[test]
fn a_rescue_of_commits_outlasts_its_files_and_says_when_its_repository_is_gone() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let tree = repo.worktree("x", "x");
    tree.sh("git commit -q --allow-empty -m own; echo hunter2 > key");
    let leave = Session::call("ExitWorktree", json!({"action": "remove"}));
    a.in_folder(&tree).ask(&leave);
    let [row] = rows(&repo).try_into().unwrap();
    tree.ask("forget key --yes").ok();
    repo.sh("cd ..; rm -rf app");
    world.folder("").mopup(&["restore", text(&row["id"])]).exits(1).says("is not there");
}

#[test]
fn a_folder_gives_back_only_what_is_wholly_gone_and_still_so() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    for file in ["src/gone", "src/cut"] {
        a.edit(file, lines("one two"));
    }
    b.script("rm src/gone; echo one > src/cut");
    repo.ask("restore src").ok();
    assert_eq!([repo.read("src/gone"), repo.read("src/cut")], ["one\ntwo\n", "one\n"]);
}
