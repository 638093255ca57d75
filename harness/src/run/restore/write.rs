//! A line of the audit log, as the writes that it tells of.

use serde_json::Value as Json;

use super::objects::Address;
use crate::object::{items, name, word};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Created,
    Changed,
    Deleted,
}

/// One that the server has carried out.
#[derive(Debug)]
pub struct Write {
    /// Who sent it, whomever they impersonated.
    pub user: String,
    /// As it names itself.
    pub program: String,
    pub address: Address,
    pub effect: Effect,
    pub is_of_status: bool,
    /// The server's answer: the object or, to some clients, only its metadata or its scale.
    pub answer: Json,
    /// Null for any other request.
    pub patch: Json,
}

/// None for a line that is cut short, a refusal or a dry run.
pub fn of_line(line: &[u8]) -> Vec<Write> {
    let mut event: Json = serde_json::from_slice(line).unwrap_or_default();
    let Some(answer) = event.get_mut("responseObject").map(Json::take) else { return Vec::new() };
    let (target, request, verb) = (&event["objectRef"], &event["requestObject"], word(&event["verb"]));
    let query = word(&event["requestURI"]).split_once('?').unwrap_or_default().1;
    let (effect, options) = match (verb, word(&target["subresource"])) {
        ("delete" | "deletecollection", "") => (Effect::Deleted, request),
        ("create", "eviction") => (Effect::Deleted, &request["deleteOptions"]),
        // So also by an update, or by a server-side apply.
        (_, "") if event["responseStatus"]["code"] == 201 => (Effect::Created, &Json::Null),
        ("update" | "patch", _) => (Effect::Changed, &Json::Null),
        _ => return Vec::new(),
    };
    let is_dry = !items(&options["dryRun"]).is_empty()
        || form_urlencoded::parse(query.as_bytes()).any(|(key, _)| key == "dryRun");
    if is_dry || event["responseStatus"]["code"].as_u64().is_none_or(|code| code >= 300) {
        return Vec::new();
    }
    let (group, version, plural) =
        (word(&target["apiGroup"]), word(&target["apiVersion"]), word(&target["resource"]));
    let write = |answer: Json| {
        let mut address = Address {
            api_version: if group.is_empty() { version.to_owned() } else { format!("{group}/{version}") },
            plural: plural.to_owned(),
            namespace: target["namespace"].as_str().map(str::to_owned),
            name: Some(name(&answer))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| word(&target["name"]).into()),
        };
        // The log has a namespace in itself.
        if address.is_namespace() {
            address.namespace = None;
        }
        let (user, program) =
            (word(&event["user"]["username"]).to_owned(), word(&event["userAgent"]).to_owned());
        let patch = if verb == "patch" { request.clone() } else { Json::Null };
        let is_of_status = target["subresource"] == "status";
        Write { user, program, address, effect, is_of_status, answer, patch }
    };
    let answers = if verb == "deletecollection" { items(&answer["items"]).to_vec() } else { vec![answer] };
    answers.into_iter().map(write).collect()
}
