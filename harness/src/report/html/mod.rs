//! One self-contained web page.
//!
//! The template lays out the grid. What lies behind a cell is embedded as JSON, and the page's script builds it
//! when the cell is opened, so that a thousand cells cost the browser no more than their signs.

mod about;
#[cfg(feature = "cli")]
pub mod site;

use itertools::Itertools;
use minijinja::{Environment, Value, context};

use super::compare::{CellState, Comparison, Grid, Group, Row};
use super::failure::{failure, is_trouble};
use super::paint::Paint;
use super::text::{line, plain, seconds, tally};
use crate::model::{CaseReport, Outcome, Report, Run};

const STYLE: &str = concat!(include_str!("page.css"), include_str!("case.css"));
/// The scripts that show an attempt in a dialog.
const VIEWER: &str = concat!(
    include_str!("dom.js"),
    include_str!("moments.js"),
    include_str!("steps.js"),
    include_str!("timeline.js"),
    include_str!("story.js"),
    include_str!("viewer.js")
);

pub(super) fn render(report: &Report, baseline: Option<&Comparison>) -> anyhow::Result<String> {
    let grid = Grid::new(report);
    let rows: Vec<(&Row, Value)> = grid.rows.iter().enumerate().map(|(n, r)| (r, row(&grid, n, r))).collect();
    let groups = [Group::Changed, Group::Trouble].map(|group| {
        let rows = rows.iter().filter(|(row, _)| row.group == group).map(|(_, row)| row.clone());
        context! { heading => grid.heading(group), rows => list(rows) }
    });
    let scenarios = rows.chunk_by(|(a, _), (b, _)| a.case.scenario() == b.case.scenario()).map(|rows| {
        let name = rows[0].0.case.scenario();
        let info = grid.scenario(name).cloned().unwrap_or_default();
        context! {
            name => line(name),
            title => line(&info.title),
            about => Value::from_safe_string(about::render(&info)),
            rows => list(rows.iter().map(|(_, row)| row.clone())),
        }
    });
    let columns = grid.columns.iter().map(|column| {
        let Run { cluster, started, .. } = column.run;
        let given = |text: &Option<String>| line(text.as_deref().unwrap_or_default());
        context! {
            label => column.label.as_str(),
            name => column.name.as_str(),
            provider => cluster.provider.to_string(),
            cluster => line(&cluster.to_string()),
            result => tally(|outcome| column.run.count(outcome), Paint(false)),
            time => seconds(column.run.seconds),
            started => given(started),
            kubectl => given(&cluster.kubectl),
            image => given(&cluster.node_image),
        }
    });
    let page = context! {
        title => grid.title(),
        verdict => grid.verdict(),
        legend => notes(grid.legend()),
        faults => notes(grid.faults()),
        remarks => list(grid.remarks().map(|(heading, all)| context! { heading, warnings => notes(all) })),
        baseline => baseline.map(against_baseline),
        groups => list(groups),
        scenarios => list(scenarios),
        columns => list(columns),
        style => Value::from_safe_string(STYLE.to_owned()),
        script => Value::from_safe_string([VIEWER, include_str!("filter.js"), include_str!("page.js")].concat()),
    };
    // The name's ending turns escaping on.
    Ok(Environment::new().render_named_str("page.html", include_str!("page.html"), page)?)
}

fn row(grid: &Grid, number: usize, row: &Row) -> Value {
    let columns = || row.cells.iter().zip(&grid.columns);
    let cells = columns().enumerate().map(|(index, (cell, column))| {
        context! {
            sign => row.signs[index].to_string(),
            class => class(cell.state, row.signs[index]),
            words => cell.state.words(),
            shifted => row.shifts.iter().any(|shift| shift.to == index),
            data => (cell.state != CellState::Absent).then(|| data(&cell.attempts, column.run)),
            link => cell.attempts.first().map(|case| link(case, column.run)),
        }
    });
    let attempts =
        || columns().flat_map(|(cell, column)| cell.attempts.iter().map(|case| (*case, column.run)));
    // The name opens the last of the worst.
    let telling = attempts().max_by_key(|(case, _)| (is_trouble(case), case.outcome != Outcome::Skipped));
    let outcomes = attempts().map(|(case, _)| case.outcome.to_string());
    let flaky = row.cells.iter().any(|cell| cell.state == CellState::Flaky).then(|| "flaky".to_owned());
    context! {
        number,
        id => line(&row.case.id),
        name => line(row.case.name()),
        title => line(row.case.title.as_deref().unwrap_or_default()),
        role => row.case.role.to_string(),
        link => telling.map(|(case, run)| link(case, run)),
        outcomes => outcomes.chain(flaky).unique().join(" "),
        cells => list(cells),
        notes => notes(grid.notes(row, 400)),
    }
}

fn class(state: CellState, sign: char) -> &'static str {
    match state {
        CellState::Passed if sign.is_ascii_uppercase() => ["variant-even", "variant-odd"][sign as usize % 2],
        CellState::Passed => "passed",
        CellState::Failed => "failed",
        CellState::Error | CellState::Flaky => "error",
        CellState::NotApplicable | CellState::Lacking | CellState::Absent => "skipped",
    }
}

/// The address of a case on a cluster, as `viewer.js` reads it.
fn link(case: &CaseReport, run: &Run) -> String {
    let names = [("case", line(&case.id)), ("on", line(&run.cluster.to_string()))];
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(names).finish();
    format!("#{}", query.replace("%3A", ":"))
}

/// Attempts for the scripts, without their whole objects.
fn data(attempts: &[&CaseReport], run: &Run) -> Value {
    let attempts = attempts.iter().map(|&case| {
        let mut json =
            serde_json::json!(CaseReport { id: line(&case.id), objects: Vec::new(), ..case.clone() });
        if is_trouble(case) {
            json["failure"] = failure(case, &run.cluster, false).into();
        }
        json
    });
    embedded(attempts.collect())
}

/// JSON that cannot end the `<script>` element around it.
fn embedded(mut json: serde_json::Value) -> Value {
    make_plain(&mut json);
    Value::from_safe_string(json.to_string().replace('<', "\\u003c"))
}

fn make_plain(json: &mut serde_json::Value) {
    match json {
        serde_json::Value::String(text) => *text = plain(text).into_owned(),
        serde_json::Value::Array(items) => items.iter_mut().for_each(make_plain),
        serde_json::Value::Object(fields) => fields.values_mut().for_each(make_plain),
        _ => {}
    }
}

fn against_baseline(comparison: &Comparison) -> Value {
    let pairs = comparison.pairs.iter().map(|pair| {
        let findings = pair.findings.iter().map(|finding| {
            context! { id => finding.id.as_str(), kind => finding.kind, detail => finding.detail.as_str() }
        });
        context! { title => pair.title.as_str(), verdict => pair.verdict(), findings => list(findings) }
    });
    context! { pairs => list(pairs), unpaired => comparison.unpaired.join(", ") }
}

fn notes(pairs: impl IntoIterator<Item = (String, impl AsRef<str>)>) -> Value {
    list(pairs.into_iter().map(|(place, text)| context! { place, text => plain(text.as_ref()).into_owned() }))
}

fn list(items: impl IntoIterator<Item = Value>) -> Value {
    Value::from(Vec::from_iter(items))
}
