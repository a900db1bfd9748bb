use mopup_test_support::{POSTER, RunExt, Session, World};
use serde_json::json;

use crate::{always_denied, denied_once, permitted, shared};

#[test]
fn a_shell_write_gets_the_verdict_of_an_edit() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.write("src/lib.rs", "x");
    for command in ["echo x > a", "cat > a <<EOF\nx\nEOF", "cp b a", "dd if=b of=a"] {
        crate::always_denied(&world.session(command, &repo), command).says("1: work of A");
    }
    let writes = [
        "echo x | tee -a a",
        "sed -i s/a/b/ a",
        "perl -pi -e 1 a",
        "mv a c",
        "rm a",
        "truncate -s0 a",
        "touch a",
        "git rm a",
        "git mv a c",
        "rm -r src",
        "find . -name '*.rs' -delete",
        "cd src && rm *.rs",
    ];
    for command in writes {
        denied_once(&world.session(command, &repo), command).says(r#"session "A" wrote it"#);
    }
    let powershell =
        Session::call("PowerShell", json!({"command": "Set-Content -Path a -Value x"}));
    world.session("P", &repo).ask(&powershell).denied();
    world
        .session("M", &repo)
        .ask(&Session::call("Monitor", json!({"command": "date >> a"})))
        .denied();
    permitted(&world.session("F", &repo), "find . -name '*.pyc' -delete");
}

#[test]
fn a_shell_write_is_claimed_where_it_really_went() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    repo.write("old.txt", "x");
    repo.git(&["add", "old.txt"]);
    repo.git(&["commit", "-qm", "old", "--", "old.txt"]);
    let call = Session::bash_call("rm *.txt && cd src && echo x > lib.rs");
    a.ask(&call).passes();
    a.command("bash").args(["-c", "rm *.txt && cd src && echo x > lib.rs"]).run().ok();
    a.in_folder(repo.path("src")).send(POSTER, "PostToolUse", call).passes();
    a.end_turn();
    b.ask_write("src/lib.rs").denied();
    b.ask_write("old.txt").denied();
    b.ask_write("src/src/lib.rs").silent();
}

#[test]
fn a_write_that_the_checker_never_saw_is_claimed_too() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.send(POSTER, "PostToolUse", Session::bash_call("echo x > b")).passes();
    b.ask_write("b").denied();
}

#[test]
fn devices_logs_and_build_folders_never_collide() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.write("target/notes", "x");
    a.write("run.log", "x");
    // A git with no templates does not make this folder.
    repo.write(".git/info/exclude", "");
    let noise = "echo x > run.log 2>/dev/null; echo x > ../outside; rm -rf target; echo x >> .git/info/exclude";
    a.bash(noise);
    b.bash(noise);
    a.bash("rm -rf target");
    let claims = repo.mopup(&["claims", "--json"]).json();
    assert_eq!(claims["claims"][1]["files"], json!([]), "{claims}");
    b.ask_write("../outside").silent();
}

#[test]
fn a_failed_command_claims_only_what_it_changed() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let call = Session::bash_call("echo x > new && test -e absent && echo x > b");
    std::thread::sleep(std::time::Duration::from_millis(30));
    a.ask(&call).passes();
    repo.write("new", "x");
    a.send(POSTER, "PostToolUseFailure", call).passes();
    a.end_turn();
    world.wait_for_workers();
    b.ask_write("new").denied().says("wrote it");
    b.ask_write("b").silent();
}

#[test]
fn what_a_script_wrote_is_found_afterwards_and_stops_nobody() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    repo.write("by-a-person", "x");
    let script =
        world.write("format.sh", "echo x >> b; echo x > made; rm src/lib.rs; echo x > run.log");
    std::thread::sleep(std::time::Duration::from_millis(30));
    b.bash(&format!("sh '{}'", script.display()));
    world.wait_for_workers();
    let c = world.session("C", &repo);
    for changed in ["b", "made", "src/lib.rs"] {
        assert_eq!(crate::is_inferred(&repo, "B", changed), Some(true));
        c.ask_write(changed).silent();
    }
    assert_eq!(["by-a-person", "run.log"].map(|it| crate::is_inferred(&repo, "B", it)), [None; 2]);
    permitted(&c, "git checkout -- b");
}

#[test]
fn when_a_script_changes_a_neighbours_file_both_are_told_once() {
    for script in ["echo x >> a", "git checkout -- a"] {
        let world = World::new();
        let (_, a, b) = shared(&world);
        world.write("script.sh", script);
        let answer = b.bash("sh ../script.sh");
        world.wait_for_workers();
        let told = answer.for_model() + &b.ask_bash("ls").for_model();
        assert!(told.contains(r#""a" changed while your command ran, and session "A""#), "{told}");
        a.ask_bash("ls").says(r#""a" changed while a command of session "B" ran"#);
        a.ask_bash("ls").silent();
    }
}

#[test]
fn a_neighbours_edit_during_a_long_command_is_not_blamed_on_it() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let call = Session::bash_call("cargo test");
    b.ask(&call).silent();
    a.write("b", "x");
    a.ask_write("under-way").silent();
    repo.write("under-way", "x");
    b.send(POSTER, "PostToolUse", call).silent();
    world.wait_for_workers();
    a.ask_write("b").silent();
    a.ask_write("under-way").silent();
}

#[test]
fn the_clients_own_list_of_changes_is_taken_as_known() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let mut call = Session::bash_call("python3 tool.py");
    b.ask(&call).silent();
    let changed = ["a", "b", "run.log"].map(|file| repo.write(file, "changed"));
    call["tool_response"] = json!({"bashEditDiff": {"changedFiles": changed}});
    b.send(POSTER, "PostToolUse", call).says(r#""a" changed while your command ran"#);
    a.ask_bash("ls").says(r#"session "B""#);
    always_denied(&a, "git checkout -- b");
    a.ask_write("run.log").passes().never_says("run.log");
}

#[cfg(unix)]
#[test]
fn a_command_with_no_effects_starts_no_program() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    let witness = world.root.join("git-was-run");
    let git = world.write("bin/git", format!("#!/bin/sh\n: > '{}'\n", witness.display()));
    mopup_os::fs::set_executable(&git, true).unwrap();
    world.set_env("PATH", git.parent().unwrap());
    let call = Session::bash_call("git status && grep -r 'git reset --hard' . 2>/dev/null | head");
    b.ask(&call).silent();
    b.send(POSTER, "PostToolUse", call).silent();
    world.wait_for_workers();
    assert!(!witness.exists());
    b.ask_bash("git reset --hard");
    assert!(witness.exists());
}

#[test]
fn huge_and_deeply_nested_commands_get_an_answer() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    always_denied(&b, &format!("echo {}; git reset --hard", "x ".repeat(500_000)));
    b.ask_bash(&format!("{}true{}", "$(".repeat(10_000), ")".repeat(10_000))).passes();
    b.ask_bash(&"git reset --hard; ".repeat(50_000)).denied();
    b.ask_bash(&(0..50_000).map(|number| format!("echo > new{number}; ")).collect::<String>())
        .passes();
}

#[test]
fn each_file_of_a_command_is_judged_in_its_own_checkout() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    world.repo("other");
    denied_once(&b, "echo x > ../other/b; echo x >> a").says(r#"session "A" wrote it"#);
}

#[test]
fn a_denial_names_four_collisions_and_counts_the_rest() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.bash("touch 1 2 3 4 5 6");
    denied_once(&b, "rm 1 2 3 4").says(r#""4""#).never_says("more of the kind");
    denied_once(&world.session("C", &repo), "rm 1 2 3 4 5 6").says("2 more of the kind");
}
