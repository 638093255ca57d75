//! Which of the objects that deploy others are rendered next, and which need not be.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::holder::{self, RELEASE, SYNC, asks};
use super::job::{Asking, Job, Work};
use super::objects::{Objects, Placed, home_file, namespace, placed};
use super::planned::{Planned, around};
use super::repository::Repositories;
use crate::check::input::files::real;
use crate::check::input::kustomize::Kustomization;
use crate::check::input::settings::Reading;
use crate::check::input::{Home, Input, Made, Manifest, Rendered};
use crate::object::{entries, items, kinds, word};

#[derive(Default)]
pub struct Progress {
    /// The holders that have been planned, by the index of their `Rendered` and their address.
    done: HashSet<(Option<usize>, *const Json)>,
    /// By a hash of all that a job depends on: its number.
    jobs: HashMap<u64, usize>,
    /// For each job, every copy of its holder.
    pub copies: Vec<Vec<(Home, Manifest)>>,
    /// The folders of the kustomizations that jobs have built, with their bases.
    built: HashSet<PathBuf>,
}

/// Its file, and its kind and name.
fn written(manifest: &Manifest) -> (String, String) {
    (manifest.file.clone(), manifest.what())
}

/// The folder that a holder deploys, if it is itself in that, as Flux's own Kustomization is.
fn own_root(holder: Placed, job: &Job) -> Option<PathBuf> {
    let mut folders = job.works.iter().filter_map(Work::folder).map(|it| real(it));
    folders.find(|it| holder.root.starts_with(it))
}

/// The cluster that an Application deploys to.
fn destination(holder: &Manifest) -> Option<String> {
    let own = holder.json["spec"].get("destination")?;
    let cluster = own["server"].as_str().unwrap_or(word(&own["name"]));
    Some(cluster.replace("https://kubernetes.default.svc", "in-cluster"))
}

impl Progress {
    pub fn open<'a>(&self, input: &'a Input) -> Vec<Placed<'a>> {
        let is_open = |it: &Placed| !self.done.contains(&(it.within, Arc::as_ptr(&it.manifest.json)));
        placed(input).filter(|it| asks(it.manifest)).filter(is_open).collect()
    }

    /// Those that can be rendered now, with their numbers. The others wait, since these may deploy them in another
    /// form, or give what they refer to.
    pub fn plan(
        &mut self,
        input: &Input,
        reading: &Reading,
        repositories: &Repositories,
    ) -> Vec<(usize, Planned)> {
        let objects = Objects::of(input);
        let parent = |it: &Placed| it.within.map(|at| &input.rendered[at]);
        let is_deployed = |it: &Placed| parent(it).is_some_and(|it| it.is_deployed);
        let deployed = placed(input).filter(is_deployed).map(|it| it.manifest).filter(|it| asks(it));
        let deployed = deployed.into_group_map_by(|it| written(it));
        let job = |holder| (holder, holder::job(Asking { holder, objects: &objects, repositories, reading }));
        let jobs: Vec<(Placed, Job)> = self.open(input).into_iter().map(job).collect();
        let targets = jobs.iter().flat_map(|(_, it)| &it.works).filter(|it| matches!(it, Work::Build(_)));
        let targets: HashSet<PathBuf> = targets.filter_map(Work::folder).map(|it| real(it)).collect();
        let turn = |(it, job): &(Placed, Job)| {
            let is_wanted = !is_deployed(it)
                && own_root(*it, job).is_none()
                && it.root.ancestors().any(|it| targets.contains(it));
            (
                kinds::of(&it.manifest.json) == RELEASE,
                is_wanted,
                job.waits,
                it.within.is_some() && !is_deployed(it),
            )
        };
        let next = jobs.into_iter().min_set_by_key(turn);
        let mut planned: Vec<(usize, Planned)> = Vec::new();
        for (holder, job) in next.into_iter().sorted_by_key(|(it, _)| !is_deployed(it)) {
            let (Placed { manifest, within, .. }, parent) = (holder, parent(&holder));
            self.done.insert((within, Arc::as_ptr(&manifest.json)));
            let (file, what) = written(manifest);
            let forms =
                deployed.get(&written(manifest)).filter(|_| !is_deployed(&holder) && self.is_built(manifest));
            if forms.is_some_and(|forms| adds_nothing(manifest, forms)) {
                continue;
            }
            let own_home = Home {
                file: Arc::clone(home_file(parent, manifest)),
                holder: Some(what.clone()),
                cluster: destination(manifest),
                declared: None,
            };
            let root = own_root(holder, &job).unwrap_or(holder.root.into());
            let seen = around(holder, &job, parent.map_or(&input.manifests, |it| &it.manifests));
            let asked = self.jobs.hasher().hash_one((&file, &what, &manifest.json["spec"], job.taken()));
            let whole = (asked, &root, namespace(manifest), seen.iter().map(|it| &it.json).collect_vec());
            let whole = self.jobs.hasher().hash_one(whole);
            if let Some(&number) = self.jobs.get(&whole).or(forms.and(self.jobs.get(&asked))) {
                self.copies[number].push((own_home, manifest.clone()));
                continue;
            }
            self.jobs.extend([(whole, self.copies.len()), (asked, self.copies.len())]);
            let rendered = Rendered {
                name: match namespace(manifest) {
                    Some(namespace) => what.replacen(' ', &format!(" {namespace}/"), 1),
                    None => what.clone(),
                },
                homes: vec![Home::of(Path::new(&file))],
                seen,
                is_deployed: true,
                root,
                ..Rendered::default()
            };
            let is_a_part = forms.is_some() || parent.is_some_and(|it| it.is_base);
            planned.push((
                self.copies.len(),
                Planned { job, rendered, holder: manifest.clone(), what, is_a_part },
            ));
            self.copies.push(vec![(own_home, manifest.clone())]);
        }
        let works = planned.iter().flat_map(|(_, it)| &it.job.works);
        let named = works.flat_map(|it| if let Work::Build(build) = it { &build.resources[..] } else { &[] });
        self.built
            .extend(Kustomization::reached(&named.cloned().collect_vec()).into_iter().map(|it| it.folder));
        planned
    }

    /// Whether it is as a file has it, or as a kustomization has it which is also deployed.
    fn is_built(&self, holder: &Manifest) -> bool {
        match holder.made.as_deref() {
            None => true,
            Some(Made::Kustomization(build)) => self.built.contains(&real(&build.folder)),
            Some(Made::Chart(_)) => false,
        }
    }
}

/// Whether a holder need not be rendered beside the `forms` in which it is deployed.
fn adds_nothing(holder: &Manifest, forms: &[&Manifest]) -> bool {
    fn is_within(part: &Json, whole: &Json) -> bool {
        match part {
            Json::Object(_) => entries(part).all(|(key, it)| is_within(it, &whole[key])),
            Json::Array(all) => all.iter().all(|it| items(whole).contains(it)),
            scalar => scalar == whole,
        }
    }
    // What Flux would fill in cannot be rendered as it stands. A Kustomization's folder is judged by itself too.
    holder.json.to_string().contains("${")
        || (kinds::of(&holder.json) == SYNC
            && forms.iter().any(|it| is_within(&holder.json["spec"], &it.json["spec"])))
}
