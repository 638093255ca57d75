//! Writes the pages of `docs/scenarios`.

use std::sync::Arc;

use itertools::Itertools;

use crate::spec::{Case, Rule, Scenario};

const NOTICE: &str =
    "<!-- Generated from scenarios/ by `KUBELORE_REWRITE=1 cargo test --lib generated`. -->\n\n";

pub fn index(scenarios: &[Scenario]) -> String {
    let link = |name: &str| format!("[{name}]({name}.md)");
    let row = |Scenario { name, info, cases, .. }: &Scenario| {
        format!("| {} | {} | {} |\n", link(name), cell(&info.title), cases.len())
    };
    let areas = scenarios.iter().into_group_map_by(|it| it.area().expect("a built-in scenario has tags"));
    let areas = areas.into_iter().sorted_by_key(|(area, _)| *area).map(|(area, members)| {
        format!(
            "## {area}\n\n| scenario | behaviour | cases |\n|---|---|--:|\n{}\n",
            members.into_iter().map(row).join("")
        )
    });
    let symptoms =
        scenarios.iter().flat_map(|it| it.symptoms.iter().map(|symptom| (symptom, link(&it.name))));
    let symptoms = symptoms.into_group_map().into_iter().sorted_by_key(|(it, _)| (it.to_lowercase(), *it));
    let symptoms =
        symptoms.map(|(it, links)| format!("| {} | {} |\n", cell(&format!("`{it}`")), links.join(", ")));
    format!(
        "{NOTICE}# Built-in scenarios\n\nBy area, and then [by symptom](#by-symptom). `kubelore search` finds them from a \
         pasted message.\n\n{}## By symptom\n\n| what you see | scenario |\n|---|---|\n{}",
        areas.format(""),
        symptoms.format(""),
    )
}

pub fn page(Scenario { name, info, tags, symptoms, cases, rules, exercise, .. }: &Scenario) -> String {
    let heading = (!symptoms.is_empty()).then(|| "## Symptoms\n\n".to_owned());
    let symptoms = heading.map(|it| it + &symptoms.iter().map(|it| format!("- `{it}`\n")).join("") + "\n");
    let rows: String = cases.iter().map(row).collect();
    let sources: String = info.sources.iter().map(|source| format!("- <{source}>\n")).collect();
    format!(
        "{NOTICE}# {title}\n\n{about}\n\nLevel: {level}. Tags: {tags}.\n\n{symptoms}\
         ## Cases\n\n| case | role | claim | needs |\n|---|---|---|---|\n{rows}\n{rules}\
         ## Replay it\n\n```sh\nkubelore run {name}\nkubelore demo {name} --recorded\nkubelore show {name}::{first}\n{practice}```\n\n\
         ## Sources\n\n- [The scenario](../../scenarios/{name}) and [its manifests](../../manifests/{name})\n{sources}",
        title = cell(&info.title),
        about = info.about.trim(),
        tags = tags.join(", "),
        level = info.level.expect("a built-in scenario has a level"),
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
            (!versions.is_empty()).then(|| format!("on `{versions}`")),
        ];
        format!(
            "| `{}` | {}{} | `{}` | {} | {} |\n",
            rule.name,
            rule.severity,
            if rule.note_when.is_some() { " or note" } else { "" },
            rule.pitfall.as_ref().unwrap().value,
            asked.into_iter().flatten().join(", "),
            if rule.proof.is_some() { "yes" } else { "" },
        )
    };
    if rules.is_empty() {
        return String::new();
    }
    format!(
        "## In your manifests\n\nThe rules of [`kubelore check`](../check.md):\n\n\
         | rule | severity | rests on | only | `--prove` |\n|---|---|---|---|---|\n{}\n",
        rules.iter().map(row).join("")
    )
}

fn row(case: &Case) -> String {
    let versions = case.versions.to_string();
    let needs = [
        (!versions.is_empty()).then(|| format!("`{versions}`")),
        (case.needs.workers > 1).then(|| format!("{} workers", case.needs.workers)),
        case.needs.alone.then(|| "the cluster to itself".to_owned()),
        (!case.cluster.is_empty()).then(|| format!("a cluster with `{}`", case.cluster)),
        case.upgrades().then(|| "a cluster to upgrade".to_owned()),
    ];
    let needs = needs.into_iter().flatten().collect::<Vec<_>>().join(", ");
    format!(
        "| `{}` | {} | {} | {needs} |\n",
        case.name,
        case.role,
        cell(case.title.as_deref().unwrap_or_default())
    )
}

/// A title is plain text, apart from its backticks.
fn cell(text: &str) -> String {
    let escape = |(index, part): (usize, &str)| match index % 2 {
        0 => part.replace('<', "&lt;").replace('*', r"\*"),
        _ => part.to_owned(),
    };
    text.split('`').enumerate().map(escape).collect::<Vec<_>>().join("`").replace('|', r"\|")
}
