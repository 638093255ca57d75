//! Who a write is from.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value as Json;

use super::objects::{Key, VOLUMES, essence, has_controller, is_provisioned_for, owners, remove};
use super::write::{Effect, Write};
use crate::cluster::{IDENTITIES, USER_AGENT};
use crate::object::{items, word};
use crate::observe::Resource;
use crate::run::namespace;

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

/// What the log has told so far of who is who. An account is written `NAMESPACE:NAME`.
#[derive(Default)]
pub struct Writers {
    /// The accounts that the identities have created.
    own: HashSet<String>,
    /// The accounts that other cases have created, as a `before-all` does for an operator.
    of_other_cases: HashSet<String>,
    /// Those that someone else's workloads name. They stay so if a case creates them again.
    shared: HashSet<String>,
    /// For each namespace that was seen created, whether kubelore did so for a case.
    namespaces: HashMap<String, bool>,
    /// The user who created an object as its controller.
    controllers: HashMap<Key, String>,
    /// A namespace mattered that may be a case's, and is older than what was read.
    pub lacks_past: bool,
}

impl Writers {
    /// The identities have these `namespaces`. `before` is the object's essence.
    pub fn of(&mut self, write: &Write, before: Option<&Json>, namespaces: &BTreeSet<String>) -> Writer {
        let account = write.user.strip_prefix("system:serviceaccount:");
        let (home, is_identity) = match account.and_then(|it| it.split_once(':')).unwrap_or_default() {
            (IDENTITIES, name) if name.starts_with("kubelore-") => (name, true),
            (namespace, _) => (namespace, false),
        };
        if namespaces.contains(home) || account.is_some_and(|it| self.own.contains(it)) {
            Writer::Own
        } else if is_identity || self.is_of_a_case(home) {
            Writer::OtherCase(home.to_owned())
        } else if is_of_kubernetes(write, home)
            || account.is_some_and(|it| self.is_routine(it, write, before))
        {
            Writer::Controller
        } else if write.program == USER_AGENT {
            Writer::Kubelore
        } else {
            Writer::Bystander
        }
    }

    /// Also that of a Rust test, which has no identity.
    pub fn is_of_a_case(&mut self, namespace: &str) -> bool {
        let known = self.namespaces.get(namespace);
        self.lacks_past |= known.is_none() && namespace.starts_with("kubelore-");
        known == Some(&true)
    }

    /// For an object that has just been created. A namespace brings its default account.
    pub fn note_creation(&mut self, Write { address, user, program, answer, .. }: &Write, writer: &Writer) {
        self.controllers.remove(&address.key());
        if matches!(writer, Writer::Controller) && has_controller(answer) {
            self.controllers.insert(address.key(), user.clone());
        }
        let account = match (address.type_name().as_str(), &address.namespace) {
            ("namespaces", _) => {
                let has_label = answer["metadata"]["labels"][namespace::LABEL].is_string();
                self.namespaces.insert(address.name.clone(), has_label && program == USER_AGENT);
                format!("{}:default", address.name)
            }
            ("serviceaccounts", Some(namespace)) if address.name != "default" => {
                format!("{namespace}:{}", address.name)
            }
            _ => return,
        };
        self.own.remove(&account);
        self.of_other_cases.remove(&account);
        // A new namespace has none of the pods of an earlier one.
        if address.is_namespace() {
            self.shared.retain(|it| it.split(':').next() != Some(&address.name));
        }
        match writer {
            _ if self.shared.contains(&account) => {}
            Writer::Own => self.own.extend([account]),
            Writer::OtherCase(_) => self.of_other_cases.extend([account]),
            _ => {}
        }
    }

    /// Someone else may act as this account.
    pub fn disown(&mut self, account: &str) {
        self.own.remove(account);
        self.of_other_cases.remove(account);
        self.shared.insert(account.to_owned());
    }

    /// What an operator does without taking an object over.
    fn is_routine(&self, account: &str, write: &Write, before: Option<&Json>) -> bool {
        let Write { address, answer, effect, user, .. } = write;
        let is_its_child = match effect {
            Effect::Created => owners(answer).iter().any(is_custom_controller),
            _ => self.controllers.get(&address.key()) == Some(user),
        };
        let only_attends = |before: &Json| {
            let after = essence(answer);
            *before != after && without_upkeep(before.clone()) == without_upkeep(after)
        };
        write.is_of_status
            || is_its_child
            || (self.of_other_cases.contains(account) && has_controller(answer))
            || before.is_some_and(only_attends)
    }
}

fn is_custom_controller(owner: &Json) -> bool {
    owner["controller"] == true && Resource::built_in(word(&owner["apiVersion"]), "", "", true).is_custom()
}

fn is_of_kubernetes(Write { user, program, effect, answer, address, .. }: &Write, home: &str) -> bool {
    COMPONENTS.iter().any(|it| user.starts_with(it))
        || (home == "kube-system" && CONTROLLER_PROGRAMS.iter().any(|it| program.starts_with(it)))
        // A provisioner has an account of its own, or the cluster's kubeconfig. For a `disk` step it is kubelore.
        || (*effect == Effect::Created
            && address.type_name() == VOLUMES
            && (is_provisioned_for(&address.name, word(&answer["spec"]["claimRef"]["uid"]))
 || (program == USER_AGENT && owners(answer).iter().any(|it| it["kind"] == "Namespace"))))
}

/// An essence without its finalizers, and the certificates by which the API server knows a webhook.
fn without_upkeep(mut essence: Json) -> Json {
    remove(&mut essence, "/metadata", "finalizers");
    match word(&essence["kind"]) {
        "APIService" => remove(&mut essence, "/spec", "caBundle"),
        "CustomResourceDefinition" => {
            remove(&mut essence, "/spec/conversion/webhook/clientConfig", "caBundle")
        }
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => {
            for index in 0..items(&essence["webhooks"]).len() {
                remove(&mut essence, &format!("/webhooks/{index}/clientConfig"), "caBundle");
            }
        }
        _ => {}
    }
    essence
}
