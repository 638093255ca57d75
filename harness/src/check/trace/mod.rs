//! From a value of an object to the place where its author decided it.
//!
//! `overlay` replays what kustomize did to the object. `chart` has helm render it again with marked values. Either may
//! end in another object, such as a HelmRelease, of which the same is then asked.

mod chart;
mod overlay;
mod sheet;
mod site;
#[cfg(test)]
mod tests;
mod value;

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use self::sheet::Sheets;
use self::site::{Site, Source};
pub use self::value::is_broad;
use super::input::{Made, Manifest};
use crate::expr::like::Part;

/// A path is one into the object without its nulls, as rules see it.
pub struct Question<'a> {
    pub manifest: &'a Manifest,
    pub path: &'a [Part],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trace {
    /// As shown.
    pub file: String,
    pub line: Option<usize>,
    /// If to write another value there gives the object just that value, or to remove it there removes it.
    pub written: Option<Written>,
    /// The text of each `# kubelore: ignore` that is meant for this place, if it is not in the object's own document.
    pub silences: Vec<String>,
}

/// A place in a file of YAML or JSON that the user can edit. The value need not be there yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Written {
    pub file: PathBuf,
    /// The first line of the document, or of the item of a list of objects, from which `path` starts.
    pub line: usize,
    /// Without its nulls, as in a `Question`.
    pub path: Vec<Part>,
}

/// One answer for each question, in their order.
pub async fn trace(questions: &[Question<'_>]) -> Vec<Trace> {
    let sites = sites(questions, &mut Sheets::default()).await;
    let each = questions.iter().zip(sites).map(|(question, site)| {
        let mut trace = site.trace();
        trace
            .silences
            .extend(holders(question.manifest).flat_map(|it| &it.silences).map(|it| it.text.clone()));
        trace
    });
    each.collect()
}

/// The HelmRelease, the Application or the Flux Kustomization that deploys it, and those that deploy that one.
pub fn holders(manifest: &Manifest) -> impl Iterator<Item = &Manifest> {
    std::iter::successors(holder(manifest), |it| holder(it))
}

fn holder(manifest: &Manifest) -> Option<&Manifest> {
    match manifest.made.as_deref()? {
        Made::Chart(render) => render.holder.as_ref(),
        Made::Kustomization(build) => build.holder.as_ref(),
    }
}

/// None of them is in an object that has yet to be traced.
async fn sites(questions: &[Question<'_>], sheets: &mut Sheets) -> Vec<Site> {
    let mut found: Vec<Option<Site>> = vec![None; questions.len()];
    let made = questions.iter().enumerate().filter_map(|(at, it)| Some((it.manifest.made.as_ref()?, at)));
    let by_maker = made.into_group_map_by(|(made, _)| Arc::as_ptr(made).addr());
    let (mut plans, mut renders, mut places) = (overlay::Plans::default(), Vec::new(), Vec::new());
    for group in by_maker.into_values().sorted_by_key(|it| it[0].1) {
        let own = group.iter().map(|(_, at)| &questions[*at]).collect_vec();
        let at = group.iter().map(|(_, at)| *at);
        match &**group[0].0 {
            Made::Kustomization(build) => {
                at.zip(plans.sites(build, &own, sheets)).for_each(|(at, site)| found[at] = site);
            }
            Made::Chart(render) => {
                places.extend(at);
                renders.push((render, own));
            }
        }
    }
    places
        .into_iter()
        .zip(chart::sites(&renders, sheets).await)
        .for_each(|(at, site)| found[at] = Some(site));
    let own = |it: &Question| Site::of(Source::Own(it.manifest.clone())).under(it.path);
    let mut found =
        questions.iter().zip(found).map(|(it, site)| site.unwrap_or_else(|| own(it))).collect_vec();

    let (places, further): (Vec<usize>, Vec<Question>) = (found.iter().enumerate())
        .filter_map(|(at, it)| it.in_an_object().map(|(manifest, path)| (at, Question { manifest, path })))
        .unzip();
    if !further.is_empty() {
        let outer = Box::pin(sites(&further, sheets)).await;
        places.into_iter().zip(outer).for_each(|(at, outer)| found[at].move_to(outer, sheets));
    }
    found
}
