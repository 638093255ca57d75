//! The cases that the user asked for.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value as Json;

use super::Filter;
use crate::host;
use crate::model::{CaseReport, HIDDEN, Problem, ScenarioInfo, Shard, VersionRequest, did_you_mean};
use crate::spec::{self, Case, Scenario};

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// In the order of their files.
    pub cases: Vec<Arc<Planned>>,
    /// Present if the other cases are left to other machines.
    pub shard: Option<Shard>,
    infos: IndexMap<String, ScenarioInfo>,
}

#[derive(Debug)]
pub struct Planned {
    /// `scenario::case`.
    pub id: String,
    pub scenario: String,
    /// What selects this case on a command line.
    pub target: String,
    /// The `--set`s that it was given.
    pub sets: Vec<(String, String)>,
    pub case: Case,
    /// The `before-all` of each of its files, as a case.
    pub preparations: Vec<Arc<Planned>>,
}

/// The cases that `targets` name, with `vars` overridden.
pub fn select(
    targets: &[String],
    filter: &Filter,
    vars: &[(String, String)],
) -> Result<Selection, Vec<Problem>> {
    let selection = Selection::of(filter.narrow(spec::find(targets)?)?, vars)?;
    selection.check_filled().map(|()| selection)
}

impl Selection {
    pub fn of(scenarios: Vec<Scenario>, vars: &[(String, String)]) -> Result<Self, Vec<Problem>> {
        let all = scenarios.iter().flat_map(|scenario| &scenario.cases);
        let declared: BTreeSet<&String> = all.flat_map(|case| case.vars.keys()).collect();
        let unknown = vars.iter().filter(|(name, _)| !declared.contains(name)).map(|(name, _)| {
            Problem::new(format!("--set {name}: no selected case has a var `{name}`"))
                .help(did_you_mean(name, &declared))
        });
        let mut problems: Vec<Problem> = unknown.collect();
        let mut selection = Self::default();
        for Scenario { name, target, info, cases, .. } in scenarios {
            for case in cases {
                let [id, target] = [&name, &target].map(|scenario| format!("{scenario}::{}", case.name));
                let sets = vars.iter().filter(|(var, _)| case.vars.contains_key(var)).cloned().collect();
                let planned =
                    Planned { id, scenario: name.clone(), target, sets, case, preparations: Vec::new() };
                selection.cases.push(planned.filled(&mut problems));
            }
            selection.infos.insert(name, info);
        }
        let problems: Vec<Problem> = problems.into_iter().unique_by(|it| it.message.clone()).collect();
        if problems.is_empty() { Ok(selection) } else { Err(problems) }
    }

    /// Refuses cases with a var that neither `vars`, the environment nor `--set` has given a value.
    pub fn check_filled(&self) -> Result<(), Vec<Problem>> {
        let unfilled = self.cases.iter().flat_map(|planned| {
            let empty =
                planned.case.vars_from_env.iter().filter(|(var, _)| planned.case.vars[*var].is_null());
            empty.map(|(var, variable)| {
                Problem::new(format!("{} fills `{var}` from {variable}, which is not set", planned.scenario))
                    .help(format!("set it, or give `{var}` a default in `vars`"))
            })
        });
        let problems: Vec<Problem> = unfilled.dedup().collect();
        if problems.is_empty() { Ok(()) } else { Err(problems) }
    }

    /// The prose of the scenarios that have a case here.
    pub fn infos(&self) -> IndexMap<String, ScenarioInfo> {
        let used: BTreeSet<&String> = self.cases.iter().map(|planned| &planned.scenario).collect();
        self.infos.clone().into_iter().filter(|(name, _)| used.contains(name)).collect()
    }
}

impl Planned {
    /// With the vars from the environment and from `--set`, also in each `before-all`.
    fn filled(mut self, problems: &mut Vec<Problem>) -> Arc<Self> {
        let Self { case, sets, scenario, .. } = &mut self;
        let from_env = case.vars_from_env.iter().filter(|(var, _)| !sets.iter().any(|(set, _)| set == *var));
        let from_env = from_env
            .filter_map(|(var, variable)| Some((variable.clone(), var, host::text_variable(variable)?)));
        for (origin, var, text) in
            from_env.chain(sets.iter().map(|(var, text)| (format!("--set {var}"), var, text.clone())))
        {
            let shown = if case.secret_vars.contains(var) { HIDDEN } else { &text };
            match case.vars.get(var).map(|declared| typed_like(declared, &text)) {
                Some(Ok(typed)) => case.vars[var] = typed,
                Some(Err(kind)) => problems.push(Problem::new(format!(
                    "{origin}: `{shown}` is not {kind}, as {scenario} declares it"
                ))),
                None => {}
            }
        }
        let preparations = self.case.preparations.iter().map(|case| {
            let (scenario, target, sets) = (self.scenario.clone(), self.target.clone(), self.sets.clone());
            let id = format!("before-all of {}", case.place.source().file);
            Self { id, scenario, target, sets, case: case.clone(), preparations: Vec::new() }.filled(problems)
        });
        self.preparations = preparations.collect();
        Arc::new(self)
    }

    /// Why the case does not apply to any version that `version` stands for.
    pub fn outside(&self, version: VersionRequest) -> Option<String> {
        let range = &self.case.versions;
        (!range.may_contain(version)).then(|| format!("needs Kubernetes {range}"))
    }

    /// The report of an attempt in which nothing has happened yet.
    pub fn report(&self, attempt: u32) -> CaseReport {
        let (id, title, cluster) = (self.id.clone(), self.case.title.clone(), self.case.cluster.clone());
        CaseReport { id, role: self.case.role, attempt, title, cluster, ..CaseReport::default() }
    }
}

/// An override has the type of the value that it replaces, so `1.30` stays text where text was declared.
fn typed_like(declared: &Json, text: &str) -> Result<Json, &'static str> {
    let (kind, fits): (&str, fn(&Json) -> bool) = match declared {
        Json::String(_) | Json::Null => return Ok(text.into()),
        Json::Bool(_) => ("true or false", Json::is_boolean),
        // An unquoted `1.29` was read as a number, and `1.30` must not become 1.3.
        Json::Number(_) if text.parse::<f64>().is_ok() => return Ok(spec::variable(text)),
        Json::Number(_) => ("a number", Json::is_number),
        Json::Array(_) => ("a list", Json::is_array),
        Json::Object(_) => ("a map", Json::is_object),
    };
    serde_saphyr::from_str(text).ok().filter(fits).ok_or(kind)
}

#[cfg(test)]
pub mod tests {
    use serde_json::json;

    use super::*;

    /// Each case has these further keys.
    pub fn selection<'a>(cases: impl IntoIterator<Item = &'a str>) -> Selection {
        let case = |(n, keys)| format!("- {{name: c{n}, steps: [{{expect: ns != ''}}], {keys}}}\n");
        let text =
            format!("format: 2\ntitle: t\ncases:\n{}", cases.into_iter().enumerate().map(case).join(""));
        Selection::of(vec![spec::tests::scenario(&text)], &[]).unwrap()
    }

    #[test]
    fn an_override_keeps_the_declared_type() {
        assert_eq!(typed_like(&json!("1.29"), "1.30"), Ok(json!("1.30")));
        assert_eq!(typed_like(&json!(1.29), "1.30"), Ok(json!("1.30")));
        assert_eq!(typed_like(&json!(2), "3"), Ok(json!(3)));
        assert_eq!(typed_like(&json!([]), "[a, 1]"), Ok(json!(["a", 1])));
        assert_eq!(typed_like(&json!(2), "three"), Err("a number"));
        assert_eq!(typed_like(&json!(true), "maybe"), Err("true or false"));
    }
}
