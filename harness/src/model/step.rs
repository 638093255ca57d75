//! The result of one step.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Setup,
    #[default]
    Steps,
    Cleanup,
}

/// One step. Times are seconds since its attempt began.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepReport {
    pub phase: Phase,
    /// Its key in a scenario file. A case's `always` conditions are reported as steps too, after the last.
    pub verb: String,
    /// What follows the verb, as written.
    pub text: String,
    /// The step is a claim that can fail the case.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub assertion: bool,
    /// Narration. On an assertion, the claim in plain words.
    pub say: Option<String>,
    /// A question for the audience, put before the step's result is shown.
    pub ask: Option<String>,
    pub started: f64,
    /// Absent while the step runs.
    pub ended: Option<f64>,
    /// The step ran to its end, and what it claims held.
    pub ok: bool,
    /// It was stopped because an `always` broke, and is not at fault itself.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cut_short: bool,
    /// What the step yielded, in a few words: the values kept, or the digest pushed.
    pub result: Option<String>,
    /// For `kubectl`, `command` and `script`: the command and, once the step has ended, its last output.
    pub command: Option<CommandReport>,
}

impl StepReport {
    /// It does nothing but compute.
    pub fn is_only_values(&self) -> bool {
        ["let", "record", "measure"].contains(&self.verb.as_str())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CommandReport {
    /// A shell line, to be run in the scenario file's folder and the case's namespace.
    pub line: String,
    /// The manifests that the command read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
    /// Absent if the command did not exit by itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
    /// How often `until`, `while` or a lost write race made it run.
    pub runs: u32,
}

/// A file named by `-f` or `--patch-file`, or standard input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    /// The path as the scenario gives it; absent for inline `stdin`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The text went to standard input, after any `replace`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stdin: bool,
    pub text: String,
}

impl Input {
    /// An inline object travels as one line of JSON, and reads better as the YAML that it was written in.
    pub fn readable(&self) -> String {
        let object =
            serde_json::from_str::<serde_json::Value>(&self.text).ok().filter(|_| self.path.is_none());
        let yaml = object.and_then(|object| serde_saphyr::to_string(&object).ok());
        yaml.as_deref().unwrap_or(&self.text).trim_end().to_owned() + "\n"
    }
}
