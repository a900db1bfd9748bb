//! Reads and writes the claims of one repository.

use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::PathBuf;

use mopup_base::store::{self, Lock, Slot, Stored};
use mopup_base::time::Timestamp;
use mopup_os::Opener;

use super::digest::Search;
use super::{Area, Claim, Posted};
use crate::protocol::Writer;
use crate::{Context, IoResultExt, Result};

/// With more names than this to search for, parsing every claim is quicker.
const MOST_SEARCHED: usize = 256;
/// It holds the digest of a claim on 500 files.
const FIRST_READ_BYTES: usize = 4096;

/// Every claim on this machine.
pub fn all(context: &Context) -> Result<Vec<Posted>> {
    let store = context.store();
    let mut posted = Vec::new();
    for folder in store::folders(&store.path(Claim::FOLDER))? {
        for slot in store.slots_in(&folder)? {
            if let Some(claim) = slot.load_or_warn() {
                posted.push(Posted::new(context, claim, slot.path, false)?);
            }
        }
    }
    Ok(posted)
}

/// The claims of one repository, as seen from one of its checkouts.
pub struct ClaimFolder<'a> {
    context: &'a Context,
    area: &'a Area,
    folder: PathBuf,
    checkout_key: String,
}

impl<'a> ClaimFolder<'a> {
    pub fn of(context: &'a Context, area: &'a Area) -> Self {
        let folder = context.store().path(Claim::FOLDER).join(area.repository_key());
        Self { context, area, folder, checkout_key: area.checkout_key() }
    }

    /// Makes a look at the claims and a change to them one step.
    pub(crate) fn lock(&self) -> Result<Lock> {
        self.context.store().lock_shard(&self.folder)
    }

    fn name_of(&self, writer: &Writer) -> String {
        format!("{}-{}.json", self.checkout_key, writer.key())
    }

    fn slot_of(&self, writer: &Writer) -> Slot<'a, Claim> {
        self.context.store().slot_at(self.folder.join(self.name_of(writer)))
    }

    /// The writer's claim in this area, if it has one.
    pub(crate) fn find(&self, writer: &Writer) -> Result<Option<Claim>> {
        self.slot_of(writer).load()
    }

    /// The writer's claim in this area. One that has expired starts afresh, but for its holds.
    pub(crate) fn claim_of(&self, writer: &Writer) -> Result<Claim> {
        let fresh = || Claim::new(writer, self.area, self.area.settings(self.context).claims.ttl);
        Ok(match self.find(writer)? {
            Some(claim) if claim.has_expired() => {
                Claim { holds: claim.live_holds().cloned().collect(), ..fresh() }
            }
            known => known.unwrap_or_else(fresh),
        })
    }

    pub(crate) fn post(&self, _lock: &Lock, claim: &mut Claim) -> Result<()> {
        claim.forget_oldest();
        let slot = self.slot_of(&claim.writer);
        // A person's hold still counts after a restart.
        if claim.holds.is_empty() { slot.save_lazily(claim) } else { slot.save(claim) }
    }

    /// Changes the writer's claim and renews it.
    pub fn renew(&self, writer: &Writer, change: impl FnOnce(&mut Claim)) -> Result<()> {
        let lock = self.lock()?;
        let mut claim = self.claim_of(writer)?;
        claim.expires = Timestamp::now() + self.area.settings(self.context).claims.ttl;
        claim.root = self.area.root().to_owned();
        change(&mut claim);
        self.post(&lock, &mut claim)
    }

    /// Every claim in the repository.
    pub fn claims(&self) -> Result<Vec<Posted>> {
        self.read(None, None)
    }

    /// The claims in this very checkout.
    pub fn claims_here(&self) -> Result<Vec<Posted>> {
        Ok(self.claims()?.into_iter().filter(|posted| posted.is_here).collect())
    }

    /// The claims in the repository, but for `except`'s in this area, that may concern one of the
    /// files called `keys`. Of the others it reads only the digest.
    pub(crate) fn concerning(&self, keys: &[&str], except: &Writer) -> Result<Vec<Posted>> {
        let search = (keys.len() <= MOST_SEARCHED).then(|| Search::for_keys(keys));
        self.read(Some(except), search.as_ref())
    }

    fn read(&self, except: Option<&Writer>, search: Option<&Search>) -> Result<Vec<Posted>> {
        let (listing, opener) = match (fs::read_dir(&self.folder), Opener::of(&self.folder)) {
            (Ok(listing), Ok(opener)) => (listing, opener),
            (Err(error), _) | (_, Err(error)) if error.kind() == ErrorKind::NotFound => {
                return Ok(Vec::new());
            }
            (Err(error), _) | (_, Err(error)) => return Err(error).cannot("list", &self.folder),
        };
        let except = except.map(|writer| OsString::from(self.name_of(writer)));
        let (context, mut posted, mut bytes) = (self.context, Vec::new(), Vec::new());
        for entry in listing {
            let name = entry.cannot("list", &self.folder)?.file_name();
            if !name.as_encoded_bytes().ends_with(b".json") || except.as_ref() == Some(&name) {
                continue;
            }
            let file = opener.open(&name);
            let read = match file.and_then(|file| read_if_wanted(file, search, &mut bytes)) {
                Ok(false) => continue,
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                read => read,
            };
            let slot = context.store().slot_at(self.folder.join(&name));
            let claim = read.cannot("read", &slot.path).and_then(|_| slot.load_from(&bytes));
            if let Some(claim) = context.or_warn(claim).flatten() {
                let is_here = name.as_encoded_bytes().starts_with(self.checkout_key.as_bytes());
                posted.extend(context.or_warn(Posted::new(context, claim, slot.path, is_here)));
            }
        }
        posted.sort_unstable_by(|one, other| one.path.as_os_str().cmp(other.path.as_os_str()));
        Ok(posted)
    }
}

/// Fills `bytes` with the claim in `file`, and returns true, unless its digest rules it out.
fn read_if_wanted(
    mut file: fs::File,
    search: Option<&Search>,
    bytes: &mut Vec<u8>,
) -> io::Result<bool> {
    bytes.resize(FIRST_READ_BYTES, 0);
    let length = file.read(bytes)?;
    bytes.truncate(length);
    let is_ruled_out = |bytes: &[u8]| search.is_some_and(|search| search.rules_out(bytes));
    if length == FIRST_READ_BYTES && is_ruled_out(bytes) {
        return Ok(false);
    }
    if !store::looks_whole::<Claim>(bytes) {
        file.read_to_end(bytes)?;
    }
    Ok(!(store::looks_whole::<Claim>(bytes) && is_ruled_out(bytes)))
}
