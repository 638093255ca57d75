//! Paths to their manifests: plain files, charts and kustomizations, and then what Flux and Argo CD make of those.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files::real;
use super::helm::{self, Layer, Render};
use super::kustomize::{Build, Kustomization};
use super::settings::Reading;
use super::walk::{self, Sort, Source};
use super::{Home, Input, Rendered, documents, gitops, plain, side_by_side, unread};
use crate::host::parallel;
use crate::spec::shortened;

impl Reading {
    pub async fn read(&self, paths: &[PathBuf]) -> Input {
        let mut input = Input::default();
        let sources = walk::sources(paths, &self.excluded, !self.is_declared, &mut input.problems);
        let (hidden, mut sources): (Vec<Source>, Vec<Source>) =
            sources.into_iter().partition(|it| it.hidden.is_some());
        input.append(unread::patches(paths, &mut sources));
        let of = |sorts: &'static [Sort]| sources.iter().filter(|it| sorts.contains(&it.sort));
        let files = of(&[Sort::StandardInput, Sort::Named, Sort::Found, Sort::Beside]).collect_vec();
        input.append(
            parallel::map(&files, |it| plain::read(it, self.namespace.clone())).into_iter().collect(),
        );

        let builds =
            of(&[Sort::Kustomization, Sort::Base]).filter(|it| !self.is_declared || it.sort != Sort::Base);
        input.append(side_by_side(builds.map(|it| self.kustomization(it))).await.into_iter().collect());
        let renders = of(&[Sort::Chart])
            .flat_map(|it| self.values_of(&it.path).into_iter().map(|own| (&*it.path, own)));
        let renders = renders.collect_vec();
        let rendered =
            side_by_side(renders.iter().map(|(chart, values)| self.chart(chart, values.as_deref()))).await;
        let mut refused: Vec<(&Path, Option<PathBuf>, Input)> = Vec::new();
        for ((chart, values), own) in renders.into_iter().zip(rendered) {
            let is_found = (values.is_some() || !self.values.are_given()) && !self.is_declared;
            if is_found && !own.problems.is_empty() {
                refused.push((chart, values, own))
            } else {
                input.append(own)
            }
        }
        input.charts = of(&[Sort::Chart]).map(|it| real(&it.path)).collect();
        gitops::follow(self, &mut input).await;
        // A chart may require values that each of its environments gives, and a file may be only one layer of those.
        let used = input.files_of_values();
        for (chart, values, mut own) in refused {
            let is_of_chart =
                |made: &super::Made| matches!(made, super::Made::Chart(it) if real(&it.chart) == real(chart));
            let has_others = || {
                input.deployed_folders.contains(&real(chart))
                    || input
                        .rendered
                        .iter()
                        .any(|it| it.manifests[0].made.as_deref().is_some_and(is_of_chart))
            };
            let name = shortened(values.as_deref().unwrap_or(chart));
            match values {
                Some(file) if used.contains(&real(&file)) => own.excuse(&format!("{name} by itself"), &name),
                None if has_others() => own.excuse(&format!("{name} with its own values"), &name),
                _ => {}
            }
            input.append(own);
        }
        input.append(unread::hidden(&hidden));
        if self.values.files.is_empty() && !self.is_declared {
            input.append(unread::values(&sources, &input));
        }
        input.append(unread::ignored(paths, &self.excluded, &input).await);
        for manifests in input.rendered.iter_mut().map(|it| &mut it.manifests).chain([&mut input.manifests]) {
            manifests.retain(|it| !documents::is_made_by_a_workload(it));
        }
        input
    }

    /// One for each of its environments. None stands for the values that are given, or else the chart's own.
    fn values_of(&self, chart: &Path) -> Vec<Option<PathBuf>> {
        let looks = self.values.files.is_empty() && !self.is_declared;
        let others = helm::other_values(chart).into_iter().filter(|it| looks && !self.excluded.has(it));
        [None].into_iter().chain(others.map(Some)).collect()
    }

    async fn chart(&self, chart: &Path, values: Option<&Path>) -> Input {
        let layers =
            values.map(|it| Layer::File(it.into())).into_iter().chain(self.values.layers()).collect();
        let render = Render { layers, release: self.values.release.clone(), ..self.render(chart.into()) };
        let own = if chart.is_dir() { chart.join(helm::CHART) } else { chart.into() };
        let homes = vec![Home::of(values.unwrap_or(&own))];
        render.read().await.gathered(Rendered {
            name: shortened(values.unwrap_or(chart)),
            homes,
            ..Rendered::default()
        })
    }

    async fn kustomization(&self, Source { path, sort, .. }: &Source) -> Input {
        let build = Build { namespace: self.namespace.clone(), fetches: self.fetches, ..Build::of(path) };
        let (mut input, name, is_base) = (build.read().await, shortened(path), *sort == Sort::Base);
        if is_base {
            input.excuse(&format!("the base {name} by itself"), &name);
        }
        let Some(own) = Kustomization::of(path) else { return input };
        // Where it cannot be built here, its own files are judged as they are.
        if input.is_empty() && !input.not_judged.is_empty() {
            let files = own
                .own_files()
                .into_iter()
                .filter_map(|it| Some(path.join(it.strip_prefix(&own.folder).ok()?)));
            let read = |path| plain::read(&Source::found(path), self.namespace.clone());
            input.manifests.extend(files.flat_map(|it| read(it).manifests));
        }
        let homes = vec![Home::of(&own.file)];
        input.gathered(Rendered { name, homes, is_base, ..Rendered::default() })
    }
}
