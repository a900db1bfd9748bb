//! `mopup stats`.

use std::collections::BTreeMap;
use std::fmt::Display;

use console::style;
use mopup_base::journal::{self, Entry, Logged};
use mopup_base::text::{clean, count, size};
use mopup_base::time::Timestamp;
use mopup_cleanup::restore::{self, Source};
use mopup_core::{Context, Result};
use serde::Serialize;

use crate::output;
use crate::period::Period;

const COLLISION_RULES: &[&str] = &["collision", "exclusive"];
const DESTRUCTIVE_RULES: &[&str] =
    &["commit", "forced-removal", "git", "git-folder", "kill", "occupied", "rescue", "stash"];
/// How a denial says that a git command destroys nothing. Older entries tell it in no other way.
const HARMLESS: &[&str] =
    &[": it would stage ", ": it would commit ", ": it would move the branch "];

/// Add up what mopup has freed, stopped and saved
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup stats --since 7d")]
pub struct Args {
    #[command(flatten)]
    period: Period,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Stats {
    /// The time of the first entry that was counted.
    since: Option<Timestamp>,
    memory_freed_bytes: u64,
    processes_ended: usize,
    disk_freed_bytes: u64,
    worktrees_removed: usize,
    collisions_stopped: usize,
    collisions_retried: usize,
    /// Stops that only told a writer of a neighbour, where no line was at stake.
    notices: usize,
    destructive_commands_denied: usize,
    denials_by_rule: BTreeMap<String, usize>,
    landings: usize,
    commits_landed: usize,
    rescues: usize,
    restores: usize,
    repairs: usize,
    commits: usize,
    pulls: usize,
    #[serde(skip)]
    others: BTreeMap<String, usize>,
}

impl Stats {
    fn add(&mut self, entry: &Entry) {
        let number = |name| entry.details.get(name).and_then(|value| value.as_u64()).unwrap_or(0);
        let amount = |name| usize::try_from(number(name)).unwrap_or(0);
        let rule = entry.details.get("rule").and_then(|rule| rule.as_str()).unwrap_or_default();
        self.since.get_or_insert(entry.at);
        let is_removal = matches!(entry.known_kind(), Some(Logged::Swept | Logged::Abandoned));
        self.rescues += usize::from(is_removal && entry.details.contains_key("rescue"));
        match entry.known_kind() {
            Some(Logged::Cleaned) => self.disk_freed_bytes += number("disk_bytes"),
            Some(Logged::Ended | Logged::Parked) => {
                self.memory_freed_bytes += number("freed_bytes");
                self.processes_ended += amount("processes");
            }
            // An abandoned branch had no folder.
            Some(Logged::Swept | Logged::Abandoned) if entry.details.contains_key("path") => {
                self.disk_freed_bytes += number("disk_bytes");
                self.worktrees_removed += 1;
            }
            Some(Logged::Denied) => {
                let only_moves =
                    rule == "git" && HARMLESS.iter().any(|it| entry.reason.contains(it));
                match rule {
                    "shared-file" => self.notices += 1,
                    _ if COLLISION_RULES.contains(&rule) => self.collisions_stopped += 1,
                    _ if DESTRUCTIVE_RULES.contains(&rule) && !only_moves => {
                        self.destructive_commands_denied += 1
                    }
                    _ => *self.others.entry(rule.to_owned()).or_default() += 1,
                }
                *self.denials_by_rule.entry(rule.to_owned()).or_default() += 1;
            }
            Some(Logged::Retried) => {
                self.collisions_retried += usize::from(COLLISION_RULES.contains(&rule))
            }
            Some(Logged::Landed) => {
                self.landings += 1;
                self.commits_landed += amount("commits");
            }
            Some(Logged::Rescued | Logged::PutBack) => self.rescues += 1,
            Some(Logged::Restored) => self.restores += 1,
            Some(Logged::Committed) => self.commits += 1,
            Some(Logged::Pulled) => self.pulls += 1,
            Some(Logged::Repaired) => self.repairs += 1,
            _ => {}
        }
    }
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let mut stats = Stats::default();
    let journal = journal::read(context.store())?;
    journal.iter().filter(|entry| args.period.holds(entry.at)).for_each(|entry| stats.add(entry));
    // What no hook foresaw has no entry in the journal.
    let discards =
        restore::items(context)?.into_iter().filter(|it| matches!(it.source, Source::Discard(_)));
    for at in discards.map(|item| item.at).filter(|at| args.period.holds(*at)) {
        stats.rescues += 1;
        stats.since = Some(stats.since.map_or(at, |since| since.min(at)));
    }
    if args.json {
        return output::json(&stats);
    }
    let Some(since) = stats.since else {
        say!("The journal has nothing for that time.");
        return Ok(());
    };
    let others = stats.others.iter();
    let named: Vec<_> =
        others.clone().map(|(rule, times)| format!("{} {times}", clean(rule))).collect();
    let row = |what: &str, figure: &dyn Display, more: &str| {
        say!("{}", format!("  {what:<27} {figure:>9}  {more}").trim_end())
    };
    say!("{}", style(format!("Since {} ({})", since.local(), since.ago())).bold());
    let ended = count(stats.processes_ended, "process") + " ended";
    row("Memory freed", &size(stats.memory_freed_bytes), &ended);
    let removed = count(stats.worktrees_removed, "worktree") + " removed";
    row("Disk freed", &size(stats.disk_freed_bytes), &removed);
    let retried = format!("{} retried and let through", stats.collisions_retried);
    row("Collisions stopped", &stats.collisions_stopped, &retried);
    row("Told of a shared file", &stats.notices, "");
    row("Destructive commands denied", &stats.destructive_commands_denied, "");
    row("Other denials", &others.map(|(_, times)| times).sum::<usize>(), &named.join(", "));
    row("Work landed", &stats.landings, &count(stats.commits_landed, "commit"));
    row("Commits of own lines", &stats.commits, &count(stats.pulls, "pull"));
    row("Rescues saved", &stats.rescues, &format!("{} restored", stats.restores));
    row("Faults repaired", &stats.repairs, "");
    Ok(())
}
