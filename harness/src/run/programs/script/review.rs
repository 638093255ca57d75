//! From the notes of a script to the failure that it has passed over, in words.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::Expected;
use super::found::Found;
use super::notes::{self, Failure};
use super::sites::{Kind, Loop, Site, Use, is_client};
use crate::host::process::{Output, Status};
use crate::run::programs::usage;
use crate::spec::Arguments;

/// The start of the line that is added to a script's standard error.
pub const REMARK: &str = "kubelore: ";

impl Found {
    pub fn review(&self, mut output: Output, notes: &str, is_cut_off: impl Fn(&str) -> bool) -> Output {
        // A script that fails has told why, unless a `!` has ended it.
        let is_untold = |number: usize| {
            output.code() == Some(0)
                || (output.code() == Some(1) && self.sites[number].kind == Kind::Negation)
        };
        let failures: Vec<(usize, Failure)> =
            self.failures(notes).filter(|(_, it)| *it != Failure::Running).collect();
        let errors = notes::errors(notes);
        let said = |number: usize| errors.get(&number).map_or("", String::as_str);
        let mut untold = failures.iter().copied().filter(|(number, _)| is_untold(*number));
        let found = untold.find_map(|(number, failure)| {
            Some((failure.code(), self.remark(number, failure, said(number), &is_cut_off)?))
        });
        if self.facts.expected != Expected::Success && (output.failed() || found.is_some()) {
            self.show_mistakes(&mut output.stderr, &failures, said);
        }
        if self.facts.expected == Expected::Failure
            && output.failed()
            && let Some(why) = self.other_cause(&output.stderr, failures.last().map(|(number, _)| *number))
        {
            output.stderr = format!("{REMARK}{why}: {}\n", output.stderr.trim().replace('\n', " "));
        }
        if let Some((code, remark)) = found {
            add_line(&mut output.stderr, &remark);
            output.status = Status::Ended(ExitStatus::from_raw(code << 8));
        } else if self.facts.expected == Expected::Success
            && output.failed()
            && output.stderr.is_empty()
            && let Some((number, failure)) = failures.last().filter(|(it, _)| self.sites[*it].is_test())
            && !self.sites[*number].allows(failure.code(), &self.sites)
        {
            // A test fails in silence.
            let site = &self.sites[*number];
            let remark = format!("{REMARK}`{}` in {} did not hold", site.program(), site.place);
            add_line(&mut output.stderr, &remark);
        }
        output
    }

    fn failures(&self, notes: &str) -> impl Iterator<Item = (usize, Failure)> {
        notes::failures(notes, &self.sites, self.facts.may_leave_jobs).into_iter()
    }

    /// Whether a job that the script has left running has yet to give its answer.
    pub fn awaits_job(&self, notes: &str) -> bool {
        self.failures(notes)
            .any(|(job, it)| it == Failure::Running && !self.sites[job].is_waived(&self.sites))
    }

    /// Why the errors of a script must not satisfy its `fails`. `last` is the last command that has failed.
    fn other_cause(&self, stderr: &str, last: Option<usize>) -> Option<&'static str> {
        let is_main_client = |it: &Site| {
            is_client(it.program())
                && it.function.is_none()
                && it.parent.is_none()
                && it.context.how == Use::Needed
        };
        let Some(last) = last else {
            // As `echo "should have been forbidden"` does.
            let (code, said) = (self.code.to_lowercase(), stderr.to_lowercase());
            let is_own = usage::REFUSAL.find_iter(&said).any(|word| code.contains(word.as_str()));
            let has_client = self.sites.iter().any(|site| is_client(site.program()));
            return (is_own && has_client).then_some("no command was refused; the script itself says");
        };
        let site = &self.sites[last];
        let is_later = |it: &Site| is_main_client(it) && it.place != site.place;
        let is_early = is_main_client(site) && self.sites[last + 1..].iter().any(is_later);
        if usage::found_some(&site.words, stderr) {
            Some("its `get` has found some of its objects")
        } else {
            (is_early && stderr.contains("(NotFound)")).then_some("it has ended before its last command")
        }
    }

    /// The step judges a failure by `stderr`, so that gets the mistakes which the script hides.
    fn show_mistakes<'a>(
        &self,
        stderr: &mut String,
        failures: &[(usize, Failure)],
        said: impl Fn(usize) -> &'a str,
    ) {
        for (number, failure) in failures.iter().filter(|(it, _)| !self.sites[*it].is_waived(&self.sites)) {
            let site = &self.sites[*number];
            let (program, code) = (site.program(), failure.code());
            let is_error = matches!(site.kind, Kind::Unjudged(_))
                || code == 127
                || (site.is_test() && code == 2 && program != "kubectl");
            match mistake(site, said(*number)) {
                Some(line) if !stderr.contains(line) => add_line(stderr, line),
                None if is_error && !stderr.contains(&format!("{program}:")) => {
                    add_line(stderr, &format!("`{program}` in {} {}", site.place, usage::NO_ANSWER));
                }
                _ => {}
            }
        }
    }

    /// Why the failure of a `get` in a condition does not mean that nothing is there.
    fn misreading(&self, number: usize, said: &str) -> Option<&'static str> {
        let words = &self.sites[number].words;
        let next = self.sites.get(number + 1);
        let is_negated = next.is_some_and(|it| it.kind == Kind::Negation && it.context.how == Use::Needed);
        let waits =
            |site: &Site| matches!(site.kind, Kind::Loop(Loop { has_items: false, .. })) && site.end > number;
        if is_negated && usage::found_some(words, said) {
            Some("has found some of its objects; ask for each by itself")
        } else if self.sites[..number].iter().any(waits)
            && self.sites[number].refusals.is_empty()
            && usage::is_forbidden_get(words, said)
        {
            Some("was forbidden, which does not say that its object has gone")
        } else {
            None
        }
    }

    fn remark(
        &self,
        number: usize,
        failure: Failure,
        said: &str,
        is_cut_off: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let (site, code) = (&self.sites[number], failure.code());
        let place = &site.place;
        let subject = match (&site.kind, site.program()) {
            (Kind::Trap, _) => format!("{REMARK}before the `trap` of {place}, the script"),
            (Kind::Job { .. }, _) => format!("{REMARK}the job of {place}"),
            (Kind::Loop(_), _) => format!("{REMARK}the loop in {place}"),
            (Kind::Negation, _) => format!("{REMARK}the command after the `!` in {place}"),
            (_, "") => format!("{REMARK}the assignment in {place}"),
            (_, program) => format!("{REMARK}`{program}` in {place}"),
        };
        let is_waived = site.is_waived(&self.sites) && site.context.how != Use::Asked;
        let said = if is_waived { "" } else { said };
        let is_sought = site.refusals.iter().any(|words| said.to_lowercase().contains(words));
        if is_sought || site.allows(code, &self.sites) {
            if let Some(fault) = self.misreading(number, said) {
                return Some(format!("{subject} {fault}"));
            }
            let complaint = mistake(site, said).or_else(|| said.lines().find(|line| is_cut_off(line)))?;
            return Some(format!("{complaint}\n{subject} never got to its job: {complaint}"));
        }
        let fault = match (&site.kind, failure, site.context.how) {
            (_, Failure::Forgotten, _) => {
                "may still fail; `wait` for it by its `$!`, or kill it; to leave it running, use `background: true`"
                    .into()
            }
            (_, Failure::Killed, _) => "was killed before its answer; `wait` for it".into(),
            (_, Failure::Empty, _) => "had nothing to check; if it may, write `done || true`".into(),
            (Kind::Unjudged(reason), ..) => reason.clone(),
            (Kind::Negation, ..) => "succeeded".into(),
            (Kind::Loop(_), ..) => "ran out of rounds; if it may, write `done || true`".into(),
            (_, Failure::Code(126 | 127), _) => {
                format!("exited with {code}; `command -v NAME` asks whether there is a program")
            }
            (.., Use::Needed) => format!("exited with {code}; if it may fail, write `{{ COMMAND || true; }}` or `if`"),
            _ => format!("exited with {code}, which is an error and no answer"),
        };
        Some(format!("{subject} {fault}"))
    }
}

/// The line among its errors which says that it never got to its job.
fn mistake<'a>(site: &Site, said: &'a str) -> Option<&'a str> {
    let arguments = Arguments(site.words.rsplit(|word| word.ends_with("kubectl")).next()?.to_vec());
    usage::unnamed_complaint(arguments.verb().unwrap_or_default(), said, &[]).or_else(|| {
        let is_kubectl =
            site.words.iter().any(|word| word.ends_with("kubectl")) || site.program().starts_with('$');
        usage::unnamed_error(&arguments, said, &[]).filter(|_| is_kubectl)
    })
}

fn add_line(text: &mut String, line: &str) {
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    text.extend([gap, line, "\n"]);
}
