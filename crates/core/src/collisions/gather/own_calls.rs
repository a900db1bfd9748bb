//! Calls of `mopup` that act in a neighbour's name.

use crate::Result;
use crate::claims::{Area, manual};
use crate::collisions::facts::{Facts, Threat};
use crate::commands::Command;
use crate::ledger::Party;

pub fn gather(command: &Command, me: &Party, facts: &mut Facts) -> Result<()> {
    for call in command.own_calls().filter(|call| call.acts()) {
        let Some(verb) = ["release", "commit", "undo"].into_iter().find(|it| *it == call.verb)
        else {
            continue;
        };
        for name in call.sessions.iter().filter_map(|name| name.split('/').next()) {
            let Ok(writer) = manual::acting_writer(command.context, Some(name)) else { continue };
            let owner = Party::load(command.context, &writer)?;
            if owner.standing.is_live() && owner.is_neighbour_of(me) {
                let threat = Threat::InOthersName { verb, owner };
                facts.at(&Area::containing(&call.folder)).threats.push(threat);
            }
        }
    }
    Ok(())
}
