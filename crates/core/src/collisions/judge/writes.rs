//! What speaks against writing a file that is on a neighbour's claim.

use mopup_base::store;
use mopup_base::text::{list_paths, quote_path};
use mopup_history::Undone;

use super::lines;
use super::objection::{Objection, Topic};
use crate::claims::manual::exclusive_reason;
use crate::claims::{Claim, File, Posted, Touch, Touched};
use crate::collisions::facts::{Inside, Surroundings};
use crate::collisions::intent::Intent;
use crate::collisions::reads::Read;
use crate::ledger::Party;

const MOST_NAMED: usize = 3;
const MOST_FACTS: usize = 100;

/// The writes to `file` by writers that have crashed, unless somebody has written it since.
fn crash_suspects<'a>(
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
    let inside = around.insides.get(&file.key);
    if inside.is_some_and(|inside| inside.is_clean == Some(false)) {
        let suspects = crash_suspects(mine, &around.claims, file).into_iter();
        found.extend(suspects.filter(|(other, _)| other.party.is_neighbour_of(me)));
    }
    found.retain(|(_, touch)| touch.exclusive().is_some() || !file.never_collides(around.settings));
    found.retain(|(other, touch)| match inside.and_then(|it| lines::deeds(it, other, touch)) {
        _ if !is_done(touch) => true,
        Some(deeds) => !deeds.is_empty(),
        None => {
            let base = other.claim.mark(&file.key).and_then(|mark| mark.base);
            lines::is_sure(other, touch) && inside.is_none_or(|it| !it.is_committed_since(base))
        }
    });
    found
}

fn is_done(touch: &Touch) -> bool {
    matches!(touch.how, Touched::Wrote | Touched::Inferred)
}

/// Notes the files that the writer now knows to be shared.
pub fn note_acquaintance(me: &Party, mine: &mut Claim, around: &Surroundings, files: &[File]) {
    for file in files {
        if obstacles(me, mine, around, file)
            .iter()
            .any(|(_, it)| !matches!(it.how, Touched::Held(_)))
        {
            Topic::new("shared", &file.key, []).note_if_news(mine, me);
        }
    }
}

pub fn object(
    me: &Party,
    mine: &Claim,
    around: &Surroundings,
    file: &File,
    intent: &Intent,
) -> Option<Objection> {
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
    let nothing = Inside::default();
    let inside = around.insides.get(&file.key).unwrap_or(&nothing);
    let Stakes { unread, undone, is_foreseen } = Stakes::of(me, obstacles, inside, intent);
    let (name, overwrites) = (quote_path(&file.relative), matches!(intent, Intent::Overwrites(_)));
    let verb = if overwrites { "drop" } else { "change" };
    let harm = undone.iter().take(MOST_NAMED).map(|(other, undone)| {
        format!("would {}", lines::describe(verb, &other.party.label(), undone, inside))
    });
    let harm = Vec::from_iter(harm).join("\nIt also ");
    // Only Claude Code reports every read, and none shows what is no text.
    if overwrites && !undone.is_empty() && inside.is_text && me.session.product.is_claude() {
        return Some(Objection {
            rule: "collision",
            reason: format!("stopped this write to {name}: it {harm}"),
            advice: "Read the whole file again. Then change only your part with an Edit, or write it with their lines kept.".into(),
            topics: Vec::new(),
        });
    }

    // Where it is known what the call leaves alone, it is enough to be told once that a file is shared.
    let (harmless, risky): (Vec<_>, Vec<_>) = unread.into_iter().partition(|(other, touch)| {
        let spares_any = matches!(intent, Intent::Edits(_));
        match touch.how {
            Touched::Held(_) => false,
            _ if !other.party.standing.is_live() => false,
            Touched::Writing => spares_any,
            _ => is_foreseen || matches!(intent, Intent::Edits(edits) if edits.is_empty()),
        }
    });
    let is_acquainted = mine.warned.contains_key(&Topic::new("shared", &file.key, []).name);
    let mut topics = Vec::new();
    if !is_acquainted && (!harmless.is_empty() || !risky.is_empty()) {
        topics.push(Topic::new("first", &file.key, []));
    }
    if !risky.is_empty() {
        let facts = risky.iter().map(|(other, touch)| other.claim.fact(touch.stamp));
        topics.push(Topic::new("write", &file.key, facts));
    }
    if !undone.is_empty() {
        let fact = |it: &&Undone| {
            store::key(&[it.deed.change.as_bytes(), it.text.as_deref().unwrap_or_default()])
        };
        let facts = undone.iter().flat_map(|(_, undone)| undone).take(MOST_FACTS).map(fact);
        topics.push(Topic::new("lines", &file.key, facts));
        return Some(Objection {
            rule: "collision",
            reason: format!("stopped this write to {name} once: it {harm}"),
            advice: "Leave those lines as they are if you can. If your change needs them changed, repeat the call, and it will go through.".into(),
            topics,
        });
    }
    let sentences: Vec<_> = risky.iter().chain(&harmless).take(MOST_NAMED).map(sentence).collect();
    (!topics.is_empty()).then(|| Objection {
        rule: if risky.is_empty() { "shared-file" } else { "collision" },
        reason: format!("stopped this write to {name} once: {}.", sentences.join("; ")),
        advice: "Read the file again and keep their changes. Then repeat the call, and it will go through.".into(),
        topics,
    })
}

/// What of the obstacles to a write is left once the writer's reads are counted.
struct Stakes<'a> {
    unread: Vec<(&'a Posted, Touch<'a>)>,
    /// By neighbour: its lines that the call would take out, but for those that are overwritten knowingly.
    undone: Vec<(&'a Posted, Vec<&'a Undone>)>,
    /// `undone` is all that the call would take out.
    is_foreseen: bool,
}

impl<'a> Stakes<'a> {
    fn of(
        me: &Party,
        obstacles: Vec<(&'a Posted, Touch<'a>)>,
        inside: &'a Inside,
        intent: &Intent,
    ) -> Self {
        let is_edit = matches!(intent, Intent::Edits(_));
        // What a model writes cannot take account of a read in the same turn.
        let is_seen = |read: &&Read| is_edit || me.has_seen(read.at, read.turn);
        let is_foreseen = matches!(intent, Intent::Edits(_) | Intent::Overwrites(Some(_)));
        let mut stakes = Self { unread: Vec::new(), undone: Vec::new(), is_foreseen };
        for (other, touch) in obstacles {
            let fact = other.claim.fact(touch.stamp);
            let is_in_order = |read: &&Read| {
                read.at < touch.at || read.after.is_empty() || read.after.contains(&fact)
            };
            let reads = |since| {
                inside
                    .reads
                    .iter()
                    .filter(is_seen)
                    .filter(is_in_order)
                    .filter(move |it| it.at >= since)
            };
            let is_knowing = |it: &Undone| {
                !is_edit && reads(it.deed.at).any(|read| read.span.covers(it.line, inside.length))
            };
            let deeds = is_done(&touch).then(|| lines::deeds(inside, other, &touch)).flatten();
            stakes.is_foreseen &= deeds.is_some() || !is_done(&touch);
            let deeds = deeds.unwrap_or_default();
            let made = deeds.iter().map(|deed| deed.at).max().unwrap_or(touch.at);
            if !is_done(&touch) || reads(made).next().is_none() {
                stakes.unread.push((other, touch));
            }
            let is_theirs = |it: &&Undone| deeds.iter().any(|deed| deed.change == it.deed.change);
            let undone = inside.undone.iter().filter(is_theirs).filter(|it| !is_knowing(it));
            let undone: Vec<_> = undone.collect();
            stakes.undone.extend((!undone.is_empty()).then_some((other, undone)));
        }
        stakes
    }
}

fn sentence((other, touch): &(&Posted, Touch)) -> String {
    let (who, when) = (other.party.label(), touch.at.ago());
    match touch.how {
        _ if !other.party.standing.is_live() => {
            format!("{who} wrote it {when} and then crashed, so it may be half-edited")
        }
        Touched::Wrote => format!("{who} wrote it {when}"),
        Touched::Inferred => format!("{who} was at work while it changed, {when}"),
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
