//! The shape of a kind, from a cluster's OpenAPI document or from a CRD.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;

use super::kinds;
use super::shape::{Map, Role, Shape};
use super::text::Text;
pub use crate::object::kinds::is_built_in;

const METADATA: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

/// Of version 2 or 3. Its paths and descriptions, which are nearly all of it, are not kept.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Document {
    definitions: HashMap<String, Schema>,
    components: Components,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Components {
    schemas: HashMap<String, Schema>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Schema {
    r#type: String,
    #[serde(rename = "$ref")]
    reference: String,
    all_of: Vec<Schema>,
    r#enum: Vec<Json>,
    properties: IndexMap<String, Schema>,
    additional_properties: Option<Box<Others>>,
    items: Option<Box<Others>>,
    #[serde(rename = "x-kubernetes-preserve-unknown-fields")]
    is_open: bool,
    #[serde(rename = "x-kubernetes-embedded-resource")]
    is_embedded: bool,
    #[serde(rename = "x-kubernetes-int-or-string")]
    is_number_or_text: bool,
    #[serde(rename = "x-kubernetes-group-version-kind")]
    kinds: Vec<HashMap<String, String>>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Others {
    Described(Box<Schema>),
    Any(IgnoredAny),
}

impl Document {
    /// `None` if it does not describe that kind.
    pub fn shape(&self, api_version: &str, kind: &str) -> Option<Shape> {
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let is_it = |own: &HashMap<String, String>| {
            [("group", group), ("version", version), ("kind", kind)]
                .iter()
                .all(|(key, value)| own.get(*key).is_some_and(|it| it == value))
        };
        let mut schemas = self.definitions.values().chain(self.components.schemas.values());
        let schema = schemas.find(|schema| schema.kinds.iter().any(is_it))?;
        Some(self.object(schema, kind, is_built_in(api_version)))
    }

    /// A whole object. The API server sets its type and its metadata, whatever its schema says of them.
    pub fn object(&self, schema: &Schema, kind: &str, built_in: bool) -> Shape {
        let mut reader = Reader { document: self, named: HashMap::new(), built_in };
        let mut map = reader.map(schema, kind);
        let metadata = reader.named(METADATA);
        map.fields.extend(
            [("apiVersion", Shape::TEXT), ("kind", Shape::TEXT), ("metadata", metadata)]
                .map(|(key, shape)| (key.to_owned(), shape)),
        );
        Map { role: Role::Object(built_in.then(|| kind.to_owned())), ..map }.into()
    }
}

struct Reader<'a> {
    document: &'a Document,
    named: HashMap<&'a str, Shape>,
    built_in: bool,
}

impl<'a> Reader<'a> {
    fn named(&mut self, name: &'a str) -> Shape {
        let short = name.rsplit('.').next().unwrap_or(name);
        let Document { definitions, components } = self.document;
        match (self.named.get(name), definitions.get(name).or(components.schemas.get(name))) {
            (Some(shape), _) => shape.clone(),
            _ if name.ends_with("resource.Quantity") => Shape::Text(Text::Quantity),
            _ if name.ends_with("intstr.IntOrString") => Shape::NumberOrText,
            (None, None) => Shape::Unknown,
            (None, Some(schema)) => {
                // A schema may hold itself.
                self.named.insert(name, Shape::Unknown);
                let shape = self.shape(schema, short);
                self.named.insert(name, shape.clone());
                shape
            }
        }
    }

    fn shape(&mut self, schema: &'a Schema, name: &str) -> Shape {
        let reference = [schema].into_iter().chain(&schema.all_of).find(|it| !it.reference.is_empty());
        if let Some(target) = reference.and_then(|it| it.reference.rsplit('/').next()) {
            return self.named(target);
        }
        let values: Vec<String> = schema.r#enum.iter().filter_map(Json::as_str).map(str::to_owned).collect();
        match schema.r#type.as_str() {
            _ if schema.is_number_or_text => Shape::NumberOrText,
            "boolean" => Shape::BOOL,
            "integer" | "number" => Shape::NUMBER,
            "string" if values.is_empty() => Shape::TEXT,
            "string" => Shape::Text(Text::Listed { values: values.into(), closed: true }),
            "array" => Shape::list(self.others(schema.items.as_deref(), name).unwrap_or_default()),
            // Kubernetes also says "object", and no more, of any JSON at all.
            "object" if !schema.properties.is_empty() || schema.additional_properties.is_some() => {
                self.map(schema, name).into()
            }
            _ => Shape::Unknown,
        }
    }

    fn others(&mut self, others: Option<&'a Others>, name: &str) -> Option<Shape> {
        Some(match others? {
            Others::Described(schema) => self.shape(schema, name),
            Others::Any(_) => Shape::Unknown,
        })
    }

    fn map(&mut self, schema: &'a Schema, name: &str) -> Map {
        let mut fields = IndexMap::new();
        for (key, field) in &schema.properties {
            let shape = match self.shape(field, &format!("{name}.{key}")) {
                Shape::Text(text) => Shape::Text(self.known_values(name, key, &text).unwrap_or(text)),
                _ if schema.is_embedded && key == "metadata" => Shape::Unknown,
                shape => shape,
            };
            fields.insert(key.clone(), shape);
        }
        let is_open = schema.is_open || schema.is_embedded || fields.is_empty();
        let others = self
            .others(schema.additional_properties.as_deref(), &format!("{name}.*"))
            .or(is_open.then_some(Shape::Unknown));
        Map { name: name.to_owned(), fields, others, role: Role::Part }
    }

    /// The values that people mistype most, and that no schema lists, or none before 1.24.
    fn known_values(&self, map: &str, field: &str, listed: &Text) -> Option<Text> {
        let owner = map.strip_suffix("Condition").or(map.strip_suffix(".conditions"));
        match (map, field, owner) {
            // Schemas of 1.23 list the types as if nobody could add one.
            (_, "type", Some(kind)) if self.built_in => kinds::condition_types(kind).or(Some(Text::Any)),
            _ if *listed != Text::Any => None,
            (_, "status", Some(_)) => Some(Text::listed("True False Unknown", self.built_in)),
            ("PodStatus", "phase", _) => Some(Text::listed("Pending Running Succeeded Failed Unknown", true)),
            ("PersistentVolumeClaimStatus", "phase", _) => Some(Text::listed("Pending Bound Lost", true)),
            ("Event", "type", _) if self.built_in => Some(Text::listed("Normal Warning", false)),
            _ => None,
        }
    }
}
