//! Feeds the history: what to store around each call, whom to put a change down to, and whom to
//! tell of a loss. The store itself is the `history` crate.

mod naming;
mod open;
mod places;
mod summary;

mod requests;
mod telling;

mod attribution;

mod queries;
mod scans;

mod files;

mod mcp;
mod watch;

mod events;

pub use events::on_event;
pub use files::own_write;
pub(crate) use files::{SLACK, after_write, before_write};
pub(crate) use mcp::{Unreported, before_any_call};
pub use naming::{caller, writer_named};
pub use open::open;
pub use queries::{places_around, uncommitted_files};
pub(crate) use requests::{Request, TICK};
pub use scans::{catch_up, work};
pub use telling::{holding_secrets, settle};
pub use watch::Watch;
