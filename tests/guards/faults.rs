use std::fs;
use std::path::PathBuf;

use mopup_test_support::{CHECKER, POSTER, RunExt, World};

use crate::shared;

fn claim_of(world: &World, session: &str) -> PathBuf {
    let folders = fs::read_dir(world.state().join("board")).unwrap().flatten();
    let mut files = folders
        .flat_map(|folder| fs::read_dir(folder.path()).unwrap().flatten())
        .map(|file| file.path());
    files
        .find(|file| {
            fs::read_to_string(file).unwrap().contains(&format!("\"session\":\"{session}\""))
        })
        .unwrap()
}

#[test]
fn a_corrupt_claim_is_set_aside_and_the_rest_go_on() {
    for damage in ["", "{\"version\":1,\"writer\":{\"sess", "\0\0\0", "{\"version\":1,\"a\":7}\n"] {
        let world = World::new();
        let (repo, _, b) = shared(&world);
        world.session("C", &repo).write("b", "x");
        fs::write(claim_of(&world, "C"), damage).unwrap();
        assert!(b.ask_write("a").denied().for_user().contains("set aside"));
        b.ask_write("a").silent();
        let aside = fs::read_dir(world.state().join("corrupt")).unwrap().next().unwrap().unwrap();
        assert_eq!(fs::read_to_string(aside.path()).unwrap(), damage);
    }
}

#[test]
fn a_claim_with_one_damaged_file_is_set_aside() {
    let world = World::new();
    let (_repo, _, b) = shared(&world);
    let claim = claim_of(&world, "A");
    let text = fs::read_to_string(&claim).unwrap();
    fs::write(&claim, text.replace("\"marks\":[\"", "\"marks\":[\"?")).unwrap();
    assert!(b.ask_write("a").ok().for_user().contains("set aside"));
}

#[test]
#[ignore = "needs strace"]
fn only_a_claim_with_a_hold_is_replaced_in_a_way_that_outlasts_a_power_cut() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let is_swapped = || {
        let mut traced = a.command("strace");
        traced.args(["-e", "trace=/^rename", CHECKER]);
        let run = traced.run_with(a.payload("PreToolUse", a.write_call("b")).to_string()).ok();
        let renames = Vec::from_iter(run.stderr.lines().filter(|line| line.contains("/board/")));
        assert_eq!(renames.len(), 1, "{run:#?}");
        renames[0].contains("RENAME_EXCHANGE")
    };
    assert!(is_swapped());
    let folder = claim_of(&world, "A").with_file_name("");
    for file in fs::read_dir(folder).unwrap() {
        assert_eq!(file.unwrap().path().extension().unwrap(), "json");
    }
    repo.mopup(&["claim", "--session", "A", "src"]).ok();
    assert!(!is_swapped());
}

#[test]
fn a_record_from_a_newer_mopup_is_left_alone() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    let path = claim_of(&world, "A");
    fs::write(&path, "{\"version\":2}\n").unwrap();
    b.ask_write("a").ok().says("needs a newer mopup");
    assert!(path.exists());
}

#[test]
fn a_lasting_denial_does_not_need_the_callers_own_claim() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    fs::write(claim_of(&world, "B"), "{\"version\":2}\n").unwrap();
    b.ask_bash("git reset --hard").denied().says(r#"session "A""#);
}

#[test]
fn a_held_lock_never_blocks_a_call() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    let locks = fs::read_dir(world.state().join("locks"))
        .unwrap()
        .flatten()
        .map(|entry| fs::File::open(entry.path()).unwrap());
    let held: Vec<_> = locks.inspect(|file| file.lock().unwrap()).collect();
    assert!(b.ask_write("a").ok().for_user().contains("holding the lock"));
    held.into_iter().for_each(mopup_test_support::unlock);
    b.ask_write("a").denied();
}

#[test]
fn a_state_folder_that_cannot_be_made_is_told_once_and_never_blocks_a_call() {
    let world = World::new();
    let repo = world.repo("app");
    fs::write(world.state(), "a file is in the way").unwrap();
    let a = world.session("A", &repo);
    a.start().ok().says("could not do its job").says("state folder cannot be written");
    assert_ne!(world.session("B", &repo).ask_write("a").ok().for_user(), "");
    for answer in
        [a.ask_write("a"), a.send(POSTER, "PostToolUse", a.write_call("a")), a.end("other")]
    {
        answer.passes();
    }
    repo.policy("worktrees");
    a.ask_write("a").denied();
}

#[cfg(unix)]
#[test]
fn a_warning_that_cannot_be_written_down_is_no_denial() {
    use mopup_test_support::RunExt;
    let world = World::new();
    let (_, _, b) = shared(&world);
    let before = fs::read(claim_of(&world, "B")).unwrap();
    // With no room for any file, writes fail as they do on a full disk.
    let without_room = format!("trap '' XFSZ; ulimit -f 0; exec {CHECKER}");
    let answer = world
        .command("sh")
        .args(["-c", &without_room])
        .run_with(b.payload("PreToolUse", b.write_call("a")).to_string());
    assert!(answer.ok().for_user().contains("cannot write"));
    assert_eq!(fs::read(claim_of(&world, "B")).unwrap(), before);
    b.ask_write("a").denied();
}

#[cfg(unix)]
#[test]
fn state_is_private_and_holds_no_secret_from_an_event() {
    use std::os::unix::fs::PermissionsExt;

    use mopup_test_support::{RunExt, Session};
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.send(
        POSTER,
        "PostToolUse",
        Session::call(
            "Write",
            serde_json::json!({"file_path": repo.path("b"), "content": "s3cret"}),
        ),
    )
    .passes();
    b.ask_bash("TOKEN=s3cret git reset --hard").denied();
    b.ask_bash("curl -H 'Authorization: s3cret' > out &").passes();
    assert_eq!(fs::metadata(world.state()).unwrap().permissions().mode() & 0o077, 0);
    world.command("grep").args(["-r", "s3cret"]).arg(world.state()).run().exits(1);
}

#[test]
fn without_git_the_user_is_told_and_files_are_still_guarded() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    world.set_env("PATH", World::executables());
    b.ask_write("a").denied();
    assert!(
        b.send(CHECKER, "PreToolUse", mopup_test_support::Session::bash_call("git add -A"))
            .ok()
            .for_user()
            .contains("could not start")
    );
}

#[test]
fn a_claim_that_lost_its_end_is_set_aside_whatever_file_is_asked_about() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    let claim = claim_of(&world, "A");
    let text = fs::read_to_string(&claim).unwrap();
    fs::write(&claim, &text[..text.len() - 5]).unwrap();
    assert!(b.ask_write("b").ok().for_user().contains("set aside"));
}

#[cfg(unix)]
#[test]
fn a_draft_and_a_claim_that_has_just_gone_are_passed_over_but_not_what_cannot_be_read() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    let folder = claim_of(&world, "A").parent().unwrap().to_owned();
    let draft = world.write(folder.join("x.7.tmp"), "{\"vers");
    std::os::unix::fs::symlink("nowhere", folder.join("gone.json")).unwrap();
    b.ask_write("b").silent();
    assert!(draft.exists());
    fs::create_dir(folder.join("folder.json")).unwrap();
    assert!(b.ask_write("b").ok().for_user().contains("folder.json"));
    mopup_test_support::files::remove_dir_all(&folder).unwrap();
    world.write(folder, "not a folder");
    repo.mopup(&["explain", "a"]).says("cannot list");
}

/// Puts a git in front of the real one that runs `script` when it is given the word `command`.
#[cfg(unix)]
fn before_git(world: &World, command: &str, script: &str) {
    let path = world.command("printenv").arg("PATH").run().stdout;
    let path = path.trim_end();
    let wrapper = format!(
        "#!/bin/sh\ncase \" $* \" in *' {command} '*) {script};; esac\nPATH='{path}' exec git \"$@\"\n"
    );
    mopup_os::fs::set_executable(world.write("bin/git", wrapper), true).unwrap();
    world.set_env("PATH", format!("{}/bin:{path}", world.root.display()));
}

#[cfg(unix)]
#[test]
fn a_bystander_is_answered_while_git_looks_at_a_crashed_writers_file() {
    let world = World::new();
    let repo = world.repo("app");
    let crashed = world.session("A", &repo).with_client();
    crashed.write("a", "half");
    crashed.crash();
    before_git(&world, "status", ": > ../asked; until [ -e ../go ]; do sleep 0.05; done");
    std::thread::scope(|scope| {
        let slow = scope.spawn(|| world.session("B", &repo).ask_write("a"));
        mopup_test_support::wait_until("git status", || world.root.join("asked").exists());
        let bystander = world.session("C", &repo).ask_write("b");
        world.write("go", "");
        bystander.silent();
        slow.join().unwrap().denied().says("half-edited");
    });
}

#[cfg(unix)]
#[test]
fn a_hook_that_is_killed_while_it_saves_leaves_no_ref_that_would_never_expire() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("a", "uncommitted");
    repo.git(&["stash", "-q"]);
    before_git(&world, "fast-import", r#"PATH=${PATH#*:} git "$@"; kill -9 $PPID; exit"#);
    assert_eq!(world.session("A", &repo).ask_bash("git stash drop").code, None);
    let listed = repo.mopup(&["restore", "--json"]).ok().json();
    let id = listed["rescues"][0]["id"].as_str().unwrap();
    assert_eq!(repo.git(&["for-each-ref", "--format=%(refname:lstrip=3)", "refs/mopup"]), id);
}

#[cfg(unix)]
#[test]
fn a_rescue_that_was_not_saved_is_not_offered() {
    for (ending, code) in [("exit 1", Some(2)), ("kill -9 $PPID; exit", None)] {
        let world = World::new();
        let repo = world.repo("app");
        repo.write("a", "uncommitted");
        repo.git(&["stash", "-q"]);
        before_git(&world, "pack-objects", ending);
        assert_eq!(world.session("A", &repo).ask_bash("git stash drop").code, code);
        assert_eq!(
            repo.mopup(&["restore", "--json"]).ok().json()["rescues"],
            serde_json::json!([])
        );
    }
}

#[test]
fn a_digest_is_not_trusted_in_a_claim_that_is_cut_short_or_newer() {
    let newer = format!("{{\"version\":2,\"digest\":\"\"{:5000}}}\n", "");
    for (claim, told) in [("{\"version\":1,\"digest\":\"\",", "set aside"), (&newer, "newer mopup")]
    {
        let world = World::new();
        let (_, _, b) = shared(&world);
        world.wait_for_workers();
        fs::write(claim_of(&world, "A"), claim).unwrap();
        b.ask_bash("cat b").ok().says(told);
    }
}

#[cfg(unix)]
#[test]
fn a_write_during_a_scan_that_found_the_file_committed_keeps_its_owner() {
    let world = World::new();
    let repo = world.repo("app");
    let (a, b) = (world.session("A", &repo), world.session("B", &repo));
    let call = a.write_call("a");
    a.ask(&call).passes();
    world.wait_for_workers();
    let pause = "if mkdir ../once; then PATH=${PATH#*:} git \"$@\"; : > ../asked; until [ -e ../go ]; do sleep 0.05; done; exit; fi 2>/dev/null";
    before_git(&world, "--ignored=traditional", pause);
    b.start().passes();
    mopup_test_support::wait_until("git status", || world.root.join("asked").exists());
    repo.write("a", "work of A\n");
    a.send(POSTER, "PostToolUse", call).passes();
    a.end_turn();
    world.write("go", "");
    world.wait_for_workers();
    repo.write("a", "work of A\nand of a person\n");
    repo.mopup(&["blame", "a"]).ok().says("A 1 | work of A");
    b.ask_bash("git reset --hard").denied();
}

#[cfg(unix)]
#[test]
fn a_file_that_vanishes_during_a_scan_is_no_fault() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("draft.tmp", "soon gone\n");
    repo.write("notes", "kept\n");
    before_git(
        &world,
        "--ignored=traditional",
        "PATH=${PATH#*:} git \"$@\"; rm -f draft.tmp; exit",
    );
    world.session("A", &repo).start().passes();
    world.wait_for_workers();
    assert!(world.journal("fault").is_empty());
    repo.mopup(&["history"]).ok().says("notes").never_says("draft.tmp");
}

#[test]
fn work_from_before_the_history_began_is_protected_by_its_claim() {
    let world = World::new();
    world.config(crate::NO_HISTORY);
    let repo = world.repo("app");
    let (a, b) = (world.session("A", &repo), world.session("B", &repo));
    a.write("a", "work of A\n");
    a.end_turn();
    world.wait_for_workers();
    world.config("");
    repo.mopup(&["history"]).ok().says("edited");
    b.ask_write("a").denied();
    repo.write("a", "work of A\nand of a person\n");
    b.ask_bash("git checkout .").denied().says("session \"A\"");
    a.ask_bash("git commit -m mine -- a").passes();
}
