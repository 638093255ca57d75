//! The rules of one check.

use std::sync::Arc;

use super::{hold_to_cases, hold_to_schema};
use crate::model::{Problem, did_you_mean};
use crate::spec::{self, Rule, Scenario};

type Rules = Vec<Arc<Rule>>;

/// Those to ask, and all: the built-in ones and the user's own, whose scenarios replace built-in ones of the same name.
pub fn rules(scenarios: &[Scenario], skipped: &[String]) -> Result<(Rules, Rules), Vec<Problem>> {
    let mut problems: Vec<Problem> =
        scenarios.iter().flat_map(|it| &it.rules).flat_map(|it| hold_to_schema(it)).collect();
    problems.extend(scenarios.iter().flat_map(hold_to_cases));
    if !scenarios.is_empty() && scenarios.iter().all(|it| it.rules.is_empty()) {
        problems.push(Problem::new("--rules: no scenario there has a `detect`"));
    }
    let built_in =
        spec::built_in_rules().into_iter().filter(|rule| scenarios.iter().all(|it| it.name != rule.scenario));
    let all: Vec<Arc<Rule>> = built_in.chain(scenarios.iter().flat_map(|it| it.rules.clone())).collect();
    let names = |rule: &Arc<Rule>| [rule.scenario.clone(), rule.id()];
    for name in skipped.iter().filter(|name| !all.iter().flat_map(names).any(|it| it == **name)) {
        let help = did_you_mean(name, all.iter().flat_map(names));
        problems.push(Problem::new(format!("--skip: there is no rule `{name}`")).help(help));
    }
    let asked =
        all.iter().filter(|rule| !names(rule).iter().any(|it| skipped.contains(it))).cloned().collect();
    if problems.is_empty() { Ok((asked, all)) } else { Err(problems) }
}
