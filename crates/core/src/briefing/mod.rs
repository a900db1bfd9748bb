//! Tells a session that has just started who else works in its checkout.

mod glance;
mod lines;
mod other_machines;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use lines::MOST_FILES;
use mopup_base::paths;
use mopup_base::text::{list_paths, quote_path};
use mopup_git as git;

use crate::claims::{Area, Claim, ClaimFolder, Posted};
use crate::config::Policy;
use crate::ledger::{Party, Standing};
use crate::{Context, Result};

pub use glance::{Glance, glance};
pub use lines::{doings, shortened};
pub use other_machines::catch_up;

/// Posts the writer's claim on the checkout at `cwd`, and returns its briefing, if there is anything to say.
pub fn arrive(context: &Context, me: &Party, cwd: &Path) -> Result<Option<String>> {
    let cwd = paths::resolve(cwd);
    let area = Area::containing(&cwd);
    let folder = ClaimFolder::of(context, &area);
    folder.renew(&me.writer, |_| {})?;

    let mut claims = folder.claims_here()?;
    claims.sort_by_key(|posted| std::cmp::Reverse(posted.claim.expires));
    let (live, gone): (Vec<_>, Vec<_>) =
        claims.into_iter().partition(|posted| posted.party.standing.is_live());
    let mut sections = Vec::new();
    let neighbours = neighbour_lines(me, &live, area.checkout.is_none().then_some(&cwd));
    if !neighbours.is_empty() {
        let place = if area.checkout.is_some() { area.root() } else { &cwd };
        sections.push(format!(
            "others are working in {}:\n{}\nRead their files afresh before you edit them.{}",
            quote_path(place),
            shortened(neighbours),
            how_to_share(context, &area).unwrap_or_default()
        ));
    }
    let leftovers =
        context.or_warn(leftover_lines(context, &area, &gone, &live)).unwrap_or_default();
    if !leftovers.is_empty() {
        sections
            .push(format!("uncommitted work was left in this checkout:\n{}", shortened(leftovers)));
    }
    sections
        .extend(context.or_warn(other_machines::for_arrival(context, &area, &me.writer)).flatten());
    Ok(Some(sections.join("\n")).filter(|text| !text.is_empty()))
}

fn how_to_share(context: &Context, area: &Area) -> Option<String> {
    let policy = context.settings_in(area.checkout.as_ref()?).policy;
    let meaning = match policy {
        Policy::OneFolder => "stay in this folder",
        Policy::Worktrees => "make changes in a worktree",
        Policy::Either => "work here or in a worktree",
    };
    Some(format!(
        "\nThe policy is {policy}: {meaning}. `mopup commit -m MESSAGE` commits only your own lines, and `mopup pull` pulls with no stash."
    ))
}

/// Outside any repository only what lies `within` the session's folder concerns it.
fn neighbour_lines(me: &Party, live: &[Posted], within: Option<&PathBuf>) -> Vec<String> {
    let is_near = |path: &Path| within.is_none_or(|folder| path.starts_with(folder));
    let (mut lines, mut named) = (Vec::new(), BTreeSet::new());
    for Posted { party, .. } in live.iter().filter(|posted| posted.party.is_neighbour_of(me)) {
        if !named.insert(&party.writer) {
            continue;
        }
        // A session's finished subagents have claims of their own.
        let claims =
            || live.iter().filter(|it| it.party.writer == party.writer).map(|it| &it.claim);
        let current = || claims().filter(|claim| !claim.has_expired());
        let (mut seen, may_repeat) = (HashSet::new(), current().count() > 1);
        let written = current().flat_map(|claim| claim.files.latest_first()).map(|(path, _)| path);
        let is_new = |path: &PathBuf| !may_repeat || seen.insert(path.clone());
        let files: Vec<_> = written.filter(|path| is_near(path)).filter(is_new).collect();
        let held = |exclusive| {
            let holds = claims().flat_map(Claim::live_holds).filter(|it| it.exclusive == exclusive);
            Vec::from_iter(holds.map(|it| paths::decode(&it.to_string())).filter(|it| is_near(it)))
        };
        let mut doing = doings(&files, &held(false), &held(true));
        if doing.is_empty() {
            let is_present =
                within.is_none_or(|folder| paths::resolve(&party.session.cwd) == *folder);
            if !is_present || current().next().is_none() {
                continue;
            }
            doing = "has written nothing yet".into();
        }
        let since = claims().map(|claim| claim.since).min().unwrap_or_default();
        lines.push(format!("- {}, here since {}: {doing}", party.label(), since.ago()));
    }
    lines
}

/// What sessions that are gone left uncommitted. Each is named in one briefing only.
fn leftover_lines(
    context: &Context,
    area: &Area,
    gone: &[Posted],
    live: &[Posted],
) -> Result<Vec<String>> {
    let is_untold = |it: &&Posted| !it.claim.announced && !it.claim.files.is_empty();
    let gone: Vec<_> = gone.iter().filter(is_untold).collect();
    if gone.is_empty() || area.checkout.is_none() {
        return Ok(Vec::new());
    }
    let written = gone.iter().flat_map(|posted| posted.claim.files.latest_first());
    let pathspecs = git::literals_if_few(written.map(|(path, _)| path));
    let dirty = git::status(area.root(), &pathspecs)?;
    let mut lines = Vec::new();
    for posted in gone {
        let is_left = |path: &&PathBuf| {
            let key = area.key(path);
            let taken_over = |at| {
                live.iter().any(|other| other.claim.mark(&key).is_some_and(|mark| mark.at > at))
            };
            posted.claim.files.get(&key).is_some_and(|mark| !taken_over(mark.at))
        };
        let files: Vec<_> = dirty.iter().map(|change| &change.path).filter(is_left).collect();
        let was_told = posted.amend(context, |it| std::mem::replace(&mut it.announced, true))?;
        if was_told == Some(false) && !files.is_empty() {
            let how = match posted.party.standing {
                Standing::Crashed => "crashed, and may have left these half-edited",
                _ => "ended, and left",
            };
            let who = posted.party.label();
            lines.push(format!("- {who} {how}: {}", list_paths(files, MOST_FILES)));
        }
    }
    Ok(lines)
}
