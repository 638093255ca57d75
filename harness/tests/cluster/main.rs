//! kubelore's clusters on the real engine, with node images built from packages.
//!
//! Each test starts its own clusters, so they take turns. The slow ones are ignored: `ci/test --full` runs them.

mod bystander;
mod existing;
mod faults;
mod images;
mod k3s;
mod leftovers;
mod machine;
mod ownership;
mod running;
mod settings;
mod signals;
mod upgrade;
mod warm;
