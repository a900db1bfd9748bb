//! Runs git, finds checkouts, and finds the work that exists only in one.

mod runner;

mod checkout;

mod aimed;

mod status;

mod contents;

pub use contents::{CacheNames, Contents, may_be_handmade};
pub use runner::*;
pub use status::*;

pub use crate::aimed::{for_a_look, for_a_repair, in_checkout};
pub use crate::checkout::{Checkout, Head, REPOSITORY_FILE, folder_of};
