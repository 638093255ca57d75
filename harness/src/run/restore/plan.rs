//! What it takes to undo the changes to one object.

use itertools::Itertools;
use serde_json::Value as Json;

use super::change::{Change, Version};
use super::objects::{essence, has_controller, uid};
use crate::object::{items, terminating};

#[derive(Debug, Default, PartialEq)]
pub struct Plan {
    pub delete: bool,
    /// After any deletion. The UID is that which it had.
    pub create: Option<Version>,
    pub replace: Option<Json>,
}

/// `changes` are those of one address, oldest first.
pub fn plan(changes: &[Change], now: Option<&Json>) -> Plan {
    let is_made = |own: &str| changes.iter().filter_map(Change::made).any(|made| made.uid == own);
    let reverted = |mut object: Json, own: &str| {
        let edits = changes.iter().rev().filter_map(|it| it.before.as_ref().zip(it.after.as_ref()));
        for (before, after) in edits.filter(|(before, _)| before.uid == own) {
            revert(&mut object, &before.essence, &after.essence);
        }
        object
    };
    // A controller will make another, if one is wanted.
    let mut deleted = changes.iter().filter(|it| it.after.is_none()).filter_map(|it| it.before.as_ref());
    let create = (deleted.find(|it| !is_made(&it.uid) && !has_controller(&it.essence)))
        .map(|it| Version { uid: it.uid.clone(), essence: reverted(it.essence.clone(), &it.uid) });
    match now {
        // Also one whose deletion was cut short.
        Some(object) if is_made(uid(object)) => Plan { delete: true, create, replace: None },
        Some(object) if !terminating(object) => {
            let old = reverted(object.clone(), uid(object));
            Plan { replace: (essence(&old) != essence(object)).then_some(old), ..Plan::default() }
        }
        _ => Plan { create, ..Plan::default() },
    }
}

/// Takes back each field and each item that went from `before` to `after`, unless it has been changed again since.
pub fn revert(now: &mut Json, before: &Json, after: &Json) {
    let or_none = |is: fn(&Json) -> bool| [&*now, before, after].iter().all(|it| it.is_null() || is(it));
    if before == after {
    } else if now == after {
        *now = before.clone();
    } else if or_none(Json::is_object) {
        for key in [before, after].into_iter().filter_map(Json::as_object).flat_map(|map| map.keys()).unique()
        {
            let mut field = now[key].clone();
            revert(&mut field, &before[key], &after[key]);
            match (field, now.as_object_mut()) {
                (Json::Null, Some(map)) => drop(map.shift_remove(key)),
                (Json::Null, None) => {}
                (field, _) => now[key] = field,
            }
        }
    } else if or_none(Json::is_array) {
        let list = reverted_list(items(now), items(before), items(after));
        if list != items(now) {
            *now = list.into();
        }
    } else if now.is_null() && *after == false {
        // The API server leaves out what is false.
        *now = before.clone();
    }
}

/// Whether the items are told apart by their names, as containers are.
pub fn has_names(list: &[Json]) -> bool {
    list.iter().all(|it| it["name"].is_string()) && list.iter().map(|it| it["name"].as_str()).all_unique()
}

fn reverted_list(now: &[Json], before: &[Json], after: &[Json]) -> Vec<Json> {
    if [now, before, after].into_iter().all(has_names) {
        let names = now.iter().chain(before).map(|item| item["name"].as_str()).unique();
        let reverted = names.map(|name| {
            let [mut now, before, after] = [now, before, after]
                .map(|list| list.iter().find(|it| it["name"].as_str() == name).cloned().unwrap_or_default());
            // An item goes or comes back whole, or not at all.
            if now == after || ![&now, &before, &after].contains(&&Json::Null) {
                revert(&mut now, &before, &after);
            }
            now
        });
        return reverted.filter(|item| !item.is_null()).collect();
    }
    let added: Vec<&Json> = after.iter().filter(|item| !before.contains(item)).collect();
    // If an item that took their place has been changed since, then that is what counts.
    let is_intact = added.iter().all(|item| now.contains(item));
    let removed = before.iter().filter(|item| is_intact && !after.contains(item) && !now.contains(item));
    now.iter().filter(|item| !added.contains(item)).chain(removed).cloned().collect()
}
