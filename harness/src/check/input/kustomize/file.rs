//! A kustomization's own file, and the files and folders that it names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::check::input::files::{data, real};
use crate::object::{items, word};

pub const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// Each lists the configurations of plugins, which may name files in turn.
const PLUGINS: [&str; 3] = ["generators", "transformers", "validators"];

#[derive(Debug)]
pub struct Kustomization {
    /// Both are real paths.
    pub folder: PathBuf,
    pub file: PathBuf,
    pub json: Json,
}

impl Kustomization {
    pub fn of(folder: &Path) -> Option<Self> {
        let name = NAMES.iter().find(|name| folder.join(name).is_file())?;
        let (json, folder) = (data(&folder.join(name)), real(folder));
        // Flux has a kind of this name, whose files people name after it.
        let is_flux = word(&json["apiVersion"]).starts_with("kustomize.toolkit.fluxcd.io/");
        (!is_flux).then(|| Self { file: folder.join(name), folder, json })
    }

    /// It cannot be built by itself.
    pub fn is_component(&self) -> bool {
        self.json["kind"] == "Component"
    }

    /// The real path of each file and folder that it names.
    pub fn uses(&self) -> Vec<PathBuf> {
        let paths = self.named().into_iter().filter_map(|it| self.folder.join(it).canonicalize().ok());
        paths.filter(|it| *it != self.folder).collect()
    }

    /// Those of its files that it does not deploy as they are, such as patches.
    pub fn parts(&self) -> Vec<PathBuf> {
        let whole = self.own_files();
        self.uses().into_iter().filter(|it| it.is_file() && !whole.contains(it)).collect()
    }

    /// Each path and address, as it is written.
    fn named(&self) -> Vec<String> {
        let json = &self.json;
        let whole = [
            "resources",
            "bases",
            "components",
            "crds",
            "configurations",
            "patchesStrategicMerge",
            "patches",
        ];
        let mut named: Vec<&str> =
            whole.iter().chain(&PLUGINS).flat_map(|key| items(&json[key])).map(word).collect();
        let lists = [
            "patches",
            "patchesJson6902",
            "replacements",
            "configMapGenerator",
            "secretGenerator",
            "helmCharts",
        ];
        let plugins = PLUGINS.iter().flat_map(|key| items(&json[key]));
        let plugins: Vec<Json> = plugins.map(|it| data(&self.folder.join(word(it)))).collect();
        for entry in lists.iter().flat_map(|key| items(&json[key])).chain([&json["openapi"]]).chain(&plugins)
        {
            named.extend(["path", "env", "valuesFile"].map(|key| word(&entry[key])));
            let listed = ["paths", "files", "envs", "additionalValuesFiles"].map(|key| items(&entry[key]));
            // A generator's file may be `KEY=PATH`.
            named.extend(listed.into_iter().flatten().filter_map(|it| word(it).rsplit('=').next()));
        }
        named.into_iter().filter(|it| !it.is_empty()).map(str::to_owned).collect()
    }

    /// The real paths of the files among its `resources`.
    pub fn own_files(&self) -> Vec<PathBuf> {
        let named = items(&self.json["resources"]).iter().map(|name| real(&self.folder.join(word(name))));
        named.filter(|it| it.is_file()).collect()
    }

    /// Whether it names a base or a file that kustomize would download.
    pub fn has_remote(&self) -> bool {
        self.named().iter().any(|it| regex::regex!(r"^([\w:+]+://|git@|github\.com/)").is_match(it))
    }

    /// The kustomizations among these paths, and all that those lead to.
    pub fn reached(paths: &[PathBuf]) -> Vec<Self> {
        let (mut all, mut seen): (Vec<Self>, HashSet<PathBuf>) = Default::default();
        let mut left: Vec<PathBuf> = paths.iter().map(|it| real(it)).collect();
        while let Some(path) = left.pop() {
            if let Some(own) = seen.insert(path.clone()).then(|| Self::of(&path)).flatten() {
                left.extend(own.uses());
                all.push(own);
            }
        }
        all
    }
}
