//! The beats that are not steps.

use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Span;
use similar::{ChangeTag, TextDiff};

use super::contrast::{Content, Exhibit};
use super::page::Page;
use super::recording::{Access, RecordedCase, Recording};
use super::{highlight, markdown};
use crate::model::{CaseReport, Outcome, Role};
use crate::report::failure;
use crate::report::text::{count, number};

/// The unchanged lines shown on each side of a change.
const CONTEXT: usize = 3;

pub(super) fn about(page: &mut Page, recording: &Recording, scenario: &str) {
    let info = recording.scenarios.get(scenario).cloned().unwrap_or_default();
    page.gap();
    page.prose("".into(), if info.title.is_empty() { scenario } else { &info.title }, Style::new().bold());
    if let Access::Saved { started } = &recording.access {
        let day = started.as_deref().and_then(|time| time.get(..10)).map(|day| format!(", made on {day}"));
        let note =
            format!("A recording of a real run on {}{}.", recording.clusters(), day.unwrap_or_default());
        page.flow("".into(), [note.dim()]);
    }
    if page.folds {
        recording.notices.iter().for_each(|notice| page.flow("".into(), [notice.as_str().yellow()]));
    }
    page.gap();
    markdown::render(page, &info.about);
    page.gap();
    for source in &info.sources {
        page.code("".into(), [source.as_str().dim()]);
    }
}

pub(super) fn badge(role: Role) -> Span<'static> {
    let colour = match role {
        Role::Pitfall => Color::Red,
        Role::Fix => Color::Green,
        Role::Caveat => Color::Yellow,
        Role::Check => Color::Blue,
    };
    format!(" {} ", role.to_string().to_uppercase()).fg(colour).bold().reversed()
}

pub(super) fn title(page: &mut Page, case: &CaseReport) {
    page.gap();
    let name = case.title.as_deref().unwrap_or(case.name());
    let badge = if page.folds { badge(case.role) } else { format!("== {}:", case.role).into() };
    page.flow("".into(), [badge, " ".into(), name.replace('`', "").bold()]);
    if !case.cluster.is_empty() {
        page.flow("".into(), [format!("On a cluster with {}.", case.cluster).dim()]);
    }
}

/// `words` are those that the scenario highlights.
pub(super) fn exhibit(page: &mut Page, exhibit: &Exhibit, words: &[String]) {
    page.gap();
    page.flow("".into(), [exhibit.heading.as_str().bold().underlined()]);
    match &exhibit.content {
        Content::Manifest(text) => manifest(page, text, words),
        Content::Edit { old, new } => {
            let diff = TextDiff::from_lines(old.as_str(), new.as_str());
            for (index, hunk) in diff.grouped_ops(CONTEXT).iter().enumerate() {
                if index > 0 {
                    page.code("  ".into(), ["⋮".dim()]);
                }
                for change in hunk.iter().flat_map(|op| diff.iter_changes(op)) {
                    let (sign, style) = marks(change.tag());
                    page.code(Span::styled(sign, style), [Span::styled(change.value(), style)]);
                }
            }
        }
        Content::Command { old, new } => {
            let diff = TextDiff::from_words(old.as_deref().unwrap_or(new), new.as_str());
            let sides = old.iter().map(|_| ChangeTag::Delete).chain([ChangeTag::Insert]);
            for (side, (sign, style)) in sides.map(|side| (side, marks(side))) {
                let words = diff.iter_all_changes().filter_map(|change| match change.tag() {
                    ChangeTag::Equal => Some(Span::styled(change.value(), style)),
                    tag => (tag == side).then(|| Span::styled(change.value(), style.reversed())),
                });
                page.flow(Span::styled(sign, style), words);
            }
        }
    }
}

/// One that is too long for the screen is folded around its marked lines.
fn manifest(page: &mut Page, text: &str, words: &[String]) {
    let (first, marked) = (page.lines.len(), highlight::marked(text, words));
    let write = |page: &mut Page, shown: &[bool]| {
        for (index, line) in text.lines().enumerate() {
            match (shown[index], marked[index]) {
                (true, true) => page.code("▌ ".yellow().bold(), yaml(line).into_iter().map(Stylize::bold)),
                (true, false) => page.code("  ".into(), yaml(line)),
                (false, _) => {}
            }
        }
    };
    write(page, &vec![true; marked.len()]);
    if page.lines.len() > page.height && marked.contains(&true) {
        let essential = highlight::essential(text, &marked);
        page.lines.truncate(first);
        write(page, &essential);
        let others = count(essential.iter().filter(|it| !**it).count(), "other line");
        page.flow("  ".into(), [format!("⋮ and {others}: c shows all").dim()]);
    }
}

fn marks(tag: ChangeTag) -> (&'static str, Style) {
    match tag {
        ChangeTag::Equal => ("  ", Style::new()),
        ChangeTag::Delete => ("- ", Style::new().red().bold()),
        ChangeTag::Insert => ("+ ", Style::new().green().bold()),
    }
}

/// Colours a line's key, or its comment.
pub(super) fn yaml(line: &str) -> Vec<Span<'_>> {
    let is_key = |key: &str| !key.trim_start_matches([' ', '-']).contains([' ', '"', '\'']);
    match line.split_once(':') {
        _ if line.trim_start().starts_with('#') => vec![line.yellow()],
        Some((key, value)) if is_key(key) && (value.is_empty() || value.starts_with(' ')) => {
            vec![key.cyan(), ":".into(), value.into()]
        }
        _ => vec![line.into()],
    }
}

pub(super) fn verdict(page: &mut Page, RecordedCase { case, cluster, .. }: &RecordedCase) {
    page.gap();
    page.focus = page.lines.len();
    if case.outcome != Outcome::Passed {
        return page.verbatim("", &failure(case, cluster, false), Style::new().red());
    }
    let lesson = match case.role {
        Role::Pitfall => "The pitfall is real",
        Role::Fix => "The fix works",
        Role::Caveat => "The caveat applies",
        Role::Check => "It is so",
    };
    let claims = count(case.assertions as usize, "claim");
    let sentence = format!("{lesson} on {cluster}: {claims} held.");
    page.flow("✓ ".green().bold(), [sentence.green().bold().reversed()]);
    let recorded = case.recorded.iter().map(|(label, value)| (label, value.to_string()));
    for (label, value) in
        recorded.chain(case.measured.iter().map(|(label, &value)| (label, number(value) + case.unit(label))))
    {
        page.flow("  ".into(), [format!("{label}: ").into(), value.bold()]);
    }
}

pub(super) fn end(page: &mut Page, recording: &Recording) {
    page.gap();
    page.flow("".into(), [format!("What we saw on {}", recording.clusters()).bold()]);
    page.gap();
    for case in recording.takes.iter().map(|take| &take.case).chain(&recording.skipped) {
        let (sign, remark) = match case.outcome {
            Outcome::Passed => ("✓".green(), String::new()),
            Outcome::Skipped => ("·".dim(), format!(" (skipped: {})", case.reason.as_deref().unwrap_or("?"))),
            outcome => ("✗".red(), format!(" ({outcome})")),
        };
        let lead = Span::styled(format!("{sign} {:8}", case.role), sign.style);
        page.prose(lead, &format!("{}{remark}", case.title.as_deref().unwrap_or(case.name())), Style::new());
    }
    if let Some(error) = &recording.error {
        page.gap();
        page.verbatim("", &format!("error: {error}"), Style::new().red());
    }
}
