//! `mopup agents list`, and how an agent is shown wherever it is.

use std::process::ExitCode;

use mopup_base::text::{clean, cut, size};
use mopup_base::time::rough;
use mopup_cleanup::agents::{Life, Reason, Row, State};
use mopup_core::{Context, Result};
use serde_json::{Value, json};

use crate::output;

/// List the agents, with their state, memory and parent
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup agents list --all")]
pub struct Args {
    /// Also those that ended in the last day
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let roster = super::roster(context, context.settings())?;
    let shown = |row: &&Row| args.all || row.state() != State::Ended;
    let rows: Vec<&Row> = roster.agents.iter().filter(shown).collect();
    if args.json {
        let agents: Vec<Value> = rows.into_iter().map(to_json).collect();
        output::json(&json!({"agents": agents}))?;
    } else if rows.is_empty() {
        say!("No agents are running.");
    } else {
        table(&rows);
        for row in rows.iter().filter(|row| row.state() == State::Unknown) {
            say!("{}: {}", row.identity, row.reason);
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// A column with nothing in it is left out, which leaves room for the others.
pub(super) fn table(rows: &[&Row]) {
    type Cell = fn(&Row) -> Option<String>;
    let columns: [(&str, Cell); 12] = [
        ("ID", |row| Some(row.identity.id.clone())),
        ("NAME", |row| Some(row.identity.name.clone()).filter(|name| !name.is_empty())),
        ("KIND", |row| Some(row.identity.kind.to_string())),
        ("TYPE", |row| row.agent_type.clone()),
        ("STATE", |row| Some(state(row))),
        ("IDLE", |row| row.idle_for().map(rough)),
        ("PID", |row| row.pid().map(|pid| pid.to_string())),
        ("MEMORY", |row| row.memory_bytes.map(size)),
        ("TEAM", |row| row.team.clone()),
        ("PANE", |row| row.pane.clone()),
        ("MODEL", |row| row.model.clone()),
        ("PARENT", |row| Some(parent(row))),
    ];
    let used = || columns.iter().filter(|(_, cell)| rows.iter().any(|row| cell(row).is_some()));
    let cells = |row: &&Row| {
        used().map(|(_, cell)| cell(row).map_or("-".to_owned(), |text| cut(&text, 60))).collect()
    };
    let header: Vec<&str> = used().map(|(title, _)| *title).collect();
    output::table(&header, rows.iter().map(cells));
}

fn state(row: &Row) -> String {
    match &row.reason {
        Reason::Working | Reason::Idle { .. } | Reason::Unknown(_) => row.state().to_string(),
        reason => format!("{} ({})", row.state(), reason.code().replace('-', " ")),
    }
}

fn parent(row: &Row) -> String {
    let parent = &row.parent;
    let session = parent.name.clone().unwrap_or_else(|| parent.session.chars().take(8).collect());
    let launcher = row.launched_by.as_ref().map(|agent| format!("{agent} of "));
    let is_gone = matches!(parent.life, Life::Dead | Life::JustEnded);
    clean(&(launcher.unwrap_or_default() + &session + if is_gone { " (gone)" } else { "" }))
}

pub(super) fn to_json(row: &Row) -> Value {
    json!({
        "id": row.identity.id,
        "name": row.identity.name,
        "kind": row.identity.kind,
        "type": row.agent_type,
        "state": row.state(),
        "code": row.reason.code(),
        "reason": row.reason.to_string(),
        "idle_ms": row.idle_for().map(|idle| idle.as_secs() * 1000),
        "pid": row.pid(),
        "memory_bytes": row.memory_bytes,
        "team": row.team,
        "pane": row.pane,
        "socket": row.socket,
        "model": row.model,
        "parent": row.parent,
        "launched_by": row.launched_by,
        "started_at": row.started,
        "last_activity_at": row.last_activity,
        "ended_at": row.ended,
        "resume": row.resume,
    })
}
