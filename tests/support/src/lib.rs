//! A sealed world for mopup's end-to-end tests.
