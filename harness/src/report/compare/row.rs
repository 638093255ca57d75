//! One case across all runs, and where it changes.

use super::cell::{Cell, CellState, Difference};
use super::column::{Column, fit};
use crate::model::CaseReport;

pub struct Row<'a> {
    /// Any attempt, for the id, role and title.
    pub case: &'a CaseReport,
    /// One for each column.
    pub cells: Vec<Cell<'a>>,
    /// One for each column. Passes that recorded different values are lettered instead of ticked.
    pub signs: Vec<char>,
    pub shifts: Vec<Shift>,
    pub group: Group,
}

/// The most pressing thing to say about a row.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumIter)]
pub enum Group {
    Changed,
    /// It failed or erred alike wherever it ran, or is flaky.
    Trouble,
    /// It passed alike wherever it ran, which is not everywhere.
    Partial,
    Same,
}

/// A case behaves otherwise in column `to` than in column `from`.
pub struct Shift {
    pub from: usize,
    pub to: usize,
    pub differences: Vec<Difference>,
}

impl<'a> Row<'a> {
    pub(super) fn new(case: &'a CaseReport, cells: Vec<Cell<'a>>, columns: &[Column]) -> Self {
        let shifts = shifts(&cells, columns);
        // A cluster that never started is reported once, not in every row.
        let mut expected = cells.iter().zip(columns).filter(|(_, column)| !column.run.cases.is_empty());
        let group = if !shifts.is_empty() {
            Group::Changed
        } else if cells.iter().any(|cell| cell.state.is_trouble()) {
            Group::Trouble
        } else if expected.any(|(cell, _)| !cell.state.ran()) {
            Group::Partial
        } else {
            Group::Same
        };
        Self { case, signs: signs(&cells), cells, shifts, group }
    }
}

/// Compares each steady result with those before it that differ in one thing: the server's version, or kubectl's.
/// Where there is none, as for a provider's first, it takes the nearest of all that come before.
fn shifts(cells: &[Cell], columns: &[Column]) -> Vec<Shift> {
    let is_steady = |index: &usize| cells[*index].state.ran() && cells[*index].state != CellState::Flaky;
    let pairs = (0..cells.len()).filter(is_steady).flat_map(|to| {
        let earlier = || (0..to).filter(is_steady);
        let by_server = earlier().rfind(|&from| columns[from].has_kubectl_of(&columns[to]));
        let by_kubectl = earlier().rfind(|&from| columns[from].has_server_of(&columns[to]));
        let nearest = || earlier().max_by_key(|&from| fit(columns[to].run, columns[from].run));
        let first = by_server.or(by_kubectl).or_else(nearest);
        first.into_iter().chain(by_kubectl.filter(|_| by_kubectl != first)).map(move |from| (from, to))
    });
    let shifts = pairs.map(|(from, to)| Shift { from, to, differences: cells[from].differences(&cells[to]) });
    shifts.filter(|shift| !shift.differences.is_empty()).collect()
}

fn signs(cells: &[Cell]) -> Vec<char> {
    let passes = cells.iter().filter(|cell| cell.state == CellState::Passed);
    let mut variants = Vec::new();
    for recorded in passes.map(|cell| &cell.attempts[0].recorded) {
        if !variants.contains(&recorded) {
            variants.push(recorded);
        }
    }
    let letter = |cell: &Cell| {
        let is_lettered = cell.state == CellState::Passed && variants.len() > 1;
        let index = variants.iter().position(|it| is_lettered && **it == cell.attempts[0].recorded)?;
        ('A'..='Z').cycle().nth(index)
    };
    cells.iter().map(|cell| letter(cell).unwrap_or(cell.state.sign())).collect()
}
