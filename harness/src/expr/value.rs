//! Values of expressions, and their way to and from JSON.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::SystemTime;

use cel::common::types::{
    CelBool, CelInt, CelList, CelMap, CelMapKey, CelNull, CelOptional, CelString, CelTimestamp, Kind,
};
use cel::common::value::Val;
use itertools::Itertools;
use serde_json::Value as Json;

use super::library::{json, macros, to_json};
use super::shared::{self, Key, Object, Shared, Source};

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Value(pub(super) Arc<dyn Val>);

impl Value {
    pub(super) fn new(value: Box<dyn Val>) -> Self {
        Self(shared::share(value).into())
    }

    /// A list of them, which costs nothing until an expression asks for more than its size.
    pub fn objects(objects: Arc<BTreeMap<Key, Object>>) -> Self {
        Self(Arc::new(Shared::of(Source::Objects(objects))))
    }

    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let entry = |(key, value): (&str, Self)| (CelMapKey::from(key.to_owned()), value.0.clone_as_boxed());
        Self::new(Box::new(CelMap::from(HashMap::from_iter(entries.into_iter().map(entry)))))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::new(Box::new(CelList::from(items.into_iter().map(|it| it.0.clone_as_boxed()).collect_vec())))
    }

    /// None unless it is a map with this key.
    pub fn field(&self, key: &str) -> Option<Self> {
        Some(Self::new(self.0.as_indexer()?.get(&CelString::from(key)).ok()?.into_owned()))
    }

    pub fn is_list(&self) -> bool {
        self.0.get_type().kind() == Kind::List
    }

    pub fn truth(&self) -> Option<bool> {
        self.0.downcast_ref::<CelBool>().map(|truth| *truth.inner())
    }

    /// None unless it is a list.
    pub fn items(&self) -> Vec<Self> {
        let list = <&[Box<dyn Val>]>::try_from(self.0.as_ref()).unwrap_or_default();
        list.iter().map(|item| Self::new(item.clone())).collect()
    }

    /// What the two variables of a macro take. None unless it is a list or a map.
    pub(super) fn pairs(&self) -> Vec<[Self; 2]> {
        macros::pairs(self.0.as_ref()).into_iter().flatten().map(|pair| pair.map(Self::new)).collect()
    }

    /// A number as it is; a duration in seconds.
    pub fn number(&self) -> Option<f64> {
        self.to_json().as_f64()
    }

    pub fn is_duration(&self) -> bool {
        self.0.get_type().kind() == Kind::Duration
    }

    /// Maps come out sorted by key, so that equal values are equal text.
    pub fn to_json(&self) -> Json {
        to_json(self.0.as_ref())
    }

    /// For another process, unless that could not tell its type. Times and durations are marked.
    pub fn saved(&self) -> Option<Json> {
        saved(&cel::Value::try_from(self.0.as_ref()).ok()?)
    }

    pub fn restored(saved: &Json) -> Self {
        let marked =
            |mark: &str| saved.as_object().filter(|it| it.len() == 1).and_then(|it| it.get(mark)?.as_i64());
        let value = (marked(TIME)
            .map(|it| cel::Value::Timestamp(chrono::DateTime::from_timestamp_nanos(it).into())))
        .or_else(|| marked(SPAN).map(|it| cel::Value::Duration(chrono::Duration::nanoseconds(it))));
        match (value.and_then(|it| it.try_into().ok()), saved) {
            (Some(value), _) => Self::new(value),
            (None, Json::Object(map)) if saved["metadata"].is_null() => {
                Self::map(map.iter().map(|(key, it)| (key.as_str(), Self::restored(it))))
            }
            (None, other) => other.into(),
        }
    }

    /// A string as it is; anything else as JSON.
    pub fn to_text(&self) -> String {
        match self.to_json() {
            Json::String(text) => text,
            other => other.to_string(),
        }
    }

    pub fn is_null(&self) -> bool {
        let value = self.0.as_ref();
        let value = value.downcast_ref::<CelOptional>().map_or(Some(value), CelOptional::option);
        value.is_none_or(|value| value.get_type().kind() == Kind::NullType)
    }

    /// A short form for people, in which a Kubernetes object is its name.
    ///
    /// Each string goes through `hide` before anything is cut, so that half a secret cannot slip out.
    pub fn brief(&self, hide: &dyn Fn(&str) -> String) -> String {
        crate::model::shorten::start(brief(&self.to_json(), hide), 160)
    }
}

const TIME: &str = "@time";
const SPAN: &str = "@duration";

fn saved(value: &cel::Value) -> Option<Json> {
    use cel::Value as V;
    let is_plain = |it: &Json| !it.to_string().contains("{\"@");
    match value {
        V::Timestamp(time) => Some(serde_json::json!({TIME: time.timestamp_nanos_opt()?})),
        V::Duration(span) => Some(serde_json::json!({SPAN: span.num_nanoseconds()?})),
        V::Map(map) => map.map.iter().map(|(key, it)| Some((key.to_string(), saved(it)?))).collect(),
        V::List(items) => items.iter().map(|it| saved(it).filter(is_plain)).collect(),
        V::Int(_) | V::UInt(_) | V::Float(_) | V::String(_) | V::Bool(_) | V::Null => Some(json(value)),
        V::Bytes(_) | V::Opaque(_) | V::Function(..) | V::Struct(_) => None,
    }
}

fn brief(value: &Json, hide: &dyn Fn(&str) -> String) -> String {
    match (value, value["metadata"]["name"].as_str()) {
        (_, Some(name)) => hide(name),
        (Json::String(text), _) => Json::from(hide(text)).to_string(),
        (Json::Array(items), _) => {
            format!("[{}]", items.iter().map(|item| brief(item, hide)).join(", "))
        }
        (Json::Object(map), _) => {
            let entries = map.iter().map(|(key, item)| format!("{}: {}", hide(key), brief(item, hide)));
            format!("{{{}}}", entries.format(", "))
        }
        _ => value.to_string(),
    }
}

impl From<&Json> for Value {
    fn from(json: &Json) -> Self {
        Self::new(shared::convert(json))
    }
}

impl From<Option<&Object>> for Value {
    fn from(object: Option<&Object>) -> Self {
        object.map_or_else(|| Self(Arc::new(CelNull)), |object| Self(Arc::new(object.shared.clone())))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self(Arc::new(CelString::from(text.to_owned())))
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self(Arc::new(CelInt::from(number)))
    }
}

impl From<SystemTime> for Value {
    fn from(time: SystemTime) -> Self {
        Self(Arc::new(CelTimestamp::from(chrono::DateTime::<chrono::Utc>::from(time).fixed_offset())))
    }
}
