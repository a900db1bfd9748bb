//! Reads and writes the claims of one repository.

use std::fs;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use memchr::memmem::Finder;

use super::{Area, Claim};
use crate::ledger::{Party, Writer};
use crate::store::{self, Lock};
use crate::{Context, IoResultExt, Result};

pub const BOARD: &str = "board";

/// With more names than this to search for, parsing every claim is quicker.
const MOST_SEARCHED: usize = 16;

/// A claim, with its writer as it stands now.
#[derive(Clone, Debug)]
pub struct Posted {
    pub claim: Claim,
    pub party: Party,
    /// False for a claim in another worktree of the repository.
    pub is_here: bool,
    pub(super) path: PathBuf,
}

impl Posted {
    fn new(context: &Context, claim: Claim, path: PathBuf, is_here: bool) -> Result<Self> {
        Ok(Self { party: Party::load(context, &claim.writer)?, claim, is_here, path })
    }

    /// Changes the claim as it is on the board now. `None` if it has gone.
    pub fn amend<R>(
        &self,
        context: &Context,
        change: impl FnOnce(&mut Claim) -> R,
    ) -> Result<Option<R>> {
        let store = context.store();
        let _lock = store.lock_shard(self.path.parent().unwrap_or(&self.path))?;
        let Some(mut claim) = store.read_or_set_aside::<Claim>(&self.path)? else {
            return Ok(None);
        };
        let result = change(&mut claim);
        store.write(&self.path, &claim).map(|()| Some(result))
    }
}

/// Every claim on this machine.
pub fn all(context: &Context) -> Result<Vec<Posted>> {
    let store = context.store();
    let mut posted = Vec::new();
    for folder in store::entries(&store.path(BOARD))?.into_iter().filter(|folder| folder.is_dir()) {
        for path in store.list(&folder)? {
            if let Some(claim) = context.or_warn(store.read_or_set_aside(&path)).flatten() {
                posted.push(Posted::new(context, claim, path, false)?);
            }
        }
    }
    Ok(posted)
}

/// The board as seen from one area.
pub struct Board<'a> {
    context: &'a Context,
    area: &'a Area,
    folder: PathBuf,
    checkout_key: String,
}

impl<'a> Board<'a> {
    pub fn of(context: &'a Context, area: &'a Area) -> Self {
        let folder = context.store().path(BOARD).join(area.repository_key());
        Self { context, area, folder, checkout_key: area.checkout_key() }
    }

    /// Makes a look at the board and a change to it one step.
    pub fn lock(&self) -> Result<Lock> {
        self.context.store().lock_shard(&self.folder)
    }

    fn path_of(&self, writer: &Writer) -> PathBuf {
        self.folder.join(format!("{}-{}.json", self.checkout_key, writer.key()))
    }

    /// The writer's claim in this area, if it has one.
    pub fn find(&self, writer: &Writer) -> Result<Option<Claim>> {
        self.context.store().read_or_set_aside(&self.path_of(writer))
    }

    /// The writer's claim in this area. One that has expired starts afresh, but for its holds.
    pub fn claim_of(&self, writer: &Writer) -> Result<Claim> {
        let fresh = || Claim::new(writer, self.area, self.area.settings(self.context).claims.ttl);
        Ok(match self.find(writer)? {
            Some(claim) if claim.has_expired() => {
                Claim { holds: claim.live_holds().cloned().collect(), ..fresh() }
            }
            known => known.unwrap_or_else(fresh),
        })
    }

    pub fn post(&self, _lock: &Lock, claim: &mut Claim) -> Result<()> {
        claim.forget_oldest();
        self.context.store().write(&self.path_of(&claim.writer), claim)
    }

    /// Changes the writer's claim and renews it.
    pub fn renew(&self, writer: &Writer, change: impl FnOnce(&mut Claim)) -> Result<()> {
        let lock = self.lock()?;
        let mut claim = self.claim_of(writer)?;
        claim.expires = crate::time::Timestamp::now() + self.area.settings(self.context).claims.ttl;
        claim.root = self.area.root().to_owned();
        change(&mut claim);
        self.post(&lock, &mut claim)
    }

    /// Every claim in the repository.
    pub fn claims(&self) -> Result<Vec<Posted>> {
        self.read(None, |_| true)
    }

    /// The claims in this very checkout.
    pub fn claims_here(&self) -> Result<Vec<Posted>> {
        Ok(self.claims()?.into_iter().filter(|posted| posted.is_here).collect())
    }

    /// The claims in the repository, but for `except`'s in this area, that may concern one of the
    /// files called `keys`. It searches their bytes and parses only the hits.
    pub fn concerning(&self, keys: &[&str], except: &Writer) -> Result<Vec<Posted>> {
        let except = self.path_of(except);
        if keys.len() > MOST_SEARCHED {
            return self.read(Some(&except), |_| true);
        }
        let field =
            |name: &&str| Finder::new(&format!("{}:", serde_json::Value::from(*name))).into_owned();
        let fields: Vec<_> = keys.iter().chain(&["holds"]).map(field).collect();
        self.read(Some(&except), |bytes| fields.iter().any(|field| field.find(bytes).is_some()))
    }

    fn read(
        &self,
        except: Option<&Path>,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> Result<Vec<Posted>> {
        let store = self.context.store();
        let (mut posted, mut bytes) = (Vec::new(), Vec::with_capacity(32 << 10));
        for path in
            store.list(&self.folder)?.into_iter().filter(|path| Some(path.as_path()) != except)
        {
            bytes.clear();
            // Through `take`, the standard library does not ask for the file's size first.
            let claim = match fs::File::open(&path)
                .and_then(|file| file.take(u64::MAX).read_to_end(&mut bytes))
            {
                Ok(_) if store::looks_whole(&bytes) && !is_wanted(&bytes) => continue,
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                read => {
                    read.cannot("read", &path).and_then(|_| store::parse(&path, &bytes)).map(Some)
                }
            };
            if let Some(claim) = self.context.or_warn(store.or_set_aside(claim)).flatten() {
                let is_here = path
                    .file_name()
                    .is_some_and(|name| name.to_string_lossy().starts_with(&self.checkout_key));
                posted.extend(self.context.or_warn(Posted::new(
                    self.context,
                    claim,
                    path,
                    is_here,
                )));
            }
        }
        Ok(posted)
    }
}
