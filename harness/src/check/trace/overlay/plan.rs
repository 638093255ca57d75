//! Which stages the objects of each file of a build go through.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::stage::{Reader, Stage};
use crate::check::input::kustomize::{Build, NAMES};
use crate::check::input::real;
use crate::check::path::keys;
use crate::check::trace::sheet::{Scope, Sheets};
use crate::check::trace::site::{Site, Source};
use crate::check::trace::value::{at, children};
use crate::expr::like::Part;
use crate::object::{entries, items, word};

pub type Route = Vec<Arc<Stage>>;

/// Of one kustomization, with its components.
#[derive(Default)]
struct Plan {
    stages: Route,
    /// Each brings objects in, before the stage with this index.
    entries: Vec<(Entry, usize)>,
}

#[derive(Clone)]
enum Entry {
    /// A real path. A kustomization's own file stands for what it generates.
    File(PathBuf),
    Base(Arc<Plan>),
}

/// By folder.
#[derive(Default)]
pub struct Plans(HashMap<PathBuf, Arc<Plan>>);

impl Plans {
    /// A base that is used twice has two.
    pub fn routes(&mut self, build: &Build, sheets: &mut Sheets) -> HashMap<PathBuf, Vec<Route>> {
        let mut plan = Plan::default();
        self.gather(&mut plan, [&build.resources, &build.components], None, build, sheets);
        if let Some(holder) = &build.holder {
            let path = part_of_holder(build, &holder.json);
            let mut json = at(&holder.json, &path).filter(|it| it.is_object()).cloned().unwrap_or(json!({}));
            entries(&build.changes)
                .filter(|it| it.0 != "patches")
                .for_each(|(key, it)| json[key] = it.clone());
            let site = Site::of(Source::Object(holder.clone())).under(&path);
            plan.stages
                .push(Arc::new(Reader { json: &json, site, file: &str::to_owned, sheets }.transformers()));
        }
        let mut routes = HashMap::new();
        plan.add_routes(&[], &mut routes);
        routes
    }

    fn of(&mut self, folder: &Path, build: &Build, sheets: &mut Sheets) -> Option<Arc<Plan>> {
        if let Some(known) = self.0.get(folder) {
            return Some(Arc::clone(known));
        }
        let own = NAMES.iter().map(|it| folder.join(it)).find(|it| it.is_file())?;
        let document = Arc::clone(sheets.read(&build.shown(&own), Scope::Entry).first()?);
        // A circle ends at this empty one.
        self.0.insert(folder.into(), Arc::default());
        let (json, site) = (&document.json, Site::root(&document));
        let file = |path: &str| build.shown(&real(&folder.join(path)));
        let mut reader = Reader { json, site, file: &file, sheets };
        let (generators, transformers) = (reader.generators(), reader.transformers());
        let paths = |key: &str| items(&json[key]).iter().map(|it| folder.join(word(it))).collect_vec();
        let mut plan = Plan { entries: vec![(Entry::File(real(&own)), 0)], ..Plan::default() };
        let resources = [paths("resources"), paths("bases")].concat();
        self.gather(&mut plan, [&resources, &paths("components")], Some(generators), build, sheets);
        plan.stages.push(Arc::new(transformers));
        Some(Arc::clone(self.0.entry(folder.into()).insert_entry(Arc::new(plan)).get()))
    }

    fn gather(
        &mut self,
        plan: &mut Plan,
        [resources, components]: [&[PathBuf]; 2],
        generators: Option<Stage>,
        build: &Build,
        sheets: &mut Sheets,
    ) {
        for path in resources.iter().map(|it| real(it)) {
            plan.entries.push((self.of(&path, build, sheets).map_or(Entry::File(path), Entry::Base), 0));
        }
        plan.stages.extend(generators.map(Arc::new));
        // A component works on all that is there before it.
        for component in components.iter().filter_map(|it| self.of(&real(it), build, sheets)) {
            let before = plan.stages.len();
            plan.entries.extend(component.entries.iter().map(|(it, start)| (it.clone(), before + start)));
            plan.stages.extend(component.stages.iter().cloned());
        }
    }
}

impl Plan {
    fn add_routes(&self, after: &[Arc<Stage>], routes: &mut HashMap<PathBuf, Vec<Route>>) {
        for (entry, start) in &self.entries {
            let route = [&self.stages[*start..], after].concat();
            match entry {
                Entry::File(path) => routes.entry(path.clone()).or_default().push(route),
                Entry::Base(plan) => plan.add_routes(&route, routes),
            }
        }
    }
}

/// Where a Flux Kustomization or an Application has the keys of a kustomization.
fn part_of_holder(build: &Build, holder: &Json) -> Vec<Part> {
    if holder["kind"] != "Application" {
        return keys(&["spec"]);
    }
    let is_built = |source: &Json| {
        source["path"]
            .as_str()
            .is_some_and(|it| it == "." || build.folder.ends_with(it.trim_start_matches(['.', '/'])))
            && items(&source["kustomize"]["patches"]).len() == items(&build.changes["patches"]).len()
    };
    match children(&holder["spec"]["sources"]).find(|(_, it)| is_built(it)) {
        Some((index, _)) => [keys(&["spec", "sources"]), vec![index], keys(&["kustomize"])].concat(),
        None => keys(&["spec", "source", "kustomize"]),
    }
}
