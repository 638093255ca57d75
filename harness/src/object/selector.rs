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

    /// Each key with the values of which a pod must have one.
    pub fn needed(&self) -> impl Iterator<Item = (&'a str, &[String])> {
        self.0.iter().filter(|it| it.operator == "In").map(|it| (it.key, &it.values[..]))
    }

    pub fn matches(&self, labels: &Json) -> bool {
        self.unmet(labels).next().is_none()
    }

    /// The key of each requirement that the labels do not meet.
    pub fn unmet(&self, labels: &Json) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter_map(move |Requirement { key, operator, values }| {
            let own = labels.get(key).map(as_text);
            let is_met = match *operator {
                "In" => own.is_some_and(|own| values.contains(&own)),
                "NotIn" => own.is_none_or(|own| !values.contains(&own)),
                "Exists" => own.is_some(),
                "DoesNotExist" => own.is_none(),
                _ => false,
            };
            (!is_met).then_some(*key)
        })
    }
}
