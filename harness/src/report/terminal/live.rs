//! The lines that change: the cluster's progress, the counts, and each running case's step.

use std::collections::HashMap;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::model::{Attempt, CaseReport, Event, Outcome};
use crate::report::paint::Paint;
use crate::report::text::{crop, line, tally};

pub(super) struct Live {
    display: MultiProgress,
    status: Option<ProgressBar>,
    running: HashMap<Attempt, ProgressBar>,
    attempts: usize,
    ended: HashMap<Outcome, usize>,
}

impl Live {
    /// `None` unless stderr is a terminal that can redraw.
    pub fn on_stderr() -> Option<Self> {
        let display = MultiProgress::new();
        let (running, ended) = Default::default();
        (!display.is_hidden()).then_some(Self { display, status: None, running, attempts: 0, ended })
    }

    /// Takes the lines off the screen while `write` runs.
    pub fn suspend(&self, write: impl FnOnce()) {
        self.display.suspend(write);
    }

    pub fn update(&mut self, event: &Event) {
        match event {
            Event::RunStarted { attempts, .. } => {
                self.attempts = *attempts;
                self.ended.clear();
            }
            Event::Progress(text) => self.set_status(line(text)),
            Event::CaseStarted(case) => {
                self.show_counts();
                let bar =
                    self.add("  {elapsed:>4.dim} {prefix}  {wide_msg:.dim}", Duration::from_millis(500));
                bar.set_prefix(crop(&case.id, 56));
                self.running.insert(attempt(case), bar);
            }
            Event::StepStarted(attempt, step) => {
                if let Some(bar) = self.running.get(attempt) {
                    bar.set_message(format!("{} {}", step.verb, crop(&step.text, 200)));
                }
            }
            Event::CaseEnded(case) => {
                if let Some(bar) = self.running.remove(&attempt(case)) {
                    self.remove(&bar);
                }
                *self.ended.entry(case.outcome).or_default() += 1;
                self.show_counts();
            }
            Event::RunEnded(_) => self.clear(),
            _ => {}
        }
    }

    fn show_counts(&mut self) {
        let counts = tally(|outcome| self.ended.get(&outcome).copied().unwrap_or(0), Paint::stderr());
        self.set_status(format!("{}/{}  {counts}", self.ended.values().sum::<usize>(), self.attempts));
    }

    fn set_status(&mut self, text: String) {
        let template = "{spinner:.cyan} {elapsed:>4.dim} {wide_msg}";
        let bar = self.status.take().unwrap_or_else(|| self.add(template, Duration::from_millis(125)));
        bar.set_message(text);
        self.status = Some(bar);
    }

    fn add(&self, template: &str, tick: Duration) -> ProgressBar {
        let style = ProgressStyle::with_template(template).expect("the templates are constants");
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        let bar = self.display.add(bar);
        bar.enable_steady_tick(tick);
        bar
    }

    fn remove(&self, bar: &ProgressBar) {
        bar.finish_and_clear();
        self.display.remove(bar);
    }

    fn clear(&mut self) {
        for bar in std::mem::take(&mut self.running).into_values().chain(self.status.take()) {
            self.remove(&bar);
        }
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.clear();
    }
}

fn attempt(case: &CaseReport) -> Attempt {
    Attempt { id: case.id.clone(), number: case.attempt }
}
