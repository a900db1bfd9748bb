//! Making worktrees, for WorktreeCreate and by hand.

use mopup_test_support::{GATE, Repo, Run, World};
use serde_json::json;

use crate::fixture::{RepoExt, files};

fn ask(repo: &Repo, name: &str) -> Run {
    repo.world.session("A", repo).send(GATE, "WorktreeCreate", json!({"name": name}))
}

fn made<'w>(repo: &Repo<'w>, run: Run) -> Repo<'w> {
    repo.world.folder(run.ok().stdout.strip_suffix('\n').unwrap())
}

#[test]
fn the_hook_makes_one_from_the_remote_and_registers_it() {
    let world = World::new();
    let repo = world.repo("app");
    repo.add_origin();
    repo.commit_file("unpushed", "");
    let tree = made(&repo, ask(&repo, "feat/one"));
    assert_eq!(tree.root, repo.path(".claude/worktrees/feat+one"));
    assert_eq!(tree.git(&["status", "-sb"]), "## worktree-feat+one");
    assert_eq!(tree.tip("HEAD"), repo.tip("origin/main"));
    assert_eq!(repo.sweep(&[])["feat+one"]["session"], "A");

    let own = tree.commit_file("own", "");
    assert_eq!(made(&repo, ask(&repo, "feat/one")).tip("HEAD"), own);
    assert_eq!(made(&repo, ask(&tree, "sibling")).root, repo.path(".claude/worktrees/sibling"));
    repo.write(".claude/settings.json", r#"{"worktree": {"baseRef": "head"}}"#);
    assert_eq!(made(&repo, ask(&repo, "local")).tip("HEAD"), repo.tip("main"));
}

#[test]
fn a_leftover_branch_of_that_name_keeps_its_commits() {
    let world = World::new();
    let repo = world.repo("app");
    let tip = made(&repo, ask(&repo, "x")).commit_file("own", "");
    repo.git(&["worktree", "remove", ".claude/worktrees/x"]);
    assert_eq!(made(&repo, ask(&repo, "x")).tip("HEAD"), tip);
}

#[test]
fn listed_ignored_files_are_copied() {
    let world = World::new();
    let repo = world.repo("app");
    repo.sh("printf '.env\\nsecrets/\\nnode_modules/\\n*.key\\n*.log\\n' > .gitignore
             printf '.env\\nsecrets/\\nplain\\n*.key\\n' > .worktreeinclude; git add -A; git commit -qm lists
             mkdir -p secrets node_modules/x; touch .env secrets/s plain a.log src/a.key node_modules/x/b.key; ln -s a l.key");
    let tree = made(&repo, ask(&repo, "x"));
    let mut copied = files(&tree);
    copied.retain(|file, _| {
        !repo.git(&["ls-files"]).lines().any(|tracked| file.as_os_str() == tracked)
    });
    assert_eq!(
        copied.keys().map(|file| file.to_str().unwrap()).collect::<Vec<_>>(),
        [".env", "secrets/s", "src/a.key"]
    );
}

#[test]
fn a_bad_name_or_place_makes_nothing() {
    let world = World::new();
    let repo = world.repo("app");
    for name in ["../out", "/abs", "a b", "a//b", ".", ".git", "x.lock", "$(x)", &"x".repeat(65)] {
        assert_eq!(ask(&repo, name).exits(1).says("not a worktree name").stdout, "");
    }
    assert!(!repo.path(".claude").exists());
    repo.write(".claude/worktrees/taken/file", "mine");
    ask(&repo, "taken").exits(1).says("in the way");
    ask(&world.empty_repo("empty", &[]), "x").exits(1).says("no commit yet");
    ask(&world.folder("home"), "x").exits(1).says("not in a git repository");
}

#[test]
fn many_agents_get_their_worktrees_at_once() {
    let world = World::new();
    let repo = &world.repo("app");
    std::thread::scope(|scope| {
        for number in 0..6 {
            scope.spawn(move || ask(repo, &format!("agent-{number}")).ok());
        }
    });
    assert_eq!(repo.sweep(&[]).len(), 6);
}

#[test]
fn new_begins_on_whichever_default_branch_is_ahead_and_obeys_the_policy() {
    let world = World::new();
    let repo = world.repo("app");
    repo.add_origin();
    let landed = repo.commit_file("landed", "");
    repo.git(&["checkout", "-qb", "side"]);
    repo.commit_file("side", "");
    assert_eq!(made(&repo, repo.mopup(&["worktree", "new", "local"])).tip("HEAD"), landed);
    repo.git(&["push", "-q", "origin", "side:main"]);
    assert_eq!(
        made(&repo, repo.mopup(&["worktree", "new", "remote"])).tip("HEAD"),
        repo.tip("side")
    );
    repo.policy("one-folder");
    repo.mopup(&["worktree", "new", "third"]).exits(1).says("one-folder");
}

#[cfg(unix)]
#[test]
fn the_hook_does_not_wait_for_the_remote_and_the_next_worktree_has_its_news() {
    let world = World::new();
    let repo = world.repo("app");
    repo.add_origin();
    let known = repo.tip("origin/main");
    // The remote answers only once the file `go` is there.
    repo.sh("git clone -q ../origin.git ../other; git -C ../other commit -q --allow-empty -m news
             git -C ../other push -q; rm .git/FETCH_HEAD
             git config remote.origin.uploadpack 'until [ -e ../go ]; do sleep 0.05; done; git-upload-pack'");
    assert_eq!(made(&repo, ask(&repo, "first")).tip("HEAD"), known);
    world.write("go", "");
    mopup_test_support::wait_until("the fetch", || repo.tip("origin/main") != known);
    world.wait_for_workers();
    assert_eq!(made(&repo, ask(&repo, "second")).tip("HEAD"), repo.tip("origin/main"));
}

#[test]
fn a_new_worktree_is_not_staged_as_an_embedded_repository() {
    let world = World::new();
    let repo = world.repo("app");
    for name in ["side", "other"] {
        repo.mopup(&["worktree", "new", name]).ok();
    }
    repo.write(".claude/settings.json", "{}");
    repo.git(&["add", "-A"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "A  .claude/settings.json");
    assert_eq!(repo.read(".git/info/exclude").matches("worktrees/").count(), 1);
}
