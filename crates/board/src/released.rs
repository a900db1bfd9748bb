//! The names that releases made public, for code that was written against them.

pub use crate::other_machines as look;
