//! A `before-all` as its users know it: by its notes on disk, whichever process plays it.

mod given;
mod notes;
mod uses;

pub use self::given::{Prepared, await_given};
pub use self::notes::{File, Given, Notes, PAUSE, forget_ended};
pub use self::uses::{Preparations, Use};
