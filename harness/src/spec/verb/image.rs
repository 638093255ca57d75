//! `image`: an image goes to the cluster's registry.

use super::read::{needs, one_of};
use super::{Pairs, Place, Problems, Site, Text, Verb, WrittenStep, written};

written! {
    /// Either `push` or `load`.
    #[schemars(rename = "Image")]
    Written("`image`") {
        /// Pushes busybox plus `files` as `${{ registry }}/` and this name and tag.
        "push" push: Text,
        /// With `push`: path to content.
        "files" files: Pairs<Text, Text>,
        /// Pushes this image of the local container engine.
        "load" load: Text,
    }
}

#[derive(Debug)]
pub enum Image {
    Push {
        reference: Text,
        files: Vec<(Text, Text)>,
    },
    /// An image of the local engine.
    Load(Text),
}

impl Verb for Image {
    fn read(step: WrittenStep, place: &Place, problems: &mut Problems) -> Option<Self> {
        let image = step.image?;
        one_of(&image.keys, ["push", "load"], place, problems);
        needs(&image.keys, "files", "push", problems);
        let files = image.files.unwrap_or_default().0;
        image.push.map(|reference| Self::Push { reference, files }).or(image.load.map(Self::Load))
    }

    fn fields(&self) -> &'static [&'static str] {
        &["ref", "digest", "started", "ended"]
    }

    fn holes<'a>(&'a self, _: &'a Place) -> Vec<Site<'a>> {
        match self {
            Self::Push { reference, files } => {
                Site::in_texts(files.iter().flat_map(|(path, text)| [path, text]).chain([reference]))
            }
            Self::Load(name) => Site::in_texts([name]),
        }
    }
}
