//! Takes the known values, and credentials of a known shape or name, out of what leaves.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value as Json;

use super::Secrets;
use super::escapes::find_escaped;
use crate::model::shell::shell_line;
use crate::model::text::{hide_places, pattern};
use crate::model::{CaseReport, Change, Event, EventSink, HIDDEN, Run, Snapshot, StepReport};
use crate::spec::credential_places;

/// A signed token; the credentials in a kubeconfig, a private key or a verbose kubectl's headers; and its dump of a Secret.
/// Also the name of an alias that YAML does not know, which is what it makes of a password that starts with `*`.
static CREDENTIAL: LazyLock<Regex> = LazyLock::new(|| {
    let token = r"(?-u:eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)";
    let key = r"-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:-----END [A-Z ]*-----)?";
    let field = r#"(?-u:(?<label>(?:client-key-data|\btoken)"?: +"?|\bBearer )(?:[a-z0-9]{6}\.)?[\w+/=~-]{16,}[\w+/=.~-]*)"#;
    let dump = r"00000000  6b 38 73 00 0a .. 0a 02  76 31 12 .. 53 65 63 72.*(?:\n[ \t]*[0-9a-f]{8}  .*)*";
    pattern(&format!("{token}|{key}|{field}|{dump}|(?<alias>unknown anchor ')[^'\n]+"))
});

impl Secrets {
    pub fn hide(&self, text: &str) -> String {
        self.hidden(text).into_owned()
    }

    /// For a text with none of a case's data: it stays whole, although a password such as `postgres` is part of it.
    pub fn spared(&self, text: String) -> String {
        self.known.spared.write().insert(text.clone());
        text
    }

    /// Borrowed if there is nothing to hide.
    pub(super) fn hidden<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let values = &self.known.values;
        if !values.read().is_indexed() {
            values.write().index();
        }
        let mut found = values.read().find(text);
        if self.count() > 0 {
            found.extend(find_escaped(text, &|plain| values.read().find(plain)));
        }
        if !found.is_empty() {
            for (at, own) in self.known.spared.read().iter().flat_map(|own| text.match_indices(own.as_str()))
            {
                found.retain(|it| it.start < at || it.end > at + own.len());
            }
        }
        found.extend(credential_places(text));
        if found.is_empty() && !CREDENTIAL.is_match(text) {
            return text.into();
        }
        // A value that is found in what already stands for one must leave that whole.
        found.extend(text.match_indices(HIDDEN).map(|(at, _)| at..at + HIDDEN.len()));
        found.extend(CREDENTIAL.captures_iter(text).map(|credential| {
            let whole = credential.get_match().range();
            credential.name("label").or(credential.name("alias")).map_or(whole.start, |label| label.end())
                ..whole.end
        }));
        hide_places(text, found).into()
    }

    /// A shell line, whose words are hidden before they are quoted.
    pub fn line(&self, words: &[String]) -> String {
        shell_line(&words.iter().map(|word| self.hide(word)).collect::<Vec<_>>())
    }

    /// A sink that passes each event on, without what is known by then.
    pub fn screen(&self, events: EventSink) -> EventSink {
        let secrets = self.clone();
        EventSink::new(move |mut event| {
            match &mut event {
                Event::Progress(text) | Event::Notice(text) => secrets.scrub([text]),
                Event::StepStarted(_, step) | Event::StepEnded(_, step) => secrets.scrub_step(step),
                Event::Changed(_, change) => secrets.scrub_change(change),
                Event::Saved(_, snapshot) => secrets.scrub_snapshot(snapshot),
                Event::CaseStarted(case) | Event::CaseHeld(case) | Event::CaseEnded(case) => {
                    secrets.scrub_case(case);
                }
                Event::RunStarted { run, .. } => secrets.scrub_run(run),
                Event::RunEnded(run) => secrets.scrub_run(run),
                Event::ClusterReady { .. } => {}
            }
            events.send(event);
        })
    }

    fn scrub<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        for text in texts {
            if let Cow::Owned(hidden) = self.hidden(text) {
                *text = hidden;
            }
        }
    }

    pub fn scrub_run(&self, run: &mut Run) {
        self.scrub(&mut run.error);
        run.cases.iter_mut().for_each(|case| self.scrub_case(case));
    }

    pub fn scrub_case(&self, case: &mut CaseReport) {
        self.scrub(case.reason.iter_mut().chain(&mut case.title).chain(&mut case.warnings));
        case.steps.iter_mut().for_each(|step| self.scrub_step(step));
        case.timeline.iter_mut().for_each(|change| self.scrub_change(change));
        case.objects.iter_mut().for_each(|snapshot| self.scrub_snapshot(snapshot));
        case.recorded.values_mut().for_each(|value| self.scrub_json(value));
        case.measured.retain(|_, number| self.hidden(&number.to_string()) != HIDDEN);
        self.scrub(case.watches.iter_mut().map(|watch| &mut watch.query));
        self.scrub(
            case.doubts.iter_mut().flat_map(|it| [&mut it.message, &mut it.help, &mut it.source.text]),
        );
        if let Some(failure) = &mut case.failure {
            self.scrub(failure.details.iter_mut().chain([&mut failure.label, &mut failure.again]));
            self.scrub(failure.source.iter_mut().map(|source| &mut source.text));
        }
    }

    pub fn scrub_step(&self, step: &mut StepReport) {
        self.scrub(
            [&mut step.say, &mut step.ask, &mut step.result].into_iter().flatten().chain([&mut step.text]),
        );
        if let Some(command) = &mut step.command {
            self.scrub([&mut command.line, &mut command.stdout, &mut command.stderr]);
            self.scrub(command.inputs.iter_mut().map(|input| &mut input.text));
        }
    }

    fn scrub_change(&self, change: &mut Change) {
        self.scrub(change.detail.iter_mut().chain([&mut change.object, &mut change.state]));
    }

    fn scrub_snapshot(&self, snapshot: &mut Snapshot) {
        self.scrub([&mut snapshot.name]);
        self.scrub_json(&mut snapshot.object);
    }

    pub fn scrub_json(&self, value: &mut Json) {
        self.learn_container_variable(value);
        if value["kind"] == "Secret" {
            let data = value.get_mut("data").and_then(Json::as_object_mut);
            data.into_iter().flat_map(|data| data.values_mut()).for_each(|value| *value = HIDDEN.into());
        }
        match value {
            Json::String(text) => self.scrub([text]),
            Json::Array(items) => items.iter_mut().for_each(|item| self.scrub_json(item)),
            Json::Object(map) => {
                map.values_mut().for_each(|item| self.scrub_json(item));
                if map.keys().any(|key| self.hidden(key) != key.as_str()) {
                    *map = std::mem::take(map).into_iter().map(|(key, it)| (self.hide(&key), it)).collect();
                }
            }
            Json::Number(number) if self.hidden(&number.to_string()) == HIDDEN => *value = HIDDEN.into(),
            _ => {}
        }
    }
}
