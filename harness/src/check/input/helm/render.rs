//! One run of `helm template`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;

use super::dependencies::{Completed, Dependencies};
use super::given::given;
use super::values::{Layer, set_values};
use crate::check::input::{Input, Made, Manifest, Origin, Rendered, documents, kustomize};
use crate::cluster::newest_patch;
use crate::host::process::{Exec, Output};
use crate::model::{Gap, Problem, VersionRequest};
use crate::spec::shortened;

/// Every cluster serves these, and `helm template` does not know that.
const SERVED: &str = "--api-versions=apiregistration.k8s.io/v1,apiregistration.k8s.io/v1/APIService";

#[derive(Clone, Debug)]
pub struct Render {
    /// A folder or an archive.
    pub chart: PathBuf,
    pub layers: Vec<Layer>,
    pub release: Option<String>,
    pub namespace: Arc<str>,
    pub version: VersionRequest,
    pub api_versions: Vec<String>,
    pub skips_crds: bool,
    /// The values need not fit `values.schema.json`. It takes helm 3.16.
    pub skips_schema: bool,
    /// The HelmRelease or the Application.
    pub holder: Option<Manifest>,
    /// Each has the `patches` and `images` of a kustomization.
    pub post_renderers: Vec<Json>,
    pub dependencies: Dependencies,
}

impl Render {
    /// What is in `crds/` is a `Rendered` of its own, since helm applies it first and never upgrades it.
    pub async fn read(&self) -> Input {
        let file = self.shown();
        let failed = |problem: Problem| Input { failures: vec![problem], ..Input::default() };
        let Ok(helm) = which::which("helm") else {
            let help: String = "install it: https://helm.sh/docs/intro/install/".into();
            return failed(
                Problem::new(format!("{file} is a Helm chart, and helm is not on the PATH")).help(help),
            );
        };
        let (completed, output) = match self.run(&helm).await {
            Ok(ran) => ran,
            Err(error) => return failed(Problem::new(format!("helm cannot render {file}: {error}"))),
        };
        let mut input = match output.code() {
            Some(0) => self.objects(&output.stdout, &completed).await,
            _ => self.refusal(&output.stderr, &completed).into(),
        };
        input.failures.extend(completed.failures.into_iter().map(Problem::new));
        for newer in &completed.newer {
            let why = "today's version stands in for it: give --fetch";
            input.not_judged.push(Gap::Dependencies.of(newer, &file, why));
        }
        if !completed.missing.is_empty() {
            let names = completed.missing.join(", ");
            let what = if input.problems.is_empty() { format!("{names} of {file}") } else { file.clone() };
            let why = format!("it depends on {names}: give --fetch, or run `helm dependency build`");
            // The chart may need their templates or values.
            input.problems.clear();
            input.not_judged.push(Gap::Dependencies.of(what, &file, why));
        }
        input
    }

    /// Those of its layers that are files.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.layers.iter().filter_map(|it| if let Layer::File(path) = it { Some(path) } else { None })
    }

    /// It is in kubelore's cache, and not the user's to edit.
    pub fn is_fetched(&self) -> bool {
        self.holder.is_some() && crate::host::home::cache().is_ok_and(|cache| self.chart.starts_with(cache))
    }

    /// The chart's path or, of one that was fetched, its name.
    pub fn shown(&self) -> String {
        if self.is_fetched() { crate::host::home::file_name(&self.chart) } else { shortened(&self.chart) }
    }

    async fn run(&self, helm: &Path) -> anyhow::Result<(Completed, Output)> {
        let scratch = tempfile::tempdir()?;
        let completed = self.dependencies.complete(&self.chart, &scratch.path().join("chart")).await?;
        let flag = |(at, layer): (usize, &Layer)| -> io::Result<String> {
            // helm splits the value of this flag as a line of CSV.
            let file =
                |path: &Path| format!("--values=\"{}\"", path.display().to_string().replace('"', "\"\""));
            Ok(match layer {
                Layer::File(path) => file(path),
                Layer::Set { flag, word, .. } => format!("--{flag}={word}"),
                Layer::Inline { values, .. } => {
                    let path = scratch.path().join(format!("values-{at}.json"));
                    std::fs::write(&path, values.to_string())?;
                    file(&path)
                }
            })
        };
        let layers: Vec<String> = self.layers.iter().enumerate().map(flag).collect::<io::Result<_>>()?;
        let flags = (self.api_versions.iter().map(|it| format!("--api-versions={it}")))
            .chain(self.release.iter().map(|it| format!("--name-template={it}")))
            .chain(self.skips_schema.then(|| "--skip-schema-validation".into()))
            .chain((!self.skips_crds).then(|| "--include-crds".into()))
            .chain([
                format!("--namespace={}", self.namespace),
                format!("--kube-version={}", newest_patch(self.version)),
            ]);
        let template = Exec::new(helm).arg("template").arg(Path::new(".").join(&completed.chart));
        // The command itself is not shown, since `--set` may hold a password.
        let output = template.arg(SERVED).args(layers).args(flags).ended().await?;
        Ok((completed, output))
    }

    fn refusal(&self, stderr: &str, completed: &Completed) -> Problem {
        // `check` has no such flag, and its output would be the chart's Secrets.
        let said = stderr.replace("Use --debug flag to render out invalid YAML", "");
        let said: Vec<&str> =
            said.lines().filter(|line| !line.contains("found symbolic link in path")).collect();
        let said =
            said.join("\n").replace(&*completed.chart.to_string_lossy(), &self.chart.to_string_lossy());
        let said = given(&self.chart, &self.layers).clear(&said, &set_values(&self.layers));
        let with = match (&self.holder, self.layers.first()) {
            (Some(holder), _) => format!(" for {}", holder.place()),
            (None, Some(Layer::File(path))) => format!(" with {}", shortened(path)),
            (None, _) => String::new(),
        };
        Problem::new(format!("helm cannot render {}{with}:{said}", self.shown()))
    }

    async fn objects(&self, printed: &str, completed: &Completed) -> Input {
        let (mut input, mut crds): (Input, Vec<Manifest>) = Default::default();
        let made = Some(Arc::new(Made::Chart(self.clone())));
        let blank = Manifest {
            from: Origin::Helm,
            namespace: Some(Arc::clone(&self.namespace)),
            made,
            ..Manifest::default()
        };
        let chart = PathBuf::from(self.shown());
        // A file of `crds/` is named only once, however many documents it has.
        for part in format!("\n{printed}").split("\n---\n# Source: ").skip(1) {
            let (source, text) = part.split_once('\n').unwrap_or((part, ""));
            // helm starts a template's name with the chart's, which need not be that of its folder.
            let inside = Path::new(source.split_once('/').map_or(source, |it| it.1));
            let of_folder =
                completed.folders.iter().find_map(|(own, it)| Some(it.join(inside.strip_prefix(own).ok()?)));
            let blank =
                Manifest { file: shortened(&of_folder.unwrap_or(chart.join(inside))), ..blank.clone() };
            let is_crd =
                inside.iter().find(|it| *it == "crds" || *it == "templates").is_some_and(|it| it == "crds");
            let read = documents(&format!("{text}\n"), &blank, None, &mut input.problems);
            if is_crd { crds.extend(read) } else { input.manifests.extend(read) }
        }
        for changes in &self.post_renderers {
            let file = self.holder.as_ref().map_or_else(|| self.shown(), Manifest::place);
            kustomize::post_render(&mut input, changes, &file).await;
        }
        input
            .rendered
            .extend((!crds.is_empty()).then(|| Rendered { manifests: crds, ..Rendered::default() }));
        input
    }
}
