//! A recording, cut into beats: the places where the story stops for a key.

use super::contrast::{Exhibit, exhibits};
use super::recording::{CaseState, Recording};
use crate::model::{Phase, StepReport};

#[derive(Debug)]
pub(super) struct Beat {
    /// The case that this belongs to or leads up to; one past the last for [`Scene::End`].
    pub take: usize,
    pub scene: Scene,
}

/// A number is an index into the take's steps.
#[derive(Debug)]
pub(super) enum Scene {
    About(String),
    Title,
    Exhibit(usize, Exhibit),
    Ask(usize),
    Step(usize),
    Verdict,
    End,
}

/// Beats are only ever added, so a position stays valid while the recording grows.
#[derive(Debug, Default)]
pub(super) struct Script {
    pub beats: Vec<Beat>,
    scenario: Option<String>,
    take: usize,
    /// The next step of `take` to cut; none before its title.
    step: Option<usize>,
    /// How this take differs from the pitfall has been shown.
    contrasted: bool,
}

impl Script {
    pub fn extend(&mut self, recording: &Recording) {
        if self.beats.is_empty() {
            self.open(recording.scenarios.keys().next().map_or("", String::as_str));
        }
        while let Some(take) = recording.takes.get(self.take) {
            if self.step.is_none() {
                self.open(take.case.scenario());
                self.push(Scene::Title);
            }
            for index in self.step.unwrap_or(0)..take.steps().len() {
                self.cut(recording, index);
            }
            self.step = Some(take.steps().len());
            if take.state == CaseState::Running {
                return;
            }
            self.push(Scene::Verdict);
            (self.take, self.step, self.contrasted) = (self.take + 1, None, false);
        }
        if recording.complete && !matches!(self.beats.last(), Some(Beat { scene: Scene::End, .. })) {
            self.push(Scene::End);
        }
    }

    fn open(&mut self, scenario: &str) {
        if self.scenario.as_deref() != Some(scenario) {
            self.scenario = Some(scenario.to_owned());
            self.push(Scene::About(scenario.to_owned()));
        }
    }

    fn cut(&mut self, recording: &Recording, index: usize) {
        let step = &recording.takes[self.take].case.steps[index];
        let exhibits = exhibits(&recording.takes[..=self.take], index, self.contrasted);
        if exhibits.is_empty() && (is_bookkeeping(step) || is_familiar(recording, self.take, step)) {
            return;
        }
        for exhibit in exhibits {
            self.contrasted |= exhibit.against_pitfall;
            self.push(Scene::Exhibit(index, exhibit));
        }
        if step.ask.is_some() {
            self.push(Scene::Ask(index));
        }
        self.push(Scene::Step(index));
    }

    fn push(&mut self, scene: Scene) {
        self.beats.push(Beat { take: self.take, scene });
    }
}

/// A step that tells the audience nothing, or nothing that the verdict will not.
pub(super) fn is_bookkeeping(step: &StepReport) -> bool {
    step.is_only_values() && step.say.is_none() && step.ask.is_none()
}

/// Set-up that the audience has sat through in the case before.
fn is_familiar(recording: &Recording, take: usize, step: &StepReport) -> bool {
    let [.., previous, this] = &recording.takes[..=take] else { return false };
    step.phase == Phase::Setup
        && previous.case.scenario() == this.case.scenario()
        && previous.steps().iter().any(|seen| seen.phase == Phase::Setup && seen.text == step.text)
}
