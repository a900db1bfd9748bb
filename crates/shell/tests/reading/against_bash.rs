//! Generated commands run in real Bash, in a temporary folder. The files that change are the predicted ones.
#![cfg(unix)]
#![allow(clippy::disallowed_methods)]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use mopup_shell::{Dialect, Effect, Entry, GitPlace, World, read};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const NAMES: [&str; 7] = ["a", "b", "x y", "c.txt", "d.txt", ".e.txt", "é"];

struct Disk(PathBuf);

impl World for Disk {
    fn cwd(&self) -> Option<&Path> {
        Some(&self.0)
    }

    fn home(&self) -> Option<&Path> {
        Some(&self.0)
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        Some(if path.metadata().ok()?.is_dir() { Entry::Folder } else { Entry::File })
    }

    fn list(&self, folder: &Path, _limit: usize) -> Vec<String> {
        let entries = fs::read_dir(folder).into_iter().flatten();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    fn git_alias(&self, _place: &GitPlace, _name: &str) -> Option<String> {
        None
    }
}

fn word() -> impl Strategy<Value = &'static str> {
    const WORDS: &str = r#"a,,./b,,'x y',,x\ y,,"x"' 'y,,é,,"c".txt,,$'\x61',,$V,,"$V",,${V}.new,,"${W%.*}.md",,${W##*.},,${W/c/d},,"$(echo b)",,`echo a`,,$(basename sub/b),,~/a,,"$PWD/b",,"\$V",,\*,,'[ab]',,${E:-b},,"${V:+new}",,a\#b"#;
    select(WORDS.split(",,").collect::<Vec<_>>())
}

/// Globs match only names that no command makes or removes, so the order of events cannot matter.
fn words() -> impl Strategy<Value = &'static str> {
    prop_oneof![
        word(),
        select(
            &["*.txt", "[cd].t?t", ".*.txt", "{a,b}", "n{1..3}", "$S", "\"$S\"", "~/*/c.txt"][..]
        )
    ]
}

fn simple() -> impl Strategy<Value = String> {
    let one = [
        "echo 1 > @",
        "echo 1 >>@",
        "cat /dev/null 2>&1 >| @",
        "cp ~/source @",
        "dd if=/dev/null of=\"$PWD\"/new 2>/dev/null; : @",
        "echo '> a' \"; rm b\" \\> @ >/dev/null # > a\n:",
        "V=b; : @",
    ];
    let many = [
        "echo 1 | tee %",
        "echo 1 | env tee -a -- %",
        "for f in %; do echo 1 >> \"$f\"; done",
        "f() { echo 1 | tee \"$@\"; }; f %",
        "l=(%); echo 1 | tee \"${l[@]}\"",
        "for f in %; do case $f in *.txt) continue;; esac; echo 1 > \"$f\"; done",
    ];
    let fixed = [
        "cd ~/sub",
        "cd ~",
        "rm -f ~/sub/gone",
        "find ~/sub -name 'g*' -delete",
        "find . -maxdepth 1 -name '[c].txt' -exec cp /dev/null {} \\;",
        "perl -pi -e 's/^/1/' c.txt",
    ];
    prop_oneof![
        3 => (select(one.to_vec()), word()).prop_map(|(form, word)| form.replace('@', word)),
        3 => (select(many.to_vec()), words()).prop_map(|(form, words)| form.replace('%', words)),
        1 => select(fixed.to_vec()).prop_map(String::from),
    ]
}

fn script() -> impl Strategy<Value = String> {
    simple().prop_recursive(3, 8, 2, |inner| {
        (0..11, inner.clone(), inner).prop_map(|(form, first, second)| {
            let quoted = format!("'{}'", first.replace('\'', r"'\''"));
            match form {
                0 => format!("{first}\n{second}"),
                1 => format!("( {first} ); {second}"),
                2 => format!("{{ {first}; }} | cat; {second}"),
                3 => format!("bash -c {quoted}; {second}"),
                4 => format!("eval {quoted}; {second}"),
                5 => format!(": \"$( {first} )\"; {second}"),
                6 => format!("if [ 1 = 2 ]; then {first}; else {second}; fi"),
                7 => format!("true || {{ {first}; }} && {{ {second}; }}"),
                8 => format!("bash <<< {quoted}; {second}"),
                9 => format!("for i in 1 2; do {first}; done"),
                _ => format!("{first}; {second}"),
            }
        })
    })
}

fn contents(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = [root.to_owned(), root.join("sub")]
        .into_iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    entries
        .map(|entry| entry.unwrap().path())
        .filter_map(|path| Some((path.clone(), fs::read(path).ok()?)))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..ProptestConfig::default() })]

    #[test]
    fn bash_writes_the_predicted_files(script in script(), last in word()) {
        let folder = tempfile::tempdir().unwrap();
        let disk = Disk(folder.path().canonicalize().unwrap());
        let root = &disk.0;
        fs::create_dir(root.join("sub")).unwrap();
        for name in NAMES.iter().flat_map(|name| [name.to_string(), format!("sub/{name}")]).chain(["sub/gone".into()]) {
            fs::write(root.join(name), "old").unwrap();
        }
        fs::write(root.join("source"), "copied").unwrap();
        // The heredoc stays outside `$(…)`, where Bash 5.2 loses the `;` of the line after one.
        let script = format!("export V=a W=c.txt S='a b' E=\n{script}\ncat <<E > {last}\nrm d.txt\nE");

        let before = contents(root);
        let reading = read(&script, Dialect::Bash, &disk);
        let mut predicted = BTreeSet::new();
        for effect in &reading.effects {
            let Effect::Write(write) = effect else { panic!("{effect:?}") };
            let covered = |path: &&PathBuf| path.strip_prefix(&write.path).is_ok_and(|rest| write.covers(rest, &disk));
            predicted.extend(before.keys().filter(covered).cloned());
            predicted.extend((!write.path.is_dir()).then(|| write.path.clone()));
        }

        let mut bash = Command::new("bash");
        bash.args(["-c", &script]).current_dir(root).stdin(Stdio::null()).env_clear().env("PATH", "/usr/bin:/bin");
        bash.env("HOME", root).env("MOPUP_HOME", root).env("MOPUP_SCOPE", root).output().unwrap();
        let after = contents(root);
        let changed = before.keys().chain(after.keys()).filter(|path| before.get(*path) != after.get(*path));
        prop_assert_eq!(predicted, changed.cloned().collect::<BTreeSet<_>>(), "{}", script);
        prop_assert!(!reading.may_write_unseen, "{}", script);
    }
}
