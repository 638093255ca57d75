//! The shapes of what the functions of the library give.

use super::compare::Family;
use super::fields;
use super::shape::{Map, Shape};
use crate::expr::library::macros;
use crate::expr::scan::listed;

const RESULTS: [(Family, &str); 6] = [
    (
        Family::Bool,
        "isSorted includes sets.contains sets.equivalent sets.intersects isURL isSemver isIP ip.isCanonical isUnspecified \
        isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast isCIDR containsIP containsCIDR \
        selects quotaCovers ruleCovers isRecreated isReloaded",
    ),
    (Family::Number, "family prefixLength major minor patch roundUp roundDown"),
    (Family::Url, "url"),
    (Family::Ip, "ip"),
    (Family::Cidr, "cidr masked"),
    (Family::Semver, "semver"),
];
const TEXTS: &str = "find getScheme getHost getHostname getPort getEscapedPath jsonpatch.escapeKey";

pub fn result(function: &str, operands: &[Shape]) -> Shape {
    let item = match operands.first() {
        Some(list @ Shape::List(_)) => list.item(),
        _ => Shape::Unknown,
    };
    match function {
        "sum" if matches!(item, Shape::Plain(_)) => item,
        "min" | "max" => item,
        "first" | "last" => Shape::optional(item),
        "unwrapOpt" | "optional.unwrap" => Shape::list(item.item()),
        "findAll" | "unmet" | "selectorKeys" | "commandLine" => Shape::list(Shape::TEXT),
        "getQuery" => Map { others: Some(Shape::list(Shape::TEXT)), ..Map::default() }.into(),
        "validate" => Shape::optional(Shape::list(Shape::TEXT)),
        "format.named" => Shape::optional(Shape::Plain(Family::Format)),
        "containers" => Shape::list(fields::named("Container")),
        "changedSchemas" => Shape::list(fields::named("SchemaChange")),
        "jobSpec" => fields::named("JobSpec"),
        "image" => fields::named("Image"),
        "securityContext" => fields::named("SecurityContext"),
        "envSources" => Shape::list(fields::named("EnvSource")),
        "envFrom" => fields::named("EnvFrom"),
        "podSecurity" => fields::named("PodSecurity"),
        macros::MERGE | "merged" => Shape::written_map(std::iter::empty()),
        _ if function.starts_with("format.") => Shape::Plain(Family::Format),
        _ if listed(TEXTS, function) => Shape::TEXT,
        _ => RESULTS
            .iter()
            .find(|(_, names)| listed(names, function))
            .map_or(Shape::Unknown, |(family, _)| Shape::Plain(*family)),
    }
}

/// Those of the two variables of a macro that goes over `range`.
pub fn pair(range: &Shape) -> [Shape; 2] {
    match range {
        Shape::List(_) => [Shape::NUMBER, range.item()],
        Shape::Map(map) if map.fields.is_empty() => [range.item(), map.others.clone().unwrap_or_default()],
        Shape::Map(_) => [range.item(), Shape::Unknown],
        _ => [Shape::Unknown, Shape::Unknown],
    }
}
