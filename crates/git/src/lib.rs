//! Runs git, finds checkouts, and finds the work that exists only in one.

mod ownership;

mod runner;

mod checkout;

mod aimed;
mod differences;

mod blobs;
mod status;

mod contents;

pub use blobs::{Committed, STAGED, blobs, committed_files, file_at};
pub use contents::{CacheNames, Contents, is_cache, may_be_handmade};
pub use differences::*;
pub use runner::*;
pub use status::*;

pub use crate::aimed::{for_a_repair, for_reading, in_checkout};
pub use crate::checkout::{
    Checkout, Head, REPOSITORY_FILE, folder_of, is_cut_off, worktree_records,
};
