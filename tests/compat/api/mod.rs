//! Code that is written against a release still compiles. `scripts/pin-api` writes a file for each.
#![allow(warnings, clippy::all, reason = "generated, and never run")]

#[rustfmt::skip]
mod v0_1_0;
