//! The values that are written as one scalar.

use std::num::NonZeroU32;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use itertools::Itertools;
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use strum::{EnumCount, EnumString};

use super::read::{Pairs, Read, Reader, parsed};
use super::yaml::Node;
use super::{Located, hints, limits};
use crate::expr::like::Lists;
use crate::expr::{Expression, Mistake, Template};
use crate::model::{Half, Level, PodSecurity, Role, Severity, VersionRange, VersionRequest, did_you_mean};

/// Stands in for an expression that was refused. A scenario that holds one is never returned.
pub static REFUSED: LazyLock<Arc<Expression>> =
    LazyLock::new(|| Arc::new(Expression::compile("false").expect("a literal is an expression")));

/// A name that expressions can read.
#[derive(Clone)]
pub struct Name(pub String);

impl Located<Name> {
    pub fn text(&self) -> Located<String> {
        self.place.holding(self.value.0.clone())
    }
}

pub type Named<T> = Pairs<Located<Name>, T>;

/// What follows `::` in a case's id.
pub struct CaseName(pub String);

/// The version of the format.
pub struct Format(pub u8);

/// The name of an environment variable.
pub struct Variable(pub String);

/// A word by which cases are selected.
pub struct Tag(pub String);

pub struct Span(pub Duration);

pub struct Bytes(pub u64);

pub struct Pattern(pub Regex);

#[derive(Clone)]
pub struct Versions(pub VersionRange);

/// Where an upgrade goes: to a version, or else to the next.
pub struct Goal(pub Option<VersionRequest>);

/// Something that not every cluster does.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, EnumString, EnumCount,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Feature {
    /// It enforces NetworkPolicy.
    NetworkPolicy,
    /// Its pods run under cgroup v2.
    CgroupV2,
    /// It serves the metrics API, as `kubectl top` and autoscalers need.
    Metrics,
    /// kubeadm made it, as with kind, so its control plane is a node with kubeadm's labels and taints.
    Kubeadm,
}

/// An unquoted scalar as kubectl reads it, with YAML 1.1's `yes` and `0644`.
pub fn typed(text: &str) -> Json {
    if matches!(text, "" | "~" | "null" | "Null" | "NULL") {
        return Json::Null;
    }
    if let Some(number) = text.parse::<i64>().ok().filter(|_| !text.starts_with(['0', '+', '-'])) {
        return number.into();
    }
    // Asking the parser is slow, so it gets only what may be a boolean or a number.
    let is_word = match text.starts_with(char::is_alphabetic) {
        true => ["y", "n", "yes", "no", "on", "off", "true", "false"]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(text)),
        false => text.len() <= 64 && text.chars().all(|c| c.is_ascii_hexdigit() || "xXoO+-._".contains(c)),
    };
    let options = serde_saphyr::options! { legacy_octal_numbers: true };
    match is_word.then(|| serde_saphyr::from_str_with_options(text, options)) {
        Some(Ok(value @ (Json::Bool(_) | Json::Number(_)))) => value,
        _ => text.into(),
    }
}

/// An unquoted value of `vars` or `--set`. A decimal that would not print as written, like `1.30`, is text.
pub fn variable(text: &str) -> Json {
    match typed(text) {
        Json::Number(number) if number.is_f64() && number.to_string() != text => text.into(),
        value => value,
    }
}

pub fn one_line(text: &str) -> String {
    text.trim().lines().join(" ")
}

impl Read for String {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        reader.text(node, "text").map(str::to_owned)
    }
}

parsed! {
    bool, "true or false", |text| typed(text).as_bool();
    NonZeroU32, "a whole number from 1", |text| text.parse().ok();
    u16, "a whole number", |text| text.parse().ok();
    Format, "1 or 2, the formats that this kubelore reads", |text| (1..=2).find(|n| n.to_string() == text).map(Self);
    Feature, "network-policy, cgroup-v2, metrics or kubeadm", |text| text.parse().ok();
    PodSecurity, "privileged, baseline or restricted", |text| text.parse().ok();
    Level, "beginner, intermediate or advanced", |text| text.parse().ok();
    Severity, "error, warning or note", |text| text.parse().ok();
    Half, "control-plane or workers", |text| text.parse().ok();
    Lists, "subset or exact", |text| text.parse().ok();
    Goal, "`next`, or a version such as 1.34", |text| if text == "next" { Some(Self(None)) } else { text.parse().ok().map(|to| Self(Some(to))) };
    Variable, "the name of an environment variable, such as DB_PASSWORD", |text| {
        let is_name = !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        is_name.then(|| Self(text.to_owned()))
    };
    Tag, "a tag of letters, digits and `-_.`", |text| is_word(text).then(|| Self(text.to_owned()));
    Bytes, "a size such as 64Mi or 1Gi", |text| {
        let units = [("Mi", 1 << 20), ("Gi", 1 << 30), ("M", 1_000_000), ("G", 1_000_000_000)];
        let (number, unit) = units.iter().find_map(|(name, unit)| Some((text.strip_suffix(name)?, unit)))?;
        Some(Self(u64::from(number.parse::<NonZeroU32>().ok()?.get()) * unit))
    };
}

impl Read for Role {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let text = node.text().unwrap_or_default();
        Self::deserialize(Json::from(text)).ok().or_else(|| {
            let help = did_you_mean(text, ["pitfall", "fix", "caveat", "check"]);
            reader.refuse(node, "pitfall, fix, caveat or check", help.as_deref())
        })
    }
}

impl Read for Name {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let name = reader.text(node, "a name")?;
        if !Expression::is_name(name) || name.len() > limits::NAME_LENGTH {
            let mended = name.replace(['-', ' ', '.'], "_");
            let help = if name.len() > limits::NAME_LENGTH {
                format!("the limit is {} characters", limits::NAME_LENGTH)
            } else if Expression::is_name(&mended) {
                format!("did you mean `{mended}`?")
            } else if Expression::is_name(&format!("{name}_")) {
                "CEL keeps this word for itself".to_owned()
            } else {
                "a name has ASCII letters, digits and `_`, and starts with no digit".to_owned()
            };
            reader.problems.advise(&node.place, format!("`{name}` cannot be a name"), help);
        }
        Some(Self(name.to_owned()))
    }
}

fn is_word(text: &str) -> bool {
    (1..=limits::NAME_LENGTH).contains(&text.chars().count())
        && text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
}

impl Read for CaseName {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let name = reader.text(node, "a name")?;
        if !is_word(name) {
            let most = limits::NAME_LENGTH;
            let help = format!("use up to {most} letters, digits and `-_.`; a sentence goes in `title`");
            reader.problems.advise(&node.place, format!("`{name}` cannot name a case"), help);
        }
        Some(Self(name.to_owned()))
    }
}

impl Read for Span {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let duration = reader.parsed(node, "a duration such as 500ms, 30s or 1m30s", |text| {
            humantime::parse_duration(text).ok()
        })?;
        if duration.is_zero() || duration > limits::DURATION {
            return reader.refuse(node, "a duration above zero and of at most 24h", None);
        }
        Some(Self(duration))
    }
}

impl Read for Pattern {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let compiled = Regex::new(reader.text(node, "a regular expression")?);
        let refuse = |error: regex::Error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            let help = hints::for_value(node).unwrap_or("put `\\` before a bracket that stands for itself");
            reader.problems.advise(&node.place, format!("bad regular expression: {cause}"), help);
        };
        compiled.map(Self).map_err(refuse).ok()
    }
}

impl Read for Versions {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let range = reader.text(node, "a range such as \">=1.24, <1.29\"")?.parse();
        range.map(Self).map_err(|error| reader.problems.add(&node.place, format!("{error}"))).ok()
    }
}

impl Read for Arc<Expression> {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let compiled = compile(node, reader, "a CEL expression", 1, Expression::compile);
        Some(compiled.map_or_else(|| Self::clone(&REFUSED), Self::new))
    }
}

impl Read for Template {
    fn read(node: &Node, reader: &mut Reader) -> Option<Self> {
        let holes = node.text().map_or(0, |text| text.matches("${{").count());
        compile(node, reader, "text", holes, Self::parse)
    }
}

fn compile<T>(
    node: &Node,
    reader: &mut Reader,
    wanted: &str,
    expressions: usize,
    compile: impl Fn(&str) -> Result<T, Vec<Mistake>>,
) -> Option<T> {
    let text = reader.text(node, wanted)?;
    if reader.problems.is_full() || reader.expressions > limits::EXPRESSIONS {
        return None;
    }
    reader.expressions += expressions;
    if reader.expressions > limits::EXPRESSIONS {
        let message = format!("the file passes the limit of {} expressions", limits::EXPRESSIONS);
        reader.problems.add(&node.place, message);
        return None;
    }
    let note = |mistakes: Vec<Mistake>| {
        for mistake in mistakes {
            let help = mistake.help.or_else(|| hints::for_value(node).map(str::to_owned));
            reader.problems.inside(&node.place, text, Mistake { help, ..mistake });
        }
    };
    compile(text).map_err(note).ok()
}
