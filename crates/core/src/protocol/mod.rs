//! What the agent programs send to a hook and take as its answer. Nothing here touches mopup's state.

pub(crate) mod adapter;
mod codex;
mod event;
mod fields;
mod gemini;
mod hooks;
mod input;
mod product;
mod reply;
mod writer;

pub(crate) use event::keeps_client;
pub use event::{BackgroundTask, Call, Event, Kind, Outcome, Tool};
pub use fields::Fields;
pub use hooks::Hook;
pub use product::Product;
pub use reply::{Denial, Reply};
pub use writer::*;

/// Reads one event from stdin. `None` if it is not for `hook`. An error is bad input.
pub(crate) fn receive(hook: Hook, product: Product) -> Result<Option<Event>, String> {
    let own = if hook == Hook::CollisionChecker { event::FOR_CHECKER } else { event::PAYLOAD };
    let shape = product.adapter().map_or(own, |adapter| adapter.payload);
    match input::read(std::io::stdin().lock(), shape)? {
        fields if adapter::is_from_borrower(&fields) => Ok(None),
        fields => Event::parse(fields, product, hook.events()),
    }
}
