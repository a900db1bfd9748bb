//! Worktrees, rescues and spellings of paths, with no shell, so that it all runs on every system.

use std::fs;
use std::path::Path;
use std::process::Stdio;

use mopup_test_support::{GATE, Repo, RunExt, World, wait_until};
use serde_json::json;

fn sweeping_world() -> World {
    let world = World::new();
    world.set_env("MOPUP_SWEEP_MIN_AGE", "0s");
    world
}

fn restore_latest(repo: &Repo) {
    let listed = repo.mopup(&["restore", "--json"]).ok().json();
    repo.mopup(&["restore", listed["rescues"][0]["id"].as_str().unwrap()]).ok();
}

/// Made by the gate, with one commit, and landed.
fn landed_worktree<'w>(repo: &Repo<'w>) -> Repo<'w> {
    let session = repo.world.session("A", repo);
    let made = session.send(GATE, "WorktreeCreate", json!({"name": "api"})).ok();
    session.end("clear").ok();
    let tree = repo.world.folder(made.stdout.trim_end());
    assert_eq!(tree.root, repo.path(".claude/worktrees/api"));
    tree.write("src/deep/new.rs", "new");
    tree.commit_all("add");
    repo.mopup(&["worktree", "land", "api"]).ok();
    assert_eq!(repo.read("src/deep/new.rs"), "new");
    tree
}

#[test]
fn a_worktree_is_made_landed_kept_while_in_use_swept_and_restored() {
    let world = sweeping_world();
    let repo = world.repo("my app");
    let tree = landed_worktree(&repo);
    tree.write("target/debug/cache", "rebuilt");

    // It waits for its input, and unlike git stays in the folder that it was started in.
    let mut visitor = world.command("git");
    visitor.args(["stripspace"]).current_dir(tree.path("src")).stdin(Stdio::piped());
    let mut visitor = visitor.spawn().unwrap();
    wait_until("it has started", || world.system().cwd(visitor.id()).is_some());
    repo.mopup(&["sweep", "--yes"]).ok().says("in use by process");
    assert!(tree.root.exists());
    drop(visitor.stdin.take());
    visitor.wait().unwrap();

    repo.mopup(&["sweep", "--yes"]).ok();
    assert!(!tree.root.exists() && !repo.git(&["worktree", "list"]).contains("api"));
    restore_latest(&repo);
    assert_eq!(
        (tree.read("src/deep/new.rs"), tree.git(&["status", "-s"])),
        ("new".into(), "".into())
    );
}

#[test]
fn an_abandoned_worktree_comes_back_with_its_uncommitted_and_ignored_files() {
    let world = World::new();
    let repo = world.repo("my app");
    let tree = repo.worktree("trees/api", "api");
    let files = ["src/lib.rs", "src/deep/new file", "src/.env"];
    files.into_iter().for_each(|file| _ = tree.write(file, file));
    repo.mopup(&["worktree", "abandon", "api"]).ok();
    assert!(!tree.root.exists());
    restore_latest(&repo);
    assert_eq!(files.map(|file| tree.read(file)), files);
}

/// A junction on Windows, which unlike a symlink needs no special right.
fn link_folder(world: &World, target: &Path, link: &Path) {
    if cfg!(windows) {
        world.command("cmd").args(["/C", "mklink", "/J"]).args([link, target]).run().ok();
    } else {
        mopup_os::fs::symlink(target, link).unwrap();
    }
    assert!(link.is_dir());
}

#[test]
fn a_junction_is_seen_through_and_removed_without_being_followed() {
    let world = sweeping_world();
    let repo = world.repo("app");
    let tree = landed_worktree(&repo);
    fs::create_dir(tree.path("target")).unwrap();
    let link = tree.root.join("target").join("shared");
    link_folder(&world, &repo.path("src"), &link);

    world.session("B", &repo).write("src/lib.rs", "kept");
    world.session("C", &repo).ask_write(link.join("lib.rs")).denied();
    repo.mopup(&["sweep", "--yes"]).ok();
    assert!(!tree.root.exists());
    assert_eq!(repo.read("src/lib.rs"), "kept");
}

#[test]
fn every_spelling_of_a_file_collides() {
    let world = World::new();
    let repo = world.repo("my app");
    world.session("api", &repo).write("src/lib.rs", "theirs");
    let path = repo.root.join("src").join("lib.rs").to_str().unwrap().to_owned();
    let mut spellings = vec![path.clone()];
    if repo.path("SRC").exists() {
        spellings.push(path.to_uppercase());
    }
    if cfg!(windows) {
        let (drive, rest) = (path[..1].to_lowercase(), path[2..].replace('\\', "/"));
        spellings.extend([
            format!("{drive}:{rest}"),
            format!("/{drive}{rest}"),
            format!(r"\\?\{path}"),
        ]);
    }
    for (index, spelling) in spellings.iter().enumerate() {
        let write = json!({"file_path": spelling, "content": "x"});
        let in_bash = json!({"command": format!("echo x > '{spelling}'")});
        let in_powershell = json!({"command": format!("Set-Content -LiteralPath '{spelling}' x")});
        for (tool, input) in [("Write", write), ("Bash", in_bash), ("PowerShell", in_powershell)] {
            let session = world.session(&format!("{tool}-{index}"), &repo);
            let answer = session.ask(&mopup_test_support::Session::call(tool, input));
            assert_eq!(answer.code, Some(2), "{tool} of {spelling}");
            answer.denied().says("api");
        }
    }
}
