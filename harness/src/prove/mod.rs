//! Shows findings on a cluster of kubelore's: each as a scenario with two cases, on stand-ins of the user's objects.

mod fields;
mod lint;
mod play;
mod scenario;
mod stand_in;

pub use lint::mistakes;
pub use play::{Request, prove};

#[cfg(test)]
mod tests;
