//! A kustomization to its objects, with what Flux or Argo CD adds to it.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use regex::regex;
use serde_json::{Value as Json, json};

use super::charts::{self, has_charts};
use super::file::Kustomization;
use super::given::given;
use super::variables::Variables;
use super::{origin, program};
use crate::check::input::files::{real, shown};
use crate::check::input::{Input, Literals, Made, Manifest, Origin, documents};
use crate::check::path;
use crate::model::{Gap, Problem};
use crate::object::entries;
use crate::spec::shortened;

#[derive(Clone, Debug, Default)]
pub struct Build {
    pub folder: PathBuf,
    /// The folder itself or, if it has no kustomization, the files and folders in it.
    pub resources: Vec<PathBuf>,
    /// Applied after those, and before `changes`.
    pub components: Vec<PathBuf>,
    /// Keys of a kustomization that is put on top, such as `patches`.
    pub changes: Json,
    /// The `labels` and `annotations` that each object gets last.
    pub metadata: Json,
    pub variables: Variables,
    /// Of objects that name none.
    pub namespace: Option<Arc<str>>,
    /// The Flux Kustomization or the Application that asks for all this.
    pub holder: Option<Manifest>,
    pub fetches: bool,
}

impl Build {
    pub fn of(folder: &Path) -> Self {
        Self { folder: folder.into(), resources: vec![folder.into()], changes: json!({}), ..Self::default() }
    }

    pub async fn read(&self) -> Input {
        let failed = |error| Problem::new(format!("cannot build {}: {error:#}", shortened(&self.folder)));
        self.built().await.unwrap_or_else(|error| Input { failures: vec![failed(error)], ..Input::default() })
    }

    /// From a kustomization of our own, which asks for each object's origin.
    async fn built(&self) -> Result<Input> {
        let scratch = tempfile::tempdir()?;
        let outer = real(scratch.path()).join("outer");
        std::fs::create_dir(&outer)?;
        let named = [&self.resources[..], &self.components].concat();
        let reached = Kustomization::reached(&named);
        let with_charts = reached.iter().any(has_charts);
        let top = if with_charts { outer.with_file_name("copy") } else { "/".into() };
        let mut input =
            if with_charts { charts::copy(&reached, &top, self.fetches).await? } else { Input::default() };
        // kustomize refuses an absolute path.
        let up = outer.components().skip(1).map(|_| Component::ParentDir).chain(top.components().skip(1));
        let up: PathBuf = up.collect();
        let ways = |all: &[PathBuf]| -> Json {
            all.iter().map(|it| format!("{}{}", up.display(), real(it).display())).collect()
        };
        let mut own = self.changes.clone();
        own["resources"] = ways(&self.resources);
        own["components"] = ways(&self.components);
        own["buildMetadata"] = json!(["originAnnotations"]);
        let output = program::run(&outer, &own, with_charts).await?;

        let (name, folder) = (shortened(&self.folder), real(&self.folder));
        let file = self.holder.as_ref().map(|it| it.file.clone());
        let file = file.or(Kustomization::of(&folder).map(|it| self.shown(&it.file))).unwrap_or(name.clone());
        if output.code() != Some(0) {
            let mut said = output.stderr.replace(&format!("{}{}", up.display(), folder.display()), &name);
            if with_charts {
                said = said.replace(&*top.to_string_lossy(), "");
            }
            let is_offline =
                regex!(r"failed to run '[^']*git (fetch|clone)|hit \w+ timeout|dial tcp|no 'git' program");
            // A patch may be for an object of the chart that was left out.
            let is_not_its_fault = (is_offline.is_match(&said)
                && reached.iter().any(Kustomization::has_remote))
                || said.contains("external plugins disabled")
                || !input.not_judged.is_empty();
            // kustomize tells of each folder on the way that it first took it for a file.
            let detour = regex!(
                r"accumulating resources: accumulation err='[^\n]*? is a directory': recursed accumulation of path"
            );
            let said = detour.replace_all(&said, "in");
            let said = given(&named, &self.changes).clear(&said, &Literals::default());
            let of = self.holder.as_ref().map(|it| format!(" for {}", it.place())).unwrap_or_default();
            input.problems.push(Problem::new(format!("kustomize cannot build {name}{of}:{said}")));
            if is_not_its_fault {
                input.excuse(&name, &file);
            }
            return Ok(input);
        }
        let mut unknown: BTreeSet<String> = BTreeSet::new();
        let text = self.variables.fill(&output.stdout, &mut unknown);
        if !unknown.is_empty() {
            let what = format!("{} in {name}", unknown.iter().map(|it| format!("${{{it}}}")).join(", "));
            let why = "a ConfigMap or Secret of `substituteFrom` is not here, or is encrypted";
            input.not_judged.push(Gap::Value.of(what, &file, why));
        }
        let made = Some(Arc::new(Made::Kustomization(self.clone())));
        let blank = Manifest {
            from: Origin::Kustomize,
            file,
            namespace: self.namespace.clone(),
            made,
            ..Manifest::default()
        };
        input.manifests = documents(&text, &blank, None, &mut input.problems);
        origin::lead_back(&mut input.manifests, |noted| {
            let path = PathBuf::from(shortened(&outer.join(noted)));
            let path = Path::new("/").join(path.strip_prefix(&top).ok()?);
            path.is_file().then(|| self.shown(&path))
        });
        input.manifests.iter_mut().for_each(|it| self.label(it));
        Ok(input)
    }

    /// What is in its folder is named as that was.
    pub fn shown(&self, path: &Path) -> String {
        path.strip_prefix(real(&self.folder))
            .map_or_else(|_| shown(path), |it| shortened(&self.folder.join(it)))
    }

    fn label(&self, manifest: &mut Manifest) {
        for field in ["labels", "annotations"] {
            for (key, value) in entries(&self.metadata[field]) {
                path::set(
                    Arc::make_mut(&mut manifest.json),
                    &path::keys(&["metadata", field, key]),
                    value.clone(),
                );
            }
        }
    }
}
