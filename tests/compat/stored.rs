//! Puts the fixtures in a world, beside the repository that they speak of.

use std::fs::{self, File};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use mopup_base::paths::ignores_case;
use mopup_base::store::key;
use mopup_base::time::Timestamp;
use mopup_test_support::World;

use crate::{FIXTURES, files_below};

const RECORDED_IN: &str = "/tmp/world";
/// A minute after the records were made.
const NOW_MS: i64 = 1_767_268_860_000;
/// The date of every commit, which fixes their ids, and of the worktree `done`.
const BORN_SECS: u64 = 1_767_225_600;

/// Runs `test` in such a world, where no record may be set aside as corrupt.
pub fn with_stored(test: impl FnOnce(&World)) {
    let world = World::new();
    world.set_env("MOPUP_PROCESS_TABLE", world.root.join("table.json"));
    world.set_env("MOPUP_TEST_CLOCK_MS", (NOW_MS - Timestamp::now().0).to_string());
    make_repository(&world);
    copy_records(&world);
    test(&world);
    assert!(!world.state().join("corrupt").exists());
    let faults = world.journal("fault");
    assert!(faults.is_empty(), "{faults:#?}");
}

fn make_repository(world: &World) {
    for name in ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"] {
        world.set_env(name, format!("{BORN_SECS} +0000"));
    }
    let app = world.repo_with("app", &["--object-format=sha1"]);
    let commit = |tree: &str, message| app.git(&["commit-tree", "-p", "HEAD", "-m", message, tree]);
    let rescue = |id, commit: &str| {
        app.git(&["update-ref", &format!("refs/mopup/rescues/{id}"), commit]);
    };
    app.git(&["branch", "later", &commit("HEAD^{tree}", "later")]);
    rescue("c8c60268", &commit("HEAD^{tree}", "idea"));
    rescue("77179d6d", "HEAD");
    app.write("a", "stashed\n");
    rescue("550a415d", &app.git(&["stash", "create"]));
    app.write("saved/files/a", "saved\n");
    app.git(&["add", "saved"]);
    rescue("5bc2cfce", &commit(&app.git(&["write-tree", "--prefix=saved/"]), "rescue"));
    app.git(&["reset", "--hard"]);
    let index = fs::read(app.path(".git/index")).unwrap();
    world.write("mopup/state/rescues/77179d6d/git/index", index);

    app.worktree("done", "done");
    let marker = File::options().write(true).open(app.path(".git/worktrees/done/commondir"));
    marker.unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(BORN_SECS)).unwrap();
}

/// Some records are named by the hash of a path. If the hash changed, they would keep their old
/// names here, and be lost as a user's would.
fn copy_records(world: &World) {
    let root = world.root.to_str().unwrap();
    let hashes = |root: &str, folds_case: bool| {
        let git_dir = format!("{root}/app/.git");
        let board = key(&[if folds_case { git_dir.to_lowercase() } else { git_dir.clone() }]);
        [
            format!("board/{board}/{board}"),
            key(&[&git_dir]),
            key(&[format!("{git_dir}/worktrees/done")]),
            key(&[&git_dir, "later"])[..8].to_owned(),
        ]
    };
    let (old, new) = (hashes(RECORDED_IN, false), hashes(root, ignores_case(&world.root)));
    for file in files_below(Path::new(FIXTURES)) {
        let name = file.strip_prefix(FIXTURES).unwrap().to_str().unwrap().to_owned();
        let name = old.iter().zip(&new).fold(name, |name, (old, new)| name.replace(old, new));
        world.write(name, fs::read_to_string(&file).unwrap().replace(RECORDED_IN, root));
    }
}
