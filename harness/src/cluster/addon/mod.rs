//! What some clusters can do beside serving the API.

pub mod audit;
pub mod disk;
mod freeze;
mod push;
pub mod registry;
pub mod upgrade;

pub use audit::Audit;
pub use disk::Disks;
pub use freeze::Freezer;
pub use push::ARCHITECTURE;
pub use registry::Registry;
pub use upgrade::Upgrader;
