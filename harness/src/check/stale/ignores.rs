//! Ignore comments that are mistaken, or silence nothing.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use crate::check::environment::{Environment, Position};
use crate::check::input::kustomize::Kustomization;
use crate::check::input::{Input, Made, ignore_comment, is_of_gitops, open, real, shown};
use crate::check::judge::Judged;
use crate::check::rules::Rules;
use crate::check::silence;
use crate::check::trace::holders;
use crate::model::{Problem, did_you_mean};
use crate::object::kinds;
use crate::spec::{Rule, is_yaml};

/// One without a reason is a mistake. An unknown name is not, since its rule may be for another run.
pub fn check_silences(all: &[Environment], judged: &Judged, rules: &Rules, input: &mut Input) {
    let used = judged.answers().flat_map(|(position, rule)| {
        let own = position.of(all);
        let silences = [own].into_iter().chain(holders(own)).flat_map(|it| &it.silences);
        silences.flat_map(|it| [(&it.place, rule.scenario.clone()), (&it.place, rule.id())])
    });
    let used: HashSet<(&String, String)> = used.collect();
    let unrendered: HashSet<String> = input.not_judged.iter().map(|it| it.file.clone()).collect();
    let own = Position::all(all).flat_map(|position| {
        let manifest = position.of(all);
        manifest.silences.iter().map(move |it| {
            // What a HelmRelease would silence is not known without its chart.
            let open_file = is_of_gitops(&kinds::of(&manifest.json)).then_some(&manifest.file);
            (it.place.clone(), it.text.clone(), position.environment, open_file)
        })
    });
    let (beside, used_beside) = beside_objects(all, judged);
    let used: HashSet<(&String, String)> =
        used.into_iter().chain(used_beside.iter().map(|(place, name)| (place, name.clone()))).collect();
    let beside = beside.into_iter().map(|(place, text, environment)| (place, text, environment, None));
    for (place, text, environment, open_file) in
        own.chain(beside).unique_by(|it| (it.0.clone(), it.1.clone()))
    {
        let place = &place;
        let Some(silence) = silence::read(&text) else {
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
                rules.asks(it) && !it.is_about_a_change() && it.versions.may_contain(all[environment].version)
            };
            if named.is_empty() {
                let help = did_you_mean(name, rules.names()).map(|it| format!("; {it}")).unwrap_or_default();
                input.notices.push(format!("{place}: there is no rule `{name}` to ignore{help}"));
            } else if named.iter().any(is_settled) && !open_file.is_some_and(|it| unrendered.contains(it)) {
                input.notices.push(format!("{place}: the ignore of `{name}` is stale: it silences nothing"));
            }
        }
    }
}

/// A place, a comment's text, and an environment that reads its file.
type Comment = (String, String, usize);

/// The comments in patches, kustomizations and files of values, and each place with the names that may be in use there:
/// those of all that was found where its file is read.
fn beside_objects(all: &[Environment], judged: &Judged) -> (Vec<Comment>, HashSet<(String, String)>) {
    let rules = judged
        .answers()
        .unique_by(|(at, rule)| (at.environment, Arc::as_ptr(rule)))
        .map(|(at, rule)| (at.environment, rule))
        .into_group_map();
    let made = Position::all(all).filter_map(|it| Some((it.environment, it.of(all).made.as_ref()?)));
    let files = made
        .unique_by(|(_, it)| Arc::as_ptr(it))
        .flat_map(|(at, made)| read_by(made).into_iter().map(move |file| (real(&file), at)));
    let of_objects =
        Position::all(all).map(|it| it.of(all)).filter(|it| it.made.is_some() && it.text.is_some());
    let of_objects: HashSet<PathBuf> =
        of_objects.map(|it| &it.file).unique().map(|it| real(it.as_ref())).collect();
    let (mut comments, mut used): (Vec<Comment>, HashSet<(String, String)>) = Default::default();
    for (file, readers) in
        files.filter(|(it, _)| !of_objects.contains(it)).into_group_map().into_iter().sorted()
    {
        let text = open(&file).ok().filter(|it| it.contains("kubelore")).unwrap_or_default();
        for (index, found) in
            text.lines().enumerate().filter_map(|(at, it)| Some((at, ignore_comment().captures(it)?)))
        {
            let place = format!("{}:{}", shown(&file), index + 1);
            let names = readers
                .iter()
                .filter_map(|it| rules.get(it))
                .flatten()
                .flat_map(|it| [it.scenario.clone(), it.id()]);
            used.extend(names.map(|name| (place.clone(), name)));
            comments.push((place, found[1].to_owned(), readers[0]));
        }
    }
    (comments, used)
}

fn read_by(made: &Made) -> Vec<PathBuf> {
    let all: Vec<PathBuf> = match made {
        Made::Chart(render) if render.is_fetched() => Vec::new(),
        Made::Chart(render) => render.files().cloned().chain([render.chart.join("values.yaml")]).collect(),
        Made::Kustomization(build) => Kustomization::reached(&build.resources)
            .into_iter()
            .flat_map(|it| [it.uses(), vec![it.file]].concat())
            .collect(),
    };
    all.into_iter().filter(|it| it.is_file() && is_yaml(it)).collect()
}
