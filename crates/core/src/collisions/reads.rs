//! When a writer has read a file that a neighbour is at. Other reads cannot matter, and are not noted.

use mopup_base::paths;
use mopup_base::store::{self, Slot};
use mopup_base::time::Timestamp;
use mopup_shell::Span;
use serde::{Deserialize, Serialize};

use crate::claims::{ClaimFolder, File, by_area};
use crate::commands::Command;
use crate::ledger::Party;
use crate::protocol::{Call, Event};
use crate::{Context, Result, history};

const MOST_READS: usize = 20;

/// One writer's, of one file.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Reads {
    reads: Vec<Read>,
}
mopup_base::stored!(Reads, in "reads", version 1);

#[derive(Clone, Serialize, Deserialize)]
pub struct Read {
    pub at: Timestamp,
    pub turn: u64,
    pub span: Span,
    /// The writes that the claims had then, as their facts. Times alone mislead once the clock is set back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub after: Vec<String>,
}

fn slot<'a>(context: &'a Context, me: &Party, file: &File) -> Slot<'a, Reads> {
    context.store().slot(&store::key(&[&me.writer.key(), &file.area.checkout_key(), &file.key]))
}

pub fn of(context: &Context, me: &Party, file: &File) -> Vec<Read> {
    slot(context, me, file).load_or_warn().unwrap_or_default().reads
}

/// Notes what a call shows to its model.
pub fn note(
    context: &Context,
    event: &Event,
    me: &Party,
    call: &Call,
    command: Option<&Command>,
) -> Result<()> {
    let by_tool = || {
        let path = event.input::<String>("file_path").filter(|_| call.tool_name == "Read")?;
        let skipped = event.input::<usize>("offset").unwrap_or(0).saturating_sub(1);
        let span = Span::After(skipped, event.input("limit").unwrap_or(usize::MAX));
        Some(vec![(paths::seen_from(&event.cwd, path), span)])
    };
    let shown = command.map(|it| it.asides.shown.clone()).or_else(by_tool).unwrap_or_default();
    let shown: Vec<_> = shown.iter().map(|(path, span)| (File::reached_by(path), *span)).collect();
    for (area, files) in by_area(shown.iter().map(|(file, _)| file.clone())) {
        // A git hook may have stashed the very lines that matter.
        if !history::wait_for_git(context, me, |root| root == area.root())?.is_empty() {
            continue;
        }
        let keys: Vec<_> = files.iter().map(|file| file.key.as_str()).collect();
        let claims = ClaimFolder::of(context, &area).concerning(&keys, &me.writer)?;
        for (file, span) in shown.iter().filter(|(file, _)| file.area.checkout == area.checkout) {
            let here = claims.iter().filter(|other| other.is_here).map(|other| &other.claim);
            let after =
                Vec::from_iter(here.filter_map(|it| Some(it.fact(it.mark(&file.key)?.stamp))));
            if !after.is_empty() {
                slot(context, me, file).change(|Reads { reads }| {
                    reads.push(Read { at: Timestamp::now(), turn: me.turn(), span: *span, after });
                    reads.drain(..reads.len().saturating_sub(MOST_READS));
                })?;
            }
        }
    }
    Ok(())
}
