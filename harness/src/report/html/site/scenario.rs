//! A scenario's page of the site.

use anyhow::Result;
use minijinja::{Value, context};

use super::{Article, ArticleCase, Passes, page};
use crate::model::ScenarioInfo;
use crate::report::html::{VIEWER, about, data, link, list, notes};

pub(super) fn render(article: &Article) -> Result<String> {
    // The first paragraph says what one sees. The rest answers the recordings' questions, so it is folded.
    let (opening, rest) = article.info.about.split_once("\n\n").unwrap_or(("", &article.info.about));
    let markup = |text: &str, sources: &[String]| {
        let part = ScenarioInfo { about: text.to_owned(), sources: sources.to_vec(), ..Default::default() };
        Value::from_safe_string(about::render(&part))
    };
    let values = context! {
        name => article.name,
        title => article.info.title.as_str(),
        area => article.area,
        level => article.level(),
        opening => markup(opening, &[]),
        explanation => markup(rest, &article.info.sources),
        symptoms => list(article.symptoms.iter().map(|it| Value::from(it.as_str()))),
        cases => list(article.cases.iter().map(case)),
        versions => list(article.versions.iter().map(version)),
        changes => notes(article.changes.iter().cloned()),
        is_recorded => article.cases.iter().any(|it| it.recording.is_some()),
        has_exercise => article.has_exercise,
    };
    let script = [VIEWER, include_str!("recording.js")].concat();
    page(&article.info.title, include_str!("scenario.html"), values, script)
}

fn case(case: &ArticleCase) -> Value {
    let (name, role) = (case.name, case.role.to_string());
    let Some((run, recorded)) = case.recording else { return context! { name, role } };
    let day = run.started.as_deref().and_then(|time| time.split('T').next());
    let when = day.map(|day| format!(", recorded on {day}")).unwrap_or_default();
    context! {
        name,
        role,
        id => recorded.id.as_str(),
        cluster => run.cluster.to_string(),
        remark => format!("A real run on Kubernetes {}{when}.", run.cluster.version),
        link => link(recorded, run),
        data => data(&[recorded], run),
    }
}

fn version(passes: &Passes) -> Value {
    let (class, count) = match (passes.passed, passes.applicable) {
        (_, 0) => ("skipped", "·".to_owned()),
        (passed, all) if passed == all => ("passed", passed.to_string()),
        (passed, all) => ("neutral", format!("{passed}/{all}")),
    };
    context! { name => passes.version.as_str(), class, count }
}
