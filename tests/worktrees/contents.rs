//! The second check: the folder holds nothing that exists only there.

use mopup_test_support::Repo;

use crate::fixture::{RepoExt, before_git, files, text, world};

/// Runs each script in a worktree of its own, and checks the sweep's code and the file it names.
#[track_caller]
fn check(repo: &Repo, cases: &[(&str, &str, &str)]) {
    let names: Vec<_> = (0..cases.len()).map(|number| format!("case-{number}")).collect();
    for (name, (script, ..)) in names.iter().zip(cases) {
        repo.tree(name).sh(script);
    }
    let expected: Vec<_> =
        names.iter().zip(cases).map(|(name, (_, code, _))| (name.as_str(), *code)).collect();
    let rows = repo.assert_sweep(&expected);
    for (name, (script, _, named)) in names.iter().zip(cases) {
        assert!(text(&rows[name]["reason"]).contains(named), "{script}: {:#}", rows[name]);
    }
}

#[test]
fn uncommitted_files_keep_it_whatever_the_git_config_hides() {
    let world = world();
    let repo = world.repo("app");
    world.write("home/ignore", "*.md\n");
    repo.sh("git config status.showUntrackedFiles no; git config core.ignoreCase true
             git config core.excludesFile ~/ignore; git config core.trustCtime false");
    check(
        &repo,
        &[
            ("echo x >> a", "changed-files", "\"a\""),
            ("rm a", "changed-files", "\"a\""),
            ("echo x >> a; git add a; echo a > a", "changed-files", "\"a\""),
            ("mkdir -p deep/er; echo x > deep/er/report", "untracked-files", "deep/er/report"),
            ("echo x > notes.md", "ignored-files", "notes.md"),
            ("git update-index --assume-unchanged a; echo x > a", "hidden-edits", "\"a\""),
            ("git update-index --skip-worktree a; echo x > a", "hidden-edits", "\"a\""),
            ("git update-index --skip-worktree a; rm a; ln -s b a", "hidden-edits", "\"a\""),
            (
                "git update-index --assume-unchanged a; git update-index --skip-worktree b",
                "merged",
                "",
            ),
            #[cfg(target_os = "linux")]
            ("echo x > A", "untracked-files", "\"A\""),
        ],
    );
}

#[test]
fn ignored_files_keep_it_unless_they_are_caches_or_copies() {
    let world = world();
    let repo = world.repo("app");
    repo.commit_file(
        ".gitignore",
        ".env\n*.log\n*.pyc\ntarget/\nnode_modules/\ndata/\nout/\nold/\n",
    );
    repo.write(".env", "same");
    world.config("[sweep]\ncaches = [\"out\"]\n");
    let make = |file: &str| format!("mkdir -p $(dirname {file}); echo x > {file}");
    check(
        &repo,
        &[
            ("printf else > .env", "ignored-files", ".env"),
            ("printf same > .env", "merged", ""),
            (&make("run.log"), "ignored-files", "run.log"),
            (&make("data/target/labels.csv"), "ignored-files", "labels.csv"),
            (&make("target/debug/app"), "merged", ""),
            (&make("src/node_modules/x/index.js"), "merged", ""),
            (&make("old/node_modules/x/index.js"), "merged", ""),
            (&make("web/node_modules/x/index.js"), "merged", ""),
            (
                &format!("{}; echo x > web/new.js", make("web/node_modules/x/i.js")),
                "untracked-files",
                "files: \"web/new.js\"",
            ),
            (&make("src/a.pyc"), "merged", ""),
            (&make("out/bundle.js"), "merged", ""),
            (&format!("{}; echo '*' > env/.gitignore", make("env/pyvenv.cfg")), "merged", ""),
            (&make(".venv/not-ignored"), "untracked-files", "not-ignored"),
        ],
    );
}

#[test]
fn a_file_that_the_main_checkout_only_links_to_is_no_copy() {
    let world = world();
    let repo = world.repo("app");
    check(
        &repo,
        &[("echo secret > .env; ln -s \"$PWD/.env\" ../../app/.env", "ignored-files", ".env")],
    );
}

#[test]
fn a_link_is_removed_and_never_what_it_points_at() {
    let world = world();
    let repo = world.repo("app");
    repo.sh("echo node_modules/ >> .gitignore; ln -s ../../outside tracked; git add -A; git commit -qm link");
    repo.write("node_modules/x/index.js", "kept");
    world.write("outside/file", "kept");
    let before = (files(&repo), files(world.root.join("outside")));
    check(
        &repo,
        &[
            ("ln -s ../../app/node_modules node_modules", "merged", ""),
            ("mkdir target; ln -s ../../../outside target/link", "merged", ""),
        ],
    );
    assert_eq!((files(&repo), files(world.root.join("outside"))), before);
}

#[test]
fn another_repository_inside_keeps_it() {
    let world = world();
    let repo = world.repo("app");
    check(
        &repo,
        &[
            ("git init -q inner", "nested-repository", "inner"),
            ("git init -q target/checkout", "nested-repository", "target/checkout"),
            ("mkdir -p target/uv; touch target/uv/.git", "merged", ""),
            (
                "mkdir -p target/x; echo gitdir: gone > target/x/.git",
                "nested-repository",
                "target/x",
            ),
            ("git init -q src", "nested-repository", "src"),
            (
                "git worktree add -q -b deep target/deep; echo x > target/deep/x",
                "has-worktrees",
                "deep",
            ),
        ],
    );
    repo.mopup(&["worktree", "abandon", "case-5"]).exits(1).says("checkouts depend on it");
}

#[test]
fn a_worktree_that_holds_its_own_repository_is_never_removed() {
    let world = world();
    let tree = world.repo("app").tree("x");
    tree.sh("git clone -q --bare ../../app target/app.git; git -C target/app.git worktree add -q \"$PWD/../y\" x
             mv target ../y/target; git -C ../y/target/app.git worktree repair \"$PWD/../y\"");
    let around = world.folder("trees/y");
    world.mopup(&["worktree", "abandon", "trees/y"]).exits(1).says("another repository inside");
    assert_eq!(around.git(&["branch", "--show-current"]), "x");
}

#[test]
fn a_submodule_keeps_it_only_with_work_of_its_own() {
    let world = world();
    let (repo, library) = (world.repo("app"), world.repo("library"));
    repo.git(&["submodule", "add", "-q", library.root.to_str().unwrap(), "lib"]);
    repo.sh("git commit -qm submodule; git config submodule.lib.ignore all; git config diff.ignoreSubmodules all");
    let with = |script: &str| format!("git submodule update -q --init; {script}");
    let own_branch = "cd lib; git checkout -qb own; git commit -q --allow-empty -m own; git checkout -q -; cd ..";
    check(
        &repo,
        &[
            ("true", "merged", ""),
            (&with("true"), "merged", ""),
            ("echo x > lib/stray", "untracked-files", "lib/stray"),
            (&with("echo x > lib/a"), "changed-files", "lib/a"),
            (&with("echo x > lib/.env"), "ignored-files", "lib/.env"),
            (&with("git -C lib commit -q --allow-empty -m own"), "changed-files", "lib"),
            (&with(own_branch), "submodule-commits", "lib"),
            (
                &with(&format!("{own_branch}; git submodule deinit -q lib")),
                "submodule-commits",
                "lib",
            ),
        ],
    );
}

#[test]
fn an_operation_in_progress_keeps_it_even_from_abandon() {
    let world = world();
    let repo = world.repo("app");
    let rebasing = repo.tree("rebasing");
    rebasing.commit_file("a", "mine\n");
    repo.commit_file("a", "theirs\n");
    rebasing.sh("echo edit > b; ! git rebase -q --autostash main");
    repo.tree("bisecting").git(&["bisect", "start"]);
    repo.tree("locked");
    repo.write(".git/worktrees/locked/index.lock", "");

    repo.assert_sweep(&[
        ("rebasing", "in-progress"),
        ("bisecting", "in-progress"),
        ("locked", "in-progress"),
    ]);
    rebasing
        .world
        .mopup(&["worktree", "abandon", "trees/rebasing"])
        .exits(1)
        .says("a rebase is in progress");
    repo.mopup(&["worktree", "abandon", "refs/heads/rebasing"]).exits(1).says("checked out");
    rebasing.git(&["rebase", "--abort"]);
    assert_eq!(rebasing.read("b"), "edit\n");
}

#[test]
fn a_folder_that_lost_its_git_is_not_judged_by_the_checkout_around_it() {
    let world = world();
    let repo = world.repo("app");
    repo.commit_file(".gitignore", ".claude/\n");
    let tree = repo.worktree("app/.claude/worktrees/x", "x");
    tree.sh("echo only > report; rm .git");
    repo.assert_sweep(&[("x", "lost-its-git")]);
    repo.mopup(&["worktree", "abandon", "x"]).exits(1);
    assert_eq!(tree.read("report"), "only\n");
}

#[test]
fn the_record_of_a_folder_that_is_out_of_sight_is_not_pruned() {
    let world = world();
    let repo = world.repo("app");
    let away = repo.worktree("disk/away", "away");
    repo.tree("done");
    repo.sh("mv ../disk ../unmounted");
    repo.assert_sweep(&[("away", "out-of-sight"), ("done", "merged")]);
    repo.sh("mv ../unmounted ../disk");
    assert_eq!(away.git(&["branch", "--show-current"]), "away");
}

#[test]
fn a_submodule_in_a_subfolder_is_judged_alike() {
    let world = world();
    let (repo, library) = (world.repo("app"), world.repo("library"));
    repo.git(&["submodule", "add", "-q", library.root.to_str().unwrap(), "deps/lib"]);
    repo.commit_all("submodule");
    let own = "git submodule update -q --init; cd deps/lib; git checkout -qb own
               git commit -q --allow-empty -m \"$PWD\"; git checkout -q -; cd ../..";
    let litter = "touch \"$(git rev-parse --git-dir)/modules/.DS_Store\"";
    check(
        &repo,
        &[
            ("rmdir deps/lib", "changed-files", "deps/lib"),
            (
                &format!(
                    "{own}; git -C deps/lib push -q \"$PWD/../../app/deps/lib\" own; {litter}"
                ),
                "merged",
                "",
            ),
            (&format!("{own}; git submodule deinit -q deps/lib"), "submodule-commits", "deps/lib"),
        ],
    );
}

#[test]
fn a_pipe_in_the_main_checkout_is_no_original() {
    let world = world();
    let repo = world.repo("app");
    repo.sh("mkfifo .env");
    check(&repo, &[("touch .env", "ignored-files", ".env")]);
}

#[test]
fn in_a_reftable_a_cherry_pick_is_in_progress_and_a_leftover_message_is_not() {
    let world = world();
    let repo = world.repo_with("app", &["--ref-format=reftable"]);
    repo.tree("sequencer").commit_file("a", "theirs\n");
    repo.commit_file("a", "ours\n");
    check(
        &repo,
        &[
            ("! git cherry-pick sequencer; git checkout HEAD a", "in-progress", "a cherry-pick"),
            ("! git cherry-pick -n sequencer; git checkout HEAD a", "merged", ""),
        ],
    );
}

#[test]
fn a_plain_index_costs_a_dry_run_no_listing() {
    let world = world();
    let repo = world.repo("app");
    repo.commit_file("ab", "a name that fills its index entry to the last byte");
    repo.tree("x");
    before_git(&world, "*ls-files*", "exit 1");
    assert_eq!(repo.sweep(&[])["x"]["code"], "merged");
}
