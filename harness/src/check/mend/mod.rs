//! From a finding's patch to an edit of the user's files. `docs/fixes.md` says what is promised.
//!
//! `change` makes the fewest steps of a patch, `plan` finds where each is written and who else reads that place, `draft`
//! has `text` edit it, and `trial` judges the result. `offer` tells each finding of its edit. `rounds` makes them all in memory,
//! for `patch` to print or `write` to save.

mod cast;
mod change;
mod choice;
mod consent;
mod differ;
mod disclose;
mod draft;
mod fields;
mod files;
mod lookups;
mod near;
mod offer;
mod outsiders;
mod patch;
mod plan;
mod readers;
mod roots;
mod rounds;
mod scene;
mod secrets;
mod step;
mod text;
mod trial;
mod variables;
mod write;

pub use files::is_a_stream;
pub use offer::offer;
pub use outsiders::Outsiders;
pub use patch::patch;
pub use rounds::{Mended, ROUNDS, mend};
pub use scene::Reported;
pub use write::write;

#[cfg(test)]
mod tests;
