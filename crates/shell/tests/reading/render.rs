//! The notation of the tables. A git operation is its `Debug` form without what is false or empty.

use std::path::Path;

use mopup_shell::{Effect, How, Reach, Reading, Selector, Subject, Victims, World, Write};
use regex_lite::Regex;

use crate::worlds::FILES;

pub fn reading(reading: &Reading, world: &dyn World) -> String {
    let mut parts: Vec<_> = reading.effects.iter().map(|each| effect(each, world)).collect();
    parts.extend(reading.may_write_unseen.then(|| "?".into()));
    parts.extend(reading.used_fallback.then(|| "fallback".into()));
    parts.join("; ")
}

fn path(path: &Path) -> String {
    let text = path.to_str().unwrap().trim_start_matches("C:").trim_end_matches('/');
    if text == "/repo" { "." } else { text.strip_prefix("/repo/").unwrap_or(text) }.to_owned()
}

fn effect(effect: &Effect, world: &dyn World) -> String {
    let folder =
        |dir: &Path| Some(path(dir)).filter(|dir| dir != ".").map(|dir| format!("in {dir}"));
    let words = match effect {
        Effect::Write(each) => vec![Some(write(each, world))],
        Effect::Git(git) => vec![
            folder(&git.place.dir),
            git.place.git_dir.as_ref().map(|dir| format!("git-dir {}", path(dir))),
            git.place.work_tree.as_ref().map(|dir| format!("work-tree {}", path(dir))),
            git.place.private_index.then(|| "private-index".into()),
            Some(brief(&git.op)),
        ],
        Effect::Kill(kill) => {
            let whom = if let Victims::Matching(each) = &kill.victims {
                selector(each)
            } else {
                brief(&kill.victims)
            };
            vec![Some(format!("kill {} {whom}", kill.signal)), kill.tree.then(|| "tree".into())]
        }
        Effect::KillHolders { path: held } => vec![Some(format!("kill-holders {}", path(held)))],
        Effect::ClaudeWorktree { dir } => {
            vec![folder(dir), Some("claude-worktree".into())]
        }
        Effect::Launch(launch) => {
            let argv: Vec<_> =
                launch.argv.iter().map(|arg| arg.as_deref().unwrap_or("?")).collect();
            vec![Some(format!("{:?} {}", launch.intent, argv.join(" ")))]
        }
    };
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn write(write: &Write, world: &dyn World) -> String {
    let how = if write.how == How::MoveAway {
        "move".into()
    } else {
        format!("{:?}", write.how).to_lowercase()
    };
    let target = path(&write.path);
    match &write.reach {
        Reach::File => format!("{how} {target}"),
        Reach::Tree => format!("{how} {target}/**"),
        Reach::CopyOf(source) => format!("{how} {target} from {}", path(source)),
        Reach::Found(_) => {
            let folder = if target == "." { String::new() } else { format!("{target}/") };
            let under = FILES.iter().filter_map(|file| file.strip_prefix(&folder));
            let hit: Vec<_> = under.filter(|file| write.covers(Path::new(file), world)).collect();
            format!("{how} {target} [{}]", hit.join(" "))
        }
    }
}

fn selector(selector: &Selector) -> String {
    let mut words = Vec::new();
    for pattern in &selector.patterns {
        let subject = if pattern.subject == Subject::Name { "name" } else { "line" };
        let (not, case) =
            (if pattern.negated { "!" } else { "" }, if pattern.ignore_case { "i~" } else { "" });
        words.push(format!("{subject}{not}~{case}{}", pattern.regex));
    }
    words.extend(selector.users.iter().map(|user| format!("user {user}")));
    words.extend(selector.parents.iter().map(|pid| format!("parent {pid}")));
    let flags =
        [(selector.newest, "newest"), (selector.oldest, "oldest"), (selector.narrowed, "narrowed")];
    words.extend(flags.iter().filter(|(set, _)| *set).map(|(_, name)| name.to_string()));
    words.join(" ")
}

fn brief(value: &dyn std::fmt::Debug) -> String {
    let steps = [
        (
            r"\w+: (false|None|\[\])|: Some\(true\)|: true|Pathspecs|\(Checkout|Some|(mode|step|how|kind|ignored): ",
            "",
        ),
        (r#": |\{ | \}|[(),]"#, " "),
        (r#"""#, ""),
        (r" +", " "),
        (r"( paths)? ?$", ""),
    ];
    let apply = |text: String, (from, to): &(&str, &str)| {
        Regex::new(from).unwrap().replace_all(&text, *to).into_owned()
    };
    steps.iter().fold(format!("{value:?}"), apply)
}
