//! Finds the value that decides a field of a chart's object, or else the line of its template.

mod layers;
mod marks;
mod probe;
mod suspects;
mod template;

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use parking_lot::Mutex;

use self::layers::Layers;
use self::template::Template;
use super::sheet::{Scope, Sheets};
use super::site::{Site, Source};
use super::{Question, overlay};
use crate::check::input::helm::Render;
use crate::check::input::{open, side_by_side};

struct Files<'a> {
    sheets: &'a mut Sheets,
    /// None for one that is in an archive.
    templates: HashMap<String, Option<Template>>,
}

/// One for each question of each rendering, in their order.
pub async fn sites(renders: &[(&Render, Vec<&Question<'_>>)], sheets: &mut Sheets) -> Vec<Site> {
    let files = Mutex::new(Files { sheets, templates: HashMap::new() });
    let each = renders.iter().map(|(render, questions)| of_render(render, questions, &files)).collect_vec();
    side_by_side(each).await.concat()
}

async fn of_render(render: &Render, questions: &[&Question<'_>], files: &Mutex<Files<'_>>) -> Vec<Site> {
    let (mut sites, lines): (Vec<Site>, Vec<String>) =
        questions.iter().map(|it| files.lock().in_template(render, it)).unzip();
    // `crds/` is neither a template nor patched.
    let (places, asked): (Vec<usize>, Vec<&Question>) =
        questions.iter().enumerate().filter(|(_, it)| !is_in_crds(it)).unzip();
    let better: Vec<Option<Site>> = match render.holder.as_ref().filter(|_| !render.post_renderers.is_empty())
    {
        Some(holder) => {
            let plain = Render { post_renderers: Vec::new(), ..render.clone() }.read().await;
            overlay::post_rendered(holder, &plain.manifests, &asked, files.lock().sheets)
        }
        None => {
            let layers = Layers::of(render, files.lock().sheets);
            let lines = places.iter().map(|at| lines[*at].clone()).collect_vec();
            let deciders = probe::deciders(render, &layers, &asked, &lines).await.into_iter();
            deciders.map(|it| it.and_then(|it| Some(layers.site(&it.path)?.exact_if(it.is_exact)))).collect()
        }
    };
    for (at, site) in places.into_iter().zip(better).filter_map(|(at, it)| Some((at, it?))) {
        sites[at] = site;
    }
    sites
}

fn is_in_crds(question: &Question) -> bool {
    let folder = Path::new(&question.manifest.file).iter().rfind(|it| *it == "crds" || *it == "templates");
    folder.is_some_and(|it| it == "crds") && !question.manifest.file.contains("templates/crds/")
}

impl Files<'_> {
    /// With the text of that line.
    fn in_template(&mut self, render: &Render, question: &Question) -> (Site, String) {
        let Question { manifest, path } = question;
        let (file, is_here) = (&manifest.file, !render.is_fetched());
        if is_here && is_in_crds(question) {
            let all = self.sheets.read(file, Scope::Object);
            if let Some(own) = all.iter().find(|it| it.json == *manifest.json) {
                return (Site::root(own).under(path), String::new());
            }
        }
        let read = || open(Path::new(file)).ok().map(|it| Template::new(&it));
        let template =
            is_here.then(|| self.templates.entry(file.clone()).or_insert_with(read).as_ref()).flatten();
        let line = template.and_then(|it| it.line(&manifest.json, path));
        let source = match render.holder.as_ref().filter(|_| template.is_none()) {
            Some(holder) => Source::Object(holder.clone()),
            None => Source::Line(file.clone(), line.map(|it| it.0)),
        };
        (Site::of(source).exact_if(false), line.map(|it| it.1.to_owned()).unwrap_or_default())
    }
}
