//! Renders a chart again with its suspects marked: all at once, and fewer only if that disturbs it.

use std::collections::{HashMap, HashSet, VecDeque};

use itertools::Itertools;
use serde_json::Value as Json;

use super::layers::Layers;
use super::marks::{Decider, Marks, given_with, unmarked};
use super::suspects::Suspects;
use crate::check::input::Manifest;
use crate::check::input::helm::{Layer, Render};
use crate::check::trace::Question;
use crate::check::trace::value::{at, depth, is_scalar};
use crate::object::{self, as_text, word};

/// For all findings of one rendering. What is still open then is left to the template.
const MOST_RUNS: usize = 8;

struct Prober {
    render: Render,
    runs: usize,
    has_switched_schema: bool,
}

/// By template and kind, and then by name.
struct Objects(HashMap<(String, String), HashMap<String, Manifest>>);

/// `lines` has the template's line for each question.
pub async fn deciders(
    render: &Render,
    layers: &Layers,
    questions: &[&Question<'_>],
    lines: &[String],
) -> Vec<Option<Decider>> {
    let suspects = Suspects::of(&layers.merged);
    let mut open: Vec<Vec<usize>> =
        questions.iter().zip(lines).map(|(it, line)| suspects.of_question(it, line)).collect();
    let mut found: Vec<Option<Decider>> = questions.iter().map(|_| None).collect();
    let fields = questions
        .iter()
        .filter_map(|it| at(&it.manifest.json, it.path))
        .filter(|it| is_scalar(it))
        .map(as_text);
    let fields = fields.collect_vec();
    let taken: HashSet<&str> =
        fields.iter().flat_map(|it| it.split(|it: char| !it.is_ascii_digit())).collect();
    let skips_schema = render.chart.join("values.schema.json").exists();
    let render = Render { skips_schema, skips_crds: true, ..render.clone() };
    let mut prober = Prober { render, runs: 0, has_switched_schema: false };

    let ranked = open.iter().flat_map(|it| it.iter().copied().enumerate()).sorted().map(|it| it.1).unique();
    let mut batches: VecDeque<Vec<usize>> = [ranked.collect()].into();
    while let Some(mut batch) = batches.pop_front().filter(|_| prober.runs < MOST_RUNS) {
        let wanted: HashSet<usize> = open.iter().flatten().copied().collect();
        batch.retain(|it| wanted.contains(it));
        if batch.is_empty() {
            continue;
        }
        let marks = Marks::new(&suspects, &batch, layers, |it| taken.contains(it));
        let (objects, tried) = (prober.run(&marks.values).await, batch.iter().collect::<HashSet<&usize>>());
        for ((question, open), found) in questions.iter().zip(&mut open).zip(&mut found) {
            let Some(rendered) = objects.like(question.manifest).filter(|_| !open.is_empty()) else {
                continue;
            };
            *found = marks.decider(question, rendered, &layers.merged);
            let (before, now) = (at(&question.manifest.json, question.path), at(rendered, question.path));
            let is_undisturbed = match before.filter(|it| is_scalar(it)) {
                Some(_) => before == now,
                None => depth(rendered, question.path) >= depth(&question.manifest.json, question.path),
            };
            // The template has made something else of it, as by `b64enc`, a sum or a comparison.
            if let ([only], None, Some(_)) = (&batch[..], &found, now.filter(|_| !is_undisturbed))
                && open.contains(only)
            {
                *found = Some(Decider { path: suspects.all[*only].0.clone(), is_exact: false });
            }
            open.retain(|it| found.is_none() && !(is_undisturbed && tried.contains(it)));
        }
        let wanted: HashSet<usize> = open.iter().flatten().copied().collect();
        let left = batch.iter().copied().filter(|it| wanted.contains(it)).collect_vec();
        let size = if left.len() < batch.len() { left.len() } else { left.len().div_ceil(2) };
        if batch.len() > 1 && size > 0 {
            batches.extend(left.chunks(size).map(Vec::from));
        }
    }

    // `if .Values.hostNetwork` prints no mark, so such a switch is turned off by itself.
    let is_on =
        |at: usize| self::at(&questions[at].manifest.json, questions[at].path).is_some_and(|it| *it == true);
    let left = (0..questions.len()).filter(|at| found[*at].is_none() && is_on(*at));
    let switches = left.flat_map(|at| suspects.named(questions[at].path).map(move |it| (it, at)));
    let switches = switches.filter(|(it, _)| *suspects.all[*it].1 == true).into_group_map();
    for (switch, asking) in switches.into_iter().sorted() {
        if prober.runs < MOST_RUNS && asking.iter().any(|at| found[*at].is_none()) {
            let path = &suspects.all[switch].0;
            let objects = prober.run(&given_with(layers, [(path.clone(), false.into())])).await;
            for index in asking {
                let Question { manifest, path: field } = questions[index];
                if let Some(now) =
                    objects.like(manifest).map(|it| at(it, field)).filter(|it| *it != Some(&Json::Bool(true)))
                {
                    found[index].get_or_insert(Decider { path: path.clone(), is_exact: now.is_some() });
                }
            }
        }
    }
    found
}

impl Prober {
    /// There are none if helm refuses the values.
    async fn run(&mut self, values: &Json) -> Objects {
        self.render.layers.retain(|it| matches!(it, Layer::Set { flag: "set-file", .. }));
        self.render.layers.push(Layer::Inline { values: values.clone(), holder: None });
        let mut input = self.render.read().await;
        // A subchart has a schema, or this helm cannot skip one.
        if !self.has_switched_schema && input.problems.iter().any(|it| it.message.contains("schema")) {
            (self.has_switched_schema, self.render.skips_schema) = (true, !self.render.skips_schema);
            input = self.render.read().await;
        }
        self.runs += 1;
        let mut objects = Objects(HashMap::new());
        for it in input.manifests {
            objects.0.entry(Objects::sort(&it)).or_default().insert(Objects::name(&it), it);
        }
        objects
    }
}

impl Objects {
    fn sort(manifest: &Manifest) -> (String, String) {
        (manifest.file.clone(), word(&manifest.json["kind"]).to_owned())
    }

    fn name(manifest: &Manifest) -> String {
        unmarked(&format!(
            "{}/{}",
            word(&manifest.json["metadata"]["namespace"]),
            object::name(&manifest.json)
        ))
    }

    fn like(&self, manifest: &Manifest) -> Option<&Json> {
        let all = self.0.get(&Self::sort(manifest))?;
        all.get(&Self::name(manifest)).or_else(|| all.values().exactly_one().ok()).map(|it| &*it.json)
    }
}
