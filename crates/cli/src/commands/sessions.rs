//! `mopup sessions`.

use std::cmp::Reverse;
use std::path::Path;

use mopup_base::paths;
use mopup_base::text::{clean, count, cut, list_paths, shell_word, size};
use mopup_base::time::rough;
use mopup_cleanup::reap::{self, Focus, Household};
use mopup_cleanup::sessions::{self, Row, State};
use mopup_core::ports::{self, Listener};
use mopup_core::{Context, Result};
use serde_json::{Value, json};

use crate::output::{self, short_path};

const MOST_HELPERS: usize = 3;

/// List sessions with their memory and ports, and those that can be taken up again
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup sessions --all")]
pub struct Args {
    /// Also those that ended as usual
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

struct Seen {
    row: Row,
    household: Option<Household>,
    ports: Vec<u16>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let rows = sessions::list(context, |it| args.all || it != State::Ended, |_| true)?;
    let plan = context.or_warn(reap::plan(context, context.settings(), Focus::Leftovers, &[]));
    let listeners = plan
        .as_ref()
        .and_then(|_| context.or_warn(ports::listeners(context, &|_| true)))
        .unwrap_or_default();
    let see = |row: Row| {
        let session = &row.party.session;
        let mut household = session
            .clients
            .last()
            .filter(|_| row.state.is_live())
            .and_then(|it| plan.as_ref()?.household(context, it));
        household.iter_mut().for_each(|it| it.helpers.sort_by_key(|it| Reverse(it.memory_bytes)));
        let is_its =
            |it: &&Listener| it.owner.as_ref().is_some_and(|it| it.session.id == session.id);
        Seen { ports: listeners.iter().filter(is_its).map(|it| it.port).collect(), household, row }
    };
    let (mut live, gone): (Vec<_>, Vec<_>) =
        rows.into_iter().map(see).partition(|it| it.row.state.is_live());
    live.sort_by_key(|it| Reverse(it.memory_bytes()));
    if args.json {
        return output::json(
            &json!({"sessions": Vec::from_iter(live.iter().chain(&gone).map(|it| it.to_json(context)))}),
        );
    }
    match live.is_empty() {
        true => say!("No session is running."),
        false => output::table(
            &["SESSION", "FOLDER", "STATE", "IDLE", "MEMORY", "PORTS", "LARGEST HELPERS"],
            live.iter().map(|it| it.cells(context)),
        ),
    }
    if let bytes @ 1.. =
        live.iter().filter(|it| it.row.state == State::Idle).filter_map(Seen::memory_bytes).sum()
    {
        say!(
            "\nIdle sessions hold {}. `mopup park` shows which can be ended and taken up again later.",
            size(bytes)
        );
    }
    gone.iter().for_each(|it| it.print_gone(context));
    Ok(())
}

impl Seen {
    fn memory_bytes(&self) -> Option<u64> {
        self.household.as_ref()?.memory_bytes
    }

    fn folder(&self) -> &Path {
        self.row.resume.as_ref().map_or(&self.row.party.session.cwd, |it| &it.folder)
    }

    /// Those in its folder are relative to that.
    fn files(&self) -> impl Iterator<Item = &Path> {
        let folder = paths::resolve(self.folder());
        self.row.files.iter().map(move |it| it.strip_prefix(&folder).unwrap_or(it))
    }

    fn helpers(&self) -> impl Iterator<Item = &reap::Helper> {
        self.household.iter().flat_map(|it| &it.helpers).take(MOST_HELPERS)
    }

    fn cells(&self, context: &Context) -> Vec<String> {
        vec![
            cut(&self.row.name, 40),
            short_path(context, self.folder()),
            self.row.state.to_string(),
            self.row.idle.map(rough).unwrap_or_default(),
            self.memory_bytes().map_or("?".into(), size),
            crate::trees::ports(&self.ports),
            Vec::from_iter(
                self.helpers().map(|it| format!("{} {}", cut(&it.what, 30), size(it.memory_bytes))),
            )
            .join(", "),
        ]
    }

    fn print_gone(&self, context: &Context) {
        let Row { name, state, idle, party, files, is_of_earlier_boot, .. } = &self.row;
        let how = match state {
            State::Crashed if *is_of_earlier_boot => "lost in a reboot".into(),
            state => state.to_string(),
        };
        say!(
            "\n{} in {}: {how}, last active {} ago",
            cut(name, 40),
            short_path(context, self.folder()),
            rough(idle.unwrap_or_default())
        );
        let handle = clean(&shell_word(party.handle()));
        if !files.is_empty() {
            say!(
                "  left {}: {}",
                count(files.len(), "uncommitted file"),
                list_paths(self.files(), 5)
            );
            say!(
                "  to see its work: mopup -C {} diff --session {handle}",
                clean(&shell_word(self.folder()))
            );
        }
        match self.row.resume.as_ref().map(|it| it.obstacle()) {
            Some(None) => say!("  to take it up: mopup resume {handle}"),
            Some(Some(why)) => say!("  it cannot be resumed: {why}"),
            None => {}
        }
    }

    fn to_json(&self, context: &Context) -> Value {
        let Row { party, name, state, idle, is_of_earlier_boot, .. } = &self.row;
        let helpers = self
            .helpers()
            .map(|it| json!({"pid": it.pid, "what": it.what, "memory_bytes": it.memory_bytes}));
        json!({
            "session": party.session.id, "name": name, "client": party.session.product, "state": state,
            "pid": party.session.clients.last().filter(|_| state.is_live()).map(|it| it.pid),
            "folder": paths::encode(self.folder()), "earlier_boot": is_of_earlier_boot,
            "idle_ms": idle.map(|it| it.as_millis() as u64), "memory_bytes": self.memory_bytes(),
            "helpers": Vec::from_iter(helpers), "ports": self.ports,
            "files": Vec::from_iter(self.files().map(paths::encode)), "resume": self.row.way_back(context),
        })
    }
}
