//! Adds marks to a script, by which each command notes its exit code. Every line stays where it was.

mod exits;
mod inner;
mod jobs;
mod loops;
mod simple;
mod slips;
mod statements;

use std::collections::HashMap;
use std::ops::Range;

use itertools::Itertools;

use self::slips::Slip;
use super::found::Found;
use super::handover::{Target, is_told_by_its_code};
use super::sites::{Context, Kind, Site, Use, is_test};
use crate::spec::script::tree::{Body, Command, Pipeline, Tree, Unreadable};
use crate::spec::script::{parse, program_name, unquoted};

/// The one beside the notes which has [`functions`].
pub const FILE: &str = "marks.sh";
const MARKS: &str = include_str!("../shell/marks.sh");
const JOBS: &str = include_str!("../shell/jobs.sh");

/// What runs a text.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin<'a> {
    /// A new one on this machine.
    Shell,
    Container,
    Eval,
    /// `.` reads the one of this name.
    File(&'a str),
}

impl Origin<'_> {
    /// `None` if the text is to stay as it is.
    pub fn of(target: Target, text: &str) -> Option<Self> {
        match target {
            Target::Here => Some(Self::Shell),
            Target::Container if text.contains('|') || !is_told_by_its_code(text) => Some(Self::Container),
            Target::Container | Target::NewContainer | Target::Find => None,
        }
    }
}

/// What the marks call on this machine. `helper` are the words with which `env` starts that.
pub fn functions(found: &Found, [order, program]: &[String; 2]) -> String {
    let untraced = if found.facts.is_untraced { "y" } else { "" };
    let settings = [
        ("dir", &*found.dir.to_string_lossy()),
        ("order", order),
        ("self", program),
        ("untraced", untraced),
        ("clients", &simple::CLIENTS.join(" ")),
    ]
    .map(|(name, value)| format!("_kubelore_{name}={}\n", shell_words::quote(value)));
    [&settings.concat(), include_str!("../shell/local.sh"), MARKS, JOBS].concat()
}

/// The text with its marks. `parent` is the command that hands it on.
pub fn mark(
    text: &str,
    origin: Origin,
    parent: Option<usize>,
    found: &mut Found,
) -> Result<String, Unreadable> {
    let tree = parse(text)?;
    let caller = parent.map(|number| found.sites[number].clone());
    let shell = caller.as_ref().map(|it| it.context).unwrap_or_default();
    // The code of an inner text is that of its command, and is judged there.
    let is_unseen = shell.is_unseen || matches!(origin, Origin::Shell | Origin::Container);
    let context = if caller.is_some() { Context { is_unseen, ..shell.at_least(Use::Asked) } } else { shell };
    let within: String = match (origin, &caller) {
        (Origin::File(name), _) => format!(" of {name}"),
        (_, Some(caller)) => format!(" of the text in {}", caller.place),
        (Origin::Container, None) => " of the container's text".into(),
        _ => String::new(),
    };
    let function = caller.as_ref().and_then(|it| it.function.as_deref());
    let mut marker = Marker {
        text,
        origin,
        parent,
        within,
        edits: Vec::new(),
        found,
        function,
        shell,
        is_lenient: false,
        fails_later: false,
        loops: Vec::new(),
        pauses: HashMap::new(),
        reads_lines: false,
        pipe_end: None,
        bare: None,
    };
    marker.learn(&tree);
    marker.list(&tree, &tree.list, context);
    Ok(marker.finish())
}

struct Marker<'a> {
    text: &'a str,
    origin: Origin<'a>,
    parent: Option<usize>,
    /// What follows the number of a line in a message.
    within: String,
    edits: Vec<(Range<usize>, String)>,
    found: &'a mut Found,
    /// The one whose body this is.
    function: Option<&'a str>,
    /// That of the shell or the subshell around this place, as a whole.
    shell: Context,
    /// After `set +e`.
    is_lenient: bool,
    /// The list that is being marked ends by leaving with a failure.
    fails_later: bool,
    /// The numbers of those around this place.
    loops: Vec<usize>,
    /// The number of a loop, by the start of each of its pauses.
    pauses: HashMap<usize, usize>,
    /// Standard input has the lines of a `while read` around this place.
    reads_lines: bool,
    /// That of the pipe or the job which this place is part of.
    pipe_end: Option<usize>,
    /// The start of a command that gets no marks of its own.
    bare: Option<usize>,
}

impl Marker<'_> {
    fn learn(&mut self, tree: &Tree) {
        let (text, mut at) = (self.text, 0);
        for comment in &tree.comments {
            self.found.code += &text[at..comment.start.max(at)];
            at = comment.end.max(at);
        }
        self.found.code.extend([&text[at..], "\n"]);
        let assignments = tree.assignments.iter().filter_map(|it| text[it.clone()].split_once('='));
        let assignments = assignments.map(|(name, value)| (name.trim_end_matches('+').into(), value.into()));
        self.found.assignments.extend(assignments);
        for redirection in &tree.joint_redirections {
            // dash would run the command in the background, and take that for success.
            self.edits.push((redirection.start..redirection.start + 1, " ".into()));
            self.insert(redirection.end, " 2>&1");
        }
    }

    fn finish(mut self) -> String {
        // Those at one place stay in the order in which they were made.
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut marked, mut at) = (self.prelude(), 0);
        for (range, new) in &self.edits {
            marked.extend([&self.text[at..range.start.max(at)], new]);
            at = range.end.max(at);
        }
        marked + &self.text[at..]
    }

    fn prelude(&self) -> String {
        match self.origin {
            Origin::Shell => {
                format!(". {}; ", shell_words::quote(&self.found.dir.join(FILE).to_string_lossy()))
            }
            // It travels in an address, so it is kept short.
            Origin::Container => {
                let has_jobs = self.edits.iter().any(|(_, text)| text.contains("_kubelore_job"));
                let parts = [include_str!("../shell/container.sh"), MARKS]
                    .into_iter()
                    .chain(has_jobs.then_some(JOBS));
                let lines = parts.flat_map(str::lines).map(str::trim);
                lines.filter(|line| !line.is_empty() && !line.starts_with('#')).join("\n") + "\n"
            }
            Origin::Eval | Origin::File(_) => String::new(),
        }
    }

    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.edits.push((at..at, text.into()));
    }

    /// For a subshell or a function, which has a `set +e` and its loops to itself.
    fn apart(&mut self, shell: Context, mark: impl FnOnce(&mut Self)) {
        let outer =
            (self.is_lenient, std::mem::replace(&mut self.shell, shell), std::mem::take(&mut self.loops));
        mark(self);
        (self.is_lenient, self.shell, self.loops) = outer;
    }

    fn command(&mut self, tree: &Tree, command: &Command, context: Context) {
        let substitutions = tree.substitutions.get(&command.range.start).map_or(&[][..], Vec::as_slice);
        let own = command.words();
        let is_assignment = matches!(&command.body, Body::Simple(words) if words.is_empty());
        let (slip, written) = (self.slip(tree, command, own), &self.text[command.range.clone()]);
        if let Some(Slip { reason, unless }) = &slip {
            let number =
                self.site(command.range.start, Kind::Unjudged((*reason).into()), self.words(own), context);
            self.insert(command.range.start, format!("{{ {{ {unless} || _kubelore_note '{number} 1'; }}; "));
        }
        match &command.body {
            // `$(< file)` is no command.
            _ if is_assignment && written.starts_with('<') => {}
            // An assignment of this kind can only fail by ending its shell.
            _ if is_assignment
                && !context.is_unseen
                && !written.contains(['<', '>'])
                && substitutions.is_empty() => {}
            Body::Simple(words) => self.simple(command, words, context),
            Body::Group(list) if self.is_subshell(command) => {
                self.apart(context, |marker| marker.list(tree, list, context));
            }
            Body::Group(list) => self.list(tree, list, context),
            Body::Branches { subject, conditions, branches } => {
                subject.iter().for_each(|subject| self.note_branches(command, subject, branches, context));
                conditions.iter().for_each(|list| self.list(tree, list, context.at_least(Use::Asked)));
                let was_lenient = self.is_lenient;
                for list in branches {
                    self.list(tree, list, context);
                    // The branch may not be taken.
                    self.is_lenient &= was_lenient;
                }
                subject.iter().for_each(|_| self.insert(command.range.end, "; }"));
            }
            Body::Loop { condition, body } => self.rounds(tree, command, [condition, body], context),
            Body::Function { name, body } => {
                let (name, function) = (&self.text[name.clone()], self.function_of(body));
                self.found.functions.insert(name.to_owned(), function);
                let outer = self.function.replace(name);
                // Its last code is that of the call, and is judged there.
                self.apart(self.shell, |marker| {
                    marker.command(tree, body, Context::default().at_least(Use::Asked))
                });
                self.function = outer;
            }
        }
        if slip.is_some() {
            self.insert(command.range.end, "; }");
        }
        // An assignment has the code of its last substitution.
        for (index, list) in substitutions.iter().enumerate() {
            let is_code = is_assignment && index + 1 == substitutions.len();
            let own = if is_code { context.at_least(Use::Asked) } else { context.at_most(Use::Needed) };
            let is_claimed = context.how == Use::Needed && is_test(&self.name(command.words()));
            let own =
                Context { is_value: true, is_unseen: true, is_claimed: is_claimed || own.is_claimed, ..own };
            self.apart(own, |marker| marker.list(tree, list, own));
        }
    }

    fn is_subshell(&self, group: &Command) -> bool {
        self.text[group.range.clone()].starts_with('(')
    }

    fn site(&mut self, start: usize, kind: Kind, words: Vec<String>, context: Context) -> usize {
        let place = format!("line {}{}", self.text[..start].matches('\n').count() + 1, self.within);
        let (function, parent, end) = (self.function.map(str::to_owned), self.parent, self.found.sites.len());
        let site = Site { kind, place, end, refusals: Vec::new(), words, context, function, parent };
        self.found.sites.push(site);
        end
    }

    fn note(&mut self, at: usize, number: usize) {
        self.insert(at, format!("; {}; }}", code_note(number)));
    }

    fn words(&self, ranges: &[Range<usize>]) -> Vec<String> {
        ranges.iter().map(|word| unquoted(&self.text[word.clone()])).collect()
    }

    fn name(&self, words: &[Range<usize>]) -> String {
        let first = words.first().map(|word| unquoted(&self.text[word.clone()]));
        program_name(&first.unwrap_or_default()).to_owned()
    }

    /// Empty if it ends in an assignment or a compound command.
    fn last_name(&self, pipeline: &Pipeline) -> String {
        self.name(pipeline.commands.last().map_or(&[], Command::words))
    }
}

/// The mark that notes a command's code. The redirection keeps it out of what `set -x` shows.
fn code_note(number: usize) -> String {
    format!("{{ _kubelore {number}; }} 2>/dev/null")
}
