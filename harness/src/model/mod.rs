//! What a run says about itself: the events it emits and the report they add up to.
//!
//! The report types are a stored format. Fields may be added, with a default; none is renamed or removed.

mod case;
mod doubt;
mod edit;
mod event;
mod exit;
mod finding;
mod hop;
mod not_judged;
mod problem;
mod report;
mod settings;
mod shard;
pub mod shell;
pub mod shorten;
mod source;
mod step;
pub mod text;
mod timeline;
mod version;

pub use case::{BEFORE_ALL_FAILED, CaseReport, Failure, HIDDEN, INTERRUPTED, Outcome, Role, Skip};
pub use doubt::{Doubt, DoubtKind};
pub use edit::{Cursor, Edit, Operation, Replacement, Safety};
pub use event::{Attempt, Event, EventSink};
pub use exit::Exit;
pub use finding::{FINDINGS_FORMAT, Finding, Findings, ObjectName, Proof, Severity};
pub use hop::{Half, Hop, Minors};
pub use not_judged::{Gap, NotJudged};
pub use problem::{Problem, did_you_mean};
pub use report::{ClusterInfo, FORMAT, Level, ProviderName, Report, Run, ScenarioInfo};
pub use settings::{ClusterSettings, Flags, Gates, PodSecurity, gate_list, is_switch_name};
pub use shard::Shard;
pub use source::Source;
pub use step::{CommandReport, Input, Phase, StepReport};
pub use timeline::{Change, Health, Snapshot, WatchInfo};
pub use version::{Version, VersionRange, VersionRequest};
