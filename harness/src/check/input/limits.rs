//! How much a file of manifests may hold. `docs/check.md` states the same figures.

/// Also of standard input.
pub const FILE_BYTES: usize = 64 << 20;
pub const NESTING: usize = 100;
/// Of the memory that a file's anchors and aliases take.
pub const COPIED_BYTES: usize = 64 << 20;
