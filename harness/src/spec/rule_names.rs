//! The names that a rule's expressions read.

use indexmap::IndexSet;
use regex::regex;
use strum::VariantNames;

use super::problems::Problems;
use super::{Cel, Place};
use crate::expr::{Expression, Mistake};
use crate::model::did_you_mean;

/// The kinds that a rule looks up through `scaledBy`.
const SCALERS: [&str; 3] = ["HorizontalPodAutoscaler", "ScaledObject.keda.sh", "Rollout.argoproj.io"];

/// A name that every rule can read.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr, strum::VariantNames,
)]
#[strum(serialize_all = "camelCase")]
pub enum Given {
    Object,
    Written,
    Pod,
    Container,
    Item,
    Index,
    Objects,
    Everywhere,
    NamespaceObject,
    Selected,
    SelectedBy,
    Labelled,
    ScaledBy,
    ReadBy,
    OldObject,
    OldWritten,
    OldContainer,
    OldObjects,
    Source,
    Version,
    Vars,
}

/// Refuses unknown names. Returns the given ones that it reads, and the kinds that it looks up.
pub fn check(
    expressions: Vec<(&Place, &str, usize, &Expression)>,
    has_each: bool,
    defined: &[(String, Cel)],
    problems: &mut Problems,
) -> (IndexSet<Given>, IndexSet<String>) {
    let (mut reads, mut kinds): (IndexSet<Given>, IndexSet<String>) = Default::default();
    // A custom kind has dots in its name, so it is no field.
    let by_index = regex!(r#"\b(?:objects|oldObjects|everywhere)\[\??['"]([\w.-]+)['"]"#);
    let mut visit = |(place, text, offset, expression): (&Place, &str, usize, &Expression), known: usize| {
        kinds.extend(by_index.captures_iter(expression.text()).map(|it| it[1].to_owned()));
        let earlier = || defined[..known].iter().map(|(name, _)| name.as_str());
        for reference in expression.references().iter().filter(|it| !earlier().any(|name| name == it.name)) {
            let name = &reference.name;
            let (message, help) = match name.parse::<Given>() {
                Ok(Given::Item | Given::Index) if !has_each => (format!("`{name}` needs `each`"), None),
                Ok(given) => {
                    let has_kinds = matches!(given, Given::Objects | Given::OldObjects | Given::Everywhere);
                    kinds.extend(reference.field.clone().filter(|_| has_kinds));
                    kinds.extend(SCALERS.into_iter().filter(|_| given == Given::ScaledBy).map(str::to_owned));
                    reads.insert(given);
                    continue;
                }
                Err(_) if defined.iter().any(|(own, _)| own == name) => {
                    (format!("`{name}` is used before it is defined"), None)
                }
                Err(_) => {
                    let help = did_you_mean(name, Given::VARIANTS.iter().copied().chain(earlier()))
                        .unwrap_or_else(|| format!("a rule reads {}", Given::VARIANTS.join(", ")));
                    (format!("unknown name `{name}`"), Some(help))
                }
            };
            let found = expression.find(name);
            let range = offset + found.start..offset + found.end;
            problems.inside(place, text, Mistake { range, message, help });
        }
    };
    for (index, (_, cel)) in defined.iter().enumerate() {
        visit((&cel.place, cel.value.text(), 0, &cel.value), index);
    }
    expressions.into_iter().for_each(|it| visit(it, defined.len()));
    for (name, cel) in defined.iter().filter(|(name, _)| name.parse::<Given>().is_ok()) {
        problems.add(&cel.place, format!("every rule has the name `{name}` already"));
    }
    (reads, kinds)
}
