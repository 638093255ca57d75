//! The shapes of what functions give.

use super::compare::Family;
use super::fields;
use super::shape::Shape;
use crate::expr::library::macros;
use crate::object::listed;

/// The functions whose result is of one family, whatever they are given.
const RESULTS: [(Family, &str); 12] = [
    (Family::Bool, TRUTHS),
    (Family::Number, NUMBERS),
    (Family::Text, TEXTS),
    (Family::Bytes, "bytes base64.decode"),
    (Family::Timestamp, "timestamp"),
    (Family::Duration, "duration"),
    (Family::Quantity, "quantity add sub"),
    (Family::Type, "type"),
    (Family::Url, "url"),
    (Family::Ip, "ip"),
    (Family::Cidr, "cidr masked"),
    (Family::Semver, "semver"),
];
const TRUTHS: &str = "bool contains endsWith startsWith matches hasValue terminating isQuantity isInteger \
    isGreaterThan isLessThan isSorted includes sets.contains sets.equivalent sets.intersects isURL isSemver isIP \
    ip.isCanonical isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast isCIDR containsIP \
    containsCIDR selects quotaCovers ruleCovers isRecreated isReloaded";
const NUMBERS: &str = "int uint double indexOf lastIndexOf sign compareTo asInteger asApproximateFloat getDate \
    getDayOfMonth getDayOfWeek getDayOfYear getFullYear getHours getMilliseconds getMinutes getMonth getSeconds \
    family prefixLength major minor patch roundUp roundDown";
const TEXTS: &str = "string charAt format join lowerAscii upperAscii replace substring trim base64.encode \
    strings.quote find getScheme getHost getHostname getPort getEscapedPath jsonpatch.escapeKey";

pub fn plain(family: Family) -> Shape {
    if family == Family::Text { Shape::TEXT } else { Shape::Plain(family) }
}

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
        "getQuery" => fields::map_of(Shape::list(Shape::TEXT)),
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
        _ => RESULTS
            .iter()
            .find(|(_, names)| listed(names, function))
            .map_or(Shape::Unknown, |(family, _)| plain(*family)),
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
