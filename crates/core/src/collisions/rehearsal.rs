//! What a write would meet, for `mopup explain`. The judge decides, and nothing is recorded.

use serde::Serialize;

use super::facts::{Place, Surroundings};
use super::gather;
use super::judge::{self, Verdict};
use crate::claims::{ClaimFolder, File, Posted, Touch};
use crate::ledger::Party;
use crate::protocol::Writer;
use crate::remote::Seen;
use crate::{Context, Result};

/// The mildest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Passes,
    StoppedOnce,
    Denied,
}

/// What a write to `file` by a new session would meet. `note` is given each claim in the repository,
/// with each of its touches of the file and the effect of that.
pub fn rehearse_write(
    context: &Context,
    file: &File,
    mut note: impl FnMut(&Posted, &[(Touch, Effect)]),
) -> Result<Effect> {
    let (folder, me) =
        (ClaimFolder::of(context, &file.area), Party::load(context, &Writer::main(""))?);
    let (claims, mut mine) = (folder.claims()?, folder.claim_of(&me.writer)?);
    let place = Place { files: vec![file.clone()], ..Place::new(file.area.clone()) };
    let insides = gather::insides(context, &me, &place, &claims);
    let (settings, remote) =
        (&file.area.settings(context), &Seen::as_it_is(context, &file.area, &place.files));
    let around = Surroundings { settings, remote, claims, insides };
    let obstacles = judge::obstacles(&me, &mine, &around, file);
    for posted in &around.claims {
        let stopping = obstacles.iter().filter(|(other, _)| std::ptr::eq(*other, posted));
        let mut touches: Vec<_> = stopping
            .map(|&(_, touch)| {
                (touch, touch.exclusive().map_or(Effect::StoppedOnce, |_| Effect::Denied))
            })
            .collect();
        for touch in posted.touches(&file.key) {
            if touches.iter().all(|(known, _)| *known != touch) {
                touches.push((touch, Effect::Passes));
            }
        }
        note(posted, &touches);
    }
    Ok(match judge::decide(&me, &mut mine, &place, &around, false) {
        Verdict::Refuse(_) => Effect::Denied,
        Verdict::Warn(_) => Effect::StoppedOnce,
        Verdict::Pass { .. } => Effect::Passes,
    })
}
