//! Label selectors.

use serde_json::Value as Json;

use super::{as_text, entries, items, word};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Selector<'a>(Vec<Requirement<'a>>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Requirement<'a> {
    key: &'a str,
    operator: &'a str,
    values: Vec<String>,
}

/// A label that a pod must have, or must not have.
pub struct Term<'a> {
    pub is_wanted: bool,
    pub key: &'a str,
    /// None for any value.
    pub values: Option<&'a [String]>,
}

impl<'a> Selector<'a> {
    /// Either form: `matchLabels` with `matchExpressions`, or a Service's plain map.
    pub fn new(selector: &'a Json) -> Self {
        let plain = entries(selector).filter(|(_, it)| !it.is_object() && !it.is_array());
        let equal = plain.chain(entries(&selector["matchLabels"]));
        let equal =
            equal.map(|(key, value)| Requirement { key, operator: "In", values: vec![as_text(value)] });
        let others = items(&selector["matchExpressions"]).iter().map(|it| Requirement {
            key: word(&it["key"]),
            operator: word(&it["operator"]),
            values: items(&it["values"]).iter().map(as_text).collect(),
        });
        Self(equal.chain(others).collect())
    }

    /// That with which an object of this kind picks pods, if it does.
    pub fn of(kind: &str, object: &'a Json) -> Option<Self> {
        match (kind, &object["spec"]["selector"], &object["spec"]["podSelector"]) {
            ("Service", labels, _) if !labels.as_object()?.is_empty() => Some(Self::new(labels)),
            ("PodDisruptionBudget", selector @ Json::Object(_), _) | ("NetworkPolicy", _, selector) => {
                Some(Self::new(selector))
            }
            _ => None,
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|it| it.key)
    }

    /// Each requirement, in a form for an index.
    pub fn terms(&self) -> impl Iterator<Item = Term<'_>> {
        self.0.iter().map(|Requirement { key, operator, values }| {
            let (is_wanted, values) = match *operator {
                "In" => (true, Some(&values[..])),
                "NotIn" => (false, Some(&values[..])),
                "Exists" => (true, None),
                "DoesNotExist" => (false, None),
                _ => (true, Some(&[][..])),
            };
            Term { is_wanted, key, values }
        })
    }

    pub fn matches(&self, labels: &Json) -> bool {
        self.unmet(labels).next().is_none()
    }

    /// The key of each requirement that the labels do not meet.
    pub fn unmet(&self, labels: &Json) -> impl Iterator<Item = &'a str> {
        let is_met = move |Term { is_wanted, key, values }: &Term| {
            let has = labels.get(key).is_some_and(|own| values.is_none_or(|it| it.contains(&as_text(own))));
            has == *is_wanted
        };
        self.keys().zip(self.terms()).filter(move |(_, term)| !is_met(term)).map(|(key, _)| key)
    }
}
