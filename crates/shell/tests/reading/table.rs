use std::path::Path;

use mopup_shell::{Dialect, Effect, Victims, read};

use crate::render;
use crate::worlds::Repo;

pub const BASH: &str = include_str!("../commands.txt");
pub const POWERSHELL: &str = include_str!("../powershell.txt");

/// Each row's mark, command and effects.
pub fn rows(table: &str) -> Vec<(&str, String, &str)> {
    let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines
        .map(|line| {
            let (command, effects) = line[5..].rsplit_once(" ==>").unwrap();
            (&line[..4], command.replace('⏎', "\n").replace('⇥', "\t"), effects.trim())
        })
        .collect()
}

fn check(table: &str, dialect: Dialect, windows: bool) {
    let mut wrong = Vec::new();
    for (_, command, expected) in rows(table) {
        let world = Repo { windows, ..Repo::default() };
        let actual = render::reading(&read(&command, dialect, &world), &world);
        if actual != expected {
            wrong.push(format!("{command}\n  expected: {expected}\n    actual: {actual}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn bash_commands_have_their_listed_effects() {
    let rows = rows(BASH);
    assert!(
        rows.len() >= 300
            && rows.iter().filter(|(mark, ..)| *mark == "pass").count() > rows.len() / 2
    );
    check(BASH, Dialect::Bash, false);
}

#[test]
fn powershell_commands_have_their_listed_effects() {
    check(POWERSHELL, Dialect::PowerShell, true);
}

#[test]
fn git_bash_paths_become_windows_paths() {
    let table = r"pass rm /c/repo/b 'c:\repo\src\x' /d/y //server/share/z ==> remove b; remove src/x; remove D:/y; remove //server/share/z
pass cd /c/repo/src && rm *.pyc ~/x ==> remove src/old.pyc; remove /home/me/x
pass rm '\\?\C:\repo\b' ==> remove b
pass echo x > /tmp/log ==> ?
pass powershell.exe -NoProfile -Command 'Remove-Item b' ==> remove b";
    check(table, Dialect::Bash, true);
}

#[test]
fn a_command_with_no_effects_asks_nothing() {
    // These have effects until the file system shows that their checkout is new.
    let makes_checkout =
        |command: &str| command.contains("git init") || command.contains("git clone");
    for (_, command, _) in rows(BASH).iter().filter(|(_, command, _)| !makes_checkout(command)) {
        let world = Repo::default();
        if read(command, Dialect::Bash, &world).effects.is_empty() {
            let needs_alias = command == "git st" || command == "git unknown-thing";
            let asked = (world.file_questions.get(), world.alias_questions.get());
            assert_eq!(asked, (0, usize::from(needs_alias)), "{command}");
        }
    }
}

#[test]
fn a_copied_folder_covers_only_what_its_source_holds() {
    let world = Repo::default();
    let [Effect::Write(write)] = &read("cp -r src/. .", Dialect::Bash, &world).effects[..] else {
        panic!()
    };
    assert!(write.covers(Path::new("main.rs"), &world));
    assert!(!write.covers(Path::new("a"), &world));
}

#[test]
fn a_selector_matches_as_its_pipeline_would() {
    let command = r"ps aux | grep 'vite\|c++' | grep -iv GREP | awk '{print $2}' | xargs kill";
    let [Effect::Kill(kill)] = &read(command, Dialect::Bash, &Repo::default()).effects[..] else {
        panic!()
    };
    let Victims::Matching(selector) = &kill.victims else { panic!() };
    let matches = selector.matcher().unwrap();
    assert!(matches("node", "node bin/vite") && matches("c++", "c++ x.cc"));
    assert!(!matches("grep", "grep vite") && !matches("cc", "cc x.c"));
}
