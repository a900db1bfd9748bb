//! A destructive step whose place or operands cannot be told.

use mopup_test_support::{POSTER, RunExt, Session, World};

use crate::{denied_once, permitted, shared};

fn unclear_commands() -> Vec<String> {
    let plain = [
        "git checkout -- $(./which-files)",
        "cd \"$(./where)\" && git reset --hard",
        "git -C \"$(./where)\" clean -fd",
        "rm -rf \"$(./what)\"",
        "./list | xargs rm",
        "while read -r file; do rm \"$file\"; done < <(./list)",
        "find . -type f -newer b -delete",
        "git apply -R some.patch",
        "make; cd ../gone; git -C . reset --hard",
        "make; cd ../gone; bash -c 'git reset --hard'",
        "make; cd ../gone; find . -name a -delete",
        "find . -type f | grep -v x | xargs rm",
        r#"rm -rf "$(./where)"/*"#,
        r#"cd "$(./where)" && rm a"#,
    ];
    let too_deep = format!("{}git reset --hard{}", "echo $(".repeat(300), ")".repeat(300));
    let too_long =
        (0..30_000).map(|it| format!("touch n{it};")).collect::<String>() + "git reset --hard";
    plain.map(String::from).into_iter().chain([too_deep, too_long]).collect()
}

#[test]
fn beside_a_neighbours_work_it_is_stopped() {
    let world = World::new();
    let (_repo, _a, b) = shared(&world);
    for command in &unclear_commands()[..14] {
        denied_once(&b, command).says(r#"session "A""#).says(r#""a""#);
    }
    for command in &unclear_commands()[14..] {
        assert_eq!(b.ask_bash(command).code, Some(2), "{command:.40}");
    }
    b.ask_bash("git checkout -- $(git diff --name-only)").denied().says(r#"session "A""#);
}

#[test]
fn alone_or_beside_committed_work_it_passes() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    unclear_commands().iter().for_each(|command| drop(permitted(&a, command)));
    repo.commit_all("all");
    unclear_commands().iter().for_each(|command| drop(permitted(&b, command)));
}

#[test]
fn what_is_known_of_it_may_show_that_it_is_harmless() {
    let world = World::new();
    let (_repo, _a, b) = shared(&world);
    for command in [
        "rm -rf \"target/$(./what)\"",
        "rm -f /tmp/out.$$",
        r#"rm -f "$(git rev-parse --git-dir)/index.lock""#,
        "rm -rf $(./where)/node_modules",
        r#"cd "$(./where)" && rm -rf build"#,
        r#"rm -rf "${TMPDIR:-/tmp}/x" "${TMPDIR%/}/x" "${XDG_CACHE_HOME:-$HOME/.cache}/x""#,
        "find . -name '*.pyc' | grep -v node_modules | head -5 | xargs rm",
        "ls -t *.log | tail -n +6 | xargs rm -f",
        "git ls-files src | xargs rm",
        "grep -rl x src | xargs rm",
        "find . -type f -empty -delete",
        "rm -rf \"$TMPDIR/x\"",
        "f=$(mktemp); rm \"$f\"",
        "find . -name '*.log' -mtime +7 -delete",
        "cd \"$(./where)\" && git status",
        "cat \"$(./what)\"",
        "git add $(./which-files) --dry-run",
        "git add $(./which-files)",
        &format!("{}ls{}", "echo $(".repeat(300), ")".repeat(300)),
    ] {
        permitted(&b, command);
    }
}

#[test]
fn a_later_step_is_not_judged_on_what_an_earlier_one_changes() {
    let world = World::new();
    let repo = world.repo("app");
    let (a, b) = (world.session("A", &repo), world.session("B", &repo));
    b.write(".gitignore", "notes/\n");
    repo.write("notes/plan", "a person's\n");
    a.write("notes/idea", "work of A\n");
    permitted(&b, "git clean -fd");
    let command = "git reset -q --hard && git clean -fdq";
    b.ask_bash(command).denied().says(r#"session "A""#).says("notes/idea");
    b.end_turn();
    b.bash(command);
    assert!(!repo.path("notes").exists());
    for (file, content) in [("notes/idea", "work of A\n"), ("notes/plan", "a person's\n")] {
        repo.mopup(&["restore", file]).ok();
        assert_eq!(repo.read(file), content);
    }
}

#[test]
fn work_written_while_a_permitted_discard_runs_is_kept_and_its_writer_told() {
    let world = World::new();
    let repo = world.repo("app");
    let (a, b) = (world.session("A", &repo), world.session("B", &repo));
    let call = Session::bash_call("npm test || git checkout .");
    b.ask(&call).passes();
    a.write("a", "work of A\n");
    b.command("git").args(["checkout", "."]).run().ok();
    b.send(POSTER, "PostToolUse", call).passes();

    world.wait_for_workers();
    let told = a.ask_bash("ls").says(r#"session "B""#).for_model();
    a.bash(told.split('`').find(|it| it.starts_with("mopup ")).expect(&told));
    assert_eq!(repo.read("a"), "work of A\n");
}

#[test]
fn it_is_judged_in_each_checkout_that_it_may_reach_and_in_no_other() {
    let world = World::new();
    let (repo, _a, b) = shared(&world);
    let b = b.in_folder(repo.worktree("tree", "tree"));
    for command in [r#"rm -rf "$(./what)""#, r#"cd "$(./where)" && git reset --hard"#] {
        permitted(&b, command);
    }
    for command in [
        r#"rm -rf "../app/$(./what)""#,
        r#"cd ../app && rm -rf "$(./what)""#,
        r#"rm -rf "$(./what)" "../app/$(./what)""#,
    ] {
        denied_once(&b, command).says(r#"session "A""#);
    }
}

#[test]
fn an_exclusive_claim_guards_changes_from_it_though_its_holder_has_written_nothing() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("a", "a person's");
    repo.mopup(&["claim", "--exclusive", "--session", "person", "a"]).ok();
    denied_once(&world.session("B", &repo), r#"rm -rf "$(./what)""#).says(r#""a""#);
}
