//! Renders what each object of Flux's or Argo CD's asks for, and then what the objects in that ask for.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::job::{Asking, Job, Work};
use super::objects::{Objects, Placed, namespace, placed};
use super::repository::Repositories;
use super::{application, release, sync};
use crate::check::input::settings::Reading;
use crate::check::input::{Input, Manifest, Rendered, side_by_side};
use crate::model::Gap;
use crate::object::{self, kinds, word};

const SYNC: &str = "Kustomization.kustomize.toolkit.fluxcd.io";
const RELEASE: &str = "HelmRelease.helm.toolkit.fluxcd.io";
const APPLICATION: &str = "Application.argoproj.io";
pub const KINDS: [&str; 4] = [SYNC, RELEASE, APPLICATION, "ApplicationSet.argoproj.io"];
/// An object may deploy a changed copy of itself.
const MOST_ROUNDS: usize = 32;

/// A file, and the kind and name of an object in it.
type Written = (String, String);

struct Planned {
    job: Job,
    /// What the environment will be, without its manifests.
    rendered: Rendered,
    holder: Manifest,
    what: String,
    /// The holder is in a base, or Flux deploys it in another form, so it need not be whole as it is.
    is_a_part: bool,
}

#[derive(Default)]
struct Progress {
    /// The holders that have been planned, by the index of their `Rendered` and their address.
    done: HashSet<(Option<usize>, *const Json)>,
    /// By all that a job depends on: its number, under which `homes` has those of every copy of its holder.
    jobs: HashMap<String, usize>,
    homes: Vec<Vec<Arc<str>>>,
    /// The index of each `Rendered` that a job has made, with the job's number.
    made: Vec<(usize, usize)>,
    names: HashSet<String>,
}

pub async fn follow(reading: &Reading, input: &mut Input) {
    let (mut progress, mut repositories): (Progress, Repositories) = Default::default();
    for round in 0..=MOST_ROUNDS {
        let is_open = |it: &Placed| !progress.done.contains(&(it.within, Arc::as_ptr(&it.manifest.json)));
        let open: Vec<Placed> = placed(input).filter(|it| asks(it.manifest)).filter(is_open).collect();
        if open.is_empty() {
            break;
        }
        if round == MOST_ROUNDS {
            let why = format!("it is deployed through more than {MOST_ROUNDS} others");
            let left = open
                .iter()
                .map(|it| Gap::Unrendered.of(object::name(&it.manifest.json), &it.manifest.file, &why));
            let left = left.collect_vec();
            input.not_judged.extend(left);
            break;
        }
        for holder in &open {
            repositories.learn(holder.manifest).await;
        }
        let planned = progress.plan(open, input, reading, &repositories);
        let reads = side_by_side(planned.iter().map(|(_, it)| it.read(reading))).await;
        for ((number, _), read) in planned.iter().zip(reads) {
            progress.made.extend(
                read.rendered.first().filter(|it| it.is_deployed).map(|_| (input.rendered.len(), *number)),
            );
            input.append(read);
        }
    }
    for (at, number) in progress.made {
        input.rendered[at].homes = std::mem::take(&mut progress.homes[number]);
    }
    drop_repeats(input);
}

fn asks(manifest: &Manifest) -> bool {
    let json = &manifest.json;
    // A patch of one names no source.
    let has_source = ["sourceRef", "chart", "chartRef", "source", "sources", "template"]
        .iter()
        .any(|it| json["spec"].get(it).is_some());
    has_source && KINDS.contains(&kinds::of(json).as_str())
}

fn written(manifest: &Manifest) -> Written {
    (manifest.file.clone(), format!("{} {}", word(&manifest.json["kind"]), object::name(&manifest.json)))
}

impl Progress {
    /// Those that can be rendered now. One that waits for an object, and any HelmRelease, comes once no other is left.
    fn plan(
        &mut self,
        open: Vec<Placed>,
        input: &Input,
        reading: &Reading,
        repositories: &Repositories,
    ) -> Vec<(usize, Planned)> {
        let objects = Objects::of(input);
        let parent = |it: &Placed| it.within.map(|at| &input.rendered[at]);
        let is_deployed = |it: &Placed| parent(it).is_some_and(|it| it.is_deployed);
        let deployed: HashSet<Written> = placed(input)
            .filter(is_deployed)
            .filter(|it| asks(it.manifest))
            .map(|it| written(it.manifest))
            .collect();
        let jobs = open
            .into_iter()
            .map(|holder| (holder, job(Asking { holder, objects: &objects, repositories, reading })));
        let turn = |(holder, job): &(Placed, Job)| (kinds::of(&holder.manifest.json) == RELEASE, job.waits);
        let mut planned: Vec<(usize, Planned)> = Vec::new();
        for (holder, job) in jobs.min_set_by_key(turn).into_iter().sorted_by_key(|(it, _)| !is_deployed(it)) {
            let Placed { manifest, within } = holder;
            self.done.insert((within, Arc::as_ptr(&manifest.json)));
            let (file, what) = written(manifest);
            let is_superseded = !is_deployed(&holder) && deployed.contains(&written(manifest));
            // What Flux would fill in cannot be rendered as it stands.
            if is_superseded && manifest.json.to_string().contains("${") {
                continue;
            }
            let from = parent(&holder).and_then(|it| it.homes.first()).unwrap_or(&manifest.home);
            let home: Arc<str> = format!("{}#{what}", from.split('#').next().unwrap_or(from)).into();
            let spec = format!("{file} {what} {} {}", manifest.json["spec"], job.taken());
            let key = format!("{spec} {:?}", namespace(manifest));
            if let Some(&number) = self.jobs.get(&key).or(self.jobs.get(&spec).filter(|_| is_superseded)) {
                self.homes[number].push(home);
                continue;
            }
            self.jobs.extend([(key, self.homes.len()), (spec, self.homes.len())]);
            let own = crate::check::input::files::home(Path::new(&file));
            let rendered = Rendered {
                name: self.name(manifest, parent(&holder).map_or(&file, |it| &it.name)),
                homes: vec![own.to_string_lossy().into()],
                seen: around(holder, &job, parent(&holder).map_or(&input.manifests, |it| &it.manifests)),
                is_deployed: true,
                ..Rendered::default()
            };
            let is_a_part = is_superseded || parent(&holder).is_some_and(|it| it.is_base);
            planned.push((
                self.homes.len(),
                Planned { job, rendered, holder: manifest.clone(), what, is_a_part },
            ));
            self.homes.push(vec![home]);
        }
        planned
    }

    /// Two clusters may each have one of this name.
    fn name(&mut self, holder: &Manifest, parent: &str) -> String {
        let prefix = namespace(holder).map(|it| format!("{it}/")).unwrap_or_default();
        let own = format!("{} {prefix}{}", word(&holder.json["kind"]), object::name(&holder.json));
        let numbered = (2..).map(|number| format!("{own} of {parent} ({number})"));
        let mut names = [own.clone(), format!("{own} of {parent}")].into_iter().chain(numbered);
        names.find(|it| self.names.insert(it.clone())).unwrap_or_default()
    }
}

fn job(asking: Asking) -> Job {
    let mut job = Job::default();
    let (gap, planned) = match kinds::of(&asking.holder.manifest.json).as_str() {
        SYNC => (Gap::Sync, sync::plan(asking, &mut job)),
        RELEASE => (Gap::Release, release::plan(asking, &mut job)),
        APPLICATION => (Gap::Application, application::plan(asking, &mut job)),
        _ => (Gap::Template, Err("Argo CD makes its Applications from generators".into())),
    };
    job.not_judged.extend(planned.err().map(|why| asking.passed_over(gap, why)));
    job
}

/// A chart's objects meet those that are deployed with its HelmRelease, such as a claim or the Namespace.
fn around(Placed { manifest, within }: Placed, job: &Job, beside: &[Manifest]) -> Vec<Manifest> {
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

impl Planned {
    async fn read(&self, reading: &Reading) -> Input {
        let Job { works, not_judged, hidden, .. } = &self.job;
        let mut input = Input { not_judged: not_judged.clone(), hidden: hidden.clone(), ..Input::default() };
        for work in works {
            input.append(work.read().await);
        }
        // Of two sources' objects with one name, Argo CD takes the later.
        input.manifests = input
            .manifests
            .into_iter()
            .rev()
            .unique_by(|it| {
                (it.identity(), it.json["metadata"]["name"].is_null().then(|| Arc::as_ptr(&it.json)))
            })
            .collect();
        input.manifests.reverse();
        let mut paths = works
            .iter()
            .filter_map(Work::folder)
            .map(|it| it.as_path())
            .chain([Path::new(&self.holder.file)]);
        let lacks_values = input.not_judged.iter().any(|it| it.gap == Gap::Value)
            || self.holder.json.to_string().contains("${");
        if self.is_a_part || lacks_values || paths.any(|it| reading.excluded.has(it)) {
            input.excuse(&self.what, &self.holder.file);
        }
        input.gathered(self.rendered.clone())
    }
}

/// A kustomization that is deployed just as it is written is one environment, and not two.
fn drop_repeats(input: &mut Input) {
    let content = |it: &Rendered| {
        it.manifests.iter().map(|it| (it.file.clone(), Arc::clone(&it.json), it.identity())).collect_vec()
    };
    let is_built =
        |it: &Rendered| it.manifests.iter().all(|it| it.from == crate::check::input::Origin::Kustomize);
    let deployed = input.rendered.iter().enumerate().filter(|(_, it)| it.is_deployed && is_built(it));
    let deployed: HashMap<_, usize> = deployed.map(|(at, it)| (content(it), at)).collect();
    for at in (0..input.rendered.len()).filter(|_| !deployed.is_empty()) {
        let own = &input.rendered[at];
        if let Some(&other) = deployed.get(&content(own)).filter(|_| !own.is_deployed && own.homes.len() == 1)
        {
            let Rendered { homes, .. } = std::mem::take(&mut input.rendered[at]);
            input.rendered[other].homes.extend(homes);
        }
    }
    input.rendered.retain(|it| !it.manifests.is_empty());
}
