//! Charts, through the real helm.

use std::path::{Path, PathBuf};

use super::{Input, Manifest, Origin, Reading, documents, open, shown};
use crate::host::process::{Exec, excerpt};
use crate::model::Problem;

pub const CHART: &str = "Chart.yaml";
/// Every cluster serves these, and `helm template` does not know that.
const SERVED: &str = "--api-versions=apiregistration.k8s.io/v1,apiregistration.k8s.io/v1/APIService";

#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "helm")]
pub struct Values {
    /// A file of values for each chart
    #[arg(long = "values", short = 'f', value_name = "FILE", help_heading = "Helm")]
    pub files: Vec<PathBuf>,
    /// Set a value, as for helm
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Helm")]
    pub set: Vec<String>,
    /// The release's name [default: helm's]
    #[arg(long, value_name = "NAME", help_heading = "Helm")]
    pub release: Option<String>,
    /// An API that the charts are told the cluster has, as for helm
    #[arg(long, value_name = "GROUP/VERSION", help_heading = "Helm")]
    pub api_versions: Vec<String>,
}

impl Values {
    pub fn are_given(&self) -> bool {
        !self.files.is_empty() || !self.set.is_empty()
    }
}

/// Such a chart has no objects, and helm refuses to render it.
pub fn is_library(chart: &Path) -> bool {
    let is_type = |line: &str| line.strip_prefix("type:").is_some_and(|rest| rest.contains("library"));
    open(&chart.join(CHART)).is_ok_and(|text| text.lines().any(is_type))
}

pub async fn read(chart: &Path, reading: &Reading, blank: Manifest, input: &mut Input) {
    let Reading { values, namespace, version } = reading;
    input.has_a_chart = true;
    let Ok(helm) = which::which("helm") else {
        let help: String = "install it: https://helm.sh/docs/intro/install/".into();
        let message: String = format!("{} is a Helm chart, and helm is not on the PATH", blank.file);
        return input.failures.push(Problem::new(message).help(help));
    };
    let namespace: &str = namespace.as_deref().unwrap_or("default");
    let flags = (values.set.iter().map(|it| format!("--set={it}")))
        .chain(values.api_versions.iter().map(|it| format!("--api-versions={it}")))
        .chain(values.release.iter().map(|it| format!("--name-template={it}")))
        .chain([format!("--namespace={namespace}"), format!("--kube-version={version}")]);
    let files = values.files.iter().flat_map(|file| [Path::new("--values"), file]);
    let rendering: Exec =
        Exec::new(helm).arg("template").arg(Path::new(".").join(chart)).arg(SERVED).args(files).args(flags);
    // The command itself is not shown, since `--set` may hold a password.
    match rendering.ended().await {
        Ok(output) if output.code() == Some(0) => {
            // helm starts a template's name with the chart's, which need not be that of its folder.
            let template =
                |source: &str| shown(&chart.join(source.split_once('/').map_or(source, |it| it.1)));
            let blank: Manifest = Manifest { from: Origin::Helm, namespace: Some(namespace.into()), ..blank };
            input.manifests.extend(documents(output.stdout, &blank, Some(&template), &mut input.problems));
        }
        Ok(output) => {
            input.problems.push(Problem::new(format!(
                "helm cannot render {}:{}",
                blank.file,
                excerpt(&output.stderr)
            )));
        }
        Err(error) => {
            input.failures.push(Problem::new(format!("helm cannot render {}: {error}", blank.file)))
        }
    }
}
