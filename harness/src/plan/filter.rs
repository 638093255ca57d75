//! `--tag`, `--skip-tag` and `--role`.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::model::{Problem, Role, did_you_mean};
use crate::spec::{Case, Scenario};

#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub tags: Vec<String>,
    pub skipped: Vec<String>,
    pub roles: Vec<Role>,
}

impl Filter {
    /// The scenarios with only the cases that pass. It is a mistake if none does.
    pub fn narrow(&self, mut scenarios: Vec<Scenario>) -> Result<Vec<Scenario>, Vec<Problem>> {
        let known: BTreeSet<&String> =
            scenarios.iter().flat_map(|it| &it.cases).flat_map(|it| &it.tags).collect();
        if let Some(tag) = self.tags.iter().find(|tag| !known.contains(tag)) {
            let all = || (!known.is_empty()).then(|| format!("their tags are {}", known.iter().join(", ")));
            let problem = Problem::new(format!("none of these cases has the tag `{tag}`"));
            return Err(vec![problem.help(did_you_mean(tag, &known).or_else(all))]);
        }
        let had_cases = !scenarios.is_empty();
        scenarios.iter_mut().for_each(|scenario| scenario.cases.retain(|case| self.passes(case)));
        scenarios.retain(|scenario| !scenario.cases.is_empty());
        if had_cases && scenarios.is_empty() {
            return Err(vec![Problem::new("no case has the tags and the role that were asked for")]);
        }
        Ok(scenarios)
    }

    fn passes(&self, case: &Case) -> bool {
        let has_one = |tags: &[String]| tags.iter().any(|tag| case.tags.contains(tag));
        (self.tags.is_empty() || has_one(&self.tags))
            && !has_one(&self.skipped)
            && (self.roles.is_empty() || self.roles.contains(&case.role))
    }
}
