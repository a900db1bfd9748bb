//! Locks, unfinished operations, emptied files, damaged objects and strays.

use std::fs;
use std::os::unix::net::UnixListener;
use std::path::PathBuf;
use std::process::Stdio;

use mopup_test_support::{Repo, RunExt, World, files, wait_until};
use serde_json::{Value, json};

use crate::{after_the_plan, age, faults, install, script};

fn installed(world: &World) -> Repo<'_> {
    install(world);
    world.repo("app")
}

fn old_lock(repo: &Repo, name: &str, content: &str) -> PathBuf {
    let lock = repo.write(format!(".git/{name}"), content);
    age(&lock);
    lock
}

fn repair(repo: &Repo) -> Vec<Value> {
    repo.mopup(&["repair", "--yes", "--json"]).ok().json()["steps"].as_array().unwrap().clone()
}

fn object_file(repo: &Repo, name: &str) -> PathBuf {
    let id = repo.git(&["rev-parse", name]);
    repo.path(format!(".git/objects/{}/{}", &id[..2], &id[2..]))
}

#[test]
fn old_locks_are_set_aside_where_restore_finds_them() {
    let world = World::new();
    let repo = installed(&world);
    repo.worktree("tree", "side");
    let stale =
        [("index.lock", "half"), ("worktrees/tree/index.lock", ""), ("refs/heads/side.lock", "")]
            .map(|(name, content)| old_lock(&repo, name, content));
    let spared = [repo.write(".git/config.lock", ""), old_lock(&repo, "some-tool.lock", "")];
    assert_eq!(faults(&repo), ["stale-lock"; 3]);
    repo.mopup(&["repair"]).ok().says("would set the lock aside").says("repair.lock_age is 10 min");
    assert!(stale.iter().all(|lock| lock.exists()));

    let steps = repair(&repo);
    assert!(stale.iter().all(|lock| !lock.exists()) && spared.iter().all(|lock| lock.exists()));
    assert!(faults(&repo).is_empty());
    assert_eq!(world.journal("repaired").len(), 3);
    let index = steps.iter().find(|step| step["path"] == stale[0].to_str().unwrap()).unwrap();
    let id = index["rescue"].as_str().unwrap();
    assert_eq!(repo.mopup(&["restore", id, "--json"]).ok().json()["files"], json!([stale[0]]));
    assert_eq!(repo.read(".git/index.lock"), "half");

    repo.write(".git/index.lock", "newer");
    repo.mopup(&["restore", id]).ok().says("has changed since");
    let locks =
        ["", &format!(".rescued-{id}")].map(|end| repo.read(format!(".git/index.lock{end}")));
    assert_eq!(locks, ["newer", "half"]);
}

#[test]
fn the_lock_of_a_commit_whose_editor_is_open_stays() {
    let world = World::new();
    let repo = installed(&world);
    script(
        &world.folder("."),
        "editor",
        "#!/bin/sh\ntouch ~/editing\nread -r line\necho \"$line\" >\"$1\"\n",
    );
    for from_outside in [false, true] {
        repo.write("a", format!("{from_outside}"));
        let mut git = world.command("git");
        match from_outside {
            false => git.current_dir(&repo.root),
            // Its folder then says nothing of which repository it has locked.
            true => git.current_dir(world.root.join("tmp")).env("GIT_DIR", repo.path(".git")),
        };
        git.env("GIT_EDITOR", world.root.join("editor")).args(["commit", "-qa"]);
        let mut commit = git.stdin(Stdio::piped()).spawn().unwrap();
        wait_until("the editor is open", || files::remove_file(world.home.join("editing")).is_ok());
        age(repo.path(".git/index.lock"));
        repo.write("b", "");

        let run = repo.mopup(&["repair", "--yes"]).ok();
        run.says(format!("a running git (pid {})", commit.id())).says("left alone");
        assert!(repo.path(".git/index.lock").exists());
        assert_eq!(repo.read("b"), "");
        std::io::Write::write_all(&mut commit.stdin.take().unwrap(), b"done\n").unwrap();
        assert!(commit.wait().unwrap().success());
    }
}

#[test]
fn a_reader_or_a_git_elsewhere_owns_no_lock_but_whoever_has_it_open_does() {
    let world = World::new();
    let (repo, other) = (installed(&world), world.repo("other"));
    let lock = old_lock(&repo, "index.lock", "");
    let start = |folder: &Repo, args: &[&str], stdout: Stdio| {
        let mut git = world.command("git");
        git.current_dir(&folder.root)
            .args(args)
            .stdin(Stdio::piped())
            .stdout(stdout)
            .spawn()
            .unwrap()
    };
    let mut reader = start(&repo, &["-c", "a.b=c", "cat-file", "--batch"], Stdio::null());
    let mut elsewhere = start(&other, &["update-ref", "--stdin"], Stdio::null());
    let open = fs::File::options().append(true).open(&lock).unwrap();
    let mut holder = start(&other, &["cat-file", "--batch"], open.into());
    repo.mopup(&["repair", "--yes"]).ok().says("has it open");
    assert!(lock.exists());
    holder.wait().unwrap();
    repair(&repo);
    assert!(!lock.exists());
    reader.wait().unwrap();
    elsewhere.wait().unwrap();
}

#[test]
fn an_unfinished_operation_is_announced_and_never_aborted() {
    let cases: [(&[&str], &str); 5] = [
        (&["merge", "side"], "merge"),
        (&["rebase", "--autostash", "side"], "rebase"),
        (&["cherry-pick", "side"], "cherry-pick"),
        (&["revert", "--no-edit", "side"], "revert"),
        (&["bisect", "start"], "bisect"),
    ];
    for (command, name) in cases {
        let world = World::new();
        let repo = installed(&world);
        let side = repo.worktree("tree", "side");
        side.write("a", "theirs\n");
        side.commit_all("theirs");
        repo.write("a", "ours\n");
        repo.commit_all("ours");
        repo.write("b", "not committed\n");
        repo.try_git(command);
        if name == "merge" {
            // To empty a file is one way of resolving its conflict.
            repo.write("a", "");
        }
        let state = || (repo.git(&["status"]), repo.read("a"), repo.read("b"));
        let before = state();
        assert_eq!(faults(&repo), ["unfinished-operation"], "{name}");
        let run = repo.mopup(&["repair", "--yes"]).ok().says(format!("unfinished git {name}"));
        assert_eq!(run.stdout.contains("autostash is the only copy"), name == "rebase");
        assert_eq!(state(), before);
        assert!(faults(&side).is_empty());
    }
}

#[test]
fn an_emptied_file_comes_back_from_the_index_and_ordinary_work_stays() {
    let world = World::new();
    let repo = installed(&world);
    script(&repo, "-odd *\nname.sh", "#!/bin/sh\n");
    repo.write("empty", "");
    repo.write("meant", "content");
    repo.commit_all("more");
    repo.write("a", "staged\n");
    repo.write("meant", "");
    repo.git(&["add", "a", "meant"]);
    repo.write("b", "edited\n");
    ["a", "-odd *\nname.sh", "empty", "untracked"].iter().for_each(|file| _ = repo.write(file, ""));
    assert_eq!(faults(&repo), ["truncated-file"; 2]);

    let steps = repair(&repo);
    assert!(steps.iter().all(|step| step["state"] == "done" && step["rescue"].is_string()));
    assert_eq!([repo.read("a"), repo.read("b"), repo.read("meant")], ["staged\n", "edited\n", ""]);
    assert_eq!(repo.git(&["status", "--short"]), "M  a\n M b\nM  meant\n?? untracked");
    assert_eq!(repo.git(&["stash", "list"]), "");
}

#[test]
fn a_file_whose_blob_is_damaged_is_reported_and_left() {
    for keep in [0, 150] {
        let world = World::new();
        let repo = installed(&world);
        repo.write("a", (0..500).map(|number| format!("{}\n", number * 7919)).collect::<String>());
        repo.commit_all("long");
        let object = object_file(&repo, ":a");
        let start = fs::read(&object).unwrap()[..keep].to_vec();
        files::remove_file(&object).and_then(|()| fs::write(&object, start)).unwrap();
        repo.write("a", "");
        assert_eq!(faults(&repo), ["truncated-file", "damaged-objects"]);
        let steps = repo.mopup(&["repair", "--yes", "--json"]).json()["steps"].clone();
        assert!(["left", "failed"].contains(&steps[0]["state"].as_str().unwrap()), "{steps}");
        assert_eq!(repo.read("a"), "");
    }
}

#[test]
fn a_missing_object_and_a_broken_index_are_faults() {
    let world = World::new();
    let repo = installed(&world);
    files::remove_file(object_file(&repo, "HEAD:src")).unwrap();
    assert_eq!(faults(&repo), ["damaged-objects"]);
    let other = world.repo("other");
    other.write(".git/index", "");
    assert!(faults(&other).contains(&"unreadable-repository".into()));
}

#[test]
fn a_live_neighbours_file_is_never_touched() {
    let world = World::new();
    let repo = installed(&world);
    let api = world.session("api", &repo);
    api.write("b", "");
    repo.mopup(&["claim", "a", "--session", "api"]).ok();
    repo.write("a", "");
    assert_eq!(faults(&repo), ["truncated-file"], "b was emptied on purpose");
    repo.mopup(&["repair", "--yes"]).ok().says("session \"api\" has a claim on \"a\"");
    assert_eq!(repo.read("a"), "");

    let mut own = api.command("mopup");
    own.env("CLAUDE_CODE_SESSION_ID", "api").args(["repair", "--yes"]).run().ok();
    assert_eq!([repo.read("a"), repo.read("b")], ["a\n", ""]);
}

#[test]
fn a_file_that_is_being_written_and_a_bad_config_stop_the_repair() {
    let world = World::new();
    let repo = installed(&world);
    let mut git = world.command("git");
    git.args(["hash-object", "--stdin"]).stdin(Stdio::piped());
    let mut writer = git.stdout(fs::File::create(repo.path("a")).unwrap()).spawn().unwrap();
    drop(git);
    repo.mopup(&["repair", "--yes"]).ok().says("has it open");
    assert_eq!(repo.read("a"), "");
    // With its input closed it ends, and writes the id.
    writer.wait().unwrap();
    repo.write("a", "");
    world.config("[repair]\nlock_age = \"never\"\n");
    repo.mopup(&["repair", "--yes"]).exits(1).says("repair.lock_age");
    assert_eq!(repo.read("a"), "");
}

#[test]
fn what_changes_between_the_plan_and_the_act_is_left() {
    for (change, said, content) in [
        ("echo new > a", "has just changed", "new\n"),
        ("git update-index --cacheinfo 100644 $(git rev-parse :b) a", "has been staged", ""),
        ("touch .git/HEAD.lock", "is in the way", ""),
    ] {
        let world = World::new();
        let repo = installed(&world);
        repo.write("a", "");
        after_the_plan(&repo, change);
        repo.mopup(&["repair", "--yes"]).exits(1).says(said);
        assert_eq!(repo.read("a"), content);
    }
}

#[test]
fn dead_pid_files_and_sockets_are_set_aside_and_live_ones_stay() {
    let world = World::new();
    install(&world);
    // The Claude folder is checked from anywhere, since it is a repository.
    let repo = world.repo("home/.claude");
    let mut child = world.command("git").arg("version").stdout(Stdio::null()).spawn().unwrap();
    let dead = child.wait().map(|_| child.id().to_string()).unwrap();
    repo.write("fixture.pid", &dead);
    repo.write(".gitignore", "tmp/\n");
    repo.commit_all("a tracked pid file");
    repo.write("tmp/pids/server.pid", format!("{dead}\n"));
    repo.write("live.pid", std::process::id().to_string());
    repo.write("notes.pid", "not a number");
    drop(UnixListener::bind(repo.path("dead.sock")).unwrap());
    let server = UnixListener::bind(repo.path("live.sock")).unwrap();
    server.set_nonblocking(true).unwrap();

    let elsewhere = world.folder("tmp");
    wait_until("no child of another test has the closed socket", || {
        faults(&elsewhere) == ["stray-file"; 2]
    });
    let steps = repair(&elsewhere);
    assert!(["dead.sock", "tmp/pids/server.pid"].iter().all(|name| !repo.path(name).exists()));
    assert!(
        ["live.sock", "live.pid", "fixture.pid", "notes.pid"]
            .iter()
            .all(|name| repo.path(name).exists())
    );
    assert!(server.accept().is_err(), "the server saw a connection");
    steps
        .iter()
        .for_each(|step| _ = world.mopup(&["restore", step["rescue"].as_str().unwrap()]).ok());
    assert_eq!(repo.read("tmp/pids/server.pid").trim(), dead);
    assert!(repo.path("dead.sock").exists());
}

fn simulate(world: &World, processes: Value) {
    let table = world.write("table.json", json!({"processes": processes}).to_string());
    world.set_env("MOPUP_PROCESS_TABLE", table);
}

#[test]
fn a_git_may_own_a_lock_unless_it_only_reads_or_is_known_to_work_elsewhere() {
    let world = World::new();
    let (repo, other) = (world.repo("app"), world.repo("other"));
    for (words, cwd, may_own) in [
        (json!(["git", "--git-dir", repo.path(".git"), "commit"]), &other, true),
        (json!(["git", "--git-dir=app/.git", "commit"]), &other, true),
        (json!(["git", "--git-dir", ".git", "commit"]), &other, false),
        (json!(["git", "--git-dir", other.path("gone"), "commit"]), &other, false),
        (json!(["git", "--no-pager", "log"]), &repo, false),
    ] {
        let lock = old_lock(&repo, "index.lock", "");
        simulate(&world, json!([{"pid": 20, "command": words, "cwd": cwd.root}]));
        repair(&repo);
        assert_eq!(lock.exists(), may_own, "{words}");
    }
}

#[test]
fn only_a_short_plain_pid_file_of_the_checkouts_own_is_a_stray() {
    let world = World::new();
    let repo = world.repo("app");
    world.repo("app/nested");
    simulate(&world, json!([{"pid": 5}]));
    let strays = [repo.write(".pid", "20"), repo.write("padded.pid", format!("{:16}", 20))];
    let mut others =
        ["count", "node_modules/x.pid", "nested/x.pid"].map(|file| repo.write(file, "20")).to_vec();
    others.extend([
        repo.write("long.pid", format!("{:17}", 20)),
        repo.write("init.pid", "1"),
        repo.path("link.pid"),
    ]);
    std::os::unix::fs::symlink("count", repo.path("link.pid")).unwrap();
    repair(&repo);
    assert_eq!(strays.map(|file| file.exists()), [false; 2]);
    others.iter().for_each(|file| assert!(file.exists(), "{file:?}"));
}

#[test]
fn a_file_that_a_neighbour_wrote_or_is_about_to_write_is_left() {
    let world = World::new();
    let repo = world.repo("app");
    let api = world.session("api", &repo);
    api.write("a", "by a tool");
    world.write("edit", "echo by a script > b");
    api.bash("sh ../edit");
    world.wait_for_workers();
    api.ask_write("src/lib.rs").passes();
    let emptied = ["a", "b", "src/lib.rs"];
    emptied.iter().for_each(|file| _ = repo.write(file, ""));
    let run = repo.mopup(&["repair", "--yes"]).ok();
    for file in emptied {
        assert!(run.stdout.contains(&format!("has a claim on \"{file}\"")), "{run:#?}");
        assert_eq!(repo.read(file), "");
    }
}

#[test]
fn a_file_that_the_callers_own_subagent_wrote_is_left() {
    let world = World::new();
    let repo = world.repo("app");
    let api = world.session("api", &repo);
    api.subagent("helper").write("a", "by a tool");
    world.wait_for_workers();
    repo.write("a", "");
    world.set_env("CLAUDE_CODE_SESSION_ID", "api");
    repo.mopup(&["repair", "--yes"]).ok().says("has a claim on \"a\"");
    assert_eq!(repo.read("a"), "");
}

/// Runs the command that doctor gives for its one fault.
fn follow_the_cure(place: &Repo, from: &Repo) {
    let report = place.mopup(&["doctor", "--json"]).exits(1).json();
    let cure = report["faults"][0]["cure"].as_str().unwrap().split('`').nth(1).unwrap();
    place.world.command("sh").current_dir(from).args(["-c", cure]).run().ok();
    assert_eq!(faults(place), [""; 0]);
}

#[test]
fn a_config_that_misleads_git_is_named() {
    let world = World::new();
    let repo = installed(&world);
    let tree = repo.worktree("tree", "side");
    for (key, value) in [("core.bare", "true"), ("core.worktree", tree.root.to_str().unwrap())] {
        repo.git(&["config", key, value]);
        assert_eq!([faults(&repo), faults(&tree)], [["damaged-config"]; 2], "{key}");
        follow_the_cure(&repo, &repo);
    }
    repo.write(".git/config", repo.read(".git/config") + "[core\n");
    assert_eq!(faults(&repo), ["damaged-config"]);
    repo.mopup(&["doctor"]).exits(1).says("bad config line");
}

#[test]
fn a_repository_that_is_bare_on_purpose_has_no_fault() {
    let world = World::new();
    installed(&world).git(&["clone", "-q", "--bare", ".", "../bare/.git"]);
    let tree = world.folder("bare").worktree("bare/tree", "side");
    assert_eq!(faults(&tree), [""; 0]);
}

#[test]
fn a_moved_repository_is_named_from_either_end() {
    let world = World::new();
    let repo = installed(&world);
    let outside = repo.worktree("tree", "side");
    repo.worktree("app/.claude/worktrees/inner", "inner");
    let moved = world.folder("moved");
    files::rename(&repo, &moved).unwrap();
    assert_eq!([faults(&moved), faults(&outside)], [["moved-repository"]; 2]);
    follow_the_cure(&moved, &moved);
    assert_eq!(
        moved.world.folder("moved/.claude/worktrees/inner").git(&["branch", "--show-current"]),
        "inner"
    );

    moved.git(&["worktree", "remove", "inner"]);
    files::rename(&moved, &repo).unwrap();
    follow_the_cure(&outside, &repo);
}
