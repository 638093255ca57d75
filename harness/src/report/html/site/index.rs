//! The site's first page: the catalogue by area, and what its search reads.

use anyhow::Result;
use itertools::Itertools;
use minijinja::{Value, context};

use super::{Article, Site, page};
use crate::report::html::{embedded, list};

const SCRIPT: &str = concat!(include_str!("../dom.js"), include_str!("search.js"), include_str!("index.js"));

pub(super) fn render(site: &Site) -> Result<String> {
    let sorted: Vec<&Article> = site.articles.iter().sorted_by_key(|it| (it.area, it.info.level)).collect();
    let areas = sorted.chunk_by(|a, b| a.area == b.area).map(|members| {
        let entries = members
            .iter()
            .map(|it| context! { name => it.name, title => it.info.title.as_str(), level => it.level() });
        context! { name => members[0].area, entries => list(entries) }
    });
    let levels = site.articles.iter().filter_map(|it| it.info.level).sorted().dedup();
    let values = context! {
        areas => list(areas),
        levels => list(levels.map(|level| Value::from(level.to_string()))),
        lore => embedded(site.search.clone()),
    };
    page("Kubernetes pitfalls", include_str!("index.html"), values, SCRIPT.to_owned())
}
