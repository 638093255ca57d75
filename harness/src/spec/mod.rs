//! YAML to a checked, typed scenario with source positions; the JSON schema.
//!
//! Each part imports only those before it:
//!
//! 1. Text: `script`, `credentials`, `arguments` and `private`, which finds what no message may quote.
//! 2. Files: `folder`, `place`, `problems`, `file`, `parts`, and `yaml`, which makes a tree of each.
//! 3. Values: `read` fills them from a tree; `scalars`, `site`, `data`, `query`, `line` and `objects` are some.
//! 4. `rule`, and `verb` with its steps; then a whole file, as it is `written` and as a checked `scenario`.
//! 5. Checks: `names`, `manifests`, `upgrades` and `doubts`.
//! 6. `library` adds what is imported, and `merge` makes a case of it, for `preparation`, `exercise` and `cases`.
//! 7. `kuttl` reads that tool's tests, `load` does all of this for one file, and `disk` and `find` pick files.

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
mod line_doubts;
mod load;
mod manifests;
mod merge;
mod named_credentials;
mod names;
mod node;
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
pub mod tree;
mod upgrades;
pub mod verb;
mod written;
mod yaml;

pub use arguments::Arguments;
pub use credentials::{
    credentials_in, is_credential, is_credential_variable, is_named_credential, is_plain_setting,
    is_workload_setting, looks_generated,
};
pub use data::Data;
pub use file::{as_typed, is_passed_over, is_yaml, replace_all, shortened};
pub use find::{find, find_paths, find_rules, find_with_rules, from_text};
pub use folder::{Folder, built_in_manifests, built_ins};
pub use inputs::{Inputs, Stamps};
pub use named_credentials::{credential_places, is_written_out};
pub use names::{FOLDER, KUBECTL, is_given};
pub use outline::{Outline, outlines};
pub use parts::{EXERCISE, RULES, SCENARIO};
pub use place::{Located, Place};
pub use query::{Namespace, Query};
pub use rule::{Kept, Rule, built_in_rules};
pub use rule_names::Given;
pub use rule_near_miss::NearMiss;
pub use scalars::{Feature, typed, variable};
pub use scenario::{Case, Exercise, Needs, Scenario, Watch};
pub use schema::schema;
pub use site::{Cel, Site, Text};
pub use verb::command::{Command, Program, Repeat, Stdin};
pub use verb::{Action, Step};

#[cfg(test)]
pub mod tests;
