//! Charts, through the real helm.

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use walkdir::WalkDir;

use super::complaint::Given;
use super::files::open;
use super::{Input, Literals, Manifest, Origin, documents, limits};
use crate::host::process::Exec;
use crate::model::{Problem, VersionRequest};
use crate::spec::shortened;

pub const CHART: &str = "Chart.yaml";
/// Every cluster serves these, and `helm template` does not know that.
const SERVED: &str = "--api-versions=apiregistration.k8s.io/v1,apiregistration.k8s.io/v1/APIService";

#[derive(Clone, Debug, Default)]
pub struct Values {
    pub files: Vec<PathBuf>,
    pub set: Vec<String>,
    pub release: Option<String>,
    pub api_versions: Vec<String>,
}

impl Values {
    pub fn are_given(&self) -> bool {
        !self.files.is_empty() || !self.set.is_empty()
    }

    /// The values of `--set`, whose word may hold several, and lists.
    pub fn given(&self) -> Literals {
        let mut given = Literals::default();
        for word in &self.set {
            // No argument can hold a NUL, so that keeps the place of a comma which separates nothing.
            for part in word.replace("\\,", "\0").split(',') {
                let value = part.split_once('=').map_or(part, |(_, it)| it).replace('\0', ",");
                given.learn(&value);
                given.learn(value.replace('\\', "").trim_matches(['{', '}']));
            }
        }
        given
    }
}

/// Such a chart has no objects, and helm refuses to render it.
pub fn is_library(chart: &Path) -> bool {
    let is_type = |line: &str| line.strip_prefix("type:").is_some_and(|rest| rest.contains("library"));
    open(&chart.join(CHART)).is_ok_and(|text| text.lines().any(is_type))
}

pub async fn read(
    chart: &Path,
    values: &Values,
    version: VersionRequest,
    blank: Manifest,
    input: &mut Input,
) {
    input.has_a_chart = true;
    let Ok(helm) = which::which("helm") else {
        let help: String = "install it: https://helm.sh/docs/intro/install/".into();
        let message = format!("{} is a Helm chart, and helm is not on the PATH", blank.file);
        return input.failures.push(Problem::new(message).help(help));
    };
    let namespace = blank.namespace.clone().unwrap_or("default".into());
    let flags = (values.set.iter().map(|it| format!("--set={it}")))
        .chain(values.api_versions.iter().map(|it| format!("--api-versions={it}")))
        .chain(values.release.iter().map(|it| format!("--name-template={it}")))
        .chain([format!("--namespace={namespace}"), format!("--kube-version={version}")]);
    let files = values.files.iter().flat_map(|file| [Path::new("--values"), file]);
    let rendering =
        Exec::new(helm).arg("template").arg(Path::new(".").join(chart)).arg(SERVED).args(files).args(flags);
    // The command itself is not shown, since `--set` may hold a password.
    match rendering.ended().await {
        Ok(output) if output.code() == Some(0) => {
            // helm starts a template's name with the chart's, which need not be that of its folder.
            let template =
                |source: &str| shortened(&chart.join(source.split_once('/').map_or(source, |it| it.1)));
            let blank = Manifest { from: Origin::Helm, namespace: Some(namespace), ..blank };
            input.manifests.extend(documents(&output.stdout, &blank, Some(&template), &mut input.problems));
        }
        Ok(output) => {
            // `check` has no such flag, and its output would be the chart's Secrets.
            let said = output.stderr.replace("Use --debug flag to render out invalid YAML", "");
            let said = given(chart, &values.files).clear(&said, &values.given());
            input.problems.push(Problem::new(format!("helm cannot render {}:{said}", blank.file)));
        }
        Err(error) => {
            input.failures.push(Problem::new(format!("helm cannot render {}: {error}", blank.file)))
        }
    }
}

fn given(chart: &Path, files: &[PathBuf]) -> Given {
    let mut given = Given::default();
    let entries = WalkDir::new(chart).follow_links(true).into_iter().flatten();
    for entry in entries.filter(|it| it.file_type().is_file()) {
        if let Ok(mut file) = std::fs::File::open(entry.path()) {
            let inside = entry.path().strip_prefix(chart).unwrap_or(chart);
            learn(if entry.depth() == 0 { chart } else { inside }, &mut file, 0, &mut given);
        }
    }
    // helm has emptied a pipe, and to open one again may block.
    for text in files.iter().filter(|it| it.is_file()).flat_map(|it| open(it)) {
        given.learn_file(&text, Literals::learn_all);
    }
    given
}

/// One of a chart's files, inside so many `archives`.
fn learn(path: &Path, file: &mut dyn Read, archives: usize, given: &mut Given) {
    const MOST_ARCHIVES: usize = 8;
    let mut file = file.take(limits::FILE_BYTES as u64);
    if path.extension().is_some_and(|it| it == "tgz") && archives < MOST_ARCHIVES {
        let mut archive = tar::Archive::new(GzDecoder::new(file));
        for mut entry in archive.entries().into_iter().flatten().map_while(Result::ok) {
            let path = entry.path().map(PathBuf::from).unwrap_or_default();
            learn(&path, &mut entry, archives + 1, given);
        }
    } else if path.iter().any(|it| it == "templates") {
        given.learn_template(&std::io::read_to_string(&mut file).unwrap_or_default());
    } else if path.ends_with("values.yaml") {
        let text = std::io::read_to_string(&mut file).unwrap_or_default();
        given.learn_file(&text, Literals::learn_all);
    }
}
