//! Feeds the history: what to store around each call, whom to put a change down to, and whom to
//! tell of a loss. The store itself is the `history` crate.

mod open;
mod places;
mod summary;
mod underway;
mod unheard;

mod requests;

mod telling;

mod attribution;
mod naming;
mod stashed;

mod queries;
mod scans;

mod files;
mod waiting;

mod mcp;
mod watch;

mod events;

pub use events::on_event;
pub use files::own_write;
pub(crate) use files::{SLACK, after_write, before_write};
pub(crate) use mcp::{Unreported, before_any_call, end_turn, expect_mcp_write, written_by_mcp};
pub use naming::{caller, callers, tell_if_another, writer_named};
pub use open::open;
pub use queries::{places_around, uncommitted_files};
pub(crate) use requests::{Request, TICK};
pub use scans::{catch_up, work};
pub use telling::{holding_secrets, settle};
pub use underway::{OWN_COMMIT, Phase, Underway};
pub(crate) use waiting::{before_commit, end_commits, wait_for_git};
pub use watch::Watch;
