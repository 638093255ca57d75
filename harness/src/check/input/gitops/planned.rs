//! A job with the environment that it is to give.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::holder::{APPLICATION, RELEASE, asks};
use super::job::{Job, Work};
use super::objects::{Placed, namespace};
use crate::check::input::helm::CHART;
use crate::check::input::kustomize::Kustomization;
use crate::check::input::settings::Reading;
use crate::check::input::{Input, Manifest, Rendered, real};
use crate::model::Gap;
use crate::object::kinds;

pub struct Planned {
    pub job: Job,
    /// Without its manifests.
    pub rendered: Rendered,
    pub holder: Manifest,
    pub what: String,
    /// The holder is in a base, or is deployed in another form, so it need not be whole as it is.
    pub is_a_part: bool,
}

impl Planned {
    pub async fn read(&self, reading: &Reading) -> Input {
        let Job { works, not_judged, hidden, .. } = &self.job;
        let mut input = Input { not_judged: not_judged.clone(), hidden: hidden.clone(), ..Input::default() };
        input.deployed_folders = works.iter().filter_map(Work::folder).map(|it| real(it)).collect();
        for work in works {
            input.append(work.read().await);
        }
        // Of two objects with one name, Argo CD deploys only the later.
        if kinds::of(&self.holder.json) == APPLICATION {
            input.manifests = input.manifests.into_iter().rev().unique_by(|it| it.key()).collect();
            input.manifests.reverse();
        }
        if !input.problems.is_empty() && self.need_not_render(&input, reading) {
            input.excuse(&self.what, &self.holder.file);
        }
        input.gathered(self.rendered.clone())
    }

    /// It is only a part, lacks values, or is excluded.
    fn need_not_render(&self, read: &Input, reading: &Reading) -> bool {
        let own_files = |folder: &PathBuf| {
            [
                Some(folder.clone()),
                Some(folder.join(CHART)).filter(|it| it.is_file()),
                Kustomization::of(folder).map(|it| it.file),
            ]
        };
        let paths = self.job.works.iter().filter_map(Work::folder).flat_map(own_files).flatten();
        let mut paths = paths.chain([PathBuf::from(&self.holder.file)]);
        let lacks_values = read.not_judged.iter().any(|it| it.gap == Gap::Value)
            || self.holder.json.to_string().contains("${");
        self.is_a_part || lacks_values || paths.any(|it| reading.excluded.has(&it))
    }
}

/// A chart's objects meet those that are deployed with its HelmRelease, such as a claim or the Namespace.
pub fn around(Placed { manifest, within, .. }: Placed, job: &Job, beside: &[Manifest]) -> Vec<Manifest> {
    let Some(Work::Chart(render) | Work::Fetch(.., render)) = job.works.first() else { return Vec::new() };
    if kinds::of(&manifest.json) != RELEASE {
        return Vec::new();
    }
    let folder = Path::new(&manifest.file).parent();
    let is_near = |it: &&Manifest| within.is_some() || Path::new(&it.file).parent() == folder;
    let placed = beside.iter().filter(is_near).filter(|it| !asks(it)).map(|it| Manifest {
        namespace: it.namespace.clone().or(namespace(manifest).is_none().then(|| render.namespace.clone())),
        ..it.clone()
    });
    placed.filter(|it| ["", &*render.namespace].contains(&it.identity().namespace.as_str())).collect()
}
