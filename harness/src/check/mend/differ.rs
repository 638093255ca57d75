//! The steps from one value to another. What only moves is moved, so that it keeps its text.
//!
//! An item is changed before its list is, so the path of each list and map is the one that it had at the start.

use itertools::Itertools;
use serde_json::{Map, Value as Json, json};

use super::step::{Action, Step, joined};
use crate::expr::like::Part;
use crate::object::items;

type Entries = Map<String, Json>;
/// The key of a list, and an index there.
type Slot<K> = (K, usize);

pub fn steps(old: &Json, new: &Json) -> Vec<Step> {
    let mut differ = Differ(Vec::new());
    differ.value(&[], old, new);
    differ.0
}

struct Differ(Vec<Step>);

impl Differ {
    fn push(&mut self, path: Vec<Part>, action: Action) {
        self.0.push(Step { path, action });
    }

    fn value(&mut self, path: &[Part], old: &Json, new: &Json) {
        match (old, new) {
            _ if old == new => {}
            (Json::Object(old), Json::Object(new)) => self.map(path, old.clone(), new),
            (Json::Array(old), Json::Array(new)) => self.list(path, old, new),
            _ => self.push(path.to_vec(), Action::Replace(new.clone())),
        }
    }

    fn map(&mut self, path: &[Part], mut old: Entries, new: &Entries) {
        let under = |key: &str| joined(path, Part::Key(key.to_owned()));
        while let Some(((source, from), (target, to))) = crossing(&old, new) {
            let origin = joined(&under(&source), Part::Index(from));
            self.value(&origin, &old[&source][from], &new[target][to]);
            old[&source].as_array_mut().map(|it| it.remove(from));
            if !old.contains_key(target) {
                self.push(under(target), Action::Add(json!([])));
            }
            let Json::Array(list) = old.entry(target).or_insert(json!([])) else { break };
            let index = to.min(list.len());
            list.insert(index, new[target][to].clone());
            self.push(joined(&under(target), Part::Index(index)), Action::Move(origin));
        }
        let mut lost = old.iter().filter(|(key, _)| !new.contains_key(*key)).collect_vec();
        for (key, value) in new {
            if let Some(own) = old.get(key) {
                self.value(&under(key), own, value);
            } else if let Some(at) = lost.iter().position(|(_, own)| *own == value) {
                self.push(under(key), Action::Move(under(lost.remove(at).0)));
            } else {
                self.push(under(key), Action::Add(value.clone()));
            }
        }
        lost.into_iter().for_each(|(key, _)| self.push(under(key), Action::Remove));
    }

    fn list(&mut self, path: &[Part], old: &[Json], new: &[Json]) {
        let under = |index: usize| joined(path, Part::Index(index));
        let origins = origins(old, new);
        for (item, origin) in new.iter().zip(&origins) {
            origin.iter().for_each(|&at| self.value(&under(at), &old[at], item));
        }
        let (kept, lost): (Vec<_>, Vec<_>) = (0..old.len()).map(Some).partition(|it| origins.contains(it));
        lost.into_iter().flatten().rev().for_each(|at| self.push(under(at), Action::Remove));
        let mut order = kept;
        for (index, origin) in origins.into_iter().enumerate() {
            match order.iter().position(|it| origin.is_some() && *it == origin) {
                Some(at) if at == index => continue,
                Some(at) => {
                    order.remove(at);
                    self.push(under(index), Action::Move(under(at)));
                }
                None => self.push(under(index), Action::Add(new[index].clone())),
            }
            order.insert(index, origin);
        }
    }
}

/// For each new item, the old one that it was.
fn origins(old: &[Json], new: &[Json]) -> Vec<Option<usize>> {
    let same_start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[same_start..].iter().rev().zip(new[same_start..].iter().rev());
    let same_end = ends.take_while(|(a, b)| a == b).count();
    let at_an_end = |index: usize| match index < same_start {
        true => Some(index),
        false => (index >= new.len() - same_end).then(|| index + old.len() - new.len()),
    };
    let mut origins = (0..new.len()).map(at_an_end).collect_vec();
    let mut free = (same_start..old.len() - same_end).collect_vec();
    let likenesses: [&dyn Fn(usize, usize) -> bool; 4] = [
        &|from, to| old[from] == new[to],
        &|from, to| is_within(&old[from], &new[to]),
        &|from, to| are_namesakes(&old[from], &new[to]),
        &|from, to| from == to && old.len() == new.len(),
    ];
    for is_like in likenesses {
        for (to, origin) in origins.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
            *origin = free.iter().position(|&from| is_like(from, to)).map(|at| free.remove(at));
        }
    }
    origins
}

/// As an item is within itself with its defaults.
fn is_within(part: &Json, whole: &Json) -> bool {
    match (part, whole) {
        (Json::Object(part), Json::Object(whole)) => {
            part.iter().all(|(key, it)| whole.get(key).is_some_and(|own| is_within(it, own)))
        }
        _ => part == whole,
    }
}

fn are_namesakes(one: &Json, other: &Json) -> bool {
    one["name"].is_string() && one["name"] == other["name"]
}

/// An item that leaves one list of a map for another.
fn crossing<'a>(old: &Entries, new: &'a Entries) -> Option<(Slot<String>, Slot<&'a str>)> {
    fn strangers<'a>(own: &'a Entries, other: &Entries) -> Vec<(&'a str, usize, &'a Json)> {
        let lists =
            own.iter().filter(|(key, list)| other.get(*key).is_none_or(|it| it.is_array() && it != *list));
        let all = lists
            .flat_map(|(key, list)| items(list).iter().enumerate().map(move |(at, it)| (&**key, at, it)));
        let is_in = |key: &str, item: &Json| {
            other.get(key).is_some_and(|list| items(list).iter().any(|it| are_namesakes(it, item)))
        };
        all.filter(|(key, _, item)| !is_in(key, item)).collect()
    }
    let mut pairs = strangers(old, new).into_iter().cartesian_product(strangers(new, old));
    let ((source, from, _), (target, to, _)) =
        pairs.find(|(lost, gained)| are_namesakes(lost.2, gained.2))?;
    Some(((source.to_owned(), from), (target, to)))
}
