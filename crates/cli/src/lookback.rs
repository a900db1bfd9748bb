//! What the commands that read the history share.

use std::collections::BTreeSet;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};

use console::style;
use mopup_base::paths;
use mopup_base::text::{clean, quote, shell_word};
use mopup_core::ledger::Party;
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, history};
use mopup_history::{Change, History};

use crate::{here, output};

/// Resolves `typed`, and has the history look at them or else at this folder, so that it is up to date.
pub fn open<'a>(context: &'a Context, typed: &[PathBuf]) -> (History<'a>, Vec<PathBuf>) {
    let (history, here) = (history::open(context), here::or_home(context));
    let resolve = |path: &PathBuf| {
        let path = paths::seen_from(&here, path);
        // A link to a file stands for itself if it has a history of its own.
        let own = paths::resolve_parent(&path);
        if own.is_symlink() && !own.is_dir() && history.knows(&own) {
            own
        } else {
            paths::resolve(&path)
        }
    };
    let resolved: Vec<_> = typed.iter().map(resolve).collect();
    if history.limits.is_enabled {
        history::catch_up(context, &history::places_around(context, &here, &resolved));
    } else {
        output::warning(
            "history.enabled is false or cannot be read, so nothing new is being stored",
        );
    }
    (history, resolved)
}

pub fn writer_named(context: &Context, name: &str, changes: &[Change]) -> Result<Writer> {
    history::writer_named(context, name, changes.iter().filter_map(|it| it.origin.writer.as_ref()))
}

/// What to give to `--session` for this writer.
pub fn handle(context: &Context, writer: &Writer) -> String {
    let session = Party::load(context, &Writer::main(&writer.session)).ok();
    let session =
        session.map_or(writer.session.clone(), |it| it.name.clone().unwrap_or_else(|| it.handle()));
    clean(&writer.agent.as_ref().map_or(session.clone(), |agent| format!("{session}/{agent}")))
}

/// [`handle`] for each of many rows, which have few writers.
pub fn handles<'a>(
    context: &Context,
    writers: impl Iterator<Item = &'a Writer>,
) -> impl Fn(Option<&Writer>) -> String {
    let all = writers.collect::<BTreeSet<_>>().into_iter();
    let all: std::collections::BTreeMap<_, _> =
        all.map(|it| (it.clone(), handle(context, it))).collect();
    move |writer| {
        writer.and_then(|writer| all.get(writer)).cloned().unwrap_or_else(|| "-".to_owned())
    }
}

pub fn label(context: &Context, writer: &Writer) -> String {
    format!("session {}", quote(&handle(context, writer)))
}

/// Names owners, where `None` is a person or nobody.
pub fn owners(context: &Context, all: &BTreeSet<Option<Writer>>) -> String {
    let name = |it: &Option<Writer>| it.as_ref().map_or("a person".into(), |it| label(context, it));
    if all.is_empty() { name(&None) } else { Vec::from_iter(all.iter().map(name)).join(" and ") }
}

/// `--session` for this writer, ready for a shell.
pub fn session_option(context: &Context, writer: &Writer) -> String {
    let session = Party::load(context, &Writer::main(&writer.session));
    let session = session.map_or(writer.session.clone(), |it| it.handle());
    let name = writer.agent.as_ref().map_or(session.clone(), |agent| format!("{session}/{agent}"));
    format!("--session {}", shell_word(name))
}

/// A file of a checkout, ready for a shell in this folder.
pub fn word(context: &Context, root: &Path, file: &Path) -> String {
    let path = root.join(file);
    shell_word(path.strip_prefix(here::or_home(context)).unwrap_or(&path))
}

/// A path for a person to read: from this folder if it lies in it.
pub fn shown(context: &Context, path: &Path) -> String {
    let here = here::or_home(context);
    path.strip_prefix(here)
        .map_or_else(|_| output::short_path(context, path), |it| clean(&it.to_string_lossy()))
}

/// The name that a file has in a patch: from the root of its checkout, or else from this folder.
pub fn name_in_patch(context: &Context, root: &Path, path: &Path) -> PathBuf {
    let from = if root.is_absolute() { root.to_owned() } else { here::or_home(context) };
    let rootless =
        || path.components().filter(|it| matches!(it, std::path::Component::Normal(_))).collect();
    path.strip_prefix(from).map_or_else(|_| rootless(), Path::to_owned)
}

/// Prints bytes as they are. A terminal gets them as text that cannot act on it.
pub fn print(bytes: &[u8], is_patch: bool) {
    if !std::io::stdout().is_terminal() {
        let _ = std::io::stdout().write_all(bytes);
        return;
    }
    for line in String::from_utf8_lossy(bytes).lines() {
        let line = line.split('\t').map(clean).collect::<Vec<_>>().join("\t");
        match line.bytes().next().filter(|_| is_patch) {
            Some(b'+') => say!("{}", style(line).green()),
            Some(b'-') => say!("{}", style(line).red()),
            _ => say!("{line}"),
        }
    }
}
