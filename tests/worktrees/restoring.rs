//! Every removal can be undone.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use mopup_test_support::{Repo, RunExt};
use serde_json::json;

use crate::fixture::{RepoExt, files, pass, text, world};

fn state(tree: &Repo) -> impl PartialEq + std::fmt::Debug + use<> {
    let listing = tree.sh("git status --porcelain --branch; git ls-files -v --stage; git rev-parse HEAD; git diff --cached");
    (files(tree), listing.stdout)
}

#[test]
fn a_swept_worktree_comes_back_after_gc_with_its_branch_and_reflog_commits() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("topic");
    let dropped = tree.commit_file("idea", "reset away");
    tree.sh("git reset -q --hard HEAD~1; git config branch.topic.remote .; git config branch.topic.merge refs/heads/topic");
    tree.commit_file("one", "1");
    tree.commit_file("two", "2");
    tree.sh("echo same > .env; cp .env ../../app; cd ../../app; git merge -q --squash topic; git commit -qm squashed");
    let before = state(&tree);
    repo.assert_sweep(&[("topic", "squashed")]);
    repo.sh("rm .env; ! git config branch.topic.merge");
    repo.prune();

    repo.restore_latest().ok().says("on the branch \"topic\"");
    assert_eq!(state(&tree), before);
    assert!(tree.git(&["reflog", "--format=%H"]).contains(&dropped));
    repo.git(&["fsck", "--strict"]);
    repo.restore_latest().exits(1).says("is there already");
}

#[test]
fn an_abandoned_worktree_comes_back_with_everything_that_it_held() {
    let world = world();
    let (repo, library) = (world.repo("app"), world.repo("library"));
    repo.git(&["submodule", "add", "-q", library.root.to_str().unwrap(), "lib"]);
    repo.commit_all("submodule");
    let tree = repo.tree_with_commit("spike");
    tree.sh("echo staged > a; git add a; echo working > a; rm b
             echo x > new; chmod +x new; ln -s nowhere link; echo secret > .env; chmod 600 .env
             git update-index --assume-unchanged spike; echo hidden > spike
             rm -r src; ln -s ../../app/src src
             git init -q inner; git -C inner commit -q --allow-empty -m inner
             git submodule update -q --init; git -C lib commit -q --allow-empty -m own; echo y > lib/y");
    let (before, main_before) = (state(&tree), files(&repo));

    repo.mopup(&["worktree", "abandon", "spike"]).ok().says("mopup restore");
    assert!(!tree.root.exists() && !repo.has_branch("spike"));
    repo.prune();
    repo.restore_latest().ok();
    assert_eq!((state(&tree), files(&repo)), (before, main_before));
    assert_eq!(
        tree.sh("git -C inner log -1 --format=%s; git -C lib log -1 --format=%s").stdout,
        "inner\nown\n"
    );
}

#[test]
fn a_repository_in_a_cache_comes_back_with_its_uncommitted_files() {
    let world = world();
    let repo = world.repo("app");
    repo.commit_file(".gitignore", "node_modules/\n");
    let tree = repo.tree("x");
    tree.sh("git clone -q . node_modules/fork; echo fix > node_modules/fork/a");
    let before = files(&tree);
    repo.mopup(&["worktree", "abandon", "x"]).ok();
    repo.restore_latest().ok();
    assert_eq!(files(&tree), before);
}

#[test]
fn a_folder_that_git_does_not_track_comes_back_with_its_modes_and_empty_folders() {
    let world = world();
    let repo = world.repo("app");
    repo.commit_file(".gitignore", "db/\nnode_modules/\n");
    let tree = repo.tree("x");
    tree.sh("mkdir -p db/wal db/base web/node_modules web/uploads; chmod 700 db
             touch db/base/1 web/node_modules/x; echo new > web/app.js; git clone -q --bare . backup.git");
    let folders =
        || tree.sh("find db backup.git web/uploads -type d -exec ls -ld {} + | cut -c1-10").stdout;
    let before = folders();
    repo.mopup(&["worktree", "abandon", "x"]).ok();
    repo.restore_latest().ok();
    assert_eq!(folders(), before);
    tree.sh("git --git-dir=backup.git fsck; test -f web/app.js; test ! -e web/node_modules");
}

#[test]
fn what_a_person_left_in_a_build_folder_or_a_virtualenv_comes_back() {
    let world = world();
    let repo = world.repo("app");
    repo.write("package.json", "{}");
    repo.write(".gitignore", "target/\n.env\nnode_modules/\nstore/\n");
    repo.commit_all("manifest");
    let tree = repo.tree("x");
    // git reports `build` as ignored, as all that it holds is. `python -m venv` writes the `*`.
    tree.sh("mkdir -p target/notes target/debug build tools/lib node_modules");
    tree.write("tools/.gitignore", "*\n");
    tree.sh("ln -s report.md target/latest");
    let own = ["target/report.md", "target/notes/plan.md", "build/.env", "tools/deploy.py"];
    let built = [
        "tools/pyvenv.cfg",
        "tools/lib/six.py",
        "node_modules/x.js",
        "target/debug/app",
        "target/debug/.fingerprint/app",
        "store/CACHEDIR.TAG",
    ];
    own.iter().chain(&built).for_each(|file| _ = tree.write(file, file));
    std::fs::File::create(tree.path("target/debug/app")).unwrap().set_len(21_000_000).unwrap();

    repo.assert_sweep(&[("x", "merged")]);
    assert!(repo.rescues()[0]["files"].to_string().contains("target/report.md"));
    repo.restore_latest().ok();
    assert_eq!(own.map(|file| tree.read(file)), own);
    assert!(tree.path("target/latest").is_symlink());
    assert_eq!(built.map(|file| tree.path(file).exists()), [false; 6]);
    assert_eq!(tree.git(&["status", "--porcelain"]), "");
}

#[test]
fn what_a_clean_filter_drops_comes_back_too() {
    let world = world();
    let repo = world.repo("app");
    repo.git(&["config", "filter.strip.clean", "grep -v output"]);
    repo.commit_file(".gitattributes", "*.nb filter=strip\n");
    repo.commit_file("x.nb", "code\n");
    let tree = repo.tree("x");
    tree.sh("echo output >> x.nb; git add x.nb");
    repo.assert_sweep(&[("x", "merged")]);
    repo.restore_latest().ok();
    assert_eq!(tree.read("x.nb"), "code\noutput\n");
}

#[test]
fn a_place_and_a_branch_that_are_taken_are_left_alone() {
    let world = world();
    let repo = world.repo("app");
    let old_tip = repo.tree_with_commit("x").tip("HEAD");
    repo.mopup(&["worktree", "abandon", "x"]).ok();
    let newer = repo.tree("x");
    newer.commit_file("newer", "");
    let before = state(&newer);

    let id = text(&repo.rescues()[0]["id"]).to_owned();
    repo.mopup(&["restore", &id]).exits(1).says("--to");
    repo.mopup(&["restore", &id[..4], "--to", "../old"]).ok().says(format!("x-rescued-{id}"));
    assert_eq!((world.folder("old").tip("HEAD"), state(&newer)), (old_tip, before));
    repo.mopup(&["restore", ""]).exits(2).says("give more of the id");
    repo.mopup(&["restore", "../nothing"]).exits(1).says("there is no rescue");
}

#[test]
fn an_abandoned_branch_comes_back() {
    let world = world();
    let repo = world.repo("app");
    let tip = repo.tree_with_commit("idea").tip("HEAD");
    repo.git(&["worktree", "remove", "../trees/idea"]);
    repo.mopup(&["sweep"]).ok().says("1 commit on this branch alone");
    repo.mopup(&["worktree", "abandon", "main"]).exits(1).says("default branch");
    repo.mopup(&["worktree", "abandon", "idea"]).ok();
    assert!(!repo.has_branch("idea"));
    repo.prune();
    repo.restore_latest().ok();
    assert_eq!(repo.tip("idea"), tip);
}

#[test]
fn awkward_paths_survive_a_sweep_an_abandon_and_a_restore() {
    let world = world();
    let repo = world.repo("an app");
    let odd: &[&[u8]] = &[
        b"with space",
        b"line\nbreak",
        b"-dash \"$(x)\" \x1b[2J",
        #[cfg(target_os = "linux")]
        b"latin\xe9",
    ];
    for (number, name) in odd.iter().map(|name| OsStr::from_bytes(name)).enumerate() {
        let tree = world.folder(world.root.join("trees").join(name));
        let mut add = world.command("git");
        add.current_dir(&repo)
            .args(["worktree", "add", "-qb", &format!("b{number}")])
            .arg(&tree.root)
            .run()
            .ok();
        tree.write(name, "only here");
        tree.write(std::path::Path::new("src").join(name), "staged");
        tree.git(&["add", "src"]);
        let before = state(&tree);
        let listed =
            repo.mopup(&["sweep", "--yes"]).ok().says("uncommitted changes").never_says("\x1b");
        assert_eq!(listed.stdout.lines().count(), 6, "{listed:#?}");

        world
            .command("mopup")
            .current_dir(&repo)
            .args(["worktree", "abandon", "--"])
            .arg(name)
            .run()
            .ok();
        repo.prune();
        repo.restore_latest().ok();
        assert_eq!(state(&tree), before);
        tree.sh("git reset -q --hard; git clean -qf");
        repo.mopup(&["sweep", "--yes"]).ok().says("Removed 1 of 1");
    }
}

#[test]
fn rescues_expire_after_keep_rescues_and_not_before() {
    let world = world();
    let repo = world.repo("app");
    repo.tree("x").write("report", "only here");
    repo.mopup(&["worktree", "abandon", "x"]).ok();
    let left = || {
        pass(&world);
        let stored = std::fs::read_dir(world.state().join("rescues")).unwrap().count();
        (stored, repo.git(&["for-each-ref", "refs/mopup"]).lines().count())
    };
    world.set_clock(Duration::from_secs(29 * 86_400));
    assert_eq!(left(), (2, 1));
    world.set_clock(Duration::from_secs(31 * 86_400));
    world.config("dry_run = true\n");
    assert_eq!(left(), (2, 1));
    world.config("");
    assert_eq!(left(), (2, 1));
    world.set_clock(Duration::from_secs(32 * 86_400 + 60));
    assert_eq!(left(), (0, 0));
}

#[test]
fn a_clock_that_jumps_ahead_and_is_put_right_costs_no_rescue() {
    let world = world();
    let repo = world.repo("app");
    repo.tree("x").write("report", "only here");
    repo.mopup(&["worktree", "abandon", "x"]).ok();
    let hours = |count: u64| Duration::from_secs(count * 3_600);
    for ahead in [1_000, 1_023, 1, 2_000, 2] {
        world.set_clock(hours(ahead));
        pass(&world);
        assert!(world.journal("rescue-expired").is_empty(), "{ahead} hours ahead");
    }
    world.config("[sweep]\nkeep_rescues = \"1h\"\n");
    for (ahead, expired) in [(3, 0), (5, 1)] {
        world.set_clock(hours(ahead));
        pass(&world);
        assert_eq!(world.journal("rescue-expired").len(), expired, "{ahead} hours ahead");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_state_folder_may_be_on_another_file_system() {
    let world = world();
    let elsewhere = tempfile::tempdir_in("/dev/shm").unwrap();
    world.set_env("MOPUP_HOME", elsewhere.path());
    let repo = world.repo("app");
    let tree = repo.tree("x");
    tree.sh(
        "echo secret > .env; chmod 600 .env; ln -s src link; git init -q inner; echo y > inner/y",
    );
    tree.sh("mkdir target; touch target/built; mkfifo target/pipe");
    let before = state(&tree);
    repo.mopup(&["worktree", "abandon", "x"]).ok();
    assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 1);
    repo.restore_latest().ok();
    assert_eq!(state(&tree), before);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs strace"]
fn a_copy_on_another_file_system_is_on_disk_before_its_original_is_deleted() {
    let world = world();
    let elsewhere = tempfile::tempdir_in("/dev/shm").unwrap();
    world.set_env("MOPUP_HOME", elsewhere.path());
    let repo = world.repo("app");
    repo.tree("x").write("notes/report", "only here");
    repo.sh("strace -o ../calls -y -e trace=fsync,unlink,unlinkat mopup worktree abandon x");
    let calls = world.folder("").read("calls");
    let (before, _) = calls.split_once("notes/report\"").expect("the original is deleted");
    for synced in ["/files/.mopup-copying/report>)", "/files/.mopup-copying>)", "/files>)"] {
        assert!(before.contains(synced), "{synced}: {calls}");
    }
}

#[test]
fn a_branch_gets_another_name_only_if_its_own_has_moved_on_or_cannot_be_had() {
    for (script, is_renamed) in [
        ("true", false),
        ("git branch idea $TIP", false),
        ("git checkout -qb idea $TIP", false),
        ("git branch idea", true),
        ("git branch idea/next", true),
    ] {
        let world = world();
        let repo = world.repo("app");
        repo.git(&["checkout", "-qb", "idea"]);
        let tip = repo.commit_file("idea", "");
        repo.sh(&format!("git checkout -q main; mopup worktree abandon idea; TIP={tip}; {script}"));
        let id = text(&repo.rescues()[0]["id"]).to_owned();
        let name = if is_renamed { format!("idea-rescued-{id}") } else { "idea".into() };
        assert_eq!(repo.mopup(&["restore", &id, "--json"]).ok().json()["branch"], name, "{script}");
        assert_eq!(repo.tip(&name), tip);
    }
}

#[test]
fn each_copy_of_a_worktree_gets_a_record_and_a_branch_of_its_own() {
    let world = world();
    let repo = world.repo("app");
    repo.tree("x").sh("echo only > report; git update-index --assume-unchanged a");
    repo.mopup(&["worktree", "abandon", "x"]).ok();
    let id = text(&repo.rescues()[0]["id"]).to_owned();
    repo.sh("mkdir ../empty; ln -s empty ../link; ln -s loop ../loop");
    repo.mopup(&["restore", &id, "--to", "../loop/x"]).exits(1).says("cannot read");
    assert!(!repo.has_branch("x"));
    repo.mopup(&["restore", &id, "--to", "../link"]).ok();

    for (place, branch) in
        [("two", format!("x-rescued-{id}")), ("three", format!("x-rescued-{id}-2"))]
    {
        std::fs::create_dir(world.root.join(place)).unwrap();
        let restored = world.mopup(&["restore", &id, "--to", place, "--json"]).ok().json();
        assert_eq!(restored["files"], json!(["a", "report"]));
        assert_eq!(world.folder(place).git(&["branch", "--show-current"]), branch);
    }
    assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 4);
}

#[test]
fn a_deleted_file_is_not_deleted_again_through_a_link_that_took_its_folders_place() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    tree.sh("git rm -qr src; ln -s ../../app/src src; git add src");
    let before = (state(&tree), files(&repo));
    repo.mopup(&["worktree", "abandon", "x"]).ok();
    repo.restore_latest().ok();
    assert_eq!((state(&tree), files(&repo)), before);
}

#[test]
fn a_commit_that_only_the_reflog_has_outlasts_gc() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    let amended = tree.commit_file("idea", "first try");
    tree.sh("echo second > idea; git commit -q --amend -am again");
    repo.mopup(&["worktree", "abandon", "x"]).ok();
    repo.prune();
    assert_eq!(repo.git(&["show", &format!("{amended}:idea")]), "first try");
}
