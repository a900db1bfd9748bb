//! `mopup log`.

use console::style;
use mopup_base::journal::{self, Entry};
use mopup_base::text::{clean, size};
use mopup_base::time::Timestamp;
use mopup_core::{Context, Result, ledger};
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
    /// Only entries of one session: the start of its id, or its name while it lives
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
    let named = sessions_named(context, args.session.as_deref())?;
    let is_of_session = |entry: &Entry| match (&args.session, &entry.session) {
        (None, _) => true,
        (Some(wanted), Some(id)) => id.starts_with(wanted) || named.contains(id),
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
    shown.iter().copied().for_each(print);
    Ok(())
}

fn sessions_named(context: &Context, name: Option<&str>) -> Result<Vec<String>> {
    let mut live = if name.is_some() { ledger::live_sessions(context)? } else { Vec::new() };
    live.retain(|party| party.name.as_deref() == name);
    Ok(live.into_iter().map(|party| party.session.id).collect())
}

fn print(entry: &Entry) {
    let session = entry.session.iter().map(|id| format!("  session {}", clean(id)));
    say!(
        "{}  {}{}",
        style(entry.at.local()).dim(),
        style(clean(&entry.kind)).bold(),
        style(session.collect::<String>()).dim()
    );
    entry.reason.lines().for_each(|line| say!("  {}", clean(line)));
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
