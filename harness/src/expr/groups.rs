//! Kubernetes' own API groups.

use super::scan::listed;

/// The groups with a dot in their name that are part of Kubernetes, without their `.k8s.io`.
const GROUPS: &str = "admissionregistration apiextensions apiregistration authentication authorization certificates \
    coordination discovery events flowcontrol.apiserver internal.apiserver networking node rbac.authorization resource \
    scheduling storage storagemigration";

/// Whether an `apiVersion` is Kubernetes' own. The group of a custom resource always has a dot.
pub fn is_built_in(api_version: &str) -> bool {
    match api_version.split_once('/') {
        Some((group, _)) => {
            !group.contains('.') || group.strip_suffix(".k8s.io").is_some_and(|it| listed(GROUPS, it))
        }
        None => !api_version.is_empty(),
    }
}
