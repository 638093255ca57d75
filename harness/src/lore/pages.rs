//! The pages of `docs` that are made from the built-in scenarios.

use std::sync::Arc;

use itertools::Itertools;

use super::measured::{Change, Measured, Span, version};
use crate::report::markdown::{code, code_in_table, escape, prose};
use crate::spec::{Case, Rule, Scenario};

pub const NOTICE: &str = "<!-- Generated from scenarios/ by `ci/measure`. -->\n\n";

/// Each one's path and text.
pub fn pages(scenarios: &[Scenario], measured: &Measured) -> Vec<(String, String)> {
    let own = scenarios.iter().map(|it| (format!("docs/scenarios/{}.md", it.name), page(it)));
    let shared =
        [("docs/scenarios/README.md", index(scenarios)), ("docs/matrix.md", matrix(scenarios, measured))];
    own.chain(shared.map(|(path, text)| (path.to_owned(), text))).collect()
}

fn matrix(scenarios: &[Scenario], measured: &Measured) -> String {
    let minors = measured.minors();
    let changes = measured.changes(scenarios, Span { from: version(0), to: version(u32::MAX) });
    let change =
        |it: &Change| format!("| {} | {} | {} |\n", it.when(), code_in_table(&it.case), escape(&it.what()));
    let changes = changes.iter().map(change).join("");
    let counts = |of: &[Scenario]| {
        let cell = |minor: &u32| match measured.passes(of, *minor) {
            (_, 0) => "·".to_owned(),
            (passed, all) if passed == all => passed.to_string(),
            (passed, all) => format!("{passed}/{all}"),
        };
        minors.iter().map(cell).join(" | ")
    };
    let row = |it: &Scenario| {
        format!("| [{0}](scenarios/{0}.md) | {1} |\n", it.name, counts(std::slice::from_ref(it)))
    };
    format!(
        "{NOTICE}# The measured matrix\n\n\
         The built-in cases on kind, with [node images from packages](clusters.md#node-images), of which there are none for\n\
         1.26 to 1.28. `kubelore list --changed 1.29..1.34` answers from the same [results](architecture.md#results-and-recordings).\n\n\
         ## What changes\n\nA range means that the case has not run on the versions in between.\n\n\
         | version | case | recorded value |\n|---|---|---|\n{changes}\n\
         ## Cases that passed\n\n`2/3` means that a third case applies to that version and has no pass there with its present steps, and `·` that none applies.\n\n\
         | scenario | {} |\n|:--|{}\n| **all** | {} |\n{}",
        minors.iter().map(|minor| version(*minor)).join(" | "),
        "--:|".repeat(minors.len()),
        counts(scenarios),
        scenarios.iter().map(row).join(""),
    )
}

fn index(scenarios: &[Scenario]) -> String {
    let link = |name: &str| format!("[{name}]({name}.md)");
    let row = |Scenario { name, info, cases, .. }: &Scenario| {
        format!("| {} | {} | {} |\n", link(name), prose(&info.title, code_in_table), cases.len())
    };
    let areas = scenarios.iter().into_group_map_by(|it| it.area().unwrap_or_default());
    let areas = areas.into_iter().sorted_by_key(|(area, _)| *area).map(|(area, members)| {
        format!(
            "## {}\n\n| scenario | behaviour | cases |\n|---|---|--:|\n{}\n",
            escape(area),
            members.into_iter().map(row).join("")
        )
    });
    let symptoms =
        scenarios.iter().flat_map(|it| it.symptoms.iter().map(|symptom| (symptom, link(&it.name))));
    let symptoms = symptoms.into_group_map().into_iter().sorted_by_key(|(it, _)| (it.to_lowercase(), *it));
    let symptoms = symptoms.map(|(it, links)| format!("| {} | {} |\n", code_in_table(it), links.join(", ")));
    format!(
        "{NOTICE}# Built-in scenarios\n\nBy area, and then [by symptom](#by-symptom). `kubelore search` finds them from a \
         pasted message.\n\n{}## By symptom\n\n| what you see | scenario |\n|---|---|\n{}",
        areas.format(""),
        symptoms.format(""),
    )
}

fn page(Scenario { name, info, tags, symptoms, cases, rules, exercise, .. }: &Scenario) -> String {
    let heading = (!symptoms.is_empty()).then(|| "## Symptoms\n\n".to_owned());
    let symptoms =
        heading.map(|it| it + &symptoms.iter().map(|it| format!("- {}\n", code(it))).join("") + "\n");
    let rows: String = cases.iter().map(row).collect();
    let sources: String = info.sources.iter().map(|source| format!("- {}\n", autolink(source))).collect();
    format!(
        "{NOTICE}# {title}\n\n{about}\n\nLevel: {level}. Tags: {tags}.\n\n{symptoms}\
         ## Cases\n\n| case | role | claim | needs |\n|---|---|---|---|\n{rows}\n{rules}\
         ## Replay it\n\n```sh\nkubelore run {name}\nkubelore demo {name} --recorded\nkubelore show {name}::{first}\n{practice}```\n\n\
         ## Sources\n\n- [The scenario](../../scenarios/{name}) and [its manifests](../../manifests/{name})\n{sources}",
        title = prose(&info.title, code),
        about = info.about.trim(),
        tags = escape(&tags.join(", ")),
        level = info.level.iter().join(""),
        practice = exercise.iter().map(|_| format!("kubelore practice {name}\n")).join(""),
        symptoms = symptoms.unwrap_or_default(),
        first = cases[0].name,
        rules = rule_table(rules),
    )
}

fn rule_table(rules: &[Arc<Rule>]) -> String {
    let row = |rule: &Arc<Rule>| {
        let versions = rule.versions.to_string();
        let asked = [
            rule.is_about_a_change().then(|| "with `--against` or `--since`".to_owned()),
            (!versions.is_empty()).then(|| format!("on {}", code_in_table(&versions))),
        ];
        format!(
            "| {} | {}{} | {} | {} | {} | {} |\n",
            code_in_table(&rule.name),
            rule.severity,
            if rule.note_when.is_some() { " or note" } else { "" },
            rule.pitfall.iter().map(|it| code_in_table(&it.value)).join(""),
            asked.into_iter().flatten().join(", "),
            if rule.proof.is_some() { "yes" } else { "" },
            if rule.patch.is_empty() { String::new() } else { rule.safety.to_string() },
        )
    };
    if rules.is_empty() {
        return String::new();
    }
    format!(
        "## In your manifests\n\nThe rules of [`kubelore check`](../check.md):\n\n\
         | rule | severity | rests on | only | `--prove` | [edit](../fixes.md) |\n|---|---|---|---|---|---|\n{}\n",
        rules.iter().map(row).join("")
    )
}

fn row(case: &Case) -> String {
    let versions = case.versions.to_string();
    let needs = [
        (!versions.is_empty()).then(|| code_in_table(&versions)),
        (case.needs.workers > 1).then(|| format!("{} workers", case.needs.workers)),
        case.needs.alone.then(|| "the cluster to itself".to_owned()),
        (!case.cluster.is_empty())
            .then(|| format!("a cluster with {}", code_in_table(&case.cluster.to_string()))),
        case.upgrades().then(|| "a cluster to upgrade".to_owned()),
    ];
    let needs = needs.into_iter().flatten().join(", ");
    let claim = prose(case.title.as_deref().unwrap_or_default(), code_in_table);
    format!("| {} | {} | {claim} | {needs} |\n", code_in_table(&case.name), case.role)
}

/// A source that is no plain web address stays text.
fn autolink(source: &str) -> String {
    let is_web = source.starts_with("https://") || source.starts_with("http://");
    let is_plain = !source.contains(|c: char| c.is_whitespace() || c.is_control() || "<>".contains(c));
    if is_web && is_plain { format!("<{source}>") } else { code(source) }
}
