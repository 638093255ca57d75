//! `node`: a worker is frozen or thawed.

use super::read::one_of;
use super::{Place, Problems, Site, Text, Verb, WrittenStep, written};

written! {
    /// Either `freeze` or `thaw`.
    #[schemars(rename = "Node")]
    Written("`node`") {
        /// Stops every process of the node with this name, as a power cut looks from outside.
        "freeze" freeze: Text,
        /// Resumes the node with this name, and waits until it is Ready.
        "thaw" thaw: Text,
    }
}

#[derive(Debug)]
pub enum Node {
    Freeze(Text),
    Thaw(Text),
}

impl Verb for Node {
    fn read(step: WrittenStep, place: &Place, problems: &mut Problems) -> Option<Self> {
        let node = step.node?;
        one_of(&node.keys, ["freeze", "thaw"], place, problems);
        node.freeze.map(Self::Freeze).or(node.thaw.map(Self::Thaw))
    }

    fn holes<'a>(&'a self, _: &'a Place) -> Vec<Site<'a>> {
        let (Self::Freeze(name) | Self::Thaw(name)) = self;
        Site::in_texts([name])
    }

    fn runs_alone(&self) -> bool {
        true
    }
}
