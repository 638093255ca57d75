//! Label selectors.

use serde_json::Value as Json;

use crate::object::{items, word};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Selector<'a>(Vec<Requirement<'a>>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Requirement<'a> {
    key: &'a str,
    operator: &'a str,
    values: Vec<String>,
}

/// A label that YAML has read as a number or a boolean is compared as its text.
pub fn label(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl<'a> Selector<'a> {
    /// That with which an object of this kind picks pods, if it does.
    pub fn of(kind: &str, object: &'a Json) -> Option<Self> {
        let spec = &object["spec"];
        let (labels, expressions) = match (kind, &spec["selector"], &spec["podSelector"]) {
            ("Service", labels, _) if !labels.as_object()?.is_empty() => (labels, &Json::Null),
            ("PodDisruptionBudget", selector @ Json::Object(_), _) | ("NetworkPolicy", _, selector) => {
                (&selector["matchLabels"], &selector["matchExpressions"])
            }
            _ => return None,
        };
        let equal = labels.as_object().into_iter().flatten();
        let equal = equal.map(|(key, value)| Requirement { key, operator: "In", values: vec![label(value)] });
        let others = items(expressions).iter().map(|it| Requirement {
            key: word(&it["key"]),
            operator: word(&it["operator"]),
            values: items(&it["values"]).iter().map(label).collect(),
        });
        Some(Self(equal.chain(others).collect()))
    }

    /// Each key with the values of which a pod must have one.
    pub fn needed(&self) -> impl Iterator<Item = (&'a str, &[String])> {
        self.0.iter().filter(|it| it.operator == "In").map(|it| (it.key, &it.values[..]))
    }

    pub fn matches(&self, labels: &Json) -> bool {
        self.0.iter().all(|Requirement { key, operator, values }| {
            let own = labels.get(key).map(label);
            match *operator {
                "In" => own.is_some_and(|own| values.contains(&own)),
                "NotIn" => own.is_none_or(|own| !values.contains(&own)),
                "Exists" => own.is_some(),
                "DoesNotExist" => own.is_none(),
                _ => false,
            }
        })
    }
}
