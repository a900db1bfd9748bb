//! `mopup log`.

use std::collections::BTreeMap;

use console::style;
use mopup_base::journal::{self, Entry, Logged};
use mopup_base::text::{clean, quote, size};
use mopup_base::time::Timestamp;
use mopup_cleanup::sessions;
use mopup_core::{Context, Result};
use serde_json::{Value, json};

use crate::output;
use crate::period::Period;

const SHOWN_BY_DEFAULT: usize = 50;

/// Show what mopup did and why, oldest first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup log --since 2h --kind denied")]
pub struct Args {
    #[command(flatten)]
    period: Period,
    /// Only entries of this kind, such as denied or fault; may be repeated
    #[arg(long, value_delimiter = ',')]
    kind: Vec<String>,
    /// Only entries of one session: the start of its id, or its name
    #[arg(long, value_name = "NAME")]
    session: Option<String>,
    /// Only the last N entries [default: 50, or all with --json]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    /// Every entry that matches
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let journal = journal::read(context.store())?;
    let mut names = BTreeMap::new();
    let mut name_of = |id: &String| {
        names.entry(id.clone()).or_insert_with(|| sessions::name_of(context, id)).clone()
    };
    let mut is_of_session = |entry: &Entry| match (&args.session, &entry.session) {
        (None, _) => true,
        (Some(wanted), Some(id)) => id.starts_with(wanted) || name_of(id) == *wanted,
        (Some(_), None) => false,
    };
    let matching: Vec<_> = journal
        .iter()
        .filter(|entry| args.period.holds(entry.at) && is_of_session(entry))
        .filter(|entry| args.kind.is_empty() || args.kind.contains(&entry.kind))
        .collect();
    let limit = args.limit.or((!args.all && !args.json).then_some(SHOWN_BY_DEFAULT));
    let (older, shown) =
        matching.split_at(limit.map_or(0, |limit| matching.len().saturating_sub(limit)));
    if args.json {
        return output::json(&json!({"entries": shown}));
    }
    if journal.is_empty() {
        say!("The journal is empty.");
    } else if matching.is_empty() {
        let mut kinds: Vec<_> = journal.iter().map(|entry| clean(&entry.kind)).collect();
        kinds.sort();
        kinds.dedup();
        say!("No entry matches. The journal has these kinds: {}.", kinds.join(", "));
    } else if !older.is_empty() && args.limit.is_none() {
        say!("{}", style(format!("({} older: mopup log --all)", older.len())).dim());
    }
    shown.iter().for_each(|entry| print(entry, entry.session.as_ref().map(&mut name_of)));
    Ok(())
}

/// Many entries hold only why a thing was done. Their kind and details say what that was.
fn sentence(entry: &Entry) -> String {
    let detail = |name: &str| Some(quote(entry.details.get(name)?.as_str()?));
    let (it, why) = (
        detail("path").or(detail("branch")).or(detail("name")).unwrap_or("it".into()),
        &entry.reason,
    );
    let sentence = match entry.known_kind() {
        Some(Logged::Ended) => format!("ended {why}"),
        Some(Logged::Ending) => format!("began to end {why}"),
        Some(Logged::WouldEnd) => format!("would have ended {why}"),
        Some(Logged::Parked) => format!("parked {why}"),
        Some(Logged::WouldPark) => format!("would have parked {why}"),
        Some(Logged::Cleaned) => format!("deleted {why}"),
        Some(Logged::WouldClean) => format!("would have deleted {why}"),
        Some(Logged::Swept) => format!("removed the worktree {it}: {why}"),
        Some(Logged::WouldSweep) => format!("would have removed the worktree {it}: {why}"),
        Some(Logged::NotSwept) => format!("could not remove {it}: {why}"),
        Some(Logged::NotLanded) => format!("did not land {it}: {why}"),
        Some(Logged::Abandoned) => format!("saved {it} and removed it, as it was abandoned"),
        Some(Logged::Restored)
            if entry.details.contains_key("rescue") && !why.starts_with("brought") =>
        {
            format!("brought back {it} ({why})")
        }
        Some(Logged::RescueExpired) => format!("deleted the expired rescue of {it} ({why})"),
        Some(Logged::Repaired) => format!("repaired a fault: {why}"),
        Some(Logged::Reviewed) => format!("set {it} aside in review: {why}"),
        Some(Logged::Retried) => {
            format!("let a repeated call through, which had been stopped with: {why}")
        }
        _ => why.clone(),
    };
    let ending = if sentence.ends_with(['.', '\n']) || sentence.contains("resume with: ") {
        ""
    } else {
        "."
    };
    sentence + ending
}

fn print(entry: &Entry, session: Option<String>) {
    let session = session.iter().map(|name| format!("  session {}", clean(name)));
    say!(
        "{}  {}{}",
        style(entry.at.local()).dim(),
        style(clean(&entry.kind)).bold(),
        style(session.collect::<String>()).dim()
    );
    sentence(entry).lines().for_each(|line| say!("  {}", clean(line)));
    for (name, value) in entry.details.iter().filter(|(_, value)| !value.is_null()) {
        say!("  {}", style(clean(&detail(name, value))).dim());
    }
}

/// The ending of a detail's name gives its unit.
fn detail(name: &str, value: &Value) -> String {
    let rough = |ms| mopup_base::time::rough(std::time::Duration::from_millis(ms));
    let (label, unit) = name.rsplit_once('_').unwrap_or((name, name));
    let (label, shown) = match (unit, value.as_u64(), value.as_i64()) {
        ("bytes", Some(bytes), _) => (label, size(bytes)),
        ("ms", Some(ms), _) => (label, rough(ms)),
        ("at", _, Some(at)) => (name, Timestamp(at).local()),
        _ => (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned)),
    };
    format!("{}: {shown}", label.replace('_', " "))
}
