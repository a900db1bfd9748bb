//! Runs git, finds checkouts, and finds the work that exists only in one.

mod runner;

mod checkout;

mod status;

mod contents;

pub use checkout::{Checkout, Head, REPOSITORY_FILE, folder_of, in_checkout};
pub use contents::{CacheNames, Contents, may_be_handmade};
pub use runner::*;
pub use status::*;
