//! Who a write is from.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value as Json;

use super::objects::{essence, has_controller, unattended};
use super::write::{Effect, Write};
use crate::cluster::{IDENTITIES, USER_AGENT};

const COMPONENTS: [&str; 4] = ["system:node:", "system:kube-", "system:apiserver", "system:k3s-"];
/// Those that use accounts of `kube-system`, as people with a dashboard's token do too.
const CONTROLLER_PROGRAMS: [&str; 2] = ["kube-controller-manager/", "k3s/"];

pub enum Writer {
    Own,
    /// By its namespace.
    OtherCase(String),
    /// As it puts things back.
    Kubelore,
    /// Kubernetes itself, or an operator as it looks after its own objects.
    Controller,
    /// A person, or a program with an account of its own.
    Bystander,
}

impl Writer {
    /// The identities have these `namespaces`, and have created these `accounts`. `before` is the object's essence.
    pub fn of(
        write: &Write,
        before: Option<&Json>,
        namespaces: &BTreeSet<String>,
        accounts: &HashSet<String>,
    ) -> Self {
        let account: Option<&str> = write.user.strip_prefix("system:serviceaccount:");
        let home: &str = match account.and_then(|it| it.split_once(':')).unwrap_or_default() {
            (IDENTITIES, name) => name,
            (namespace, _) => namespace,
        };
        if namespaces.contains(home) || account.is_some_and(|it| accounts.contains(it)) {
            Self::Own
        } else if home.starts_with("kubelore-") {
            Self::OtherCase(home.to_owned())
        } else if is_of_kubernetes(write, home) || (account.is_some() && is_routine(write, before)) {
            Self::Controller
        } else if write.program == USER_AGENT {
            Self::Kubelore
        } else {
            Self::Bystander
        }
    }
}

fn is_of_kubernetes(Write { user, program, effect, answer, .. }: &Write, home: &str) -> bool {
    COMPONENTS.iter().any(|it| user.starts_with(it))
        || (home == "kube-system" && CONTROLLER_PROGRAMS.iter().any(|it| program.starts_with(it)))
        // The script that provides disks has the cluster's own kubeconfig.
        || (*effect == Effect::Created && answer["metadata"]["annotations"]["pv.kubernetes.io/provisioned-by"].is_string())
}

/// What an operator does to an object without taking it over. A webhook gets its certificate so.
fn is_routine(Write { address, answer, is_of_status, .. }: &Write, before: Option<&Json>) -> bool {
    let only_attends = |before: &Json| {
        let after: Json = essence(answer);
        *before != after && unattended(before) == unattended(&after)
    };
    *is_of_status || has_controller(answer) || address.is_guard() || before.is_some_and(only_attends)
}
