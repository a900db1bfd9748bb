//! Rescues that the guards make before a command discards work, and how they come back.

use mopup_test_support::{Repo, World};

use crate::fixture::{RepoExt, before_git, denied, files, pass, text};

const DISCARD: &str = "git reset -q --hard && git clean -qfdx";

fn discard(repo: &Repo, command: &str) {
    repo.world.session("A", repo).bash(command);
    repo.world.wait_for_workers();
}

#[test]
fn discarded_work_comes_back_byte_for_byte_in_every_kind_of_repository() {
    for options in [&[][..], &["--ref-format=reftable", "--object-format=sha256"]] {
        let world = World::new();
        let repo = world.repo_with("app", options);
        repo.commit_file(".gitattributes", "* text=auto\n");
        repo.sh("echo staged > a; git add a; printf 'working\\r\\n' > a; rm b; mkdir new; echo x > new/tool
                 chmod +x new/tool; ln -s nowhere link; echo secret > .env; chmod 600 .env; echo x > '%\"odd\nname'");
        #[cfg(target_os = "linux")]
        repo.write(mopup_base::paths::from_bytes(b"latin\xe9"), "x");
        let state = || (files(&repo), repo.git(&["ls-files", "--stage"]));
        let before = state();

        discard(&repo, DISCARD);
        assert_ne!(state(), before);
        repo.prune();
        for rescue in repo.rescues() {
            repo.mopup(&["restore", text(&rescue["id"])]).ok().never_says("changed since");
        }
        assert_eq!(state(), before);
        repo.git(&["fsck", "--strict"]);
    }
}

#[test]
fn saving_touches_nothing_needs_no_identity_or_index_lock_and_does_not_pile_up() {
    let world = World::new();
    let repo = world.empty_repo("app", &[]);
    repo.sh("echo staged > a; git add a; echo working > a; echo new > new; touch .git/index.lock; rm ~/.gitconfig");
    let state = || (files(&repo), std::fs::read(repo.path(".git/index")).unwrap());
    let (before, session) = (state(), world.session("A", &repo));
    session.ask_bash(DISCARD).passes();
    let count = repo.rescues().len();
    session.ask_bash(DISCARD).passes();

    assert!(count > 0 && repo.rescues().len() == count && state() == before);
    assert_eq!(repo.git(&["for-each-ref"]), "");
    assert_eq!(world.journal("rescued")[0]["session"], "A");
}

#[test]
fn newer_work_is_never_overwritten() {
    let world = World::new();
    let repo = world.repo("app");
    repo.sh("echo old > a; echo old > b; echo old > src/lib.rs; rm .gitignore");
    discard(&repo, "git reset -q --hard");
    repo.commit_file("b", "committed since\n");
    repo.sh("echo edited since > a; echo '# edited' >> .gitignore; mv src ../outside; ln -s ../outside src");
    let id = text(&repo.rescues()[0]["id"]).to_owned();
    let newer = files(&repo);

    repo.mopup(&["restore", &id])
        .ok()
        .says("\"a\" has changed since")
        .says("left alone: \".gitignore\"");
    let after = files(&repo);
    assert!(newer.iter().all(|(file, node)| after[file] == *node));
    for copy in ["a", "b", &format!("rescued-{id}/src/lib.rs")] {
        assert_eq!(repo.read(format!("{copy}.rescued-{id}")), "old\n");
    }
    assert_eq!(world.folder("outside").read("lib.rs"), "\n");
    repo.mopup(&["restore", &id]).ok();
    assert_eq!(files(&repo), after);

    repo.write(format!("a.rescued-{id}"), "edited too");
    repo.mopup(&["restore", &id]).ok();
    let copies = ["", "-2"].map(|number| repo.read(format!("a.rescued-{id}{number}")));
    assert_eq!(copies, ["edited too", "old\n"]);
}

#[test]
fn newer_work_that_a_clean_filter_hides_is_not_overwritten() {
    let world = World::new();
    let repo = world.repo("app");
    repo.sh(
        "git config filter.strip.clean 'grep -v output'; echo '*.nb filter=strip' > .gitattributes
             echo code | tee idle.nb rerun.nb deleted.nb; git add -A; git commit -qm notebooks
             echo more | tee -a idle.nb rerun.nb; rm deleted.nb",
    );
    discard(&repo, "git reset -q --hard");
    repo.sh("echo output | tee -a rerun.nb deleted.nb; git add -u");
    repo.restore_latest().ok();
    assert_eq!(
        ["idle.nb", "rerun.nb", "deleted.nb"].map(|file| repo.read(file)),
        ["code\nmore\n", "code\noutput\n", "code\noutput\n"]
    );
}

#[test]
fn a_file_over_the_size_limit_is_named_and_the_others_are_saved() {
    let world = World::new();
    let repo = world.repo("app");
    std::fs::File::create(repo.path("huge")).unwrap().set_len(101_000_000).unwrap();
    repo.write("small", "precious");
    world.session("A", &repo).ask_bash("git clean -f").denied().says("huge").says("20.0 MB");
    world.session("A", &repo).end_turn();
    discard(&repo, "git clean -f");
    repo.mopup(&["restore", text(&repo.rescues()[0]["id"])]).ok();
    assert_eq!((repo.read("small").as_str(), repo.path("huge").exists()), ("precious", false));
}

#[test]
fn a_worktree_that_git_removed_comes_back_with_its_ignored_files_and_commits() {
    let world = World::new();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    tree.sh("git checkout -q --detach; echo secret > .env; mkdir target; echo cache > target/big");
    let (tip, before) = (tree.commit_file("only", "copy"), files(&tree));
    discard(&repo, "git worktree remove ../trees/x");
    assert!(!tree.root.exists());
    repo.prune();
    repo.restore_latest().ok();
    assert_eq!(
        (tree.tip("HEAD"), files(&tree), tree.path("target").exists()),
        (tip, before, false)
    );
}

#[test]
fn the_record_of_a_worktree_that_is_only_out_of_sight_survives_a_restore() {
    let world = World::new();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    tree.write("a", "discarded");
    discard(&tree, "git reset -q --hard");
    tree.sh("echo staged > b; git add b; git checkout -q HEAD -- a; echo b > b; mv ../x ../moved");

    let run = repo.restore_latest();
    assert_eq!(world.folder("trees/moved").git(&["show", ":b"]), "staged");
    run.exits(1).says("out of sight").says("--to");
    repo.sh("rm -r ../trees/moved; git worktree remove ../trees/x");
    repo.restore_latest().ok();
    assert_eq!(tree.read("a"), "discarded");
}

#[test]
fn a_rescue_of_a_deletion_alone_writes_no_file() {
    let world = World::new();
    let repo = world.repo("app");
    repo.commit_file("files/x", "tracked");
    repo.sh("rm a");
    let before = files(&repo);
    discard(&repo, "git reset -q --hard");
    repo.restore_latest().ok();
    assert_eq!(files(&repo), before);
}

#[test]
fn a_dropped_stash_entry_comes_back_to_the_stash() {
    let world = World::new();
    let repo = world.repo("app");
    repo.sh("echo stashed > a; git stash push -qm idea");
    discard(&repo, "git stash drop");
    repo.prune();
    repo.restore_latest().ok().says("Restored to the stash");
    repo.restore_latest().ok();
    assert_eq!(repo.git(&["stash", "list"]), "stash@{0}: On main: idea");
    repo.git(&["stash", "pop"]);
    assert_eq!(repo.read("a"), "stashed\n");
}

#[test]
fn a_staged_version_goes_beside_the_file_if_the_index_has_moved_on() {
    let world = World::new();
    let repo = world.repo("app");
    repo.sh("mkdir folder; echo staged | tee a b src/lib.rs file folder/inner; git add -A
             echo working | tee a b file folder/inner");
    discard(&repo, "git reset -q --hard");
    repo.commit_file("b", "committed since\n");
    repo.sh("mkdir file; echo since | tee a src/lib.rs file/inner folder; git add -A");
    let (index, id) =
        (repo.git(&["ls-files", "--stage"]), text(&repo.rescues()[0]["id"]).to_owned());

    repo.mopup(&["restore", &id]).ok();
    assert_eq!(repo.git(&["ls-files", "--stage"]), index);
    for file in ["a", "b", "file", &format!("rescued-{id}/folder/inner")] {
        assert_eq!(repo.read(format!("{file}.staged-rescued-{id}")), "staged\n");
    }
    // Its staged version was also its working one.
    assert_eq!(repo.read(format!("src/lib.rs.rescued-{id}")), "staged\n");
    assert!(!repo.path(format!("src/lib.rs.staged-rescued-{id}")).exists());
}

#[test]
fn a_link_is_restored_beside_one_that_points_elsewhere_and_not_beside_its_like() {
    let world = World::new();
    let repo = world.repo("app");
    repo.sh("ln -s a same; ln -s a other");
    discard(&repo, "git clean -qf");
    repo.sh("ln -s a same; ln -s b other");
    let id = text(&repo.rescues()[0]["id"]).to_owned();
    let restored = repo.mopup(&["restore", &id, "--json"]).ok().json();
    assert_eq!(restored["files"], serde_json::json!(["same"]));
    assert_eq!([repo.read("other"), repo.read(format!("other.rescued-{id}"))], ["b\n", "a\n"]);
}

#[test]
fn a_removed_repository_comes_back_with_its_empty_folders() {
    let world = World::new();
    let repo = world.repo("app");
    world.repo("app/inner").sh("mkdir empty empty-too");
    discard(&repo, "rm -rf inner");
    repo.restore_latest().ok();
    for folder in ["empty", "empty-too", ".git/refs/tags"] {
        assert!(repo.path("inner").join(folder).is_dir(), "{folder}");
    }
}

#[test]
fn a_rescue_has_a_size_limit_of_its_own_however_large_a_file_may_be() {
    let world = World::new();
    let repo = world.repo("app");
    world.config("[history]\nmax_file = \"1GB\"");
    std::fs::File::create(repo.path("huge")).unwrap().set_len(100_000_001).unwrap();
    denied(&repo, "git clean -f").says("huge").says("size limit of a rescue");
}

#[test]
fn a_rescue_has_a_short_id_and_there_is_none_of_files_that_may_not_be_stored() {
    let world = World::new();
    let repo = world.repo("app");
    world.config("[history]\nexclude = [\"*.pem\"]");
    repo.write("key.pem", "secret");
    repo.world.session("A", &repo).ask_bash("git clean -f");
    assert!(repo.rescues().is_empty());
    repo.write("notes", "work");
    repo.world.session("A", &repo).ask_bash("git clean -f");
    assert_eq!(text(&repo.rescues()[0]["id"]).len(), 8);
    assert!(text(&world.journal("rescued")[0]["reason"]).starts_with("saved 1 file"));
}

#[test]
fn the_files_of_a_rescue_are_kept_though_its_commit_could_not_be() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree("x").write(".env", "secret");
    before_git(&world, "*fast-import*", "exit 1");
    denied(&repo, "git worktree remove ../trees/x").says("could not be saved");
    assert_eq!(repo.rescues()[0]["files"], serde_json::json!([".env"]));
}

#[test]
fn an_older_record_whose_ref_was_never_written_is_not_offered() {
    let world = World::new();
    let repo = world.repo("app");
    repo.sh("echo stashed > a; git stash -q");
    discard(&repo, "git stash drop");
    let id = text(&repo.rescues()[0]["id"]).to_owned();
    let (state, name) = (world.folder(world.state()), format!("rescues/{id}.json"));
    let mut record: serde_json::Value = serde_json::from_str(&state.read(&name)).unwrap();
    record.as_object_mut().unwrap().remove("has_ref").unwrap();
    state.write(name, record.to_string());
    assert_eq!(repo.rescues().len(), 1);
    repo.git(&["update-ref", "-d", &format!("refs/mopup/rescues/{id}")]);
    assert!(repo.rescues().is_empty());
}

#[test]
fn a_version_that_only_a_rescue_has_outlasts_the_historys_upkeep() {
    let world = World::new();
    let repo = world.repo("app");
    repo.sh("echo staged > a; git add a; echo working > a");
    discard(&repo, "git reset -q --hard");
    repo.prune();
    world.set_clock(std::time::Duration::from_secs(2 * 24 * 3600));
    pass(&world);
    repo.restore_latest().ok();
    assert_eq!(repo.git(&["show", ":a"]), "staged");
}

#[test]
fn the_staged_version_of_a_file_that_is_too_large_is_not_read() {
    let world = World::new();
    let repo = world.repo("app");
    world.config("[history]\nmax_file = \"1KB\"");
    repo.write("large", [b'x'; 2_000]);
    repo.sh("echo small > a; git add large");
    denied(&repo, "git reset --hard").says("large");
    assert_eq!(repo.rescues()[0]["files"], serde_json::json!(["a"]));
}
