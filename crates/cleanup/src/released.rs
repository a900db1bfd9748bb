//! The paths that releases made public, for code that was written against them.

pub mod in_sweep {
    pub use crate::review::refresh_survey;
}
