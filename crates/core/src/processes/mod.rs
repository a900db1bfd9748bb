//! What the hooks record about processes. They never scan: that is left to a detached `mopup worker`.

mod events;
pub mod keep;
mod launch;
mod notice;
mod record;

pub use events::{before_command, on_event};
pub(crate) use events::{own_start, request_pass};
pub use launch::{Intent, LaunchCall};
pub use notice::Notice;
pub use record::{Descendant, Record, Role};

pub use crate::released::in_processes::*;
