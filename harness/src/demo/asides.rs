//! The pages that keys open.

use ratatui::style::{Style, Stylize};

use super::keys::{Aside, HELP};
use super::page::Page;
use super::playback::Playback;
use super::recording::{Access, CaseState};
use super::script::Scene;
use super::{objects, shell};
use crate::model::CommandReport;

impl Aside {
    pub fn write(self, page: &mut Page, playback: &Playback) {
        match (self, playback.take()) {
            (Self::Keys, _) => {
                for (keys, meaning) in HELP {
                    page.flow(format!("{keys:>14}  ").cyan().bold(), [meaning.into()]);
                }
            }
            (Self::Cluster, _) => cluster(page, playback),
            (Self::Command, _) => command(page, playback),
            (Self::Objects, Some(take)) => objects::in_full(page, &take.case, playback.shown()),
            (Self::Objects, None) => {}
        }
        if page.lines.is_empty() {
            page.flow("".into(), ["Nothing yet.".into()]);
        }
    }
}

fn cluster(page: &mut Page, playback: &Playback) {
    let recording = &playback.recording;
    let say = |page: &mut Page, text: &str| {
        page.flow("".into(), [text.into()]);
        page.gap();
    };
    match &recording.access {
        Access::Saved { .. } => {
            say(page, &format!("This is a recording of {}: no cluster runs.", recording.clusters()))
        }
        Access::Starting => say(page, "The cluster has not started yet."),
        Access::Live { .. } if recording.complete => {
            say(page, "The run is over, and its namespaces are gone.")
        }
        Access::Live { kubeconfig, kubectl } => {
            let present = recording.takes.last().filter(|take| take.state != CaseState::Ended);
            let namespace = present.and_then(|take| take.case.namespace.as_deref());
            let [kubeconfig, kubectl] = [kubeconfig, kubectl].map(|path| path.to_string_lossy());
            let mut words = vec![&*kubectl, "--kubeconfig", &kubeconfig];
            words.extend(namespace.into_iter().flat_map(|namespace| ["-n", namespace]));
            say(page, "In another terminal:");
            paste(page, &format!("k() {{ {} \"$@\"; }}", shell_words::join(words)));
            paste(page, "k get pods -o wide");
            page.gap();
            if let Some(name) = present.map(|take| take.case.name()) {
                say(page, &format!("The namespace of {name} stays until you go on to the next case."));
                say(page, "The cluster does not wait for this screen, so it may be further on.");
            }
        }
    }
    recording.notices.iter().for_each(|notice| say(page, notice));
}

pub(super) fn last_command(playback: &Playback) -> Option<&CommandReport> {
    let take = playback.take()?;
    let steps = match playback.beat().scene {
        Scene::Exhibit(step, _) | Scene::Ask(step) | Scene::Step(step) => &take.case.steps[..=step],
        Scene::Verdict => take.steps(),
        _ => &[],
    };
    steps.iter().rev().find_map(|step| step.command.as_ref())
}

fn command(page: &mut Page, playback: &Playback) {
    let Some(whole) = last_command(playback).map(shell::pasteable) else { return };
    match whole.split_once("EOF'\n") {
        Some((opening, document)) => {
            paste(page, &format!("{opening}EOF'"));
            page.verbatim("", document, Style::new());
        }
        None => paste(page, &whole),
    }
}

fn paste(page: &mut Page, line: &str) {
    page.verbatim("", &shell::fold(line, page.width).join("\n"), Style::new().cyan().bold());
}
