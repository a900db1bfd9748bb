//! `mopup blame` and `mopup diff`.

use mopup_test_support::{Repo, RunExt, World};

use crate::{Agent, Looking, files_below, lines, shared};

#[test]
fn twin_lines_are_told_apart_by_position() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("new", lines("#[test] a }"));
    b.edit("new", lines("#[test] b } #[test] a }"));
    assert_eq!(repo.blame("new"), "BBBAAA");
    a.edit("f", lines("1 x 2 3 4 5 6 7 8 9"));
    b.edit("f", lines("1 x x 2 3 4 5 6 7 8 9 x"));
    a.edit("f", lines("1 x 2 3 4 5 6 7 8 9 x"));
    assert_eq!(repo.blame("f"), "-B--------B");
}

#[test]
fn a_new_layout_makes_nobody_an_author() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", "1\ncall('one', two)\n3\n");
    b.script(r#"printf '  1\ncall(\n  "one",\n  two,\n);\n\n  3\n' > f"#);
    assert_eq!(repo.blame("f"), "-AAAA--");
    b.edit("f", "if x\n    1\n  call(\n    \"one\",\n    two,\n  );\nend\n");
    assert_eq!(repo.blame("f"), "B-AAAAB");
}

#[test]
fn git_makes_nobody_an_author_and_a_committed_line_has_no_owner() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.sh("git switch -qc side; echo theirs >> f; echo theirs > b; git commit -qam side; git switch -q main");
    a.edit("f", lines("mine 2 3 4 5 6 7 8 9"));
    for command in
        ["git stash -q", "git merge -q side", "git stash pop -q", "git checkout -q HEAD~1 -- b"]
    {
        a.shell(command);
    }
    assert_eq!(repo.blame("f") + &repo.blame("b"), "A----------");
    a.edit("f", lines("mine 2 3 4 more 6 7 8 9 theirs"));
    repo.sh("git reset -q; sed s/more/5/ f > ../part
             git update-index --cacheinfo 100644 $(git hash-object -w ../part) f; git commit -qm part");
    assert_eq!(repo.blame("f"), "----A-----");
}

#[test]
fn a_renamed_file_keeps_its_owners() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines("1 mine 3 4 5 6 7 8 9"));
    b.shell("mv f g");
    b.script("mkdir d; mv g d/h");
    assert_eq!(repo.blame("d/h"), "-A-------");
}

/// A fresh clone with the patch applied.
fn applied<'w>(repo: &Repo<'w>, name: &str, options: &str) -> Repo<'w> {
    let mut diff = repo.world.command("mopup");
    let patch =
        diff.current_dir(repo).arg("diff").args(options.split_whitespace()).output().unwrap();
    let patch = repo.world.write(format!("{name}.patch"), patch.stdout);
    repo.world.command("git").args(["clone", "-q", "app", name]).run().ok();
    let clone = repo.world.folder(name);
    clone.git(&["apply", "--index", patch.to_str().unwrap()]);
    clone
}

#[test]
fn a_writers_patch_holds_its_work_alone_and_git_applies_it() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines("1 of-a 3 4 5 6 7 9"));
    b.edit("f", lines("1 of-a of-b 4 5 6 7 9"));
    repo.sh("echo of-a-person >> f");
    a.subagent("x").edit("src/lib.rs", "no end");
    a.script("printf 'a\\0b' > 'odd \"name'; : > empty; ln -s a link; chmod +x a; rm b; echo hidden > .env");

    let (of_a, of_b) =
        (applied(&repo, "of-a", "--session A"), applied(&repo, "of-b", "--session B"));
    assert_eq!(
        [of_a.read("f"), of_b.read("f")],
        [lines("1 of-a 3 4 5 6 7 9"), lines("1 2 of-b 4 5 6 7 8 9")]
    );
    let without = |repo: &Repo| {
        let files = repo
            .files()
            .into_iter()
            .filter(|(name, _)| !["f", ".env"].contains(&name.to_str().unwrap()));
        files.collect::<Vec<_>>()
    };
    assert_eq!(without(&of_a), without(&repo));
    assert!(!of_a.path(".env").exists());
    assert_eq!(
        applied(&repo, "of-x", "--session A/x").git(&["status", "--short"]),
        "M  src/lib.rs"
    );
    repo.ask("diff f")
        .ok()
        .says("# session \"A\"")
        .says("# session \"B\"")
        .says("# a person")
        .says("+of-a-person");
    assert_eq!(repo.ask("diff --json").ok().json()["writers"].as_array().unwrap().len(), 3);
}

#[test]
fn in_a_sessions_shell_the_patch_is_its_own() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    let a = world.session("A", &repo).with_client();
    a.edit("a", "of-a\n");
    b.edit("b", "of-b\n");
    a.command("mopup").arg("diff").run().ok().says("+of-a").never_says("of-b");
    a.command("mopup").args(["diff", "--all"]).run().ok().says("+of-b");
}

#[test]
fn under_autocrlf_only_the_written_line_is_owned_and_the_patch_is_as_git_stores_it() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.sh("git config core.autocrlf true; rm f; git checkout -q f");
    let before = repo.files();
    a.script("sed s/5/five/ f > ../f; cat ../f > f; sed s/b/bee/ b > ../b; cat ../b > b");
    assert_eq!(repo.blame("f"), "----A----");
    assert_eq!(applied(&repo, "clone", "--session A").read("f"), lines("1 2 3 4 five 6 7 8 9"));
    repo.ask("undo --session A --yes").ok();
    assert_eq!(repo.files(), before);
}

#[test]
fn any_kind_of_repository_will_do() {
    for options in [&["--ref-format=reftable", "--object-format=sha256"][..], &[]] {
        let world = World::new();
        let repo = if options.is_empty() {
            world.empty_repo("app", &[])
        } else {
            world.repo_with("app", options)
        };
        repo.write("a", "a\n");
        world.session("A", &repo).script("echo more >> a");
        assert_eq!(repo.blame("a"), "-A");
    }
}

#[test]
fn bad_input_gets_a_clear_error() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("new", "\0");
    let id = repo.changes("new")[0]["id"].as_str().unwrap().to_owned();
    repo.ask("blame new").exits(1).says("no text file");
    repo.ask("blame missing").exits(1).says("no text file");
    repo.ask("show 0000aaaa").exits(1).says("there is no change");
    repo.ask("show é").exits(1).says("there is no change");
    repo.ask(&format!("show {id} --before")).exits(1).says("did not exist before");
    repo.ask("undo").exits(2).says("--session");
    repo.ask("undo --session nobody").exits(1).says("no change by");
    repo.ask("restore b").exits(1).says("there is no rescue");
    repo.ask("restore new").exits(1).says("nothing is known to be lost");
    assert_eq!(
        repo.ask(&format!("show {} --json", id[..8].to_uppercase())).ok().json()["text"],
        "\0"
    );
}

#[test]
fn an_edit_of_the_quotes_alone_has_an_author_but_one_of_the_spaces_has_none() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("new", "say('one')\nsay('two')\n");
    b.edit("new", "say(\"one\")\n  say('two')\n");
    assert_eq!(repo.blame("new"), "BA");
    // Only a scan sees this one, and it may be a formatter's.
    repo.write("new", "say(\"one\");\n  say('two');\n");
    assert_eq!(repo.blame("new"), "BA");
    b.shell("sed \"s/'/\\\"/g\" new > ../new; cat ../new > new");
    assert_eq!(repo.blame("new"), "BA");
}

#[test]
fn in_what_is_no_text_a_space_counts() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("new", "a\0b");
    b.edit("new", "a\0 b");
    repo.ask("undo --session B --yes").ok();
    assert_eq!(repo.read("new"), "a\0b");
}

#[test]
fn each_record_of_owners_can_be_made_again_across_renames() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines("1 mine 3 4 5 6 7 8 9"));
    for script in ["mv f g", "echo new > f", "mv g h", "echo other > g; echo more >> h"] {
        b.script(script);
    }
    let blame = || ["f", "g", "h"].map(|file| repo.blame(file));
    assert_eq!(blame(), ["B", "B", "-A-------B"]);
    let records = files_below(&world.state().join("history/owners"));
    assert_eq!(records.len(), 3);
    for record in records {
        let stored = std::fs::read(&record).unwrap();
        mopup_test_support::files::remove_file(&record).unwrap();
        assert_eq!(blame(), ["B", "B", "-A-------B"]);
        world.write(record, stored);
    }
}

#[test]
fn two_empty_files_are_no_rename() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("old", "");
    b.script("rm old; : > new");
    assert_eq!(repo.changes("new")[0]["kind"], "created");
}

#[test]
fn the_record_of_owners_does_not_grow_with_changes_that_are_committed() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let size_after = |edits: std::ops::Range<u32>| {
        for number in edits {
            a.edit("new", format!("version {number}\n"));
            repo.commit_all("new");
        }
        a.script("true");
        let records = files_below(&world.state().join("history/owners"));
        records.iter().map(|it| it.metadata().unwrap().len()).sum::<u64>()
    };
    let (early, late) = (size_after(10..13), size_after(13..25));
    assert!(late < early * 3 / 2, "{early} {late}");
}
