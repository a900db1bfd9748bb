//! Shares claims between machines through Valkey or Redis. No hook links this crate.
//!
//! All of it is one idempotent step, the exchange: list a repository's records on the server, fetch
//! what is new, and make this machine's records there match its claims. The keeper repeats that
//! step, and commands take it once. So a server that has lost everything needs no special case.
//!
//! What comes from the server is bounded and cleaned in `record`, and is only ever compared and
//! shown. It can refuse a new claim, but changes none that stands, and cannot end a process.

mod naming;
mod record;

mod local;
mod server;

mod plan;

mod presence;

mod render;

mod copy;

mod exchange;
mod view;

mod commands;
mod keeper;

mod released;

pub use commands::{claim, lift, other_machines, publish};
pub use keeper::run_keeper;
pub use released::*;

pub use crate::presence::Presence;
pub use crate::record::Written;
pub use crate::view::{Repository, View};
