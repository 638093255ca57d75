//! Reads what the marks have noted: a line for each command that has ended, each turn of a loop and each job.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::sites::{CALLS, Kind, Loop, Question, Site, Use, gives_answer, is_endless};

/// The start of a loop that waits.
pub const TRY: &str = "try";
/// The start of each of its rounds.
pub const AGAIN: &str = "again";
/// Its body leaves it with success.
pub const LEAVE: &str = "leave";
/// Its condition or its items have ended it.
pub const END: &str = "end";
/// It sleeps, because what it waits for has not come.
pub const PAUSE: &str = "pause";
/// The start of a loop that checks each of its items, and that of each item.
pub const OPEN: &str = "open";
pub const ITEM: &str = "item";
/// Before the number of the branch that a `case` takes. 0 comes first, and stands for none.
pub const BRANCH: &str = "=";
/// Before the code of a job, whether or not the script waits for it.
pub const ENDED: &str = "ended";
/// Alone, it starts the errors of a command that has failed; then it comes before each of their lines.
const SAID: &str = "said";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Failure {
    Code(i32),
    /// A job for which the script neither waits, nor kills it.
    Forgotten,
    /// One that it has left running, and whose answer is still to come.
    Running,
    /// One that it kills before its answer.
    Killed,
    /// A loop that has had nothing to check.
    Empty,
}

impl Failure {
    pub fn code(self) -> i32 {
        if let Self::Code(code) = self { code } else { 1 }
    }
}

/// One run of a loop that waits.
#[derive(Default)]
struct Run {
    /// How many failures there were when this round began.
    since: usize,
    /// The site and the answer of each look, by round.
    rounds: Vec<Vec<(usize, i32)>>,
    last: Option<Question>,
    /// It has slept since its last look.
    is_paused: bool,
}

impl Run {
    /// A loop that has got what it waits for ends because one of its looks has a new answer.
    fn gave_up(&self, Loop { has_items, has_exits, pauses, .. }: Loop, is_left: bool) -> bool {
        let is_at_limit = self.last == Some(Question::Limit);
        match self.rounds.iter().filter(|looks| !looks.is_empty()).collect::<Vec<_>>()[..] {
            _ if !is_left && has_exits && (has_items || is_at_limit) => true,
            _ if pauses => self.is_paused,
            [] => false,
            [_] => is_at_limit,
            [.., before, last] => is_at_limit || before.iter().zip(last).all(|(then, now)| then == now),
        }
    }

    fn hear(&mut self, number: usize, question: Question, answer: i32, replaces: bool) {
        self.last = Some(question);
        if let Some(looks) = self.rounds.last_mut().filter(|_| question == Question::Look) {
            looks.pop_if(|(last, _)| replaces && *last == number);
            looks.push((number, answer));
            self.is_paused = false;
        }
    }
}

/// All that one statement has started.
#[derive(Default)]
struct Jobs {
    started: usize,
    /// The script has waited for so many, or killed them.
    followed: usize,
    codes: Vec<i32>,
}

impl Jobs {
    /// What is to be said of those that the script has left alone.
    fn left(&self, job: usize, sites: &[Site], may_leave: bool) -> Option<Failure> {
        let is_idle = parts(job, sites).any(|it| is_endless(&it.words))
            || parts(job, sites).all(|it| it.program() == "sleep");
        let is_seen = may_leave && sites[job].kind == Kind::Job { notes_end: true };
        match self.codes.iter().find(|code| **code != 0) {
            _ if self.followed >= self.started => None,
            _ if !is_idle && !is_seen => Some(Failure::Forgotten),
            Some(code) => Some(Failure::Code(*code)),
            None => (self.codes.len() < self.started && is_awaited(job, sites)).then_some(Failure::Running),
        }
    }
}

fn lines(notes: &str) -> impl Iterator<Item = (usize, &str)> {
    let split = notes.lines().filter_map(|line| line.split_once(' '));
    split.filter_map(|(number, note)| Some((number.parse().ok()?, note)))
}

/// The errors of each command's last failure, if they were kept.
pub fn errors(notes: &str) -> HashMap<usize, String> {
    let mut errors: HashMap<usize, String> = HashMap::new();
    for (number, note) in lines(notes) {
        match note.strip_prefix(SAID) {
            Some("") => _ = errors.remove(&number),
            Some(line) => errors.entry(number).or_default().extend([line.trim_start_matches(' '), "\n"]),
            None => {}
        }
    }
    errors
}

/// Each failure that may count, with the number of its site, in their order.
pub fn failures(notes: &str, sites: &[Site], may_leave_jobs: bool) -> Vec<(usize, Failure)> {
    let mut failures: Vec<Option<(usize, Failure)>> = Vec::new();
    let (mut runs, mut jobs): (HashMap<usize, Run>, BTreeMap<usize, Jobs>) = Default::default();
    let mut empty: HashMap<usize, usize> = HashMap::new();
    for (number, note) in
        lines(notes).filter(|(number, note)| *number < sites.len() && !note.starts_with(SAID))
    {
        let code: Option<i32> = note.parse().ok();
        failures.push(code.filter(|code| *code != 0).map(|code| (number, Failure::Code(code))));
        match (&sites[number].kind, note) {
            (Kind::Loop(_), TRY) => _ = runs.insert(number, Run { since: failures.len(), ..Run::default() }),
            (Kind::Loop(shape), AGAIN) => {
                let Some(run) = runs.get_mut(&number) else { continue };
                for failure in failures[run.since..].iter_mut().filter(|_| shape.retries) {
                    failure.take_if(|(failed, _)| was_early(*failed, number, sites));
                }
                run.since = failures.len();
                run.rounds.push(Vec::new());
            }
            (Kind::Loop(_), PAUSE) => {
                _ = runs.entry(number).and_modify(|run| run.is_paused = run.last == Some(Question::Look))
            }
            (Kind::Loop(_), OPEN) => {
                empty.insert(number, failures.len());
                failures.push(Some((number, Failure::Empty)));
            }
            (Kind::Loop(_), ITEM) => empty.remove(&number).into_iter().for_each(|at| failures[at] = None),
            (Kind::Loop(shape), LEAVE | END) => {
                let gave_up = runs.remove(&number).is_some_and(|run| run.gave_up(*shape, note == LEAVE));
                failures.push(gave_up.then_some((number, Failure::Code(1))));
            }
            (Kind::Job { .. }, "start") => jobs.entry(number).or_default().started += 1,
            (Kind::Job { .. }, _) if let Some(code) = note.strip_prefix(ENDED) => {
                jobs.entry(number).or_default().codes.extend(code.trim().parse::<i32>());
            }
            (Kind::Job { .. }, _) => {
                jobs.entry(number).or_default().followed += 1;
                let is_cut_short = note == "killed" && is_awaited(number, sites);
                failures.push(is_cut_short.then_some((number, Failure::Killed)));
            }
            (Kind::Command(Some(question)), _) => {
                let branch: Option<i32> = note.strip_prefix(BRANCH).and_then(|it| it.parse().ok());
                // A job runs beside the loops that it is not part of.
                let is_beside = |outer: usize| sites[outer].context.is_job != sites[number].context.is_job;
                for (_, run) in runs.iter_mut().filter(|(outer, _)| !is_beside(**outer)) {
                    run.hear(number, *question, code.or(branch).unwrap_or_default(), branch > Some(0));
                }
            }
            _ => {}
        }
    }
    let left = jobs.into_iter().filter_map(|(job, all)| Some((job, all.left(job, sites, may_leave_jobs)?)));
    failures.into_iter().flatten().chain(left).unique().collect()
}

/// Whether a failure in an earlier round of a loop was part of its looking. A job may have failed meanwhile.
fn was_early(failed: usize, outer: usize, sites: &[Site]) -> bool {
    let is_inside = |number: &usize| (outer..sites[outer].end).contains(number);
    let callers = std::iter::successors(Some(failed), |it| sites[*it].parent.filter(|_| !is_inside(it)));
    let own = callers.last().unwrap_or(failed);
    let is_looking =
        |site: &Site| site.context.how > Use::Needed || (site.context.is_value && !site.context.is_claimed);
    if is_inside(&own) {
        return is_looking(&sites[own]) || matches!(sites[own].kind, Kind::Loop(_));
    }
    // Of a function, what counts is how the loop calls it.
    let mut functions: Vec<&str> = Vec::from_iter(sites[own].function.as_deref());
    let is_called = !functions.is_empty();
    for _ in 0..CALLS {
        let is_call = |site: &&Site| functions.iter().any(|name| site.calls(Some(name)));
        let callers: Vec<&str> =
            sites.iter().filter(is_call).filter_map(|it| it.function.as_deref()).collect();
        functions.extend(callers.into_iter().filter(|it| Some(*it) != sites[outer].function.as_deref()));
    }
    let mut calls = sites[outer..sites[outer].end].iter().filter(|it| functions.contains(&it.program()));
    is_called && calls.all(is_looking)
}

/// Whether a job would end by itself, with an answer.
fn is_awaited(job: usize, sites: &[Site]) -> bool {
    parts(job, sites).any(|it| gives_answer(&it.words))
        && !parts(job, sites).any(|it| matches!(it.kind, Kind::Loop(_)) || is_endless(&it.words))
}

/// The sites in a job, and in the functions that it calls.
fn parts(job: usize, sites: &[Site]) -> impl Iterator<Item = &Site> {
    let own = &sites[job + 1..sites[job].end];
    let is_called = |site: &&Site| own.iter().any(|call| site.function.as_deref() == Some(call.program()));
    own.iter().chain(sites.iter().filter(is_called))
}
