//! Tells writers of the lines that they have lost, and notes what `mopup restore` should list.
//!
//! No message quotes a line, since any file may hold a secret.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use mopup_base::journal::{Entry, Logged};
use mopup_base::paths;
use mopup_base::text::{count, list_paths, shell_word};
use mopup_base::time::{MINUTE, Timestamp};
use mopup_git::{self as git, Checkout};
use mopup_history::{Discard, History, Loss, LostLines, Origin};

use super::requests::{Request, TICK};
use super::underway::{Phase, Underway};
use crate::claims::File;
use crate::ledger::Party;
use crate::protocol::Writer;
use crate::{Context, Result, mail};

/// These replace only the lines that they name, which is a writer's everyday work.
const EDITING_TOOLS: &[&str] = &["Edit", "MultiEdit", "NotebookEdit", "apply_patch", "replace"];

const LONGEST_COMMIT: std::time::Duration = MINUTE.saturating_mul(10);

/// Works out what the new changes to these files have lost.
pub fn settle(context: &Context, history: &History, files: &[PathBuf]) {
    settle_unless(context, history, files, &|_, _| false);
}

/// The same, but it waits with a file that a command may be halfway through writing.
pub(super) fn settle_finished(context: &Context, history: &History, files: &[PathBuf]) {
    let read = || {
        let requests = context.or_warn(Request::all(context, "")).unwrap_or_default();
        let commands = requests.into_iter().filter_map(|(_, request)| request.command);
        let running = commands.filter(|it| it.turn.is_some() && it.end(context).is_none());
        Vec::from_iter(running.map(|it| it.origin))
    };
    let running = LazyCell::new(read);
    settle_unless(context, history, files, &|origin, at| {
        running.iter().any(|it| it.writer == origin.writer && it.began - TICK <= at)
    });
}

fn settle_unless(
    context: &Context,
    history: &History,
    files: &[PathBuf],
    was_running: &dyn Fn(&Origin, Timestamp) -> bool,
) {
    if files.is_empty() {
        return;
    }
    // What a git hook has stashed is not lost yet. These files are settled when the commit is over.
    let mut busy = Underway::all(context).unwrap_or_default();
    busy.retain(|it| it.began.is_within(LONGEST_COMMIT) && it.phase(context) != Phase::Waiting);
    let mut files = files.to_vec();
    files.retain(|file| !busy.iter().any(|it| File::at(file).area.root() == it.root));
    let mut by_call: BTreeMap<String, (Origin, Vec<Loss>)> = BTreeMap::new();
    for (origin, loss) in history.settle(&files, was_running) {
        by_call.entry(origin.call.clone()).or_insert((origin, Vec::new())).1.push(loss);
    }
    for (origin, losses) in by_call.into_values() {
        context.or_warn(report(context, origin, losses));
    }
}

fn report(context: &Context, origin: Origin, mut losses: Vec<Loss>) -> Result<()> {
    let remover = origin.writer.as_ref().map(|writer| Party::load(context, writer)).transpose()?;
    let mut others = BTreeMap::new();
    let owners =
        losses.iter().flat_map(|loss| &loss.lines).filter_map(|lines| lines.owner.as_ref());
    for owner in owners.collect::<BTreeSet<_>>() {
        let party = Party::load(context, owner)?;
        if remover.as_ref().is_none_or(|remover| party.is_neighbour_of(remover)) {
            others.insert(owner.clone(), party);
        }
    }
    let is_own =
        |lines: &LostLines| lines.owner.as_ref().is_some_and(|it| !others.contains_key(it));
    losses.retain(|loss| loss.is_total || !loss.lines.iter().all(is_own));
    let ignored = ignored(losses.iter().map(|loss| (&loss.root, &loss.path)));

    let mut news: BTreeMap<&Writer, (&Party, usize, BTreeSet<PathBuf>)> = BTreeMap::new();
    losses.retain(|loss| {
        let (is_ignored, mut is_told) = (ignored.contains(&loss.path), false);
        // What only appeared while a command ran may be a log, or a person's own edit.
        let is_sure = |lines: &&LostLines| {
            !lines.is_inferred || !is_ignored && (remover.is_some() || loss.is_total)
        };
        for lines in loss.lines.iter().filter(is_sure) {
            let Some(party) = lines.owner.as_ref().and_then(|owner| others.get(owner)) else {
                continue;
            };
            let (_, number, files) =
                news.entry(&party.writer).or_insert((party, 0, BTreeSet::new()));
            files.insert(loss.path.strip_prefix(&loss.root).unwrap_or(&loss.path).to_owned());
            (*number, is_told) = (*number + lines.range.len(), true);
        }
        is_told || is_worth_listing(&origin, loss, is_ignored)
    });
    if losses.is_empty() {
        return Ok(());
    }
    let name = remover.as_ref().and_then(|remover| remover.name.clone());
    context.store().slot(&origin.call).update(|discard| {
        let new =
            || Discard { at: Timestamp::now(), origin: origin.clone(), name, losses: Vec::new() };
        discard.get_or_insert_with(new).losses.extend(losses);
    })?;
    let who =
        remover.map_or("a person, or a program that mopup could not tell,".into(), |it| it.label());
    for (party, number, files) in news.into_values() {
        let command =
            format!("mopup restore {} --session {}", origin.call, shell_word(party.handle()));
        let (lines, files) = (count(number, "uncommitted line"), list_paths(files, 8));
        let advice = format!("Unless that was meant, `{command}` brings them back.");
        mail::send(
            context,
            &party.writer,
            format!("{who} removed {lines} of yours from {files}. {advice}"),
        )?;
        let sentence = format!("{who} removed {lines} of {} from {files}. {advice}", party.label());
        context.log(Entry::of(Logged::LinesLost, sentence).session(&party.writer.session));
    }
    Ok(())
}

/// For a loss that no writer is told of. A writer's own scratch files are not worth a row.
fn is_worth_listing(origin: &Origin, loss: &Loss, is_ignored: bool) -> bool {
    let is_temporary = loss.root.as_os_str().is_empty()
        && loss.path.starts_with(paths::resolve(&std::env::temp_dir()));
    let is_persons = loss.lines.iter().any(|lines| lines.owner.is_none()) && !is_temporary;
    let is_edit = origin.tool.as_deref().is_some_and(|tool| EDITING_TOOLS.contains(&tool));
    match origin.writer {
        _ if loss.is_total && loss.is_tracked => true,
        None => loss.is_total && is_persons && !is_ignored,
        Some(_) => is_persons && (loss.is_total || !(is_edit || is_ignored && origin.is_inferred)),
    }
}

/// Those of the files, each given with the root of its checkout, that git ignores.
pub fn ignored<'a>(files: impl Iterator<Item = (&'a PathBuf, &'a PathBuf)>) -> BTreeSet<PathBuf> {
    by_root(files).filter_map(|(_, ignored)| ignored).flatten().collect()
}

/// Those that are not to be quoted: ignored files, and all of which git cannot tell.
pub fn holding_secrets<'a>(
    files: impl Iterator<Item = (&'a PathBuf, &'a PathBuf)>,
) -> BTreeSet<PathBuf> {
    by_root(files).flat_map(|(all, ignored)| ignored.unwrap_or(all)).collect()
}

/// For each checkout: its files, and those that git ignores if it can tell.
fn by_root<'a>(
    files: impl Iterator<Item = (&'a PathBuf, &'a PathBuf)>,
) -> impl Iterator<Item = (Vec<PathBuf>, Option<Vec<PathBuf>>)> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    files.for_each(|(root, path)| groups.entry(root).or_default().push(path.clone()));
    groups.into_iter().map(|(root, all)| {
        let inside: Vec<_> = all.iter().filter_map(|path| path.strip_prefix(root).ok()).collect();
        let checkout = Checkout::at(root).filter(|_| root.is_absolute());
        let ignored = checkout.and_then(|_| git::ignored(root, &inside).ok());
        (all, ignored.map(|ignored| ignored.iter().map(|path| root.join(path)).collect()))
    })
}
