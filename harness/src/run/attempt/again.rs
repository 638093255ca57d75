//! The command that plays a failed case again.

use crate::model::shell::shell_line;
use crate::model::{HIDDEN, VersionRequest};
use crate::plan::Planned;
use crate::run::fault::Fault;
use crate::run::fixture::Journal;
use crate::run::runner::Runner;

pub fn with_again(mut fault: Fault, runner: &Runner, planned: &Planned, journal: &Journal) -> Fault {
    let Runner { cluster, settings, chosen_kubectl, control, .. } = runner;
    let start = ["kubelore".to_owned(), "run".to_owned(), planned.target.clone()];
    let (mut sets, mut words) = (Vec::new(), Vec::new());
    for (var, text) in &planned.sets {
        let text = if journal.secret_vars.contains(var) { HIDDEN } else { text };
        sets.extend(["--set".to_owned(), format!("{var}={text}")]);
    }
    if !cluster.is_users() {
        let minor = VersionRequest { patch: None, ..cluster.version.into() };
        words.extend(["--k8s".to_owned(), settings.version.unwrap_or(minor).to_string()]);
    }
    words.extend(settings.cluster.flags());
    // Of a matrix's several, it is the one that has this version.
    let kubectl = chosen_kubectl.as_ref().and_then(|own| settings.kubectl.iter().find(|it| it.led_to(own)));
    words.extend(kubectl.into_iter().flat_map(|choice| ["--kubectl".to_owned(), choice.to_string()]));
    words.extend(settings.pod_security.iter().flat_map(|it| ["--pod-security".to_owned(), it.to_string()]));
    words.extend(planned.outside(cluster.version.into()).map(|_| "--ignore-versions".to_owned()));
    words.extend(settings.allow_cluster_wide.then(|| "--allow-cluster-wide".to_owned()));
    words.push("--keep".to_owned());
    if !control.cancel.is_cancelled() {
        let [start, end] = [&start[..], &words].map(|own| journal.secrets.spared(shell_line(own)));
        let parts = [start, journal.secrets.line(&sets), end].into_iter().filter(|part| !part.is_empty());
        fault.failure.again = parts.collect::<Vec<_>>().join(" ");
    }
    fault
}
