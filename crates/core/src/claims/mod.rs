//! The board: which writer has its hands on which files.
//!
//! There is a folder for each repository, and in it one small file for each writer in each checkout.

mod area;
mod board;
pub mod briefing;
mod claim;
pub mod compare;
mod digest;
mod hold;
pub mod manual;
mod marks;
pub mod record;

pub(crate) use area::by_area;
pub use area::{Area, File};
pub use board::{BOARD, Board, Posted, all};
pub use claim::{Claim, Reservation, Warning};
pub use hold::Hold;
pub use marks::{Mark, Marks};
