//! The client's temporary folders: `claude-UID/PROJECT/SESSION`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use mopup_base::time::Timestamp;
use mopup_base::{env, paths, store, walk};
use mopup_core::ledger::{self, Session};
use mopup_core::{Context, Result};
use mopup_os::Answer;

use super::{Item, Kind};
use crate::sweep::caches;

fn session_folders() -> Vec<PathBuf> {
    let mut roots = vec![std::env::temp_dir()];
    roots.extend(env::path("CLAUDE_CODE_TMPDIR"));
    // A test keeps to its own.
    roots.extend(env::text(mopup_os::SCOPE_VARIABLE).is_none().then(|| "/tmp".into()));
    let mut roots: Vec<_> = roots.iter().map(|it| paths::resolve(it)).collect();
    roots.sort();
    roots.dedup();
    let below = |folder: PathBuf| {
        store::folders(&folder).unwrap_or_default().into_iter().filter(|it| !it.is_symlink())
    };
    let is_clients = |folder: &PathBuf| match paths::name(folder).strip_prefix("claude") {
        Some("") => paths::IS_WINDOWS,
        Some(rest) => {
            rest.strip_prefix('-').is_some_and(|uid| uid.parse::<u32>().is_ok())
                && mopup_os::fs::is_own(folder)
        }
        None => false,
    };
    roots.into_iter().flat_map(below).filter(is_clients).flat_map(below).flat_map(below).collect()
}

pub(super) struct Living {
    sessions: Vec<ledger::Party>,
    /// A client runs whose session is not known, since it has no hooks and another config folder.
    has_stranger: bool,
}

impl Living {
    pub fn now(context: &Context) -> Result<Self> {
        let (sessions, table) = (ledger::live_sessions(context)?, context.system.scan()?);
        let known: BTreeSet<_> =
            sessions.iter().flat_map(|it| &it.session.clients).map(|it| it.pid).collect();
        let has_stranger = crate::reap::clients(context, &table)
            .iter()
            .any(|pid| !known.contains(pid) && context.system.in_scope(*pid));
        Ok(Self { sessions, has_stranger })
    }

    /// Whether the session that a folder is named after is known to be over, or cannot be running.
    pub fn lacks(&self, context: &Context, id: &str) -> Result<bool> {
        // After `/clear`, the client's tasks go on writing under the old id.
        let is_over = |it: Session| {
            !it.is_live(context)
                && !it.is_parked()
                && it.clients.iter().all(|it| context.system.is_alive(it) == Answer::No)
        };
        Ok(self.sessions.iter().all(|it| it.session.id != id)
            && Session::load(context, id)?
                .map_or(Session::is_uuid(id) && !self.has_stranger, is_over))
    }
}

pub(super) fn items(context: &Context) -> Result<Vec<Item>> {
    let (living, mut items) = (Living::now(context)?, Vec::new());
    for folder in session_folders() {
        if living.lacks(context, &paths::name(&folder))? {
            let times = walk::tree(&folder)
                .into_iter()
                .flatten()
                .filter_map(|it| it.metadata().ok()?.modified().ok());
            let size = caches::size_without_repository(&folder)?;
            items.push(Item {
                kind: Kind::Temporary,
                last_used: times.max().map_or_else(Timestamp::now, Timestamp::from),
                parts: Vec::from_iter(size.map(|bytes| (folder.clone(), bytes))),
                kept: None,
                checkout: None,
                path: folder,
            });
        }
    }
    let folders: Vec<_> = items.iter().map(|it| it.path.clone()).collect();
    if !folders.is_empty() {
        items
            .iter_mut()
            .zip(caches::holders(context, &folders)?)
            .for_each(|(item, user)| item.kept = user);
    }
    Ok(items)
}
