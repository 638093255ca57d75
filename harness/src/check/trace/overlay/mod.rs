//! Replays a build's patches on the objects that findings are about, and notes who wrote each value.

mod blame;
mod change;
mod node;
mod object;
mod patch;
mod plan;
mod stage;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use self::change::Action;
use self::object::{Object, name};
pub use self::plan::Plans;
use self::plan::Route;
use self::stage::Reader;
use super::Question;
use super::sheet::{Scope, Sheets};
use super::site::{Site, Source};
use super::value::children;
use crate::check::input::kustomize::{Build, NAMES};
use crate::check::input::{Manifest, real};
use crate::check::path::keys;
use crate::object::word;

/// Objects as they come out, by kind, name and namespace.
#[derive(Default)]
struct Replayed {
    all: Vec<Object>,
    by_name: HashMap<(String, (String, String)), usize>,
    /// Those that came from a line of their file, of which there are several if it is used twice.
    by_line: HashMap<usize, Vec<usize>>,
}

impl Plans {
    /// None for one that only its own file can answer.
    pub fn sites(
        &mut self,
        build: &Build,
        questions: &[&Question],
        sheets: &mut Sheets,
    ) -> Vec<Option<Site>> {
        let routes = self.routes(build, sheets);
        let routes_of = |file: &str| routes.get(&real(Path::new(file))).map_or(&[][..], Vec::as_slice);
        let kinds = |some: &[usize]| {
            some.iter().map(|at| &questions[*at].manifest.json["kind"]).unique().collect_vec()
        };
        let mut sites: Vec<Option<Site>> = vec![None; questions.len()];
        let mut lost: Vec<usize> = Vec::new();
        for (file, own) in (0..questions.len()).into_group_map_by(|at| &questions[*at].manifest.file) {
            let mut replayed = Replayed::default();
            replayed.add_file(file, routes_of(file), &kinds(&own), sheets);
            for at in own {
                let manifest = questions[at].manifest;
                match replayed.find(manifest) {
                    Some(object) => sites[at] = in_object(object, questions[at]),
                    None => lost.extend(manifest.text.is_none().then_some(at)),
                }
            }
        }
        // A patch that replaces all annotations takes away kustomize's note of the object's file.
        let (mut replayed, kinds) = (Replayed::default(), kinds(&lost));
        for (path, routes) in routes.iter().filter(|_| !lost.is_empty()) {
            replayed.add_file(&build.shown(path), routes, &kinds, sheets);
        }
        for (at, question) in lost.into_iter().map(|at| (at, questions[at])) {
            sites[at] = match replayed.find(question.manifest) {
                Some(object) => in_object(object, question),
                None => from_elsewhere(question, routes_of(&question.manifest.file)),
            };
        }
        sites
    }
}

fn in_object(object: &mut Object, Question { manifest, path }: &Question) -> Option<Site> {
    let site = blame::blame(object, &manifest.json, path);
    site.or_else(|| manifest.text.is_none().then(|| object.own.under(path).exact_if(false)))
}

/// An object of a remote base or of a chart has no file. The patches show in it all the same.
fn from_elsewhere(Question { manifest, path }: &Question, routes: &[Route]) -> Option<Site> {
    let mut object = Object::new(&manifest.json, Site::of(Source::Own(Manifest::clone(manifest))));
    routes.iter().exactly_one().ok()?.iter().for_each(|it| it.apply(&mut object));
    blame::blame(&mut object, &manifest.json, path).map(|it| it.exact_if(false))
}

/// For objects that a HelmRelease's `postRenderers` have made of `rendered`. None for one that is not among those.
pub fn post_rendered(
    holder: &Manifest,
    rendered: &[Manifest],
    questions: &[&Question],
    sheets: &mut Sheets,
) -> Vec<Option<Site>> {
    let list = Site::of(Source::Object(holder.clone())).under(&keys(&["spec", "postRenderers"]));
    let stage = |(index, it): (_, &Json)| {
        let site = list.under(&[index]).key("kustomize");
        Arc::new(Reader { json: &it["kustomize"], site, file: &str::to_owned, sheets }.transformers())
    };
    let route: Route = children(&holder.json["spec"]["postRenderers"]).map(stage).collect();
    let mut replayed = Replayed::default();
    for it in rendered {
        replayed.add(Object::new(&it.json, Site::of(Source::Object(it.clone()))), &route, None);
    }
    let site = |it: &&Question| blame::blame(replayed.find(it.manifest)?, &it.manifest.json, it.path);
    questions.iter().map(site).collect()
}

impl Replayed {
    /// Only the objects of these kinds.
    fn add_file(&mut self, file: &str, routes: &[Route], kinds: &[&Json], sheets: &mut Sheets) {
        for route in routes {
            if NAMES.iter().any(|it| Path::new(file).ends_with(it)) {
                let generators = route.iter().take(1).flat_map(|it| &it.changes);
                for it in generators.filter(|it| {
                    matches!(it.action, Action::Generate(_)) && kinds.contains(&&it.json["kind"])
                }) {
                    self.add(Object::new(&it.json, it.site.clone()), route, None);
                }
                continue;
            }
            for it in sheets.read(file, Scope::Object).iter().filter(|it| kinds.contains(&&it.json["kind"])) {
                self.add(Object::new(&it.json, Site::root(it)), route, Some(it.spot.line));
            }
        }
    }

    fn add(&mut self, mut object: Object, route: &Route, line: Option<usize>) {
        route.iter().for_each(|it| it.apply(&mut object));
        let entry = self.by_name.entry((object.kind.clone(), object.name().clone()));
        // A generator that merges into another has only a part of the object.
        if object.node.get(&["behavior"]) == "merge" {
            _ = entry.or_insert(self.all.len())
        } else {
            _ = entry.insert_entry(self.all.len())
        }
        line.into_iter().for_each(|line| self.by_line.entry(line).or_default().push(self.all.len()));
        self.all.push(object);
    }

    fn find(&mut self, built: &Manifest) -> Option<&mut Object> {
        let (name, namespace) = name(&built.json);
        // A generated name ends in a hash.
        let names = [Some(name.as_str()), name.rsplit_once('-').filter(|it| it.1.len() == 10).map(|it| it.0)];
        let key = |name: &str| (word(&built.json["kind"]).to_owned(), (name.to_owned(), namespace.clone()));
        let named = names.into_iter().flatten().find_map(|it| self.by_name.get(&key(it)));
        let only = || self.by_line.get(&built.line(&[])?)?.iter().exactly_one().ok();
        let at = *named.or_else(only)?;
        self.all.get_mut(at)
    }
}
