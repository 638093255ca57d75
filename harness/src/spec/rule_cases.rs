//! The cases that a rule names.

use super::problems::Problems;
use super::{Case, Rule};
use crate::model::{Role, did_you_mean};

/// A rule rests on cases of its scenario.
pub(super) fn check_cases(rule: &Rule, cases: &[Case], problems: &mut Problems) {
    let Some(pitfall) = &rule.pitfall else {
        if let Some(other) = rule.mended_by.first().or(rule.upgrades_from.as_ref()) {
            problems.add(&other.place, "this needs `pitfall`, the case that shows the rule");
        }
        return;
    };
    if rule.mended_by.is_empty() {
        problems.add(&rule.place, "`mended-by` names no case");
    }
    let wanted = rule.mended_by.iter().map(|name| (name, [Role::Fix; 2]));
    // A fix that disappoints is a pitfall of its own.
    for (name, roles) in wanted.chain([(pitfall, [Role::Pitfall, Role::Caveat])]) {
        match cases.iter().find(|case| case.name == name.value) {
            Some(case) if roles.contains(&case.role) => {}
            Some(case) => {
                problems.add(&name.place, format!("`{}` is a {}, not a {}", case.name, case.role, roles[0]));
            }
            None => {
                let help = did_you_mean(&name.value, cases.iter().map(|case| &case.name));
                let beside = "only a `rules.yaml` has the cases of the `scenario.yaml` beside it";
                let help = help.or_else(|| cases.is_empty().then(|| beside.into()));
                problems.help(&name.place, format!("no case is named `{}`", name.value), help);
            }
        }
    }
}
