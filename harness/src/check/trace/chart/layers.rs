//! A chart's values as helm merges them, and the layer that each is from.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde_json::{Value as Json, json};

use crate::check::input::Manifest;
use crate::check::input::helm::{CHART, Layer, Render, set};
use crate::check::path::{self, keys};
use crate::check::trace::sheet::{Scope, Sheets, parse};
use crate::check::trace::site::{Site, Source};
use crate::check::trace::value::{at, depth, is_scalar};
use crate::expr::like::Part;
use crate::host::home::children;
use crate::object::{entries, items, word};
use crate::spec::shortened;

const DEEPEST_SUBCHART: usize = 8;

pub struct Layers {
    /// Of several, the later wins.
    all: Vec<Placed>,
    /// What the chart is given, as one layer.
    pub given: Json,
    /// With the chart's own.
    pub merged: Json,
}

struct Placed {
    /// Where its values are among all: under a subchart's name, or the name of a `--set`.
    prefix: Vec<Part>,
    json: Json,
    /// None if it has no line of the user's.
    site: Option<Site>,
}

impl Layers {
    pub fn of(render: &Render, sheets: &mut Sheets) -> Self {
        let mut layers = Self { all: Vec::new(), given: json!({}), merged: json!({}) };
        if !render.is_fetched() {
            layers.add_defaults(&render.chart, &[], sheets);
        }
        let held = |(holder, path): &(Box<Manifest>, Vec<Part>)| {
            Site::of(Source::Object(*holder.clone())).under(path)
        };
        for layer in render.layers.iter().sorted_by_key(|it| matches!(it, Layer::Set { .. })) {
            let (json, site) = match layer {
                Layer::File(path) => {
                    let is_the_users = !render.is_fetched() || !path.starts_with(&render.chart);
                    for (json, site) in file(path, sheets) {
                        layers.give(json, is_the_users.then_some(site));
                    }
                    continue;
                }
                Layer::Inline { values, holder } => {
                    let text = holder.as_ref().and_then(|(holder, path)| at(&holder.json, path)?.as_str());
                    let text = text.map(|it| parse("", it.into(), Scope::Entry));
                    let site = holder.as_ref().map(held).map(|site| match text.as_deref() {
                        Some([first, ..]) if first.json == *values => site.in_text(first),
                        Some(_) => site.exact_if(false),
                        None => site,
                    });
                    (values.clone(), site)
                }
                Layer::Set { flag: "set-file", .. } => continue,
                Layer::Set { flag, word, holder } => {
                    for (prefix, json) in set::assignments(word, *flag == "set") {
                        put(&mut layers.given, &prefix, json.clone());
                        // It is text there, which helm reads in a way of its own.
                        layers.all.push(Placed {
                            prefix,
                            json,
                            site: holder.as_ref().map(|it| held(it).exact_if(false)),
                        });
                    }
                    continue;
                }
            };
            layers.give(json, site);
        }
        merge(&mut layers.merged, &layers.given);
        layers
    }

    fn give(&mut self, json: Json, site: Option<Site>) {
        if json.is_object() {
            merge(&mut self.given, &json);
            self.all.push(Placed { prefix: Vec::new(), json, site });
        }
    }

    /// Those of its subcharts first.
    fn add_defaults(&mut self, chart: &Path, prefix: &[Part], sheets: &mut Sheets) {
        let mut data =
            |path: PathBuf| file(&path, sheets).into_iter().next().map(|it| it.0).unwrap_or_default();
        let lists = [data(chart.join(CHART)), data(chart.join("requirements.yaml"))];
        let listed = lists.iter().flat_map(|it| items(&it["dependencies"])).collect_vec();
        let beside =
            listed.iter().filter_map(|it| Some(chart.join(word(&it["repository"]).strip_prefix("file://")?)));
        let folders = children(&chart.join("charts")).into_iter().chain(beside);
        let named =
            folders.map(|it| (data(it.join(CHART))["name"].clone(), it)).filter(|it| it.0.is_string());
        for (name, folder) in named.unique_by(|it| it.0.clone()).collect_vec() {
            let aliases =
                listed.iter().filter(|it| it["name"] == name).map(|it| it.get("alias").unwrap_or(&name));
            for key in aliases.pad_using(1, |_| &name).filter(|_| prefix.len() < DEEPEST_SUBCHART) {
                self.add_defaults(&folder, &[prefix, &keys(&[word(key)])].concat(), sheets);
            }
        }
        for (json, site) in file(&chart.join("values.yaml"), sheets) {
            let mut whole = json!({});
            path::set(&mut whole, prefix, json.clone());
            merge(&mut self.merged, &whole);
            self.all.push(Placed { prefix: prefix.to_vec(), json, site: Some(site) });
        }
    }

    /// In the last layer that has it or, of one that is absent, that has most of the way to it.
    pub fn site(&self, path: &[Part]) -> Option<Site> {
        let there = depth(&self.merged, path);
        let having = self.all.iter().filter_map(|it| Some((it, path.strip_prefix(&it.prefix[..])?)));
        let having =
            having.filter(|(it, rest)| it.prefix.len() + depth(&it.json, rest) >= there).collect_vec();
        let (last, rest) = having.last()?;
        // Maps are merged, so no one layer has the say.
        let is_merged =
            at(&self.merged, path).is_some_and(|it| !is_scalar(it) && Some(it) != at(&last.json, rest));
        Some(last.site.as_ref()?.under(rest).exact_if(!is_merged))
    }
}

/// Each of its documents is a layer.
fn file(path: &Path, sheets: &mut Sheets) -> Vec<(Json, Site)> {
    let all = if path.is_file() { sheets.read(&shortened(path), Scope::Entry) } else { [].into() };
    all.iter().filter(|it| it.json.is_object()).map(|it| (it.json.clone(), Site::root(it))).collect()
}

/// A null stays, since it takes away what the chart has.
fn merge(under: &mut Json, over: &Json) {
    match under.is_object() && over.is_object() {
        true => entries(over).for_each(|(key, it)| merge(&mut under[key], it)),
        false => under.clone_from(over),
    }
}

/// Also a null.
fn put(values: &mut Json, path: &[Part], value: Json) {
    path::set(values, path, true.into());
    if let Some(slot) = path::at_mut(values, path) {
        *slot = value;
    }
}
