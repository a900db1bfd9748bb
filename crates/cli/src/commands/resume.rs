//! `mopup resume`.

use mopup_base::paths;
use mopup_base::program::Program;
use mopup_base::text::{clean, quote};
use mopup_cleanup::sessions::{self, Row, State};
use mopup_core::ledger::Tags;
use mopup_core::{Context, Result, bail, failure};

/// Take up a parked, crashed or ended session in its folder, with its permission mode and flags
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup resume api-3f")]
pub struct Args {
    /// A name or an id [default: the parked or crashed one; of several, the one of this folder]
    session: Option<String>,
    /// Print the command, and run nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let rows = sessions::list(context, |_| true, |_| false)?;
    let row = match &args.session {
        Some(name) => sessions::pick(&rows, name, |state| state != State::Ended)?,
        None => the_obvious_one(context, &rows)?,
    };
    let name = quote(&row.name);
    if row.state.is_live() {
        bail!("{name} is still running, so go to its window");
    }
    let resume =
        row.resume.as_ref().ok_or_else(|| failure!("{name} is no session of Claude Code"))?;
    if let Some(why) = resume.obstacle() {
        bail!("{name} cannot be resumed: {why}");
    }
    let command = clean(&resume.command(context));
    if args.dry_run {
        say!("{command}");
        return Ok(());
    }
    let program = which::which_global("claude")
        .map_err(|_| failure!("claude is not on PATH; where it is, run: {command}"))?;
    let client = Program::new(program)
        .args(resume.arguments())
        .current_dir(&resume.folder)
        .env("PWD", &resume.folder);
    let client = client.without_env(Tags::VARIABLES).without_env(&["CLAUDE_CONFIG_DIR"]);
    let client = resume
        .config_dir(context)
        .into_iter()
        .fold(client, |client, it| client.env("CLAUDE_CONFIG_DIR", it));
    Err(failure!("claude could not start: {}", client.hand_over()))
}

fn the_obvious_one<'a>(context: &Context, rows: &'a [Row]) -> Result<&'a Row> {
    let here = paths::resolve(&crate::here::or_home(context));
    let is_waiting = |it: &&Row| {
        matches!(it.state, State::Parked | State::Crashed) && it.way_back(context).is_some()
    };
    let mut waiting: Vec<_> = rows.iter().filter(is_waiting).collect();
    let preferences: [&dyn Fn(&Row) -> bool; 2] = [
        &|it| it.resume.as_ref().is_some_and(|it| here.starts_with(paths::resolve(&it.folder))),
        &|it| it.state == State::Parked,
    ];
    for is_preferred in preferences {
        if waiting.iter().any(|it| is_preferred(it)) {
            waiting.retain(|it| is_preferred(it));
        }
    }
    match waiting[..] {
        [row] => Ok(row),
        [] => Err(failure!(
            "no session is parked or has crashed; `mopup sessions --all` lists those that have ended"
        )),
        _ => Err(failure!(
            "name one of {}; `mopup sessions` tells them apart",
            Vec::from_iter(waiting.iter().take(10).map(|it| quote(&it.party.handle()))).join(", ")
        )),
    }
}
