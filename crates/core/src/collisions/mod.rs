//! The guard on neighbours' work. A call makes one trip: `gather` finds the facts, `judge` decides,
//! `record` writes the verdict down, and `save` keeps what a permitted call discards.

mod intent;
mod reads;

mod facts;
mod pending;

mod gather;
mod judge;

mod after;
mod record;
mod save;

mod before;
mod commit;
mod rehearsal;

pub use after::after_call;
pub use before::before_call;
pub use commit::before_commit;
pub(crate) use pending::Pending;
pub(crate) use reads::Reads;
pub use rehearsal::{Effect, rehearse_write};
