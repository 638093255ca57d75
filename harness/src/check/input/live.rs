//! What runs in a cluster, through `kubectl get` alone.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use futures::StreamExt;
use itertools::Itertools;
use serde_json::Value as Json;

use super::documents::is_made_by_a_workload;
use super::{Input, Manifest, Origin, documents};
use crate::host::process::{Exec, Orphan, excerpt};
use crate::model::{Gap, Problem, Version, VersionRequest};
use crate::object::{kinds, word};
use crate::spec::Rule;

const AT_ONCE: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Live {
    pub context: Option<String>,
    pub kubeconfig: Option<PathBuf>,
}

impl Live {
    pub fn is_named(&self) -> bool {
        self.context.is_some() || self.kubeconfig.is_some()
    }

    fn kubectl(&self, program: &Path) -> Exec {
        let kubeconfig = self.kubeconfig.iter().flat_map(|it| [Path::new("--kubeconfig"), it]);
        let exec =
            Exec::new(program).args(kubeconfig).args(self.context.iter().map(|it| format!("--context={it}")));
        exec.arg("get").limit(std::time::Duration::from_mins(10), Orphan::Dies)
    }

    /// With the server's version. Secrets are never read, nor is kube-system unless it is the `namespace`.
    pub async fn read(
        &self,
        rules: &[Arc<Rule>],
        namespace: Option<&str>,
    ) -> Result<(Input, VersionRequest)> {
        let program = which::which("kubectl").ok().context("kubectl is not on the PATH")?;
        let answer = self.kubectl(&program).args(["--raw=/version", "--request-timeout=30s"]).ended().await?;
        let Ok(server) = serde_json::from_str::<Json>(&answer.stdout) else {
            bail!("cannot reach the cluster:{}", excerpt(&answer.stderr));
        };
        let version = Version::of_build(word(&server["gitVersion"]))?;
        let scope: String = namespace.map_or("--all-namespaces".into(), |it| format!("--namespace={it}"));
        let list = async |kind: &str| {
            self.kubectl(&program).args([&scope, "--output=json", "--", &resource(kind)]).ended().await
        };
        let wanted = read_by(rules);
        let lists: Vec<_> = futures::stream::iter(wanted.clone()).map(list).buffered(AT_ONCE).collect().await;

        let name: String = self.context.as_ref().map_or("the cluster".into(), |it| format!("context {it}"));
        let blank = Manifest { from: Origin::Cluster, file: name, ..Manifest::default() };
        let mut input = Input::default();
        for (kind, output) in wanted.into_iter().zip(lists) {
            match output? {
                output if output.code() == Some(0) => {
                    input.manifests.extend(documents(&output.stdout, &blank, None, &mut input.problems));
                }
                output if output.stderr.contains("doesn't have a resource type") => {}
                output if output.stderr.contains("(Forbidden)") => {
                    input.not_judged.push(Gap::Forbidden.of(kind, &blank.file, "you may not list it"));
                }
                output => input
                    .failures
                    .push(Problem::new(format!("cannot list the kind {kind}:{}", excerpt(&output.stderr)))),
            }
        }
        input.manifests.retain(|it| !is_made_by_a_workload(it) && is_users(it, namespace));
        Ok((input, version.into()))
    }
}

/// The kinds that the rules may ask for.
fn read_by(rules: &[Arc<Rule>]) -> Vec<&str> {
    let mut all: Vec<&str> = kinds::all().filter(|kind| kinds::template_path(kind).is_some()).collect();
    all.extend(["Service", "PodDisruptionBudget", "HorizontalPodAutoscaler", "Namespace"]);
    all.extend(rules.iter().flat_map(|rule| rule.kinds.iter().chain(&rule.looks_up)).map(String::as_str));
    all.into_iter().filter(|kind| ![kinds::WORKLOAD, "Secret"].contains(kind)).unique().collect()
}

/// A bare name could be taken for another group's kind.
fn resource(kind: &str) -> String {
    if ["Service", "Pod"].contains(&kind) {
        format!("{}s.v1.", kind.to_lowercase())
    } else {
        kind.to_lowercase()
    }
}

/// What Kubernetes has made for itself is not the user's to mend.
fn is_users(manifest: &Manifest, wanted: Option<&str>) -> bool {
    let metadata = &manifest.json["metadata"];
    let is_system = match kinds::of(&manifest.json).as_str() {
        "Namespace" => return wanted.is_none_or(|it| metadata["name"] == it),
        _ => metadata["namespace"] == "kube-system" && wanted.is_none(),
    };
    !is_system && metadata["labels"]["kubernetes.io/bootstrapping"].is_null()
}
