//! What the student is told.

use std::collections::BTreeSet;

use console::style;
use itertools::Itertools;

use crate::model::shell::shell_line;
use crate::model::{CaseReport, ClusterInfo, Outcome, StepReport};
use crate::report::text::seconds;
use crate::report::{self, count, line, plain};
use crate::run::practice::{Note, Parts, Tried};
use crate::spec::Scenario;

pub fn list(scenarios: &[Scenario], notes: &[Note], done: &BTreeSet<String>) -> String {
    let width = scenarios.iter().map(|it| it.target.len()).max().unwrap_or(0);
    let is_done = |it: &&Scenario| done.contains(&super::key(&it.target));
    let row = |it: &Scenario| {
        let is_under_way = notes.iter().any(|note| !note.is_hidden && note.target == super::key(&it.target));
        let state = match (is_done(&it), is_under_way) {
            (true, _) => "done",
            (false, true) => "begun",
            (false, false) => "",
        };
        let title: String = it.exercise.iter().map(|exercise| line(&exercise.title)).collect();
        format!("  {state:5} {:width$}  {title}\n", line(&it.target))
    };
    let levels = scenarios.chunk_by(|a, b| a.info.level == b.info.level).map(|same| {
        let heading = same[0].info.level.map(|it| format!("{}\n", style(it).bold())).unwrap_or_default();
        heading + &same.iter().map(row).join("")
    });
    let under_way = notes.iter().map(|it| if it.is_hidden { "a random one" } else { &it.name }).join(", ");
    let under_way = if notes.is_empty() { under_way } else { format!("; under way: {}", line(&under_way)) };
    let solved = scenarios.iter().filter(is_done).count();
    let tally = format!("{solved} of {} done{under_way}\n", count(scenarios.len(), "exercise"));
    levels.chain([tally]).join("\n")
}

pub fn task(Parts { exercise, target, .. }: &Parts, note: &Note) -> String {
    let quoted = |path: std::path::PathBuf| shell_line(&[path.to_string_lossy().into_owned()]);
    let mut exports = format!("  export KUBECONFIG={}\n", quoted(note.kubeconfig()));
    if which::which("kubectl").is_err() {
        exports += &format!("  export PATH={}:\"$PATH\"\n", quoted(note.bin()));
    }
    let named =
        if note.is_hidden { String::new() } else { format!(" {}", shell_line(std::slice::from_ref(target))) };
    let heading = match note.is_hidden || exercise.task.trim().replace('\n', " ").starts_with(&exercise.title)
    {
        true => String::new(),
        false => format!("{}\n\n", style(line(&exercise.title)).bold()),
    };
    format!(
        "{heading}{}\n\nWork in its namespace, with your own kubectl:\n\n{exports}\n\
         Then run `{} --check`.\nThere are also --hint, --solve and --end.\n",
        prose(&exercise.task),
        line(&format!("kubelore practice{named}")),
    )
}

/// Markdown reads well as it is, but for its fences. Their code is indented instead.
fn prose(markdown: &str) -> String {
    let mut in_code = false;
    let shown = |line: &str| {
        let is_fence = line.starts_with("```");
        in_code ^= is_fence;
        (!is_fence).then(|| format!("{}{line}", if in_code { "    " } else { "" }))
    };
    plain(markdown.trim()).lines().filter_map(shown).join("\n")
}

/// The first `asked` of them.
pub fn hints(hints: &[String], asked: usize) -> String {
    let hint = |(index, text): (usize, &String)| {
        format!("{} {}\n", style(format!("Hint {} of {}:", index + 1, hints.len())).bold(), prose(text))
    };
    let last =
        (asked > hints.len()).then(|| "There is no further hint. --solve shows a remedy.\n".to_owned());
    hints.iter().enumerate().take(asked).map(hint).chain(last).join("\n")
}

/// A step of `solved` that went well. Its command or its condition might give the answer away.
pub fn held(step: &StepReport) -> String {
    match step.say.as_deref().filter(|_| step.ok) {
        Some(say) if step.assertion => format!("{} {}\n", style("✓").green(), line(say)),
        Some(say) => format!("  {}\n", line(say)),
        None => String::new(),
    }
}

pub fn not_yet(report: &CaseReport) -> String {
    let failed = report.steps.last().filter(|step| !step.ok);
    let reason = report.reason.as_deref().or(report.doubts.first().map(|it| it.message.as_str()));
    let wrong = match failed.and_then(|step| Some((step.say.as_deref()?, step.assertion))) {
        Some((say, true)) => format!("Not so: {}", line(say)),
        Some((say, false)) => format!("This did not work: {}", line(say)),
        None => line(reason.unwrap_or_default()),
    };
    format!("{} {wrong}\n\nNot yet. --hint gives a hint.\n", style("✗").red())
}

/// A step of `solution`.
pub fn done(step: &StepReport) -> String {
    let said = step.say.iter().map(|say| format!("{}\n", style(format!("# {}", line(say))).dim()));
    let commands = step.command.iter().map(|command| {
        let input: String =
            command.inputs.iter().map(|it| format!("{}\n", it.readable().trim_end())).collect();
        let printed = [&input, &command.stdout, &command.stderr].into_iter().join("");
        format!("$ {}\n{}", plain(&command.line), textwrap::indent(&plain(&printed), "  "))
    });
    said.chain(commands).collect()
}

pub fn afterwards(Parts { target, .. }: &Parts, is_solved: bool) -> String {
    let target: String = line(&shell_line(&[crate::spec::shortened(target.as_ref())]));
    let opening = if is_solved { "Solved." } else { "That is one remedy; --check judges it." };
    format!(
        "\n{} `kubelore show {target}` tells why it happens, and --end clears up.\n",
        style(opening).bold()
    )
}

pub fn tried(parts: &Parts, cluster: &ClusterInfo, tried: &Tried) -> String {
    let name = line(&parts.name);
    match tried {
        Tried::Passed(time) => {
            format!("{} {:>6}  {name}\n", style("PASS").green(), seconds(time.as_secs_f64()))
        }
        Tried::Skipped(why) => format!("SKIP {:6}  {name}  {}\n", "", line(why)),
        Tried::Failed(complaint, report) => {
            let why: String = match report.outcome {
                Outcome::Passed => {
                    report.doubts.iter().map(|it| format!("doubt: {}\n", line(&it.message))).collect()
                }
                _ => report::failure(report, cluster, console::colors_enabled()),
            };
            format!("{} {:6}  {name}  {complaint}\n{why}\n", style("FAIL").red(), "")
        }
    }
}
