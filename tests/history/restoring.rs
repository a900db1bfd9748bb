//! What `mopup restore` lists of the history, and how that comes back.

use mopup_test_support::{Repo, World};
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
    repo.ask("restore a").exits(1).says("exclusive claim");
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
    repo.mopup(&["restore", &ids[2], "--to", "../copy"]).ok();
    assert_eq!(
        (world.folder("copy").read("new").as_str(), repo.path("new").exists()),
        ("one\n", false)
    );
}
