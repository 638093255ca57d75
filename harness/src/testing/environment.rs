//! The flags of `kubelore run`, from `KUBELORE_*` variables.

use crate::host;
use crate::launch::from_variables;
use crate::model::{Event, Problem, VersionRequest};
use crate::plan::{Filter, Sharding};
use crate::report::{Outputs, aside, plain};
use crate::run::Settings;

#[derive(clap::Args)]
pub struct Environment {
    #[arg(long, env = "KUBELORE_K8S")]
    k8s: Option<VersionRequest>,
    #[command(flatten)]
    pub settings: Settings,
    #[command(flatten)]
    pub filter: Filter,
    #[command(flatten)]
    pub sharding: Sharding,
    #[command(flatten)]
    pub outputs: Outputs,
}

impl Environment {
    /// Whatever reports are asked for.
    pub fn read_settings() -> Result<Self, Problem> {
        let mut read: Self = from_variables()?;
        read.settings.version = read.k8s;
        read.settings.is_one_of_many = host::variable("NEXTEST").is_some();
        read.settings.shared |= read.settings.is_one_of_many;
        read.settings.check_single().map_err(Problem::of)?;
        Ok(read)
    }

    pub fn read() -> Result<Self, Problem> {
        let read = Self::read_settings()?;
        let Outputs { json, junit, markdown, html, baseline } = &read.outputs;
        let has_report = [json, junit, markdown, html, baseline].iter().any(|path| path.is_some());
        if read.settings.is_one_of_many && has_report {
            let message = "under nextest each case has its own process, so there is no whole report";
            return Err(
                Problem::new(message).help("use nextest's own JUnit output, or `cargo test`".to_owned())
            );
        }
        Ok(read)
    }
}

/// A shell line that runs the test of this name again, on the same sort of cluster, and keeps its namespace.
pub fn again(test: &str) -> String {
    let names = ["K8S", "FEATURE_GATES", "KUBECTL", "POD_SECURITY"].map(|name| format!("KUBELORE_{name}"));
    let given = names
        .iter()
        .filter_map(|name| Some(format!("{name}={} ", shell_words::quote(&host::text_variable(name)?))));
    format!("{}KUBELORE_KEEP=1 cargo test -- --exact {}", given.collect::<String>(), shell_words::quote(test))
}

/// Progress and notices, for a test's output.
pub fn tell(event: &Event) {
    if let Event::Progress(text) | Event::Notice(text) = event {
        aside(&format!("kubelore: {}", plain(text)));
    }
}
