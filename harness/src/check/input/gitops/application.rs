//! An Application of Argo CD's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::overrides::OverrideBuilder;
use serde_json::{Value as Json, json};
use walkdir::WalkDir;

use super::job::{Asking, Job, Work};
use crate::check::defaults::without_nulls;
use crate::check::input::fetch::Remote;
use crate::check::input::files::yaml;
use crate::check::input::helm::{CHART, Layer, Render};
use crate::check::input::kustomize::{Build, Kustomization};
use crate::check::path::keys;
use crate::expr::like::Part;
use crate::model::Gap;
use crate::object::{self, as_text, items, word};
use crate::spec::is_yaml;

/// One of an Application's.
#[derive(Clone, Copy)]
struct Source<'a> {
    asking: Asking<'a>,
    json: &'a Json,
    /// In the Application.
    at: &'a [Part],
}

/// Each source that is not here is named in the job, and the others are judged.
pub fn plan(asking: Asking, job: &mut Job) -> Result<(), String> {
    let spec = &asking.holder.manifest.json["spec"];
    let at = |index: usize| [keys(&["spec", "sources"]), vec![Part::Index(index)]].concat();
    let mut sources: Vec<(&Json, Vec<Part>)> =
        items(&spec["sources"]).iter().enumerate().map(|(index, it)| (it, at(index))).collect();
    if sources.is_empty() {
        sources.push((spec.get("source").ok_or("it has no source")?, keys(&["spec", "source"])));
    }
    // One with only a `ref` gives files of values to the others.
    for (json, at) in sources
        .iter()
        .filter(|(it, _)| ["path", "chart"].iter().any(|key| it.get(key).is_some()) || it["ref"].is_null())
    {
        match (Source { asking, json, at }).work(job) {
            Ok(work) => job.works.push(work),
            Err(why) => job.not_judged.push(asking.passed_over(Gap::Application, why)),
        }
    }
    Ok(())
}

impl Source<'_> {
    fn work(self, job: &mut Job) -> Result<Work, String> {
        let Self { asking, json, .. } = self;
        let address = word(&json["repoURL"]);
        if let Some(name) = json["chart"].as_str() {
            let repository =
                if address.contains("://") { address.to_owned() } else { format!("oci://{address}") };
            let version = json.get("targetRevision").map(as_text).unwrap_or_default();
            let (own, render) = self.render(None)?;
            return asking.fetched(Remote { repository, name: name.into(), version }, own, render);
        }
        if json.get("plugin").is_some() {
            return Err("a plugin makes its objects".into());
        }
        let path = word(&json["path"]).trim_start_matches('/');
        let root = asking.repositories.root(json["repoURL"].as_str(), path, asking.holder.manifest)?;
        let folder = root.join(path);
        let own = format!(".argocd-source-{}.yaml", object::name(&asking.holder.manifest.json));
        for name in [".argocd-source.yaml", &own].into_iter().filter(|it| folder.join(it).is_file()) {
            let why = format!("what {name} in its source overrides is not applied");
            job.not_judged.push(asking.passed_over(Gap::Value, why));
        }
        if folder.join(CHART).is_file() && json.get("kustomize").is_none() {
            Ok(Work::Chart(self.render(Some((&root, &folder)))?.1))
        } else if Kustomization::of(&folder).is_some() {
            Ok(Work::Build(self.build(&folder)))
        } else {
            Ok(Work::Files(self.files(&folder)?, self.namespace()))
        }
    }

    /// With those variables of Argo CD's build that the Application settles.
    fn filled(self, text: &str) -> Result<String, String> {
        let known = [
            ("NAMESPACE", self.namespace().unwrap_or_default().to_string()),
            ("NAME", object::name(&self.asking.holder.manifest.json)),
        ];
        let fill = |text: String, (name, value): &(&str, String)| {
            text.replace(&format!("${{ARGOCD_APP_{name}}}"), value)
                .replace(&format!("$ARGOCD_APP_{name}"), value)
        };
        let text = known.iter().fold(text.to_owned(), fill);
        // In a value, a revision is as good as any other word.
        match text.contains("ARGOCD_") && is_yaml(Path::new(&text)) {
            true => Err("one of its files of values is named by a variable of Argo CD's".into()),
            false => Ok(text),
        }
    }

    fn namespace(self) -> Option<Arc<str>> {
        let own = self.asking.holder.manifest.json["spec"]["destination"]["namespace"].as_str();
        own.filter(|it| !it.is_empty()).map(Arc::from).or(self.asking.reading.namespace.clone())
    }

    /// `here` has the repository's root and the chart. For a chart from elsewhere, also gives the files that are in it.
    fn render(self, here: Option<(&Path, &Path)>) -> Result<(Vec<String>, Render), String> {
        let (holder, helm) = (self.asking.holder.manifest, &self.json["helm"]);
        let held =
            |more: &[Part]| Some((Box::new(holder.clone()), [self.at, &keys(&["helm"]), more].concat()));
        let (mut in_chart, mut layers): (Vec<String>, Vec<Layer>) = Default::default();
        let may_lack = helm["ignoreMissingValueFiles"] == true;
        for name in items(&helm["valueFiles"]) {
            let name = &*self.filled(word(name))?;
            match self.file(name, here) {
                Ok(None) => in_chart.push(name.to_owned()),
                Ok(Some(path)) => layers.extend((path.exists() || !may_lack).then_some(Layer::File(path))),
                Err(_) if may_lack && name.starts_with('$') => {}
                Err(why) => return Err(why),
            }
        }
        if let Some(values) = helm.get("valuesObject") {
            layers.push(Layer::Inline { values: values.clone(), holder: held(&keys(&["valuesObject"])) });
        } else if let Some(text) = helm["values"].as_str() {
            let values = yaml(text).ok_or("its `values` are no YAML")?;
            layers.push(Layer::Inline { values, holder: held(&keys(&["values"])) });
        }
        for (index, it) in items(&helm["parameters"]).iter().enumerate() {
            let (flag, value) = (
                if it["forceString"] == true { "set-string" } else { "set" },
                self.filled(&as_text(&it["value"]))?,
            );
            let value =
                if value.starts_with('{') { value } else { value.replace("\\,", ",").replace(',', "\\,") };
            let holder =
                held(&[Part::Key("parameters".into()), Part::Index(index), Part::Key("value".into())]);
            layers.push(Layer::Set { flag, word: format!("{}={value}", word(&it["name"])), holder });
        }
        for it in items(&helm["fileParameters"]) {
            let path = self
                .file(word(&it["path"]), here)?
                .ok_or("its `fileParameters` are in a chart from elsewhere")?;
            layers.push(Layer::Set {
                flag: "set-file",
                word: format!("{}={}", word(&it["name"]), path.display()),
                holder: None,
            });
        }
        let plain = self.asking.reading.render(here.map(|it| it.1.into()).unwrap_or_default());
        let render = Render {
            layers,
            release: Some(
                helm["releaseName"].as_str().map_or_else(|| object::name(&holder.json), str::to_owned),
            ),
            namespace: helm["namespace"]
                .as_str()
                .map(Arc::from)
                .or(self.namespace())
                .unwrap_or(plain.namespace.clone()),
            api_versions: items(&helm["apiVersions"])
                .iter()
                .map(as_text)
                .chain(plain.api_versions.clone())
                .collect(),
            skips_crds: helm["skipCrds"] == true,
            holder: Some(holder.clone()),
            ..plain
        };
        Ok((in_chart, render))
    }

    /// None for one in a chart from elsewhere.
    fn file(self, name: &str, here: Option<(&Path, &Path)>) -> Result<Option<PathBuf>, String> {
        let holder = self.asking.holder.manifest;
        if name.contains("://") {
            return Err("one of its files of values is an address".into());
        }
        let Some((reference, path)) = name.strip_prefix('$').and_then(|it| it.split_once('/')) else {
            return Ok(
                here.map(|(root, chart)| name.strip_prefix('/').map_or(chart.join(name), |it| root.join(it)))
            );
        };
        let source = items(&holder.json["spec"]["sources"]).iter().find(|it| it["ref"] == reference);
        let source = source.ok_or_else(|| format!("it has no source with the `ref` {reference}"))?;
        Ok(Some(self.asking.repositories.root(source["repoURL"].as_str(), path, holder)?.join(path)))
    }

    fn build(self, folder: &Path) -> Build {
        let own = &self.json["kustomize"];
        let same = ["namePrefix", "nameSuffix", "namespace", "commonAnnotations", "patches"];
        let mut changes: Json = same.into_iter().map(|key| (key, own[key].clone())).collect();
        let in_selectors = own["labelWithoutSelector"] != true;
        changes["labels"] =
            own.get("commonLabels").map(|it| json!([{"pairs": it, "includeSelectors": in_selectors}])).into();
        changes["images"] = items(&own["images"]).iter().map(|it| image(word(it))).collect();
        // A count may be written as text.
        let count = |it: &Json| json!({"name": it["name"], "count": yaml(&as_text(&it["count"]))});
        changes["replicas"] = items(&own["replicas"]).iter().map(count).collect();
        Build {
            components: items(&own["components"]).iter().map(|it| folder.join(word(it))).collect(),
            changes: without_nulls(&changes),
            namespace: self.namespace(),
            holder: Some(self.asking.holder.manifest.clone()),
            fetches: self.asking.reading.fetches,
            ..Build::of(folder)
        }
    }

    fn files(self, folder: &Path) -> Result<Vec<PathBuf>, String> {
        let directory = &self.json["directory"];
        let mut patterns = OverrideBuilder::new(folder);
        for (key, sign) in [("include", ""), ("exclude", "!")] {
            if let Some(pattern) = directory[key].as_str().filter(|it| !it.is_empty()) {
                patterns
                    .add(&format!("{sign}{pattern}"))
                    .map_err(|_| format!("its `{key}` is no pattern"))?;
            }
        }
        let patterns = patterns.build().map_err(|error| error.to_string())?;
        let depth = if directory["recurse"] == true { usize::MAX } else { 1 };
        let all = WalkDir::new(folder)
            .max_depth(depth)
            .sort_by_file_name()
            .into_iter()
            .flatten()
            .map(|it| it.into_path());
        let excluded = &self.asking.reading.excluded;
        let is_wanted = |it: &PathBuf| {
            !patterns.matched(it, false).is_ignore() && (!excluded.has(it) || excluded.has(folder))
        };
        let all: Vec<PathBuf> = all.filter(|it| it.is_file()).filter(is_wanted).collect();
        let has = |path: &Path, extension: &str| path.extension().is_some_and(|it| it == extension);
        if all.iter().any(|it| has(it, "jsonnet")) {
            return Err("Jsonnet makes its objects".into());
        }
        Ok(all.into_iter().filter(|it| is_yaml(it) || has(it, "json")).collect())
    }
}

/// From `[OLD=]NEW[:TAG][@DIGEST]`.
fn image(text: &str) -> Json {
    let (old, new) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
    let (new, digest) = new.split_once('@').map_or((new, None), |(new, digest)| (new, Some(digest)));
    let tagged = new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (new, tag) = tagged.map_or((new, None), |(new, tag)| (new, Some(tag)));
    json!({"name": old.unwrap_or(new), "newName": new, "newTag": tag, "digest": digest})
}
