//! Settings of the board that several machines share.

section!(Board, "board.", at board, {
    /// A Valkey or Redis server through which machines share their claims. Empty: nothing connects.
    url: String = String::new(),
});
