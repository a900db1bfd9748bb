//! What speaks against writing a file that is on a neighbour's claim.

use mopup_base::text::{list_paths, quote_path};

use super::objection::{Objection, Topic};
use crate::claims::manual::exclusive_reason;
use crate::claims::{Claim, File, Posted, Touch, Touched};
use crate::collisions::facts::Surroundings;
use crate::ledger::Party;

const MOST_NAMED: usize = 3;

/// The writes to `file` by writers that have crashed, unless somebody has written it since.
pub fn crash_suspects<'a>(
    mine: &Claim,
    claims: &'a [Posted],
    file: &File,
) -> Vec<(&'a Posted, Touch<'a>)> {
    let here = || claims.iter().filter(|other| other.is_here && file.area.checkout.is_some());
    let cut_short: Vec<_> =
        here().filter_map(|other| Some((other, other.write_before_crash(&file.key)?))).collect();
    let Some(latest) = cut_short.iter().map(|(_, touch)| touch.at).max() else { return cut_short };
    let mut marks =
        here().map(|other| &other.claim).chain([mine]).filter_map(|claim| claim.mark(&file.key));
    if marks.any(|mark| mark.at > latest) { Vec::new() } else { cut_short }
}

/// What stands in the way of a write to `file` on this machine: an exclusive hold every time, and
/// the rest once.
pub fn obstacles<'a>(
    me: &Party,
    mine: &Claim,
    around: &'a Surroundings,
    file: &File,
) -> Vec<(&'a Posted, Touch<'a>)> {
    let beside = around.claims.iter().filter(|other| other.is_beside(me));
    let mut found: Vec<_> = beside
        .flat_map(|other| other.touches(&file.key).map(move |touch| (other, touch)))
        .collect();
    if around.uncommitted.contains(&file.key) {
        let suspects = crash_suspects(mine, &around.claims, file).into_iter();
        found.extend(suspects.filter(|(other, _)| other.party.is_neighbour_of(me)));
    }
    found.retain(|(_, touch)| touch.exclusive().is_some() || !file.never_collides(around.settings));
    found
}

pub fn object(me: &Party, mine: &Claim, around: &Surroundings, file: &File) -> Option<Objection> {
    let obstacles = obstacles(me, mine, around, file);
    let held_here = || {
        obstacles
            .iter()
            .find_map(|(other, touch)| Some(exclusive_reason(&other.party, touch.exclusive()?)))
    };
    if let Some(reason) = around.remote.exclusive(file).map(|held| held.reason()).or_else(held_here)
    {
        return Some(Objection {
            rule: "exclusive",
            reason: format!("stopped this write to {}: {reason}", quote_path(&file.relative)),
            advice: "Repeating it will not help. Work on something else, or ask the user.".into(),
            topics: Vec::new(),
        });
    }
    let sentences: Vec<_> = obstacles.iter().take(MOST_NAMED).map(sentence).collect();
    let facts = obstacles.iter().map(|(other, touch)| other.claim.fact(touch.stamp));
    (!obstacles.is_empty()).then(|| Objection {
        rule: "collision",
        reason: format!("stopped this write to {} once: {}.", quote_path(&file.relative), sentences.join("; ")),
        advice: "Read the file again and keep their changes. Then repeat the call, and it will go through.".into(),
        topics: vec![Topic::new("write", &file.key, facts)],
    })
}

fn sentence((other, touch): &(&Posted, Touch)) -> String {
    let (who, when) = (other.party.label(), touch.at.ago());
    match touch.how {
        _ if !other.party.standing.is_live() => {
            format!("{who} wrote it {when} and then crashed, so it may be half-edited")
        }
        Touched::Wrote => format!("{who} wrote it {when}"),
        Touched::Inferred => format!("{who} ran a command while it changed, {when}"),
        Touched::Writing => format!("{who} began writing it {when}"),
        Touched::Held(_) => format!("{who} claimed it {when}"),
    }
}

/// What to tell a writer, once for each file, when a live writer has changed it in another worktree
/// or on another machine.
pub fn heads_up(
    me: &Party,
    mine: &mut Claim,
    files: &[File],
    around: &Surroundings,
) -> Option<String> {
    let Surroundings { claims, remote, .. } = around;
    let elsewhere = claims.iter().filter(|other| {
        !other.is_here && other.party.standing.is_live() && other.party.writer != me.writer
    });
    let mut lines = Vec::new();
    for other in elsewhere {
        let is_news = |file: &&File| {
            other.claim.mark(&file.key).is_some()
                && Topic::new("elsewhere", &file.key, []).note_if_news(mine, me)
        };
        let shared: Vec<_> = files.iter().filter(is_news).map(|file| &file.relative).collect();
        if !shared.is_empty() {
            let (who, place) = (other.party.label(), quote_path(&other.claim.root));
            lines.push(format!(
                "{who} has also changed {}, in the worktree {place}.",
                list_paths(shared, 5)
            ));
        }
    }
    for (file, (who, verb)) in files.iter().filter_map(|file| Some((file, remote.sharer(file)?))) {
        if Topic::new("remote", &file.key, []).note_if_news(mine, me) {
            lines.push(format!("{who} has also {verb} {}.", quote_path(&file.relative)));
        }
    }
    lines.truncate(MOST_NAMED);
    (!lines.is_empty()).then(|| {
        format!("{} Expect a merge conflict, and keep your change there small.", lines.join(" "))
    })
}
