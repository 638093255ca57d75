//! What a container gets from its own fields and its pod's.

use serde_json::{Value as Json, json};

use super::{entries, items, word};

/// The parts of `registry:5000/team/app:tag@digest`. One that is not written is empty.
pub fn image(reference: &str) -> Json {
    let (rest, digest) = reference.split_once('@').unwrap_or((reference, ""));
    let (repository, tag) = rest.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((rest, ""));
    json!({"repository": repository, "name": repository.rsplit('/').next(), "tag": tag, "digest": digest})
}

/// A container's own, with what it inherits from the `shared` one of its pod.
pub fn security_context(shared: &Json, own: &Json) -> Json {
    const INHERITED: &str =
        "runAsUser runAsGroup runAsNonRoot seLinuxOptions seccompProfile appArmorProfile windowsOptions";
    let inherited = INHERITED.split(' ').filter_map(|key| Some((key, shared.get(key)?.clone())));
    let mut context: Json = inherited.collect();
    for (key, value) in entries(own) {
        match (&mut context[key], value) {
            // Only these are inherited one by one.
            (Json::Object(options), Json::Object(own)) if key == "windowsOptions" => {
                options.extend(own.clone())
            }
            (field, _) => *field = value.clone(),
        }
    }
    context
}

/// The ConfigMaps and Secrets that a container's `envFrom` and `env` name.
pub fn env_sources<'a>(env_from: &'a Json, env: &'a Json) -> impl Iterator<Item = Json> {
    let forms = [
        ("ConfigMap", env_from, "/configMapRef"),
        ("Secret", env_from, "/secretRef"),
        ("ConfigMap", env, "/valueFrom/configMapKeyRef"),
        ("Secret", env, "/valueFrom/secretKeyRef"),
    ];
    forms.into_iter().flat_map(|(kind, list, pointer)| {
        items(list).iter().filter_map(move |entry| {
            let source = entry.pointer(pointer)?;
            let [name, key, prefix] = [&source["name"], &source["key"], &entry["prefix"]].map(word);
            Some(json!({"kind": kind, "name": name, "key": key, "prefix": prefix}))
        })
    })
}
