//! The shapes of Kubernetes' own kinds without a cluster, with the fields of every supported version.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;

use super::shape::{Map, Shape};
use crate::expr::like::Part;

const TABLE: &str = include_str!("fields.txt");

/// What `check` adds to objects, and the values that it or a function makes, in the table's form.
const OWN: &str = "\
Container isInit:bool
Secret dataDigest:text
Object apiVersion:text kind:text metadata:ObjectMeta
Source from:text bytes:number duplicates:[Duplicate
Duplicate key:text path:text
Version major:number minor:number
Image repository:text name:text tag:text digest:text
EnvSource kind:text name:text key:text prefix:text
SchemaChange path:text now:JSONSchemaProps before:JSONSchemaProps
EnvFrom names:[text isWhole:bool
PodSecurity ofPod:[text forbidden:[text missing:[text capabilities:[text";

type Lines = HashMap<&'static str, Vec<&'static str>>;
type Built = HashMap<&'static str, Shape>;

static SHAPES: LazyLock<Built> = LazyLock::new(|| {
    let mut lines = Lines::new();
    let all = TABLE.lines().chain(OWN.lines()).filter(|line| !line.starts_with('#'));
    for (name, fields) in all.clone().filter_map(|line| line.split_once(' ')) {
        lines.entry(name.trim_start_matches('*')).or_default().extend(fields.split(' '));
    }
    let plain = [("text", Shape::TEXT), ("bool", Shape::BOOL), ("number", Shape::NUMBER)];
    let mut built = Built::from(plain);
    // In the table's order, so that a type which holds itself is always cut at the same place.
    for (name, _) in all.filter_map(|line| line.split_once(' ')) {
        build(name.trim_start_matches('*'), &lines, &mut built);
    }
    built
});

fn build(name: &'static str, lines: &Lines, built: &mut Built) -> Shape {
    if let Some(item) = name.strip_prefix('[') {
        return Shape::list(build(item, lines, built));
    } else if let Some(value) = name.strip_prefix('{') {
        return map_of(build(value, lines, built));
    }
    if let Some(fields) = lines.get(name).filter(|_| !built.contains_key(name)) {
        built.insert(name, Shape::Unknown);
        let fields = fields.iter().filter_map(|field| field.split_once(':'));
        let shape = record(name, fields.map(|(key, own)| (key, build(own, lines, built))));
        built.insert(name, shape);
    }
    built.get(name).cloned().unwrap_or_default()
}

pub fn kinds() -> impl Iterator<Item = &'static str> {
    TABLE.lines().filter_map(|line| line.strip_prefix('*')?.split(' ').next())
}

pub fn is_kind(name: &str) -> bool {
    kinds().any(|kind| kind == name)
}

/// That of a kind or of a type, such as `PodSpec`.
pub fn named(name: &str) -> Shape {
    SHAPES.get(name).cloned().unwrap_or_default()
}

/// With these fields and no others.
pub fn record<'a>(name: &str, fields: impl IntoIterator<Item = (&'a str, Shape)>) -> Shape {
    let fields = fields.into_iter().map(|(key, shape)| (key.to_owned(), shape)).collect();
    Map { name: name.to_owned(), fields, ..Map::default() }.into()
}

/// With any keys.
pub fn map_of(value: Shape) -> Shape {
    Map { others: Some(value), ..Map::default() }.into()
}

/// With the fields of both. If either may have any key, so may this.
pub fn union(one: Shape, other: Shape) -> Shape {
    match (one, other) {
        (Shape::Map(one), Shape::Map(other)) if !Arc::ptr_eq(&one, &other) => {
            let mut fields: IndexMap<String, Shape> = one.fields.clone();
            for (key, shape) in &other.fields {
                let own = fields.get(key).cloned().unwrap_or(Shape::Nothing);
                fields.insert(key.clone(), union(own, shape.clone()));
            }
            let is_one_type = one.name == other.name || other.name.is_empty();
            let name = if is_one_type { one.name.clone() } else { "this part of the object".to_owned() };
            let others = one.others.as_ref().or(other.others.as_ref()).map(|_| Shape::Unknown);
            Map { name, fields, others, ..Map::default() }.into()
        }
        (Shape::List(one), Shape::List(other)) => Shape::list(union((*one).clone(), (*other).clone())),
        (one, other) => one.or(other),
    }
}

/// One step of a path. The error has a message, and help.
pub fn step(shape: &Shape, part: &Part) -> Result<Shape, (String, String)> {
    match (shape, part) {
        (Shape::Map(map), Part::Key(key)) => map.field(key).map_err(|why| (why.message, why.help)),
        (Shape::List(_), Part::Index(_)) => Ok(shape.item()),
        (_, Part::Key(key)) if let Some(family) = shape.family() => {
            Err((format!("{family} has no field `{key}`"), "a path goes into a list with `[0]`".to_owned()))
        }
        _ => Ok(Shape::Unknown),
    }
}
