//! Real runs of the built-in scenarios, which `ci/record` makes.

use flate2::read::GzDecoder;
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use crate::model::{CaseReport, Report, Run};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/recordings");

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
    pub fn of(scenario: &str) -> Option<Self> {
        let packed: &[u8] = FILES.get_file(format!("{scenario}.json.gz"))?.contents();
        let text: String = std::io::read_to_string(GzDecoder::new(packed)).expect("a test writes this file");
        Some(serde_json::from_str(&text).expect("a test writes this file"))
    }

    pub fn case(&self, name: &str) -> Option<(&Run, &CaseReport)> {
        self.report
            .runs
            .iter()
            .find_map(|run| Some((run, run.cases.iter().find(|case| case.name() == name)?)))
    }
}
