//! What `kubelore check` finds. A stored format: fields may be added, with a default.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Edit, NotJudged};

pub const FINDINGS_FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[derive(strum::Display, strum::EnumString, strum::VariantArray, strum::EnumMessage)]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// It depends on the program
    Note,
    /// It will happen under a condition that the message names
    Warning,
    /// It will happen
    Error,
}

#[serde_with::apply(Vec => #[serde(default, skip_serializing_if = "Vec::is_empty")])]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub format: u32,
    /// The names of those that were judged.
    pub environments: Vec<String>,
    /// How many were checked.
    pub objects: usize,
    #[serde_with(skip_apply)]
    pub findings: Vec<Finding>,
    /// Each with its `reason`.
    pub silenced: Vec<Finding>,
    /// Those that the baseline has too.
    pub known: Vec<Finding>,
    /// With `--from`: those that the upgrade ends.
    pub ended: Vec<Finding>,
    /// What could not be checked, and why.
    pub problems: Vec<String>,
    /// What was passed over. Only `--strict` makes that a failure.
    pub not_judged: Vec<NotJudged>,
    /// With no effect on the exit code.
    pub notices: Vec<String>,
    /// How many `--notes` would add.
    #[serde(skip)]
    pub hidden_notes: usize,
    /// Some are in rendered objects. Those count once for each place that decides them, which is not looked for.
    #[serde(skip)]
    pub hidden_notes_are_untraced: bool,
    /// What is not judged fails the check.
    #[serde(skip)]
    pub is_strict: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub scenario: String,
    pub rule: String,
    pub severity: Severity,
    /// Where the value is decided.
    pub file: String,
    /// None for a live object, and for a chart that is an archive.
    #[serialize_always]
    pub line: Option<usize>,
    /// The object's own file or template, if that is another.
    pub object_file: Option<String>,
    /// The first of `environments`.
    pub environment: Option<String>,
    /// All that have it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub environments: Vec<String>,
    /// It is in a plain file, and in every environment of that, so their names tell nothing.
    #[serde(skip)]
    pub is_of_its_file: bool,
    pub object: ObjectName,
    /// What the object is called in those, where that differs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_names: Vec<ObjectName>,
    pub container: Option<String>,
    pub message: String,
    pub fix: String,
    /// The scenario's.
    #[serde(default)]
    pub title: String,
    /// The command that shows the pitfall. Empty if it is unproved.
    #[serde(default)]
    pub show: String,
    /// Its rule rests on no case.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unproved: bool,
    /// Why it is silenced.
    pub reason: Option<String>,
    pub proof: Option<Proof>,
    /// Where it can be mended in the file.
    pub edit: Option<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ObjectName {
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Proof {
    /// The pitfall's case came to a verdict.
    pub tried: bool,
    pub reproduced: bool,
    pub mended: bool,
    /// Why it was not tried, not reproduced or not mended.
    pub reason: Option<String>,
    /// The narration of the steps that passed, in each case.
    pub pitfall: Vec<String>,
    pub fix: Vec<String>,
    pub diff: Option<String>,
    /// The scenario file that `--save` wrote.
    pub saved: Option<String>,
}

impl Finding {
    /// Why one is called unproved.
    pub const UNPROVED: &str = "no case shows this rule on a cluster";

    pub fn id(&self) -> String {
        format!("{}/{}", self.scenario, self.rule)
    }

    /// `file:line`.
    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }

    pub fn own_file(&self) -> &str {
        self.object_file.as_ref().unwrap_or(&self.file)
    }

    /// What stays the same when lines move and messages are reworded.
    pub fn identity(&self) -> (String, String, ObjectName, Option<String>) {
        (self.id(), self.own_file().to_owned(), self.object.clone(), self.container.clone())
    }
}

impl Proof {
    pub fn verdict(&self) -> &'static str {
        match (self.tried, self.reproduced, self.mended) {
            (false, ..) => "could not be tried",
            (_, false, _) => "not reproduced",
            (_, _, false) => "reproduced, but the fix was not shown to work",
            _ => "reproduced, and mended",
        }
    }
}

impl std::fmt::Display for ObjectName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(f, "{} {namespace}/{}", self.kind, self.name),
            None => write!(f, "{} {}", self.kind, self.name),
        }
    }
}
