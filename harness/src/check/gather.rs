//! From a request to the environments of today, and to their past.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::environment::{self, Environment, Past};
use super::input::{Earlier, Excluded, Input, Reading, Values, real};
use super::project::Declared;
use super::request::{Request, choices};
use crate::model::{Gap, Problem};
use crate::object::{items, word};
use crate::spec::Rule;

pub struct Gathered {
    pub environments: Vec<Environment>,
    pub past: Past,
    /// All but its objects.
    pub input: Input,
}

/// Paths that are read together.
#[derive(Clone)]
struct Target<'a> {
    paths: Vec<PathBuf>,
    reading: Reading,
    declared: Option<(&'a str, &'a Declared)>,
}

impl Request {
    pub(super) async fn gather(&self, rules: &[Arc<Rule>]) -> Result<Gathered, Problem> {
        let (mut input, mut environments): (Input, Vec<Environment>) = Default::default();
        let targets = self.targets(self.reading(&mut input).await?);
        if self.live.is_named() {
            environments.extend(self.cluster(rules, &mut input).await);
        }
        for target in targets.iter().filter(|_| !self.live.is_named()) {
            environments.extend(target.read(&mut input).await);
        }
        if environments.is_empty() && input.is_empty() {
            let help = "an object has an `apiVersion` and a `kind`, in a .yaml, .yml or .json file that Git does not ignore";
            let why =
                input.not_judged.first().map_or(help.to_owned(), |it| format!("{}: {}", it.what, it.why));
            input.problems.push(Problem::new("no Kubernetes object was found").help(why));
        } else if self.values.are_given() && input.charts.is_empty() {
            input.problems.push(Problem::new("--values and --set are for a Helm chart, and none was found"));
        }
        let mut past = match &self.since {
            Some(commit) => since(commit, &targets, &environments, &mut input).await,
            None => self.against(&targets[0], &environments, &mut input).await,
        };
        if !self.environments.is_empty() && !self.is_declared() {
            self.pick(&mut environments, &mut past)?;
        }
        Ok(Gathered { environments, past, input })
    }

    async fn reading(&self, input: &mut Input) -> Result<Reading, Problem> {
        let mut excluded = Excluded::default();
        excluded.add(&self.project.folder.join("."), &self.project.exclude)?;
        excluded.add(Path::new("."), &self.exclude)?;
        let mut reading = Reading {
            values: Values::default(),
            namespace: self.namespace.as_deref().map(Arc::from),
            version: self.version(),
            excluded,
            fetches: self.fetches || self.project.fetch,
            lenders: Vec::new(),
            is_declared: self.is_declared(),
        };
        let mut crds = reading.read(&self.project.crds).await;
        reading.values = self.values.clone();
        reading.values.read_pipes().map_err(Problem::new)?;
        for spec in
            crds.all().filter(|it| it.json["kind"] == "CustomResourceDefinition").map(|it| &it.json["spec"])
        {
            for version in items(&spec["versions"]).iter().filter(|it| it["served"] != false) {
                let served = format!("{}/{}", word(&spec["group"]), word(&version["name"]));
                reading
                    .values
                    .api_versions
                    .extend([format!("{served}/{}", word(&spec["names"]["kind"])), served]);
            }
        }
        input.problems.append(&mut crds.problems);
        input.failures.append(&mut crds.failures);
        Ok(reading)
    }

    fn targets(&self, reading: Reading) -> Vec<Target<'_>> {
        if !self.is_declared() {
            let paths = if self.paths.is_empty() { vec![".".into()] } else { self.paths.clone() };
            return vec![Target { paths, reading, declared: None }];
        }
        let all = self.project.environments.iter();
        let each = all
            .filter(|(name, _)| self.environments.is_empty() || self.environments.contains(name))
            .map(|(name, it)| {
                let mut reading = reading.clone();
                reading.values.files.splice(..0, it.values.iter().cloned());
                reading.values.release = reading.values.release.or(it.release.clone());
                reading.namespace = reading.namespace.or(it.namespace.as_deref().map(Arc::from));
                reading.version = self.version.or(it.k8s).unwrap_or(reading.version);
                Target { paths: it.paths.clone(), reading, declared: Some((name, it)) }
            });
        each.collect()
    }

    async fn cluster(&self, rules: &[Arc<Rule>], input: &mut Input) -> Option<Environment> {
        let read = self.live.read(rules, self.namespace.as_deref()).await;
        let (mut read, server) = read.map_err(|error| input.failures.push(Problem::of(error))).ok()?;
        let version = if self.from.is_some() { self.version() } else { self.version.unwrap_or(server) };
        let manifests = std::mem::take(&mut read.manifests);
        input.append(read);
        Some(Environment::new(&manifests.first()?.file.clone(), manifests, version))
    }

    async fn against(&self, target: &Target<'_>, now: &[Environment], input: &mut Input) -> Past {
        if self.against.is_empty() {
            return Past::default();
        }
        let mut old = Input::default();
        let before =
            Target { paths: self.against.clone(), declared: None, ..target.clone() }.read(&mut old).await;
        if before.is_empty() && old.is_empty() {
            input.problems.push(Problem::new("--against: no Kubernetes object was found"));
        }
        input.problems.append(&mut old.problems);
        take_remarks(input, old, "in --against", str::to_owned);
        // Each of those paths stands for the one of today's in its place.
        let pairs = self.against.iter().map(|it| real(it)).zip(target.paths.iter().map(|it| real(it)));
        let pairs = pairs.filter(|_| self.against.len() == target.paths.len()).collect_vec();
        let today = |home: &str| {
            let moved =
                pairs.iter().find_map(|(old, new)| Some(new.join(Path::new(home).strip_prefix(old).ok()?)));
            moved.map_or(home.to_owned(), |it| it.components().collect::<PathBuf>().to_string_lossy().into())
        };
        Past::new(now, before, today, &mut input.not_judged)
    }

    /// Of the environments that were found, those that are asked for.
    fn pick(&self, all: &mut Vec<Environment>, past: &mut Past) -> Result<(), Problem> {
        let is = |it: &Environment, name: &String| it.name == crate::spec::shortened(Path::new(name));
        if let Some(name) = self.environments.iter().find(|name| !all.iter().any(|it| is(it, name))) {
            let help = choices(name, all.iter().map(|it| &it.name));
            return Err(Problem::new(format!("no environment `{name}` was found")).help(help));
        }
        // The others keep their places, by which the past knows them.
        for other in all.iter_mut().filter(|it| !self.environments.iter().any(|name| is(it, name))) {
            other.manifests.clear();
        }
        past.of.retain(|position, _| !all[position.environment].manifests.is_empty());
        Ok(())
    }
}

impl Target<'_> {
    async fn read(&self, into: &mut Input) -> Vec<Environment> {
        let mut input = self.reading.read(&self.paths).await;
        let version = self.reading.version;
        let found = match self.declared {
            None => environment::found(&mut input, version),
            Some((name, declared)) => {
                let complain = |what: &str| Problem::new(format!("the environment `{name}` has {what}"));
                if input.is_empty() && input.not_judged.is_empty() {
                    input.problems.push(complain("no Kubernetes object"));
                } else if !declared.values.is_empty() && input.charts.is_empty() {
                    input.problems.push(complain("`values`, and no chart"));
                }
                environment::declared(name, declared, &mut input, version)
            }
        };
        into.append(input);
        found
    }

    /// The same in the copy, with what was there.
    fn at(&self, earlier: &Earlier, lenders: &[PathBuf]) -> Self {
        let mut reading = Reading { lenders: lenders.into(), ..self.reading.clone() };
        reading.excluded = reading.excluded.moved(|it| earlier.same(it));
        // One that is new to the repository, or is outside it, is taken as it is today.
        for file in &mut reading.values.files {
            *file = earlier.then(file).unwrap_or(file.clone());
        }
        Self {
            paths: self.paths.iter().filter_map(|it| earlier.then(it)).collect(),
            reading,
            declared: self.declared,
        }
    }
}

async fn since(commit: &str, targets: &[Target<'_>], now: &[Environment], input: &mut Input) -> Past {
    let Ok(git) = which::which("git") else {
        input.failures.push(Problem::new("--since needs git, which is not on the PATH"));
        return Past::default();
    };
    let paths: Vec<PathBuf> = targets.iter().flat_map(|it| it.paths.clone()).collect();
    let earlier = Earlier::at(&git, commit, &paths).await;
    let refused = |error| input.problems.push(Problem::new(format!("--since: {error:#}")));
    let Some(earlier) = earlier.map_err(refused).ok().flatten() else { return Past::default() };
    input.notices.extend(earlier.notice.clone());
    let (mut old, mut before): (Input, Vec<Environment>) = Default::default();
    for target in targets.iter().map(|it| it.at(&earlier, &input.charts)) {
        if !target.paths.is_empty() {
            before.extend(target.read(&mut old).await);
        }
        let is_outside = |it: &PathBuf| {
            !target.paths.iter().any(|path| it.starts_with(path)) && !target.reading.excluded.has(it)
        };
        let paths: Vec<PathBuf> = earlier.gone().into_iter().filter(is_outside).collect();
        if target.declared.is_none() && !paths.is_empty() {
            // Most of that has nothing to do with what is checked, so its faults are nobody's concern.
            before.extend(Target { paths, ..target }.read(&mut Input::default()).await);
        }
    }
    take_remarks(input, old, &format!("at {commit}"), |text| earlier.shown(text));
    let today = |home: &str| earlier.now(Path::new(home)).to_string_lossy().into();
    Past::new(now, before, today, &mut input.not_judged)
}

/// What cannot be read of the past is no mistake, since the change may be the one that mends it.
fn take_remarks(input: &mut Input, old: Input, when: &str, shown: impl Fn(&str) -> String) {
    let lacks_today = input.not_judged.iter().map(|it| it.gap).collect_vec();
    let unrendered =
        old.not_judged.iter().filter(|it| [Gap::Dependencies, Gap::Unrendered].contains(&it.gap));
    let unrendered =
        unrendered.filter(|it| !lacks_today.contains(&it.gap)).map(|it| format!("{}: {}", it.what, it.why));
    let whys = old
        .problems
        .iter()
        .filter(|_| input.problems.is_empty())
        .map(|it| it.message.clone())
        .chain(unrendered);
    let what = format!("the change from what was {when}");
    input.not_judged.extend(whys.map(|why| Gap::Past.of(&what, ".", shown(&why))).collect_vec());
    input.failures.extend(old.failures);
    input.hidden.extend(old.hidden);
}
