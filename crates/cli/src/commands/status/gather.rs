//! Everything that `mopup status` shows. It starts git only to ask what a crashed or parked session
//! left, or to refresh the copy of other machines' claims.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use mopup_base::paths::{self, lossless};
use mopup_base::time::Timestamp;
use mopup_cleanup::reap::{self, Focus, Household, Plan, Verdict};
use mopup_cleanup::{review, sessions};
use mopup_core::claims::{self, Posted};
use mopup_core::config::process_kind::Kind;
use mopup_core::health::{Fault, Place, without_repeats};
use mopup_core::ledger::{self, Party};
use mopup_core::protocol::Product;
use mopup_core::worktrees::{Stranded, Survey};
use mopup_core::{Context, Result};
use mopup_git::Checkout;
use serde::Serialize;

use crate::commands::claims::machines::Machines;
use crate::commands::doctor;

#[derive(Serialize)]
pub struct Report {
    pub sessions: Vec<Session>,
    pub helpers: Vec<Helpers>,
    /// `None` if the processes could not be read.
    pub abandoned: Option<Trees>,
    pub likely: Option<Trees>,
    pub left: Vec<Left>,
    /// Parked sessions, and crashed ones that left uncommitted files.
    pub resumable: Vec<Resumable>,
    pub repositories: Vec<Repository>,
    pub faults: Vec<Fault>,
    /// `None` without `board.url`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub machines: Option<Machines>,
}

/// In the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Windowless,
    /// For an answer from a person.
    Waiting,
    Busy,
    Idle,
    /// Its client keeps no status file.
    Unknown,
}

#[derive(Serialize)]
pub struct Session {
    pub id: String,
    pub name: String,
    pub client: Product,
    pub pid: Option<u32>,
    #[serde(with = "lossless")]
    pub folder: PathBuf,
    pub branch: Option<String>,
    pub state: State,
    pub idle_secs: Option<u64>,
    pub processes: Option<usize>,
    pub memory_bytes: Option<u64>,
    pub files_claimed: usize,
}

#[derive(Serialize)]
pub struct Helpers {
    pub kind: Kind,
    pub count: usize,
    pub memory_bytes: u64,
    /// The programs, the one with most memory first.
    pub programs: Vec<String>,
    pub largest_pid: u32,
}

/// A tree that a dead session left, and that no pass will end as it is.
#[derive(Serialize)]
pub struct Left {
    pub pid: u32,
    pub what: String,
    pub session: Option<String>,
    pub reason: String,
    pub memory_bytes: u64,
    pub cpu_percent: u32,
    pub ports: Vec<u16>,
}

#[derive(Serialize)]
pub struct Resumable {
    pub id: String,
    pub name: String,
    pub state: sessions::State,
    pub files: usize,
}

#[derive(Clone, Copy, Serialize)]
pub struct Trees {
    pub trees: usize,
    pub memory_bytes: u64,
}

#[derive(Serialize)]
pub struct Repository {
    #[serde(with = "lossless")]
    pub root: PathBuf,
    pub worktrees: usize,
    /// `None` until a sweep has looked at it. The fields below are then empty.
    pub surveyed_at: Option<Timestamp>,
    pub removable: usize,
    pub removable_bytes: u64,
    pub in_review: usize,
    pub stranded: Vec<Stranded>,
}

impl Report {
    /// A part that cannot be read becomes a fault, and the rest is shown.
    pub fn gather(context: &Context) -> Self {
        let mut faults = Vec::new();
        let (live, gone) = or_fault(ledger::live_and_gone(context), "the sessions", &mut faults);
        let posted = or_fault(claims::all(context), "the claims", &mut faults);
        let surveys = or_fault(Survey::all(context), "the worktrees", &mut faults);
        let machines = or_fault(Machines::fetch(context), "other machines", &mut faults);
        let plan = reap::plan(context, context.settings(), Focus::Leftovers, &[]);
        let plan = or_fault(plan.map(Some), "the processes", &mut faults);

        // Sessions that share a client share its memory, which is counted once.
        let mut counted = BTreeSet::new();
        let mut household = |party: &Party| {
            let clients =
                party.session.clients.iter().rev().filter(|it| counted.insert((*it).clone()));
            clients.filter_map(|client| plan.as_ref()?.household(context, client)).reduce(together)
        };
        let households: Vec<_> = live.iter().map(&mut household).collect();
        let describe = |(party, household): (_, &Option<_>)| {
            session(context, party, household.as_ref(), &posted)
        };
        let mut sessions: Vec<_> = live.iter().zip(&households).map(describe).collect();
        sessions.sort_by_key(|it| (it.state, Reverse(it.memory_bytes), it.name.clone()));

        let is_parked = |state| state == sessions::State::Parked;
        let gone = sessions::list_among(
            context,
            (live.clone(), gone),
            |it| is_parked(it) || it == sessions::State::Crashed,
            |_| true,
        );
        let gone = or_fault(gone, "the sessions", &mut faults)
            .into_iter()
            .filter(|it| is_parked(it.state) || !it.files.is_empty());
        let resumable = gone
            .map(|it| Resumable {
                id: it.party.session.id,
                name: it.name,
                state: it.state,
                files: it.files.len(),
            })
            .collect();

        let here = Place::of(context, &crate::here::or_home(context));
        let mut places = vec![here.clone()];
        for place in live.iter().map(|party| Place::of(context, &party.session.cwd)) {
            places.extend((!places.contains(&place)).then_some(place));
        }
        let registrations = doctor::Registrations::find(context, &here.project);
        let unheard = doctor::unheard_sessions(context, &live);
        // Hooks that one project registers for itself are not missed in another folder.
        if !registrations.is_empty() || unheard.len() == live.len() {
            faults.extend(registrations.faults(context));
        }
        faults.extend(doctor::other_clients::faults(context));
        faults.extend(doctor::settings_faults(context, &here));
        faults.extend(places.iter().flat_map(|place| place.known_faults(context)));
        faults.extend(unheard);
        Self {
            sessions,
            helpers: helpers(households.iter().flatten()),
            abandoned: plan.as_ref().map(|plan| trees(plan, Verdict::Abandoned)),
            likely: plan.as_ref().map(|plan| trees(plan, Verdict::Likely)),
            left: plan
                .iter()
                .flat_map(|it| review::left_behind(context, &it.findings))
                .map(left)
                .collect(),
            resumable,
            repositories: repositories(surveys, &places),
            faults: without_repeats(faults),
            machines,
        }
    }
}

fn or_fault<T: Default>(read: Result<T>, what: &str, faults: &mut Vec<Fault>) -> T {
    let problem = read.as_ref().err().map(|error| format!("{what} are unknown: {error}"));
    faults.extend(problem.map(|problem| Fault::new("unreadable", problem, "run `mopup doctor`")));
    read.unwrap_or_default()
}

/// A session that is open in two clients.
fn together(one: Household, other: Household) -> Household {
    Household {
        has_lost_window: one.has_lost_window && other.has_lost_window,
        processes: one.processes + other.processes,
        memory_bytes: one.memory_bytes.zip(other.memory_bytes).map(|(one, other)| one + other),
        helpers: [one.helpers, other.helpers].concat(),
    }
}

fn session(
    context: &Context,
    party: &Party,
    household: Option<&Household>,
    posted: &[Posted],
) -> Session {
    let status = party.session.status(context);
    let said = match status.as_ref().and_then(|status| status.status.as_deref()) {
        Some("busy" | "shell") => State::Busy,
        Some("waiting") => State::Waiting,
        Some("idle") => State::Idle,
        _ => State::Unknown,
    };
    let since =
        status.and_then(|status| status.status_updated_at).unwrap_or(party.session.last_event);
    let own = posted.iter().filter(|posted| posted.claim.writer.session == party.session.id);
    let files = own.flat_map(|Posted { claim, .. }| {
        let written = claim.files.keys().filter(|_| !claim.has_expired()).map(str::to_owned);
        written.chain(claim.live_holds().map(ToString::to_string)).map(|name| (&claim.root, name))
    });
    let folder = paths::resolve(&party.session.cwd);
    let is_windowless = household.is_some_and(|it| it.has_lost_window);
    Session {
        id: party.session.id.clone(),
        name: party.name.clone().unwrap_or_else(|| party.handle()),
        client: party.session.product,
        pid: party.session.clients.last().map(|client| client.pid),
        branch: Checkout::containing_resolved(&folder).and_then(|it| it.branch().ok()?),
        folder,
        state: if is_windowless { State::Windowless } else { said },
        idle_secs: (said != State::Busy).then(|| since.elapsed().as_secs()),
        processes: household.map(|household| household.processes),
        memory_bytes: household.and_then(|household| household.memory_bytes),
        files_claimed: files.collect::<BTreeSet<_>>().len(),
    }
}

fn helpers<'a>(households: impl Iterator<Item = &'a Household>) -> Vec<Helpers> {
    let mut by_kind: BTreeMap<Kind, Vec<&reap::Helper>> = BTreeMap::new();
    for helper in households.flat_map(|household| &household.helpers) {
        by_kind.entry(helper.kind).or_default().push(helper);
    }
    let sum_up = |(kind, all): (Kind, Vec<&reap::Helper>)| {
        let mut by_program: BTreeMap<&str, u64> = BTreeMap::new();
        all.iter()
            .for_each(|helper| *by_program.entry(&helper.what).or_default() += helper.memory_bytes);
        let mut programs: Vec<_> = by_program.keys().map(|name| (*name).to_owned()).collect();
        programs.sort_by_key(|name| Reverse(by_program[name.as_str()]));
        let largest_pid = all.iter().max_by_key(|helper| helper.memory_bytes)?.pid;
        let memory_bytes = by_program.values().sum();
        Some(Helpers { kind, count: all.len(), memory_bytes, programs, largest_pid })
    };
    let mut kinds: Vec<_> = by_kind.into_iter().filter_map(sum_up).collect();
    kinds.sort_by_key(|helpers| Reverse(helpers.memory_bytes));
    kinds
}

fn left(finding: reap::Finding) -> Left {
    Left {
        pid: finding.id.pid,
        reason: finding.reason.to_string(),
        memory_bytes: finding.memory_bytes(),
        cpu_percent: finding.cpu_percent(),
        ports: finding.ports(),
        session: finding.session,
        what: finding.what,
    }
}

fn trees(plan: &Plan, verdict: Verdict) -> Trees {
    let (trees, memory_bytes) = crate::trees::total(&plan.findings, verdict);
    Trees { trees, memory_bytes }
}

/// Those that have worktrees or stranded work.
fn repositories(surveys: Vec<Survey>, places: &[Place]) -> Vec<Repository> {
    let mut all: BTreeMap<PathBuf, Repository> = BTreeMap::new();
    let repository = |survey: Survey, surveyed_at| Repository {
        root: survey.root,
        worktrees: survey.worktrees,
        surveyed_at,
        removable: survey.removable,
        removable_bytes: survey.removable_bytes,
        in_review: survey.in_review,
        stranded: survey.stranded,
    };
    for survey in surveys.into_iter().filter(|survey| survey.common_dir.is_dir()) {
        let (common_dir, at) = (survey.common_dir.clone(), survey.at);
        all.insert(common_dir, repository(survey, Some(at)));
    }
    for checkout in places.iter().flat_map(|place| &place.checkouts) {
        all.entry(checkout.common_dir.clone()).or_insert_with(|| {
            let root = checkout.main().map_or(checkout.common_dir.clone(), |main| main.root);
            let worktrees = checkout.linked().len();
            repository(Survey { root, worktrees, ..Survey::default() }, None)
        });
    }
    let mut all: Vec<_> = all.into_values().collect();
    all.retain(|it| it.worktrees + it.in_review + it.stranded.len() > 0);
    all.sort_by_key(|it| Reverse((it.stranded.len() + it.in_review, it.worktrees)));
    all
}
