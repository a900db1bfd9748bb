//! What the hooks record about subagents, teammates and background commands.
//!
//! An ordinary tool call costs nothing here. Looking at panes and closing is left to a detached pass.

mod alarm;
mod crew;
mod events;
mod teammate;

pub use alarm::Alarm;
pub use crew::{Crew, Fingerprint, Task};
pub use events::{on_event, stop_if_cancelled};
pub use teammate::{Flags, Teammate};

pub use crate::released::in_agents::*;
