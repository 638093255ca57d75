//! A case's steps in words: narration, commands, output and ticks.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::contrast::file_name;
use super::page::Page;
use super::recording::RecordedCase;
use super::script::is_bookkeeping;
use super::shell;
use crate::model::{CommandReport, StepReport};
use crate::report::text::{line, plain, seconds};

/// How much of a step the audience may see.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reveal {
    Question,
    /// It has run for this many seconds.
    Running(f64),
    Done,
}

/// The steps before `end`, faded.
pub(super) fn past(page: &mut Page, take: &RecordedCase, end: usize) {
    let first = page.lines.len();
    for index in (0..end).filter(|&index| !is_bookkeeping(&take.case.steps[index])) {
        step(page, take, index, Reveal::Done);
    }
    for span in page.lines[first..].iter_mut().flat_map(|line| &mut line.spans) {
        span.style = span.style.not_bold().not_reversed().dim();
    }
}

pub(super) fn step(page: &mut Page, take: &RecordedCase, index: usize, reveal: Reveal) {
    let step = &take.case.steps[index];
    let is_claim = step.assertion && step.command.is_none();
    page.gap();
    page.focus = page.lines.len();
    if let Some(question) = &step.ask {
        page.prose("? ".magenta().bold(), question, Style::new().magenta().bold());
    }
    introduction(page, step);
    match &step.command {
        Some(command) => invocation(page, command),
        None if is_claim => {}
        None => action(page, step, reveal),
    }

    match reveal {
        Reveal::Question => {
            page.gap();
            page.flow("  ".into(), [" What do you predict? ".magenta().bold().reversed()]);
        }
        Reveal::Running(time) => {
            // The claim is not shown yet: it is not true yet, and may answer a question.
            let watching = if is_claim { "watching the cluster, " } else { "" };
            page.flow("… ".yellow().bold(), [format!("{watching}{time:.0}s").yellow()]);
        }
        Reveal::Done => {
            step.command.iter().for_each(|command| output(page, command));
            if step.assertion || !step.ok {
                judgement(page, step, take.end(index).unwrap_or(take.now) - take.start(index));
            } else if step.ask.is_some() {
                narration(page, step);
            }
        }
    }
}

/// The narration, unless it tells the step's result.
pub(super) fn introduction(page: &mut Page, step: &StepReport) {
    if step.ask.is_none() && !step.assertion {
        narration(page, step);
    }
}

fn narration(page: &mut Page, step: &StepReport) {
    if let Some(say) = &step.say {
        page.prose("".into(), say, Style::new().bold());
    }
}

fn invocation(page: &mut Page, command: &CommandReport) {
    let style = Style::new().cyan().bold();
    if !page.folds {
        return page.verbatim("", &format!("$ {}", shell::whole(command)), style);
    }
    for (index, part) in shell::fold(&plain(&command.line), page.width - 2).into_iter().enumerate() {
        page.code(if index == 0 { "$ ".dim() } else { "".into() }, [Span::styled(part, style)]);
    }
    if let Some(input) = command.inputs.iter().find(|input| input.stdin && input.path.is_some()) {
        let note = format!("  # from {}", line(file_name(input))).dim();
        let fits = |last: &&mut Line| last.width() + note.width() <= page.width;
        page.lines.last_mut().filter(fits).into_iter().for_each(|last| last.push_span(note.clone()));
    }
}

/// Output is cut to this many lines on a screen.
const OUTPUT: usize = 200;

fn output(page: &mut Page, command: &CommandReport) {
    for (text, style) in [(&command.stdout, Style::new()), (&command.stderr, Style::new().red())] {
        let first = page.lines.len();
        page.output(text, style);
        let excess = (page.lines.len() - first).saturating_sub(OUTPUT);
        if page.folds && excess > 0 {
            page.lines.truncate(first + OUTPUT);
            page.flow("  ".into(), [format!("({excess} more lines)").dim()]);
        }
    }
    let code = command.code.filter(|&code| code != 0).map(|code| format!("exit code {code}"));
    let runs = (command.runs > 1).then(|| format!("the last of {} runs", command.runs));
    let remarks: Vec<String> = code.into_iter().chain(runs).collect();
    if !remarks.is_empty() {
        page.flow("  ".into(), [format!("({})", remarks.join(", ")).dim()]);
    }
}

/// A step that is neither a command nor a claim.
fn action(page: &mut Page, step: &StepReport, reveal: Reveal) {
    let result = step.result.as_deref().filter(|_| reveal == Reveal::Done);
    if step.is_only_values() {
        result.into_iter().for_each(|result| page.flow("= ".dim(), [result.into()]));
    } else {
        page.flow("▸ ".dim(), [format!("{} {}", step.verb, line(&step.text)).cyan()]);
        result.into_iter().for_each(|result| page.flow("  ".into(), [result.into()]));
    }
}

fn judgement(page: &mut Page, step: &StepReport, took: f64) {
    let time = match step.verb.as_str() {
        "eventually" if took >= 1.0 => format!(" (after {})", seconds(took)),
        "consistently" => format!(" (for {})", seconds(took)),
        "always" => " (checked at every change)".to_owned(),
        _ => String::new(),
    };
    match (step.ok, step.assertion) {
        _ if step.cut_short => page.flow("· ".dim(), ["Stopped, since a condition broke meanwhile.".dim()]),
        (true, _) => page.prose("✓ ".green().bold(), &(claim(step) + &time), Style::new().green().bold()),
        (false, true) => {
            page.prose("✗ ".red().bold(), &format!("Not so: {}", claim(step)), Style::new().red().bold());
        }
        (false, false) => page.flow("✗ ".red().bold(), ["This step did not work.".red().bold()]),
    }
}

/// The author's words, or else a lone `define`d name read as words, or else the condition as written.
fn claim(step: &StepReport) -> String {
    match (&step.say, &step.command) {
        (Some(say), _) => return say.trim().to_owned(),
        (None, Some(command)) if command.code != Some(0) => return "It is refused, as expected.".to_owned(),
        (None, Some(_)) => return "The output is as expected.".to_owned(),
        (None, None) => {}
    }
    let condition = line(&step.text);
    let (negation, name) =
        condition.strip_prefix('!').map_or(("", &*condition), |name| ("not: ", name.trim()));
    let negation = if step.verb == "always" && !negation.is_empty() { "never " } else { negation };
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        format!("{negation}{}", name.replace('_', " "))
    } else {
        condition
    }
}
