//! Claims that are made and released on purpose, by people, agents and tools that have no hooks.

use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::pattern::Pattern;
use mopup_base::text::{quote, quote_path, shell_word};
use mopup_base::time::{Timestamp, rough};
use mopup_base::{Problem, env, paths};

use super::hold::GLOB_CHARACTERS;
use super::{Area, Claim, ClaimFolder, File, Hold};
use crate::ledger::{Party, Session};
use crate::protocol::Writer;
use crate::{Context, Error, Result, bail};

/// A path or glob from the command line, as a hold.
pub struct Wanted {
    pub area: Area,
    pub hold: Hold,
}

impl Wanted {
    /// The leading parts that exist, or hold no wildcard, are a path. The rest is a glob.
    pub fn parse(
        context: &Context,
        cwd: &Path,
        text: &Path,
        exclusive: bool,
        ttl: Option<Duration>,
    ) -> Result<Self> {
        let (mut path, mut glob) = (cwd.to_owned(), PathBuf::new());
        for part in text.components() {
            let is_plain = !part.as_os_str().to_string_lossy().contains(GLOB_CHARACTERS)
                || matches!(part, std::path::Component::Prefix(_))
                || path.join(part).symlink_metadata().is_ok();
            if is_plain && glob.as_os_str().is_empty() { path.push(part) } else { glob.push(part) }
        }
        let File { area, key, .. } = File::reached_by(&path);
        let glob = match glob.as_os_str().is_empty() {
            true => (path.is_dir() || text.to_string_lossy().ends_with(std::path::is_separator))
                .then(|| "**".to_owned()),
            false => Some(area.key(&glob)),
        };
        glob.as_deref().map(Pattern::anchored).transpose().map_err(Error::Usage)?;
        let since = Timestamp::now();
        let expires = since + ttl.unwrap_or_else(|| area.settings(context).claims.ttl);
        Ok(Self { hold: Hold { path: key, glob, exclusive, since, expires }, area })
    }
}

/// Who a command acts for: the session called `name`, else the one whose shell this is, else the user.
///
/// `name` may be an id, the name that a client shows, or the start of an id as messages print it.
/// Any other name stands for itself.
pub fn acting_writer(context: &Context, name: Option<&str>) -> Result<Writer> {
    let Some(name) = name else {
        let own = crate::ledger::enclosing_sessions(context).into_iter().next().or_else(env::user);
        return Ok(Writer::main(own.as_deref().unwrap_or("user")));
    };
    if Session::load(context, name)?.is_some() {
        return Ok(Writer::main(name));
    }
    let is_called = |session: &Session| {
        (name.len() >= 8 && session.id.len() == 36 && session.id.starts_with(name))
            || session.status(context).is_some_and(|status| status.name.as_deref() == Some(name))
    };
    match Session::all(context)?.into_iter().filter(is_called).collect::<Vec<_>>().as_slice() {
        [] => Ok(Writer::main(name)),
        [session] => Ok(Writer::main(&session.id)),
        several => {
            let ids: Vec<_> = several.iter().map(|session| quote(&session.id)).collect();
            Err(Problem::Ambiguous(name.to_owned(), ids).into())
        }
    }
}

/// Takes all of `wanted`, or none of it if a neighbour has an exclusive claim in the way.
pub fn claim(context: &Context, writer: &Writer, wanted: &[Wanted]) -> Result<()> {
    // Only this function adds holds, so one lock makes the check good for all repositories at once.
    let _lock = context.store().lock("holds", mopup_base::store::LOCK_DEADLINE)?;
    let me = Party::load(context, writer)?;
    if !me.standing.is_live() {
        bail!("{} has ended, so its claims would not count", me.label());
    }
    for Wanted { area, hold } in wanted {
        for other in ClaimFolder::of(context, area).claims_here()? {
            let in_the_way =
                other.claim.live_holds().find(|theirs| theirs.exclusive && theirs.overlaps(hold));
            if let Some(theirs) = in_the_way.filter(|_| other.is_beside(&me)) {
                bail!(
                    "cannot claim {}: {}",
                    quote_path(hold.to_string()),
                    exclusive_reason(&other.party, theirs)
                );
            }
        }
    }
    wanted.iter().try_for_each(|Wanted { area, hold }| {
        ClaimFolder::of(context, area).renew(writer, |claim| {
            claim.holds.retain(|held| {
                (&held.path, &held.glob) != (&hold.path, &hold.glob) && held.expires > hold.since
            });
            claim.holds.push(hold.clone());
        })
    })
}

/// Who holds it, for how long, and how that is lifted.
pub fn exclusive_reason(holder: &Party, hold: &Hold) -> String {
    format!(
        "{} has an exclusive claim on {} for another {}. {}",
        holder.label(),
        quote_path(hold.to_string()),
        rough(hold.expires.since(Timestamp::now())),
        how_to_lift(holder)
    )
}

pub(crate) fn how_to_lift(holder: &Party) -> String {
    format!(
        "A person can lift this with `mopup release --session {}`.",
        shell_word(holder.handle())
    )
}

/// Takes what lies under `wanted` off the claims of a session and its subagents; with nothing
/// wanted, everything. Returns the paths and globs that were released.
pub fn release(context: &Context, session: &str, wanted: &[Wanted]) -> Result<Vec<PathBuf>> {
    let mut released = Vec::new();
    for posted in
        super::all(context)?.iter().filter(|posted| posted.claim.writer.session == session)
    {
        let here: Vec<_> =
            wanted.iter().filter(|wanted| wanted.area.root() == posted.claim.root).collect();
        let matchers: Vec<_> = here.iter().map(|wanted| wanted.hold.matcher()).collect();
        let goes = |key: &str| wanted.is_empty() || matchers.iter().any(|covers| covers(key));
        let take = |claim: &mut Claim| {
            let holds = claim.holds.extract_if(.., |hold| goes(&hold.to_string()));
            let mut keys: Vec<_> = holds.map(|hold| hold.to_string()).collect();
            keys.extend(claim.files.remove_if(goes));
            keys.extend(claim.reserved.extract_if(.., |key, _| goes(key)).map(|(key, _)| key));
            if wanted.is_empty() {
                keys.extend(claim.stashes.drain(..).map(|commit| format!("stash {commit}")));
                claim.expires = Timestamp::now();
            }
            keys
        };
        let keys = posted.amend(context, take)?.unwrap_or_default();
        released.extend(keys.iter().map(|key| posted.claim.root.join(paths::decode(key))));
    }
    released.sort();
    released.dedup();
    Ok(released)
}
