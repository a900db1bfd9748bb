//! The sessions that are running or can be taken up again, and the parking of idle ones.

mod list;
mod park;

pub use list::{Row, State, list, list_among, name_of, pick};
pub(crate) use park::automatic;
pub use park::{Parking, prepare};
