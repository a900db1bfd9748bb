//! What happens without a person: passes, endings of sessions, and the line about stranded work.

use mopup_test_support::{GATE, Repo, World};
use serde_json::json;

use crate::fixture::{RepoExt, pass, world};

/// A session works in `tree` and ends.
fn work_and_leave(tree: &Repo, id: &str, script: &str) {
    let session = tree.world.session(id, tree);
    session.start().passes();
    tree.sh(script);
    session.end("prompt_input_exit").passes();
    pass(tree.world);
}

const COMMIT: &str = "echo work > $(basename $PWD); git add -A; git commit -qm work";

#[test]
fn a_pass_sweeps_only_what_is_finished_and_still_passes_the_checks() {
    let world = world();
    let repo = world.repo("app");
    let trees = ["old", "finished", "dirty", "resumed", "reopened"].map(|name| repo.tree(name));
    repo.mopup(&["worktree", "finish", "finished", "dirty", "resumed", "reopened"]).ok();
    trees[2].write("report", "only here");
    trees[3].commit_file("more", "");
    repo.git(&["merge", "-q", "resumed"]);
    let visitor = world.session("A", &trees[4]);
    visitor.start().passes();
    visitor.end("clear").passes();

    pass(&world);
    assert_eq!(trees.map(|tree| tree.root.exists()), [true, false, true, true, true]);
}

#[test]
fn dry_run_and_a_broken_config_stop_a_pass_from_removing() {
    let world = world();
    let repo = world.repo("app");
    let (tree, _unfinished) = (repo.tree("x"), repo.tree("old"));
    tree.mopup(&["worktree", "finish"]).ok();
    world.config("dry_run = true\n");
    pass(&world);
    assert_eq!(world.journal("would-sweep").len(), 1);
    world.config("dry_run = tru");
    world.mopup(&["worker", "pass"]);
    assert!(tree.root.exists());
    world.config("");
    pass(&world);
    assert!(!tree.root.exists());
}

#[test]
fn a_subagents_worktree_goes_when_it_stops_only_if_it_is_unchanged() {
    let world = World::new();
    let repo = world.repo("app");
    let lead = world.session("A", &repo);
    lead.start().passes();
    let trees = [("idle", "true"), ("wrote", "echo x > report"), ("committed", COMMIT)].map(
        |(id, script)| {
            let made =
                lead.send(GATE, "WorktreeCreate", json!({"name": format!("agent-{id}")})).ok();
            let tree = world.folder(made.stdout.trim_end());
            let subagent = lead.subagent(id).in_folder(&tree);
            subagent.start().passes();
            tree.sh(script);
            subagent.end("").passes();
            tree
        },
    );
    pass(&world);
    assert_eq!(trees.map(|tree| tree.root.exists()), [false, true, true]);
    assert!(
        repo.sweep(&[]).values().all(|row| row["finished"] == false && row["stranded"] == true)
    );
}

#[test]
fn the_next_session_hears_of_stranded_work_once_until_it_changes() {
    let world = World::new();
    let repo = world.repo("app");
    repo.add_origin();
    let hears = |id: &str| {
        let said = world.session(id, &repo).start().passes().for_model();
        said.lines().filter(|line| line.contains("stranded")).collect::<Vec<_>>().join("\n")
    };
    let tree = repo.tree("api");
    work_and_leave(&repo.tree("pushed"), "A", &format!("{COMMIT}; git push -q origin HEAD"));
    world.session("B", repo.tree_with_commit("busy")).start().passes();
    pass(&world);
    assert_eq!(hears("C"), "");

    work_and_leave(&tree, "D", COMMIT);
    let line = hears("E");
    assert!(
        line.contains("\"api\" (1 commit).")
            && line.contains("mopup review")
            && line.lines().count() == 1,
        "{line}"
    );
    pass(&world);
    assert_eq!(hears("F"), "");

    repo.tree_with_commit("idea");
    repo.git(&["worktree", "remove", "../trees/idea"]);
    work_and_leave(&repo.tree("docs"), "G", "echo x > report");
    let line = hears("H");
    assert!(
        line.contains("\"docs\" (1 uncommitted file)") && line.contains("\"idea\" (1 commit)"),
        "{line}"
    );
}

#[test]
fn land_on_end_lands_and_sweeps_whole_work_and_leaves_the_rest() {
    let world = World::new();
    let repo = world.repo("app");
    let trees = ["before", "whole", "half", "clashing", "cleared"].map(|name| repo.tree(name));
    work_and_leave(&trees[0], "A", COMMIT);
    world.config("[sweep]\nland_on_end = true\n");
    repo.commit_file("a", "theirs\n");
    work_and_leave(&trees[1], "B", COMMIT);
    work_and_leave(&trees[2], "C", &format!("{COMMIT}; echo more > b"));
    work_and_leave(&trees[3], "D", &format!("echo mine > a; {COMMIT}"));
    trees[4].sh(COMMIT);
    world.session("E", &trees[4]).end("clear").passes();
    pass(&world);

    let is_landed = |tree: &Repo| repo.path(tree.root.file_name().unwrap()).exists();
    assert_eq!(trees.each_ref().map(is_landed), [false, true, false, false, false]);
    assert_eq!(trees.map(|tree| tree.root.exists()), [true, false, true, true, true]);
    assert_eq!(world.journal("not-landed").len(), 2);
}

#[test]
fn land_on_end_leaves_a_branch_that_lives_on_a_remote() {
    let world = World::new();
    let repo = world.repo("app");
    repo.add_origin();
    let (release, before) = (repo.tree_with_commit("release"), repo.tip("main"));
    release.git(&["push", "-q", "origin", "release"]);
    world.config("[sweep]\nland_on_end = true\nask_github = false\n");
    work_and_leave(&release, "A", "cat release");
    pass(&world);
    assert_eq!((repo.tip("main"), release.root.exists()), (before, true));
    assert_eq!(world.journal("not-landed").len(), 1);
}

#[test]
fn a_pass_expires_only_its_own_files_in_a_state_folder_that_holds_others() {
    let world = world();
    let put = |name: &str, content: &str| world.write(world.state().join(name), content);
    let record = "{\"version\":1,";
    let own = [put("mail/00ff.json", record), put("claims.7.tmp", ""), put("x/00ff.7.tmp", record)];
    let others = [
        put("mail/inbox.json", "[]"),
        put("mail/sent", record),
        put("editor/unsaved.tmp", ""),
        put("editor/letter.2.tmp", "Dear"),
        put("corrupt/photo.jpg", ""),
    ];
    world.set_clock(std::time::Duration::from_secs(8 * 86_400));
    pass(&world);
    assert_eq!(own.map(|file| file.exists()), [false; 3]);
    assert_eq!(others.map(|file| file.exists()), [true; 5]);
}

#[test]
fn a_landing_that_had_to_wait_follows_the_config_as_it_is_by_then() {
    for is_wanted in [true, false] {
        let world = World::new();
        let repo = world.repo("app");
        let tree = repo.tree_with_commit("x");
        world.config("[sweep]\nland_on_end = true\n");
        let (owner, visitor) = (world.session("A", &tree), world.session("B", &tree).with_client());
        owner.start().passes();
        visitor.start().ok();
        owner.end("prompt_input_exit").passes();
        pass(&world);

        world.config("[sweep\n");
        visitor.crash();
        world.mopup(&["worker", "pass"]);
        assert!(!repo.path("x").exists());
        world.config(format!("[sweep]\nland_on_end = {is_wanted}\n"));
        pass(&world);
        assert_eq!(repo.path("x").exists(), is_wanted);
    }
}

#[test]
fn a_pass_forgets_a_worktree_that_git_has_removed() {
    let world = World::new();
    let repo = world.repo("app");
    for name in ["gone", "there"] {
        repo.tree(name).mopup(&["worktree", "register", "."]).ok();
    }
    repo.git(&["worktree", "remove", "../trees/gone"]);
    pass(&world);
    assert_eq!(std::fs::read_dir(world.state().join("worktrees")).unwrap().count(), 1);
}

#[test]
fn the_main_checkouts_branch_is_stranded_unless_a_session_works_there() {
    let world = World::new();
    let repo = world.repo("app");
    world.session("A", repo.tree("elsewhere")).start().passes();
    repo.git(&["checkout", "-qb", "idea"]);
    repo.commit_file("idea", "");
    repo.mopup(&["sweep"]).ok().says("on this branch alone");
    world.session("B", &repo).start().passes();
    repo.mopup(&["sweep"]).ok().never_says("on this branch alone");
}
