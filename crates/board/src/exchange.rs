//! One exchange with the server, for every repository that is followed.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use mopup_base::journal::{Entry, Logged};
use mopup_base::store::{self, Lock};
use mopup_base::text::{quote, quote_path};
use mopup_base::time::{MINUTE, Timestamp};
use mopup_core::claims::Area;
use mopup_core::remote::{Followed, Link, REMOTE};
use mopup_core::{Context, Result, mail};

use crate::copy::LocalCopy;
use crate::local::{self, Local, Machine, Own};
use crate::naming;
use crate::plan::{Withheld, plan};
use crate::record::{Field, Kind, Record, hash};
use crate::server::{Server, Trouble};

/// How long a repository that nobody works in is followed after a command asked about it.
const ASKED_FOR: Duration = MINUTE.saturating_mul(10);
/// How long an exclusive claim is tried again while others keep arriving just before it.
const CONTEND_FOR: Duration = Duration::from_secs(5);
/// Copies are read afresh this often, which mends one that was damaged on disk.
const TRUST_MEMORY_FOR: Duration = MINUTE;

/// One process at a time exchanges. This waits out one that is meeting a silent server.
pub fn lock(context: &Context) -> Result<Lock> {
    context.store().lock("remote-exchange", Duration::from_secs(15))
}

#[derive(Default)]
pub struct Outcome {
    pub problem: Option<String>,
    pub has_active_session: bool,
    /// This machine has records that belong on the server.
    pub has_records: bool,
}

/// What one exchange leaves for the next.
pub struct Exchange {
    /// Tells whether another process has exchanged since this one last did.
    mark: String,
    server: Option<Server>,
    /// Of the settings that `server` was reached with.
    settings_hash: u64,
    copies: BTreeMap<String, LocalCopy>,
    loaded: Instant,
    /// Whether holders are told by mail of a hold that cannot be shared.
    sends_mail: bool,
}

impl Exchange {
    pub fn new() -> Self {
        let mark = format!("{}-{}", std::process::id(), Timestamp::now().0);
        let (copies, loaded) = (BTreeMap::new(), Instant::now());
        Self { mark, server: None, settings_hash: 0, copies, loaded, sends_mail: true }
    }

    /// For a command that itself tells the holder of a hold that cannot be shared.
    pub fn without_mail() -> Self {
        Self { sends_mail: false, ..Self::new() }
    }

    pub fn copy(&self, repository: &str) -> Option<&LocalCopy> {
        self.copies.get(repository)
    }

    /// `asked` are followed even if nobody works in them. Trouble with the server is no error.
    pub fn run(&mut self, context: &Context, _lock: &Lock, asked: &[&Area]) -> Result<Outcome> {
        let machine = Machine::load(context)?;
        let mut link = self.load_link(context)?;
        let mut locals = local::gather(context, &machine)?;
        for (key, local) in &locals {
            link.repositories.entry(key.clone()).or_default().root.clone_from(&local.root);
        }
        for area in asked.iter().filter(|area| area.checkout.is_some()) {
            let followed = link.repositories.entry(area.repository_key()).or_default();
            (followed.root, followed.asked) = (area.root().to_owned(), Timestamp::now());
        }

        let mut trouble = self.connect(context).err();
        let (mut outcome, mut idle) = (Outcome::default(), Vec::new());
        for (key, followed) in &mut link.repositories {
            let is_used = locals.contains_key(key) || followed.asked.is_within(ASKED_FOR);
            let mut local = locals.remove(key).unwrap_or_default();
            let lifts = local::lifts(context, key)?;
            local.records.extend(lifts.iter().map(|it| Own { record: it.clone(), writer: None }));
            context.or_warn(naming::refresh(followed));
            let mut copy =
                self.copies.remove(key).map_or_else(|| LocalCopy::load(context, key), Ok)?;
            let mut is_settled = false;
            if let Some(server) = &mut self.server {
                let mut exchange = RepositoryExchange {
                    context,
                    server,
                    machine: &machine,
                    key,
                    followed,
                    copy: &mut copy,
                    sends_mail: self.sends_mail,
                };
                match exchange.run(&local, &lifts) {
                    Ok(()) => is_settled = true,
                    Err(met) => {
                        self.server.take_if(|_| met.is_unreachable);
                        trouble = Some(met);
                    }
                }
            }
            copy.save(context, &lifts)?;
            if followed.is_fresh() {
                mopup_core::briefing::catch_up(context, key)?;
            }
            self.copies.insert(key.clone(), copy);
            outcome.has_active_session |= local.has_active_session;
            outcome.has_records |= !local.records.is_empty();
            if !is_used && lifts.is_empty() && (is_settled || followed.fetched.is_none()) {
                idle.push(key.clone());
            }
        }
        for key in idle {
            link.repositories.remove(&key);
            self.copies.remove(&key);
            forget(context, &key)?;
        }

        outcome.problem = trouble.map(|trouble| trouble.message);
        link.reached = self.server.as_ref().map(|_| Timestamp::now()).or(link.reached);
        if link.problem != outcome.problem {
            let news = outcome.problem.as_deref().unwrap_or("the server is back");
            context.log(Entry::of(Logged::Board, format!("{}: {news}", link.server)));
            link.problem.clone_from(&outcome.problem);
        }
        link.save(context).map(|()| outcome)
    }

    /// Drops what was remembered if it may no longer be what is on disk.
    fn load_link(&mut self, context: &Context) -> Result<Link> {
        let (mut link, server) = (Link::load(context)?, context.settings().board.url.to_string());
        if link.server != server {
            // A link that was never written has no copy, and perhaps a session that waits for one.
            link.repositories.keys().try_for_each(|key| forget(context, key))?;
            link = Link { server, ..Link::default() };
        }
        if link.last_writer != self.mark || self.loaded.elapsed() > TRUST_MEMORY_FOR {
            (self.copies, self.loaded) = (BTreeMap::new(), Instant::now());
        }
        link.last_writer.clone_from(&self.mark);
        Ok(link)
    }

    fn connect(&mut self, context: &Context) -> Result<(), Trouble> {
        let board = &context.settings().board;
        let settings = hash(&[&board.url.with_secret(), &board.ca_file]);
        if self.server.is_none() || self.settings_hash != settings {
            (self.server, self.settings_hash) = (None, settings);
            let mut server = Server::connect(board, &context.dirs.home)?;
            server.list(&[])?;
            self.server = Some(server);
        }
        Ok(())
    }
}

/// Removes the copy of a repository. Only a folder that is listed in the state folder can go.
fn forget(context: &Context, key: &str) -> Result<()> {
    let folders = store::entries(&context.store().path(REMOTE))?;
    let mut own = folders.iter().filter(|folder| folder.file_name() == Some(key.as_ref()));
    own.try_for_each(|folder| context.store().remove_folder(folder))
}

struct RepositoryExchange<'a> {
    context: &'a Context,
    server: &'a mut Server,
    machine: &'a Machine,
    key: &'a str,
    followed: &'a mut Followed,
    copy: &'a mut LocalCopy,
    sends_mail: bool,
}

impl RepositoryExchange<'_> {
    fn run(&mut self, local: &Local, lifts: &[Record]) -> Result<(), Trouble> {
        self.leave_former_rooms()?;
        let began = Instant::now();
        while !self.attempt(local, lifts)? {
            if began.elapsed() > CONTEND_FOR {
                return Err(Trouble::refusal("too many machines are claiming at once"));
            }
        }
        Ok(())
    }

    fn is_own(&self, field: &Field) -> bool {
        field.id == self.machine.id_in(self.key, field.id.kind, field.id.subject)
    }

    fn leave_former_rooms(&mut self) -> Result<(), Trouble> {
        let rooms = &self.followed.former_rooms;
        if !rooms.is_empty() {
            let listing = self.server.list(rooms)?;
            let all = listing.rooms.iter().flat_map(|room| fields(room));
            let own: Vec<_> =
                all.filter(|(_, field)| self.is_own(field)).map(|(text, _)| text).collect();
            self.server.change(rooms, &[], &own, &[])?;
            self.followed.former_rooms.clear();
        }
        Ok(())
    }

    /// False if another machine's exclusive claim arrived between the listing and the change.
    fn attempt(&mut self, local: &Local, lifts: &[Record]) -> Result<bool, Trouble> {
        let rooms = &self.followed.rooms;
        let listing = self.server.list(rooms)?;
        let (mut theirs, mut posted) = (BTreeMap::new(), Vec::new());
        for (room, listed) in rooms.iter().zip(&listing.rooms) {
            let (own, other): (Vec<_>, Vec<_>) =
                fields(listed).partition(|(_, field)| self.is_own(field));
            for (text, field) in
                other.into_iter().filter(|(_, field)| field.id.machine != self.machine.id)
            {
                theirs.entry(field.id).or_insert((room.as_str(), text, field));
            }
            posted.push(own);
        }
        self.copy.fetch(self.server, &theirs, listing.skew)?;
        self.followed.fetched = Some(Timestamp::now());

        let others = self.copy.others(lifts);
        let plan = plan(&local.records, &posted, &others);
        if self.sends_mail {
            for (own, why) in &plan.withheld {
                self.context.or_warn(tell(self.context, own, why));
            }
        }
        if plan.add.is_empty() && plan.withdraw.is_empty() {
            return Ok(true);
        }
        let all = listing.rooms.iter().flat_map(|room| room.split(' '));
        let seen: Vec<_> = all.filter(|text| text.starts_with("x.")).collect();
        let add: Vec<_> = plan.add.iter().map(|record| record.encode(listing.skew)).collect();
        let remove = [plan.withdraw.as_slice(), &plan.replace].concat();
        let changed = self.server.change(rooms, &seen, &remove, &add);
        // A server that takes nothing new can still be relieved of what has been released.
        if changed.as_ref().is_err_and(|met| !met.is_unreachable) && !plan.withdraw.is_empty() {
            self.server.change(rooms, &[], &plan.withdraw, &[])?;
        }
        changed
    }
}

fn fields(listed: &str) -> impl Iterator<Item = (&str, Field)> {
    listed.split(' ').filter_map(|text| Some((text, Field::parse(text)?)))
}

/// Tells a holder, once, that its hold does not count on other machines.
fn tell(context: &Context, own: &Own, why: &Withheld) -> Result<()> {
    let (Some(writer), Some(held)) = (&own.writer, own.record.held()) else { return Ok(()) };
    let (cause, why) = match why {
        Withheld::Rival(theirs) => ("rival", theirs.reason()),
        Withheld::LiftedOn(machine) => {
            ("lift", format!("a person on machine {} lifted it.", quote(machine)))
        }
    };
    if mail::note_if_news(context, &writer.session, &format!("{cause} {}", own.record.id.subject))?
    {
        let kind = if own.record.id.kind == Kind::Exclusive { "exclusive claim" } else { "claim" };
        let what = quote_path(held.hold.to_string());
        let message = format!("your {kind} on {what} does not count on other machines: {why}");
        context.log(Entry::of(Logged::Board, &message).session(&writer.session));
        mail::send(context, writer, message)?;
    }
    Ok(())
}
