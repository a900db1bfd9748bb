//! What every backend must answer, asked of real processes. Nothing here needs a shell or a tool.
#![allow(clippy::disallowed_methods)]

mod child;
mod files;
mod processes;
mod refusals;
