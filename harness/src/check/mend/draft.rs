//! A plan, carried out on the text of its files. Nothing is kept until `keep`.

use serde_json::{Value as Json, json};

use super::files::{Files, Site};
use super::plan::Plan;
use super::readers::{as_written, asked};
use super::step::{Action, Step, at, item_names};
use super::text::{self, Parsed};
use super::variables;
use crate::check::defaults::without_nulls;
use crate::check::input::{Manifest, Origin};
use crate::check::trace::Written;
use crate::expr::like::Part;
use crate::object::{Identity, as_text, entries, items};

#[derive(Default)]
pub struct Draft {
    /// The new text of each stage.
    pub stages: Vec<(Site, String, Parsed)>,
    /// From their roots, with paths that count nulls.
    pub steps: Vec<(Site, Step)>,
}

impl Draft {
    /// None if the files do not hold what the `object` has, or cannot be edited so that nothing else changes.
    pub fn of(plan: &Plan, object: &Manifest, files: &mut Files) -> Option<Self> {
        Self::at(&Self::sites(plan, object, files)?, plan, object, files)
    }

    /// That of each step. Only this reads files.
    pub fn sites(plan: &Plan, object: &Manifest, files: &mut Files) -> Option<Vec<Site>> {
        let identity = identity_in_its_file(object);
        plan.places.as_ref()?.iter().map(|it| files.locate(&it[0], &identity)).collect()
    }

    pub fn at(located: &[Site], plan: &Plan, object: &Manifest, files: &Files) -> Option<Self> {
        let (mut draft, own) = (Self::default(), without_nulls(&object.json));
        let identity = identity_in_its_file(object);
        let mut sites: Vec<(Site, usize)> = Vec::new();
        for ((step, places), &site) in plan.placed().zip(located) {
            let stage = draft.stage(site, files)?;
            let root = without_nulls(at(&draft.stages[stage].2.json, &files.root(site).in_stage)?);
            let is_plain = object.from == Origin::File;
            let is_another = is_plain && files.root(site).identity.name != identity.name;
            if is_plain && variables::bear_on(&plan.about, &plan.steps, &root, &own) {
                return None;
            }
            let fits = |(path, place): (&[Part], &Written)| {
                (place.line, &place.file) == (places[0].line, &places[0].file)
                    && holds(&root, &place.path, &own, path, is_plain || path != step.path)
            };
            (!is_another && asked(step).zip(places).all(fits)).then(|| sites.push((site, stage)))?;
        }
        for ((step, places), (site, stage)) in plan.placed().zip(sites) {
            let (in_stage, (_, text, parsed)) = (&files.root(site).in_stage, &mut draft.stages[stage]);
            let step = fitted(&as_written(step, places)?, at(&parsed.json, in_stage)?)?;
            (*text, *parsed) = text::edit(text, parsed, &step.rerouted(|it| Some([in_stage, it].concat()))?)?;
            draft.steps.push((site, step));
        }
        draft.stages.iter().all(|(site, text, _)| !files.would_show_a_secret(*site, text)).then_some(draft)
    }

    pub fn keep(self, files: &mut Files) {
        self.stages.into_iter().for_each(|(site, text, _)| files.set_stage(site, text));
    }

    /// Its index in `stages`.
    fn stage(&mut self, site: Site, files: &Files) -> Option<usize> {
        let is_same =
            |other: Site| other.file == site.file && files.root(other).stage == files.root(site).stage;
        self.stages.iter().position(|it| is_same(it.0)).or_else(|| {
            self.stages.push((site, files.stage(site).to_owned(), Parsed::of(files.stage(site))?));
            Some(self.stages.len() - 1)
        })
    }
}

fn identity_in_its_file(object: &Manifest) -> Identity {
    Identity::of(object.text.as_ref().map_or(&object.json, |it| &it.json), None)
}

/// Whether the `root` has at `place` what the `object` has at `path`. An earlier edit may have moved it.
///
/// Unless it `must` be there, a patch or a file of values may have left it to another.
fn holds(root: &Json, place: &[Part], object: &Json, path: &[Part], must: bool) -> bool {
    let names = item_names(root, place).pop().zip(item_names(object, path).pop());
    let is_alike = |(one, other): (&Json, &Json)| {
        one == other || (one["name"].is_string() && one["name"] == other["name"])
    };
    let has_the_value = match (at(root, place), at(object, path)) {
        (None, own) => own.is_none() || !must,
        (Some(Json::Array(written)), Some(Json::Array(own))) => {
            written.len() == own.len() && written.iter().zip(own).all(is_alike)
        }
        (Some(Json::Object(_)), Some(Json::Object(_))) => true,
        (Some(written), Some(own)) => as_text(written) == as_text(own) || object["kind"] == "Secret",
        // A template leaves out what is empty.
        (Some(written), None) => is_empty(written),
    };
    has_the_value && names.is_none_or(|(written, own)| written == own)
}

fn is_empty(json: &Json) -> bool {
    match json {
        Json::Array(_) | Json::Object(_) => items(json).is_empty() && entries(json).next().is_none(),
        _ => [json!(""), json!(false), json!(0)].contains(json),
    }
}

/// The step for a root that has nulls, and that may lack the maps on the way.
fn fitted(step: &Step, root: &Json) -> Option<Step> {
    let Step { mut path, action } = step.rerouted(|it| Some(counting_nulls(root, it)))?;
    let is_an_item = matches!(path.last(), Some(Part::Index(_)));
    let mut value = match action {
        Action::Add(value) if !is_an_item => value,
        Action::Replace(value) => value,
        action => return Some(Step { path, action }),
    };
    while at(root, path.split_last()?.1).is_none_or(Json::is_null) {
        let Part::Key(key) = path.pop()? else { return None };
        value = json!({key: value});
    }
    let action = if at(root, &path).is_some() { Action::Replace(value) } else { Action::Add(value) };
    Some(Step { path, action })
}

fn counting_nulls(root: &Json, path: &[Part]) -> Vec<Part> {
    let mut raw: Vec<Part> = Vec::new();
    for part in path {
        raw.push(match (part, at(root, &raw)) {
            (Part::Index(index), Some(Json::Array(all))) => {
                let mut present = all.iter().enumerate().filter(|(_, it)| !it.is_null());
                Part::Index(present.nth(*index).map_or(all.len(), |(at, _)| at))
            }
            _ => part.clone(),
        });
    }
    raw
}
