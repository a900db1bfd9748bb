//! `mopup clean`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use mopup_base::paths;
use mopup_base::text::{count, quote_path, size};
use mopup_cleanup::clean::{self, Item, Kind};
use mopup_cleanup::pass;
use mopup_cleanup::sweep::{self, Progress, Work};
use mopup_core::{Context, Result, failure};
use mopup_git::Checkout;
use serde_json::json;

use crate::output::{self, short_path};
use crate::progress::Bar;

/// Free disk: the caches of unused worktrees, and dead sessions' temporary files
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mopup clean --yes\n  mopup clean ~/src/app --yes")]
pub struct Args {
    /// Only these worktrees or main checkouts, however lately they were used
    #[arg(value_name = "NAME|PATH")]
    names: Vec<PathBuf>,
    /// Delete them; without this it is a dry run
    #[arg(long)]
    yes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    context.system.scan()?;
    let (here, bar) = (crate::here::or_home(context), Bar::new());
    let named =
        args.names.iter().map(|name| find(context, &here, name)).collect::<Result<Vec<_>>>()?;
    let mut repositories: BTreeSet<_> = named.iter().map(|it| it.common_dir.clone()).collect();
    if named.is_empty() {
        repositories.extend(sweep::all_repositories(context)?);
        repositories.extend(Checkout::containing(&here).map(|it| it.common_dir));
    }
    let _lock = args
        .yes
        .then(|| context.require_settings().and_then(|_| pass::lock(context)))
        .transpose()?;
    let mut items = clean::plan(context, &Vec::from_iter(repositories), &named, &bar)?;
    let mut has_failed = false;
    bar.begin("Cleaning", items.iter().filter(|it| it.kept.is_none()).count());
    for item in items.iter_mut().filter(|it| args.yes && it.kept.is_none()) {
        item.kept = item.carry_out(context).err().map(|error| error.to_string());
        has_failed |= item.kept.is_some();
        bar.step();
    }
    drop(bar);
    let due = || items.iter().filter(|it| it.kept.is_none());
    let bytes: u64 = due().map(Item::bytes).sum();
    let verdict = |item: &Item| {
        if item.kept.is_some() {
            "keep"
        } else if args.yes {
            "cleaned"
        } else {
            "clean"
        }
    };
    if args.json {
        let rows = items.iter().map(|it| json!({
            "kind": it.kind, "path": paths::encode(&it.path), "verdict": verdict(it), "reason": it.kept, "bytes": it.bytes(),
            "last_used": it.last_used, "parts": Vec::from_iter(it.parts.iter().map(|(part, _)| paths::encode(part))),
        }));
        output::json(
            &json!({"dry_run": !args.yes, "bytes": bytes, "items": Vec::from_iter(rows)}),
        )?;
        return Ok(output::exit_code(has_failed));
    }
    let cells = |it: &Item| {
        vec![
            verdict(it).into(),
            short_path(context, &it.path),
            size(it.bytes()),
            it.last_used.ago(),
            what(it),
        ]
    };
    if !items.is_empty() {
        output::table(&["VERDICT", "FOLDER", "SIZE", "LAST USED", "WHAT"], items.iter().map(cells));
        say!();
    }
    match due().count() {
        0 => say!("Nothing can be cleaned now."),
        number if args.yes => say!("Freed {} in {}.", size(bytes), count(number, "folder")),
        number => say!(
            "This was a dry run. To free {} in {}, add --yes.",
            size(bytes),
            count(number, "folder")
        ),
    }
    Ok(output::exit_code(has_failed))
}

fn find(context: &Context, here: &Path, name: &Path) -> Result<Checkout> {
    let main =
        Checkout::containing(here).and_then(|it| it.main()).filter(|it| it.root.ends_with(name));
    if let Some(checkout) = Checkout::at(&paths::resolve(&here.join(name))).or(main) {
        return Ok(checkout);
    }
    let (_, work) = Work::find(context, here, Some(name))?;
    work.folder()
        .and_then(|it| Checkout::at(&it.root))
        .ok_or_else(|| failure!("{} has no folder", quote_path(name)))
}

/// The caches, or why they stay.
fn what(item: &Item) -> String {
    let top = |(part, _): &(PathBuf, u64)| {
        Some(PathBuf::from(part.strip_prefix(&item.path).ok()?.iter().next()?))
    };
    let caches =
        || mopup_base::text::list_paths(BTreeSet::from_iter(item.parts.iter().filter_map(top)), 3);
    match item.kind {
        Kind::Temporary => item.kept.clone().unwrap_or("a dead session's temporary files".into()),
        _ => item.kept.clone().unwrap_or_else(|| format!("caches in {}", caches())),
    }
}
