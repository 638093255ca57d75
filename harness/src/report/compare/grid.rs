//! Cases by runs, and the words that every format says about them.

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::cell::{Cell, CellState, Difference};
use super::column::Column;
use super::row::{Group, Row, Shift};
use crate::model::{CaseReport, ClusterInfo, Problem, Report, ScenarioInfo};
use crate::report::text::{count, line};

pub struct Grid<'a> {
    pub columns: Vec<Column<'a>>,
    /// The cases of a scenario stand together.
    pub rows: Vec<Row<'a>>,
}

impl<'a> Grid<'a> {
    pub fn new(report: &'a Report) -> Self {
        let columns = Column::all(report);
        let mut scenarios: IndexMap<&str, IndexMap<&str, (&CaseReport, Vec<Cell>)>> = IndexMap::new();
        for (index, column) in columns.iter().enumerate() {
            for (id, cell) in Cell::all(column.run) {
                let case = cell.attempts[0];
                let row = scenarios.entry(case.scenario()).or_default().entry(id);
                row.or_insert_with(|| (case, vec![Cell::default(); columns.len()])).1[index] = cell;
            }
        }
        let rows = scenarios.into_values().flat_map(IndexMap::into_values);
        Self { rows: rows.map(|(case, cells)| Row::new(case, cells, &columns)).collect(), columns }
    }

    pub fn group(&self, group: Group) -> Vec<&Row<'a>> {
        self.rows.iter().filter(|row| row.group == group).collect()
    }

    pub fn scenario(&self, name: &str) -> Option<&'a ScenarioInfo> {
        self.columns.iter().rev().find_map(|column| column.run.scenarios.get(name))
    }

    /// What was compared: `kind 1.20 to 1.34`.
    pub fn title(&self) -> String {
        let name = |columns: &[Column]| {
            let cluster = &columns[0].run.cluster;
            let version = match columns.iter().map(|column| &column.server).dedup().collect_vec()[..] {
                [first, last] => format!("{first} and {last}"),
                [first, _, .., last] => format!("{first} to {last}"),
                _ => cluster.version.clone(),
            };
            let several =
                Some(columns.iter().filter_map(|column| column.kubectl.as_ref()).unique().join(", "));
            let kubectl =
                several.filter(|all| !all.is_empty()).or(cluster.chosen_kubectl().map(str::to_owned));
            line(&ClusterInfo { version, kubectl, kubectl_chosen: true, ..cluster.clone() }.to_string())
        };
        self.columns.chunk_by(Column::has_gates_of).map(name).join(", ")
    }

    /// The result in a sentence: `90 cases on 12 clusters: 8 changed, 82 the same`.
    pub fn verdict(&self) -> String {
        let share = |group: Group| match (self.group(group).len(), group) {
            (0, Group::Changed) if self.columns.len() > 1 => Some("none changed".to_owned()),
            (0, _) => None,
            (n, group) => Some(format!("{n} {}", self.heading(group).to_lowercase())),
        };
        let groups = Group::iter().filter_map(share).join(", ");
        let started = self.columns.iter().filter(|column| !column.run.cases.is_empty()).count();
        let of = if started < self.columns.len() { format!("{started} of ") } else { String::new() };
        match self.rows.len() {
            0 => "No case ran".to_owned(),
            n => format!("{} on {of}{}: {groups}", count(n, "case"), count(self.columns.len(), "cluster")),
        }
    }

    pub fn heading(&self, group: Group) -> &'static str {
        match (group, self.columns.len()) {
            (Group::Changed, _) => "Changed",
            (Group::Trouble, _) => "Not passing",
            (Group::Partial, 1) => "Skipped",
            (Group::Partial, _) => "Not run everywhere",
            (Group::Same, 1) => "Passed",
            (Group::Same, _) => "Passed alike",
        }
    }

    /// What changed in a row, each with where. A change that comes with a server, or with a kubectl, is said once.
    pub fn changes<'r>(&self, row: &'r Row) -> Vec<(String, &'r Difference)> {
        let mut all: IndexMap<(String, &Difference), Vec<String>> = IndexMap::new();
        for shift in &row.shifts {
            let (place, beside) = self.place(shift);
            for difference in &shift.differences {
                all.entry((place.clone(), difference)).or_default().extend(beside.clone());
            }
        }
        let count = |of: fn(&Column) -> Option<String>| self.columns.iter().map(of).unique().count();
        let (servers, kubectls) = (count(|it| Some(it.server.clone())), count(|it| it.kubectl.clone()));
        let said = all.into_iter().map(|((place, difference), beside)| {
            let only = match place.starts_with("at kubectl") {
                true if beside.len() < servers => "on server",
                false if (1..kubectls).contains(&beside.len()) => "with kubectl",
                _ => return (place, difference),
            };
            (format!("{place}, {only} {}", beside.join(", ")), difference)
        });
        said.collect()
    }

    /// The first version that changed, and what stayed the same on the other axis; or, if more differs, both sides.
    fn place(&self, shift: &Shift) -> (String, Option<String>) {
        let (from, to) = (&self.columns[shift.from], &self.columns[shift.to]);
        let server = to.name.replacen(&to.label, &to.server, 1);
        match &to.kubectl {
            None if from.has_kubectl_of(to) => (format!("at {}", to.name), None),
            Some(kubectl) if from.has_kubectl_of(to) => {
                (format!("at server {server}"), Some(kubectl.clone()))
            }
            Some(kubectl) if from.has_server_of(to) => (format!("at kubectl {kubectl}"), Some(server)),
            _ => (format!("{} → {}", from.name, to.name), None),
        }
    }

    /// What changed in a row, in about `width` columns each, and then its `reasons`.
    pub fn notes(&self, row: &Row, width: usize) -> Vec<(String, String)> {
        let changes = self.changes(row).into_iter().map(|(place, it)| (place, it.describe(width)));
        changes.chain(self.reasons(row)).collect()
    }

    /// The distinct reasons in a row that its signs do not give, each with where it applies.
    pub fn reasons(&self, row: &Row) -> Vec<(String, String)> {
        let cells = row.cells.iter().enumerate().filter(|(_, cell)| cell.state != CellState::NotApplicable);
        self.gather(cells.filter_map(|(column, cell)| Some((column, cell.reason()?))))
    }

    /// The doubts that were only warnings, the API server's warnings, and what cases declare; each with its place.
    pub fn remarks(&self) -> impl Iterator<Item = (&'static str, Vec<(String, String)>)> {
        let all = |texts: fn(&CaseReport) -> Vec<String>| {
            self.gather(self.columns.iter().enumerate().flat_map(|(index, column)| {
                column.run.cases.iter().flat_map(texts).map(move |text| (index, line(&text)))
            }))
        };
        let doubts =
            all(|case| case.warning_doubts().map(|it| Problem::from(it.clone()).to_string()).collect());
        let warnings =
            all(|case| case.warnings.iter().map(|it| it.trim_start_matches("Warning:").into()).collect());
        let ran = self.rows.iter().filter(|row| row.cells.iter().any(|cell| cell.state.ran()));
        let declared = ran.filter(|row| !row.case.cluster.is_empty());
        let settings =
            declared.map(|row| (line(&row.case.id), line(&row.case.cluster.to_string()))).collect();
        [("Doubts", doubts), ("API warnings", warnings), ("Cluster settings", settings)]
            .into_iter()
            .filter(|(_, all)| !all.is_empty())
    }

    /// What went wrong with whole runs, each with its cluster.
    pub fn faults(&self) -> Vec<(String, &'a str)> {
        let faults = self.columns.iter().flat_map(|&Column { run, .. }| {
            let interrupted = run.interrupted.then_some("interrupted, so cases may be missing");
            let faults = run.error.as_deref().into_iter().chain(interrupted);
            faults.map(|fault| (line(&run.cluster.to_string()), fault))
        });
        faults.collect()
    }

    /// The meaning of each sign that occurs.
    pub fn legend(&self) -> Vec<(String, &'static str)> {
        let signs = || self.rows.iter().flat_map(|row| &row.signs);
        let axes = self.columns.iter().find(|column| column.kubectl.is_some());
        let mut legend = Vec::from_iter(axes.map(|it| (it.label.clone(), "server/kubectl")));
        if signs().any(char::is_ascii_uppercase) {
            legend.push(("A B".to_owned(), "passed with different values"));
        }
        let states = CellState::iter().filter(|state| signs().any(|&sign| sign == state.sign()));
        legend.extend(states.map(|state| (state.sign().to_string(), state.words())));
        legend
    }

    /// Pairs each distinct text with the names of its columns, as `1.20 to 1.24, 1.30`.
    fn gather(&self, texts: impl Iterator<Item = (usize, String)>) -> Vec<(String, String)> {
        let mut places: IndexMap<String, IndexSet<usize>> = IndexMap::new();
        for (column, text) in texts {
            places.entry(text).or_default().insert(column);
        }
        let provider = |column: usize| self.columns[column].run.cluster.provider;
        let stretch = |columns: &[usize]| {
            let (first, last) = (&self.columns[columns[0]], &self.columns[columns[columns.len() - 1]]);
            match columns.len() {
                1 => first.name.clone(),
                2 => format!("{}, {}", first.name, last.label),
                _ => format!("{} to {}", first.name, last.label),
            }
        };
        let name = |columns: Vec<usize>| {
            let stretches = columns.chunk_by(|&a, &b| a + 1 == b && provider(a) == provider(b));
            stretches.map(stretch).join(", ")
        };
        places.into_iter().map(|(text, columns)| (name(Vec::from_iter(columns)), text)).collect()
    }
}
