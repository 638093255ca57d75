//! GitHub-flavoured Markdown, for a CI job's summary or a page of docs.

use itertools::Itertools;

use super::compare::{Comparison, Grid, Group, Row};
use super::failure::{failure, is_repeat, is_trouble};
use super::paint::Paint;
use super::text::{count, crop, line, plain, ranges, seconds, tally};
use crate::model::Report;

/// GitHub refuses a job summary over 1 MiB, and failures are what could get it there.
const FAILURES: usize = 20;
const FENCE_BYTES: usize = 8000;

pub(super) fn render(report: &Report, baseline: Option<&Comparison>) -> String {
    let grid = Grid::new(report);
    let mut blocks = vec![format!("# kubelore on {}", escape(&grid.title())), format!("{}.", grid.verdict())];
    for (cluster, fault) in grid.faults() {
        blocks.extend([format!("**{}**", escape(&cluster)), fence(fault)]);
    }
    blocks.extend(baseline.map(against_baseline));

    let legend: Vec<String> = grid.legend().iter().map(|(sign, words)| format!("`{sign}` {words}")).collect();
    blocks.push(legend.join(", "));
    for group in [Group::Changed, Group::Trouble, Group::Partial] {
        let rows = grid.group(group);
        if !rows.is_empty() {
            blocks.extend([format!("## {}", grid.heading(group)), table(&grid, &rows), notes(&grid, &rows)]);
        }
    }
    blocks.extend(failures(&grid));

    for (heading, warnings) in grid.remarks() {
        let items = warnings.iter().map(|(place, text)| format!("- {}: {}\n", escape(place), code(text)));
        blocks.extend([format!("## {heading}"), items.collect()]);
    }
    let same = grid.group(Group::Same);
    if !same.is_empty() {
        blocks.push(format!("## {}", grid.heading(Group::Same)));
        let (summary, body) = (count(same.len(), "case"), list(&grid, &same));
        blocks.push(format!("<details><summary>{summary}</summary>\n\n{body}\n</details>"));
    }
    blocks.extend(["## Clusters".to_owned(), clusters(&grid)]);
    blocks.iter().map(|block| block.trim_end()).filter(|block| !block.is_empty()).join("\n\n") + "\n"
}

fn against_baseline(comparison: &Comparison) -> String {
    let mut out = "## Baseline\n\n".to_owned();
    for pair in &comparison.pairs {
        out += &format!("- {}: **{}**\n", escape(&pair.title), pair.verdict());
        for finding in &pair.findings {
            out += &format!("  - {} {}: {}\n", code(&finding.id), finding.kind, code(&finding.detail));
        }
    }
    if !comparison.unpaired.is_empty() {
        out += &format!("- Not compared: {}\n", escape(&comparison.unpaired.join(", ")));
    }
    out
}

fn table(grid: &Grid, rows: &[&Row]) -> String {
    let mut out =
        table_row(["Case".to_owned()].into_iter().chain(grid.columns.iter().map(|c| escape(&c.name))));
    out += &format!("|:--|{}\n", ":-:|".repeat(grid.columns.len()));
    for row in rows {
        let signs = row.signs.iter().enumerate().map(|(column, sign)| {
            let sign = escape(&sign.to_string());
            if row.shifts.iter().any(|shift| shift.to == column) { format!("**{sign}**") } else { sign }
        });
        out += &table_row([escape(&row.case.id)].into_iter().chain(signs));
    }
    out
}

/// What changed and why cases did not pass. A list, since a table with twelve columns has no room left.
fn notes(grid: &Grid, rows: &[&Row]) -> String {
    let mut out = String::new();
    for row in rows {
        let item = |(place, text): (String, String)| {
            format!("  - {}: {}\n", escape(&place), code(&crop(&text, 300)))
        };
        let items: String = grid.notes(row, 240).into_iter().map(item).collect();
        if !items.is_empty() {
            let title =
                row.case.title.as_ref().map(|title| format!(": {}", escape(title))).unwrap_or_default();
            out += &format!("- {}{title}\n{items}", code(&row.case.id));
        }
    }
    out
}

/// Cases whose cells would all be ticks, with their values instead.
fn list(grid: &Grid, rows: &[&Row]) -> String {
    let mut out = "| Case | Role | Recorded | Measured |\n|:--|:--|:--|:--|\n".to_owned();
    for rows in rows.chunk_by(|a, b| a.case.scenario() == b.case.scenario()) {
        let scenario = rows[0].case.scenario();
        let title =
            grid.scenario(scenario).map(|info| format!(": {}", escape(&info.title))).unwrap_or_default();
        out += &format!("| **{}**{title} | | | |\n", escape(scenario));
        for row in rows {
            let attempts: Vec<_> = row.cells.iter().flat_map(|cell| cell.attempts.iter().copied()).collect();
            let shown = |(label, value)| crop(&format!("{label}: {value}"), 80);
            let recorded = row.case.recorded.iter().map(shown).join(", ");
            let cells = [row.case.name(), &row.case.role.to_string(), &recorded, &ranges(&attempts)];
            out += &table_row(cells.into_iter().map(escape));
        }
    }
    out
}

fn failures(grid: &Grid) -> Vec<String> {
    let cases = grid.columns.iter().flat_map(|column| column.run.cases.iter().map(|case| (case, column.run)));
    let mut wrong: Vec<_> = cases.filter(|(case, _)| is_trouble(case)).collect();
    wrong.dedup_by(|(case, run), (earlier, its_run)| {
        run.cluster == its_run.cluster && is_repeat(earlier, case)
    });
    if wrong.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec!["## Failures".to_owned()];
    blocks.extend(wrong.iter().take(FAILURES).map(|(case, run)| fence(&failure(case, &run.cluster, false))));
    blocks.extend(left_out(wrong.len(), FAILURES));
    blocks
}

pub(super) fn left_out(all: usize, most: usize) -> Option<String> {
    (all > most).then(|| format!("And {} more, which the other formats show.", all - most))
}

fn clusters(grid: &Grid) -> String {
    let mut out = "| Cluster | Result | Time | Started | kubectl | Node image |\n|:--|:--|--:|:--|:--|:--|\n"
        .to_owned();
    for run in grid.columns.iter().map(|column| column.run) {
        let given = |text: &Option<String>| text.clone().unwrap_or_default();
        let cells = [
            run.cluster.to_string(),
            tally(|outcome| run.count(outcome), Paint(false)),
            seconds(run.seconds),
            given(&run.started).chars().take("2000-01-01".len()).collect(),
            given(&run.cluster.kubectl),
            crop(&given(&run.cluster.node_image), 60),
        ];
        out += &table_row(cells.iter().map(|cell| escape(cell)));
    }
    out
}

fn table_row(mut cells: impl Iterator<Item = String>) -> String {
    format!("| {} |\n", cells.join(" | "))
}

/// Text that stays text inside a line or a table's cell.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in line(text).chars() {
        if "\\`*_[]<>&|~#$@".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    // GitHub would make links of these.
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}

/// A code span, outside a table.
pub fn code(text: &str) -> String {
    let text = line(text);
    let ticks = "`".repeat(longest_ticks(&text) + 1);
    let space = if ticks.len() > 1 || text.is_empty() { " " } else { "" };
    format!("{ticks}{space}{text}{space}{ticks}")
}

/// In a table a `|` would end the cell, even inside a span.
pub fn code_in_table(text: &str) -> String {
    code(text).replace('|', r"\|")
}

/// What an author has put in backticks becomes a `span`, and all else is text.
pub fn prose(text: &str, span: fn(&str) -> String) -> String {
    let part = |(index, part): (usize, &str)| {
        let space = |is_there: bool| if is_there { " " } else { "" };
        match index % 2 {
            0 => format!("{}{}{}", space(part.starts_with(' ')), escape(part), space(part.ends_with(' '))),
            _ => span(part),
        }
    };
    // Two spans that touch would be read as one with other ends, and a lone backtick opens none.
    if text.contains("``") || text.matches('`').count() % 2 == 1 {
        return escape(text);
    }
    text.split('`').enumerate().map(part).collect()
}

pub(super) fn fence(text: &str) -> String {
    let text = plain(text);
    let end = text.floor_char_boundary(FENCE_BYTES);
    let ticks = "`".repeat(longest_ticks(&text[..end]).max(2) + 1);
    format!("{ticks}text\n{}{}\n{ticks}", text[..end].trim_end(), if end < text.len() { "…" } else { "" })
}

fn longest_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
