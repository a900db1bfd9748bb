//! Every session, with what it holds or has left.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use mopup_base::text::quote;
use mopup_base::{Problem, paths};
use mopup_core::claims::{self, Area, Posted};
use mopup_core::ledger::{self, Party, Session};
use mopup_core::protocol::Writer;
use mopup_core::resume::Resume;
use mopup_core::{Context, Result, failure};
use mopup_git::{self as git, Checkout};
use serde::Serialize;

/// In the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Waiting,
    Busy,
    Idle,
    /// Its client keeps no status file.
    Unknown,
    Parked,
    Crashed,
    Ended,
}

impl State {
    pub fn is_live(self) -> bool {
        self <= Self::Unknown
    }
}

#[derive(Clone)]
#[non_exhaustive]
pub struct Row {
    pub party: Party,
    pub name: String,
    pub state: State,
    /// Since it came to rest, or was last heard from. `None` while it is busy.
    pub idle: Option<Duration>,
    /// Whether it ran before the machine was last started.
    pub is_of_earlier_boot: bool,
    /// `None` for another program than Claude Code.
    pub resume: Option<Resume>,
    /// Those that it wrote last and that are uncommitted. They are absolute.
    pub files: Vec<PathBuf>,
}

impl Row {
    /// The command that takes it up again, if there is one.
    pub fn way_back(&self, context: &Context) -> Option<String> {
        self.resume.as_ref().filter(|it| it.obstacle().is_none()).map(|it| it.command(context))
    }
}

/// Those whose state is `wanted`. git is asked only about those `with_files`.
pub fn list(
    context: &Context,
    wanted: impl Fn(State) -> bool,
    with_files: impl Fn(State) -> bool,
) -> Result<Vec<Row>> {
    list_among(context, ledger::live_and_gone(context)?, wanted, with_files)
}

/// The same, for a caller that has read the ledger already.
pub fn list_among(
    context: &Context,
    (live, mut gone): (Vec<Party>, Vec<Session>),
    wanted: impl Fn(State) -> bool,
    with_files: impl Fn(State) -> bool,
) -> Result<Vec<Row>> {
    gone.retain(|it| !it.is_live(context) && live.iter().all(|party| party.session.id != it.id));
    let state_of = |session: &Session| match &session.ended {
        _ if session.is_parked() => State::Parked,
        None => State::Crashed,
        Some(_) => State::Ended,
    };
    let mut rows: Vec<_> =
        live.into_iter().map(|party| (live_state(context, &party), party)).collect();
    for session in gone.iter().filter(|it| wanted(state_of(it))) {
        rows.push((state_of(session), Party::load(context, &Writer::main(&session.id))?));
    }
    let mut rows: Vec<_> = rows
        .into_iter()
        .filter(|it| wanted(it.0))
        .map(|(state, party)| row(context, state, party))
        .collect();
    let asked: BTreeSet<_> = rows
        .iter()
        .filter(|it| with_files(it.state))
        .map(|it| it.party.session.id.clone())
        .collect();
    let mut files = if asked.is_empty() { BTreeMap::new() } else { uncommitted(context, &asked)? };
    rows.iter_mut()
        .for_each(|row| row.files = files.remove(&row.party.session.id).unwrap_or_default());
    rows.sort_by_key(|it| (it.state, it.idle));
    Ok(rows)
}

/// What every screen calls the session with this id, whether or not it still runs.
pub fn name_of(context: &Context, id: &str) -> String {
    Party::load(context, &Writer::main(id)).map_or(id.into(), |it| name(context, &it))
}

fn name(context: &Context, party: &Party) -> String {
    let named = party.session.product.is_claude().then(|| Resume::name_of(context, &party.session));
    named.flatten().unwrap_or_else(|| party.handle())
}

fn live_state(context: &Context, party: &Party) -> State {
    match party.session.status(context).and_then(|it| it.status).as_deref() {
        Some("busy" | "shell") => State::Busy,
        Some("waiting") => State::Waiting,
        Some("idle") => State::Idle,
        _ => State::Unknown,
    }
}

fn row(context: &Context, state: State, party: Party) -> Row {
    let session = &party.session;
    let resume = session.product.is_claude().then(|| Resume::of(context, session));
    let since =
        session.status(context).and_then(|it| it.status_updated_at).unwrap_or(session.last_event);
    let boot = |domain: &str| domain.split('/').next().map(String::from);
    Row {
        name: name(context, &party),
        idle: (state != State::Busy).then(|| since.elapsed()),
        is_of_earlier_boot: session
            .clients
            .iter()
            .any(|it| context.system.domain().is_ok_and(|own| boot(own) != boot(&it.domain))),
        files: Vec::new(),
        state,
        resume,
        party,
    }
}

/// By session.
fn uncommitted(
    context: &Context,
    sessions: &BTreeSet<String>,
) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let (all, mut found) = (claims::all(context)?, BTreeMap::<_, Vec<_>>::new());
    let is_asked =
        |it: &&Posted| sessions.contains(&it.claim.writer.session) && !it.claim.files.is_empty();
    let roots: BTreeSet<_> = all.iter().filter(is_asked).map(|it| &it.claim.root).collect();
    for checkout in
        roots.into_iter().filter(|it| it.is_absolute()).filter_map(|root| Checkout::at(root))
    {
        let (here, area) = (
            Vec::from_iter(all.iter().filter(|it| it.claim.root == checkout.root)),
            Area::of(checkout),
        );
        let written =
            here.iter().copied().filter(is_asked).flat_map(|it| it.claim.files.latest_first());
        let changes = context.or_warn(git::status(
            area.root(),
            &git::literals_if_few(written.map(|(path, _)| path)),
        ));
        for path in changes.into_iter().flatten().map(|change| change.path) {
            let key = area.key(&path);
            let last = here
                .iter()
                .filter_map(|it| Some((it.claim.mark(&key)?.at, &it.claim.writer.session)))
                .max();
            last.into_iter().for_each(|(_, id)| {
                found.entry(id.clone()).or_default().push(paths::seen_from(area.root(), &path))
            });
        }
    }
    Ok(found)
}

/// The one that `name` stands for: by its id, the start of that, or its name. Of namesakes, one in the state `preferred` wins.
pub fn pick<'a>(rows: &'a [Row], name: &str, preferred: impl Fn(State) -> bool) -> Result<&'a Row> {
    let is_it = |row: &&Row| {
        row.name == name || (name.len() >= 4 && row.party.session.id.starts_with(name))
    };
    let mut fitting: Vec<_> =
        rows.iter().filter(|it| it.party.session.id == name).take(1).collect();
    if fitting.is_empty() {
        fitting.extend(rows.iter().filter(is_it));
    }
    if fitting.iter().any(|it| preferred(it.state)) {
        fitting.retain(|it| preferred(it.state));
    }
    match fitting[..] {
        [row] => Ok(row),
        [] => {
            Err(failure!("no session is called {}; `mopup sessions --all` lists them", quote(name)))
        }
        _ => Err(Problem::Ambiguous(
            name.to_owned(),
            fitting.iter().map(|it| quote(&it.party.session.id)).collect(),
        )
        .into()),
    }
}
