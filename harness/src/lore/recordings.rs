//! `scenarios/NAME/recording.json.gz`: a real run of each case.

use std::io::Write;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::fingerprint::{Fingerprints, RECORDING};
use crate::model::{CaseReport, Report, Run};
use crate::spec::Scenario;

/// Of one scenario.
#[derive(Serialize, Deserialize)]
pub struct Recorded {
    /// Of its cases and manifests when they ran.
    fingerprint: String,
    /// Each case once, under the run of the version that it was recorded on.
    #[serde(flatten)]
    pub report: Report,
}

impl Recorded {
    /// It has no case if the scenario has changed since.
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let unpack = |packed: Vec<u8>| -> Result<Self> {
            Ok(serde_json::from_str(&std::io::read_to_string(GzDecoder::new(&packed[..]))?)?)
        };
        let saved = scenario.folder().bytes_if_there(RECORDING)?.map(unpack).transpose();
        let saved = saved.with_context(|| format!("cannot read scenarios/{}/{RECORDING}", scenario.name))?;
        let fingerprint = Fingerprints::of(scenario)?.story;
        let current = saved.filter(|it| it.fingerprint == fingerprint);
        Ok(current.unwrap_or(Self { fingerprint, report: Report::new(Vec::new()) }))
    }

    pub fn case(&self, name: &str) -> Option<(&Run, &CaseReport)> {
        self.report
            .runs
            .iter()
            .find_map(|run| Some((run, run.cases.iter().find(|case| case.name() == name)?)))
    }

    pub fn packed(&self) -> Result<Vec<u8>> {
        let mut packed = GzEncoder::new(Vec::new(), Compression::best());
        packed.write_all(&serde_json::to_vec(self)?)?;
        Ok(packed.finish()?)
    }
}
