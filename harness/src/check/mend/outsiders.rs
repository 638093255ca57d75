//! The files on which something builds that was not judged. What an edit of one does to that is not known.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use itertools::Itertools;
use parking_lot::Mutex;
use serde_json::Value as Json;

use crate::check::Request;
use crate::check::environment::{Environment, Position};
use crate::check::input::kustomize::{Kustomization, NAMES};
use crate::check::input::{Made, Manifest, documents, is_of_gitops, open, real, repository};
use crate::check::trace::holders;
use crate::host::home::file_name;
use crate::object::{items, kinds, word};
use crate::spec::is_yaml;

/// Real paths of files and folders, by the repository that was searched. None is searched until it is needed, or twice.
#[derive(Default)]
pub struct Outsiders(Mutex<HashMap<PathBuf, HashSet<PathBuf>>>);

impl Outsiders {
    pub fn use_file(&self, file: &Path, judged: &[Environment], request: &Request) -> bool {
        let file = real(file);
        let top = repository(&file).map_or_else(|| real(Path::new(".")), PathBuf::from);
        let mut searched = self.0.lock();
        let used = searched.entry(top).or_insert_with_key(|top| used(top, judged, request));
        file.ancestors().any(|it| used.contains(it))
    }
}

fn used(top: &Path, judged: &[Environment], request: &Request) -> HashSet<PathBuf> {
    let files = files(top);
    let named = files.iter().filter(|it| NAMES.contains(&&*file_name(it)));
    let folders = named.filter_map(|it| it.parent()).map(PathBuf::from).collect_vec();
    // A folder stands for all that is in it, and for what the kustomizations there build on.
    let within = |path: PathBuf| {
        let inside = folders.iter().filter(|it| it.starts_with(&path)).cloned().collect_vec();
        built_on(&inside).into_iter().chain([path])
    };
    let manifests = || Position::all(judged).map(|it| it.of(judged));
    let builds =
        manifests().flat_map(|it| holders(it).chain([it])).filter_map(|it| match it.made.as_deref()? {
            Made::Kustomization(build) => Some(build.resources.iter().chain(&build.components)),
            Made::Chart(_) => None,
        });
    let built = Kustomization::reached(&builds.flatten().unique().cloned().collect_vec());
    let built: HashSet<PathBuf> = built.into_iter().map(|it| it.folder).collect();
    let mut used = built_on(&folders.iter().filter(|it| !built.contains(*it)).cloned().collect_vec());
    let overrides = files.iter().filter(|it| file_name(it).starts_with(".argocd-source"));
    let overridden = overrides.filter_map(|it| it.parent()).map(PathBuf::from);
    used.extend(of_unpicked(request).into_iter().chain(overridden).flat_map(within));

    let followed = manifests().flat_map(holders).map(|it| (&it.file, it.line(&[]))).unique();
    let followed: HashSet<_> = followed.map(|(file, line)| (real(file.as_ref()), line)).collect();
    let read: HashSet<PathBuf> =
        manifests().map(|it| &it.file).unique().map(|it| real(it.as_ref())).collect();
    let mut left = files.iter().filter(|it| is_yaml(it)).flat_map(|it| deployers(it)).collect_vec();
    loop {
        // One that was followed may be deployed once more, and patched, by one that was not.
        let is_outside = |(file, it): &mut (PathBuf, Manifest)| {
            !followed.contains(&(file.clone(), it.line(&[]))) || file.ancestors().any(|it| used.contains(it))
        };
        let outside = left.extract_if(.., is_outside).collect_vec();
        if outside.is_empty() {
            return used;
        }
        for (file, it) in outside {
            let roots = file.ancestors().skip(1).take_while(|it| it.starts_with(top));
            // Every repository has a top. If this object was read and not followed, it means another's.
            let is_open = it.json["kind"] == "ApplicationSet" || !read.contains(&file);
            let paths = deployed(&it.json).into_iter().filter(|it| *it != *"" || is_open);
            for path in paths.cartesian_product(roots.collect_vec()).map(|(it, root)| real(&root.join(it))) {
                match Kustomization::of(&path) {
                    Some(_) => used.extend(built_on(&[path])),
                    None => used.extend(within(path)),
                }
            }
        }
    }
}

/// Also those that the check excludes, or passes over as hidden.
fn files(top: &Path) -> Vec<PathBuf> {
    let mut walk = WalkBuilder::new(top);
    walk.standard_filters(false).git_ignore(true);
    walk.filter_entry(|it| it.file_name() != ".git" && it.file_name() != "node_modules");
    walk.build().flatten().map(DirEntry::into_path).filter(|it| it.is_file()).collect()
}

fn built_on(folders: &[PathBuf]) -> HashSet<PathBuf> {
    Kustomization::reached(folders).iter().flat_map(Kustomization::uses).filter(|it| it.is_file()).collect()
}

/// The paths of the environments of `kubelore.toml` that were not judged as it declares them.
fn of_unpicked(request: &Request) -> Vec<PathBuf> {
    let is_judged = |name: &String| {
        request.is_declared() && (request.environments.is_empty() || request.environments.contains(name))
    };
    let unpicked = request.project.environments.iter().filter(|(name, _)| !is_judged(name));
    unpicked.flat_map(|(_, it)| &it.paths).map(|it| real(it)).collect()
}

/// The objects of Flux and Argo CD in a file, each with its real path.
fn deployers(file: &Path) -> Vec<(PathBuf, Manifest)> {
    let text = open(file).ok().filter(|it| it.contains("toolkit.fluxcd.io") || it.contains("argoproj.io"));
    let all = documents(&text.unwrap_or_default(), &Manifest::default(), None, &mut Vec::new());
    all.into_iter().filter(|it| is_of_gitops(&kinds::of(&it.json))).map(|it| (real(file), it)).collect()
}

/// From the top of a repository. Of a path with a placeholder, the folders before that.
fn deployed(object: &Json) -> Vec<PathBuf> {
    let spec = object.pointer("/spec/template/spec").unwrap_or(&object["spec"]);
    let sources = [spec, &spec["source"]].into_iter().chain(items(&spec["sources"]));
    let own = sources.filter_map(|it| it["path"].as_str().or(it.get("sourceRef").map(|_| "")));
    let generated = generated(&object["spec"]["generators"]);
    let own = own.flat_map(|it| {
        if it.starts_with("{{") && !generated.is_empty() { generated.clone() } else { vec![it] }
    });
    let with_components = own.flat_map(|path| {
        let components = items(&spec["components"]).iter().map(move |it| format!("{path}/{}", word(it)));
        components.chain([path.to_owned()])
    });
    let fixed = |path: String| {
        path.split('/')
            .filter(|it| !["", "."].contains(it))
            .take_while(|it| !it.contains(['{', '*', '?', '[']))
            .collect()
    };
    with_components.map(fixed).collect()
}

/// The `directories` of an ApplicationSet's generators, if that is all that they have.
fn generated(generators: &Json) -> Vec<&str> {
    let each = items(generators).iter().map(|it| it["git"]["directories"].as_array());
    let all: Vec<&Vec<Json>> = each.collect::<Option<_>>().unwrap_or_default();
    all.into_iter().flatten().map(|it| word(&it["path"])).collect()
}
