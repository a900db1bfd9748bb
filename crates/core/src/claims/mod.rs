//! Claims: which writer has its hands on which files.
//!
//! There is a folder for each repository, and in it one small file for each writer in each checkout.

pub use crate::released::in_claims::*;

mod area;
mod claim;
pub(crate) mod commits;
mod digest;
mod folder;
mod hold;
pub mod manual;
mod marks;
mod posted;
pub(crate) mod written;

pub use area::{Area, File};
pub(crate) use area::{by_area, never_collides};
pub use claim::{Claim, Reservation, Warning};
pub use commits::Commits;
pub use folder::{ClaimFolder, all};
pub use hold::Hold;
pub use marks::{Mark, Marks};
pub use posted::{Posted, Touch, Touched};
