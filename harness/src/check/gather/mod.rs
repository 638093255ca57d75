//! From a request to the environments of today, and to their past.

mod earlier;
mod target;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::environment::{Environment, Past};
use super::input::{Excluded, Input, Made, Reading, Values};
use super::request::{Request, choices};
use crate::model::Problem;
use crate::object::{items, word};
use crate::spec::{Rule, shortened};

pub struct Gathered {
    pub environments: Vec<Environment>,
    pub past: Past,
    /// All but its objects.
    pub input: Input,
}

impl Request {
    pub(super) async fn gather(&self, rules: &[Arc<Rule>]) -> Result<Gathered, Problem> {
        let (mut input, mut environments): (Input, Vec<Environment>) = Default::default();
        let reading = self.reading(&mut input).await?;
        let targets = self.targets(&reading, &self.project);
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
            Some(commit) => earlier::since(commit, self, &reading, &environments, &mut input).await,
            None => earlier::against(&self.against, &targets[0], &environments, &mut input).await,
        };
        if !self.environments.is_empty() && !self.is_declared() {
            self.pick(&mut environments, &mut past, &mut input)?;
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

    async fn cluster(&self, rules: &[Arc<Rule>], input: &mut Input) -> Option<Environment> {
        let read = self.live.read(rules, self.namespace.as_deref()).await;
        let (mut read, server) = read.map_err(|error| input.failures.push(Problem::of(error))).ok()?;
        let version = if self.from.is_some() { self.version() } else { self.version.unwrap_or(server) };
        let manifests = std::mem::take(&mut read.manifests);
        input.append(read);
        Some(Environment::new(&manifests.first()?.file.clone(), manifests, version))
    }

    /// Of the environments that were found, those that are asked for.
    fn pick(&self, all: &mut [Environment], past: &mut Past, input: &mut Input) -> Result<(), Problem> {
        let is = |it: &Environment, name: &String| it.name == shortened(Path::new(name));
        if let Some(name) = self.environments.iter().find(|name| !all.iter().any(|it| is(it, name))) {
            let help = choices(name, all.iter().map(|it| &it.name));
            return Err(Problem::new(format!("no environment `{name}` was found")).help(help));
        }
        // The others keep their places, by which the past knows them.
        for other in all.iter_mut().filter(|it| !self.environments.iter().any(|name| is(it, name))) {
            other.manifests.clear();
        }
        let files = all.iter().flat_map(|it| &it.manifests).flat_map(|it| {
            let (folder, holder) = match it.made.as_deref() {
                Some(Made::Chart(render)) => (Some(&render.chart), &render.holder),
                Some(Made::Kustomization(build)) => (Some(&build.folder), &build.holder),
                None => (None, &None),
            };
            [Some(it.file.clone()), folder.map(|it| shortened(it)), holder.as_ref().map(|it| it.file.clone())]
        });
        let files: HashSet<String> = files.flatten().chain([".".into()]).collect();
        // A kustomization's own file is in its folder.
        let is_of_folder = |file: &Path| {
            file.file_stem().is_some_and(|it| it.eq_ignore_ascii_case("kustomization"))
                && files.contains(&shortened(&file.join("..")))
        };
        input.not_judged.retain(|it| files.contains(&it.file) || is_of_folder(Path::new(&it.file)));
        past.of.retain(|position, _| !all[position.environment].manifests.is_empty());
        Ok(())
    }
}
