//! A value as JSON.

use std::borrow::Cow;

use cel::common::value::Val;
use cel::objects::OptionalValue;
use itertools::Itertools;
use serde_json::Value as Json;

use super::printed::printed;
use crate::expr::shared::Shared;

pub fn to_json(value: &dyn Val) -> Json {
    cel::Value::try_from(value).map_or(Json::Null, |value| json(&value))
}

/// A Kubernetes object is not converted again.
pub fn as_json(value: &dyn Val) -> Cow<'_, Json> {
    Shared::json(value).map_or_else(|| Cow::Owned(to_json(value)), Cow::Borrowed)
}

pub fn json(value: &cel::Value) -> Json {
    use cel::Value as V;
    match value {
        V::List(items) => items.iter().map(json).collect(),
        V::Map(map) => {
            let sorted = map.map.iter().sorted_by_key(|(key, _)| *key);
            sorted.map(|(key, it)| (key.to_string(), json(it))).collect()
        }
        V::Int(number) => (*number).into(),
        V::UInt(number) => (*number).into(),
        V::Float(number) => (*number).into(),
        V::String(text) => text.as_str().into(),
        V::Bytes(bytes) => String::from_utf8_lossy(bytes).into(),
        V::Bool(truth) => (*truth).into(),
        V::Duration(duration) => duration.as_seconds_f64().into(),
        V::Timestamp(time) => time.to_rfc3339_opts(chrono::SecondsFormat::AutoSi, true).into(),
        V::Opaque(value) if let Some(text) = printed(value.as_ref()) => text.into(),
        V::Opaque(opaque) => opaque.downcast_ref().and_then(OptionalValue::value).map_or(Json::Null, json),
        V::Function(..) | V::Struct(_) | V::Null => Json::Null,
    }
}
