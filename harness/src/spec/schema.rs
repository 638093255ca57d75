//! The JSON schema, generated from the types of `written`.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::json;

use super::cluster::{FlagValue, Switch, Zones};
use super::data::{Argument, Constant, Raw};
use super::line::{Arguments, Line};
use super::objects::Wanted;
use super::query::Selection;
use super::read::{OneOrMore, Pairs};
use super::scalars::{Bytes, CaseName, Format, Goal, Name, Pattern, Span, Tag, Variable, Versions};
use super::verb::procedure::{self, Params, Procedure};
use super::verb::{VERBS, WrittenStep};
use super::{Data, Located, Step, written};
use crate::expr::{Expression, Template};

/// Draft 7, which is what editors read.
pub fn schema() -> String {
    let mut generator = SchemaSettings::draft07().into_generator();
    // No key leads to it, but the first line of a `rules.yaml` does.
    generator.subschema_for::<super::rule::WrittenRules>();
    let mut schema = generator.into_root_schema_for::<written::Scenario>().to_value();
    schema["definitions"]["Step"]["oneOf"] =
        VERBS.iter().map(|(verb, _)| json!({"required": [verb]})).collect();
    schema["anyOf"] = json!([{"required": ["cases"]}, {"required": ["kuttl"]}, {"required": ["detect"]}]);
    format!("{schema:#}\n")
}

/// Gives a type that has its own reader a schema, written in place wherever the type is used.
macro_rules! described {
    ($($type:ty $(where [$($generics:tt)*])? => $schema:expr;)*) => {$(
        impl$(<$($generics)*>)? JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                let schema: fn(&mut SchemaGenerator) -> Schema = $schema;
                schema(generator)
            }
        }
    )*};
}

described! {
    Located<T> where [T: JsonSchema] => |generator| generator.subschema_for::<T>();
    Pairs<K, V> where [K, V: JsonSchema] => |generator| {
        json_schema!({"type": "object", "additionalProperties": generator.subschema_for::<V>()})
    };
    Step => |generator| generator.subschema_for::<WrittenStep>();
    Expression => |_| json_schema!({"type": ["string", "number", "boolean"]});
    Template => |_| json_schema!({"type": ["string", "number", "boolean"]});
    Arguments => |_| json_schema!({"type": "string"});
    Line => |_| json_schema!({"type": ["string", "boolean"]});
    OneOrMore<T> where [T: JsonSchema] => |generator| {
        json_schema!({"anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<Vec<T>>()]})
    };
    Procedure => |generator| {
        json_schema!({"anyOf": [generator.subschema_for::<procedure::Written>(), generator.subschema_for::<Vec<Step>>()]})
    };
    Params => |_| json_schema!({"type": ["array", "object"]});
    Argument => |_| json_schema!({});
    Wanted => |_| json_schema!({"type": ["string", "object"]});
    Selection => |_| json_schema!({"type": "string"});
    Pattern => |_| json_schema!({"type": ["string", "number"]});
    Raw => |_| json_schema!({});
    Constant => |_| json_schema!({});
    Data => |_| json_schema!({"type": ["string", "object", "array"]});
    Format => |_| json_schema!({"enum": [1, 2]});
    Variable => |_| json_schema!({"type": "string", "pattern": "^[A-Za-z0-9_]+$"});
    Name => |_| json_schema!({"type": "string", "pattern": "^[A-Za-z_][A-Za-z0-9_]*$"});
    Tag => |_| json_schema!({"type": ["string", "number"], "pattern": "^[^\\s:/,]+$"});
    CaseName => |_| json_schema!({"type": ["string", "number"], "pattern": "^[^\\s:/]+$"});
    Span => |_| json_schema!({"type": "string", "pattern": "^([0-9.]+ *[a-zµ]+ *)+$", "examples": ["30s", "2m"]});
    Bytes => |_| json_schema!({"type": "string", "pattern": "^[0-9]+[MG]i?$"});
    Goal => |_| json_schema!({"type": ["string", "number"], "examples": ["next"]});
    Switch => |_| json_schema!({"type": "string", "pattern": "^[A-Za-z][A-Za-z0-9]*$"});
    Zones => |_| json_schema!({"type": "array", "items": {"type": ["string", "number"]}, "maxItems": 16});
    FlagValue => |_| json_schema!({"type": ["string", "number", "boolean"]});
    Versions => |_| json_schema!({"type": ["string", "number"]});
}
