//! The fields that someone else has asked for. Those are theirs, also if the case had given them the same value.
//!
//! A wish has the shape of the object. Any value in it but a map or a list stands for all that is below that place.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::change::{Change, Version};
use super::plan::{has_names, revert};
use crate::object::{items, word};

const ALL: Json = Json::Bool(true);

/// What `kubectl apply` was given. It leaves out of its patch what has that value already.
fn applied(object: &Json) -> Option<Json> {
    let notes = &object["metadata"]["annotations"];
    serde_json::from_str(notes["kubectl.kubernetes.io/last-applied-configuration"].as_str()?).ok()
}

/// `patch` is null for a request that replaces the object.
pub fn of_request(patch: &Json) -> Vec<Json> {
    match patch {
        Json::Array(operations) => operations.iter().map(|it| of_pointer(word(&it["path"]))).collect(),
        Json::Object(fields) if !fields.is_empty() => {
            applied(patch).into_iter().chain([patch.clone()]).collect()
        }
        // `kubectl label` sends an empty patch for a label that is so already.
        _ => vec![ALL],
    }
}

fn of_pointer(pointer: &str) -> Json {
    let keys = pointer.rsplit('/').take(pointer.matches('/').count());
    keys.fold(ALL, |inner, key| json!({key.replace("~1", "/").replace("~0", "~"): inner}))
}

/// Without a log: what the object itself tells of those who have applied it since the case's `last` write.
pub fn of_object(now: &Json, last: &Json) -> Vec<Json> {
    let managers = items(&now["metadata"]["managedFields"]).iter().filter(|it| it["operation"] == "Apply");
    let by_client = applied(now).filter(|it| applied(last).as_ref() != Some(it));
    managers.map(|it| of_field_set(&it["fieldsV1"])).chain(by_client).collect()
}

fn of_field_set(set: &Json) -> Json {
    let fields = set.as_object().into_iter().flatten();
    let fields: serde_json::Map<String, Json> =
        fields.filter_map(|(key, it)| Some((key.strip_prefix("f:")?.to_owned(), of_field_set(it)))).collect();
    if fields.is_empty() { ALL } else { fields.into() }
}

/// Takes out of the changes to an object what is wished to be as it is `now`. Says whether there was any.
pub fn grant(changes: &mut [Change], now: &Version, wishes: &[Json]) -> bool {
    let mut is_granted = false;
    let edits = changes.iter_mut().filter_map(|it| it.before.as_mut().zip(it.after.as_ref()));
    for (before, after) in edits.filter(|(before, _)| before.uid == now.uid) {
        // A Secret's `stringData` becomes its `data`.
        let data: Vec<Json> =
            wishes.iter().filter_map(|it| Some(json!({"data": it.get("stringData")?}))).collect();
        for wish in wishes.iter().chain(&data) {
            is_granted |= concede(&mut before.essence, &after.essence, &now.essence, wish);
        }
    }
    is_granted
}

fn concede(before: &mut Json, after: &Json, now: &Json, wish: &Json) -> bool {
    let or_none = |is: fn(&Json) -> bool| [&*before, after].iter().all(|it| it.is_null() || is(it));
    let mut is_granted = false;
    if before == after {
    } else if or_none(Json::is_object) {
        let maps = [&*before, after].into_iter().filter_map(Json::as_object);
        let keys: Vec<String> = maps.flat_map(|map| map.keys()).unique().cloned().collect();
        for key in keys {
            let Some(wish) = (if wish.is_object() { wish.get(&key) } else { Some(&ALL) }) else { continue };
            let mut field = before[&key].clone();
            if concede(&mut field, &after[&key], &now[&key], wish) {
                is_granted = true;
                match (field, before.as_object_mut()) {
                    (Json::Null, Some(map)) => drop(map.shift_remove(&key)),
                    (field, _) => before[&key] = field,
                }
            }
        }
    } else if or_none(Json::is_array) && [&*before, after, now].iter().all(|it| has_names(items(it))) {
        let by_name = |list: &Json| -> Json {
            items(list).iter().map(|it| (word(&it["name"]).to_owned(), it.clone())).collect()
        };
        let mut named = by_name(before);
        let mut wish = if wish.is_array() { by_name(wish) } else { ALL };
        // A part of a new item would not be valid.
        for (_, item) in wish.as_object_mut().into_iter().flatten().filter(|(name, _)| named[name].is_null())
        {
            *item = ALL;
        }
        is_granted = concede(&mut named, &by_name(after), &by_name(now), &wish);
        if let Json::Object(named) = named
            && is_granted
        {
            *before = named.into_iter().map(|(_, item)| item).filter(|it| it["name"].is_string()).collect();
        }
    } else {
        // Also any other list, which a request replaces as a whole.
        let mut reverted = now.clone();
        revert(&mut reverted, before, after);
        if reverted != *now {
            (*before, is_granted) = (after.clone(), true);
        }
    }
    is_granted
}
