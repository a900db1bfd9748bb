//! With both the plugin and `mopup init`, each hook runs twice at once for one event.
//!
//! Neither copy stands down for the other in advance, since it cannot know that the client has
//! loaded the other. They meet here over what should happen only once, and the first one does it.

use std::time::Duration;

use mopup_base::time::Timestamp;
use mopup_base::{env, store};
use serde::{Deserialize, Serialize};

use crate::Context;
use crate::protocol::{Event, Kind};

/// A copy that comes later than this does the step again, which only repeats a message.
const TOGETHER: Duration = Duration::from_secs(40);

#[derive(Serialize, Deserialize)]
pub(crate) struct First {
    occasion: String,
    is_plugin: bool,
    at: Timestamp,
}
mopup_base::stored!(First, in "twins", version 1);

/// Notes that this copy has come to `step` for this event, and says whether the other came first.
/// In doubt it did not.
pub(crate) fn arrives_second(context: &Context, step: &str, event: &Event) -> bool {
    let occasion = match &event.kind {
        Kind::PreToolUse(call) => store::key(&[&call.id]),
        _ => event.name.clone(),
    };
    let is_plugin = env::text("CLAUDE_PLUGIN_ROOT").is_some();

    let slot = context.store().slot(&store::key(&[&event.writer.key(), step]));
    let meet = |first: &mut Option<First>| {
        let is_twin = |first: &mut First| {
            first.occasion == occasion
                && first.is_plugin != is_plugin
                && first.at.is_within(TOGETHER)
        };
        let is_second = first.take_if(is_twin).is_some();
        if !is_second {
            *first = Some(First { occasion, is_plugin, at: Timestamp::now() });
        }
        is_second
    };
    slot.update(meet).unwrap_or(false)
}
