//! Keeps every version of the files that agents write, and knows whose each line is.
//!
//! It knows writers by id, and nothing of clients or hooks. It never writes to a user's file or
//! repository. Each paragraph of modules is a layer, and may use only those before it.

mod content;
mod diff;
mod writer;

mod change;
mod objects;
mod pairing;

mod history;
mod strand;

mod committed;
mod log;
mod step;

mod loss;
mod record;

mod glance;
mod halfway;

mod weave;

mod listing;
mod owners;

mod patch;
mod scan;

mod hidden;
mod reverse;
mod sharing;
mod upkeep;

mod parting;

pub use change::{Change, Deed, Origin, Role};
pub use content::{Content, Version};
pub use history::{History, Limits};
pub use loss::{Discard, Loss, LostLines};
pub use owners::{Line, Owners};
pub use parting::follow_within;
pub use patch::patch;
pub use record::{Explain, Sighting, Target, Written, changed_at};
pub use reverse::{Plan, Rewrite, merged};
pub use scan::Scanned;
pub use sharing::Undone;
pub use writer::Writer;
