//! `mopup park`.

use std::process::ExitCode;
use std::time::Duration;

use mopup_base::text::{clean, count, cut, shell_word, size};
use mopup_base::time::{HOUR, parse_duration, rough};
use mopup_cleanup::pass;
use mopup_cleanup::reap::Trigger;
use mopup_cleanup::sessions::{self, Row, State};
use mopup_core::{Context, Result};
use serde::Serialize;
use serde_json::json;

use crate::output;

/// End idle sessions to free their memory, so that `mopup resume` can take them up again
#[derive(clap::Args)]
#[command(
    after_help = "Exits 1 if a session that you name stays.\n\nExamples:\n  mopup park --idle 12h\n  mopup park api-3f --yes"
)]
pub struct Args {
    /// Names or ids [default: all that have been idle for --idle]
    sessions: Vec<String>,
    /// Only those that have been idle for so long [default: 1h, unless you name them]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    idle: Option<Duration>,
    /// Park them; without this it is a dry run
    #[arg(long)]
    yes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Outcome {
    session: String,
    name: String,
    verdict: &'static str,
    reason: Option<String>,
    idle_ms: Option<u64>,
    memory_bytes: u64,
    resume: Option<String>,
    loses: Vec<&'static str>,
    #[serde(skip)]
    handle: String,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    context.system.scan()?;
    let _lock = args.yes.then(|| pass::lock(context)).transpose()?;
    let is_named = !args.sessions.is_empty();
    let rows = sessions::list(context, |it| is_named || it.is_live(), |_| false)?;
    let mut chosen = args
        .sessions
        .iter()
        .map(|name| sessions::pick(&rows, name, State::is_live))
        .collect::<Result<Vec<_>>>()?;
    chosen.extend(rows.iter().filter(|_| !is_named));
    let least = args.idle.unwrap_or(if is_named { Duration::ZERO } else { HOUR });
    let outcomes: Vec<_> =
        chosen.into_iter().map(|row| park(context, row, least, args.yes)).collect();
    let bytes: u64 = outcomes.iter().map(|it| it.memory_bytes).sum();
    if args.json {
        output::json(&json!({"dry_run": !args.yes, "memory_bytes": bytes, "sessions": outcomes}))?;
    } else {
        print(&outcomes, bytes, args.yes);
    }
    Ok(output::exit_code(
        outcomes.iter().any(|it| it.verdict == "failed" || (is_named && it.verdict == "keep")),
    ))
}

fn park(context: &Context, row: &Row, least: Duration, is_meant: bool) -> Outcome {
    let kept = |verdict, reason: String| Outcome {
        session: row.party.session.id.clone(),
        name: row.name.clone(),
        verdict,
        reason: Some(reason),
        idle_ms: row.idle.map(|it| it.as_millis() as u64),
        memory_bytes: 0,
        resume: None,
        loses: Vec::new(),
        handle: clean(&shell_word(row.party.handle())),
    };
    if row.state == State::Idle && row.idle < Some(least) {
        return kept(
            "keep",
            format!("it has been idle for less than {} (see --idle)", rough(least)),
        );
    }
    let parking = match sessions::prepare(context, row) {
        Ok(parking) => parking,
        Err(why) => return kept("keep", why.to_string()),
    };
    if let Some(Err(error)) = is_meant.then(|| parking.carry_out(context, Trigger::ByHand)) {
        return kept("failed", error.to_string());
    }
    let verdict = if is_meant { "parked" } else { "park" };
    Outcome {
        reason: None,
        memory_bytes: parking.memory_bytes(),
        resume: Some(parking.way_back(context)),
        loses: parking.losses(),
        ..kept(verdict, String::new())
    }
}

fn print(outcomes: &[Outcome], bytes: u64, is_meant: bool) {
    for Outcome { name, reason, idle_ms, memory_bytes, loses, handle, .. } in outcomes {
        let (name, idle) = (cut(name, 40), rough(Duration::from_millis(idle_ms.unwrap_or(0))));
        match reason {
            Some(why) => say!("{name} stays: {why}."),
            None if is_meant => say!("Parked {name}. To take it up: mopup resume {handle}"),
            None => say!(
                "{name} can be parked: idle for {idle}, in {}.\n  A resume loses {}.",
                size(*memory_bytes),
                loses.join("; ")
            ),
        }
    }
    match outcomes.iter().filter(|it| it.reason.is_none()).count() {
        0 => say!("No session {} parked.", if is_meant { "was" } else { "can be" }),
        _ if is_meant => say!("Freed {}.", size(bytes)),
        number => say!(
            "\nThis was a dry run. To park {} and free {}, add --yes.",
            count(number, "session"),
            size(bytes)
        ),
    }
}
