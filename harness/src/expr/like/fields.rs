//! What a comparison has to know of Kubernetes' fields, and that no schema says.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value as Json;

use super::{Part, Path};
use crate::expr::quantity::Quantity;
use crate::object::{entries, listed};

/// The maps whose keys are the user's. A key that is not in one has no value at all.
const FREE_MAPS: &str = "labels annotations matchLabels nodeSelector data binaryData stringData parameters \
    volumeAttributes";
/// The maps of quantities, and the fields that are one.
const QUANTITIES: &str = "limits requests hard used capacity allocatable overhead allocatedResources sizeLimit \
    divisor";
/// More of them, whose names mean other things outside Kubernetes' own kinds.
const OWN_QUANTITIES: &str = "max min default defaultRequest maxLimitRequestRatio podFixed averageValue";
/// Under these, text is only ever text.
const TEXTS: &str = "selector values env args command name key";
/// The counters of a `status`, which the API leaves out when they are zero.
const COUNTERS: &str = "active failed succeeded replicas readyReplicas availableReplicas unavailableReplicas \
    updatedReplicas currentReplicas fullyLabeledReplicas numberAvailable numberUnavailable updatedNumberScheduled";
/// Absent, these mean zero or `false`. Not `runAsNonRoot`, which a container inherits from its pod.
const ZEROS: &str = "paused suspend minReadySeconds manualSelector hostNetwork hostPID hostIPC shareProcessNamespace \
    setHostnameAsFQDN stdin stdinOnce tty hostPort initialDelaySeconds readOnly optional privileged \
    readOnlyRootFilesystem hostProcess publishNotReadyAddresses nodePort healthCheckNodePort unschedulable immutable \
    globalDefault allowVolumeExpansion controller blockOwnerDeletion signal insecureSkipTLSVerify \
    preserveUnknownFields deprecated nullable uniqueItems exclusiveMaximum exclusiveMinimum \
    x-kubernetes-int-or-string x-kubernetes-embedded-resource";
/// Absent, these mean empty text. Not `storageClassName`, for which that is the default class.
const BLANKS: &str = "value name namespace key operator effect apiGroup subPath subPathExpr workingDir host hostIP \
    hostname subdomain nodeName priorityClassName serviceAccount serviceAccountName loadBalancerIP externalName \
    medium prefix path secretName volumeName description reason message";
/// In whatever they are copied to, the absence of these is no zero.
const NEVER_LEFT_OUT: &str = "allowPrivilegeEscalation automountServiceAccountToken hostUsers runAsUser runAsGroup \
    fsGroup tolerationSeconds ttlSecondsAfterFinished backoffLimit activeDeadlineSeconds";
/// Of each, an earlier item comes first or wins.
const SEQUENCES: &str = "initContainers envFrom nameservers searches ipFamilies clusterIPs restartPolicyRules \
    mutations firstAvailable";

impl Path {
    /// Whether its last key but `skipped` is among `keys`.
    pub(super) fn has(&self, skipped: usize, keys: &str) -> bool {
        self.keys().nth_back(skipped).is_some_and(|key| listed(keys, key))
    }

    fn is_or_is_in(&self, keys: &str) -> bool {
        self.has(0, keys) || self.has(1, keys)
    }

    pub(super) fn is_item(&self) -> bool {
        matches!(self.0.last(), Some(Part::Index(_)))
    }

    /// Whether it leads to a field of the API's, among `keys`.
    pub fn is_field(&self, keys: &str) -> bool {
        self.has(0, keys) && !self.has(1, FREE_MAPS) && !self.is_item()
    }

    pub(super) fn is_status(&self) -> bool {
        matches!(&self.0[..], [Part::Key(key)] if key == "status")
    }

    /// Whether one of Kubernetes' own objects means `value` by not having this field in `block`.
    pub(super) fn is_left_out_as(&self, value: &Json, block: &Json) -> bool {
        match value {
            Json::String(_) => self.is_field(BLANKS) && block["valueFrom"].is_null(),
            _ => {
                self.is_field(ZEROS) || (self.0.len() == 2 && self.has(1, "status") && self.has(0, COUNTERS))
            }
        }
    }

    /// Whether its absence means this, unless something else says otherwise.
    pub(super) fn may_default_to(&self, value: &Json) -> bool {
        match value {
            Json::Bool(true) => self.is_field(
                "allowPrivilegeEscalation automountServiceAccountToken enableServiceLinks hostUsers",
            ),
            Json::Bool(false) => self.is_field("runAsNonRoot"),
            _ if value == "Equal" => self.is_field("operator") && self.keys().any(|key| key == "tolerations"),
            _ => value == "None" && self.is_field("mountPropagation"),
        }
    }

    /// Whether, in any object, a zero here would be written out.
    pub(super) fn keeps_zero(&self) -> bool {
        self.has(0, NEVER_LEFT_OUT) || self.has(1, FREE_MAPS)
    }

    /// Whether the API leaves it out when it is `{}`, as it does with a map but not with a block such as `emptyDir`.
    pub(super) fn is_plain_map(&self, kind: &str) -> bool {
        [FREE_MAPS, QUANTITIES, OWN_QUANTITIES].iter().any(|keys| self.is_field(keys))
            || (self.is_field("selector") && kind == "Service")
    }

    /// Whether the API writes `{}` for it when it was not given.
    pub(super) fn is_always_there(&self) -> bool {
        self.is_field("resources securityContext")
    }

    /// Whether `{}` here says "everything", which a map with fields does not.
    pub(super) fn is_empty_on_purpose(&self) -> bool {
        match self.is_item() {
            true => self.has(0, "ingress egress") && self.has(1, "spec"),
            false => {
                self.has(0, "selector matchLabels")
                    || self.keys().next_back().is_some_and(|key| key.ends_with("Selector"))
            }
        }
    }

    /// Whether it leads to the words of a command line.
    pub(super) fn is_words(&self) -> bool {
        self.is_field("args command")
    }

    pub(super) fn is_sequence(&self) -> bool {
        self.is_field(SEQUENCES) || (self.has(0, "rules") && self.has(1, "podFailurePolicy successPolicy"))
    }

    /// Whether it leads to a quantity, in one of Kubernetes' own objects or in another.
    pub(super) fn is_quantity(&self, is_built_in: bool) -> bool {
        let is_own =
            || self.is_or_is_in(OWN_QUANTITIES) || (self.has(0, "value") && self.has(1, "target current"));
        (self.is_or_is_in(QUANTITIES) || (is_built_in && is_own())) && !self.is_text()
    }

    pub(super) fn is_text(&self) -> bool {
        self.is_or_is_in(FREE_MAPS) || self.is_or_is_in(TEXTS)
    }

    pub(super) fn is_same_quantity(&self, [one, other]: [&str; 2], is_built_in: bool) -> bool {
        let has_unit = Quantity::has_unit(one) || Quantity::has_unit(other);
        (self.is_quantity(is_built_in) || (has_unit && !is_built_in && !self.is_text()))
            && Quantity::parse(one).is_some_and(|one| Some(one) == Quantity::parse(other))
    }

    /// Whether one of Kubernetes' own objects of this kind has base64 here.
    pub fn is_encoded(&self, kind: &str) -> bool {
        self.0.len() == 2
            && ((kind == "Secret" && self.has(1, "data"))
                || (kind == "ConfigMap" && self.has(1, "binaryData")))
    }
}

/// Whether it is `{}`, or another way to write that as a selector.
pub(super) fn selects_all(selector: &Json) -> bool {
    let is_empty = |(key, value): (&String, &Json)| match key.as_str() {
        "matchLabels" => value.as_object().is_some_and(serde_json::Map::is_empty),
        "matchExpressions" => value.as_array().is_some_and(Vec::is_empty),
        _ => false,
    };
    selector.as_object().is_some_and(|fields| fields.iter().all(is_empty))
}

/// The server passes over the ends of lines.
pub fn decoded(text: &str) -> Option<Vec<u8>> {
    BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")).ok()
}

/// The server turns a Secret's `stringData` into `data`.
pub(super) fn as_stored(mut secret: Json) -> Json {
    let is_fit = secret["stringData"].is_object() && (secret["data"].is_object() || secret["data"].is_null());
    let written =
        secret.as_object_mut().filter(|_| is_fit).and_then(|fields| fields.shift_remove("stringData"));
    for (key, value) in written.iter().flat_map(entries) {
        secret["data"][key] =
            value.as_str().map_or_else(|| value.clone(), |text| BASE64_STANDARD.encode(text).into());
    }
    secret
}
