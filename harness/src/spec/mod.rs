//! YAML to a checked, typed scenario with source positions; the JSON schema.
//!
//! `find` picks files, `yaml` makes a tree of each, `read` fills the types of `written` and `verb` from the tree,
//! `library` adds what is imported, and `cases` merges those into cases, which `names`, `manifests` and `doubts` then check.

mod arguments;
mod cases;
mod cluster;
mod credentials;
mod data;
mod disk;
mod doubts;
mod exercise;
mod file;
mod find;
mod folder;
mod hints;
mod inputs;
mod kuttl;
mod library;
mod limits;
mod line;
mod load;
mod manifests;
mod named_credentials;
mod names;
mod objects;
mod outline;
mod parts;
mod place;
mod preparation;
mod private;
mod problems;
mod procedures;
mod query;
mod read;
mod rule;
mod rule_cases;
mod rule_names;
mod rule_near_miss;
mod scalars;
mod scenario;
mod schema;
pub mod script;
mod site;
mod step;
pub mod verb;
mod written;
mod yaml;

pub use arguments::Arguments;
pub use credentials::{
    credentials_in, is_credential, is_credential_variable, is_named_credential, is_plain_setting,
    is_workload_setting, looks_generated,
};
pub use data::{Data, typed, variable};
pub use disk::{is_passed_over, is_yaml};
pub use exercise::Exercise;
pub use file::shortened;
pub use find::{find, find_paths, find_rules, find_with_rules, from_text};
pub use folder::{Folder, built_in_manifests, built_ins};
pub use inputs::{Inputs, Stamps};
pub use manifests::replace_all;
pub use named_credentials::{credential_places, is_written_out};
pub use names::{FOLDER, KUBECTL, is_given};
pub use outline::{Outline, outlines};
pub use place::{Located, Place};
pub use rule::{Kept, Rule, built_in_rules};
pub use rule_names::Given;
pub use rule_near_miss::NearMiss;
pub use scenario::{Case, Feature, Namespace, Needs, Query, Scenario, Watch};
pub use schema::schema;
pub use site::Site;
pub use step::{Cel, Step, Text};
pub use verb::Action;
pub use verb::command::{Command, Program, Repeat, Stdin};

#[cfg(test)]
pub mod tests;
