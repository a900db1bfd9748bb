//! What speaks against writing a file that is on a neighbour's claim.

use std::collections::BTreeSet;

use mopup_base::text::{list_paths, quote_path};
use mopup_git as git;

use super::objection::{Objection, Topic};
use crate::Context;
use crate::claims::manual::exclusive_reason;
use crate::claims::{Claim, File, Posted};
use crate::ledger::{Party, Standing};
use crate::remote::Seen;
use crate::settings::Loaded;

const MOST_NAMED: usize = 3;

/// One reason to stop a write once.
struct Sign {
    fact: String,
    sentence: String,
}

pub(crate) fn object(
    context: &Context,
    me: &Party,
    mine: &Claim,
    settings: &Loaded,
    files: &[File],
    others: &[Posted],
) -> Vec<Objection> {
    let neighbours =
        || others.iter().filter(|other| other.is_here && other.party.is_neighbour_of(me));
    let live = || neighbours().filter(|other| other.party.standing.is_live());
    let holds: Vec<_> = live()
        .flat_map(|other| other.claim.live_holds().map(move |hold| (other, hold, hold.matcher())))
        .collect();
    let half_edited = half_edited(context, mine, files, others);

    let object_to = |file: &File| {
        let holds = || holds.iter().filter(|(_, _, covers)| covers(&file.key));
        let name = quote_path(&file.relative);
        if let Some((other, hold, _)) = holds().find(|(_, hold, _)| hold.exclusive) {
            return Some(exclusive(file, &exclusive_reason(&other.party, hold)));
        }
        let mut signs: Vec<_> = live().flat_map(|other| signs_of_writing(other, file)).collect();
        signs.extend(holds().map(|(other, hold, _)| Sign {
            fact: other.claim.fact(hold.since.0),
            sentence: format!("{} claimed it {}", other.party.label(), hold.since.ago()),
        }));
        if half_edited.contains(&file.key) {
            signs.extend(neighbours().filter_map(|other| sign_of_crash(other, file)));
        }
        if signs.is_empty() || file.never_collides(settings) {
            return None;
        }
        let sentences: Vec<_> =
            signs.iter().take(MOST_NAMED).map(|sign| sign.sentence.as_str()).collect();
        Some(Objection {
            rule: "collision",
            reason: format!("stopped this write to {name} once: {}.", sentences.join("; ")),
            advice: "Read the file again and keep their changes. Then repeat the call, and it will go through.".into(),
            topics: vec![Topic::new("write", &file.key, signs.into_iter().map(|sign| sign.fact))],
        })
    };
    files.iter().filter_map(object_to).collect()
}

/// The exclusive claims of other machines.
pub(crate) fn object_remotely(remote: &Seen, files: &[File]) -> Vec<Objection> {
    files
        .iter()
        .filter_map(|file| Some(exclusive(file, &remote.exclusive(file)?.reason())))
        .collect()
}

fn exclusive(file: &File, reason: &str) -> Objection {
    Objection {
        rule: "exclusive",
        reason: format!("stopped this write to {}: {reason}", quote_path(&file.relative)),
        advice: "Repeating it will not help. Work on something else, or ask the user.".into(),
        topics: Vec::new(),
    }
}

fn signs_of_writing(other: &Posted, file: &File) -> impl Iterator<Item = Sign> {
    let sign = |stamp, what: String| Sign {
        fact: other.claim.fact(stamp),
        sentence: format!("{} {what}", other.party.label()),
    };
    let written = other.claim.mark(&file.key).map(|mark| match mark.inferred {
        true => sign(mark.stamp, format!("ran a command while it changed, {}", mark.at.ago())),
        false => sign(mark.stamp, format!("wrote it {}", mark.at.ago())),
    });
    let reservation =
        other.claim.reserved.get(&file.key).filter(|reservation| reservation.stands(&other.party));
    written.into_iter().chain(
        reservation.map(|reserved| {
            sign(reserved.stamp, format!("began writing it {}", reserved.at.ago()))
        }),
    )
}

fn sign_of_crash(other: &Posted, file: &File) -> Option<Sign> {
    let (at, stamp) = crashed_write(other, file)?;
    let sentence = format!(
        "{} wrote it {} and then crashed, so it may be half-edited",
        other.party.label(),
        at.ago()
    );
    Some(Sign { fact: other.claim.fact(stamp), sentence })
}

fn crashed_write(other: &Posted, file: &File) -> Option<(mopup_base::time::Timestamp, i64)> {
    if !other.is_here || other.party.standing != Standing::Crashed || other.claim.has_expired() {
        return None;
    }
    let under_way =
        other.claim.reserved.get(&file.key).filter(|reserved| reserved.turn == other.party.turn());
    under_way
        .map(|reserved| (reserved.at, reserved.stamp))
        .or(other.claim.mark(&file.key).map(|mark| (mark.at, mark.stamp)))
}

/// The keys of those files that a crashed writer was the last to write, and left uncommitted.
fn half_edited(
    context: &Context,
    mine: &Claim,
    files: &[File],
    others: &[Posted],
) -> BTreeSet<String> {
    let is_suspect = |file: &&File| {
        let Some((crashed_at, _)) =
            others.iter().filter_map(|other| crashed_write(other, file)).max()
        else {
            return false;
        };
        let claims =
            others.iter().filter(|other| other.is_here).map(|other| &other.claim).chain([mine]);
        file.area.checkout.is_some()
            && claims.filter_map(|claim| claim.mark(&file.key)).all(|mark| mark.at <= crashed_at)
    };
    let suspects: Vec<_> = files.iter().filter(is_suspect).collect();
    let Some(area) = suspects.first().map(|file| &file.area) else { return BTreeSet::new() };
    let pathspecs: Vec<_> = suspects.iter().map(|file| git::literal(&file.relative)).collect();
    let dirty = context.or_warn(git::status(area.root(), &pathspecs)).unwrap_or_default();
    dirty.iter().map(|change| area.key(&change.path)).collect()
}

/// What to tell a writer, once for each file, when a live writer has changed it in another worktree
/// or on another machine.
pub(crate) fn heads_up(
    me: &Party,
    mine: &mut Claim,
    files: &[File],
    others: &[Posted],
    remote: &Seen,
) -> Option<String> {
    let elsewhere = others.iter().filter(|other| {
        !other.is_here && other.party.standing.is_live() && other.party.writer != me.writer
    });
    let mut lines = Vec::new();
    for other in elsewhere.filter(|other| other.claim.root.is_dir()) {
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
