//! The rules of one check.

use std::sync::Arc;

use super::request::Request;
use super::{hold_to_cases, hold_to_schema, project};
use crate::model::{Problem, did_you_mean};
use crate::spec::{self, Rule, Scenario};

pub struct Rules {
    pub asked: Vec<Arc<Rule>>,
    /// Also those that are skipped.
    pub all: Vec<Arc<Rule>>,
    pub notices: Vec<String>,
}

impl Rules {
    /// The built-in ones and the user's own, whose scenarios replace built-in ones of the same name.
    pub fn of(Request { scenarios, skip, project, .. }: &Request) -> Result<Self, Vec<Problem>> {
        let mut problems: Vec<Problem> =
            scenarios.iter().flat_map(|it| &it.rules).flat_map(|it| hold_to_schema(it)).collect();
        problems.extend(scenarios.iter().flat_map(hold_to_cases));
        if !scenarios.is_empty() && scenarios.iter().all(|it| it.rules.is_empty()) {
            problems.push(Problem::new("--rules: no scenario there has a `detect`"));
        }
        let replacing: Vec<&Scenario> =
            scenarios.iter().filter(|own| spec::built_ins().any(|it| it == own.name)).collect();
        let built_in = spec::built_in_rules()
            .into_iter()
            .filter(|rule| replacing.iter().all(|it| it.name != rule.scenario));
        let all =
            built_in.chain(scenarios.iter().flat_map(|it| it.rules.clone())).map(|rule| {
                match project.severity.get(&rule.id()).or(project.severity.get(&rule.scenario)) {
                    Some(&severity) => Arc::new(rule.with(severity)),
                    None => rule,
                }
            });
        let all: Vec<Arc<Rule>> = all.collect();
        let is_asked = |rule: &&Arc<Rule>| !skip.iter().chain(&project.skip).any(|name| rule.is_called(name));
        let notices =
            replacing.iter().map(|it| format!("{} replaces the built-in rules of {}", it.target, it.name));
        let rules =
            Self { asked: all.iter().filter(is_asked).cloned().collect(), all, notices: notices.collect() };
        let of_project = project.skip.iter().chain(project.severity.keys()).map(|it| (project::NAME, it));
        for (source, name) in skip.iter().map(|it| ("--skip", it)).chain(of_project) {
            if !rules.all.iter().any(|it| it.is_called(name)) {
                let help = did_you_mean(name, rules.names());
                problems.push(Problem::new(format!("{source}: there is no rule `{name}`")).help(help));
            }
        }
        if problems.is_empty() { Ok(rules) } else { Err(problems) }
    }

    pub fn asks(&self, rule: &Arc<Rule>) -> bool {
        self.asked.iter().any(|it| Arc::ptr_eq(it, rule))
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.all.iter().flat_map(|rule| [rule.scenario.clone(), rule.id()])
    }
}
