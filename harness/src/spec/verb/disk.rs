//! `disk`: a block volume.

use super::{Place, Problems, Verb, WrittenStep, written};
use crate::spec::scalars::Bytes;

written! {
    /// A block volume.
    #[schemars(rename = "Disk")]
    Written("`disk`", requires ["size"]) {
        /// Such as 64Mi or 1Gi.
        "size" size: Bytes,
    }
}

#[derive(Debug)]
pub struct Disk {
    pub bytes: u64,
}

impl Verb for Disk {
    fn read(step: WrittenStep, _: &Place, _: &mut Problems) -> Option<Self> {
        Some(Self { bytes: step.disk?.size?.0 })
    }

    fn fields(&self) -> &'static [&'static str] {
        &["storage_class", "started", "ended"]
    }
}
