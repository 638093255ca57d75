//! What a check has passed over. A part of its stored format.

use serde::{Deserialize, Serialize};
use strum::EnumMessage;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NotJudged {
    pub what: String,
    pub file: String,
    pub why: String,
    #[serde(skip)]
    pub gap: Gap,
}

/// The last line of a check counts these. Each has its words for one, and for several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, EnumMessage)]
pub enum Gap {
    #[strum(message = "HelmRelease whose chart is not here")]
    #[strum(detailed_message = "HelmReleases whose charts are not here")]
    Release,
    #[strum(message = "Application whose source is not here")]
    #[strum(detailed_message = "Applications whose sources are not here")]
    Application,
    #[strum(message = "Flux Kustomization whose source is not here")]
    #[strum(detailed_message = "Flux Kustomizations whose sources are not here")]
    Sync,
    #[strum(message = "chart whose dependencies are not here")]
    #[strum(detailed_message = "charts whose dependencies are not here")]
    Dependencies,
    #[strum(message = "environment that cannot be rendered here")]
    #[strum(detailed_message = "environments that cannot be rendered here")]
    Unrendered,
    #[strum(message = "value that is not here", detailed_message = "values that are not here")]
    Value,
    #[strum(message = "unused file of values", detailed_message = "unused files of values")]
    Unused,
    #[strum(message = "patch without its kustomization")]
    #[strum(detailed_message = "patches without their kustomizations")]
    Patch,
    #[strum(message = "template of objects", detailed_message = "templates of objects")]
    Template,
    #[strum(message = "custom resource without a schema")]
    #[strum(detailed_message = "custom resources without a schema")]
    Custom,
    #[default]
    #[strum(message = "object that some rules cannot judge")]
    #[strum(detailed_message = "objects that some rules cannot judge")]
    Rule,
    #[strum(message = "change whose past is not known", detailed_message = "changes whose past is not known")]
    Past,
    #[strum(message = "live object without a note of what was applied")]
    #[strum(detailed_message = "live objects without a note of what was applied")]
    Unnoted,
    #[strum(message = "kind that may not be listed", detailed_message = "kinds that may not be listed")]
    Forbidden,
    #[strum(message = "hidden or ignored path", detailed_message = "hidden or ignored paths")]
    Hidden,
    #[strum(message = "folder whose files are judged apart")]
    #[strum(detailed_message = "folders whose files are judged apart")]
    Apart,
    #[strum(message = "version on which no rule was measured")]
    #[strum(detailed_message = "versions on which no rule was measured")]
    Version,
}

impl std::fmt::Display for NotJudged {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { what, file, why, .. } = self;
        if file == "." || what.ends_with(file) {
            write!(f, "{what}: {why}")
        } else {
            write!(f, "{what} in {file}: {why}")
        }
    }
}

impl Gap {
    pub fn of(self, what: impl ToString, file: &str, why: impl ToString) -> NotJudged {
        NotJudged { what: what.to_string(), file: file.to_owned(), why: why.to_string(), gap: self }
    }

    pub fn counted(self, count: usize) -> String {
        let words = if count == 1 { self.get_message() } else { self.get_detailed_message() };
        format!("{count} {}", words.unwrap_or_default())
    }
}
