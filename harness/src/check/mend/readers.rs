//! Where the steps on an object are written, and which other objects get their values from there.

use std::collections::HashMap;
use std::path::PathBuf;

use itertools::Itertools;

use super::lookups::Lookups;
use super::step::{Action, Step, pointer};
use crate::check::environment::{Environment, Position};
use crate::check::input::{Manifest, Origin, real};
use crate::check::trace::{Question, Written, trace};
use crate::expr::like::Part;
use crate::object::Identity;

/// The paths whose places a step needs: its own, and then the one that it moves from.
///
/// To add, remove or move an item is a change of its list, and to rename a key is one of its map.
pub fn asked(step: &Step) -> impl Iterator<Item = &[Part]> {
    let is_of_the_value = match step.action {
        Action::Replace(_) => true,
        Action::Add(_) | Action::Remove => matches!(step.path.last(), Some(Part::Key(_))),
        Action::Move(_) => false,
    };
    let paths = [step.path.as_slice()].into_iter().chain(step.from());
    paths.map(move |it| if is_of_the_value { it } else { &it[..it.len() - 1] })
}

/// With the paths of its `places`, of which it has one for each that is `asked`.
pub fn as_written(step: &Step, places: &[Written]) -> Option<Step> {
    let mut places = asked(step).zip(places);
    step.rerouted(|path| places.next().map(|(asked, place)| [&place.path, &path[asked.len()..]].concat()))
}

/// The real path of an object's file or template, its line, and who it is there.
type Source = (PathBuf, Option<usize>, Option<Identity>);

pub struct Readers<'a> {
    environments: &'a [Environment],
    real: HashMap<&'a str, PathBuf>,
    twins: HashMap<Source, Vec<Position>>,
    places: HashMap<(Position, String), Option<Written>>,
    by_place: HashMap<(PathBuf, usize, String), Vec<Position>>,
    lookups: Lookups,
}

impl<'a> Readers<'a> {
    pub fn new(environments: &'a [Environment]) -> Self {
        let names = manifests(environments).map(|(_, it)| it.file.as_str()).dedup().unique();
        let real = names.map(|it| (it, real(it.as_ref()))).collect();
        let (twins, places, by_place, lookups) = Default::default();
        let mut readers = Self { environments, real, twins, places, by_place, lookups };
        readers.twins = manifests(environments).map(|(at, it)| (readers.source(it), at)).into_group_map();
        readers
    }

    fn source(&self, manifest: &Manifest) -> Source {
        let identity = manifest.text.as_ref().map(|it| Identity::of(&it.json, None));
        (self.real[manifest.file.as_str()].clone(), manifest.line(&[]), identity)
    }

    /// The objects that are made from the same text as this one, itself too.
    pub fn twins(&self, of: Position) -> &[Position] {
        &self.twins[&self.source(of.of(self.environments))]
    }

    /// Whether a kustomization reads what the step changes, in this object or in a twin.
    pub fn is_looked_up(&mut self, of: Position, step: &Step) -> bool {
        let twins = &self.twins[&self.source(of.of(self.environments))];
        twins.iter().any(|twin| asked(step).any(|it| self.lookups.read(twin.of(self.environments), it)))
    }

    /// The objects that a patch may have changed.
    pub fn built(&self) -> Vec<Position> {
        manifests(self.environments)
            .filter(|(_, it)| it.from == Origin::Kustomize)
            .map(|(at, _)| at)
            .collect()
    }

    pub fn is_own_file(&self, of: Position, place: &Written) -> bool {
        let name = of.of(self.environments).file.as_str();
        place.file == *name || real(&place.file) == self.real[name]
    }

    /// Finds the places that are not known yet.
    pub async fn ask(&mut self, questions: Vec<(Position, &[Part])>) {
        let keyed = questions.into_iter().map(|(at, path)| ((at, pointer(path)), path));
        let new = keyed.filter(|(key, _)| !self.places.contains_key(key)).unique_by(|(key, _)| key.clone());
        let new = new.collect_vec();
        let asked = new.iter().map(|((at, _), path)| Question { manifest: at.of(self.environments), path });
        let traces = trace(&asked.collect_vec()).await;
        for ((key, _), trace) in new.into_iter().zip(traces) {
            if let Some(place) = trace.written.as_ref().filter(|it| !self.is_own_file(key.0, it)) {
                self.by_place.entry(name(place)).or_default().push(key.0);
            }
            self.places.insert(key, trace.written);
        }
    }

    /// One for each of the step's `asked` paths.
    pub fn places(&self, of: Position, step: &Step) -> Option<Vec<Written>> {
        asked(step).map(|path| self.place(of, path).cloned()).collect()
    }

    pub fn place(&self, of: Position, path: &[Part]) -> Option<&Written> {
        self.places.get(&(of, pointer(path)))?.as_ref()
    }

    /// Those that are known to read a place that is not in their own file.
    pub fn of_place(&self, place: &Written) -> &[Position] {
        self.by_place.get(&name(place)).map_or(&[], Vec::as_slice)
    }
}

pub fn is_same(one: &Written, other: &Written) -> bool {
    one == other || name(one) == name(other)
}

fn name(place: &Written) -> (PathBuf, usize, String) {
    (real(&place.file), place.line, pointer(&place.path))
}

fn manifests(all: &[Environment]) -> impl Iterator<Item = (Position, &Manifest)> {
    Position::all(all).map(|it| (it, it.of(all)))
}
