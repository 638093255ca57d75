//! The static site: an index, and a page for each scenario. Every page holds all that it needs.

mod index;
mod scenario;

use std::fs;
use std::iter::once;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minijinja::{Environment, Value, context};

use super::STYLE;
use crate::host::parallel;
use crate::model::{CaseReport, Role, Run, ScenarioInfo};
use crate::report::destination::Destination;
use crate::report::sort::{SITE_SIGNATURE, Sort};

pub struct Site<'a> {
    pub articles: Vec<Article<'a>>,
    /// The tables that `search.js` reads.
    pub search: serde_json::Value,
}

/// A scenario.
pub struct Article<'a> {
    pub name: &'a str,
    pub info: &'a ScenarioInfo,
    pub area: &'a str,
    pub symptoms: &'a [String],
    pub has_exercise: bool,
    pub cases: Vec<ArticleCase<'a>>,
    pub versions: Vec<Passes>,
    /// When a recorded value changes, and how.
    pub changes: Vec<(String, String)>,
}

pub struct ArticleCase<'a> {
    pub name: &'a str,
    pub role: Role,
    pub recording: Option<(&'a Run, &'a CaseReport)>,
}

/// A cell of the version matrix.
pub struct Passes {
    pub version: String,
    pub passed: usize,
    pub applicable: usize,
}

impl Site<'_> {
    /// Makes `folder` if need be. Writes nothing if a page would replace a file that is not one of a site.
    pub fn write(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let unwritable = |path: &Path| format!("cannot write {}", path.display());
        let mut files: Vec<(Destination, PathBuf)> = Vec::new();
        for name in once("index").chain(self.articles.iter().map(|it| it.name)) {
            let path = folder.join(format!("{name}.html"));
            files.push((Destination::check(&path, Sort::SitePage).with_context(|| unwritable(&path))?, path));
        }
        let articles = parallel::map(&self.articles, scenario::render);
        let pages: Vec<String> = once(index::render(self)).chain(articles).collect::<Result<_>>()?;
        for ((file, path), page) in files.iter().zip(pages) {
            file.write(Sort::SitePage, |out| out.write_all(page.as_bytes()))
                .with_context(|| unwritable(path))?;
        }
        Ok(())
    }
}

impl Article<'_> {
    fn level(&self) -> String {
        self.info.level.map(|level| level.to_string()).unwrap_or_default()
    }
}

fn page(title: &str, template: &str, values: Value, script: String) -> Result<String> {
    // The name's ending turns escaping on.
    let render = |text: &str, values: Value| Environment::new().render_named_str("site.html", text, values);
    let frame = context! {
        title,
        signature => Value::from_safe_string(SITE_SIGNATURE.to_owned()),
        style => Value::from_safe_string([STYLE, include_str!("site.css")].concat()),
        body => Value::from_safe_string(render(template, values)?),
        script => Value::from_safe_string(script),
    };
    Ok(render(include_str!("frame.html"), frame)?)
}
