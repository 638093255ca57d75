use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::super::keys::{Action, Aside};
use super::super::{Pace, Playback, Recording};
use super::{BY_HAND, Screen, case, kubectl, look, saved, told};
use crate::report::tests::sample::filled_with;

const HOSTILE: &str = "a\x1b[2J\x1b]0;title\x07\u{9b}31m\r\u{202e}`界\n\n\tb";

const ACTIONS: [Action; 13] = [
    Action::Next,
    Action::Next,
    Action::Next,
    Action::Back,
    Action::SkipWait,
    Action::NextCase,
    Action::PreviousCase,
    Action::Auto,
    Action::Scroll(1),
    Action::Scroll(-1),
    Action::Open(Aside::Command),
    Action::Open(Aside::Objects),
    Action::Open(Aside::Cluster),
];

fn is_harmless(text: &str) -> bool {
    text.chars().all(|c| c == '\n' || !(c.is_control() || c == '\u{202e}'))
}

#[test]
fn control_characters_do_not_reach_a_pipe() {
    let text = told(Recording::saved(filled_with(HOSTILE), &[]).unwrap());
    assert!(is_harmless(&text) && text.contains('界'), "{text:?}");
}

/// The screens of a case with this step, each after a key.
fn screens<const N: usize>(step: serde_json::Value) -> [String; N] {
    let mut screen = Screen::new(Playback::new(saved(&[case("a", "check", &[step])]), None, BY_HAND));
    std::array::from_fn(|_| {
        screen.act(Action::Next);
        look(&mut screen, 80, 24)
    })
}

#[test]
fn a_long_manifest_is_paged_before_the_story_goes_on() {
    let manifest: String = (1..=30).map(|n| format!("line{n}: x\n")).collect();
    let [_title, top, bottom, step] = screens(kubectl("apply -f -", Some(&manifest)));
    assert!(top.contains("line1:") && !top.contains("line30:") && top.contains("↓ more"), "{top}");
    assert!(bottom.contains("line30:") && !bottom.contains("↓ more"), "{bottom}");
    assert!(step.contains("$ kubectl apply -f -"), "{step}");
}

#[test]
fn long_lines_break_between_words_and_a_repeated_one_is_counted() {
    let waiting =
        "Waiting for deployment \"worker\" rollout to finish: 1 old replicas are pending termination...\n";
    let mut step = kubectl("apply -f -", Some(&format!("command: {}", "unbreakable ".repeat(9))));
    step["command"]["stdout"] = waiting.repeat(3).into();
    let [_title, manifest, step] = screens(step);
    assert_eq!(manifest.matches("unbreakable").count(), 9, "{manifest}");
    assert!(step.matches("Waiting").count() == 1 && step.contains("termination... (3 times)"), "{step}");
}

#[test]
fn an_object_is_listed_once_while_any_watch_holds_it() {
    let change = |at, watch, health, state| json!({"at": at, "watch": watch, "kind": "Pod", "object": "p", "health": health, "state": state});
    let mut case = case("a", "check", &[json!({"verb": "sleep", "ended": 3, "ok": true})]);
    case["timeline"] = json!([
        change(1, "all", "good", "Running"),
        change(1, "some", "good", "Running"),
        change(2, "some", "gone", "deleted")
    ]);
    let text = told(saved(&[case]));
    assert_eq!((text.matches("Running").count(), text.matches("deleted").count()), (1, 0), "{text}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_report_size_or_key_breaks_the_screen(
        times in prop::array::uniform2(prop::sample::select(vec![-1e308, -1.0, 0.0, 2.0, 1e308])),
        moves in prop::collection::vec((prop::sample::select(&ACTIONS), 0..140u16, 0..30u16), 30),
    ) {
        let mut report = filled_with(HOSTILE);
        for step in report.runs.iter_mut().flat_map(|run| &mut run.cases).flat_map(|case| &mut case.steps) {
            (step.started, step.ended) = (times[0], Some(times[1]));
        }
        let recording = Recording::saved(report, &[]).unwrap();
        let mut screen = Screen::new(Playback::new(recording, None, Pace { auto: false, speed: 16.0 }));
        for (action, width, height) in moves {
            screen.act(action);
            screen.tick(0.1);
            let shown = look(&mut screen, width, height);
            prop_assert!(is_harmless(&shown), "{:?}", shown);
        }
    }
}
