//! A pod whose image cannot be pulled shows nothing of what Kubernetes does with a program.

use std::time::Duration;

use serde_json::Value as Json;

use crate::cluster::BUSYBOX;
use crate::object::{name, terminating, word};
use crate::observe::statuses;
use crate::run::fixture::Fixture;
use crate::run::namespace;

const PATIENCE: Duration = Duration::from_secs(10);
/// Why a container waits, as the kubelet says it.
const REASONS: [&str; 3] = ["ErrImagePull", "ImagePullBackOff", "RegistryUnavailable"];

/// The failed pull that keeps the case from a verdict, if there is one.
///
/// No case is about a failed pull of kubelore's own image. Another's may be the point of a scenario that names one of
/// the reasons, and does not matter to a case that `passed` without that program.
pub async fn obstacle(fixture: &Fixture<'_>, passed: bool) -> Option<String> {
    let is_named = |reason: &&str| {
        let mut texts = fixture.planned.case.files.iter().map(|file| file.text.to_lowercase());
        fixture.journal.mentions(reason) || texts.any(|text| text.contains(&reason.to_lowercase()))
    };
    let only_own = passed || REASONS.iter().any(is_named);
    let search = async {
        for namespace in fixture.namespaces() {
            // A user may lack the permission, and the outcome stands without it.
            let pods = namespace::pods(namespace).list(&fixture.runner.api).await.ok()?.objects;
            if let Some(found) = pods.iter().find_map(|pod| unpulled(pod, only_own)) {
                return Some(found);
            }
        }
        None
    };
    tokio::time::timeout(PATIENCE, search).await.ok()?
}

fn unpulled(pod: &Json, only_own: bool) -> Option<String> {
    let is_own = |image: &str| image.strip_prefix("docker.io/library/").unwrap_or(image) == BUSYBOX;
    let waiting = statuses(pod).filter(|it| REASONS.contains(&word(&it["state"]["waiting"]["reason"])));
    let image = waiting.map(|it| word(&it["image"])).find(|image| !only_own || is_own(image))?;
    (!terminating(pod)).then(|| format!("pod/{} cannot pull the image {image}", name(pod)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_failed_pull_of_our_own_image_always_counts() {
        let counts = |image: &str, reason: &str, only_own: bool| {
            let status = json!({"image": image, "state": {"waiting": {"reason": reason}}});
            unpulled(&json!({"status": {"initContainerStatuses": [status]}}), only_own).is_some()
        };
        assert!(counts("busybox:1.37", "ImagePullBackOff", true));
        assert!(counts("docker.io/library/busybox:1.37", "ErrImagePull", true));
        assert!(counts("shop:2", "ErrImagePull", false));
        assert!(!counts("shop:2", "ErrImagePull", true));
        assert!(!counts("busybox:1.37", "CrashLoopBackOff", false));
    }
}
