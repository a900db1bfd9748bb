//! The session of a program that has no hooks.
//!
//! `mopup run` enters its own process in the ledger and then becomes the program, so nothing stands
//! between that and its terminal. A detached watcher does what the hooks would have done.

use std::path::Path;
use std::time::{Duration, Instant};

use mopup_base::time::Timestamp;
use mopup_base::{paths, store, text};
use mopup_core::claims::manual::{self, Wanted};
use mopup_core::claims::{Area, ClaimFolder};
use mopup_core::history::Watch;
use mopup_core::ledger::Session;
use mopup_core::processes::Record;
use mopup_core::protocol::{Event, Kind, Writer};
use mopup_core::{Context, Result, background, claims, failure, ledger};
use mopup_os::ProcessId;

use crate::reap;

const POLL: Duration = Duration::from_millis(100);
const SHORTEST_REST: Duration = Duration::from_secs(3);
/// Where a look is slow, the watcher rests this many times as long as the look took.
const REST_PER_LOOK: u32 = 50;

pub struct Run {
    pub writer: Writer,
    client: ProcessId,
    session: Session,
}

impl Run {
    /// Gives this process a session that holds `wanted`, and starts its watcher.
    pub fn begin(context: &Context, name: &str, cwd: &Path, wanted: &[Wanted]) -> Result<Self> {
        let system = &context.system;
        let (own, client) = (system.process(system.own_pid())?)
            .zip(system.identify(system.own_pid())?)
            .ok_or_else(|| failure!("cannot find this process in the table"))?;
        let unique = store::key(&[ledger::Client::key(&client), Timestamp::now().0.to_string()]);
        let writer = Writer::main(&format!("{}-{}", text::cut(name, 40), &unique[..6]));
        let start = Kind::SessionStart { source: "startup".into() };
        let start = Event::own("SessionStart", start, writer.clone(), cwd.to_owned());
        let session = ledger::note_from(context, &start, Some(client.clone()))?.session;
        let run = Self { writer, client, session };
        let set_up = || {
            Record::update(context, &run.client, |record| {
                (record.process_session, record.run_group) =
                    (Some(own.session), Some(own.group).filter(|group| *group != 0));
            })?;
            ClaimFolder::of(context, &Area::containing(cwd)).renew(&run.writer, |_| {})?;
            manual::claim(context, &run.writer, wanted)?;
            context.or_warn(run.changes(context).begin(context));
            background::untagged(context, &["run-watcher", "--", &run.writer.session])?.detach()
        };
        set_up().inspect_err(|_| _ = context.or_warn(run.end(context)))?;
        Ok(run)
    }

    pub fn load(context: &Context, id: &str) -> Result<Self> {
        let unknown = || failure!("no program runs as session {}", text::quote(id));
        let session = Session::load(context, id)?.ok_or_else(unknown)?;
        let client = session.clients.first().ok_or_else(unknown)?.clone();
        Ok(Self { writer: Writer::main(id), client, session })
    }

    /// Keeps the session up to date until the program has exited, and then ends it.
    pub fn watch(&self, context: &Context) -> Result<()> {
        let (changes, mut next_look) = (self.changes(context), Instant::now());
        let held_from = Timestamp::now();
        while !context.system.is_dead(&self.client) {
            if Instant::now() >= next_look {
                let began = Instant::now();
                context.or_warn(self.note(context, "PostToolBatch", Kind::PostToolBatch));
                context.or_warn(self.renew(context, held_from));
                context.or_warn(reap::record_descendants(context, Some(&self.client)));
                changes.look(context);
                next_look = Instant::now() + SHORTEST_REST.max(began.elapsed() * REST_PER_LOOK);
            }
            std::thread::sleep(POLL);
        }
        self.end(context)?;
        changes.finish(context)
    }

    fn end(&self, context: &Context) -> Result<()> {
        self.note(context, "SessionEnd", Kind::SessionEnd { reason: "exit".into() })
    }

    fn note(&self, context: &Context, name: &str, kind: Kind) -> Result<()> {
        let event = Event::own(name, kind, self.writer.clone(), self.session.cwd.clone());
        ledger::note_from(context, &event, Some(self.client.clone())).map(drop)
    }

    /// What the command line claimed lasts as long as the program. What the program itself claims
    /// later lasts as long as it said.
    fn renew(&self, context: &Context, held_from: Timestamp) -> Result<()> {
        for posted in
            claims::all(context)?.iter().filter(|posted| posted.claim.writer == self.writer)
        {
            let ttl = Area::containing(&posted.claim.root).settings(context).claims.ttl;
            let expires = Timestamp::now() + ttl;
            if expires.since(posted.claim.expires) > ttl / 4 {
                posted.amend(context, |claim| {
                    claim.expires = expires;
                    let first = claim.holds.iter_mut().filter(|hold| hold.since <= held_from);
                    first.for_each(|hold| hold.expires = hold.expires.max(expires));
                })?;
            }
        }
        Ok(())
    }

    fn changes(&self, context: &Context) -> Watch {
        Watch::of_program(
            context,
            &self.writer,
            &paths::resolve(&self.session.cwd),
            self.session.started,
        )
    }
}
