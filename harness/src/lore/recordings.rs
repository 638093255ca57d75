//! Real runs of the built-in scenarios, which `ci/record` makes.

use flate2::read::GzDecoder;
use serde::{Deserialize, Serialize};

use crate::model::{CaseReport, Report, Run};
use crate::spec::Scenario;

/// Of one scenario.
#[derive(Serialize, Deserialize)]
pub struct Recorded {
    /// Of its cases and manifests when they ran.
    pub fingerprint: String,
    /// Each case once, under the run of the version that it was recorded on.
    #[serde(flatten)]
    pub report: Report,
}

impl Recorded {
    pub fn of(scenario: &Scenario) -> Option<Self> {
        let packed: &[u8] = &scenario.folder().bytes("recording.json.gz").ok()?;
        let text = std::io::read_to_string(GzDecoder::new(packed)).expect("a test writes this file");
        Some(serde_json::from_str(&text).expect("a test writes this file"))
    }

    pub fn case(&self, name: &str) -> Option<(&Run, &CaseReport)> {
        self.report
            .runs
            .iter()
            .find_map(|run| Some((run, run.cases.iter().find(|case| case.name() == name)?)))
    }
}
