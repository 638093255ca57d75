//! The watch core, without a cluster.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value as Json, json};

use super::limits::{Broken, LIMITS, Limits};
use super::progress::{Message, Next, Progress};
use super::state::key;
use super::target::Listing;
use super::{Resource, State};

fn object(name: u8, version: usize) -> Json {
    json!({"metadata": {"name": format!("o{name}"), "resourceVersion": version.to_string()}})
}

fn listing(objects: Vec<Json>, version: usize) -> Listing {
    Listing { resource: Some(Resource::core("things", "Thing", true)), objects, version: version.to_string() }
}

#[test]
fn a_named_target_is_its_object_or_null() {
    assert!(State::new(Vec::new(), true).value().is_null());
    assert_eq!(State::new(vec![object(1, 7)], true).value().to_json(), object(1, 7));
    assert_eq!(State::new(Vec::new(), false).value().to_json(), json!([]));
}

#[test]
fn the_present_is_reached_by_its_version_where_that_is_a_number() {
    let mut progress = Progress::new(&listing(Vec::new(), 9), LIMITS);
    let reached = ["99", "100", "101", "abc"].map(|version| {
        progress.take(Message::Bookmark(version.into()));
        progress.has_reached(&listing(Vec::new(), 100))
    });
    assert_eq!(reached, [false, true, true, false]);
}

#[test]
fn each_limit_ends_the_watch_and_says_so() {
    let broken_after = |limits, name: fn(usize) -> u8| {
        let mut progress = Progress::new(&listing(Vec::new(), 0), limits);
        (1..100).find_map(|version| {
            progress.take(Message::update(object(name(version), version), false));
            Some((version, progress.broken.as_ref()?.to_string()))
        })
    };
    let [one, many]: [fn(usize) -> u8; 2] = [|_| 0, |version| version as u8];
    let size = super::limits::size(&object(1, 1));
    assert_eq!(broken_after(Limits { objects: 3, bytes: 3 * size, ..LIMITS }, one), None);
    for (limits, name, words) in [
        (Limits { objects: 3, ..LIMITS }, many, "holds more than the limit of 3 objects"),
        (Limits { bytes: 3 * size, ..LIMITS }, many, "narrow it with a selector"),
        (Limits { changes: 3, ..LIMITS }, one, "to be judged than the limit of 3"),
        (Limits { change_bytes: 3 * size, ..LIMITS }, one, "look back less far"),
    ] {
        let (version, why) = broken_after(limits, name).unwrap();
        assert!(version == 4 && why.contains(words), "{version} {why}");
    }
}

#[test]
fn a_type_may_go_and_come_only_while_it_has_no_objects() {
    let mut progress = Progress::new(&listing(Vec::new(), 1), LIMITS);
    progress.take(Message::Listed(Listing::default()));
    assert!(progress.resource.is_none());
    progress.take(Message::Listed(listing(Vec::new(), 7)));
    assert!(progress.resource.is_some() && progress.version == "7" && progress.broken.is_none());

    for (before, after) in [(vec![object(1, 1)], Vec::new()), (Vec::new(), vec![object(1, 2)])] {
        let mut progress = Progress::new(&listing(before, 1), LIMITS);
        progress.take(Message::Listed(listing(after, 2)));
        assert!(matches!(progress.broken, Some(Broken::Lost(_))));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(128) })]

    /// However far the reader lags, and wherever the changes wait meanwhile.
    #[test]
    fn the_reader_sees_what_a_list_would_have_shown_after_each_write(
        writes in prop::collection::vec((0..6_u8, any::<bool>(), 0..3_usize), 0..40),
        in_memory in 0..400_usize,
        looks_back in any::<bool>(),
        end in 0..40_usize,
    ) {
        let mut progress = Progress::new(&listing(Vec::new(), 0), Limits { in_memory, ..LIMITS });
        let read = |progress: &mut Progress, state: &mut State, most: usize| -> Vec<Json> {
            let updates = std::iter::from_fn(|| progress.backlog.next(Some(end as u128)).unwrap()).take(most);
            updates.map(|update| { state.apply(&update); state.value().to_json() }).collect()
        };
        if looks_back {
            progress.backlog.rewind();
        }
        let (mut state, mut store, mut lists, mut seen) = (State::new(Vec::new(), false), Vec::new(), Vec::new(), Vec::new());
        for (version, (name, gone, reads)) in (1..).zip(writes) {
            let (written, before) = (object(name, version), store.clone());
            store.retain(|other| key(other) != key(&written));
            store.extend((!gone).then(|| written.clone()));
            store.sort_by_key(key);
            lists.extend((version <= end).then(|| Json::from(store.clone())));

            progress.take(Message::update(written, gone));
            prop_assert!(progress.shows_the_same_as(&listing(store.clone(), version)));
            prop_assert_eq!(progress.shows_the_same_as(&listing(before.clone(), version)), before == store);
            seen.extend(read(&mut progress, &mut state, reads));
        }
        seen.extend(read(&mut progress, &mut state, usize::MAX));
        prop_assert_eq!(&seen, &lists);
        if looks_back {
            progress.backlog.rewind();
            prop_assert_eq!(read(&mut progress, &mut State::new(Vec::new(), false), usize::MAX), lists);
        }
    }

    /// A write to a name above 3 is one that the watch does not select.
    #[test]
    fn the_lists_of_each_version_give_every_state_that_a_watch_would_have(writes in prop::collection::vec((0..6_u8, any::<bool>()), 0..40)) {
        let (mut before, mut state) = (listing(Vec::new(), 0), State::new(Vec::new(), false));
        let mut progress = Progress::new(&before, LIMITS);
        for (version, (name, gone)) in (1..).zip(writes) {
            let mut store = before.objects.clone();
            store.retain(|other| key(other) != key(&object(name, 0)));
            store.extend((!gone && name <= 3).then(|| object(name, version)));
            store.sort_by_key(key);
            let after = listing(store, version);
            Message::between(&before, &after).into_iter().for_each(|message| progress.take(message));
            prop_assert!(progress.backlog.next(Some(version as u128 - 1)).unwrap().is_none());
            let updates = std::iter::from_fn(|| progress.backlog.next(None).unwrap()).inspect(|it| state.apply(it)).count();
            prop_assert_eq!(updates, usize::from(before.objects != after.objects));
            prop_assert_eq!(state.value().to_json(), Json::from(after.objects.clone()));
            prop_assert!(progress.has_reached(&after));
            before = after;
        }
    }

    /// Versions are shared with objects that the watch does not select, and the server forgets old ones.
    #[test]
    fn a_watch_resumes_without_a_gap_or_a_repeat_or_says_that_it_expired(events in prop::collection::vec(0..7_u8, 0..60)) {
        let mut progress = Progress::new(&listing(Vec::new(), 0), LIMITS);
        // The server's writes, its version, the oldest from which it can resume, and where its connection is.
        let (mut log, mut now, mut oldest, mut sent) = (Vec::new(), 0, 0, 0);
        let mut seen = Vec::new();
        for event in events {
            match event {
                0 | 1 => { now += 1; log.push(now) }
                2 => now += 1,
                3 | 4 => match log.iter().find(|version| **version > sent) {
                    Some(&version) => { sent = version; progress.take(Message::update(object(0, version), false)) }
                    None => { sent = now; progress.take(Message::Bookmark(now.to_string())) }
                },
                5 => oldest = now.saturating_sub(3),
                _ => {
                    prop_assert_eq!([None, Some(429), Some(500)].map(|it| progress.after(it)), [const { Next::Resume }; 3]);
                    sent = progress.version.parse().unwrap();
                    if sent < oldest {
                        prop_assert_eq!(progress.after(Some(410)), Next::Expire);
                        progress.take(Message::Broken(Broken::Lost(String::new())));
                        sent = oldest;
                    }
                }
            }
            let updates = std::iter::from_fn(|| progress.backlog.next(None).unwrap());
            seen.extend(updates.map(|update| super::target::version(&update.object).parse::<usize>().unwrap()));
            prop_assert!(log.starts_with(&seen));
            let is_present = progress.has_reached(&listing(Vec::new(), now));
            prop_assert!(!is_present || seen == log);
            prop_assert!(is_present || sent < now || progress.broken.is_some());
        }
    }
}
