//! The parts of an attempt, which a case, a `before-all`, an exercise and a Rust test each put together.

mod again;
mod always;
mod artifacts;
mod evidence;
mod needs;
mod phases;
mod pulls;
mod review;
mod teardown;
mod verdict;

pub use self::again::with_again;
pub use self::needs::{lack, missing_feature, too_few, workers};
pub use self::phases::{clean_up, judge};
pub use self::teardown::{Followers, Teardown};
pub use self::verdict::unless_interrupted;
