//! One check from start to end: gather, judge, sift.

use std::sync::Arc;

use itertools::Itertools;

use super::environment::{Environment, Past};
use super::gather::Gathered;
use super::input::Literals;
use super::request::Request;
use super::rules::Rules;
use super::sift::{self, Baseline, Sieve};
use super::{Found, Judge, gaps, stale};
use crate::model::{FINDINGS_FORMAT, Findings, Problem};
use crate::spec::Rule;

pub struct Checked {
    pub found: Vec<Found>,
    /// What was judged, and by which rules.
    pub environments: Vec<Environment>,
    pub past: Past,
    pub rules: Vec<Arc<Rule>>,
    /// What a Secret has given to a chart or to a variable, and so may be anywhere in an object.
    pub hidden: Literals,
    /// Mistakes in the input. The rest of it has been checked.
    pub problems: Vec<Problem>,
    /// What the machine or the cluster lacks.
    pub failures: Vec<Problem>,
    /// All of the report but its findings and problems.
    rest: Findings,
}

/// Changes no file of the user's and no cluster. An error is a mistake in the request, and then nothing was judged.
pub async fn check(request: &Request) -> Result<Checked, Vec<Problem>> {
    request.refusal().map_or(Ok(()), Err)?;
    let mut baseline = request.baseline.as_deref().map(Baseline::read).transpose()?.unwrap_or_default();
    let rules = Rules::of(request)?;
    let Gathered { environments, past, mut input } = request.gather(&rules.asked).await?;

    let judge = Judge { rules: &rules.asked, gathers: request.gathers };
    let judged = judge.judge(&environments, &past);
    let before_upgrade = request.from.map(|version| {
        let older =
            environments.iter().map(|it| Environment { version: version.min(it.version), ..it.clone() });
        Judge { gathers: false, ..judge }.judge(&older.collect_vec(), &past).found
    });
    stale::check_silences(&environments, &judged, &rules, &mut input);
    // A team's rule that breaks must not let through what it was written to stop.
    let (unjudged, broken): (Vec<_>, Vec<_>) = judged
        .unjudged
        .into_iter()
        .partition(|it| it.is_past_a_limit || it.rule.place.folder().is_built_in());
    input.problems.extend(broken.iter().map(|it| Problem::new(it.to_string())));

    let judged_ones = environments.iter().filter(|it| !it.manifests.is_empty());
    let not_judged = (input.not_judged.into_iter().chain(gaps::of_rules(&unjudged, &environments)))
        .chain(gaps::of_objects(&environments, &rules.asked))
        .chain(gaps::of_versions(judged_ones.clone().map(|it| it.version).chain(request.from)));
    let mut rest = Findings {
        format: FINDINGS_FORMAT,
        environments: judged_ones.map(|it| it.name.clone()).unique().collect(),
        objects: objects(&environments),
        not_judged: not_judged
            .unique_by(|it| {
                (it.gap, it.what.clone(), it.file.clone(), (it.file == ".").then(|| it.why.clone()))
            })
            .sorted_by_key(|it| it.gap)
            .collect(),
        ..Findings::default()
    };
    baseline.hidden = input.hidden.clone();
    let sieve =
        Sieve { environments: &environments, notes: request.notes, baseline: &mut baseline, before_upgrade };
    let found = sieve.sift(judged.found, &mut rest).await;
    // What could not be read, or is the same before an upgrade, is not known to be gone.
    if input.problems.is_empty() && input.failures.is_empty() && request.from.is_none() {
        input.notices.extend(stale::of_baseline(&baseline, &found, &environments, &rules));
    }
    rest.notices = input.notices.into_iter().chain(rules.notices).unique().collect();
    let (problems, failures, hidden) = (input.problems, input.failures, input.hidden);
    Ok(Checked { found, environments, past, rules: rules.asked, hidden, problems, failures, rest })
}

/// Identical copies in one environment are one, and so is a plain file's object in however many it is.
fn objects(all: &[Environment]) -> usize {
    let each = all.iter().flat_map(|it| it.manifests.iter().unique_by(|it| it.key()));
    each.map(|it| Arc::as_ptr(&it.json)).unique().count()
}

impl Checked {
    /// With its problems and failures, each once.
    pub fn report(self) -> (Findings, Vec<Problem>) {
        let hide = |text: &mut String| *text = self.hidden.hide(text);
        let mut mistakes =
            self.problems.into_iter().chain(self.failures).unique_by(|it| it.message.clone()).collect_vec();
        mistakes.iter_mut().for_each(|it| hide(&mut it.message));
        let findings = self.found.into_iter().map(|it| *it.finding).collect();
        let problems = mistakes.iter().map(ToString::to_string).collect();
        let mut report = Findings { findings, problems, ..self.rest };
        let Findings { findings, silenced, known, ended, not_judged, environments, .. } = &mut report;
        environments.iter_mut().for_each(hide);
        for it in [findings, silenced, known, ended].into_iter().flatten() {
            it.environments.iter_mut().chain(&mut it.environment).for_each(hide);
            let rule = self.rules.iter().find(|rule| rule.scenario == it.scenario && rule.name == it.rule);
            let plain = rule
                .map(|it| [it.message.value.source(), it.fix.value.source()].join("\n"))
                .unwrap_or_default();
            [&mut it.message, &mut it.fix]
                .into_iter()
                .for_each(|it| *it = self.hidden.hide_parts(it, &plain));
            sift::hide_names(it, &self.hidden);
        }
        not_judged.iter_mut().flat_map(|it| [&mut it.what, &mut it.why]).for_each(hide);
        // Freeing every object takes a tenth of the time, which nobody needs to wait for.
        std::thread::spawn(|| drop((self.environments, self.past)));
        (report, mistakes)
    }
}
