//! The matrix, for a terminal.

use unicode_width::UnicodeWidthStr;

use super::compare::{CellState, Grid, Group, Row};
use super::paint::Paint;
use super::text::{at_spaces, block, crop, line, pad};
use crate::model::{Outcome, Report};

/// The most lines under one row, and the most warnings. The Markdown and HTML reports have them all.
const NOTES: usize = 3;
const WARNINGS: usize = 6;

/// The runs side by side, differences first. Cases that passed alike everywhere are only counted.
pub fn matrix(report: &Report, colour: bool) -> String {
    let width = console::Term::stdout().size_checked().map_or(100, |(_, columns)| usize::from(columns));
    render(report, Paint(colour), width.max(60))
}

pub(super) fn render(report: &Report, paint: Paint, width: usize) -> String {
    let grid = Grid::new(report);
    let table = Table::new(&grid, paint, width);
    let mut parts = vec![format!("{}\n{}", paint.bold(grid.title()), wrap(&grid.verdict(), "", width))];
    parts.extend([Group::Changed, Group::Trouble, Group::Partial].map(|group| table.section(group)));
    if parts[1..].iter().any(|part| !part.is_empty()) {
        // No-break spaces keep each entry on one line.
        let entry = |(sign, words)| format!("{sign} {words}").replace(' ', "\u{a0}");
        let legend: Vec<String> = grid.legend().into_iter().map(entry).collect();
        parts.push(paint.dim(wrap(&legend.join("   "), "", width).replace('\u{a0}', " ").trim_end()) + "\n");
    }
    for (heading, warnings) in grid.remarks() {
        let lines =
            warnings.iter().map(|(place, text)| wrap(&crop(&format!("{place}: {text}"), 300), "  ", width));
        parts.push(format!("{}\n{}", paint.bold(heading), at_most(WARNINGS, lines.collect(), "  ")));
    }
    let fault =
        |(cluster, text)| format!("{} {cluster}: {}\n", paint.tag(Outcome::Error), block(text, 2).trim());
    parts.push(grid.faults().into_iter().map(fault).collect());
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

struct Table<'a> {
    grid: &'a Grid<'a>,
    paint: Paint,
    width: usize,
    labels: Vec<String>,
    /// The width of the first column.
    names: usize,
}

impl<'a> Table<'a> {
    fn new(grid: &'a Grid<'a>, paint: Paint, width: usize) -> Self {
        let shown = grid.rows.iter().filter(|row| row.group != Group::Same);
        let longest = shown.map(|row| line(&row.case.id).width() + 2).max().unwrap_or(0).max(20);
        let room =
            |labels: &[String]| width.saturating_sub(labels.iter().map(|label| label.width() + 1).sum());
        let mut labels: Vec<String> =
            grid.columns.iter().map(|column| format!(" {}", column.label)).collect();
        // Ever tighter: ` 1.34`, `1.34`, `.34`, `34`.
        for prefix in [" ", "1", "."] {
            if room(&labels) < longest {
                labels = labels.iter().map(|it| it.strip_prefix(prefix).unwrap_or(it).to_owned()).collect();
            }
        }
        Self { grid, paint, width, names: longest.min(room(&labels)), labels }
    }

    fn section(&self, group: Group) -> String {
        let rows = self.grid.group(group);
        if rows.is_empty() {
            return String::new();
        }
        let labels = self.labels.iter().map(|label| self.paint.bold(label));
        let mut out = self.providers() + &self.row(&self.paint.bold(self.grid.heading(group)), labels);
        let alike = |a: &&Row, b: &&Row| {
            group == Group::Partial && a.case.scenario() == b.case.scenario() && a.signs == b.signs
        };
        for rows in rows.chunk_by(alike) {
            let name = match rows {
                [row] => line(&row.case.id),
                _ => format!("{} ({} cases)", line(rows[0].case.scenario()), rows.len()),
            };
            out += &self.row(&format!("  {name}"), self.signs(rows[0]));
            out += &self.notes(rows[0]);
        }
        out
    }

    /// Each provider's name over its first column, if there are several.
    fn providers(&self) -> String {
        let providers: Vec<_> = self.grid.columns.iter().map(|column| column.run.cluster.provider).collect();
        if providers.first() == providers.last() {
            return String::new();
        }
        let (mut out, mut offset) = (String::new(), self.names);
        for (index, label) in self.labels.iter().enumerate() {
            if index == 0 || providers[index - 1] != providers[index] {
                let indent = usize::from(label.starts_with(' '));
                out = format!("{} {}", pad(&out, offset + indent), providers[index]);
            }
            offset += label.width() + 1;
        }
        out + "\n"
    }

    /// A name too long for its column gets a line of its own, since it is what one would type.
    fn row(&self, name: &str, cells: impl Iterator<Item = String>) -> String {
        let mut out = if console::measure_text_width(name) > self.names {
            format!("{name}\n{}", pad("", self.names))
        } else {
            pad(name, self.names).into_owned()
        };
        for (cell, label) in cells.zip(&self.labels) {
            out = out + " " + &console::pad_str(&cell, label.width(), console::Alignment::Right, None);
        }
        out + "\n"
    }

    fn signs(&self, row: &Row) -> impl Iterator<Item = String> {
        let paint = self.paint;
        row.cells.iter().zip(&row.signs).map(move |(cell, &sign)| match cell.state {
            CellState::Passed if ('B'..='Z').contains(&sign) => paint.accent(sign),
            CellState::Passed => paint.outcome(Outcome::Passed, sign),
            CellState::Failed => paint.outcome(Outcome::Failed, sign),
            CellState::Error | CellState::Flaky => paint.outcome(Outcome::Error, sign),
            CellState::NotApplicable | CellState::Lacking | CellState::Absent => paint.dim(sign),
        })
    }

    fn notes(&self, row: &Row) -> String {
        let indent = "      ";
        let room = self.width - indent.len();
        let mut lines = Vec::new();
        for (place, difference) in self.grid.changes(row) {
            let text = difference.describe(room.saturating_sub(place.width() + 2));
            lines.push(format!("{indent}{}  {text}\n", self.paint.accent(&place)));
        }
        for (place, reason) in self.grid.reasons(row) {
            lines.push(format!("{indent}{}\n", self.paint.dim(crop(&format!("{place}: {reason}"), room))));
        }
        at_most(NOTES, lines, indent)
    }
}

fn at_most(limit: usize, lines: Vec<String>, indent: &str) -> String {
    if lines.len() <= limit + 1 {
        return lines.concat();
    }
    format!("{}{indent}and {} more: see --markdown or --html\n", lines[..limit].concat(), lines.len() - limit)
}

fn wrap(text: &str, indent: &str, width: usize) -> String {
    textwrap::fill(text, at_spaces(width).initial_indent(indent).subsequent_indent(&indent.repeat(3))) + "\n"
}
