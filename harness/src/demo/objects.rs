//! The watched objects as they stood at one time, with the pods grouped by node.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use ratatui::style::{Style, Stylize};
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::page::Page;
use crate::model::{CaseReport, Change, Health, Snapshot};
use crate::report::text::{crop, line, pad};

/// How many Events are shown, from the latest.
const EVENTS: usize = 2;
/// A command may end this many seconds before the timeline has the change that ended it.
/// It is too short for the next step's kubectl to start.
const LAG: f64 = 0.025;
const NO_NODE: &str = "no node";

/// Each object's last change up to `to`, oldest object first. One that went before `from` is left out.
pub(super) fn standing(case: &CaseReport, (from, to): (f64, f64)) -> Vec<&Change> {
    let past = case.timeline.iter().filter(|change| change.at <= to + LAG);
    let by_watch: IndexMap<_, _> = past.map(|it| ((&it.kind, &it.object, &it.watch), it)).collect();
    // An object may leave one watch and stay in another.
    let mut objects: IndexMap<_, &Change> = IndexMap::new();
    for ((kind, object, _), change) in by_watch {
        let rank = |change: &Change| (change.health != Health::Gone, change.at);
        let kept = objects.entry((kind, object)).or_insert(change);
        if rank(change) > rank(kept) {
            *kept = change;
        }
    }
    objects.into_values().filter(|change| change.health != Health::Gone || change.at > from + LAG).collect()
}

/// With `roomy`, a group has a heading and an explanation has lines of its own. Otherwise an object has one line.
pub(super) fn table(page: &mut Page, case: &CaseReport, shown: (f64, f64), roomy: bool) {
    let objects = standing(case, shown);
    let groups = groups(case, &objects);
    let widest =
        |texts: &mut dyn Iterator<Item = &str>| texts.map(|text| line(text).width()).max().unwrap_or(0);
    let labels = widest(&mut groups.iter().map(|(label, _)| *label)).min(page.width / 4);
    let named = || objects.iter().filter(|change| change.kind != "Event");
    let states = widest(&mut named().map(|change| &*change.state)).min(page.width / 2);
    let indent = if roomy { 2 } else { labels + 2 };
    let names = widest(&mut named().map(|change| &*change.object));
    let names = names.min(page.width.saturating_sub(indent + states + 3).max(8));

    for (label, members) in groups {
        let mut lead = pad(&tail(label, labels), indent).into_owned().bold();
        if roomy {
            page.code("".into(), [label.bold()]);
            lead = "  ".into();
        }
        if members.is_empty() {
            page.code(lead.clone(), ["·".dim()]);
        }
        for change in members {
            let style = style(change.health);
            let mut spans = vec![Span::styled(format!(" {} ", crop(&change.state, page.width / 2)), style)];
            if change.kind != "Event" {
                let name = pad(&tail(&change.object, names), names + 1).into_owned();
                spans.insert(0, if change.health == Health::Gone { name.dim() } else { name.into() });
            }
            let detail = change.detail.as_deref().unwrap_or_default();
            let room = page.width.saturating_sub(indent + 1 + spans.iter().map(Span::width).sum::<usize>());
            let below = roomy && detail.width() > room;
            if !below && !detail.is_empty() && room >= 8 {
                spans.push(format!(" {}", crop(detail, room)).into());
            }
            page.code(std::mem::replace(&mut lead, " ".repeat(indent).into()), spans);
            if below {
                page.flow("    ".into(), [crop(detail, 3 * page.width).into()]);
            }
        }
    }
}

/// The table, and then each of its objects as YAML.
pub(super) fn in_full(page: &mut Page, case: &CaseReport, shown: (f64, f64)) {
    table(page, case, shown, true);
    if case.objects.is_empty() && !case.timeline.is_empty() {
        page.gap();
        page.flow("".into(), ["This report has no whole objects: `run --objects` keeps them.".dim()]);
    }
    let present = standing(case, shown).into_iter().filter(|it| it.health != Health::Gone);
    for change in present.sorted_by_key(|it| it.kind == "Event") {
        let is_own =
            |it: &&Snapshot| it.kind == change.kind && it.name == change.object && it.at <= shown.1 + LAG;
        let Some(Ok(text)) = case.objects.iter().rfind(is_own).map(|it| serde_saphyr::to_string(&it.object))
        else {
            continue;
        };
        page.gap();
        page.flow("".into(), [format!("{} {}", change.kind, change.object).bold().underlined()]);
        text.lines().for_each(|line| page.code("".into(), super::slides::yaml(line)));
    }
}

/// The nodes, then the pods that have none, then the other objects by kind.
fn groups<'a>(case: &'a CaseReport, objects: &[&'a Change]) -> Vec<(&'a str, Vec<&'a Change>)> {
    let mut nodes: BTreeMap<&str, Vec<&Change>> = BTreeMap::new();
    if case.timeline.iter().any(|change| change.kind == "Pod") {
        nodes.extend(case.workers.iter().map(|worker| (worker.as_str(), Vec::new())));
    }
    let mut others: IndexMap<&str, Vec<&Change>> = [(NO_NODE, Vec::new())].into();
    for &change in objects {
        match (change.kind.as_str(), &change.node) {
            ("Pod", Some(node)) => nodes.entry(node).or_default().push(change),
            ("Pod", None) => others[NO_NODE].push(change),
            (kind, _) => others.entry(kind).or_default().push(change),
        }
    }
    // In a large cluster the empty nodes would crowd out the rest.
    if nodes.len() > 5 {
        nodes.retain(|_, pods| !pods.is_empty());
    }
    if let Some(events) = others.get_mut("Event") {
        events.sort_by(|a, b| a.at.total_cmp(&b.at));
        events.drain(..events.len().saturating_sub(EVENTS));
    }
    nodes.into_iter().chain(others.into_iter().filter(|(_, members)| !members.is_empty())).collect()
}

/// The end of a name, which is the part that tells pods and nodes apart.
fn tail(name: &str, width: usize) -> String {
    let backwards = String::from_iter(line(name).chars().rev());
    crop(&backwards, width.max(1)).chars().rev().collect()
}

fn style(health: Health) -> Style {
    let badge = Style::new().bold().reversed();
    match health {
        Health::Good => badge.green(),
        Health::Waiting => badge.yellow(),
        Health::Bad => badge.red(),
        Health::Leaving => badge.magenta(),
        Health::Gone => Style::new().dim(),
        Health::Neutral => Style::new(),
    }
}
