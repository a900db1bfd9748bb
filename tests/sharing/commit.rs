//! `mopup commit`.

use std::thread;

use mopup_test_support::{Repo, RunExt, World};

use crate::{Agent, COMMITTED, Looking, both_edited, join, lines, shared};

#[test]
fn it_commits_the_callers_lines_alone_and_touches_no_file() {
    for init in ["--object-format=sha1", "--object-format=sha256"] {
        let world = World::new();
        let repo = world.repo_with("app", &[init]);
        repo.write("f", lines(COMMITTED));
        repo.commit_all("f");
        let (a, b) = (join(&repo, "A"), join(&repo, "B"));
        a.edit("f", "2", "alpha");
        b.edit("f", "3", "beta");
        b.sh("echo x > 'new: é'; git mv b c; chmod +x a; ln -s a link; printf '\\0\\1' > bin").ok();
        world.wait_for_workers();
        repo.write("notes", "a person's");
        let written = repo.path("f").metadata().unwrap().modified().unwrap();

        let before = (repo.state(), repo.git(&["count-objects"]));
        let patch = b.sh("mopup commit --dry-run").ok().says("+beta").never_says("alpha").stdout;
        assert_eq!(before, (repo.state(), repo.git(&["count-objects"])));
        b.sh("mopup commit -m 'Subject $x' -m '# Body'")
            .ok()
            .says("Committed ")
            .says("Still uncommitted: \"f\", \"notes\"");
        assert_eq!(repo.git(&["diff-tree", "-p", "--binary", "HEAD~", "HEAD"]), patch.trim_end());
        assert_eq!(repo.git(&["log", "-1", "--format=%an|%B"]), "Test|Subject $x\n\n# Body");
        assert_eq!(repo.text("HEAD:f"), "1 2 beta 4 5 6 7 8 9");
        assert_eq!(repo.git(&["status", "--porcelain"]), " M f\n?? notes");
        assert_eq!(repo.path("f").metadata().unwrap().modified().unwrap(), written);
        assert_eq!(repo.blame("f"), "-A-------");

        b.sh("mopup commit -m again").exits(1).says("nothing of session \"B\"");
        a.sh("mopup commit -m a").ok();
        repo.mopup(&["commit", "-m", "notes"]).ok().says("a person");
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn paths_narrow_it_and_bad_ones_are_named() {
    let world = World::new();
    let (repo, _a, b) = both_edited(&world);
    b.try_write("src/new", "x").passes();
    b.sh("mopup commit -m x typo").exits(1).says("there is no \"");
    b.sh("mopup commit -m x a").exits(1).says("there is nothing of");
    b.sh("mopup commit -m x ..").exits(1).says("outside this checkout");
    b.sh("mopup commit -m ' '").exits(2);
    b.in_folder(repo.path("src")).sh("mopup commit -m x .").ok().never_says("inferred");
    assert_eq!(repo.git(&["show", "--name-only", "--format="]), "src/new");
    b.sh("rm b").ok();
    b.sh("mopup commit -m x b").ok();
    assert_eq!(repo.git(&["show", "--name-status", "--format="]), "D\tb");
}

#[test]
fn a_neighbours_staging_stays_and_the_index_never_reverts_the_commit() {
    // A stages its line: far from B's, next to it, and together with B's.
    for (line, is_staged_early) in [("8", true), ("3", true), ("3", false)] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        a.edit("f", "2", "alpha");
        a.edit("a", "a", "staged");
        if is_staged_early {
            a.sh("git add f a").ok();
        }
        b.edit("f", line, "draft");
        if !is_staged_early {
            repo.git(&["add", "f", "a"]);
        }
        a.edit("f", "5", "unstaged");
        b.edit("f", "draft", "beta");
        b.sh("mopup commit -m b").ok();
        let head = COMMITTED.replace(line, "beta");
        assert_eq!(
            [repo.text("HEAD:f"), repo.text(":f")],
            [head.clone(), head.replace('2', "alpha")]
        );
        assert_eq!(repo.git(&["status", "--porcelain"]), "M  a\nMM f");
    }
}

#[test]
fn of_several_at_once_all_land_and_so_does_a_plain_commit_in_between() {
    let world = World::new();
    let (repo, a, b) = both_edited(&world);
    let c = join(&repo, "C");
    c.edit("f", "5", "gamma");
    let plain = "unset GIT_INDEX_FILE; echo x > b; git commit -qnm plain b";
    repo.hook("pre-commit", &format!("[ -e ../done ] || {{ touch ../done; {plain}; }}"));
    thread::scope(|scope| {
        for session in [&a, &b, &c] {
            scope.spawn(|| session.command("mopup").args(["commit", "-m", &session.id]).run().ok());
        }
    });
    assert_eq!([repo.text("HEAD:f"), repo.text("HEAD:b")], ["1 alpha 3 4 gamma 6 7 beta 9", "x"]);
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    assert_eq!(repo.git(&["log", "-3", "--format=", "--numstat"]), ["1\t1\tf"; 3].join("\n"));
}

#[test]
fn lines_that_cannot_be_parted_are_refused_with_a_way_forward() {
    for (old, new) in [("two", "changed"), ("two", "two inserted")] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        a.edit("f", "2", "one two three");
        b.edit("f", old, new);
        b.edit("b", "b", "own");
        let before = repo.state();
        let refusal =
            b.sh("mopup commit -m x").exits(1).says("\"f\" cannot be parted").says("session \"A\"");
        assert_eq!(repo.state(), before);
        assert_eq!(a.sh("mopup commit --dry-run").code == Some(0), new != "changed");
        assert_eq!(refusal.stderr.contains("Or wait"), new != "changed");

        let commands: Vec<_> = refusal.stderr.split('`').skip(1).step_by(2).collect();
        b.sh(commands[0]).ok();
        assert_eq!(repo.git(&["status", "--porcelain"]), " M f");
        b.sh(commands[1]).denied();
        b.sh(commands[1]).ok();
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
        assert!(a.hears().contains("committed your lines"));
    }
}

#[test]
fn a_file_that_another_made_waits_for_its_maker() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.try_write("new", &lines("x y")).passes();
    b.edit("new", "y", "y z");
    b.sh("mopup commit -m b").exits(1).says("session \"A\"");
    a.sh("mopup commit -m a").ok();
    assert_eq!(repo.text("HEAD:new"), "x y");
    b.sh("mopup commit -m b").ok();

    // File times are too coarse to put it after a call that has only just ended.
    world.wait_for_workers();
    repo.write("draft", lines("p q"));
    b.edit("draft", "q", "r");
    let refusal = b.sh("mopup commit -m b").exits(1).says("a person").stderr;
    b.sh(refusal.split('`').nth(1).unwrap()).ok();
    assert_eq!(repo.text("HEAD:draft"), "p r");
}

#[test]
fn inferred_lines_are_named() {
    let world = World::new();
    let (_, _a, b) = both_edited(&world);
    world.write("generate.sh", "printf 'x\\ny\\n' >> f");
    b.sh("sh ../generate.sh").ok();
    b.sh("mopup commit -m x")
        .ok()
        .says("inferred, as it changed while a command ran: \"f\", line 10-11");
}

#[test]
fn a_subagent_commits_its_own_and_anyone_what_a_dead_session_left() {
    let world = World::new();
    let (repo, a, b) = both_edited(&world);
    let (one, two) = (a.subagent("one"), a.subagent("two"));
    one.edit("f", "4", "first");
    two.edit("f", "6", "second");
    two.ask_bash("mopup commit -m 'the other one'").passes();
    one.sh("mopup commit -m \"$(echo this one)\"").ok();
    two.end_turn();
    assert_eq!(repo.text("HEAD:f"), "1 2 3 first 5 6 7 8 9");
    a.crash();
    b.sh("mopup commit -m left --session A").ok();
    assert_eq!(repo.text("HEAD:f"), "1 alpha 3 first 5 second 7 8 9");
}

#[test]
fn the_users_filters_line_ends_signing_and_hooks_apply() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let signer = "#!/bin/sh\ncat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\\nx\\n-----END PGP SIGNATURE-----\\n'";
    world.write("signer", signer);
    repo.write(".git/info/attributes", "b filter=upper\n");
    repo.person(
        "chmod +x ../signer; git config gpg.program $PWD/../signer; git config commit.gpgSign true
         git config filter.upper.clean 'tr x X'; git config core.autocrlf true; rm f; git checkout -q f",
    )
    .ok();
    repo.hook(
        "pre-commit",
        "git diff --cached --name-only > ../seen; [ ! -e ../fail ] || { echo no good; exit 1; }",
    );
    repo.hook("commit-msg", "echo 'Trailer: 1' >> \"$1\"");
    repo.hook("post-commit", "git rev-parse HEAD > ../made");
    repo.mopup(&["pre-commit", "--install"]).ok();
    a.edit("f", "2", "alpha");
    b.edit("f", "8", "beta");
    b.edit("b", "b", "x");

    let (fail, before) = (world.write("fail", ""), repo.state());
    b.sh("mopup commit -m x")
        .exits(1)
        .says("no good")
        .says("pre-commit hook failed")
        .says("formatter");
    assert_eq!(repo.state(), before);
    mopup_test_support::files::remove_file(fail).unwrap();
    b.sh("mopup commit -m x").ok();
    assert_eq!(repo.git(&["show", "HEAD:f"]), lines("1 2 3 4 5 6 7 beta 9").trim_end());
    assert_eq!([repo.text("HEAD:b"), repo.text("../seen")], ["X", "b f"]);
    assert_eq!(repo.text("../made"), repo.git(&["rev-parse", "HEAD"]));
    repo.try_git(&["cat-file", "-p", "HEAD"]).says("gpgsig").says("Trailer: 1");
}

#[test]
fn without_a_history_it_goes_by_whole_files() {
    let world = World::new();
    world.config("[history]\nenabled = false");
    let (repo, a, b) = both_edited(&world);
    repo.write("notes", "a person's");
    b.edit("b", "b", "own");
    a.edit("a", "a", "theirs");
    world.wait_for_workers();
    b.sh("mopup commit -m x").exits(1).says("session \"A\"");
    b.sh("mopup commit -m x a b notes").ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), " M a\n M f\n?? notes");
    repo.mopup(&["commit", "-m", "x"]).ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), " M a\n M f");
}

#[test]
fn it_makes_a_first_commit_and_none_in_a_merge_or_against_the_policy() {
    let world = World::new();
    let repo = world.empty_repo("app", &[]);
    let a = join(&repo, "A");
    a.try_write("f", "1\n").passes();
    a.sh("mopup commit -m first").ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    a.edit("f", "1", "2");
    repo.person("git rev-parse HEAD > .git/MERGE_HEAD").ok();
    a.sh("mopup commit -m x").exits(1).says("unfinished git merge");
    repo.policy("worktrees");
    a.sh("mopup commit -m x").denied().says("policy is worktrees");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs a mount namespace"]
fn in_a_sandbox_both_commands_say_what_to_allow_and_then_work() {
    let world = World::new();
    let (repo, _a, b) = both_edited(&world);
    repo.with_remote().person("echo x > up; git add up; git commit -qm up; git push -q").ok();
    let state = world.state().display().to_string();
    for command in ["commit -m x", "pull"] {
        let inside = |first: &str| {
            b.sh(&format!("unshare -rmpnf --mount-proc sh -c '{first} mopup {command}'"))
        };
        let before = repo.state();
        inside(&format!("mount --bind -o ro {state} {state} &&"))
            .exits(1)
            .says(format!("{state}\" to sandbox.filesystem.allowWrite"));
        assert_eq!(repo.state(), before);
        inside("").ok();
    }
    assert_eq!([repo.text("HEAD:f"), repo.text("up")], ["1 2 3 4 5 6 7 beta 9", "x"]);
}

#[test]
fn a_rename_does_not_take_half_of_a_neighbours_edit() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.edit("f", "2", "alpha");
    b.sh("mv f g").denied();
    b.sh("mv f g").ok();
    b.sh("mopup commit -m x").exits(1).says("session \"A\"").never_says("wait");
}

#[test]
fn a_line_that_is_only_staged_stays_if_it_is_a_neighbours() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", "3", "staged");
    a.sh("git add f").ok();
    a.edit("f", "staged", "later");
    b.edit("f", "4", "beta");
    b.try_write("a", &lines("debug a 1 2 3")).passes();
    b.sh("git add a").ok();
    b.try_write("a", &lines("a 1 2 3 4")).passes();
    b.sh("mopup commit -m x").ok();
    assert_eq!([repo.text(":f"), repo.text(":a")], ["1 2 staged beta 5 6 7 8 9", "a 1 2 3 4"]);
}

#[test]
fn a_submodule_is_committed_only_by_name() {
    let world = World::new();
    let (repo, _a, b) = shared(&world);
    world.repo("sub");
    repo.person(
        "git submodule -q add ../sub; git commit -qm sub; git -C sub commit -q --allow-empty -m on",
    )
    .ok();
    repo.mopup(&["commit", "-m", "x"]).exits(1);
    b.sh("mopup commit -m x sub").ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_persons_staging_stays_and_the_callers_own_outdated_staging_goes() {
    let world = World::new();
    let (repo, _a, b) = shared(&world);
    b.edit("f", "2", "debug");
    repo.git(&["add", "f"]);
    b.edit("f", "debug", "2");
    b.edit("f", "8", "beta");
    b.sh("mopup commit -m x").ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), "");

    world.wait_for_workers();
    repo.write("f", repo.read("f").replace('2', "staged"));
    repo.git(&["add", "f"]);
    b.edit("f", "9", "more");
    b.sh("mopup commit -m x").ok();
    assert_eq!(
        [repo.text("HEAD:f"), repo.text(":f")],
        ["1 2 3 4 5 6 7 beta more", "1 staged 3 4 5 6 7 beta more"]
    );
}

#[test]
fn subagents_that_run_the_very_same_command_at_once_get_a_commit_each() {
    let world = World::new();
    let (repo, a, _b) = shared(&world);
    let (one, two) = (a.subagent("one"), a.subagent("two"));
    one.edit("f", "4", "first");
    two.edit("f", "6", "second");
    [&one, &two].into_iter().for_each(|it| _ = it.ask_bash("mopup commit -m x").passes());
    for left in [" M f", ""] {
        a.command("mopup").args(["commit", "-m", "x"]).run().ok();
        assert_eq!(repo.git(&["status", "--porcelain"]), left);
    }
}

#[test]
fn a_line_that_a_neighbour_has_inserted_staged_and_changed_again_stays_staged() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", "3", "3 staged");
    repo.git(&["add", "f"]);
    a.edit("f", "staged", "later");
    b.edit("f", "4", "beta");
    b.sh("mopup commit -m x").ok();
    assert_eq!(repo.text(":f"), "1 2 3 staged beta 5 6 7 8 9");
}

#[test]
fn a_file_and_a_folder_may_change_places_and_a_mode_that_git_ignores_stays() {
    let world = World::new();
    let (repo, _a, b) = shared(&world);
    repo.git(&["config", "core.fileMode", "false"]);
    b.sh("rm -r b src; mkdir b; echo x > b/in; echo x > src; echo x >> a; chmod +x a").ok();
    b.sh("mopup commit -m x").ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
    assert!(repo.git(&["ls-tree", "HEAD", "a"]).starts_with("100644"));
}

#[test]
fn a_file_that_the_history_has_come_to_exclude_goes_whole() {
    let world = World::new();
    let (repo, _a, b) = shared(&world);
    b.edit("f", "2", "early");
    world.config("[history]\nexclude = [\"f\"]");
    b.edit("f", "8", "late");
    b.sh("mopup commit -m x").ok();
    assert_eq!(repo.text("HEAD:f"), "1 early 3 4 5 6 7 late 9");
}

/// A checkout with CRLF, in which git refuses a file that has LF.
fn with_safe_line_ends(repo: &Repo) {
    repo.person(
        "git config core.autocrlf true; git config core.safecrlf true; rm f; git checkout -q f",
    )
    .ok();
}

#[test]
fn gits_check_of_line_ends_sees_a_whole_file_as_it_is() {
    let world = World::new();
    let (repo, _a, b) = shared(&world);
    with_safe_line_ends(&repo);
    b.edit("f", "8", "beta");
    b.try_write("mixed", "one\r\ntwo\n").passes();
    b.sh("mopup commit -m x mixed").exits(1).says("CRLF");
    b.sh("mopup commit -m x f").ok();
}

#[test]
fn gits_check_of_line_ends_does_not_stop_a_part_of_a_file() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    with_safe_line_ends(&repo);
    a.edit("f", "2", "alpha");
    b.edit("f", "8", "beta");
    b.sh("mopup commit -m x").ok();
    assert_eq!(repo.git(&["show", "HEAD:f"]), lines("1 2 3 4 5 6 7 beta 9").trim_end());
}

#[test]
fn a_deletion_does_not_take_the_file_of_another_kind_that_a_neighbour_has_put_there() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.sh("rm f").ok();
    a.sh("echo theirs > f; chmod +x f").denied();
    a.sh("echo theirs > f; chmod +x f").ok();
    b.sh("mopup commit -m x").exits(1).says("session \"A\"");
    b.sh("mopup commit -m x --session A --session B").denied();
    b.sh("mopup commit -m x --session A --session B").ok();
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}
