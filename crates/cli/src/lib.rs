//! The mopup command: arguments and rendering.
