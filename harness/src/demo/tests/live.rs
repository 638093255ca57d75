use std::sync::Arc;
use std::sync::mpsc::{self, Sender};

use serde_json::{Value, from_value, json};
use tokio::sync::Semaphore;

use super::super::keys::{Action, Aside};
use super::super::{LiveRun, Playback, Recording};
use super::{BY_HAND, Screen, look};
use crate::model::{Attempt, CaseReport, Event};

/// A screen, and the run's end of its feed.
struct Class {
    screen: Screen,
    run: Sender<Event>,
    hold: Arc<Semaphore>,
    case: CaseReport,
}

impl Class {
    fn new() -> Self {
        let ((run, events), hold) = (mpsc::channel(), Arc::new(Semaphore::new(0)));
        let recording = Recording::live([("s".to_owned(), Default::default())].into());
        let screen =
            Screen::new(Playback::new(recording, Some(LiveRun { events, hold: hold.clone() }), BY_HAND));
        Self { screen, run, hold, case: CaseReport::default() }
    }

    fn start(&mut self, name: &str) {
        let case =
            json!({"id": format!("s::{name}"), "outcome": "passed", "namespace": name, "watches": [{}]});
        self.case = from_value(case).unwrap();
        self.run.send(Event::CaseStarted(Box::new(self.case.clone()))).unwrap();
    }

    fn attempt(&self) -> Attempt {
        Attempt { id: self.case.id.clone(), number: 1 }
    }

    fn step(&mut self, step: Value) {
        let step: Box<_> = from_value(step).unwrap();
        self.run.send(Event::StepStarted(self.attempt(), Box::clone(&step))).unwrap();
        if step.ended.is_some() {
            self.case.steps.push(*step.clone());
            self.run.send(Event::StepEnded(self.attempt(), step)).unwrap();
        }
    }

    fn pod(&mut self, at: f64, state: &str) {
        let change = json!({"at": at, "kind": "Pod", "object": "old", "node": "worker", "state": state});
        self.case.timeline.push(from_value(change.clone()).unwrap());
        self.run.send(Event::Changed(self.attempt(), from_value(change).unwrap())).unwrap();
    }

    fn judge(&mut self) {
        self.run.send(Event::CaseHeld(Box::new(self.case.clone()))).unwrap();
    }

    fn after(&mut self, seconds: f64) -> String {
        self.screen.tick(seconds);
        look(&mut self.screen, 80, 24)
    }

    fn press(&mut self, action: Action) -> String {
        self.screen.tick(0.0);
        self.screen.act(action);
        self.after(0.0)
    }
}

#[test]
fn a_short_lived_state_waits_for_a_trainer_who_talks() {
    let mut class = Class::new();
    class.start("a");
    class.pod(0.0, "Terminating");
    class.step(json!({"verb": "eventually", "assertion": true, "ask": "How long?", "say": "It goes.", "ended": 10, "ok": true}));
    class.pod(10.0, "Deleted");
    class.judge();
    class.press(Action::Next);
    class.press(Action::Next);

    let asking = class.after(300.0);
    assert!(asking.contains("How long?") && asking.contains("Terminating"), "{asking}");
    class.press(Action::Next);
    let waiting = class.after(9.0);
    assert!(waiting.contains("Terminating") && !waiting.contains("It goes."), "{waiting}");
    let done = class.after(1.0);
    assert!(done.contains("Deleted") && done.contains("✓ It goes. (after 10.0s)"), "{done}");
    assert!(class.press(Action::Back).contains("Terminating"));
}

#[test]
fn a_case_is_let_go_once_and_only_when_it_is_left() {
    let mut class = Class::new();
    class.start("a");
    class.judge();
    class.press(Action::Next);
    assert!(class.press(Action::Next).contains("It is so"));
    assert_eq!(class.hold.available_permits(), 0);

    assert!(class.press(Action::Next).contains("waiting: cleaning up"));
    for action in [Action::Next, Action::Back, Action::Back, Action::NextCase] {
        class.press(action);
    }
    assert_eq!(class.hold.available_permits(), 1);
    class.start("b");
    assert!(class.after(0.0).contains("s::b"));
    assert_eq!(class.hold.available_permits(), 1);
}

#[test]
fn a_case_that_was_never_held_leaves_no_permit_over() {
    let mut class = Class::new();
    class.start("a");
    class.run.send(Event::CaseEnded(Box::new(class.case.clone()))).unwrap();
    class.start("b");
    class.judge();
    class.press(Action::Next);
    assert!(class.press(Action::NextCase).contains("s::b"));
    assert_eq!(class.hold.available_permits(), 0);
}

#[test]
fn the_display_never_runs_ahead_of_the_cluster() {
    let mut class = Class::new();
    class.start("a");
    class.step(json!({"verb": "sleep", "text": "1m"}));
    for action in [Action::Next, Action::Next, Action::Faster] {
        class.press(action);
    }
    assert!(class.after(3.0).contains("… 3s"));
    assert!(class.press(Action::Next).contains("… 3s"));
    class.pod(3.5, "Running");
    assert!(class.after(1.0).contains("Running"));
}

#[test]
fn the_namespace_at_hand_is_the_one_that_exists() {
    let mut class = Class::new();
    let (kubeconfig, kubectl) = ("/my files/config".into(), "kubectl".into());
    let (cluster, settings) = Default::default();
    class.run.send(Event::ClusterReady { cluster, settings, attempts: 1, kubeconfig, kubectl }).unwrap();
    class.start("a");
    let shown = class.press(Action::Open(Aside::Cluster));
    assert!(shown.contains("kubectl --kubeconfig '/my files/config' -n a \"$@\""), "{shown}");
    class.run.send(Event::CaseEnded(Box::new(class.case.clone()))).unwrap();
    assert!(!class.after(0.0).contains("-n a"));
}

#[test]
fn a_run_that_vanishes_ends_the_story() {
    let mut class = Class::new();
    class.press(Action::Next);
    class.run = mpsc::channel().0;
    assert!(class.after(0.0).contains("error: the run ended unexpectedly"));
}
