//! The command that plays a failed case again.

use std::collections::BTreeSet;

use crate::model::shell::shell_line;
use crate::model::{HIDDEN, VersionRequest};
use crate::plan::Planned;
use crate::run::fault::Fault;
use crate::run::runner::Runner;
use crate::run::secrets::Secrets;

/// `hidden` are the names of the case's secret vars.
pub fn with_again(
    mut fault: Fault,
    runner: &Runner,
    planned: &Planned,
    hidden: &BTreeSet<String>,
    secrets: &Secrets,
) -> Fault {
    let start = ["kubelore".to_owned(), "run".to_owned(), planned.target.clone()];
    let (mut sets, mut words): (Vec<String>, Vec<String>) = Default::default();
    for (var, text) in &planned.sets {
        let text = if hidden.contains(var) { HIDDEN } else { text };
        sets.extend(["--set".to_owned(), format!("{var}={text}")]);
    }
    if !runner.cluster.is_users() {
        let minor = VersionRequest { patch: None, ..runner.cluster.version.into() };
        words.extend(["--k8s".to_owned(), runner.settings.version.unwrap_or(minor).to_string()]);
    }
    words.extend(runner.settings.cluster.flags());
    // Of a matrix's several, it is the one that has this version.
    let kubectl = runner
        .chosen_kubectl
        .as_ref()
        .and_then(|client| runner.settings.kubectl.iter().find(|it| it.led_to(client)));
    words.extend(kubectl.into_iter().flat_map(|choice| ["--kubectl".to_owned(), choice.to_string()]));
    words.extend(
        runner
            .settings
            .pod_security
            .iter()
            .flat_map(|level| ["--pod-security".to_owned(), level.to_string()]),
    );
    words.extend(planned.outside(runner.cluster.version.into()).map(|_| "--ignore-versions".to_owned()));
    words.extend(runner.settings.allow_cluster_wide.then(|| "--allow-cluster-wide".to_owned()));
    words.push("--keep".to_owned());
    if !runner.control.cancel.is_cancelled() {
        let [start, end] = [&start[..], &words].map(|own| secrets.spared(shell_line(own)));
        let parts = [start, secrets.line(&sets), end].into_iter().filter(|part| !part.is_empty());
        fault.failure.again = parts.collect::<Vec<_>>().join(" ");
    }
    fault
}
