//! What cases do outside their namespaces, and its undoing.
//!
//! An object is a case's only if the API server says that the case's identity created it: in its audit log or, where
//! there is none, in its answer to a request of kubelore's own.

mod access;
mod cascade;
mod census;
mod change;
mod content;
mod dependents;
mod guard;
mod history;
mod identity;
mod leftovers;
mod namespaces;
mod needs;
mod note;
mod objects;
mod plan;
#[cfg(test)]
mod tests;
mod undo;
mod volumes;
mod wishes;
mod write;
mod writer;

pub use self::access::Access;
pub use self::census::Census;
pub use self::identity::Identity;
pub use self::namespaces::{delete_namespace, sweep_namespaces};
pub use self::note::Note;
pub use self::objects::{Address, editable};
pub use self::undo::Left;
pub use self::volumes::Rescue;
