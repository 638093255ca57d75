//! Ignore comments and entries of a baseline that are mistaken, or silence nothing.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use super::environment::{Environment, Position};
use super::input::{Input, home};
use super::judge::Judged;
use super::rules::Rules;
use super::sift::Baseline;
use super::silence;
use super::trace::holders;
use crate::model::{Problem, did_you_mean};
use crate::spec::Rule;

/// One without a reason is a mistake. An unknown name is not, since its rule may be for another run.
pub fn check_silences(all: &[Environment], judged: &Judged, rules: &Rules, input: &mut Input) {
    let answers = judged.found.iter().map(|it| (it.position, &it.rule));
    let answers = answers.chain(judged.unjudged.iter().map(|it| (it.position, &it.rule)));
    let used = answers.flat_map(|(position, rule)| {
        let own = position.of(all);
        let silences = [own].into_iter().chain(holders(own)).flat_map(|it| &it.silences);
        silences.flat_map(|it| [(&it.place, rule.scenario.clone()), (&it.place, rule.id())])
    });
    let used: HashSet<(&String, String)> = used.collect();
    let written = Position::all(all)
        .flat_map(|position| position.of(all).silences.iter().map(move |it| (it, position)));
    for (written, position) in written.unique_by(|(it, _)| (&it.place, &it.text)) {
        let place = &written.place;
        let Some(silence) = silence::read(&written.text) else {
            let help: String = "write the scenario's name, a colon, and why it does not matter here".into();
            input
                .problems
                .push(Problem::new(format!("{place}: to ignore a finding, give a reason")).help(help));
            continue;
        };
        for name in silence.names.into_iter().filter(|name| !used.contains(&(place, (*name).to_owned()))) {
            let named = rules.all.iter().filter(|it| it.is_called(name)).collect_vec();
            // One about a change has its use on the day of that change.
            let is_settled = |it: &&Arc<Rule>| {
                rules.asks(it)
                    && !it.is_about_a_change()
                    && it.versions.may_contain(all[position.environment].version)
            };
            if named.is_empty() {
                let help = did_you_mean(name, rules.names()).map(|it| format!("; {it}")).unwrap_or_default();
                input.notices.push(format!("{place}: there is no rule `{name}` to ignore{help}"));
            } else if named.iter().any(is_settled) {
                input.notices.push(format!("{place}: the ignore of `{name}` is stale: it silences nothing"));
            }
        }
    }
}

/// Of those whose file was checked, or is gone.
pub fn of_baseline(baseline: &Baseline, all: &[Environment], rules: &Rules) -> Vec<String> {
    let left = baseline.left().collect_vec();
    let files = Position::all(all).filter(|_| !left.is_empty()).map(|it| &it.of(all).file).unique();
    let checked: HashSet<PathBuf> = files.map(|it| home(it.as_ref())).collect();
    let names: HashSet<&String> =
        all.iter().filter(|it| !it.manifests.is_empty()).map(|it| &it.name).collect();
    let stale = left.into_iter().filter(|entry| {
        let it = &entry.finding;
        let is_asked = rules.asked.iter().any(|rule| rule.id() == it.id() && !rule.is_about_a_change());
        // Another overlay of the same file may still have it.
        let is_rendered =
            |own: &PathBuf| it.object_file.is_none() && it.environments.len() < 2 && checked.contains(own);
        let is_checked = it.environments.iter().any(|it| names.contains(it))
            && it.environments.iter().all(|it| names.contains(it));
        is_asked
            && entry.files[0]
                .as_ref()
                .is_none_or(|own| is_rendered(own) || (is_checked && checked.contains(own)))
    });
    let told = stale.map(|it| &it.finding).map(|it| format!("{} for {} in {}", it.id(), it.object, it.file));
    told.map(|it| format!("the baseline's entry {it} is stale: it is not found any more")).collect()
}
