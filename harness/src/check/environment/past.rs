//! Which earlier object is an object's past.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;

use super::{Environment, Position};
use crate::check::input::{Home, Manifest};
use crate::model::{Gap, NotJudged};
use crate::object::Identity;

/// What was there before a change.
#[derive(Clone, Debug, Default)]
pub struct Past {
    pub environments: Vec<Environment>,
    /// For an object of today, which of the earlier ones it was.
    pub of: HashMap<Position, Position>,
}

impl Past {
    /// For a single environment, whose objects were those of the same identity.
    pub fn of_one(now: &Environment, before: Vec<Manifest>) -> Self {
        let position = |manifest: usize| Position { environment: 0, manifest };
        let earlier: HashMap<Identity, usize> =
            before.iter().enumerate().map(|(at, it)| (it.identity(), at)).collect();
        let pairs = now.manifests.iter().enumerate();
        let of = pairs.filter_map(|(at, it)| Some((position(at), position(*earlier.get(&it.identity())?))));
        Self { of: of.collect(), environments: vec![Environment::new(&now.name, before, now.version)] }
    }

    /// It is the one of its identity at the same home. Else it has moved, and is one that is not at its own any more.
    ///
    /// `today` gives the path that an earlier home has now.
    pub fn new(
        now: &[Environment],
        before: Vec<Environment>,
        today: impl Fn(&str) -> String,
        not_judged: &mut Vec<NotJudged>,
    ) -> Self {
        let moved = |home: &Home| Home { file: today(&home.file).into(), ..home.clone() };
        let mut at_home: HashMap<(Home, Identity), Vec<Position>> = HashMap::new();
        for position in Position::all(&before) {
            for home in &homes(&before, position) {
                at_home.entry((moved(home), position.of(&before).identity())).or_default().push(position);
            }
        }
        let (mut of, mut left): (HashMap<Position, Position>, Vec<Position>) = Default::default();
        let mut stayed: HashSet<Position> = HashSet::new();
        for position in Position::all(now).filter(|_| !before.is_empty()) {
            let (manifest, homes) = (position.of(now), homes(now, position));
            let earlier =
                homes.iter().filter_map(|it| at_home.get(&(it.clone(), manifest.identity()))).flatten();
            stayed.extend(earlier.clone());
            // A file may have it twice, and be in several environments.
            let likeness = |it: &&Position| {
                (
                    it.of(&before).json == manifest.json && homes.len() == 1,
                    before[it.environment].name == now[position.environment].name,
                    it.of(&before).json != manifest.json,
                )
            };
            match earlier.max_by_key(likeness) {
                Some(&earlier) => _ = of.insert(position, earlier),
                None => left.extend((!homes.is_empty()).then_some(position)),
            }
        }
        // What one environment loses and another gains has not moved.
        let lasting: HashSet<&Home> = now.iter().flat_map(|it| &it.homes).collect();
        let is_free = |it: &Position| {
            let own = &before[it.environment];
            !stayed.contains(it)
                && !homes(&before, *it).is_empty()
                && !own.homes.iter().any(|it| lasting.contains(&moved(it)))
        };
        let free = Position::all(&before).filter(is_free).into_group_map_by(|it| it.of(&before).identity());
        for position in left {
            let (manifest, home) = (position.of(now), &homes(now, position)[0]);
            let Some(all) = free.get(&manifest.identity()) else { continue };
            let all = all.iter().map(|it| (it, homes(&before, *it).swap_remove(0)));
            let nearest = all
                .filter(|(_, it)| {
                    home.cluster.as_ref().zip(it.cluster.as_ref()).is_none_or(|(own, it)| own == it)
                })
                .max_set_by_key(|(_, it)| nearness(home, it));
            let nearest = nearest.into_iter().map(|(it, _)| it).collect_vec();
            let same = nearest.iter().find(|it| it.of(&before).json == manifest.json);
            match same
                .or(nearest.first().filter(|_| nearest.iter().map(|it| &it.of(&before).json).all_equal()))
            {
                Some(&&earlier) => _ = of.insert(position, earlier),
                None if nearest.is_empty() => {}
                None => {
                    let Identity { kind, name, .. } = manifest.identity();
                    let why = format!(
                        "{} earlier objects of that name differ, and it may be any of them",
                        nearest.len()
                    );
                    not_judged.push(Gap::Past.of(format!("{kind} {name}"), &manifest.file, why));
                }
            }
        }
        Self { environments: before, of }
    }
}

fn homes(all: &[Environment], position: Position) -> Vec<Home> {
    let environment = &all[position.environment];
    match environment.is_inferred {
        true => vec![Home { file: Arc::clone(&position.of(all).home), ..Home::default() }],
        false => environment.homes.clone(),
    }
}

/// How many words the two share.
fn nearness(own: &Home, other: &Home) -> usize {
    own.words().unique().filter(|word| other.words().contains(word)).count()
}
